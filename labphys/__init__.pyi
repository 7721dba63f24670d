from . import boards, box, parameters, plot
from .autopilot import Autopilot
from .board import Board, load_board
from .checks import InputError
from .features import Bump, Goal, Hole, Wall
from .game import Game
from .kept_runs import load
from .materials import Ball, Surface
from .measurement.fitting import Fit, fit
from .measurement.reading import MeasurementWarning, read_bounces, read_track
from .planning import NoRouteError
from .run import Run
from .scenario import Scenario, combinations
from .shelf import add_ball, load_ball, save_ball
from .simulation import simulate
from .state import State
from .sweeps import rerun, sweep

__all__ = [
    "Autopilot",
    "Ball",
    "Board",
    "Bump",
    "Fit",
    "Game",
    "Goal",
    "Hole",
    "InputError",
    "MeasurementWarning",
    "NoRouteError",
    "Run",
    "Scenario",
    "State",
    "Surface",
    "Wall",
    "add_ball",
    "boards",
    "box",
    "combinations",
    "fit",
    "load",
    "load_ball",
    "load_board",
    "parameters",
    "plot",
    "read_bounces",
    "read_track",
    "rerun",
    "save_ball",
    "simulate",
    "sweep",
]
