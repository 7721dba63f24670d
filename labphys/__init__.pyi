from . import boards, parameters, plot
from .autopilot import Autopilot
from .board import Board, load_board
from .checks import InputError
from .features import Bump, Goal, Hole, Wall
from .game import Game
from .materials import Ball, Surface
from .planning import NoRouteError
from .run import Run, load
from .scenario import Scenario, combinations
from .simulation import simulate
from .state import State

__all__ = [
    "Autopilot", "Ball", "Board", "Bump", "Game", "Goal", "Hole", "InputError", "NoRouteError",
    "Run", "Scenario", "State", "Surface", "Wall", "boards", "combinations", "load", "load_board",
    "parameters", "plot", "simulate",
]
