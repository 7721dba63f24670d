"""The things that stand on a board. Lengths are in metres from its lower-left corner.

A shape without a `material` is of the scenario's floor, wall or rim, as its `role` says.
"""

from typing import Annotated, Any, ClassVar, Self

import numpy as np
import pydantic
from numpy.typing import NDArray

from .. import checks
from ..checks import InputError, Range, changed, checked, several
from ..engine.collision.heightfield import bump_shape
from ..materials.properties import Material
from ..materials.registry import material_from
from .curve import JOINT, Curve
from .lengths import Bounds, Coordinate, Extent, Extents, Pair, Span, times

_Speed = Annotated[float, Range(-100, 100, "m/s")]


def _material(given: Any) -> str | Material | None:
    if isinstance(given, dict):
        return checks.from_document(Material, given, "its material")
    return None if given is None else material_from(given)


_OwnMaterial = Annotated[str | Material | None, pydantic.PlainValidator(_material)]


def _around(center: Pair, radii: Pair) -> Bounds:
    return center[0] - radii[0], center[0] + radii[0], center[1] - radii[1], center[1] + radii[1]


def _reach(curve: Curve, axis: int) -> Pair:
    return float(curve.polyline[:, axis].min()), float(curve.polyline[:, axis].max())


def _check_above_floor(curve: Curve) -> None:
    if (lowest := _reach(curve, 1)[0]) < -JOINT:
        raise InputError(
            f"The curve goes down to z = {lowest:.3g} m, under the floor at z = 0. Raise it."
        )


@checked
class Wall:
    """A box over the ranges `x` and `y`, with its top at z = `height`."""

    kind: ClassVar[str] = "wall"
    role: ClassVar[str] = "wall"
    x: Span
    y: Span
    height: Extent
    material: _OwnMaterial = None

    @property
    def bounds(self) -> Bounds:
        return *self.x, *self.y

    def scaled(self, factor: float, growth: float = 1.0) -> "Wall":
        """`growth` is the part of `factor` that is a real change of size, not one of unit."""
        return Wall(
            times(self.x, factor), times(self.y, factor), self.height * factor, self.material
        )


@checked
class _Circle:
    center: Pair
    radius: Extent

    @property
    def radii(self) -> Pair:
        return self.radius, self.radius

    @property
    def bounds(self) -> Bounds:
        return _around(self.center, self.radii)

    def scaled(self, factor: float, growth: float = 1.0) -> Self:
        return changed(self, {"center": times(self.center, factor), "radius": self.radius * factor})


@checked
class Hole(_Circle):
    """A round hole with a sharp rim."""

    kind: ClassVar[str] = "hole"
    role: ClassVar[str] = "rim"
    material: _OwnMaterial = None


@checked
class Goal(_Circle):
    """A ring in which the whole ball must stay, slower than 0.08 m/s, for 3 s."""


@checked
class Bump:
    """The height `height`·(1 − (x/a)² − (y/b)²)³ inside an ellipse. A dip has a negative height.

    With `keeps_curvature`, a board that scales keeps this bump's curvature instead of its slope.
    """

    kind: ClassVar[str] = "bump"
    role: ClassVar[str] = "floor"
    center: Pair
    radii: Extents
    height: Coordinate
    keeps_curvature: bool = False
    material: _OwnMaterial = None

    @property
    def bounds(self) -> Bounds:
        return _around(self.center, self.radii)

    def scaled(self, factor: float, growth: float = 1.0) -> "Bump":
        height = self.height * factor * (growth if self.keeps_curvature else 1.0)
        center, radii = times(self.center, factor), times(self.radii, factor)
        return Bump(center, radii, height, self.keeps_curvature, self.material)

    def shape(self, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
        """The height and its derivatives x, y, xx, xy and yy, stacked along a new first axis."""
        a, b = self.radii
        u, v = np.broadcast_arrays((x - self.center[0]) / a, (y - self.center[1]) / b)
        return np.stack([self.height * term for term in bump_shape(u, v, a, b)])


@checked
class Extruded:
    """A thin sheet: a curve of (x, z) drawn out over the range `y`, or of (y, z) over `x`."""

    kind: ClassVar[str] = "extruded"
    role: ClassVar[str] = "floor"
    curve: Curve
    y: Span | None = None
    x: Span | None = None
    material: _OwnMaterial = None

    def __post_init__(self) -> None:
        if (self.x is None) == (self.y is None):
            raise InputError("Give y=(…) for a curve of (x, z), or x=(…) for one of (y, z).")
        _check_above_floor(self.curve)

    @property
    def bounds(self) -> Bounds:
        along = _reach(self.curve, 0)
        return *(self.x or along), *(self.y or along)

    def scaled(self, factor: float, growth: float = 1.0) -> "Extruded":
        y, x = (span and times(span, factor) for span in (self.y, self.x))
        return Extruded(self.curve.scaled(factor), y, x, self.material)


@checked
class Revolved:
    """A thin sheet: a curve of (r, z), turned about the upright axis through `center`."""

    kind: ClassVar[str] = "revolved"
    role: ClassVar[str] = "floor"
    curve: Curve
    center: Pair
    material: _OwnMaterial = None

    def __post_init__(self) -> None:
        if (least := _reach(self.curve, 0)[0]) < -JOINT:
            raise InputError(
                f"The curve crosses its axis, to r = {least:.3g} m. Keep r at least 0."
            )
        _check_above_floor(self.curve)

    @property
    def bounds(self) -> Bounds:
        radius = _reach(self.curve, 0)[1]
        return _around(self.center, (radius, radius))

    def scaled(self, factor: float, growth: float = 1.0) -> "Revolved":
        return Revolved(self.curve.scaled(factor), times(self.center, factor), self.material)


@checked
class Fence:
    """A wall along a curve of (x, y), which runs down its middle. Its ends are round."""

    kind: ClassVar[str] = "fence"
    role: ClassVar[str] = "wall"
    curve: Curve
    height: Extent = 0.02
    thickness: Extent = 0.004
    material: _OwnMaterial = None

    @property
    def bounds(self) -> Bounds:
        (left, right), (bottom, top) = _reach(self.curve, 0), _reach(self.curve, 1)
        half = self.thickness / 2
        return left - half, right + half, bottom - half, top + half

    def scaled(self, factor: float, growth: float = 1.0) -> "Fence":
        sizes = self.height * factor, self.thickness * factor
        return Fence(self.curve.scaled(factor), *sizes, self.material)


@checked
class Patch:
    """A part of the floor, over any earlier one. With a `velocity` in m/s it is a belt."""

    kind: ClassVar[str] = "patch"
    role: ClassVar[str] = "floor"
    x: Span
    y: Span
    material: _OwnMaterial = None
    velocity: Annotated[tuple[_Speed, _Speed], several((2,))] = (0.0, 0.0)

    @property
    def bounds(self) -> Bounds:
        return *self.x, *self.y

    def scaled(self, factor: float, growth: float = 1.0) -> "Patch":
        """Under the same gravity, a motion keeps its shape if its speeds go as √growth."""
        velocity = times(self.velocity, factor / growth**0.5)
        return Patch(times(self.x, factor), times(self.y, factor), self.material, velocity)


@checked
class Turntable(_Circle):
    """A round part of the floor that turns at `spin` rad/s, anticlockwise from above."""

    kind: ClassVar[str] = "turntable"
    role: ClassVar[str] = "floor"
    spin: Annotated[float, Range(-1000, 1000, "rad/s")]
    material: _OwnMaterial = None

    def scaled(self, factor: float, growth: float = 1.0) -> Self:
        return changed(super().scaled(factor), {"spin": self.spin / growth**0.5})


Shape = Wall | Hole | Bump | Extruded | Revolved | Fence | Patch | Turntable
