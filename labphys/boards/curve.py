"""Curves in a plane, from which ramps, bowls and fences are made."""

import itertools
import math
from collections.abc import Iterable, Sequence, Sized
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np
import pydantic
from numpy.typing import NDArray
from pydantic_core import core_schema

from .. import checks
from ..checks import InputError, Range, checked
from .lengths import Extent, Pair, times

Floats = NDArray[np.float64]
MOST_POINTS = 10_000  # In one curve.
JOINT = 1e-6  # m. Two points this near are one.
_TURN = math.radians(4)  # The most that a drawn curve turns between two points.
_Angle = Annotated[float, Range(-720, 720, "degrees")]


def _counted(points: Any) -> Any:
    if isinstance(points, Sized) and not 2 <= len(points) <= MOST_POINTS:
        raise InputError(f"must be from 2 to {MOST_POINTS:,} points, not {len(points):,}.")
    return np.asarray(points).tolist() if hasattr(points, "__array__") else points


def _distinct(points: tuple[Pair, ...]) -> tuple[Pair, ...]:
    for index, pair in enumerate(itertools.pairwise(points), 1):
        if math.dist(*pair) < JOINT:
            raise InputError(f"points[{index}] repeats the point before it. Remove one of them.")
    return points


_Points = Annotated[
    tuple[Pair, ...], pydantic.BeforeValidator(_counted), pydantic.AfterValidator(_distinct)
]


def _along(degrees: float) -> Pair:
    """A unit vector, which is exact along the axes."""
    quarters, rest = divmod(degrees, 90)
    turned = complex(math.cos(math.radians(rest)), math.sin(math.radians(rest)))
    turned *= (1, 1j, -1, -1j)[int(quarters) % 4]
    return turned.real, turned.imag


def offsets(point: Any, starts: Any, ends: Any) -> Any:
    """To a point from the nearest place on each segment. All are x + iy, and they broadcast."""
    legs, reach = ends - starts, point - starts
    shares = (reach * legs.conj()).real / np.maximum(abs(legs) ** 2, 1e-300)
    return reach - shares.clip(0, 1) * legs


def _placed(points: Iterable[Pair], factor: float, shift: Pair) -> tuple[Pair, ...]:
    return tuple((x * factor + shift[0], y * factor + shift[1]) for x, y in points)


def _sampled(cubics: Floats, end: Pair) -> Floats:
    controls = np.array([[0, 1, 0, 0], [0, 1, 1, 0], [0, 1, 2, 3]]) @ cubics @ (1, 1j)
    turns = abs(np.angle(controls[:, 1:] * controls[:, :-1].conj())).sum(axis=1)
    counts = np.ceil(turns / _TURN).astype(int).clip(1)
    piece = np.arange(len(cubics)).repeat(counts)
    t = (np.arange(len(piece)) - (counts.cumsum() - counts)[piece]) / counts[piece]
    points = np.vander(t, 4, increasing=True)[:, None] @ cubics[piece]
    return np.concatenate([points[:, 0], [end]])


@checked
class Lines:
    """Straight pieces through the points."""

    kind: ClassVar[str] = "lines"
    points: _Points

    @property
    def ends(self) -> tuple[Pair, Pair]:
        return self.points[0], self.points[-1]

    def polyline(self) -> Floats:
        return np.array(self.points)

    def placed(self, factor: float, shift: Pair) -> "Lines":
        return Lines(_placed(self.points, factor, shift))


@checked
class Spline:
    """A cubic spline through the points. `start` and `end` are its directions there, if given."""

    kind: ClassVar[str] = "smooth"
    points: _Points
    start: _Angle | None = None
    end: _Angle | None = None

    @property
    def ends(self) -> tuple[Pair, Pair]:
        return self.points[0], self.points[-1]

    @cached_property
    def cubics(self) -> Floats:
        """Axes (piece, power, coordinate). A piece is Σ c[n]·tⁿ, for t from 0 to 1."""
        from scipy.interpolate import CubicSpline

        points, chords = np.array(self.points), np.hypot(*np.diff(self.points, axis=0).T)
        given = self.start, self.end
        ends: Any = tuple("not-a-knot" if each is None else (1, _along(each)) for each in given)
        if math.dist(*self.ends) < JOINT and given == (None, None):
            points[-1], ends = points[0], "periodic"
        spline = CubicSpline(np.append(0, chords.cumsum()), points, bc_type=ends)
        powers = chords[:, None, None] ** np.arange(4)[:, None]
        return np.asarray(spline.c[::-1].transpose(1, 0, 2) * powers, np.float64)

    def polyline(self) -> Floats:
        return _sampled(self.cubics, self.points[-1])

    def placed(self, factor: float, shift: Pair) -> "Spline":
        return Spline(_placed(self.points, factor, shift), self.start, self.end)


@checked
class Bezier:
    """A cubic from the first point to the fourth, which the two between pull on."""

    kind: ClassVar[str] = "bezier"
    points: Annotated[_Points, pydantic.Field(min_length=4, max_length=4)]

    @property
    def ends(self) -> tuple[Pair, Pair]:
        return self.points[0], self.points[-1]

    @property
    def cubics(self) -> Floats:
        """As a spline's."""
        weights = np.array([[[1.0, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]])
        return np.asarray(weights @ np.array(self.points), np.float64)

    def polyline(self) -> Floats:
        return _sampled(self.cubics, self.points[-1])

    def placed(self, factor: float, shift: Pair) -> "Bezier":
        return Bezier(_placed(self.points, factor, shift))


@checked
class Arc:
    """Part of a circle, from the angle `start` to the angle `end`, either way round."""

    kind: ClassVar[str] = "arc"
    center: Pair
    radius: Extent
    start: _Angle
    end: _Angle

    def __post_init__(self) -> None:
        if not self.radius * math.radians(abs(self.end - self.start)) > JOINT:
            raise InputError(f"The arc starts and ends at {self.start:g}°. A circle is 0 to 360.")
        if abs(self.end - self.start) > 360:
            raise InputError("The arc goes round more than once. Keep its ends within 360°.")

    def at(self, degrees: float) -> Pair:
        x, y = times(_along(degrees), self.radius)
        return self.center[0] + x, self.center[1] + y

    @property
    def ends(self) -> tuple[Pair, Pair]:
        return self.at(self.start), self.at(self.end)

    def polyline(self) -> Floats:
        """Its points include those furthest along each axis."""
        low, high = sorted((self.start, self.end))
        step = 90 / math.ceil(math.pi / 2 / _TURN)
        inner = step * np.arange(math.floor(low / step + 0.01) + 1, math.ceil(high / step - 0.01))
        points = np.array([self.at(angle) for angle in (low, *inner, high)])
        return points if self.start < self.end else points[::-1]

    def placed(self, factor: float, shift: Pair) -> "Arc":
        (center,) = _placed([self.center], factor, shift)
        return Arc(center, self.radius * factor, self.start, self.end)


Part = Lines | Spline | Bezier | Arc
_Parts: Any = list[Annotated[Part, checks.by_kind(Lines, Spline, Bezier, Arc)]]


class Curve:
    """A curve in a plane, in metres: straight pieces through `points`. `+` joins two, end to start.

    Angles are in degrees, anticlockwise from the first axis.
    """

    def __init__(self, points: Iterable[Sequence[float]]) -> None:
        self._parts: tuple[Part, ...] = (Lines(points=points),)  # type: ignore[arg-type]

    @classmethod
    def smooth(
        cls, points: Iterable[Sequence[float]], start: float | None = None, end: float | None = None
    ) -> "Curve":
        """A cubic spline through `points`. `start` and `end` set its direction at the two ends."""
        return cls.of([Spline(points=points, start=start, end=end)])  # type: ignore[arg-type]

    @classmethod
    def arc(cls, center: Pair, radius: float, start: float, end: float) -> "Curve":
        """Part of a circle, exactly. It runs clockwise if `end` is less than `start`."""
        return cls.of([Arc(center, radius, start, end)])

    @classmethod
    def of(cls, parts: Sequence[Part]) -> "Curve":
        for index, (before, after) in enumerate(itertools.pairwise(parts), 1):
            end, start = before.ends[1], after.ends[0]
            if math.dist(end, start) > JOINT:
                raise InputError(
                    f"Part {index} of the curve ends at ({end[0]:.7g}, {end[1]:.7g}), and part "
                    f"{index + 1} starts at ({start[0]:.7g}, {start[1]:.7g}): a gap of "
                    f"{math.dist(end, start):.3g} m. Start it at the other's `.end`."
                )
        curve = object.__new__(cls)
        curve._parts = tuple(parts)
        if curve.size > MOST_POINTS:
            raise InputError(f"The curve has {curve.size:,} points. The limit is {MOST_POINTS:,}.")
        return curve

    @property
    def parts(self) -> tuple[Part, ...]:
        return self._parts

    @property
    def size(self) -> int:
        """Its number of points, with two for an arc."""
        return sum(len(getattr(part, "points", part.ends)) for part in self.parts)

    @property
    def start(self) -> Pair:
        return self.parts[0].ends[0]

    @property
    def end(self) -> Pair:
        return self.parts[-1].ends[1]

    @cached_property
    def polyline(self) -> Floats:
        """(n, 2) points along it, close enough together to draw."""
        first, *others = (part.polyline() for part in self.parts)
        points = np.concatenate([first, *(each[1:] for each in others)])
        points.flags.writeable = False
        return points

    def distance_to(self, point: Pair) -> float:
        """From its polyline."""
        corners = self.polyline @ (1, 1j)
        return float(abs(offsets(complex(*point), corners[:-1], corners[1:])).min())

    def scaled(self, factor: float) -> "Curve":
        return self.of([part.placed(factor, (0.0, 0.0)) for part in self.parts])

    def moved(self, shift: Pair) -> "Curve":
        return self.of([part.placed(1.0, shift) for part in self.parts])

    def __add__(self, other: "Curve") -> "Curve":
        checks.instance("What is joined to a curve", other, Curve, "lp.Curve([(0, 0), (1, 0)])")
        return self.of(self.parts + other.parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __repr__(self) -> str:
        (x0, y0), (x1, y1) = self.start, self.end
        return f"<Curve from ({x0:.4g}, {y0:.4g}) to ({x1:.4g}, {y1:.4g})>"

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: Any) -> Any:
        """In a file a curve is a list of parts, or just its points."""

        def read(given: Any, read_parts: Any) -> Curve:
            if isinstance(given, Curve):
                return given
            is_parts = isinstance(given, list) and given and isinstance(given[0], dict)
            return cls.of(read_parts(given)) if is_parts else cls(given)

        return core_schema.no_info_wrap_validator_function(read, handler.generate_schema(_Parts))
