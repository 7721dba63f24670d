"""The engine's entry points: place the ball, and advance it tick by tick."""

import math

from . import tolerances
from .compiler import compiled, entry, inlined
from .geometry import look_ahead
from .ledger import potential_energy
from .neighbours import gather_neighbours, has_left_neighbours
from .outcome import judge
from .recording import record_forces, record_state
from .records import Matrix, Rows
from .state import AIRBORNE, FLOOR, RUNNING, SLIDING, TIMEOUT, Sample, Simulation, World
from .steering import next_waypoint, steer
from .step import meet_surfaces, step
from .vector import UP, Vec, length, renormalized, square

_PLACING_ITERATIONS = 8  # Newton's method reaches rounding in three or four.


@entry
def place(world: World, on_floor: bool) -> int:
    """Measure the ball's surroundings, after lowering it onto the floor if asked."""
    sim, floor = world.simulation[0], world.contacts[0]
    body = sim.body
    sim.goal_since, sim.longest, sim.stale = math.inf, 1.0, True
    gather_neighbours(world)
    floor.here.normal = UP
    for _ in range(_PLACING_ITERATIONS):
        look_ahead(world, body.position, 0.0)
        floor.here = floor.ahead
        if on_floor and floor.here.surface == FLOOR:
            body.position = body.position - (floor.here.gap / floor.here.normal.z) * UP
    for index in range(sim.contact_count):
        world.contacts[index].here = world.contacts[index].ahead
    return sim.contact_count


@inlined
def _tilt(sim: Simulation, x: float, y: float) -> None:
    """Lean gravity. What that does to the potential energy is the work of tilting."""
    if sim.tick > 0 and x == sim.tilt_x and y == sim.tilt_y:
        return
    before, g = potential_energy(sim), sim.model.gravity
    degrees = math.sqrt(x * x + y * y)
    lean = g * math.sin(math.radians(degrees)) / degrees if degrees > 0.0 else 0.0
    sim.gravity = Vec(lean * x, lean * y, -g * math.cos(math.radians(degrees)))
    sim.tilt_x, sim.tilt_y, sim.asleep = x, y, False
    if sim.tick > 0:
        sim.ledger.tilt_work += potential_energy(sim) - before


@compiled
def _autopilot_tilt(world: World) -> tuple[float, float]:
    sim, floor = world.simulation[0], world.contacts[0].here
    body, pilot = sim.body, sim.pilot
    pilot.waypoint = next_waypoint(world.route, pilot.waypoint, body.position)
    normal = floor.normal if floor.surface == FLOOR else UP
    return steer(world.route, pilot, sim.model, body.position, body.velocity, normal)


@inlined
def _longest_step(sim: Simulation) -> float:
    """What is left of this step, in equal parts that each move the ball by at most a stride."""
    model, h = sim.model, sim.time_left
    stride = tolerances.STRIDE * model.radius
    spare, has_features = stride - h * h * model.gravity, sim.layout.width < math.inf
    is_slow = spare > 0.0 and h * h * square(sim.body.velocity) <= spare * spare
    if h <= sim.longest and (is_slow or not has_features):
        return h
    distance = h * (length(sim.body.velocity) + h * model.gravity) * has_features
    return h / math.ceil(max(distance / stride, h / sim.longest))


@entry
def advance(world: World, tilts: Matrix, samples: Rows[Sample], first_tick: int, stop: int) -> bool:
    """Run until tick `stop` or the run's end, and return True; or return False to be called again.

    Row n of `tilts` and of `samples` belongs to tick first_tick + n. The autopilot writes its
    tilts there. The state reached goes in the row after the last tick begun. With one row,
    `samples` gets that state alone.
    """
    sim, contacts = world.simulation[0], world.contacts
    model = sim.model
    rate = float(tolerances.TICK_RATE * model.substeps)
    impact_room = len(world.impacts) - tolerances.BOUNCES_AT_ONCE - 2 * len(contacts)
    keeps_rows = len(samples) > 1
    sample = samples[0]
    sim.effort = 0
    while sim.effort < tolerances.EFFORT_PER_CALL:
        sim.effort += 1
        begins_tick = sim.steps_left == 0
        if sim.outcome != RUNNING or (begins_tick and sim.tick >= stop):
            sample = samples[sim.tick - first_tick if keeps_rows else 0]
            record_state(sample, sim)
            record_forces(sample, sim, contacts)
            return True
        if sim.impact_count > impact_room:
            return False

        if begins_tick:
            row = sim.tick - first_tick
            if len(world.route):
                tilts[row, 0], tilts[row, 1] = _autopilot_tilt(world)
            _tilt(sim, tilts[row, 0], tilts[row, 1])
            sim.body.orientation = renormalized(sim.body.orientation)
            sim.tick, sim.steps_left = sim.tick + 1, model.substeps
            if keeps_rows:
                sample = samples[row]
                record_state(sample, sim)
        step_end = (sim.tick * model.substeps - sim.steps_left + 1) / rate
        if sim.time_left == 0.0:
            sim.time_left = 1.0 / rate if step_end <= model.duration else model.duration - sim.time
            sim.shortest, sim.bounces = tolerances.SHORTEST_STEP, 0
        if sim.time == 0.0:
            sim.tally.top_speed = length(sim.body.velocity)
            meet_surfaces(world)
            judge(sim, contacts[0])

        if sim.asleep:
            h = sim.time_left
            if begins_tick:
                record_forces(sample, sim, contacts)
        else:
            if has_left_neighbours(world):
                gather_neighbours(world)
            h = step(world, _longest_step(sim), sample, begins_tick)
        if begins_tick:
            sim.tally.sliding += sample.regime == SLIDING
            sim.tally.airborne += sample.regime == AIRBORNE
        sim.time_left = sim.time_left - h if sim.time_left - h > tolerances.SLIVER else 0.0
        sim.time = min(step_end, model.duration) - sim.time_left
        if not sim.asleep:
            if square(sim.body.velocity) > sim.tally.top_speed**2:
                sim.tally.top_speed = length(sim.body.velocity)
            meet_surfaces(world)
        judge(sim, contacts[0])
        if sim.time_left == 0.0:
            sim.steps_left -= 1
            if sim.time >= model.duration and sim.outcome == RUNNING:
                sim.outcome = TIMEOUT
    return False
