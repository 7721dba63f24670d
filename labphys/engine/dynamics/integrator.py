"""One step: kick, drift, kick (RATTLE).

The first kick's contact impulses make the drift end on the surfaces that the ball is riding. The
second kick's make it move along them. A step that would run into another surface is cut short at
the impact, so the flights before and after it are whole steps too. So is one that crosses a border.
"""

from .. import tolerances
from ..collision.manifolds import look_ahead
from ..jit.compiler import inlined, leading, spliced
from ..jit.records import Rows
from ..jit.vector import Vec, length, rotated, square
from ..recording import record_forces
from ..types import Contact, Sample, Simulation, Velocities, World
from . import tracking
from .borders import is_at_joint, pass_joint
from .energy import book_air, book_contact
from .laws import air_impulse
from .solver import prepare, solve, store, warm_start


@spliced
def step(world: World, longest: float, sample: Sample) -> float:
    """Advance by at most `longest` seconds, and return by how much."""
    sim = world.simulation[0]
    contacts: Rows[Contact] = leading(world.contacts, sim.contact_count)
    start = Velocities(sim.body.velocity, sim.body.spin)

    h, air, middle = _first_kick(world, start, longest)
    if sim.forces_due:
        record_forces(sample, sim, contacts)
    _accept_kick(sim, contacts, air, start, middle)

    _drift(sim, contacts, middle, h)

    air, end = _second_kick(sim, contacts, air, start, middle, h)
    _accept_kick(sim, contacts, air, middle, end)

    sim.body.velocity, sim.body.spin = end
    # A step that moved nothing will move nothing until the tilt changes.
    sim.asleep = _is_still(end) and _is_still(middle) and _is_still(start)
    return h


@inlined
def _is_still(motion: Velocities) -> bool:
    return square(motion.velocity) == 0.0 and square(motion.spin) == 0.0


@inlined
def _kick(
    sim: Simulation, contacts: Rows[Contact], before: Velocities, opposed: Velocities, dt: float
) -> Velocities:
    """Gravity and the contacts' impulses over `dt`. The resistances are those at `opposed`."""
    model = sim.model
    weight = model.gravity * dt
    load = max(warm_start(sim, contacts, dt), weight)
    fast = 2.0 * (weight + model.friction_gain * load)
    for contact in contacts:
        if contact.touching:
            prepare(contact, opposed.velocity, opposed.spin, fast, dt)
    tolerance = max(tolerances.SOLVED * load, 0.01 * tolerances.ROUNDING)
    return solve(sim, contacts, before.velocity + dt * sim.gravity, before.spin, dt, tolerance)


@spliced
def _first_kick(world: World, start: Velocities, h: float) -> tuple[float, Vec, Velocities]:
    """Try the kick until its drift stays on the touched surfaces and out of the others.

    Returns the step that allows this, the air's impulse, and the velocities for the drift.
    """
    sim, corrections, joints = world.simulation[0], 0, 0
    contacts: Rows[Contact] = leading(world.contacts, sim.contact_count)
    while True:
        if corrections == 0:
            tracking.predict_curvature(sim, contacts, h)
        air = air_impulse(sim.model, start.velocity, 0.5 * h)
        middle = _kick(sim, contacts, Velocities(start.velocity + air, start.spin), start, 0.5 * h)
        look_ahead(world, sim.body.position + h * middle.velocity, h)
        if is_at_joint(sim, contacts):
            h, stands = pass_joint(world, middle.velocity, h, joints < tolerances.HANDOVERS)
            if not stands:
                corrections, joints = 0, joints + 1
                continue
        shorter, error = tracking.check_drift(sim, contacts, h)
        lands = error == 0.0 or error <= (
            1.0 if corrections else tracking.allowed_error(sim.model, h)
        )
        if h <= sim.shortest or (shorter == h and lands):
            sim.longest = min(1.0, tolerances.RECOVERY * max(sim.longest, sim.shortest))
            return h, air, middle
        if shorter == h and error <= tolerances.KINK and corrections < tolerances.CORRECTIONS:
            tracking.correct_curvature(sim, contacts, middle.velocity, h)
            corrections += 1
        else:
            if shorter == h:
                shorter = sim.longest = 0.5 * h
            h, corrections = max(shorter, sim.shortest), 0
            sim.shortest *= tolerances.SHORTEST_GROWTH


@spliced
def _drift(sim: Simulation, contacts: Rows[Contact], middle: Velocities, h: float) -> None:
    body = sim.body
    body.position = body.position + h * middle.velocity
    body.orientation = rotated(body.orientation, (h / sim.model.radius) * middle.spin)
    sim.tally.distance += h * length(middle.velocity)
    tracking.carry_contacts(sim, contacts, middle.velocity, h)
    tracking.project_position(sim, contacts)


@spliced
def _second_kick(
    sim: Simulation, contacts: Rows[Contact], air: Vec, start: Velocities, mid: Velocities, h: float
) -> tuple[Vec, Velocities]:
    """It mirrors the first, whose `air` is given: its resistances are those at the expected end."""
    expected = Velocities(2.0 * mid.velocity - start.velocity, 2.0 * mid.spin - start.spin)
    air = air_impulse(sim.model, expected.velocity - air, 0.5 * h)
    return air, _kick(sim, contacts, Velocities(mid.velocity + air, mid.spin), expected, 0.5 * h)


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
