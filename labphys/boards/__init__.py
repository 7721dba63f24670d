"""Boards and what stands on them. `lp.boards` has the ready-made ones."""

from .stock import (
    READY_MADE,
    crest,
    dip,
    dome,
    easy_maze,
    hard_maze,
    maze,
    plane,
    random_maze,
    single_wall,
)

__all__ = [
    "READY_MADE",
    "crest",
    "dip",
    "dome",
    "easy_maze",
    "hard_maze",
    "maze",
    "plane",
    "random_maze",
    "single_wall",
]
