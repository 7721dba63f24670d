"""Writing a run's rows."""

from . import tolerances
from .dynamics.energy import potential_energy
from .dynamics.laws import slip_at
from .dynamics.solver import is_loaded, total_impulse
from .jit.compiler import compiled, copy, inlined
from .jit.records import Rows
from .jit.vector import ZERO, Vec, length, square, squared
from .types import AIRBORNE, REST, ROLLING, SLIDING, Contact, Sample, Simulation


@inlined
def record_state(sample: Sample, sim: Simulation) -> None:
    sample.t, sample.tilt_x, sample.tilt_y = sim.time, sim.tilt_x, sim.tilt_y
    kept, body = sample.body, sim.body
    kept.position, kept.velocity, kept.spin = body.position, body.velocity, body.spin
    kept.orientation = body.orientation
    copy(sample.ledger, sim.ledger)
    sample.potential = potential_energy(sim)


@inlined
def _slip(sim: Simulation, contact: Contact) -> Vec:
    if contact.sliding or contact.was_sliding:
        slip = slip_at(contact, sim.body.velocity, sim.body.spin)
        if square(slip) > squared(tolerances.SLIPPING):
            return slip
    return ZERO


@compiled
def record_forces(sample: Sample, sim: Simulation, contacts: Rows[Contact]) -> None:
    """Write the last solve's forces. The support is the contact that carries the most load."""
    support, most, total, impulse = -1, 0.0, 0.0, ZERO
    for index in range(sim.contact_count):
        if contacts[index].touching:
            j = contacts[index].impulses
            total += j.normal
            impulse = impulse + total_impulse(contacts[index])
            if j.normal > most:
                support, most = index, j.normal
    velocity, sample.acceleration = sim.body.velocity, ZERO
    if not sim.asleep:
        drag = (sim.model.air * length(velocity)) * velocity
        sample.acceleration = sim.gravity - drag + sim.per_second * impulse
    sample.side_slip = 0.0
    if support < 0:
        sample.load = sample.side_load = 0.0
        sample.slip = sample.normal = sample.friction = ZERO
        sample.regime = AIRBORNE
        return
    for index in range(sim.contact_count if total > most else 0):
        contact = contacts[index]
        if index != support and is_loaded(contact) and contact.sliding:
            sample.side_slip = max(sample.side_slip, length(_slip(sim, contact)))
    contact, per_second = contacts[support], sim.per_second
    sample.load, sample.side_load = most * per_second, (total - most) * per_second
    sample.normal, sample.slip = contact.here.normal, _slip(sim, contact)
    sample.friction = per_second * contact.impulses.friction
    spin = sim.body.spin - contact.drive_spin * sample.normal
    if max(square(velocity - contact.drive), square(spin)) < squared(tolerances.AT_REST):
        sample.regime = REST
    else:
        sample.regime = SLIDING if square(sample.slip) > 0.0 else ROLLING


@inlined
def tally(sim: Simulation, sample: Sample) -> None:
    """Add a split to the totals. The first of a tick has given `sample` its regime."""
    if sim.forces_due and sample.regime == SLIDING:
        sim.tally.sliding += 1
    elif sim.forces_due and sample.regime == AIRBORNE:
        sim.tally.airborne += 1
    sim.forces_due = False


@inlined
def tally_speed(sim: Simulation, velocity: Vec) -> None:
    if square(velocity) > squared(sim.tally.top_speed):
        sim.tally.top_speed = length(velocity)
