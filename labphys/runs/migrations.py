"""Bringing the parts of an older run file up to the present format."""

import numpy as np

from ..boards.board import Board
from ..materials.parameters import BALLS, FLOORS, WALLS
from ..materials.properties import Ball
from ..simulation.packing import air_drag
from ..simulation.scenario import NUMBERS, SURFACE_ROLES, Scenario
from .tables import Columns

_TABLE_TENNIS_ON_WOOD = 0.85  # Its stock restitution when format 1 was written.
NOT_IN_FORMAT_1 = "ax", "ay", "az", "drive_work", "loss_normal", "loss_friction"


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


def tables_of_format_1(tables: dict[str, Columns], s: Scenario) -> dict[str, Columns]:
    """Its tables, with the columns that they lack. No surface could move."""
    samples, energy, impacts = tables["samples"], tables["energy"], tables["impacts"]
    return {
        "samples": samples | _accelerations(samples, s),
        "energy": energy | {"drive_work": np.zeros(len(energy["t"]))},
        "impacts": impacts | _impact_losses(impacts, s.ball),
    }


def _accelerations(samples: Columns, s: Scenario) -> Columns:
    """The sum of the forces. Those of sand, and of a second contact, were not kept: where they
    act, it is the change of velocity over the next tick.
    """
    velocity, normal, friction = (
        np.array([samples[prefix + axis] for axis in "xyz"])
        for prefix in ("v", "normal_", "friction_")
    )
    tilt = np.radians([samples["tilt_x"], samples["tilt_y"]])
    angle = np.hypot(*tilt)
    gravity = s.gravity * np.array([*(np.sinc(angle / np.pi) * tilt), -np.cos(angle)])
    drag = air_drag(s) * samples["speed"] * velocity
    total = gravity - drag + (samples["normal_force"] * normal + friction) / s.ball.mass
    on_sand = (samples["normal_force"] > 0) & (s.floor.granular or s.wall.granular)
    if len(samples["t"]) > 1:
        change = np.diff(velocity) / np.maximum(np.diff(samples["t"]), 1e-12)
        change = np.append(change, change[:, -1:], axis=1)
        total = np.where(on_sand | (samples["side_force"] > 0), change, total)
    return dict(zip(("ax", "ay", "az"), total, strict=True))


def _impact_losses(impacts: Columns, ball: Ball) -> Columns:
    """Each impulse times the mean speed that it opposed. Exact for one surface at a time."""
    friction = impacts["tangential_impulse"]
    slip_change = friction * (1 + 1 / ball.k) / ball.mass
    return {
        "loss_normal": impacts["normal_impulse"] * (impacts["speed_in"] - impacts["speed_out"]) / 2,
        "loss_friction": np.maximum(friction * (impacts["slip_in"] - slip_change / 2), 0),
    }
