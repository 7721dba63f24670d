"""Following the surfaces through a step: curvature, impacts ahead, touching and parting."""

import math

from .. import tolerances
from ..jit.compiler import copy, inlined, leading
from ..jit.records import Rows
from ..jit.vector import UP, ZERO, Vec, cross, dot, length, square, squared, tangential
from ..types import Contact, Model, Simulation, World
from .borders import feel_surface
from .impact import collide
from .solver import clear_biases, forget_impulses, is_loaded


@inlined
def _set_biases(contact: Contact, spin: Vec, sinking: float, h: float) -> None:
    """Ask a contact to keep its gap over the drift, and to grip at the drift's middle.

    `sinking` is the mean speed at which the surface falls away from its tangent plane.
    """
    normal, c = contact.here.normal, contact.constraint
    if not c.is_biased:
        c.is_biased, c.drive = True, ZERO
    c.normal_bias = -sinking
    c.slip_bias = (0.5 * h * dot(spin, normal)) * cross(normal, contact.normal_rate)


@inlined
def _drive_ahead(sim: Simulation, contact: Contact, travel: Vec) -> Vec:
    """The velocity of a turning surface under a ball that has gone a little further."""
    return contact.drive + (contact.drive_spin / sim.model.radius) * cross(UP, travel)


@inlined
def predict_curvature(sim: Simulation, contacts: Rows[Contact], h: float) -> None:
    """Expect each normal to go on turning as it did in the last step."""
    for contact in contacts:
        if contact.touching:
            clear_biases(contact)
            if contact.is_driven:
                contact.constraint.drive = _drive_ahead(sim, contact, (0.5 * h) * sim.body.velocity)
            if contact.normal_rate != ZERO:
                sinking = 0.5 * h * dot(sim.body.velocity, contact.normal_rate)
                _set_biases(contact, sim.body.spin, sinking, h)


@inlined
def correct_curvature(sim: Simulation, contacts: Rows[Contact], velocity: Vec, h: float) -> None:
    """Use the curvature that a trial drift at `velocity` has met."""
    for contact in contacts:
        here, ahead = contact.here, contact.ahead
        contact.normal_rate = (ahead.normal - here.normal) / h
        sag = ahead.gap - here.gap - h * dot(velocity, here.normal)
        _set_biases(contact, sim.body.spin, sag / h, h)


@inlined
def _position_error(contact: Contact) -> float:
    """How far from a touched surface the drift ends. Only an unloaded contact may open."""
    here, ahead = contact.here, contact.ahead
    if contact.impulses.normal == 0.0:
        return here.gap - ahead.gap
    if square(ahead.normal - here.normal) > squared(tolerances.SHARPEST_TURN):
        return math.inf
    return abs(ahead.gap - here.gap)


@inlined
def _time_of_impact(model: Model, contact: Contact, velocity: Vec, h: float) -> float:
    """When the parabola through a free contact's gaps reaches the surface, or else `h`."""
    gap, speed = contact.here.gap, dot(velocity, contact.here.normal)
    lowest = min(contact.ahead.gap, gap + speed * h)
    if lowest >= 0.0 or contact.ahead.hidden:
        return h
    # A hop lower than a touch must land where it left. Landing deeper would feed the next hop.
    is_hop = gap <= model.touch and speed > 0.0
    deepest = min(gap, -model.touch * (tolerances.CLOSED if is_hop else 1.0))
    if lowest >= deepest:
        return h
    curve = (contact.ahead.gap - gap - speed * h) / (h * h)
    if contact.ahead.gap >= deepest:  # It ends outside, but may have cut a corner on the way.
        turns_in_time = -speed < 2.0 * curve * h
        if not (turns_in_time and gap - speed * speed / (4.0 * curve) < deepest):
            return h
    gap = max(gap, 0.0)
    root = math.sqrt(max(speed * speed - 4.0 * curve * gap, 0.0))
    time = 2.0 * gap / (root - speed) if speed < 0.0 else (speed + root) / (-2.0 * curve)
    return time if time < h else 0.5 * h


@inlined
def check_drift(sim: Simulation, contacts: Rows[Contact], h: float) -> tuple[float, float]:
    """The time of the first impact, or else `h`, and the worst position error."""
    first, worst = h, 0.0
    for contact in contacts:
        if contact.touching:
            contact.position_error = _position_error(contact)
            worst = max(worst, contact.position_error)
        else:
            first = min(first, _time_of_impact(sim.model, contact, sim.body.velocity, h))
    return first, worst


@inlined
def allowed_error(model: Model, h: float) -> float:
    """For a predicted curvature. A short split must miss by less to steer as well."""
    share = 1.0 if 2.0 * h >= model.step else squared(2.0 * h / model.step)
    return max(share * model.touch, tolerances.CURVED)


@inlined
def _follow_arc(sim: Simulation, rate: float) -> None:
    """Shorten the next split to suit a normal that turns at this `rate`."""
    splits = rate * (1.0 / (tolerances.ARC_TURN * tolerances.TICK_RATE * tolerances.SUBSTEPS))
    if splits > 1.0:
        sim.longest = min(sim.longest, sim.model.step / min(splits, tolerances.ARC_SPLITS))


@inlined
def carry_contacts(sim: Simulation, contacts: Rows[Contact], velocity: Vec, h: float) -> None:
    """Make the manifolds ahead the manifolds here, and turn the impulses with them."""
    for contact in contacts:
        here, ahead, j = contact.here, contact.ahead, contact.impulses
        contact.normal_rate = ZERO
        if contact.touching:
            # A surface that no step could follow is let go, and met again as an impact.
            followed = contact.position_error <= sim.model.touch and not ahead.hidden
            contact.touching = followed and (j.normal > 0.0 or ahead.gap <= sim.model.touch)
            if contact.is_driven:
                contact.drive = _drive_ahead(sim, contact, h * velocity)
            if ahead.normal != here.normal:
                contact.normal_rate = (ahead.normal - here.normal) / h
                if contact.is_arc:
                    _follow_arc(sim, length(contact.normal_rate))
                j.friction = tangential(j.friction, ahead.normal)
                j.rolling = tangential(j.rolling, ahead.normal)
                j.sand = tangential(j.sand, ahead.normal)
        copy(here, ahead)


@inlined
def project_position(sim: Simulation, contacts: Rows[Contact]) -> None:
    """Move the ball by what the drift missed. An impulse could not: the other contacts' grip would
    fight it, and make a resting ball tremble.
    """
    for contact in contacts:
        if is_loaded(contact) and abs(contact.here.gap) > tolerances.CLOSED * sim.model.touch:
            shift = -contact.here.gap * contact.here.normal
            sim.body.position = sim.body.position + shift
            for other in contacts:
                other.here.gap += dot(shift, other.here.normal)


@inlined
def is_uneventful(sim: Simulation, contacts: Rows[Contact]) -> bool:
    """Whether `meet_surfaces` would have nothing to do, whatever the velocity."""
    for contact in contacts:
        if contact.touching:
            if contact.felt != contact.here.feature or not is_loaded(contact):
                return False
        elif contact.here.gap <= tolerances.NEAR * sim.model.touch:
            return False
    return True


@inlined
def meet_surfaces(world: World) -> None:
    """Release the contacts that open, take up those that close, and resolve any impact."""
    sim = world.simulation[0]
    contacts: Rows[Contact] = leading(world.contacts, sim.contact_count)
    velocity, struck = sim.body.velocity, False
    for contact in contacts:
        if contact.touching and contact.felt != contact.here.feature:
            feel_surface(world, contact)
        if is_loaded(contact):
            continue
        if contact.touching:
            sim.clearance = 0.0  # It may part.
        speed = dot(velocity, contact.here.normal)
        in_reach = contact.here.gap <= sim.model.touch and not contact.here.hidden
        if in_reach and not contact.touching:
            struck |= speed < -tolerances.ROUNDING
            forget_impulses(contact)
            feel_surface(world, contact)
        contact.touching = in_reach and speed <= tolerances.PARTING
    if struck:
        for contact in contacts:
            contact.touching |= contact.here.gap <= sim.model.touch and not contact.here.hidden
        collide(sim, contacts, world.impacts)
