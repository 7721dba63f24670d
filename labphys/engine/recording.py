"""Writing a run's rows."""

from . import tolerances
from .compiler import inlined
from .ledger import potential_energy
from .records import Rows
from .solver import slip_at
from .state import AIRBORNE, REST, ROLLING, SLIDING, Contact, Sample, Simulation
from .vector import ZERO, Vec, length, square


@inlined
def record_state(sample: Sample, sim: Simulation) -> None:
    sample.t, sample.tilt_x, sample.tilt_y = sim.time, sim.tilt_x, sim.tilt_y
    sample.body, sample.ledger = sim.body, sim.ledger
    sample.potential = potential_energy(sim)


@inlined
def _slip(sim: Simulation, contact: Contact) -> Vec:
    if contact.sliding or contact.was_sliding:
        slip = slip_at(contact.here.normal, sim.body.velocity, sim.body.spin)
        if square(slip) > tolerances.SLIPPING**2:
            return slip
    return ZERO


@inlined
def record_forces(sample: Sample, sim: Simulation, contacts: Rows[Contact]) -> None:
    """Write the last solve's forces. The support is the contact that carries the most load."""
    support, most, total = -1, 0.0, 0.0
    for index in range(sim.contact_count):
        contact = contacts[index]
        if contact.touching:
            total += contact.push
            if contact.push > most:
                support, most = index, contact.push
    sample.side_slip = 0.0
    if support < 0:
        sample.load = sample.side_load = 0.0
        sample.slip = sample.normal = sample.friction = ZERO
        sample.regime = AIRBORNE
        return
    for index in range(sim.contact_count):
        contact = contacts[index]
        if index != support and contact.touching and contact.push > 0.0 and contact.sliding:
            sample.side_slip = max(sample.side_slip, length(_slip(sim, contact)))
    contact, per_second = contacts[support], 1.0 / sim.solved_for
    sample.load, sample.side_load = most * per_second, (total - most) * per_second
    sample.normal, sample.friction = contact.here.normal, per_second * contact.friction
    sample.slip = _slip(sim, contact)
    if max(square(sim.body.velocity), square(sim.body.spin)) < tolerances.AT_REST**2:
        sample.regime = REST
    else:
        sample.regime = SLIDING if square(sample.slip) > 0.0 else ROLLING
