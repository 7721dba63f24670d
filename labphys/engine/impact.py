"""Collisions: one bounce at a time, fastest first, and then all contacts together."""

from . import tolerances
from .compiler import compiled, inlined
from .laws import compiled_restitution, material_of
from .ledger import impact_losses, kinetic_energy
from .records import Rows
from .solver import aim_collision, clear_impulses, slip_at, solve
from .state import Contact, Impact, Simulation
from .vector import Vec, capped, cross, dot, length


@inlined
def _fastest_approach(sim: Simulation, contacts: Rows[Contact]) -> tuple[int, float]:
    fastest, speed = 0, 0.0
    for index in range(sim.contact_count):
        contact = contacts[index]
        approach = -dot(sim.body.velocity, contact.here.normal)
        if contact.touching and approach > speed:
            fastest, speed = index, approach
    return fastest, speed


@compiled
def _log(
    sim: Simulation, impacts: Rows[Impact], contact: Contact, velocity_in: Vec, spin_in: Vec
) -> None:
    body, normal = sim.body, contact.here.normal
    row = impacts[sim.impact_count]
    sim.impact_count += 1
    row.t, row.surface = sim.time, contact.here.surface
    row.position, row.normal = body.position, normal
    row.speed_in, row.speed_out = -dot(velocity_in, normal), max(0.0, dot(body.velocity, normal))
    row.slip_in = length(slip_at(normal, velocity_in, spin_in))
    row.slip_out = length(slip_at(normal, body.velocity, body.spin))
    row.normal_impulse, row.tangential_impulse = contact.push, length(contact.friction)
    row.loss_normal, row.loss_friction = impact_losses(contact, velocity_in, spin_in, body)


@inlined
def _log_arrivals(
    sim: Simulation, contacts: Rows[Contact], impacts: Rows[Impact], velocity_in: Vec, spin_in: Vec
) -> None:
    """List the contacts that were struck together. They share the losses of those that only bore
    the blow, as the floor does when a wall's friction drives the ball into it.
    """
    first, normal, friction = sim.impact_count, 0.0, 0.0
    for index in range(sim.contact_count):
        contact = contacts[index]
        if not contact.touching:
            continue
        if -dot(velocity_in, contact.here.normal) >= tolerances.SOFTEST_IMPACT:
            _log(sim, impacts, contact, velocity_in, spin_in)
        else:
            losses = impact_losses(contact, velocity_in, spin_in, sim.body)
            normal, friction = normal + losses[0], friction + losses[1]
    for index in range(first, sim.impact_count):
        impacts[index].loss_normal += normal / (sim.impact_count - first)
        impacts[index].loss_friction += friction / (sim.impact_count - first)


@inlined
def _bounce(sim: Simulation, contact: Contact, approach: float) -> None:
    model, body, normal = sim.model, sim.body, contact.here.normal
    material = material_of(model, contact)
    e = compiled_restitution(material.e, material.e_exponent, approach)
    contact.push = (1.0 + e) * approach
    slip = slip_at(normal, body.velocity, body.spin)
    rebound = ((1.0 + material.e_t) * model.k * model.rolling_share) * slip
    contact.friction = -capped(rebound, material.mu_k * contact.push)
    body.velocity = body.velocity + contact.push * normal + contact.friction
    body.spin = body.spin - model.inverse_k * cross(normal, contact.friction)


@compiled
def collide(sim: Simulation, contacts: Rows[Contact], impacts: Rows[Impact]) -> None:
    """Resolve an instant in which the ball meets a surface. Every contact in reach is touching."""
    model, body = sim.model, sim.body
    energy = kinetic_energy(model, body.velocity, body.spin)
    sim.bounces += 1
    for _ in range(tolerances.BOUNCES_AT_ONCE * (sim.bounces <= tolerances.BOUNCES_PER_STEP)):
        fastest, approach = _fastest_approach(sim, contacts)
        if approach < model.bounce_cutoff:
            break
        contact, velocity, spin = contacts[fastest], body.velocity, body.spin
        _bounce(sim, contact, approach)
        _log(sim, impacts, contact, velocity, spin)

    for index in range(sim.contact_count):
        aim_collision(model, contacts[index])
    velocity, spin = body.velocity, body.spin
    body.velocity, body.spin = solve(sim, contacts, velocity, spin, 0.0, tolerances.SOLVED_IMPACT)
    _log_arrivals(sim, contacts, impacts, velocity, spin)
    for index in range(sim.contact_count):
        contact = contacts[index]
        if contact.touching:
            contact.touching = dot(body.velocity, contact.here.normal) <= tolerances.PARTING
        clear_impulses(contact)
        contact.sliding = contact.was_sliding = True
    # No time passes and only contact impulses act, so their work is the change in kinetic energy.
    sim.ledger.impact += max(0.0, energy - kinetic_energy(model, body.velocity, body.spin))
