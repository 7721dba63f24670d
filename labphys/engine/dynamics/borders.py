"""Passing from one face to the next: a step ends at the border, and the next starts beyond it.

So each step has one material, one surface velocity and one smooth curvature at each contact.
"""

from .. import tolerances
from ..collision.manifolds import are_flush, is_above, probe
from ..jit.compiler import compiled, inlined
from ..jit.records import Rows
from ..jit.vector import UP, Vec, cross, length, square
from ..types import Contact, Manifold, Simulation, World


@inlined
def _differ(one: Manifold, other: Manifold) -> bool:
    return one.feature != other.feature or one.face != other.face


@inlined
def crosses_border(sim: Simulation, contact: Contact) -> bool:
    """Whether the drift being tried ends on another face of a surface that is in reach."""
    in_reach = contact.touching or contact.ahead.gap <= sim.model.touch
    return in_reach and _differ(contact.here, contact.ahead)


@compiled
def time_of_border(world: World, velocity: Vec, h: float) -> float:
    """Just after the first border on the parabola that a drift at `velocity` stands for, or `h`."""
    sim = world.simulation[0]
    position, start = sim.body.position, sim.body.velocity
    precision = tolerances.BORDER * sim.model.radius / max(length(velocity), length(start))
    first = h
    for index in range(sim.contact_count):
        contact = world.contacts[index]
        if not crosses_border(sim, contact):
            continue
        before, t = 0.0, first - 2.0 * precision  # A step that was cut here needs one look.
        while t > before and first - before > precision:
            centre = position + t * (start + (t / h) * (velocity - start))
            if _differ(probe(world, index, centre), contact.here):
                first = t
            elif first == h:
                break
            else:
                before = t
            t = 0.5 * (before + first)
    # The shorter step's own parabola differs a little. This margin spares it a second try.
    return h if first == h else first + 0.5 * precision


@inlined
def feel_surface(world: World, contact: Contact) -> None:
    """Take up the material and the motion of the face that a contact is on."""
    sim, feature = world.simulation[0], world.features[contact.here.feature]
    drive = feature.velocity + feature.spin * cross(UP, sim.body.position - feature.centre)
    if square(drive - contact.drive) > 0.0:
        contact.sliding = contact.was_sliding = True
    contact.drive, contact.drive_spin = drive, sim.model.radius * feature.spin
    contact.is_driven = feature.spin != 0.0 or square(feature.velocity) > 0.0
    contact.felt, contact.surface = feature.index, feature.surface
    contact.material, contact.footprint.load = world.materials[feature.surface], -1.0
    if feature.entry_crosses_itself:
        sim.last_met, sim.pass_entry = feature.index, feature.entry


@compiled
def hand_over(world: World, contacts: Rows[Contact]) -> bool:
    """Where a ridden surface is flush with one that lies above it further on, ride that instead.

    The impulses go with the ball, so it feels no joint. Returns whether anything changed.
    """
    sim, changed = world.simulation[0], False
    for heir in contacts:
        if heir.touching or heir.ahead.hidden or heir.here.gap > sim.model.touch:
            continue
        sim.effort += len(contacts)
        for ridden in contacts:
            if not (ridden.touching and are_flush(ridden.here, heir.here)):
                continue
            if not is_above(heir.ahead, ridden.ahead):
                heir.ahead.hidden = True
                break
            heir.impulses, heir.normal_rate = ridden.impulses, ridden.normal_rate
            heir.sliding, heir.was_sliding = ridden.sliding, ridden.was_sliding
            heir.drive, heir.touching, ridden.touching = ridden.drive, True, False
            feel_surface(world, heir)
            changed = True
            break
    return changed
