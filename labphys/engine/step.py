"""One step: kick, drift, kick (RATTLE).

The first kick's contact impulses make the drift end on the surfaces that the ball is riding. The
second kick's make it move along them. A step that would run into another surface is cut short at
the impact, so the flights before and after it are whole steps too.
"""

import math

from . import tolerances
from .compiler import compiled, inlined
from .geometry import look_ahead
from .impact import collide
from .laws import air_impulse
from .ledger import book_half_step
from .recording import record_forces
from .records import Rows
from .solver import aim_resistance, clear_impulses, solve, warm_start
from .state import Contact, Model, Sample, Simulation, World
from .vector import ZERO, Vec, cross, dot, length, rotated, square, tangential


@compiled
def _kick(
    sim: Simulation,
    contacts: Rows[Contact],
    velocity: Vec,
    spin: Vec,
    aim_velocity: Vec,
    aim_spin: Vec,
    dt: float,
) -> tuple[Vec, Vec]:
    """Gravity and the contacts' impulses over `dt`."""
    model = sim.model
    weight = model.gravity * dt
    load = max(warm_start(sim, contacts, dt), weight)
    fast = 2.0 * (weight + model.friction_gain * load)
    for index in range(sim.contact_count):
        if contacts[index].touching:
            aim_resistance(model, contacts[index], aim_velocity, aim_spin, fast)
    tolerance = max(tolerances.SOLVED * load, 0.01 * tolerances.ROUNDING)
    return solve(sim, contacts, velocity + dt * sim.gravity, spin, dt, tolerance)


@inlined
def _aim_at_surfaces(sim: Simulation, contacts: Rows[Contact], h: float, predict: bool) -> None:
    """Ask each ridden contact to keep its gap over the drift, and to grip at the drift's middle."""
    body = sim.body
    for index in range(sim.contact_count):
        contact = contacts[index]
        contact.least_speed, contact.slip_offset = 0.0, ZERO
        if contact.touching and (square(contact.turn) > 0.0 or not predict):
            normal = contact.here.normal
            if predict:
                contact.bend = 0.5 * h * h * dot(body.velocity, contact.turn)
            contact.least_speed = -contact.bend / h
            contact.slip_offset = (0.5 * h * dot(body.spin, normal)) * cross(normal, contact.turn)


@inlined
def _miss(contact: Contact) -> float:
    """How far from a ridden surface the drift ends. Only an unloaded contact may open."""
    here, ahead = contact.here, contact.ahead
    if contact.push == 0.0:
        return here.gap - ahead.gap
    if square(ahead.normal - here.normal) > tolerances.SHARPEST_TURN**2:
        return math.inf
    return abs(ahead.gap - here.gap)


@inlined
def _time_of_impact(model: Model, contact: Contact, velocity: Vec, h: float) -> float:
    """When the parabola through a free contact's gaps reaches the surface, or else `h`."""
    gap, speed = contact.here.gap, dot(velocity, contact.here.normal)
    # A hop lower than a touch must land where it left. Landing deeper would feed the next hop.
    is_hop = gap <= model.touch and speed > 0.0
    deepest = min(gap, -model.touch * (tolerances.CLOSED if is_hop else 1.0))
    if contact.ahead.hidden or min(contact.ahead.gap, gap + speed * h) >= deepest:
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
def _judge_drift(sim: Simulation, contacts: Rows[Contact], h: float) -> tuple[float, float]:
    """The time of the first impact, and the worst miss of a ridden surface, in touches."""
    first_impact, worst = h, 0.0
    for index in range(sim.contact_count):
        contact = contacts[index]
        if contact.touching:
            worst = max(worst, _miss(contact))
        else:
            time = _time_of_impact(sim.model, contact, sim.body.velocity, h)
            first_impact = min(first_impact, time)
    return first_impact, worst / sim.model.touch


@inlined
def _learn_curvature(sim: Simulation, contacts: Rows[Contact], velocity: Vec, h: float) -> None:
    for index in range(sim.contact_count):
        contact = contacts[index]
        here, ahead = contact.here, contact.ahead
        contact.bend = ahead.gap - here.gap - h * dot(velocity, here.normal)
        contact.turn = (1.0 / h) * (ahead.normal - here.normal)


@inlined
def _arrive(sim: Simulation, contacts: Rows[Contact], h: float) -> None:
    """Make the surfaces ahead the surfaces here."""
    for index in range(sim.contact_count):
        contact = contacts[index]
        here, ahead = contact.here, contact.ahead
        turned = ahead.normal - here.normal
        contact.turn = ZERO
        if contact.touching:
            # A surface that no step could follow is let go, and met again as an impact.
            followed = _miss(contact) <= sim.model.touch and not ahead.hidden
            contact.touching = followed and (contact.push > 0.0 or ahead.gap <= sim.model.touch)
            contact.least_speed, contact.slip_offset = 0.0, ZERO
            if square(turned) > 0.0:
                contact.turn = (1.0 / h) * turned
                contact.friction = tangential(contact.friction, ahead.normal)
                contact.rolling = tangential(contact.rolling, ahead.normal)
                contact.bed = tangential(contact.bed, ahead.normal)
            if ahead.surface != here.surface:
                contact.sized_for = -1.0
        here.gap, here.normal = ahead.gap, ahead.normal
        here.surface, here.hidden = ahead.surface, ahead.hidden


@inlined
def _close_gaps(sim: Simulation, contacts: Rows[Contact]) -> None:
    """Move the ball by what the drift missed. An impulse could not: the other contacts' grip would
    fight it, and make a resting ball tremble.
    """
    for index in range(sim.contact_count):
        contact = contacts[index]
        gap = contact.here.gap
        ridden = contact.touching and contact.push > 0.0
        if ridden and abs(gap) > tolerances.CLOSED * sim.model.touch:
            shift = -gap * contact.here.normal
            sim.body.position = sim.body.position + shift
            for other in range(sim.contact_count):
                here = contacts[other].here
                here.gap += dot(shift, here.normal)


@inlined
def meet_surfaces(world: World) -> None:
    """Release the contacts that open, take up those that close, and resolve any impact."""
    sim, contacts = world.simulation[0], world.contacts
    velocity, struck = sim.body.velocity, False
    for index in range(sim.contact_count):
        contact = contacts[index]
        if contact.touching and contact.push > 0.0:
            continue
        speed = dot(velocity, contact.here.normal)
        in_reach = contact.here.gap <= sim.model.touch and not contact.here.hidden
        if in_reach and not contact.touching:
            struck |= speed < -tolerances.ROUNDING
            clear_impulses(contact)
            contact.sliding = contact.was_sliding = True
            contact.sized_for = -1.0
        contact.touching = in_reach and speed <= tolerances.PARTING
    if struck:
        for index in range(sim.contact_count):
            here = contacts[index].here
            contacts[index].touching |= here.gap <= sim.model.touch and not here.hidden
        collide(sim, contacts, world.impacts)


@inlined
def step(world: World, h: float, sample: Sample, wants_forces: bool) -> float:
    """Advance by at most `h` seconds, and return by how much."""
    sim, contacts = world.simulation[0], world.contacts
    model, body = sim.model, sim.body
    velocity, spin = body.velocity, body.spin

    corrections = 0
    while True:
        _aim_at_surfaces(sim, contacts, h, corrections == 0)
        air = air_impulse(model, velocity, 0.5 * h)
        mid_velocity, mid_spin = _kick(sim, contacts, velocity + air, spin, velocity, spin, 0.5 * h)
        position = body.position + h * mid_velocity
        look_ahead(world, position, h)
        shorter, miss = _judge_drift(sim, contacts, h)
        if h <= sim.shortest or (shorter == h and miss <= 1.0):
            break
        if shorter == h and miss <= tolerances.KINK and corrections < tolerances.CORRECTIONS:
            _learn_curvature(sim, contacts, mid_velocity, h)
            corrections += 1
        else:
            if shorter == h:
                shorter = sim.longest = 0.5 * h
            h, corrections = max(shorter, sim.shortest), 0
            sim.shortest *= tolerances.SHORTEST_GROWTH
    sim.longest = min(1.0, tolerances.RECOVERY * max(sim.longest, sim.shortest))

    if wants_forces:
        record_forces(sample, sim, contacts)
    book_half_step(sim, contacts, air, 0.5 * (velocity + mid_velocity), 0.5 * (spin + mid_spin))
    body.position = position
    sim.tally.distance += h * length(mid_velocity)
    body.orientation = rotated(body.orientation, (h / model.radius) * mid_spin)
    _arrive(sim, contacts, h)
    _close_gaps(sim, contacts)

    # The second kick mirrors the first, so its resistances are taken at the expected end.
    end_velocity, end_spin = 2.0 * mid_velocity - velocity, 2.0 * mid_spin - spin
    air = air_impulse(model, end_velocity - air, 0.5 * h)
    end_velocity, end_spin = _kick(
        sim, contacts, mid_velocity + air, mid_spin, end_velocity, end_spin, 0.5 * h
    )
    book_half_step(
        sim, contacts, air, 0.5 * (mid_velocity + end_velocity), 0.5 * (mid_spin + end_spin)
    )
    body.velocity, body.spin = end_velocity, end_spin
    # A step that moved nothing will move nothing until the tilt changes.
    moved = square(velocity) + square(mid_velocity) + square(end_velocity)
    sim.asleep = moved + square(spin) + square(end_spin) == 0.0
    return h
