"""The energy ledger. Each loss is the work of its own impulses. Nothing here changes the motion."""

import math

from ..jit.compiler import inlined
from ..jit.vector import ZERO, Vec, cross, dot, square
from ..types import Body, Contact, Ledger, Simulation, Velocities
from .laws import contact_velocity


@inlined
def undriven_energy(sim: Simulation) -> float:
    """The kinetic energy, less what moving surfaces have given."""
    body = sim.body
    return 0.5 * (square(body.velocity) + sim.model.k * square(body.spin)) - sim.ledger.drive_work


@inlined
def potential_energy(sim: Simulation) -> float:
    """Measured from the pivot: the board's centre, or the endless plane's origin."""
    layout = sim.layout
    pivot = Vec(0.5 * layout.width, 0.5 * layout.height, 0.0) if layout.width < math.inf else ZERO
    return -dot(sim.gravity, sim.body.position - pivot)


@inlined
def impact_losses(contact: Contact, before: Velocities, body: Body) -> tuple[float, float]:
    """The work that a collision's normal and tangential impulses take out: −J·(u_in + u_out)/2."""
    normal, impulses = contact.here.normal, contact.impulses
    velocity, spin = 0.5 * (before.velocity + body.velocity), 0.5 * (before.spin + body.spin)
    mean = contact_velocity(contact, velocity, spin)
    return 0.0 - impulses.normal * dot(normal, mean), 0.0 - dot(impulses.friction, mean)


@inlined
def book_impact(sim: Simulation, energy_before: float) -> None:
    """No time passes and only contact impulses act, so their work is the change in energy."""
    sim.ledger.impact += max(0.0, energy_before - undriven_energy(sim))


@inlined
def book_drive(ledger: Ledger, contact: Contact) -> None:
    """The work of a moving surface: its impulses on the ball, times its own velocity and spin."""
    j = contact.impulses
    ledger.drive_work += dot(j.friction + j.sand, contact.drive) + j.twist * contact.drive_spin


@inlined
def book_air(ledger: Ledger, impulse: Vec, velocity: Vec) -> None:
    ledger.air += max(0.0, -dot(impulse, velocity))


@inlined
def book_contact(ledger: Ledger, contact: Contact, velocity: Vec, spin: Vec) -> None:
    """Book a contact's impulses against their kick's mean `velocity` and `spin`.

    A kick in which a motion turns round can give a resistance a trace of positive work. That is
    numerical error, so it is left to the residual.
    """
    normal, impulses = contact.here.normal, contact.impulses
    ledger.rolling += max(0.0, -dot(impulses.rolling, cross(spin, normal)))
    if impulses.twist != 0.0:
        ledger.spin += max(0.0, -impulses.twist * (dot(spin, normal) - contact.drive_spin))
    if contact.footprint.sand_bearing + contact.footprint.sand_drag > 0.0:
        ledger.sand += max(0.0, -dot(impulses.sand, velocity - contact.drive))
    if contact.sliding or contact.was_sliding:
        ledger.slip += max(0.0, -dot(impulses.friction, contact_velocity(contact, velocity, spin)))
    if contact.is_driven:
        book_drive(ledger, contact)
