"""Bringing the parts of an older run file up to the present format."""

import numpy as np

from ..boards.board import Board
from ..materials.parameters import BALLS, FLOORS, WALLS
from ..materials.properties import Ball
from ..simulation.scenario import NUMBERS, SURFACE_ROLES, Scenario
from .tables import Columns

_TABLE_TENNIS_ON_WOOD = 0.85  # Its stock restitution when format 1 was written.


def own_values_of_format_1(s: Scenario) -> dict[str, float]:
    """Format 1 does not say what was tuned, so compare with the stock values of its time."""
    floor = s.floor.name if s.floor.name in FLOORS else s.floor
    wall = s.wall.name if s.wall.name in WALLS else s.wall
    ball = s.ball.name if s.ball.name in BALLS else s.ball
    stock = Scenario(ball, floor, wall, Board(None))
    values = {name: stock.value(name) for name in NUMBERS}
    fitted = {entry.on for entry in s.ball.fitted if entry.quantity == "e"}
    for role in SURFACE_ROLES:
        if s.ball.like == "table_tennis" and getattr(s, role).name in {"wood", "hardwood"} - fitted:
            values[f"{role}.e"] = _TABLE_TENNIS_ON_WOOD
    return values


def impact_losses_of_format_1(impacts: Columns, ball: Ball) -> Columns:
    """Each impulse times the mean speed that it opposed. Exact for one surface at a time."""
    friction = impacts["tangential_impulse"]
    slip_change = friction * (1 + 1 / ball.k) / ball.mass
    return {
        "loss_normal": impacts["normal_impulse"] * (impacts["speed_in"] - impacts["speed_out"]) / 2,
        "loss_friction": np.maximum(friction * (impacts["slip_in"] - slip_change / 2), 0),
    }
