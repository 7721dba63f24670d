"""Where a ball is and how it moves."""

import math
from typing import Annotated, Any

import pydantic

from .. import checks
from ..checks import InputError, Range, checked, several

FASTEST = 1000.0  # m/s, for the centre and for the surface.
_FURTHEST = 1e9  # m
_Length = Annotated[float, Range(-_FURTHEST, _FURTHEST, "m")]
_Speed = Annotated[float, Range(-FASTEST, FASTEST, "m/s")]


def _spin(spin: Any) -> Any:
    is_word = isinstance(spin, str)
    return checks.choice("spin", spin, ["rolling"]) if is_word else checks.numbers("it", spin, (3,))


@checked
class State:
    """A ball's position in m, velocity in m/s and spin in rad/s, in the board's frame.

    A position (x, y) rests on the floor, (x, y, z) is the centre, and None is the board's start.
    A velocity (vx, vy) follows the floor. The spin is (wx, wy, wz), or "rolling" to match the
    velocity. The orientation is a quaternion (w, x, y, z).
    """

    position: Annotated[tuple[_Length, ...], several((2, 3))] | None = None
    velocity: Annotated[tuple[_Speed, ...], several((2, 3))] = (0.0, 0.0)
    spin: Annotated[tuple[float, ...] | str, pydantic.PlainValidator(_spin)] = (0.0, 0.0, 0.0)
    orientation: Annotated[tuple[float, ...], several((4,))] = (1.0, 0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if abs(math.hypot(*self.orientation) - 1) > 1e-3:
            raise InputError(f"orientation {self.orientation} must be a quaternion of length 1.")

    @classmethod
    def trusted(cls, position: Any, velocity: Any, spin: Any, orientation: Any) -> "State":
        """A state from the engine's own tuples, which need no check."""
        state = object.__new__(cls)
        vars(state).update(position=position, velocity=velocity, spin=spin, orientation=orientation)
        return state
