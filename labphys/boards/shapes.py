"""The things that stand on a board. Lengths are in metres from its lower-left corner."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray

from ..checks import InputError, Range, checked, several
from ..engine.collision.heightfield import bump_shape

LARGEST = 10_000.0  # m
Coordinate = Annotated[float, Range(-LARGEST, LARGEST, "m")]
Extent = Annotated[float, Range(1e-6, LARGEST, "m")]
Pair = Annotated[tuple[Coordinate, Coordinate], several((2,))]
Extents = Annotated[tuple[Extent, Extent], several((2,))]


def times(values: Pair, factor: float) -> Pair:
    return values[0] * factor, values[1] * factor


@checked
class Wall:
    """A box over the ranges `x` and `y`, with its top at z = `height`."""

    x: Pair
    y: Pair
    height: Extent

    def __post_init__(self) -> None:
        for axis, (low, high) in (("x", self.x), ("y", self.y)):
            if low >= high:
                raise InputError(
                    f"A wall's {axis} runs from {low:g} to {high:g}. Put the smaller number first, "
                    "and give the wall some thickness."
                )

    def scaled(self, factor: float) -> "Wall":
        return Wall(times(self.x, factor), times(self.y, factor), self.height * factor)


@checked
class _Circle:
    center: Pair
    radius: Extent

    @property
    def radii(self) -> Pair:
        return self.radius, self.radius

    def scaled(self, factor: float) -> Self:
        return type(self)(times(self.center, factor), self.radius * factor)


@checked
class Hole(_Circle):
    """A round hole with a sharp hardwood rim."""


@checked
class Goal(_Circle):
    """A ring in which the whole ball must stay, slower than 0.08 m/s, for 3 s."""


@checked
class Bump:
    """The height `height`·(1 − (x/a)² − (y/b)²)³ inside an ellipse. A dip has a negative height.

    With `keeps_curvature`, a board that scales keeps this bump's curvature instead of its slope.
    """

    center: Pair
    radii: Extents
    height: Coordinate
    keeps_curvature: bool = False

    def scaled(self, factor: float, growth: float = 1.0) -> "Bump":
        """`growth` is the part of `factor` that is a real change of size, not one of unit."""
        height = self.height * factor * (growth if self.keeps_curvature else 1.0)
        center, radii = times(self.center, factor), times(self.radii, factor)
        return Bump(center, radii, height, self.keeps_curvature)

    def shape(self, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
        """The height and its derivatives x, y, xx, xy and yy, stacked along a new first axis."""
        a, b = self.radii
        u, v = np.broadcast_arrays((x - self.center[0]) / a, (y - self.center[1]) / b)
        return np.stack([self.height * term for term in bump_shape(u, v, a, b)])


def bounds(feature: Wall | _Circle | Bump) -> tuple[float, float, float, float]:
    """Left, right, bottom and top."""
    if isinstance(feature, Wall):
        return *feature.x, *feature.y
    (x, y), (a, b) = feature.center, feature.radii
    return x - a, x + a, y - b, y + b
