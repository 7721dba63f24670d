"""Whether a board's features make sense together, and for a given ball."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..checks import InputError
from .shapes import Bump, Goal, Hole, Pair, Wall, bounds

_SLACK = 1e-9  # m, for rounding in typed coordinates.
_STEEPEST = 45.0  # degrees
_MOST_OVERLAPS = 32
_DIP_MARGIN = 1.05  # In a dip that fits the ball exactly, the contact point is undefined.


class Relief(NamedTuple):
    """The extremes of the floor on one bump, with the bumps that overlap it."""

    slope: float  # degrees
    tightest: float  # The smallest concave radius of curvature, m.


def check_layout(
    size: Pair,
    walls: Sequence[Wall],
    holes: Sequence[Hole],
    bumps: Sequence[Bump],
    start: Pair,
    goal: Goal | None,
) -> None:
    board = f"the {size[0]:g} × {size[1]:g} m board"
    for index, wall in enumerate(walls):
        left, right, bottom, top = bounds(wall)
        if min(right, top, size[0] - left, size[1] - bottom) < -_SLACK:
            raise InputError(f"walls[{index}] lies outside {board}. Move it, or check its unit.")
    groups: dict[str, Sequence[Hole | Bump]] = {"holes": holes, "bumps": bumps}
    for kind, features in groups.items():
        for index, feature in enumerate(features):
            left, right, bottom, top = bounds(feature)
            if min(left, bottom, size[0] - right, size[1] - top) < -_SLACK:
                raise InputError(f"{kind}[{index}] reaches past the edge of {board}. Move it in.")
    for name, point in (("start", start), ("goal", goal and goal.center)):
        if point and not (0 <= point[0] <= size[0] and 0 <= point[1] <= size[1]):
            raise InputError(f"The {name} {point} is outside {board}. Move it onto the board.")
    if start != (size[0] / 2, size[1] / 2):  # The default, which a script may never use.
        check_on_floor("start", start, walls, (), 0.0)

    for i, others in _overlaps(holes, holes):
        for j in others:
            distance = math.dist(holes[i].center, holes[j].center)
            if i < j and distance < holes[i].radius + holes[j].radius - _SLACK:
                raise InputError(f"holes[{i}] overlaps holes[{j}]. Move them apart.")
    for i, others in _overlaps(bumps, holes):
        for j in others:
            if _covers(bumps[i], holes[j]):
                raise InputError(
                    f"bumps[{i}] lies over holes[{j}], and a hole's rim must be flat. "
                    "Move one of them."
                )


def check_on_floor(
    name: str, point: Pair, walls: Sequence[Wall], holes: Sequence[Hole], radius: float
) -> None:
    """Refuse a point in a wall, or over a hole that a ball of this radius would fall through."""
    for index, wall in enumerate(walls):
        if wall.x[0] < point[0] < wall.x[1] and wall.y[0] < point[1] < wall.y[1]:
            raise InputError(f"The {name} is inside walls[{index}]. Move one of them.")
    for index, hole in enumerate(holes):
        if hole.radius > max(radius, math.dist(point, hole.center)):
            raise InputError(f"The {name} is in holes[{index}]. Move one of them.")


def survey(bumps: Sequence[Bump]) -> list[Relief]:
    """Each bump's extremes. Refuses terrain that is too steep to be a floor."""
    reliefs = []
    for index, others in _overlaps(bumps, bumps):
        if len(others) > _MOST_OVERLAPS:
            raise InputError(f"bumps[{index}] overlaps over {_MOST_OVERLAPS} bumps. Use fewer.")
        left, right, bottom, top = bounds(bumps[index])
        x, y = np.linspace(left, right, 41)[:, None], np.linspace(bottom, top, 41)
        _, hx, hy, hxx, hxy, hyy = np.sum([bumps[j].shape(x, y) for j in others], axis=0)
        lift = 1 + hx * hx + hy * hy
        mean = ((1 + hy * hy) * hxx - 2 * hx * hy * hxy + (1 + hx * hx) * hyy) / (2 * lift**1.5)
        gauss = (hxx * hyy - hxy * hxy) / lift**2
        concave = float((mean + np.sqrt(np.maximum(mean * mean - gauss, 0))).max())
        slope = math.degrees(math.atan(math.sqrt(lift.max() - 1)))
        if slope > _STEEPEST:
            raise InputError(
                f"bumps[{index}] slopes at {slope:.0f}°, and the limit is {_STEEPEST:.0f}°. "
                "Make it wider or lower, or use a wall."
            )
        reliefs.append(Relief(slope, 1 / concave if concave > 0 else math.inf))
    return reliefs


def check_fits_ball(reliefs: Sequence[Relief], radius: float) -> None:
    for index, relief in enumerate(reliefs):
        if relief.tightest < _DIP_MARGIN * radius:
            raise InputError(
                f"bumps[{index}] curves tighter than the ball: its hollow has a radius of "
                f"{relief.tightest * 1e3:.3g} mm, and a ball of radius {radius * 1e3:.3g} mm needs "
                f"{_DIP_MARGIN * radius * 1e3:.3g} mm. Make it wider or shallower, or use a "
                "smaller ball."
            )


def _overlaps(
    these: Sequence[Hole | Bump], those: Sequence[Hole | Bump]
) -> Iterator[tuple[int, list[int]]]:
    """For each of `these`, which of `those` have a bounding box that overlaps its own."""
    lefts, rights, bottoms, tops = np.reshape([bounds(other) for other in those], (-1, 4)).T.copy()
    for index, (left, right, bottom, top) in enumerate(map(bounds, these)):
        near = (lefts < right) & (rights > left) & (bottoms < top) & (tops > bottom)
        yield index, np.flatnonzero(near).tolist()


def _covers(bump: Bump, hole: Hole) -> bool:
    rim = complex(*hole.center) + hole.radius * np.exp(2j * np.pi * np.arange(360) / 360)
    offset = rim - complex(*bump.center)
    reach = np.hypot(offset.real / bump.radii[0], offset.imag / bump.radii[1])
    return bool(reach.min() < 1 - _SLACK) or math.dist(bump.center, hole.center) < hole.radius
