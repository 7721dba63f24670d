"""One step: kick, drift, kick (RATTLE).

The first kick's contact impulses make the drift end on the surfaces that the ball is riding. The
second kick's make it move along them. A step that would run into another surface is cut short at
the impact, so the flights before and after it are whole steps too. So is one that crosses a border.

One step's second kick and the next one's first act at the same place, against the same resistances.
So the second is owed, and one solve gives both, unless something happens there or a sample is due.
"""

from .. import tolerances
from ..collision.clearance import coast, is_clear
from ..collision.manifolds import look_ahead
from ..jit.compiler import inlined, leading, spliced
from ..jit.records import Rows
from ..jit.vector import ZERO, Vec, length, rotated
from ..recording import record_forces, tally_speed
from ..types import Contact, Sample, Simulation, Velocities, World
from . import tracking
from .borders import is_at_joint, pass_joint
from .energy import book_air, book_contact
from .grips import find_grips, solve_alone, solve_crease
from .laws import air_impulse
from .solver import changes_grip, clear_biases, prepare, solve, store, warm_start


@spliced
def step(world: World, longest: float, sample: Sample) -> float:
    """Kick, and drift for at most `longest`. Returns how long, or zero for `finish_step` first."""
    sim = world.simulation[0]
    contacts: Rows[Contact] = leading(world.contacts, sim.contact_count)
    body, drift = sim.body, sim.drift
    before = start = Velocities(body.velocity, body.spin)
    if drift.owed:
        before = Velocities(drift.velocity, drift.spin)
        # Apart, one kick would oppose the expected velocities, and the other the true ones.
        start = Velocities(
            body.velocity + 0.5 * drift.velocity_miss, body.spin + 0.5 * drift.spin_miss
        )

    h, air, middle = _first_kick(world, before, start, longest)
    if sim.forces_due:
        record_forces(sample, sim, contacts)
    if h > 0.0:
        _accept_kick(sim, contacts, air, before, middle)
    if h > 0.0 and not sim.asleep:
        _expect_end(sim, air, before, middle, h)
        _drift(sim, contacts, middle, h)
    return h


@spliced
def finish_step(world: World) -> None:
    """Give the kick that is owed, on its own."""
    sim = world.simulation[0]
    contacts: Rows[Contact] = leading(world.contacts, sim.contact_count)
    middle = Velocities(sim.drift.velocity, sim.drift.spin)
    for contact in contacts:
        clear_biases(contact)
    air, end = _kick(sim, contacts, middle, Velocities(sim.body.velocity, sim.body.spin), 0.0)
    _accept_kick(sim, contacts, air, middle, end)
    sim.body.velocity, sim.body.spin = end
    sim.drift.owed, sim.drift.air = 0.0, ZERO
    tally_speed(sim, end.velocity)


@inlined
def _is_still(motion: Velocities) -> bool:
    return motion.velocity == ZERO and motion.spin == ZERO


@inlined
def _kick(
    sim: Simulation, contacts: Rows[Contact], before: Velocities, opposed: Velocities, ahead: float
) -> tuple[Vec, Velocities]:
    """The impulses of the time owed and the time `ahead`. The resistances are those at `opposed`.

    Returns the air's impulse and the new velocities.
    """
    model, dt = sim.model, sim.drift.owed + ahead
    airspeed = sim.drift.airspeed if sim.drift.owed else length(sim.body.velocity)
    air = air_impulse(model, sim.body.velocity - sim.drift.air, airspeed, dt)
    weight = model.gravity * dt
    load = max(warm_start(sim, contacts, dt), weight)
    free = Velocities(before.velocity + dt * sim.gravity + air, before.spin)
    grips, one, other = find_grips(contacts)
    if grips == 0:
        return air, free
    if grips == 2:
        holds, after = solve_crease(sim, contacts[one], contacts[other], free, opposed.velocity)
        if holds:
            return air, after
    longer_half = max(sim.drift.owed, ahead) * sim.per_second
    fast = 2.0 * longer_half * (weight + model.friction_gain * load)
    for contact in contacts:
        if contact.touching:
            prepare(sim, contact, opposed, fast, load)
    if grips == 1:
        holds, after = solve_alone(sim, contacts[one], free)
        if holds:
            return air, after
    tolerance = max(tolerances.SOLVED * load, 0.01 * tolerances.ROUNDING)
    return air, solve(sim, contacts, free.velocity, free.spin, dt, tolerance)


@spliced
def _first_kick(
    world: World, before: Velocities, start: Velocities, h: float
) -> tuple[float, Vec, Velocities]:
    """Try the kick until its drift stays on the touched surfaces and out of the others.

    Returns the step that allows this, the air's impulse, and the velocities for the drift. A kick
    that is shared with the last step gives way, with a step of zero, to anything but curvature.
    """
    sim, corrections, joints = world.simulation[0], 0, 0
    contacts: Rows[Contact] = leading(world.contacts, sim.contact_count)
    is_shared, touch = sim.drift.owed > 0.0, sim.model.touch
    while True:
        if corrections == 0:
            tracking.predict_curvature(sim, contacts, h)
        air, middle = _kick(sim, contacts, before, start, 0.5 * h)
        # A kick that leaves the ball at rest will do so until the tilt changes.
        if not is_shared and _is_still(start) and _is_still(middle):
            sim.asleep = True
            return h, air, middle
        if is_shared and changes_grip(contacts):
            return 0.0, air, middle
        sim.coasting = is_clear(sim, contacts, world.features, h * length(middle.velocity))
        if sim.coasting:
            break
        look_ahead(world, sim.body.position + h * middle.velocity, h)
        at_joint = is_at_joint(sim, contacts)
        if is_shared and at_joint:
            return 0.0, air, middle
        if at_joint:
            h, stands = pass_joint(world, middle.velocity, h, joints < tolerances.HANDOVERS)
            if not stands:
                corrections, joints = 0, joints + 1
                continue
        shorter, error = tracking.check_drift(sim, contacts, h)
        lands = error == 0.0 or error <= (
            touch if corrections else tracking.allowed_error(sim.model, h)
        )
        if h <= sim.shortest or (shorter == h and lands):
            break
        if (
            shorter == h
            and error <= tolerances.KINK * touch
            and corrections < tolerances.CORRECTIONS
        ):
            tracking.correct_curvature(sim, contacts, middle.velocity, h)
            corrections += 1
        elif is_shared:
            return 0.0, air, middle
        else:
            if shorter == h:
                shorter = sim.longest = 0.5 * h
            h, corrections = max(shorter, sim.shortest), 0
            sim.shortest *= tolerances.SHORTEST_GROWTH
    sim.longest = min(1.0, tolerances.RECOVERY * max(sim.longest, sim.shortest))
    return h, air, middle


@spliced
def _drift(sim: Simulation, contacts: Rows[Contact], middle: Velocities, h: float) -> None:
    body = sim.body
    body.position = body.position + h * middle.velocity
    travel = h * length(middle.velocity)
    sim.tally.distance += travel
    if sim.coasting:
        coast(sim, contacts, h * middle.velocity, travel)
    else:
        tracking.carry_contacts(sim, contacts, middle.velocity, h)
        tracking.project_position(sim, contacts)
    tally_speed(sim, middle.velocity)
    body.orientation = rotated(body.orientation, (h / sim.model.radius) * middle.spin)


@spliced
def _expect_end(sim: Simulation, air: Vec, before: Velocities, mid: Velocities, h: float) -> None:
    """Owe the second kick, and expect it to change the velocities as the first did."""
    drift, share = sim.drift, 0.5 * h * sim.per_second
    drift.owed, drift.velocity, drift.spin, drift.air = 0.5 * h, mid.velocity, mid.spin, share * air
    sim.body.velocity = mid.velocity + share * (mid.velocity - before.velocity)
    sim.body.spin = mid.spin + share * (mid.spin - before.spin)
    drift.airspeed = length(sim.body.velocity - drift.air)


@inlined
def _accept_kick(
    sim: Simulation, contacts: Rows[Contact], air: Vec, before: Velocities, after: Velocities
) -> None:
    velocity, spin = 0.5 * (before.velocity + after.velocity), 0.5 * (before.spin + after.spin)
    book_air(sim.ledger, air, velocity)
    for contact in contacts:
        if contact.touching:
            book_contact(sim.ledger, contact, velocity, spin)
            store(sim, contact)
    drift, share = sim.drift, sim.drift.owed * sim.per_second
    if share > 0.0:
        drift.velocity_miss = (
            before.velocity + share * (after.velocity - before.velocity) - sim.body.velocity
        )
        drift.spin_miss = before.spin + share * (after.spin - before.spin) - sim.body.spin
