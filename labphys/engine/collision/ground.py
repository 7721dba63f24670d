"""The ground: the floor with its bumps, less its holes, and with patches laid over it."""

import math

from ..jit.compiler import inlined, leading
from ..jit.vector import UP, Vec, dot
from ..types import BUMP, GROUND, HOLE_BORE, PATCH, SLAB, Feature, Manifold, World
from .heightfield import nearest_point
from .shapes import measure


@inlined
def _covers(feature: Feature, point: Vec) -> bool:
    """A patch is its bounding box. The others are the ellipse within it."""
    if not (feature.left <= point.x <= feature.right and feature.bottom <= point.y <= feature.top):
        return False
    u = (point.x - feature.centre.x) / (feature.right - feature.left)
    v = (point.y - feature.centre.y) / (feature.top - feature.bottom)
    return feature.kind == PATCH or u * u + v * v < 0.25


@inlined
def measure_ground(found: Manifold, world: World, centre: Vec, guess: Vec) -> None:
    """Find the feature under the ball. Where there is no floor, a hole or the slab answers.

    `guess` is a nearby normal.
    """
    sim, features = world.simulation[0], world.features
    radius, layout, relief = sim.model.radius, sim.layout, leading(world.relief, sim.relief_count)
    point, normal, owner, is_open = Vec(centre.x, centre.y, 0.0), UP, GROUND, False
    for index in relief:
        if features[index].kind == BUMP:
            point, normal = nearest_point(features, relief, world.bump_table, centre, radius, guess)
            break
    for index in relief:
        feature = features[index]
        if feature.surface >= 0 and _covers(feature, point):
            owner, is_open = index, feature.kind == HOLE_BORE
            if is_open:
                break
    is_on_board = 0.0 <= point.x <= layout.width and 0.0 <= point.y <= layout.height
    if not is_on_board and layout.width < math.inf:
        owner, is_open = SLAB, True
    if is_open:
        measure(found, features[owner], world.cubics, world.contacts[0], centre, radius)
    else:
        found.gap, found.normal = dot(centre - point, normal) - radius, normal
        found.feature, found.face, found.is_floor, found.hidden = owner, 0, True, False
