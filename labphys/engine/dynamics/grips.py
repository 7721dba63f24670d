"""The solver's closed forms, for a ball that grips at one contact or two. It mostly does.

Each finds the impulses that the solver's passes would arrive at, and stands only if they push and
fit the friction cone. Otherwise it leaves the impulses as they were, for `solve`.
"""

import math

from .. import tolerances
from ..jit.compiler import inlined
from ..jit.records import Rows
from ..jit.vector import ZERO, Vec, cross, dot, length, square, squared
from ..types import Contact, Crease, Simulation, Velocities
from .laws import rolling_lever, update_footprint
from .solver import relative_motion, rounded, spin_change, try_grip, twist_against


@inlined
def find_grips(contacts: Rows[Contact]) -> tuple[int, int, int]:
    """How many contacts touch, and the last two of them. −1 if any slid in the last solve."""
    count, one, other = 0, 0, 0
    for index in range(len(contacts)):
        if contacts[index].touching:
            if contacts[index].sliding:
                return -1, 0, 0
            count, one, other = count + 1, index, one
    return count, one, other


@inlined
def solve_alone(sim: Simulation, contact: Contact, free: Velocities) -> tuple[bool, Velocities]:
    """Whether a lone, prepared contact grips, and if so what it makes of the `free` motion."""
    model, normal, j = sim.model, contact.here.normal, contact.impulses
    load = contact.constraint.normal_bias - dot(free.velocity, normal)
    if load <= 0.0:
        return False, free
    update_footprint(model, contact, load * sim.per_second)
    glide, roll, twisting = relative_motion(contact, free.velocity, free.spin)
    holds, friction, rolling, sand = try_grip(model, contact, load, glide, roll, sim.solved_for)
    if not holds:
        return False, free
    twist = twist_against(contact, load, model.k * twisting)
    j.normal, j.friction, j.rolling, j.sand, j.twist = load, friction, rolling, sand, twist
    velocity = free.velocity + load * normal + sand + friction
    return True, rounded(
        velocity, free.spin + spin_change(model, normal, rolling - friction, twist)
    )


@inlined
def _is_plain(contact: Contact) -> bool:
    return not (contact.constraint.is_biased or contact.material.granular)


@inlined
def _survey(crease: Crease, k: float, one: Vec, other: Vec) -> None:
    crease.one, crease.other, crease.cosine = one, other, dot(one, other)
    crease.sine = length(cross(one, other))
    crease.cosecant = 1.0 / max(crease.sine, tolerances.CREASE)
    crease.along, crease.axle = crease.cosecant * cross(one, other), crease.cosecant * (one - other)
    crease.one_across, crease.other_across = cross(crease.along, one), cross(crease.along, other)
    crease.twisting, crease.share = dot(crease.axle, one), 1.0 / (1.0 + k * square(crease.axle))


@inlined
def _limits(sim: Simulation, contact: Contact, load: float, speed: float) -> tuple[float, float]:
    """The most that a contact's rolling torque and its twist can be, at this normal impulse."""
    update_footprint(sim.model, contact, load * sim.per_second)
    contact.constraint.rolling_lever = rolling_lever(contact.material, speed)
    return contact.constraint.rolling_lever * load, contact.footprint.twist_lever * load


@inlined
def _fits_cone(contact: Contact, load: float, along: float, across: float) -> bool:
    return along * along + across * across <= squared(contact.material.mu_s * load)


@inlined
def _keep(contact: Contact, load: float, friction: Vec, rolling: Vec, twist: float) -> None:
    j, contact.constraint.mu = contact.impulses, contact.material.mu_s
    j.normal, j.friction, j.rolling, j.twist, j.sand = load, friction, rolling, twist, ZERO


@inlined
def solve_crease(
    sim: Simulation, one: Contact, other: Contact, free: Velocities, opposed: Vec
) -> tuple[bool, Velocities]:
    """The same for two still, straight surfaces, with the resistances at the velocity `opposed`.

    The ball can only roll along their crease, e = n₁ × n₂/sin θ, turning about the line through the
    contacts: v = w·e and u = w·a, with the axle a = (n₁ − n₂)/sin θ. No gripping impulse changes
    the momentum v·e + k·u·a, so the resistances alone give w. Across the crease all motion stops,
    which gives the loads. How hard the two frictions press on each other is left open by that, and
    stays as it was.
    """
    if not (_is_plain(one) and _is_plain(other)):
        return False, free
    crease, k = sim.crease, sim.model.k
    n1, n2, (v, u) = one.here.normal, other.here.normal, free
    if n1 != crease.one or n2 != crease.other:
        _survey(crease, k, n1, n2)
    e, sine, cosine, cosecant = crease.along, crease.sine, crease.cosine, crease.cosecant

    # Friction across the crease, along e × n, stops the spin about e. The loads stop the rest.
    stress = dot(one.impulses.friction, crease.one_across)
    stress -= dot(other.impulses.friction, crease.other_across)
    across1, across2 = 0.5 * (k * dot(u, e) + stress), 0.5 * (k * dot(u, e) - stress)
    into1, into2 = sine * across2 - dot(v, n1), -sine * across1 - dot(v, n2)
    load1 = (into1 - cosine * into2) * (cosecant * cosecant)
    load2 = (into2 - cosine * into1) * (cosecant * cosecant)
    if sine < tolerances.CREASE or min(load1, load2) <= 0.0:
        return False, free

    # Each contact rolls at w and twists at ±w·a·n₁, so all four resistances oppose w together.
    rolling1, twist1 = _limits(sim, one, load1, abs(dot(opposed, e)))
    rolling2, twist2 = _limits(sim, other, load2, abs(dot(opposed, e)))
    limit = (rolling1 + rolling2) + crease.twisting * (twist1 + twist2)
    momentum = dot(v, e) + k * dot(u, crease.axle)
    if abs(momentum) > limit + tolerances.ROUNDING:
        used = math.copysign(1.0, -momentum)
        speed = crease.share * (momentum + used * limit)
    else:
        used, speed = -momentum / (limit + tolerances.ROUNDING), 0.0
    rolling1, rolling2 = used * rolling1, used * rolling2
    twist1, twist2 = used * twist1, -used * twist2

    # The change in spin about each normal is the twists' and the other contact's doing.
    twisting = speed * crease.twisting
    along1 = rolling1 - cosecant * (k * (twisting + dot(u, n2)) + cosine * twist1 + twist2)
    along2 = rolling2 - cosecant * (k * (twisting - dot(u, n1)) - cosine * twist2 - twist1)
    if not (_fits_cone(one, load1, along1, across1) and _fits_cone(other, load2, along2, across2)):
        return False, free
    _keep(one, load1, along1 * e + across1 * crease.one_across, rolling1 * e, twist1)
    _keep(other, load2, along2 * e + across2 * crease.other_across, rolling2 * e, twist2)
    return True, Velocities(speed * e, speed * crease.axle)
