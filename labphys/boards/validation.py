"""Whether a board's features make sense together, and for a given ball."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..checks import InputError
from .lengths import Pair
from .shapes import Bump, Fence, Goal, Hole, Patch, Shape, Turntable, Wall

_SLACK = 1e-9  # m, for rounding in typed coordinates.
_STEEPEST = 45.0  # degrees
_MOST_OVERLAPS = 32
_DIP_MARGIN = 1.05  # In a dip that fits the ball exactly, the contact point is undefined.


class Relief(NamedTuple):
    """The extremes of the floor on one bump, with the bumps that overlap it."""

    slope: float  # degrees
    tightest: float  # The smallest concave radius of curvature, m.


def check_layout(size: Pair, entries: Mapping[str, Shape], start: Pair, goal: Goal | None) -> None:
    board = f"the {size[0]:g} × {size[1]:g} m board"
    for entry, shape in entries.items():
        left, right, bottom, top = shape.bounds
        if min(right, top, size[0] - left, size[1] - bottom) < -_SLACK:
            raise InputError(f"{entry} lies outside {board}. Move it, or check its unit.")
        # A wall may stand over the edge, as the side of a tray does.
        overhang = -min(left, bottom, size[0] - right, size[1] - top)
        if overhang > _SLACK and shape.role != "wall":
            raise InputError(f"{entry} reaches past the edge of {board}. Move it in.")
    for name, point in (("start", start), ("goal", goal and goal.center)):
        if point and not (0 <= point[0] <= size[0] and 0 <= point[1] <= size[1]):
            raise InputError(f"The {name} {point} is outside {board}. Move it onto the board.")
    if start != (size[0] / 2, size[1] / 2):  # The default, which a script may never use.
        check_on_floor("start", start, entries, math.inf)

    holes = {entry: shape for entry, shape in entries.items() if isinstance(shape, Hole)}
    bumps = {entry: shape for entry, shape in entries.items() if isinstance(shape, Bump)}
    names, rims = list(holes), list(holes.values())
    for i, others in _overlaps(rims, rims):
        for j in others:
            distance = math.dist(rims[i].center, rims[j].center)
            if i < j and distance < rims[i].radius + rims[j].radius - _SLACK:
                raise InputError(f"{names[i]} overlaps {names[j]}. Move them apart.")
    for entry, (_, others) in zip(bumps, _overlaps(list(bumps.values()), rims), strict=True):
        for j in others:
            if _covers(bumps[entry], rims[j]):
                raise InputError(
                    f"{entry} lies over {names[j]}, whose rim must be flat. Move one of them."
                )
    floors = {e: shape for e, shape in entries.items() if isinstance(shape, Patch | Turntable)}
    if any(floor.moves for floor in floors.values()):
        _check_moving_floors(floors, bumps)


def _check_moving_floors(floors: Mapping[str, Patch | Turntable], bumps: dict[str, Bump]) -> None:
    """A moving floor must be flat, except where a later, still one hides it."""
    names, shapes = list(floors), list(floors.values())
    for entry, (_, others) in zip(bumps, _overlaps(list(bumps.values()), shapes), strict=True):
        for j in reversed(others):
            if shapes[j].moves and _covers(bumps[entry], shapes[j]):
                raise InputError(
                    f"{names[j]} moves, so it must be flat, and it lies over {entry}. "
                    "Move one of them."
                )
            if _holds(shapes[j], bumps[entry]):
                break


def _holds(floor: Patch | Turntable, bump: Bump) -> bool:
    if isinstance(floor, Turntable):
        return math.dist(floor.center, bump.center) + max(bump.radii) <= floor.radius + _SLACK
    return bool((np.subtract(bump.bounds, floor.bounds) * (1, -1, 1, -1)).min() >= -_SLACK)


def check_on_floor(name: str, point: Pair, entries: Mapping[str, Shape], radius: float) -> None:
    """Refuse a point in a wall, or over a hole that a ball of this radius would fall through."""
    for entry, shape in entries.items():
        left, right, bottom, top = shape.bounds
        if not (left < point[0] < right and bottom < point[1] < top):
            continue
        in_fence = isinstance(shape, Fence) and 2 * shape.curve.distance_to(point) < shape.thickness
        if in_fence or isinstance(shape, Wall):
            raise InputError(f"The {name} is inside {entry}. Move one of them.")
        if isinstance(shape, Hole) and shape.radius > max(radius, math.dist(point, shape.center)):
            raise InputError(f"The {name} is in {entry}. Move one of them.")


def survey(bumps: Sequence[Bump]) -> list[Relief]:
    """Each bump's extremes. Refuses terrain that is too steep to be a floor."""
    reliefs = []
    for index, others in _overlaps(bumps, bumps):
        if len(others) > _MOST_OVERLAPS:
            raise InputError(f"bumps[{index}] overlaps over {_MOST_OVERLAPS} bumps. Use fewer.")
        left, right, bottom, top = bumps[index].bounds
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


def _overlaps(these: Sequence[Shape], those: Sequence[Shape]) -> Iterator[tuple[int, list[int]]]:
    """For each of `these`, which of `those` have a bounding box that overlaps its own."""
    lefts, rights, bottoms, tops = np.reshape([other.bounds for other in those], (-1, 4)).T.copy()
    for index, (left, right, bottom, top) in enumerate(each.bounds for each in these):
        near = (lefts < right) & (rights > left) & (bottoms < top) & (tops > bottom)
        yield index, np.flatnonzero(near).tolist()


def _covers(bump: Bump, flat: Shape) -> bool:
    """Whether a bump reaches into a hole, a turntable or a patch."""
    if isinstance(flat, Hole | Turntable):
        if math.dist(bump.center, flat.center) < flat.radius:
            return True
        border = complex(*flat.center) + flat.radius * np.exp(2j * np.pi * np.arange(360) / 360)
    else:
        border = np.clip(bump.center, flat.bounds[::2], flat.bounds[1::2]) @ (1, 1j)
    offset = border - complex(*bump.center)
    reach = np.hypot(offset.real / bump.radii[0], offset.imag / bump.radii[1])
    return bool(reach.min() < 1 - _SLACK)
