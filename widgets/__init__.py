"""Live labs for JupyterLab and Voilà."""

from .maze_lab import MazeLab

__all__ = ["MazeLab"]
