"""How far the ball can go before any surface needs measuring again.

Within a flat face, the gap and the normal of a ball that rides it do not change. And a surface that
is not touched cannot be reached in less than its gap.
"""

import math

from .. import tolerances
from ..jit.compiler import inlined
from ..jit.records import Rows
from ..jit.vector import ZERO, Vec, dot
from ..types import BOX, EXTRUDED, GROUND, LINE, Contact, Feature, Simulation
from .profiles import WITHIN

_FLAT_SIDES = (1, 2, 3, 6, 9)  # A box's faces, as `shapes.py` numbers them.


@inlined
def _from_bounds(feature: Feature, centre: Vec) -> tuple[float, float]:
    return (
        min(abs(centre.x - feature.left), abs(centre.x - feature.right)),
        min(abs(centre.y - feature.bottom), abs(centre.y - feature.top)),
    )


@inlined
def _within_face(feature: Feature, face: int, centre: Vec) -> float:
    """How far the centre may go with its nearest point on this face. Zero unless that is flat."""
    x, y = _from_bounds(feature, centre)
    if feature.kind == BOX and face in _FLAT_SIDES:
        return min(x, y, abs(centre.z - feature.height))
    line = feature.profile
    if feature.kind != EXTRUDED or line.kind != LINE or face != WITHIN:
        return 0.0
    flat = Vec(dot(centre, feature.axis), centre.z, 0.0)
    ends = min(dot(flat - line.start, line.heading), dot(line.end - flat, line.heading))
    return min(ends, y if feature.axis.x == 1.0 else x)


@inlined
def _clearance(sim: Simulation, contacts: Rows[Contact], features: Rows[Feature]) -> float:
    centre, layout, least = sim.body.position, sim.layout, math.inf
    if layout.width < math.inf:
        least = min(centre.x, layout.width - centre.x, centre.y, layout.height - centre.y)
    for contact in contacts:
        here = contact.here
        if not contact.touching:
            least = min(least, here.gap)
        elif here.feature != GROUND:
            least = min(least, _within_face(features[here.feature], here.face, centre))
    return least


@inlined
def _rides_level(sim: Simulation, contact: Contact) -> bool:
    is_closed = abs(contact.here.gap) <= tolerances.CLOSED * sim.model.touch
    is_steady = contact.normal_rate == ZERO and not contact.is_driven
    return is_steady and is_closed and contact.impulses.normal > 0.0


@inlined
def is_clear(
    sim: Simulation, contacts: Rows[Contact], features: Rows[Feature], travel: float
) -> bool:
    """Whether a drift may go unmeasured. It must leave room for another, which will be measured."""
    if sim.relief_count:
        return False
    for contact in contacts:
        if contact.touching and not _rides_level(sim, contact):
            return False
    if not sim.coasting:
        sim.clearance = _clearance(sim, contacts, features)
    return 2.0 * travel + tolerances.NEAR * sim.model.touch < sim.clearance


@inlined
def coast(sim: Simulation, contacts: Rows[Contact], move: Vec, travel: float) -> None:
    """Carry the gaps of the faces that are ridden. Each other is left as the least it can be."""
    sim.clearance -= travel
    for contact in contacts:
        contact.here.gap += dot(move, contact.here.normal) if contact.touching else -travel
