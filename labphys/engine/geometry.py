"""The gap, the normal and the kind of each surface near the ball."""

import math

from . import tolerances
from .compiler import compiled, inlined
from .records import Rows
from .state import (
    BUMP_FEATURE,
    FLOOR,
    HOLE_FEATURE,
    RIM,
    WALL,
    WALL_FEATURE,
    Contact,
    Feature,
    Proximity,
    Simulation,
    World,
)
from .terrain import nearest_point
from .vector import UP, Vec, clamp, dot, length


@inlined
def wall_point(wall: Feature, centre: Vec) -> Vec:
    """The nearest point of a wall. A wall has no underside, so it also stands in dips and holes."""
    x, y = clamp(centre.x, wall.left, wall.right), clamp(centre.y, wall.bottom, wall.top)
    return Vec(x, y, min(centre.z, wall.height))


@inlined
def _sign(value: float) -> float:
    return 1.0 if value > 0.0 else -1.0 if value < 0.0 else 0.0


@inlined
def _measure(found: Proximity, centre: Vec, point: Vec, radius: float, surface: int) -> None:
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
def measure_wall(found: Proximity, wall: Feature, centre: Vec, radius: float) -> None:
    surface = WALL if wall.kind == WALL_FEATURE else RIM
    _measure(found, centre, wall_point(wall, centre), radius, surface)


@inlined
def measure_floor(found: Proximity, world: World, centre: Vec, guess: Vec) -> None:
    """The floor, its bumps, the rims of its holes and its outer edge are one surface."""
    sim = world.simulation[0]
    radius, layout = sim.model.radius, sim.layout
    point, normal = Vec(centre.x, centre.y, 0.0), UP
    for index in range(sim.relief_count):
        if world.features[world.relief[index]].kind == BUMP_FEATURE:
            point, normal = nearest_point(
                world.features,
                world.relief,
                sim.relief_count,
                world.bump_table,
                centre,
                radius,
                guess,
            )
            break
    on_rim = seated = False
    for index in range(sim.relief_count):
        hole = world.features[world.relief[index]]
        x, y = 0.5 * (hole.left + hole.right), 0.5 * (hole.bottom + hole.top)
        dx, dy, opening = point.x - x, point.y - y, 0.5 * (hole.right - hole.left)
        if hole.kind == HOLE_FEATURE and dx * dx + dy * dy < opening * opening:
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
        found.gap = dot(centre - point, normal) - radius
        found.normal = normal
        found.surface = FLOOR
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
def hide_seams(
    sim: Simulation, contacts: Rows[Contact], features: Rows[Feature], centre: Vec
) -> None:
    """Hide each wall whose nearest point lies on a nearer one, so that joints cannot be felt.

    A contact that the ball is riding crosses the joint with it, keeping its impulses.
    """
    sim.effort += sim.contact_count**2
    for i in range(1, sim.contact_count):
        contact = contacts[i]
        point = wall_point(features[contact.wall], centre)
        for j in range(1, sim.contact_count):
            other = contacts[j]
            gap, other_gap = contact.ahead.gap, other.ahead.gap
            nearer = other_gap < gap or (other_gap == gap and other.wall < contact.wall)
            if not (nearer and _covers(features[other.wall], point)):
                continue
            if not contact.touching:
                contact.ahead.hidden = True
            elif not other.touching:
                contact.wall, other.wall = other.wall, contact.wall
                measure_wall(contact.ahead, features[contact.wall], centre, sim.model.radius)
                measure_wall(other.ahead, features[other.wall], centre, sim.model.radius)
                contact.ahead.hidden, other.ahead.hidden = False, True
                point = wall_point(features[contact.wall], centre)


@inlined
def look_ahead(world: World, centre: Vec, h: float) -> None:
    """Measure every tracked surface from `centre`, which the ball would reach in `h` seconds."""
    sim, floor = world.simulation[0], world.contacts[0]
    measure_floor(floor.ahead, world, centre, floor.here.normal + h * floor.turn)
    sim.effort += sim.contact_count + sim.relief_count
    within_stride = 0
    for index in range(1, sim.contact_count):
        contact = world.contacts[index]
        measure_wall(contact.ahead, world.features[contact.wall], centre, sim.model.radius)
        contact.ahead.hidden = contact.ahead.surface == RIM and not floor.ahead.hidden
        within_stride += contact.ahead.gap < tolerances.STRIDE * sim.model.radius
    if within_stride > 1:
        hide_seams(sim, world.contacts, world.features, centre)
