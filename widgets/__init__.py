"""Live labs for JupyterLab and Voilà."""

from .box_lab import BoxLab
from .compare_lab import CompareLab
from .explore import Explore
from .maze_lab import MazeLab
from .replay import Replay

__all__ = ["BoxLab", "CompareLab", "Explore", "MazeLab", "Replay"]
