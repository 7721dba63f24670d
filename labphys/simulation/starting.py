"""From a `State` to the ball's body: where it rests, and how it rolls on what it touches."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..boards.board import Board
from ..checks import InputError
from ..engine.jit.vector import UP, ZERO, Vec, cross, dot, length
from ..engine.placing import place
from ..engine.tolerances import OVERLAP
from ..engine.types import BOX, World
from .scenario import Scenario
from .state import FASTEST, State

_ALONG = 1e-3  # rad. A velocity this near to a surface's tangent plane rolls on it.


class _Touch(NamedTuple):
    normal: Vec
    drive: Vec
    is_floor: bool


_LEVEL_FLOOR = _Touch(UP, ZERO, True)


def set_start(world: World, scenario: Scenario, start: State) -> None:
    board, radius = scenario.board, scenario.ball.radius
    position = start.position or board.start
    on_floor = len(position) == 2
    if board.size:
        margin = 0.0 if on_floor else radius
        if not all(-margin <= position[axis] <= board.size[axis] + margin for axis in (0, 1)):
            raise InputError(
                f"The start {position} is off the board, which runs from (0, 0) to "
                f"({board.size[0]:g}, {board.size[1]:g}) m. Move it onto the board."
            )
    arrays: Any = world
    body = arrays.simulation[0]["body"]
    body["position"] = (*position, radius) if on_floor else position
    touches = _touches(scenario, position, arrays.contacts[: place(world, on_floor)], arrays)
    if start.position is None and not any(touch.is_floor for touch in touches):
        board.check_start(radius)

    velocity = _velocity(start.velocity, touches)
    if isinstance(start.spin, str):
        spin = _rolling(velocity, touches)
    else:
        spin = Vec(*(radius * part for part in start.spin))
        if max(map(abs, spin)) > FASTEST:
            raise InputError(
                f"The spin {start.spin} rad/s moves the ball's surface faster than the limit "
                f"of {FASTEST:g} m/s. Use less spin."
            )
    size = math.hypot(*start.orientation)
    body["velocity"], body["spin"] = velocity, spin
    body["orientation"] = [part / size for part in start.orientation]


def _touches(scenario: Scenario, position: Any, near: Any, world: Any) -> list[_Touch]:
    """What the ball touches. It may be inside nothing."""
    radius, touches = scenario.ball.radius, []
    for here, drive in zip(near["here"].tolist(), near["drive"].tolist(), strict=True):
        gap, normal, index, _, is_floor, hidden = here
        if hidden or gap > OVERLAP * radius:
            continue
        if gap < -OVERLAP * radius:
            is_ground = index == near["here"]["feature"][0]
            what = "the floor" if is_ground else _entry(scenario.board, world, index)
            raise InputError(
                f"The start {position} puts the ball inside {what}. Keep its centre at least "
                f"one radius ({radius:g} m) away, with start=lp.State(position=…)."
            )
        touches.append(_Touch(Vec(*normal.tolist()), Vec(*drive), is_floor))
    return touches


def _entry(board: Board, world: Any, index: int) -> str:
    """A box may be several walls that have been joined, so it is named for the nearest."""
    if world.features[index]["kind"] != BOX:
        return board.entry_of(world.features[index]["entry"])
    centre = world.simulation[0]["body"]["position"]
    corners = np.array([(wall.x, wall.y, (-math.inf, wall.height)) for wall in board.walls])
    nearest = centre.clip(corners[..., 0], corners[..., 1])
    return board.entry_of(int(np.square(nearest - centre).sum(axis=1).argmin()))


def _velocity(given: tuple[float, ...], touches: list[_Touch]) -> Vec:
    """(vx, vy) climbs as the floor under the ball does."""
    if len(given) == 3:
        return Vec(*given)
    level = Vec(given[0], given[1], 0.0)
    floors = [each.normal for each in touches if each.is_floor and each.normal.z > _ALONG]
    return level._replace(z=max((0.0 - dot(n, level) / n.z for n in floors), default=0.0))


def _rolling(velocity: Vec, touches: list[_Touch]) -> Vec:
    """The least spin u with u × n = v − drive on each surface that the ball moves along."""
    along = [t for t in touches if abs(dot(velocity, t.normal)) <= _ALONG * length(velocity)]
    if len(along) < 2:
        normal, drive, _ = (
            along[0]
            if along
            else max(
                (t for t in touches if t.is_floor), key=lambda t: t.normal.z, default=_LEVEL_FLOOR
            )
        )
        return cross(normal, velocity - drive)
    turning = np.concatenate([np.cross(np.eye(3), each.normal).T for each in along])
    gliding = np.concatenate([velocity - each.drive for each in along])
    return Vec(*np.linalg.lstsq(turning, gliding, rcond=_ALONG)[0].tolist())
