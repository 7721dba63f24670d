"""Collisions: bounces, fastest first and equals together, and then all contacts in one solve."""

from .. import tolerances
from ..jit.compiler import compiled, inlined
from ..jit.records import Rows
from ..jit.vector import ZERO, Vec, capped, cross, dot, length, square, squared
from ..types import Contact, Impact, Simulation, Velocities
from .energy import book_drive, book_impact, impact_losses, undriven_energy
from .laws import restitution, slip_at
from .solver import forget_impulses, prepare_collision, solve


@inlined
def _approach(contact: Contact, velocity: Vec) -> float:
    return -dot(velocity, contact.here.normal) if contact.touching else 0.0


@inlined
def _fastest_approach(contacts: Rows[Contact], velocity: Vec) -> float:
    fastest = 0.0
    for contact in contacts:
        fastest = max(fastest, _approach(contact, velocity))
    return fastest


@compiled
def _log(sim: Simulation, impacts: Rows[Impact], contact: Contact, before: Velocities) -> None:
    body, normal = sim.body, contact.here.normal
    row = impacts[sim.impact_count]
    sim.impact_count += 1
    row.t, row.surface = sim.time, contact.surface
    row.position, row.normal = body.position, normal
    row.speed_in = -dot(before.velocity, normal)
    row.speed_out = max(0.0, dot(body.velocity, normal))
    row.slip_in = length(slip_at(contact, before.velocity, before.spin))
    row.slip_out = length(slip_at(contact, body.velocity, body.spin))
    row.normal_impulse = contact.impulses.normal
    row.tangential_impulse = length(contact.impulses.friction)
    row.loss_normal, row.loss_friction = impact_losses(contact, before, body)


@inlined
def _log_arrivals(
    sim: Simulation, contacts: Rows[Contact], impacts: Rows[Impact], before: Velocities
) -> None:
    """List the contacts that were struck together. They share the losses of those that only bore
    the blow, as the floor does when a wall's friction drives the ball into it.
    """
    first, normal, friction = sim.impact_count, 0.0, 0.0
    for contact in contacts:
        if _approach(contact, before.velocity) >= tolerances.SOFTEST_IMPACT:
            _log(sim, impacts, contact, before)
        elif contact.touching:
            losses = impact_losses(contact, before, sim.body)
            normal, friction = normal + losses[0], friction + losses[1]
    for index in range(first, sim.impact_count):
        impacts[index].loss_normal += normal / (sim.impact_count - first)
        impacts[index].loss_friction += friction / (sim.impact_count - first)


@inlined
def _uncancelled(total: Vec, size: float) -> Vec:
    """A sum of impulses of this total `size`, without what rounding left of those that cancel.
    A ball that is balanced between edges would magnify that at every bounce.
    """
    x, y, z, tie = total.x, total.y, total.z, tolerances.TIE * size
    return Vec(x if abs(x) > tie else 0.0, y if abs(y) > tie else 0.0, z if abs(z) > tie else 0.0)


@inlined
def _shares(
    k: float, normals: Vec, friction: Vec, torque: Vec, normal_goal: float, friction_goal: float
) -> tuple[float, float]:
    """The factors s on the normal impulses and t on the tangential ones of a shared bounce.

    The contacts part at e times their approach if s·|normals|² + t·normals·friction = normal_goal.
    Friction follows, t = s, unless that would reverse the slip by more than e_t, which is when
    s·normals·friction + t·(|friction|² + |torque|²/k) exceeds friction_goal. Neither adds energy.
    """
    nn, nt, tt = square(normals), dot(normals, friction), square(friction) + square(torque) / k
    if normal_goal * (nt + tt) <= friction_goal * (nn + nt):
        return normal_goal / (nn + nt), normal_goal / (nn + nt)
    spare = friction_goal * nn - normal_goal * nt
    t = spare / (nn * tt - nt * nt) if spare > tolerances.TIE * friction_goal * nn else 0.0
    return (normal_goal - t * nt) / nn, t


@inlined
def _bounce(sim: Simulation, contacts: Rows[Contact], impacts: Rows[Impact], least: float) -> None:
    """Bounce off each contact that approaches at `least`, scaling its lone impulses."""
    model, body = sim.model, sim.body
    velocity, spin = body.velocity, body.spin
    normals = friction = torque = ZERO
    count, size, normal_goal, friction_goal = 0, 0.0, 0.0, 0.0
    for contact in contacts:
        approach, own = _approach(contact, velocity), contact.impulses
        if approach < least:
            continue
        normal, material = contact.here.normal, contact.material
        e = restitution(material.e, material.e_exponent, approach)
        forget_impulses(contact)
        own.normal = (1.0 + e) * approach
        slip = slip_at(contact, velocity, spin)
        rebound = ((1.0 + material.e_t) * model.k * model.rolling_share) * slip
        own.friction = -capped(rebound, material.mu_k * own.normal)
        normals, friction = normals + own.normal * normal, friction + own.friction
        torque = torque - cross(normal, own.friction)
        count, size, normal_goal = count + 1, size + own.normal, normal_goal + squared(own.normal)
        friction_goal -= (1.0 + material.e_t) * dot(own.friction, slip)
    s = t = 1.0
    if count > 1:
        normals, friction = _uncancelled(normals, size), _uncancelled(friction, size)
        torque = _uncancelled(torque, size)
        s, t = _shares(model.k, normals, friction, torque, normal_goal, friction_goal)
    body.velocity = velocity + s * normals + t * friction
    body.spin = spin + (t * model.inverse_k) * torque
    for contact in contacts:
        if _approach(contact, velocity) >= least:
            own = contact.impulses
            own.normal, own.friction = s * own.normal, t * own.friction
            book_drive(sim.ledger, contact)
            _log(sim, impacts, contact, Velocities(velocity, spin))


@compiled
def collide(sim: Simulation, contacts: Rows[Contact], impacts: Rows[Impact]) -> None:
    """Resolve an instant in which the ball meets a surface. Every contact in reach is touching."""
    model, body = sim.model, sim.body
    energy = undriven_energy(sim)
    sim.bounces += 1
    last_row = sim.impact_count + tolerances.BOUNCES_AT_ONCE
    while sim.bounces <= tolerances.BOUNCES_PER_STEP and sim.impact_count < last_row:
        fastest = _fastest_approach(contacts, body.velocity)
        if fastest < model.bounce_cutoff or fastest == 0.0:
            break
        _bounce(sim, contacts, impacts, (1.0 - tolerances.TIE) * fastest)

    velocity, spin = body.velocity, body.spin
    fastest = _fastest_approach(contacts, velocity)
    # Where strong friction has no answer that stops the approach, less of it is tried.
    for grip in (1.0, 0.5, 0.0):
        for contact in contacts:
            prepare_collision(contact, fastest, grip)
        after = solve(sim, contacts, velocity, spin, 0.0, tolerances.SOLVED_IMPACT)
        body.velocity, body.spin = after
        if (
            _fastest_approach(contacts, body.velocity)
            <= tolerances.PARTING + tolerances.LEFT * fastest
        ):
            break
    _log_arrivals(sim, contacts, impacts, Velocities(velocity, spin))
    for contact in contacts:
        if contact.touching:
            book_drive(sim.ledger, contact)
        contact.touching &= dot(body.velocity, contact.here.normal) <= tolerances.PARTING
        forget_impulses(contact)
    book_impact(sim, energy)
