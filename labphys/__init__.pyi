from . import boards, box, plot
from .boards.board import Board, load_board
from .boards.shapes import Bump, Goal, Hole, Wall
from .checks import InputError
from .control.autopilot import Autopilot
from .control.planning import NoRouteError
from .game.game import Game
from .materials import parameters
from .materials.properties import Ball, Surface
from .materials.registry import add_ball, load_ball, save_ball
from .measurement.fitting import Fit, fit
from .measurement.reading import MeasurementWarning, read_bounces, read_track
from .runs.loading import load
from .runs.run import Run
from .runs.simulate import simulate
from .simulation.scenario import Scenario, combinations
from .simulation.state import State
from .sweeps.sweep import rerun, sweep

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
