"""Cutting a curve into pieces, each of which a ball can touch in one place only.

Points in the curve's plane are complex numbers.
"""

import itertools
import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..boards.curve import JOINT, Arc, Bezier, Curve, Lines, Spline
from ..engine import tolerances
from ..engine.types import ARC, LINE, SPLINE, Profile
from .passes import crossings, pass_ranges, zones

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]
_SAMPLES = 16  # On each cubic, and on each piece of an arc.
_STRAIGHT = 1e-9  # rad. Lines that meet at less are one.


class Pieces(NamedTuple):
    profiles: Any
    cubics: Floats
    low: Points  # The corners of each one's bounding box.
    high: Points
    opens: NDArray[np.int64]  # See `pass_ranges`.
    closes: NDArray[np.int64]


def _vectors(points: Any) -> Floats:
    return np.stack([np.real(points), np.imag(points), np.zeros(np.shape(points))], axis=-1)


class _Path:
    """One part of a curve, as a function of a parameter. It must be cut at `cuts`."""

    samples: Floats
    cuts: Floats
    cubics: Floats = np.zeros((0, 8))

    def at(self, u: Floats) -> Points:
        raise NotImplementedError

    def profiles(self, cuts: Floats) -> Any:
        rows, ends = Profile.zeros(len(cuts) - 1), _vectors(self.at(cuts))
        rows["start"], rows["end"], rows["origin"] = ends[:-1], ends[1:], -1
        return rows


class _Straight(_Path):
    def __init__(self, lines: Lines, start: complex, end: complex, _: float) -> None:
        self.points = np.array(lines.points) @ (1, 1j)
        self.points[[0, -1]] = start, end
        self.samples = np.arange(len(self.points), dtype=float)
        legs = np.diff(self.points)
        bends = abs(np.angle(legs[1:] * legs[:-1].conj())) > _STRAIGHT
        self.cuts = self.samples[np.r_[True, bends, True]]

    def at(self, u: Floats) -> Points:
        return np.asarray(np.interp(u, self.samples, self.points))

    def profiles(self, cuts: Floats) -> Any:
        rows, legs = super().profiles(cuts), np.diff(self.at(cuts))
        rows["kind"], rows["heading"] = LINE, _vectors(np.sign(legs))
        return rows


class _Round(_Path):
    def __init__(self, arc: Arc, start: complex, _: complex, __: float) -> None:
        self.arc, self.shift = arc, start - complex(*arc.ends[0])
        count = max(2, math.ceil(math.radians(abs(arc.end - arc.start)) / tolerances.LONGEST_TURN))
        self.samples = np.linspace(0, 1, count * _SAMPLES + 1)
        self.cuts = self.samples[::_SAMPLES]

    def at(self, u: Floats) -> Points:
        angles = (1 - u) * self.arc.start + u * self.arc.end
        return np.array([complex(*self.arc.at(angle)) + self.shift for angle in angles.tolist()])

    def profiles(self, cuts: Floats) -> Any:
        rows = super().profiles(cuts)
        rows["kind"], rows["radius"] = ARC, self.arc.radius
        rows["centre"] = _vectors(complex(*self.arc.center) + self.shift)
        if self.arc.end < self.arc.start:
            rows["start"], rows["end"] = rows["end"].copy(), rows["start"].copy()
        return rows


class _Smooth(_Path):
    """A ball can have two nearest points only round a peak of curvature tighter than itself. So a
    tight stretch is cut at each peak and trough, and searched from its gentler end.
    """

    def __init__(
        self, spline: Spline | Bezier, start: complex, end: complex, radius: float
    ) -> None:
        self.powers, self.radius = spline.cubics @ (1, 1j), radius
        self.powers[0] += (start - self.powers[0, 0]) * np.array([1, 0, -3, 2])
        self.powers[-1] += (end - self.powers[-1].sum()) * np.array([0, 0, 3, -2])
        self.cubics = self.powers.view(np.float64)
        self.samples = u = np.arange(len(self.powers) * _SAMPLES + 1) / _SAMPLES
        tangents, tightness = self.at(u, 1), self.tightness(u)
        turned = np.cumsum(abs(np.angle(tangents[1:] * tangents[:-1].conj())))
        is_tight, rises = tightness > 1, np.diff(tightness) > 0
        inner = np.diff(turned // tolerances.LONGEST_TURN) > 0
        inner |= ~is_tight[1:-1] & (is_tight[:-2] | is_tight[2:])
        inner |= is_tight[1:-1] & (rises[1:] != rises[:-1])
        # A tight hook can touch the ball with its tip too.
        inner[[0, -1]] |= is_tight[[0, -1]]
        self.cuts = u[np.r_[True, inner, True]]

    def at(self, u: Floats, derivative: int = 0) -> Points:
        index = u.astype(int).clip(max=len(self.powers) - 1)
        (a, b, c, d), t = self.powers[index].T, u - index
        if derivative == 0:
            return np.asarray(a + t * (b + t * (c + t * d)))
        return np.asarray(b + t * (2 * c + t * (3 * d)) if derivative == 1 else 2 * c + t * (6 * d))

    def tightness(self, u: Floats) -> Floats:
        """The curvature, over that at which a spline counts as tight."""
        tangents = self.at(u, 1)
        turning = abs((tangents.conj() * self.at(u, 2)).imag)
        return tolerances.TIGHT * self.radius * turning / np.maximum(abs(tangents) ** 3, 1e-300)

    def profiles(self, cuts: Floats) -> Any:
        rows, tightness = super().profiles(cuts), self.tightness(cuts)
        rows["kind"], rows["first"], rows["last"] = SPLINE, cuts[:-1], cuts[1:]
        gentler = np.where(tightness[:-1] < tightness[1:], cuts[:-1], cuts[1:])
        rows["origin"] = np.where(np.maximum(tightness[:-1], tightness[1:]) > 1, gentler, -1)
        return rows


_PATHS: dict[type, Any] = {Lines: _Straight, Arc: _Round, Spline: _Smooth, Bezier: _Smooth}


def _paths(curve: Curve, radius: float) -> list[_Path]:
    """The gap that a joint may have is closed, by moving whichever part is not an arc."""
    paths: list[_Path] = []
    start = complex(*curve.start)
    for part, after in itertools.zip_longest(curve.parts, curve.parts[1:]):
        end = complex(*(after.ends[0] if isinstance(after, Arc) else part.ends[1]))
        if after is None and math.dist(curve.start, curve.end) <= JOINT:
            end = complex(*curve.start)
        paths.append(_PATHS[type(part)](part, start, end, radius))
        start = complex(paths[-1].at(paths[-1].samples[-1:])[0])
    return paths


def _boxes(path: _Path, cuts: Floats) -> tuple[Points, Points]:
    u = np.union1d(path.samples, cuts)
    points, firsts = path.at(u), u.searchsorted(cuts[:-1])
    ends = np.stack([points[:-1], points[1:]]).view(np.float64).reshape(2, -1, 2)
    bulge = 2 * _bulges(path, u, points)[:, None]
    low = np.minimum.reduceat(ends.min(axis=0) - bulge, firsts)
    high = np.maximum.reduceat(ends.max(axis=0) + bulge, firsts)
    return low @ (1, 1j), high @ (1, 1j)


def _bulges(path: _Path, u: Floats, points: Points) -> Floats:
    """How far the path strays from each chord between its `points` at `u`."""
    aside = path.at((u[:-1] + u[1:]) / 2) - points[:-1]
    return abs((aside * np.sign(np.diff(points)).conj()).imag)


@lru_cache(maxsize=16)
def cut(curve: Curve, radius: float, may_cross: bool = False) -> Pieces:
    """The pieces for a ball of this radius. If it `may_cross` itself, they know their passes."""
    paths = _paths(curve, radius)
    points = [path.at(path.samples) for path in paths]
    chain = np.concatenate([points[0][:1], *(each[1:] for each in points)])
    along = np.append(0, abs(np.diff(chain)).cumsum())
    lobes = np.zeros((0, 2))
    if may_cross:
        bulges = [_bulges(p, p.samples, at) for p, at in zip(paths, points, strict=True)]
        lobes = crossings(chain, along, np.concatenate(bulges), 2 * math.pi * radius)
    marks, first, cubics = zones(lobes).ravel(), 0, 0
    profiles, boxes, middles = [], [], []
    for path in paths:
        own = along[first : first + len(path.samples)]
        more = np.interp(marks[(own[0] < marks) & (marks < own[-1])], own, path.samples)
        cuts = np.union1d(path.cuts, more)
        cuts = cuts[np.isin(cuts, path.cuts) | _stand_apart(np.interp(cuts, path.samples, own))]
        rows = path.profiles(cuts)
        for name in ("first", "last", "origin"):
            rows[name] += cubics * (rows[name] >= 0)
        profiles.append(rows)
        boxes.append(_boxes(path, cuts))
        middles.append(np.interp((cuts[:-1] + cuts[1:]) / 2, path.samples, own))
        first, cubics = first + len(path.samples) - 1, cubics + len(path.cubics)
    low, high = np.concatenate(boxes, axis=1)
    return Pieces(
        np.concatenate(profiles, dtype=Profile.dtype),
        np.concatenate([path.cubics for path in paths]),
        low,
        high,
        *pass_ranges(lobes, np.concatenate(middles)),
    )


def _stand_apart(places: Floats) -> NDArray[np.bool_]:
    apart = np.diff(places) > JOINT
    return np.asarray(np.append(apart, True) & np.append(True, apart))
