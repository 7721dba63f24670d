"""Measuring the tracked surfaces, and hiding those that the ball should not feel."""

from .. import tolerances
from ..jit.compiler import compiled, inlined
from ..jit.records import Rows
from ..jit.vector import Vec, square, squared
from ..types import Contact, Feature, Manifold, Simulation, World
from .ground import measure_ground
from .shapes import measure


@inlined
def is_other_pass(sim: Simulation, feature: Feature, gap: float) -> bool:
    """Where a curve crosses itself, the ball meets only the pass that it came by. The other stays
    out of its way for as long as the two overlap.
    """
    if feature.opens == feature.closes:
        return False
    is_shut = sim.pass_entry == feature.entry and not feature.opens <= sim.last_met < feature.closes
    return is_shut or gap < -tolerances.OVERLAP * sim.model.radius


@inlined
def look_ahead(world: World, centre: Vec, h: float) -> None:
    """Measure every tracked surface from `centre`, which the ball would reach in `h` seconds."""
    sim, ground = world.simulation[0], world.contacts[0]
    measure_ground(ground.ahead, world, centre, ground.here.normal + h * ground.normal_rate)
    sim.effort += sim.contact_count + sim.relief_count
    for index in range(1, sim.contact_count):
        contact = world.contacts[index]
        feature = world.features[contact.here.feature]
        measure(contact.ahead, feature, world.cubics, contact, centre, sim.model.radius)
        if feature.entry_crosses_itself and is_other_pass(sim, feature, contact.here.gap):
            contact.ahead.hidden = True


@compiled
def probe(world: World, index: int, centre: Vec) -> Manifold:
    """Measure one tracked surface from anywhere nearby, for the few who ask between steps."""
    sim, contact = world.simulation[0], world.contacts[index]
    sim.effort += 1
    if index == 0:
        measure_ground(sim.probed, world, centre, contact.here.normal)
    else:
        feature = world.features[contact.here.feature]
        measure(sim.probed, feature, world.cubics, contact, centre, sim.model.radius)
    return sim.probed


@inlined
def are_flush(one: Manifold, other: Manifold) -> bool:
    """Whether two surfaces that are both in reach meet there with one tangent."""
    return square(one.normal - other.normal) <= squared(tolerances.FLUSH)


@inlined
def is_above(one: Manifold, other: Manifold) -> bool:
    """Whether it is the nearer, or as near and later in the board's list."""
    lead = other.gap - one.gap
    return lead > tolerances.LEVEL or (lead >= -tolerances.LEVEL and one.feature > other.feature)


@compiled
def hide_seams(sim: Simulation, contacts: Rows[Contact]) -> None:
    """Hide each free surface that comes into reach only as the continuation of another.

    At an angle θ from the other's normal, the edge of a flush neighbour is further by R·θ²/2, and
    the floor under a bowl by ρ·θ²/2. The far side of a real corner is reached with no such lead.
    """
    for contact in contacts:
        own = contact.ahead
        if contact.touching or own.hidden or own.gap > tolerances.NEAR * sim.model.touch:
            continue
        sim.effort += len(contacts)
        for other in contacts:
            near = other.ahead
            turn = square(own.normal - near.normal)
            if near.hidden or turn > squared(tolerances.GRAZING):
                continue
            if are_flush(own, near):
                is_level = near.gap - own.gap <= sim.model.touch
                own.hidden = is_level if other.touching else is_above(near, own)
            else:
                own.hidden = own.gap - near.gap >= tolerances.LEAD * sim.model.radius * turn
            if own.hidden:
                break
