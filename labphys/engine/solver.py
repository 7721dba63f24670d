"""The one contact solver: projected Gauss-Seidel on accumulated impulses.

A sphere's normals all pass through its centre, so at one contact the normal impulse, the twist
about the normal and the motion in the tangent plane do not affect each other. In that plane call
the centre's velocity `glide`, and call spin × normal `roll`. The contact point slips at
glide − roll. Friction F, the rolling torque T and the sand's force S change them by

    Δglide = F + S        k·Δroll = T − F

so the momentum glide + k·roll is changed by T + S alone. If the contact grips, that momentum gives
the common speed, and the speed gives F. A lone gripping contact is therefore solved in one pass.
"""

import math

from . import tolerances
from .compiler import compiled, inlined
from .laws import material_of, size_footprint
from .records import Rows
from .state import Contact, Model, Simulation
from .vector import ZERO, Vec, capped, clamp, cross, dot, square, tangential


@inlined
def slip_at(normal: Vec, velocity: Vec, spin: Vec) -> Vec:
    return tangential(velocity, normal) - cross(spin, normal)


@inlined
def clear_impulses(contact: Contact) -> None:
    contact.push = contact.twist = 0.0
    contact.friction = contact.rolling = contact.bed = ZERO


@inlined
def warm_start(sim: Simulation, contacts: Rows[Contact], dt: float) -> float:
    """Scale the last solve's impulses to `dt`, as a first guess. Returns the total push."""
    # A much shorter solve's impulses are mostly its tolerance, so they are not scaled up.
    scale = 0.0 if sim.stale or dt > 8.0 * sim.solved_for else dt / sim.solved_for
    sim.stale, sim.solved_for = False, dt
    total = 0.0
    for index in range(sim.contact_count):
        contact = contacts[index]
        if not contact.touching:
            continue
        if scale != 1.0:
            contact.push, contact.twist = scale * contact.push, scale * contact.twist
            contact.friction, contact.rolling = scale * contact.friction, scale * contact.rolling
            contact.bed = scale * contact.bed
        total += contact.push
    return total


@inlined
def aim_resistance(model: Model, contact: Contact, velocity: Vec, spin: Vec, fast: float) -> None:
    """Fix the direction and the speed-dependent size of each resistance for one solve.

    A motion that is too `fast` to stop within the solve is opposed along its heading at the given
    velocities, the step's start or its end, which makes the step second order. A slower one is
    opposed along wherever it ends up, which lets it stop exactly.
    """
    material, normal = material_of(model, contact), contact.here.normal
    roll = cross(spin, normal)
    roll_speed = math.sqrt(square(roll))
    contact.rolling_lever = material.b0 + material.b1 * roll_speed
    contact.rolls_fast = roll_speed > fast
    if contact.rolls_fast:
        contact.roll_heading = (1.0 / roll_speed) * roll
    contact.slips_fast = contact.glides_fast = False
    if contact.sliding:
        slip = tangential(velocity, normal) - roll
        if square(slip) > fast * fast:
            contact.slips_fast = True
            contact.slip_heading = (1.0 / math.sqrt(square(slip))) * slip
    if material.granular:
        glide = tangential(velocity, normal)
        contact.speed_squared = square(glide)
        if contact.speed_squared > fast * fast:
            contact.glides_fast = True
            contact.glide_heading = (1.0 / math.sqrt(contact.speed_squared)) * glide
    contact.mu = material.mu_k if contact.slips_fast else material.mu_s


@inlined
def aim_collision(model: Model, contact: Contact) -> None:
    """Set a contact up for an impact with e = e_t = 0, in which only friction resists."""
    clear_impulses(contact)
    contact.least_speed = contact.rolling_lever = 0.0
    contact.slip_offset = ZERO
    contact.slips_fast = contact.rolls_fast = contact.glides_fast = False
    contact.mu = material_of(model, contact).mu_k
    contact.sized_for = contact.spin_lever = contact.bed_bearing = contact.bed_drag = 0.0


@inlined
def _missing_push(contact: Contact, velocity: Vec) -> float:
    """What to add to the normal impulse. A contact can push but never pull."""
    return max(contact.least_speed - dot(velocity, contact.here.normal), -contact.push)


@inlined
def _are_oblique(sim: Simulation, contacts: Rows[Contact]) -> bool:
    for i in range(1, sim.contact_count):
        if contacts[i].touching:
            for j in range(i):
                cosine = dot(contacts[i].here.normal, contacts[j].here.normal)
                if contacts[j].touching and abs(cosine) > tolerances.OBLIQUE:
                    return True
    return False


@inlined
def _sweep_normals(sim: Simulation, contacts: Rows[Contact], velocity: Vec) -> Vec:
    for index in range(sim.contact_count):
        c = contacts[index]
        if c.touching:
            c.last_push = _missing_push(c, velocity)
            c.push += c.last_push
            velocity = velocity + c.last_push * c.here.normal
    return velocity


@inlined
def _extrapolate(sim: Simulation, contacts: Rows[Contact], velocity: Vec) -> Vec:
    """The normals of a wedge nearly undo each other, so each sweep adds the same small pushes
    again. Add at once the multiple of them that the sweeps are heading for.
    """
    net, wanted, size, most = ZERO, 0.0, 0.0, math.inf
    for index in range(sim.contact_count):
        c = contacts[index]
        if c.touching:
            net, size = net + c.last_push * c.here.normal, size + abs(c.last_push)
            wanted += c.last_push * (c.least_speed - dot(velocity, c.here.normal))
            if c.last_push < 0.0:
                most = min(most, -c.push / c.last_push)
    if square(net) <= (tolerances.PARALLEL * size) ** 2:
        return velocity
    multiple = clamp(wanted / square(net), 0.0, most)
    for index in range(sim.contact_count):
        c = contacts[index]
        if c.touching:
            c.push = max(0.0, c.push + multiple * c.last_push)
    return velocity + multiple * net


@compiled
def _solve_oblique_normals(sim: Simulation, contacts: Rows[Contact], velocity: Vec) -> Vec:
    """Finish what one sweep does for normals at right angles, or friction would act on the rest."""
    for _ in range(tolerances.OBLIQUE_SWEEPS):
        if _normals_hold(sim, contacts, velocity, 0.01 * tolerances.ROUNDING):
            break
        velocity = _extrapolate(sim, contacts, _sweep_normals(sim, contacts, velocity))
        velocity = _sweep_normals(sim, contacts, velocity)
        sim.effort += sim.contact_count
    return velocity


@inlined
def _oppose(motion: Vec, limit: float, is_fast: bool, heading: Vec) -> Vec:
    """The impulse, up to `limit`, against the momentum `motion`. It never reverses it."""
    if is_fast:
        return -clamp(dot(motion, heading), 0.0, limit) * heading
    return -capped(motion, limit)


@inlined
def _solve_tangent_plane(
    model: Model, contact: Contact, glide: Vec, roll: Vec, dt: float
) -> tuple[Vec, Vec, Vec, bool]:
    """Friction, rolling torque and sand force, from the motion without this contact's own."""
    k, c = model.k, contact
    friction_limit, rolling_limit = c.mu * c.push, c.rolling_lever * c.push
    bed_limit = dt * (c.bed_bearing + c.bed_drag * c.speed_squared)
    bed = ZERO
    if not c.slips_fast:
        momentum = glide + k * roll
        brake = _oppose(momentum, rolling_limit + bed_limit, c.rolls_fast, c.roll_heading)
        if bed_limit > 0.0:
            bed = (bed_limit / (rolling_limit + bed_limit)) * brake
        friction = model.rolling_share * (momentum + brake) - glide - bed
        # Static friction holds while the needed impulse fits the cone.
        if square(friction) <= friction_limit * friction_limit:
            c.sliding = False
            return friction, brake - bed, bed, True
    slip = glide + c.bed - roll - model.inverse_k * c.rolling
    needed = (k * model.rolling_share) * slip
    c.sliding = c.slips_fast or square(needed) > friction_limit * friction_limit
    friction = _oppose(needed, friction_limit, c.slips_fast, c.slip_heading)
    rolling = _oppose(k * roll - friction, rolling_limit, c.rolls_fast, c.roll_heading)
    if bed_limit > 0.0:
        bed = _oppose(glide + friction, bed_limit, c.glides_fast, c.glide_heading)
    return friction, rolling, bed, False


@inlined
def _normals_hold(
    sim: Simulation, contacts: Rows[Contact], velocity: Vec, tolerance: float
) -> bool:
    for index in range(sim.contact_count):
        c = contacts[index]
        if c.touching and abs(_missing_push(c, velocity)) > tolerance:
            return False
    return True


@inlined
def _drop_to_kinetic(sim: Simulation, contacts: Rows[Contact]) -> bool:
    """Give μk to each contact that μs could not hold. Returns whether there was one."""
    dropped = False
    for index in range(sim.contact_count):
        contact = contacts[index]
        if contact.touching and contact.sliding:
            mu_k = material_of(sim.model, contact).mu_k
            dropped |= contact.mu > mu_k and contact.push > 0.0
            contact.mu = mu_k
    return dropped


@compiled
def solve(
    sim: Simulation, contacts: Rows[Contact], velocity: Vec, spin: Vec, dt: float, tolerance: float
) -> tuple[Vec, Vec]:
    """Apply the touching contacts' impulses over `dt`, which is zero in a collision."""
    model = sim.model
    per_second = 1.0 / dt if dt > 0.0 else 0.0
    touching = 0
    for index in range(sim.contact_count):
        c = contacts[index]
        if c.touching:
            touching += 1
            normal = c.here.normal
            velocity = velocity + (c.push * normal + c.friction + c.bed)
            torque = cross(normal, c.rolling - c.friction) + c.twist * normal
            spin = spin + model.inverse_k * torque

    passes, oblique = 0, touching > 1 and _are_oblique(sim, contacts)
    while touching:
        change, exact = 0.0, False
        # Normals go first, so that they carry whatever friction need not.
        velocity = _sweep_normals(sim, contacts, velocity)
        if oblique:
            velocity = _solve_oblique_normals(sim, contacts, velocity)
        for index in range(sim.contact_count):
            c = contacts[index]
            if not c.touching:
                continue
            normal, load = c.here.normal, c.push * per_second
            if abs(load - c.sized_for) > tolerances.LOAD_CHANGE * load:
                size_footprint(model, c, load)
            glide = tangential(velocity, normal) - (c.friction + c.bed)
            roll = cross(spin, normal) + (
                c.slip_offset - model.inverse_k * (c.rolling - c.friction)
            )
            friction, rolling, bed, exact = _solve_tangent_plane(model, c, glide, roll, dt)
            twist_limit = c.spin_lever * c.push
            twist = clamp(c.twist - model.k * dot(spin, normal), -twist_limit, twist_limit)

            force = friction + bed - (c.friction + c.bed)
            torque = rolling - friction - (c.rolling - c.friction)
            more_twist = twist - c.twist
            velocity = velocity + force
            spin = spin + model.inverse_k * (cross(normal, torque) + more_twist * normal)
            c.friction, c.rolling, c.bed, c.twist = friction, rolling, bed, twist
            change = max(change, square(force) + square(torque) + more_twist * more_twist)
        passes += 1
        sim.effort += sim.contact_count
        if exact and touching == 1:
            break
        if passes >= tolerances.PASSES or (
            change <= tolerance * tolerance and _normals_hold(sim, contacts, velocity, tolerance)
        ):
            if not _drop_to_kinetic(sim, contacts):
                break
            passes = 0

    if touching and square(velocity) + square(spin) < tolerances.ROUNDING**2:
        return ZERO, ZERO
    return velocity, spin
