"""The engine's main loop: advancing the ball by ticks, steps and splits."""

import math

from . import tolerances
from .collision.neighbours import gather_neighbours, has_left_neighbours
from .dynamics.energy import potential_energy
from .dynamics.integrator import finish_step, step
from .dynamics.solver import still_holds
from .dynamics.tracking import is_uneventful, meet_surfaces
from .jit.compiler import entry, inlined, leading, spliced
from .jit.records import Matrix, Rows
from .jit.vector import Vec, cos_and_sinc, length, renormalized, square
from .outcome import judge, needs_judging
from .recording import record_forces, record_state, tally
from .steering import autopilot_tilt
from .types import RUNNING, TIMEOUT, Contact, Sample, Simulation, World


@entry
def advance(world: World, tilts: Matrix, samples: Rows[Sample], first_tick: int, stop: int) -> bool:
    """Run until tick `stop` or the run's end, and return True; or return False to be called again.

    Row n of `tilts` and of `samples` belongs to tick first_tick + n. The autopilot writes its
    tilts there. The state reached goes in the row after the last tick begun. With one row,
    `samples` gets that state alone.
    """
    sim, keeps_rows = world.simulation[0], len(samples) > 1
    impact_room = len(world.impacts) - tolerances.BOUNCES_AT_ONCE - 2 * len(world.contacts)
    sim.effort = 0
    # A call may end inside a tick or a step. The next takes each loop up where it was left.
    while sim.outcome == RUNNING and (sim.steps_left > 0 or sim.tick < stop):
        if sim.steps_left == 0:
            _begin_tick(world, tilts, sim.tick - first_tick)
            if keeps_rows:
                record_state(samples[sim.tick - 1 - first_tick], sim)
        sample = samples[sim.tick - 1 - first_tick if keeps_rows else 0]

        while sim.outcome == RUNNING and sim.steps_left > 0:
            steps_done = sim.tick * sim.model.substeps - sim.steps_left
            step_end = _begin_step(sim, steps_done)

            while sim.outcome == RUNNING and sim.time_left > 0.0:
                if sim.effort > tolerances.EFFORT_PER_CALL or sim.impact_count > impact_room:
                    return False
                _advance_split(world, sample, step_end)

            sim.steps_left -= 1
            if sim.outcome == RUNNING and sim.time >= sim.model.duration:
                sim.outcome = TIMEOUT

    sample = samples[sim.tick - first_tick if keeps_rows else 0]
    record_state(sample, sim)
    record_forces(sample, sim, world.contacts)
    return True


@spliced
def _begin_tick(world: World, tilts: Matrix, row: int) -> None:
    sim = world.simulation[0]
    if len(world.route):
        tilts[row, 0], tilts[row, 1] = autopilot_tilt(world)
    x, y = tilts[row, 0], tilts[row, 1]
    if sim.tick == 0 or x != sim.tilt_x or y != sim.tilt_y:
        _tilt(sim, x, y)
        sim.asleep = sim.asleep and still_holds(sim, leading(world.contacts, sim.contact_count))
    sim.body.orientation = renormalized(sim.body.orientation)
    sim.tick, sim.steps_left, sim.forces_due = sim.tick + 1, sim.model.substeps, True


@inlined
def _tilt(sim: Simulation, x: float, y: float) -> None:
    """Lean gravity. What that does to the potential energy is the work of tilting."""
    before, g = potential_energy(sim), sim.model.gravity
    lean = Vec(math.radians(x), math.radians(y), 0.0)
    cosine, sinc = cos_and_sinc(square(lean))
    sim.gravity = g * Vec(sinc * lean.x, sinc * lean.y, -cosine)
    sim.tilt_x, sim.tilt_y = x, y
    if sim.tick > 0:
        sim.ledger.tilt_work += potential_energy(sim) - before


@inlined
def _begin_step(sim: Simulation, steps_done: int) -> float:
    """Start a step, unless one is under way, and return when it ends."""
    rate, duration = float(tolerances.TICK_RATE * sim.model.substeps), sim.model.duration
    end = (steps_done + 1) / rate
    if sim.time_left == 0.0:
        sim.time_left = sim.model.step if end <= duration else duration - sim.time
        sim.shortest, sim.bounces, sim.borders = tolerances.SHORTEST_STEP, 0, 0
    return min(end, duration)


@inlined
def _longest_split(sim: Simulation) -> float:
    """What is left of this step, in equal parts that each move the ball by at most a stride."""
    model, h = sim.model, sim.time_left
    stride = tolerances.STRIDE * model.radius
    spare, is_endless = stride - h * h * model.gravity, sim.layout.width == math.inf
    is_slow = spare > 0.0 and h * h * square(sim.body.velocity) <= spare * spare
    if h <= sim.longest and (is_slow or is_endless):
        return h
    distance = 0.0 if is_endless else h * (length(sim.body.velocity) + h * model.gravity)
    return h / math.ceil(max(distance / stride, h / sim.longest))


@inlined
def _may_share_kick(sim: Simulation, contacts: Rows[Contact]) -> bool:
    """Whether nothing needs the true velocity here: no sample, and no surface."""
    is_sampled = sim.time_left == 0.0 and (sim.steps_left == 1 or sim.time >= sim.model.duration)
    return not is_sampled and (
        sim.coasting or is_uneventful(sim, leading(contacts, sim.contact_count))
    )


@spliced
def _advance_split(world: World, sample: Sample, step_end: float) -> None:
    """Go on to the step's end, or as far toward it as the surfaces allow."""
    sim, contacts = world.simulation[0], world.contacts
    if sim.time == 0.0:
        sim.tally.top_speed = length(sim.body.velocity)
        meet_surfaces(world)
        judge(sim, contacts)

    h = 0.0
    if not sim.asleep:
        if has_left_neighbours(world):
            gather_neighbours(world)
        h = step(world, _longest_split(sim), sample)
    elif sim.forces_due:
        record_forces(sample, sim, contacts)
    tally(sim, sample)
    sim.effort += 1

    is_judged = needs_judging(sim, contacts)
    if sim.asleep:
        h = sim.time_left
        if not is_judged:  # Nothing can happen before the next tick.
            sim.steps_left, step_end = 1, min(sim.tick / tolerances.TICK_RATE, sim.model.duration)
    sim.time_left = sim.time_left - h if sim.time_left - h > tolerances.SLIVER else 0.0
    sim.time = step_end - sim.time_left

    if not sim.asleep and (h == 0.0 or is_judged or not _may_share_kick(sim, contacts)):
        finish_step(world)
        meet_surfaces(world)
    if is_judged:
        judge(sim, contacts)
