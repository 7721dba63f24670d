"""The gap, the normal and the kind of each surface near the ball."""

import math
from typing import Any

from .. import tolerances
from ..jit.compiler import compiled, inlined, leading
from ..jit.records import Rows
from ..jit.vector import UP, Vec, clamp, dot, length
from ..types import (
    BOX,
    BUMP,
    FLOOR,
    OPENING,
    RIM,
    WALL,
    Contact,
    Feature,
    Manifold,
    World,
)
from .heightfield import nearest_point


@inlined
def wall_point(wall: Feature, centre: Vec) -> Vec:
    """The nearest point of a wall. A wall has no underside, so it also stands in dips and holes."""
    x, y = clamp(centre.x, wall.left, wall.right), clamp(centre.y, wall.bottom, wall.top)
    return Vec(x, y, min(centre.z, wall.height))


@inlined
def _sign(value: float) -> float:
    return 1.0 if value > 0.0 else -1.0 if value < 0.0 else 0.0


@inlined
def _measure(found: Manifold, centre: Vec, point: Vec, radius: float, surface: int) -> None:
    offset = centre - point
    found.surface = surface
    if offset.z == 0.0 and (offset.x == 0.0) != (offset.y == 0.0):  # A face: the usual case.
        found.gap = abs(offset.x + offset.y) - radius
        found.normal = Vec(_sign(offset.x), _sign(offset.y), 0.0)
        return
    distance = length(offset)
    found.gap = distance - radius
    if distance > 0.0:  # Dividing makes a top's normal exactly up.
        found.normal = Vec(offset.x / distance, offset.y / distance, offset.z / distance)
    else:
        found.normal = UP


@inlined
def measure_wall(found: Manifold, wall: Feature, centre: Vec, radius: float) -> None:
    surface = WALL if wall.kind == BOX else RIM
    _measure(found, centre, wall_point(wall, centre), radius, surface)


@inlined
def measure_floor(found: Manifold, world: World, centre: Vec, guess: Vec) -> None:
    """The floor, its bumps, the rims of its holes and its outer edge are one surface."""
    sim = world.simulation[0]
    radius, layout, features = sim.model.radius, sim.layout, world.features
    point, normal, relief = (
        Vec(centre.x, centre.y, 0.0),
        UP,
        leading(world.relief, sim.relief_count),
    )
    for index in relief:
        if features[index].kind == BUMP:
            point, normal = nearest_point(features, relief, world.bump_table, centre, radius, guess)
            break
    on_rim = seated = False
    for index in relief:
        hole = features[index]
        x, y = 0.5 * (hole.left + hole.right), 0.5 * (hole.bottom + hole.top)
        dx, dy, opening = point.x - x, point.y - y, 0.5 * (hole.right - hole.left)
        if hole.kind == OPENING and dx * dx + dy * dy < opening * opening:
            off_axis = math.sqrt(dx * dx + dy * dy)
            seated = off_axis < tolerances.SEATED * radius and opening < tolerances.NARROW * radius
            dx, dy = (dx / off_axis, dy / off_axis) if off_axis > 0.0 else (1.0, 0.0)
            point, on_rim = Vec(x + opening * dx, y + opening * dy, min(centre.z, 0.0)), True
            break
    if layout.width < math.inf:
        x, y = clamp(point.x, 0.0, layout.width), clamp(point.y, 0.0, layout.height)
        if x != point.x or y != point.y:
            point, on_rim = Vec(x, y, min(centre.z, 0.0)), True
    if on_rim:
        _measure(found, centre, point, radius, RIM)
    else:
        found.gap, found.normal, found.surface = dot(centre - point, normal) - radius, normal, FLOOR
    found.hidden = seated


@inlined
def _covers(wall: Feature, point: Vec) -> bool:
    seam = tolerances.SEAM
    return (
        wall.left - seam <= point.x <= wall.right + seam
        and wall.bottom - seam <= point.y <= wall.top + seam
        and point.z <= wall.height + seam
    )


@compiled
def _hide_seams(walls: Rows[Contact], features: Rows[Feature], centre: Vec, radius: float) -> None:
    """Hide each wall whose nearest point lies on a nearer one, so that joints cannot be felt.

    A contact that the ball is riding crosses the joint with it, keeping its impulses.
    """
    for contact in walls:
        point = wall_point(features[contact.feature], centre)
        for other in walls:
            gap, other_gap = contact.ahead.gap, other.ahead.gap
            nearer = other_gap < gap or (other_gap == gap and other.feature < contact.feature)
            if not (nearer and _covers(features[other.feature], point)):
                continue
            if not contact.touching:
                contact.ahead.hidden = True
            elif not other.touching:
                contact.feature, other.feature = other.feature, contact.feature
                measure_wall(contact.ahead, features[contact.feature], centre, radius)
                measure_wall(other.ahead, features[other.feature], centre, radius)
                contact.ahead.hidden, other.ahead.hidden = False, True
                point = wall_point(features[contact.feature], centre)


@inlined
def look_ahead(world: World, centre: Vec, h: float) -> None:
    """Measure every tracked surface from `centre`, which the ball would reach in `h` seconds."""
    sim, floor = world.simulation[0], world.contacts[0]
    measure_floor(floor.ahead, world, centre, floor.here.normal + h * floor.normal_rate)
    sim.effort += sim.contact_count + sim.relief_count
    within_stride = 0
    for index in range(1, sim.contact_count):
        contact = world.contacts[index]
        measure_wall(contact.ahead, world.features[contact.feature], centre, sim.model.radius)
        contact.ahead.hidden = contact.ahead.surface == RIM and not floor.ahead.hidden
        if contact.ahead.gap < tolerances.STRIDE * sim.model.radius:
            within_stride += 1
    if within_stride > 1:
        sim.effort += sim.contact_count**2
        walls: Any = world.contacts[1 : sim.contact_count]  # type: ignore[index]
        _hide_seams(walls, world.features, centre, sim.model.radius)
