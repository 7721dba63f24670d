"""Where a ball is and how it moves."""

import math
from dataclasses import dataclass
from typing import Any

from . import checks
from .checks import InputError
from .files import STRICT

FASTEST = 1000.0  # m/s, for the centre and for the surface.
_FURTHEST = 1e9  # m


@dataclass(frozen=True)
class State:
    """A ball's position in m, velocity in m/s and spin in rad/s, in the board's frame.

    A position (x, y) rests on the floor, (x, y, z) is the centre, and None is the board's start.
    A velocity (vx, vy) follows the floor. The spin is (wx, wy, wz), or "rolling" to match the
    velocity. The orientation is a quaternion (w, x, y, z).
    """

    __pydantic_config__ = STRICT
    position: tuple[float, ...] | None = None
    velocity: tuple[float, ...] = (0.0, 0.0)
    spin: tuple[float, ...] | str = (0.0, 0.0, 0.0)
    orientation: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if self.position is not None:
            position = checks.numbers("position", self.position, (2, 3), _FURTHEST, "m")
            checks.settle(self, position=position)
        if isinstance(self.spin, str):
            spin: Any = checks.choice("spin", self.spin, ["rolling"])
        else:
            spin = checks.numbers("spin", self.spin, (3,))
        orientation = checks.numbers("orientation", self.orientation, (4,))
        if abs(math.hypot(*orientation) - 1) > 1e-3:
            raise InputError(f"orientation {orientation} must be a quaternion of length 1.")
        velocity = checks.numbers("velocity", self.velocity, (2, 3), FASTEST, "m/s")
        checks.settle(self, velocity=velocity, spin=spin, orientation=orientation)

    @classmethod
    def trusted(cls, position: Any, velocity: Any, spin: Any, orientation: Any) -> "State":
        """A state from the engine's own tuples, which need no check."""
        state = object.__new__(cls)
        checks.settle(
            state, position=position, velocity=velocity, spin=spin, orientation=orientation
        )
        return state
