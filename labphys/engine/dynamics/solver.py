"""The one contact solver: projected Gauss-Seidel on accumulated impulses.

A sphere's normals all pass through its centre, so at one contact the normal impulse, the twist
about the normal and the motion in the tangent plane do not affect each other. In that plane call
the centre's velocity over the surface `glide`, and call spin × normal `roll`. The contact point
slips at glide − roll. Friction F, the rolling torque T and the sand's force S change them by

    Δglide = F + S        k·Δroll = T − F

so the momentum glide + k·roll is changed by T + S alone. If the contact grips, that momentum gives
the common speed, and the speed gives F.

A kick goes through the stages in this file's order: warm start, prepare, solve, store.
Where one contact grips, or two, `grips.py` gives the solution without the passes.
"""

import math

from .. import tolerances
from ..jit.compiler import compiled, inlined
from ..jit.records import Rows
from ..jit.vector import ZERO, Vec, capped, clamp, cross, dot, length, square, squared, tangential
from ..types import Contact, Model, Simulation, Velocities
from .laws import rolling_lever, slip_at, update_footprint


@inlined
def is_loaded(contact: Contact) -> bool:
    return contact.touching and contact.impulses.normal > 0.0


@inlined
def total_impulse(contact: Contact) -> Vec:
    j = contact.impulses
    return j.normal * contact.here.normal + j.friction + j.sand


@inlined
def forget_impulses(contact: Contact) -> None:
    """Start afresh. A contact slides until a solve finds that it grips."""
    impulses = contact.impulses
    impulses.normal = impulses.twist = 0.0
    impulses.friction = impulses.rolling = impulses.sand = ZERO
    contact.sliding = contact.was_sliding = True


@inlined
def clear_biases(contact: Contact) -> None:
    """Ask a contact to hold at this instant."""
    c = contact.constraint
    c.normal_bias, c.is_biased = 0.0, contact.is_driven
    if c.is_biased:
        c.slip_bias, c.drive = ZERO, contact.drive


@inlined
def warm_start(sim: Simulation, contacts: Rows[Contact], dt: float) -> float:
    """Scale the last solve's impulses to `dt`, as a first guess. Returns the normal ones' sum."""
    # A much shorter solve's impulses are mostly its tolerance, so they are not scaled up.
    scale = 1.0
    if dt != sim.solved_for or sim.stale:
        scale = 0.0 if sim.stale or dt > 8.0 * sim.solved_for else dt * sim.per_second
        sim.stale, sim.solved_for, sim.per_second = False, dt, 1.0 / dt
    total = 0.0
    for contact in contacts:
        if contact.touching:
            j = contact.impulses
            if scale != 1.0:
                j.normal, j.twist, j.sand = scale * j.normal, scale * j.twist, scale * j.sand
                j.friction, j.rolling = scale * j.friction, scale * j.rolling
            total += j.normal
    return total


@inlined
def prepare(
    sim: Simulation, contact: Contact, opposed: Velocities, fast: float, load: float
) -> None:
    """Fix the direction and the speed-dependent size of each resistance for one solve.

    A motion that is too `fast` to stop within the solve, or twice what its own brake could stop, is
    opposed along its heading at `opposed`, where a step starts or ends. That makes the step second
    order. A slower one is opposed along wherever it ends up, which lets it stop exactly.
    """
    material, normal, c = contact.material, contact.here.normal, contact.constraint
    (velocity, spin), model, dt = opposed, sim.model, sim.solved_for
    roll = cross(spin, normal)
    roll_speed = length(roll)
    c.rolling_lever = rolling_lever(material, roll_speed)
    brake = c.rolling_lever * load + dt * contact.footprint.sand_bearing
    c.rolls_fast = roll_speed > min(fast, 2.0 * brake)
    if c.rolls_fast:
        c.roll_heading = roll / roll_speed
    c.slips_fast = c.glides_fast = False
    if contact.sliding:
        slip = slip_at(contact, velocity, spin)
        brake = model.friction_gain * contact.impulses.normal or math.inf  # Or it is not yet known.
        if square(slip) > squared(min(fast, 2.0 * brake)):
            c.slips_fast, c.slip_heading = True, slip / length(slip)
    if material.granular:
        glide = tangential(velocity, normal) - contact.drive
        c.speed_squared = square(glide)
        if c.speed_squared > fast * fast:
            c.glides_fast, c.glide_heading = True, glide / length(glide)
    c.mu = material.mu_k if c.slips_fast else material.mu_s
    c.stall = tolerances.STALL * dt if contact.is_driven else math.inf


@inlined
def prepare_collision(contact: Contact, approach: float, grip: float) -> None:
    """Set a contact up for an impact with e = e_t = 0, in which only friction resists."""
    forget_impulses(contact)
    c, footprint = contact.constraint, contact.footprint
    clear_biases(contact)
    c.mu, c.rolling_lever = grip * contact.material.mu_k, 0.0
    c.stall = tolerances.STALL_IMPACT * approach if contact.is_driven else math.inf
    c.slips_fast = c.rolls_fast = c.glides_fast = False
    footprint.load = footprint.twist_lever = footprint.sand_bearing = footprint.sand_drag = 0.0


@inlined
def _normal_shortfall(contact: Contact, velocity: Vec) -> float:
    """What to add to the normal impulse. A contact can push but never pull."""
    wanted = contact.constraint.normal_bias - dot(velocity, contact.here.normal)
    return max(wanted, -contact.impulses.normal)


@inlined
def _normals_hold(contacts: Rows[Contact], velocity: Vec, within: float) -> bool:
    for contact in contacts:
        if contact.touching and abs(_normal_shortfall(contact, velocity)) > within:
            return False
    return True


@inlined
def _sweep_normals(contacts: Rows[Contact], velocity: Vec) -> Vec:
    for contact in contacts:
        if contact.touching:
            contact.impulses.normal_change = change = _normal_shortfall(contact, velocity)
            contact.impulses.normal += change
            velocity = velocity + change * contact.here.normal
    return velocity


@inlined
def _are_oblique(contacts: Rows[Contact]) -> bool:
    for i in range(1, len(contacts)):
        if contacts[i].touching:
            for j in range(i):
                cosine = dot(contacts[i].here.normal, contacts[j].here.normal)
                if contacts[j].touching and abs(cosine) > tolerances.OBLIQUE:
                    return True
    return False


@inlined
def _extrapolate(contacts: Rows[Contact], velocity: Vec) -> Vec:
    """The normals of a wedge nearly undo each other, so each sweep makes the same small changes
    again. Add at once the multiple of them that the sweeps are heading for.
    """
    net, wanted, size, most = ZERO, 0.0, 0.0, math.inf
    for contact in contacts:
        if contact.touching:
            normal, change = contact.here.normal, contact.impulses.normal_change
            net, size = net + change * normal, size + abs(change)
            wanted += change * (contact.constraint.normal_bias - dot(velocity, normal))
            if change < 0.0:
                most = min(most, -contact.impulses.normal / change)
    if square(net) <= squared(tolerances.PARALLEL * size):
        return velocity
    multiple = clamp(wanted / square(net), 0.0, most)
    for contact in contacts:
        if contact.touching:
            j = contact.impulses
            j.normal = max(0.0, j.normal + multiple * j.normal_change)
    return velocity + multiple * net


@compiled
def _solve_oblique_normals(sim: Simulation, contacts: Rows[Contact], velocity: Vec) -> Vec:
    """Finish what one sweep does for normals at right angles, or friction would act on the rest."""
    for _ in range(tolerances.OBLIQUE_SWEEPS):
        if _normals_hold(contacts, velocity, 0.01 * tolerances.ROUNDING):
            break
        velocity = _extrapolate(contacts, _sweep_normals(contacts, velocity))
        velocity = _sweep_normals(contacts, velocity)
        sim.effort += len(contacts)
    return velocity


@inlined
def _oppose(motion: Vec, limit: float, is_fast: bool, heading: Vec) -> Vec:
    """The impulse, up to `limit`, against the momentum `motion`. It never reverses it."""
    if is_fast:
        return -clamp(dot(motion, heading), 0.0, limit) * heading
    return -capped(motion, limit)


@inlined
def relative_motion(contact: Contact, velocity: Vec, spin: Vec) -> tuple[Vec, Vec, float]:
    """The glide, the roll and the rate of twist, as the contact's constraint reckons them."""
    normal, c = contact.here.normal, contact.constraint
    glide, roll, twisting = tangential(velocity, normal), cross(spin, normal), dot(spin, normal)
    if c.is_biased:
        return glide - c.drive, roll + c.slip_bias, twisting - contact.drive_spin
    return glide, roll, twisting


@inlined
def spin_change(model: Model, normal: Vec, torque: Vec, twist: float) -> Vec:
    """What T − F and a twist do to the spin."""
    return model.inverse_k * (cross(normal, torque) + twist * normal)


@inlined
def twist_against(contact: Contact, load: float, momentum: float) -> float:
    limit = contact.footprint.twist_lever * load
    return clamp(-momentum, -limit, limit)


@inlined
def rounded(velocity: Vec, spin: Vec) -> Velocities:
    """Rest, if the contacts have left nothing but rounding."""
    least = squared(tolerances.ROUNDING)
    if square(spin) < least and square(velocity) < least:
        return Velocities(ZERO, ZERO)
    return Velocities(velocity, spin)


@inlined
def _limits(contact: Contact, load: float, dt: float) -> tuple[float, float, float]:
    """The most that F, T and S can be."""
    c, footprint = contact.constraint, contact.footprint
    load, sand = min(load, c.stall), footprint.sand_bearing + footprint.sand_drag * c.speed_squared
    return c.mu * load, c.rolling_lever * load, dt * sand


@inlined
def try_grip(
    model: Model, contact: Contact, load: float, glide: Vec, roll: Vec, dt: float
) -> tuple[bool, Vec, Vec, Vec]:
    """Whether the friction that would end all slip fits the cone, and that F with its T and S."""
    friction_limit, rolling_limit, sand_limit = _limits(contact, load, dt)
    c, momentum = contact.constraint, glide + model.k * roll
    brake = _oppose(momentum, rolling_limit + sand_limit, c.rolls_fast, c.roll_heading)
    friction, sand = model.rolling_share * (momentum + brake) - glide, ZERO
    if sand_limit > 0.0:
        sand = (sand_limit / (rolling_limit + sand_limit)) * brake
        friction, brake = friction - sand, brake - sand
    return square(friction) <= friction_limit * friction_limit, friction, brake, sand


@inlined
def _solve_tangent_plane(
    model: Model, contact: Contact, glide: Vec, roll: Vec, dt: float
) -> tuple[Vec, Vec, Vec]:
    """F, T and S from the motion without this contact's own."""
    k, c, j = model.k, contact.constraint, contact.impulses
    if not c.slips_fast:
        holds, friction, rolling, sand = try_grip(model, contact, j.normal, glide, roll, dt)
        if holds:
            contact.sliding = False
            return friction, rolling, sand
    friction_limit, rolling_limit, sand_limit = _limits(contact, j.normal, dt)
    needed = (k * model.rolling_share) * (glide + j.sand - roll - model.inverse_k * j.rolling)
    contact.sliding = c.slips_fast or square(needed) > friction_limit * friction_limit
    friction = _oppose(needed, friction_limit, c.slips_fast, c.slip_heading)
    rolling = _oppose(k * roll - friction, rolling_limit, c.rolls_fast, c.roll_heading)
    if sand_limit == 0.0:
        return friction, rolling, ZERO
    return friction, rolling, _oppose(glide + friction, sand_limit, c.glides_fast, c.glide_heading)


@inlined
def _drop_to_kinetic(contacts: Rows[Contact]) -> bool:
    """Give μk to each contact that μs could not hold. Returns whether there was one."""
    dropped = False
    for contact in contacts:
        if contact.touching and contact.sliding:
            mu_k = contact.material.mu_k
            dropped |= contact.constraint.mu > mu_k and is_loaded(contact)
            contact.constraint.mu = min(contact.constraint.mu, mu_k)
    return dropped


@compiled
def solve(
    sim: Simulation, contacts: Rows[Contact], velocity: Vec, spin: Vec, dt: float, tolerance: float
) -> Velocities:
    """Apply the touching contacts' impulses over `dt`, which is zero in a collision."""
    model, inverse_k = sim.model, sim.model.inverse_k
    per_second = sim.per_second if dt > 0.0 else 0.0
    touching, enough = 0, tolerance * tolerance
    for contact in contacts:
        if contact.touching:
            touching += 1
            normal, j = contact.here.normal, contact.impulses
            velocity = velocity + total_impulse(contact)
            spin = spin + spin_change(model, normal, j.rolling - j.friction, j.twist)

    passes, oblique = 0, touching > 1 and _are_oblique(contacts)
    while touching:
        settled = True
        # Normals go first, so that they carry whatever friction need not.
        velocity = _sweep_normals(contacts, velocity)
        if oblique:
            velocity = _solve_oblique_normals(sim, contacts, velocity)
        for contact in contacts:
            if not contact.touching:
                continue
            normal, j = contact.here.normal, contact.impulses
            update_footprint(model, contact, j.normal * per_second)
            own_force, own_torque = j.friction + j.sand, j.rolling - j.friction
            glide, roll, twisting = relative_motion(contact, velocity, spin)
            glide, roll = glide - own_force, roll - inverse_k * own_torque
            friction, rolling, sand = _solve_tangent_plane(model, contact, glide, roll, dt)
            twist = twist_against(contact, j.normal, model.k * twisting - j.twist)

            force, torque = friction + sand - own_force, rolling - friction - own_torque
            more_twist = twist - j.twist
            velocity = velocity + force
            spin = spin + spin_change(model, normal, torque, more_twist)
            j.friction, j.rolling, j.sand, j.twist = friction, rolling, sand, twist
            if settled:
                settled = square(force) + square(torque) + more_twist * more_twist <= enough
        passes += 1
        sim.effort += len(contacts)
        settled = settled and _normals_hold(contacts, velocity, tolerance)
        if settled or passes >= tolerances.PASSES:
            if not _drop_to_kinetic(contacts):
                break
            passes = 0

    return rounded(velocity, spin) if touching else Velocities(velocity, spin)


@inlined
def store(sim: Simulation, contact: Contact) -> None:
    """Keep whether a contact slid in a solve that has been accepted."""
    # Two contacts can press on each other through friction. When one regains its grip, start
    # afresh, so that this stress does not outlive the slide that made it.
    if contact.was_sliding and not contact.sliding:
        sim.stale = True
    contact.was_sliding = contact.sliding


@inlined
def changes_grip(contacts: Rows[Contact]) -> bool:
    """Whether a contact began or ceased to slide, or let go, in a solve that is not yet stored."""
    for contact in contacts:
        if contact.touching and (contact.sliding != contact.was_sliding or not is_loaded(contact)):
            return True
    return False


@inlined
def still_holds(sim: Simulation, contacts: Rows[Contact]) -> bool:
    """Whether a ball at rest stays so under a new tilt, with no change but to its loads."""
    velocity = sim.solved_for * sim.gravity
    for contact in contacts:
        if contact.touching:
            velocity = velocity + total_impulse(contact)
    if square(_sweep_normals(contacts, velocity)) >= squared(tolerances.ROUNDING):
        return False
    for contact in contacts:
        if contact.touching:
            j, c = contact.impulses, contact.constraint
            if contact.is_driven or square(j.friction) > squared(c.mu * j.normal):
                return False
            if square(j.rolling) > squared(c.rolling_lever * j.normal) or j.sand != ZERO:
                return False
            if j.twist != 0.0:
                update_footprint(sim.model, contact, j.normal * sim.per_second)
                if abs(j.twist) > contact.footprint.twist_lever * j.normal:
                    return False
    return True
