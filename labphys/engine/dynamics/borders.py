"""Passing from one face to the next: a step ends at the border, and the next starts beyond it.

So each step has one material, one surface velocity and one smooth curvature at each contact.
"""

from .. import tolerances
from ..collision.manifolds import are_flush, hide_seams, is_above, probe
from ..jit.compiler import compiled, copy, inlined, leading, spliced
from ..jit.records import Rows
from ..jit.vector import UP, Vec, cross, length, square, squared
from ..types import ARC, Contact, Manifold, Simulation, World


@inlined
def _differ(one: Manifold, other: Manifold) -> bool:
    return one.feature != other.feature or one.face != other.face


@inlined
def _crosses_border(sim: Simulation, contact: Contact) -> bool:
    in_reach = contact.touching or contact.ahead.gap <= sim.model.touch
    return in_reach and _differ(contact.here, contact.ahead)


@inlined
def is_at_joint(sim: Simulation, contacts: Rows[Contact]) -> bool:
    """Whether the drift being tried ends on another face, or has a free surface in reach."""
    for contact in contacts:
        if contact.touching:
            if _differ(contact.here, contact.ahead):
                return True
        elif min(contact.here.gap, contact.ahead.gap) <= tolerances.NEAR * sim.model.touch:
            return True
    return False


@spliced
def _time_of_border(world: World, velocity: Vec, h: float) -> float:
    """Just after the first border on the parabola that a drift at `velocity` stands for, or `h`."""
    sim = world.simulation[0]
    position, start = sim.body.position, sim.body.velocity
    speed = max(length(velocity), length(start), tolerances.ROUNDING)
    precision = tolerances.BORDER * sim.model.radius / speed
    first = h
    for index in range(sim.contact_count if sim.borders < tolerances.BORDERS_PER_STEP else 0):
        contact = world.contacts[index]
        if not _crosses_border(sim, contact):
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
    sim.borders += first < h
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
    contact.is_arc = feature.profile.kind == ARC
    contact.is_driven = feature.spin != 0.0 or square(feature.velocity) > 0.0
    contact.felt, contact.surface = feature.index, feature.surface
    copy(contact.material, world.materials[feature.surface])
    contact.footprint.load = -1.0
    if feature.entry_crosses_itself:
        sim.last_met, sim.pass_entry = feature.index, feature.entry


@inlined
def _overtakes(heir: Contact, ridden: Contact) -> bool:
    """An edge that the ball has not quite reached is as near to rounding, but its normal leans."""
    lean = square(heir.here.normal - ridden.here.normal)
    is_clear = ridden.ahead.gap - heir.ahead.gap > tolerances.LEVEL
    return is_above(heir.ahead, ridden.ahead) and (
        is_clear or lean <= squared(4 * tolerances.BORDER)
    )


@spliced
def _hand_over(world: World, contacts: Rows[Contact]) -> bool:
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
            if not _overtakes(heir, ridden):
                heir.ahead.hidden = True
                break
            copy(heir.impulses, ridden.impulses)
            heir.sliding, heir.was_sliding = ridden.sliding, ridden.was_sliding
            heir.drive, heir.touching, ridden.touching = ridden.drive, True, False
            feel_surface(world, heir)
            changed = True
            break
    return changed


@compiled
def pass_joint(world: World, velocity: Vec, h: float, may_hand_over: bool) -> tuple[float, bool]:
    """The step that reaches the next border, and whether the drift at `velocity` still stands."""
    sim = world.simulation[0]
    contacts: Rows[Contact] = leading(world.contacts, sim.contact_count)
    border = _time_of_border(world, velocity, h)
    if border < h or (may_hand_over and _hand_over(world, contacts)):
        return border, False
    hide_seams(sim, contacts)
    return h, True
