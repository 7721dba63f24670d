"""Collisions: bounces, fastest first and equals together, and then all contacts in one solve."""

from . import tolerances
from .compiler import compiled, inlined
from .laws import compiled_restitution, material_of
from .ledger import impact_losses, kinetic_energy
from .records import Rows
from .solver import aim_collision, clear_impulses, slip_at, solve
from .state import Contact, Impact, Simulation
from .vector import ZERO, Vec, capped, cross, dot, length, square


@inlined
def _approach(contact: Contact, velocity: Vec) -> float:
    return -dot(velocity, contact.here.normal) if contact.touching else 0.0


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
def _uncancelled(total: Vec, size: float) -> Vec:
    """A sum of impulses of this total `size`, without what rounding left of those that cancel.
    A ball that is balanced between edges would magnify that at every bounce.
    """
    x, y, z = total
    least = tolerances.TIE * size
    return Vec(
        x if abs(x) > least else 0.0, y if abs(y) > least else 0.0, z if abs(z) > least else 0.0
    )


@inlined
def _shares(
    k: float, push: Vec, friction: Vec, torque: Vec, push_goal: float, friction_goal: float
) -> tuple[float, float]:
    """The factors s on the normal impulses and t on the tangential ones of a shared bounce.

    The contacts part at e times their approach if s·|push|² + t·push·friction = push_goal.
    Friction follows, t = s, unless that would reverse the slip by more than e_t, which is when
    s·push·friction + t·(|friction|² + |torque|²/k) exceeds friction_goal. So neither adds energy.
    """
    nn, nt, tt = square(push), dot(push, friction), square(friction) + square(torque) / k
    if push_goal * (nt + tt) <= friction_goal * (nn + nt):
        return push_goal / (nn + nt), push_goal / (nn + nt)
    spare = friction_goal * nn - push_goal * nt
    t = spare / (nn * tt - nt * nt) if spare > tolerances.TIE * friction_goal * nn else 0.0
    return (push_goal - t * nt) / nn, t


@inlined
def _bounce(
    sim: Simulation, contacts: Rows[Contact], impacts: Rows[Impact], slowest: float
) -> None:
    """Bounce off every contact that approaches at `slowest` or more.

    Each starts from the impulses that it would give alone.
    """
    model, body = sim.model, sim.body
    velocity, spin = body.velocity, body.spin
    push = friction = torque = ZERO
    count, size, push_goal, friction_goal = 0, 0.0, 0.0, 0.0
    for index in range(sim.contact_count):
        contact = contacts[index]
        approach = _approach(contact, velocity)
        if approach < slowest:
            continue
        normal, material = contact.here.normal, material_of(model, contact)
        e = compiled_restitution(material.e, material.e_exponent, approach)
        contact.push = (1.0 + e) * approach
        slip = slip_at(normal, velocity, spin)
        rebound = ((1.0 + material.e_t) * model.k * model.rolling_share) * slip
        contact.friction = -capped(rebound, material.mu_k * contact.push)
        push, friction = push + contact.push * normal, friction + contact.friction
        torque = torque - cross(normal, contact.friction)
        count, size, push_goal = count + 1, size + contact.push, push_goal + contact.push**2
        friction_goal -= (1.0 + material.e_t) * dot(contact.friction, slip)
    s = t = 1.0
    if count > 1:
        push, friction = _uncancelled(push, size), _uncancelled(friction, size)
        torque = _uncancelled(torque, size)
        s, t = _shares(model.k, push, friction, torque, push_goal, friction_goal)
    body.velocity = velocity + s * push + t * friction
    body.spin = spin + (t * model.inverse_k) * torque
    for index in range(sim.contact_count):
        contact = contacts[index]
        if _approach(contact, velocity) >= slowest:
            contact.push, contact.friction = s * contact.push, t * contact.friction
            _log(sim, impacts, contact, velocity, spin)


@compiled
def collide(sim: Simulation, contacts: Rows[Contact], impacts: Rows[Impact]) -> None:
    """Resolve an instant in which the ball meets a surface. Every contact in reach is touching."""
    model, body = sim.model, sim.body
    energy = kinetic_energy(model, body.velocity, body.spin)
    sim.bounces += 1
    last_row = sim.impact_count + tolerances.BOUNCES_AT_ONCE
    while sim.bounces <= tolerances.BOUNCES_PER_STEP and sim.impact_count < last_row:
        fastest = 0.0
        for index in range(sim.contact_count):
            fastest = max(fastest, _approach(contacts[index], body.velocity))
        if fastest < model.bounce_cutoff or fastest == 0.0:
            break
        _bounce(sim, contacts, impacts, (1.0 - tolerances.TIE) * fastest)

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
