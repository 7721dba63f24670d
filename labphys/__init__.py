"""A lab for rolling-contact physics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import boards, parameters
from .autopilot import Autopilot
from .board import Board, load_board
from .checks import InputError
from .features import Bump, Goal, Hole, Wall
from .materials import Ball, Surface
from .planning import NoRouteError
from .run import Run, load
from .scenario import Scenario, combinations
from .simulation import simulate
from .state import State
