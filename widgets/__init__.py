"""Live labs for JupyterLab and Voilà."""

from .backpack import Backpack
from .box_lab import BoxLab
from .compare_lab import CompareLab
from .explore import Explore
from .maze_lab import MazeLab
from .prediction import Prediction
from .replay import Replay
from .your_file import YourFile

__all__ = [
    "Backpack",
    "BoxLab",
    "CompareLab",
    "Explore",
    "MazeLab",
    "Prediction",
    "Replay",
    "YourFile",
]
