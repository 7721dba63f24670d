"""The energy books. Each loss is the work of its own impulses, and nothing is rescaled."""

import math

from .compiler import inlined
from .records import Rows
from .state import Body, Contact, Model, Simulation
from .vector import ZERO, Vec, cross, dot, square


@inlined
def kinetic_energy(model: Model, velocity: Vec, spin: Vec) -> float:
    return 0.5 * (square(velocity) + model.k * square(spin))


@inlined
def potential_energy(sim: Simulation) -> float:
    """Measured from the pivot: the board's centre, or the endless plane's origin."""
    layout = sim.layout
    pivot = Vec(0.5 * layout.width, 0.5 * layout.height, 0.0) if layout.width < math.inf else ZERO
    return -dot(sim.gravity, sim.body.position - pivot)


@inlined
def impact_losses(
    contact: Contact, velocity_in: Vec, spin_in: Vec, body: Body
) -> tuple[float, float]:
    """The work that a collision's normal and tangential impulses take out: −J·(u_in + u_out)/2."""
    normal = contact.here.normal
    mean = 0.5 * (velocity_in + body.velocity - cross(spin_in + body.spin, normal))
    return 0.0 - contact.push * dot(normal, mean), 0.0 - dot(contact.friction, mean)


@inlined
def book_half_step(
    sim: Simulation, contacts: Rows[Contact], air: Vec, velocity: Vec, spin: Vec
) -> None:
    """Book the last solve's impulses against the half step's mean `velocity` and `spin`.

    A half step in which a motion turns round can give a resistance a trace of positive work. That
    is numerical error, so it is left to the residual.
    """
    ledger = sim.ledger
    ledger.air += max(0.0, -dot(air, velocity))
    for index in range(sim.contact_count):
        contact = contacts[index]
        if not contact.touching:
            continue
        normal = contact.here.normal
        roll = cross(spin, normal)
        ledger.rolling += max(0.0, -dot(contact.rolling, roll))
        ledger.spin += max(0.0, -contact.twist * dot(spin, normal))
        if contact.bed_bearing + contact.bed_drag > 0.0:
            ledger.sand += max(0.0, -dot(contact.bed, velocity))
        if contact.sliding or contact.was_sliding:
            ledger.slip += max(0.0, -dot(contact.friction, velocity - roll))
            # Two contacts can press on each other through friction. When one regains its grip,
            # start afresh, so that this stress does not outlive the slide that made it.
            sim.stale |= not contact.sliding
        contact.was_sliding = contact.sliding
