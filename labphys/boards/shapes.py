"""The things that stand on a board. Lengths are in metres from its lower-left corner.

A shape without a `material` is of the scenario's floor, wall or rim, as its `role` says. Its
`build` and its `outline` are all that planning and drawing need. An outline's circles have `sides`.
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
from .curve import JOINT, Curve, Floats
from .lengths import Bounds, Coordinate, Extent, Extents, Pair, Span, times
from .outline import SIDES, Build, Outline, circle, rectangle, round_about

_DETAILED = 1000  # Points in a curve. A longer one is turned in fewer steps, to stay quick.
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


class _Still:
    """What a shape does unless it moves."""

    @property
    def moves(self) -> bool:
        return False

    def velocity_at(self, points: Floats) -> Floats:
        """Of its surface, at the points (n, 2)."""
        return np.zeros_like(points)

    def carried(self, points: Floats, time: float) -> Floats:
        """Where marks that were made on it at the points (n, 2) are after `time`."""
        return points


@checked
class Wall(_Still):
    """A box over the ranges `x` and `y`, with its top at z = `height`."""

    kind: ClassVar[str] = "wall"
    role: ClassVar[str] = "wall"
    build: ClassVar[Build] = "solid"
    x: Span
    y: Span
    height: Extent
    material: _OwnMaterial = None

    @property
    def bounds(self) -> Bounds:
        return *self.x, *self.y

    def outline(self, sides: int = SIDES) -> Outline:
        border = rectangle(*self.bounds)
        return Outline.filled(border[:4].mean(), border, self.height)

    def scaled(self, factor: float, growth: float = 1.0) -> "Wall":
        """`growth` is the part of `factor` that is a real change of size, not one of unit."""
        return Wall(
            times(self.x, factor), times(self.y, factor), self.height * factor, self.material
        )


@checked
class _Circle(_Still):
    center: Pair
    radius: Extent

    @property
    def radii(self) -> Pair:
        return self.radius, self.radius

    @property
    def bounds(self) -> Bounds:
        return _around(self.center, self.radii)

    def outline(self, sides: int = SIDES) -> Outline:
        middle = complex(*self.center)
        return Outline.filled(middle, middle + self.radius * circle(sides))

    def scaled(self, factor: float, growth: float = 1.0) -> Self:
        return changed(self, {"center": times(self.center, factor), "radius": self.radius * factor})


@checked
class Hole(_Circle):
    """A round hole with a sharp rim."""

    kind: ClassVar[str] = "hole"
    role: ClassVar[str] = "rim"
    build: ClassVar[Build] = "opening"
    material: _OwnMaterial = None


@checked
class Goal(_Circle):
    """A ring in which the whole ball must stay, slower than 0.08 m/s, for 3 s."""


@checked
class Bump(_Still):
    """The height `height`·(1 − (x/a)² − (y/b)²)³ inside an ellipse. A dip has a negative height.

    With `keeps_curvature`, a board that scales keeps this bump's curvature instead of its slope.
    """

    kind: ClassVar[str] = "bump"
    role: ClassVar[str] = "floor"
    build: ClassVar[Build] = "flooring"
    center: Pair
    radii: Extents
    height: Coordinate
    keeps_curvature: bool = False
    material: _OwnMaterial = None

    @property
    def bounds(self) -> Bounds:
        return _around(self.center, self.radii)

    def outline(self, sides: int = SIDES) -> Outline:
        disc = np.linspace(0, 1, sides // 8 + 1)[:, None] * circle(sides)
        x, y = (
            c + r * u
            for c, r, u in zip(self.center, self.radii, (disc.real, disc.imag), strict=True)
        )
        return Outline.of(x + 1j * y, self.shape(x, y)[0])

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
class Extruded(_Still):
    """A thin sheet: a curve of (x, z) drawn out over the range `y`, or of (y, z) over `x`."""

    kind: ClassVar[str] = "extruded"
    role: ClassVar[str] = "floor"
    build: ClassVar[Build] = "sheet"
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

    def outline(self, sides: int = SIDES) -> Outline:
        along, z = self.curve.polyline.T[:, :, None]
        span = np.array(self.y or self.x)
        return Outline.of(along + 1j * span if self.y else span + 1j * along, z)

    def scaled(self, factor: float, growth: float = 1.0) -> "Extruded":
        y, x = (span and times(span, factor) for span in (self.y, self.x))
        return Extruded(self.curve.scaled(factor), y, x, self.material)


@checked
class Revolved(_Still):
    """A thin sheet: a curve of (r, z), turned about the upright axis through `center`."""

    kind: ClassVar[str] = "revolved"
    role: ClassVar[str] = "floor"
    build: ClassVar[Build] = "sheet"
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

    def outline(self, sides: int = SIDES) -> Outline:
        r, z = self.curve.polyline.T[:, :, None]
        sides = sides if len(r) < _DETAILED else min(sides, SIDES // 4)
        return Outline.of(complex(*self.center) + r * circle(sides), z)

    def scaled(self, factor: float, growth: float = 1.0) -> "Revolved":
        return Revolved(self.curve.scaled(factor), times(self.center, factor), self.material)


@checked
class Fence(_Still):
    """A wall along a curve of (x, y), which runs down its middle. Its ends are round."""

    kind: ClassVar[str] = "fence"
    role: ClassVar[str] = "wall"
    build: ClassVar[Build] = "solid"
    curve: Curve
    height: Extent = 0.02
    thickness: Extent = 0.004
    material: _OwnMaterial = None

    @property
    def bounds(self) -> Bounds:
        (left, right), (bottom, top) = _reach(self.curve, 0), _reach(self.curve, 1)
        half = self.thickness / 2
        return left - half, right + half, bottom - half, top + half

    def outline(self, sides: int = SIDES) -> Outline:
        middle, outward = round_about(self.curve.polyline, sides)
        return Outline.filled(middle, middle + self.thickness / 2 * outward, self.height)

    def scaled(self, factor: float, growth: float = 1.0) -> "Fence":
        sizes = self.height * factor, self.thickness * factor
        return Fence(self.curve.scaled(factor), *sizes, self.material)


@checked
class Patch(_Still):
    """A part of the floor, over any earlier one. With a `velocity` in m/s it is a belt."""

    kind: ClassVar[str] = "patch"
    role: ClassVar[str] = "floor"
    build: ClassVar[Build] = "flooring"
    x: Span
    y: Span
    material: _OwnMaterial = None
    velocity: Annotated[tuple[_Speed, _Speed], several((2,))] = (0.0, 0.0)

    @property
    def bounds(self) -> Bounds:
        return *self.x, *self.y

    def outline(self, sides: int = SIDES) -> Outline:
        border = rectangle(*self.bounds)
        return Outline.filled(border[:4].mean(), border)

    @property
    def moves(self) -> bool:
        return any(self.velocity)

    def velocity_at(self, points: Floats) -> Floats:
        return np.zeros_like(points) + self.velocity

    def carried(self, points: Floats, time: float) -> Floats:
        """What leaves a belt at one side comes back at the other."""
        low, high = np.transpose([self.x, self.y])
        moved: Floats = low + (points - low + np.multiply(self.velocity, time)) % (high - low)
        return moved

    def scaled(self, factor: float, growth: float = 1.0) -> "Patch":
        """Under the same gravity, a motion keeps its shape if its speeds go as √growth."""
        velocity = times(self.velocity, factor / growth**0.5)
        return Patch(times(self.x, factor), times(self.y, factor), self.material, velocity)


@checked
class Turntable(_Circle):
    """A round part of the floor that turns at `spin` rad/s, anticlockwise from above."""

    kind: ClassVar[str] = "turntable"
    role: ClassVar[str] = "floor"
    build: ClassVar[Build] = "flooring"
    spin: Annotated[float, Range(-1000, 1000, "rad/s")]
    material: _OwnMaterial = None

    @property
    def moves(self) -> bool:
        return self.spin != 0

    def velocity_at(self, points: Floats) -> Floats:
        return self.spin * self._turned(points, 0.0, 1.0)

    def carried(self, points: Floats, time: float) -> Floats:
        angle = self.spin * time
        return np.add(self.center, self._turned(points, np.cos(angle), np.sin(angle)))

    def _turned(self, points: Floats, cos: float, sin: float) -> Floats:
        offsets: Floats = (points - self.center) @ np.array([[cos, sin], [-sin, cos]])
        return offsets

    def scaled(self, factor: float, growth: float = 1.0) -> Self:
        return changed(super().scaled(factor), {"spin": self.spin / growth**0.5})


Shape = Wall | Hole | Bump | Extruded | Revolved | Fence | Patch | Turntable
