"""What the engine reads, changes and writes."""

from typing import NamedTuple

from .jit.records import Integers, Matrix, Record, Rows
from .jit.vector import Quaternion, Vec

REGIMES = ("rest", "rolling", "sliding", "airborne")
REST, ROLLING, SLIDING, AIRBORNE = range(4)
OUTCOMES = ("stopped", "goal", "hole", "edge", "timeout")
RUNNING, GOAL, HOLE, EDGE, TIMEOUT = range(5)
# The kinds of feature. Those from BUMP on are parts of the ground.
BOX, EXTRUDED, REVOLVED, FENCE, BUMP, HOLE_BORE, PATCH, DISC = range(8)
GROUND, SLAB = range(2)  # The first two features: the bare floor, and the box that is its edge.
LINE, ARC, SPLINE = range(3)  # The kinds of profile.


class Material(Record):
    """How the ball meets one kind of surface. Lengths are in radii."""

    mu_s: float
    mu_k: float
    b0: float
    b1: float  # s/m
    e: float
    e_t: float
    e_exponent: float
    spin_friction: float  # Spin torque over load and footprint.
    hertz: float  # Footprint cubed over load.
    granular: bool


class Bed(Record):
    """The sand law, with sinkage in radii and areas in radii squared."""

    sinkage: float  # At a load of 1 m/s².
    exponent: float
    deepest: float
    bearing: float  # Force over area and sinkage.
    drag: float  # Force over area and speed squared.


class Model(Record):
    """The constants of a run."""

    radius: float
    k: float
    gravity: float
    air: float  # Drag over speed squared, 1/m.
    bounce_cutoff: float
    bed: Bed
    substeps: int
    touch: float  # m
    step: float  # s
    duration: float
    # Reciprocals and sums that the solver would otherwise compute at every contact.
    inverse_k: float
    rolling_share: float  # 1/(1 + k)
    friction_gain: float  # The most that friction changes slip, over the normal impulse.


class Layout(Record):
    """The board's outline, its goal, and the shape of the grid that indexes its features."""

    width: float  # Infinite on the endless plane.
    height: float
    goal: Vec
    goal_reach: float  # How far the centre may be from the goal. Negative when there is none.
    goal_speed: float
    goal_dwell: float
    cell: float
    columns: int
    rows: int


class Profile(Record):
    """A piece of a plane curve, so short that a ball can touch it in one place only."""

    kind: int
    start: Vec
    end: Vec
    heading: Vec  # Of a line.
    centre: Vec  # Of an arc.
    radius: float
    first: float  # A spline's range in the table of cubics.
    last: float
    origin: float  # Where a search starts, on a spline that bends tightly. Otherwise negative.


class Feature(Record):
    """A shape of the board, or a piece of one, within (left, bottom) and (right, top)."""

    kind: int
    index: int
    left: float
    right: float
    bottom: float
    top: float
    height: float  # Of its highest point, or of a bump.
    centre: Vec
    surface: int  # Its row in the table of materials. Negative for a bump that has none.
    is_floor: bool  # A ball may start on it, and reach the goal on it.
    has_seats: bool  # It makes a ring that is narrower than the ball.
    entry_crosses_itself: bool
    entry: int  # The shape that it is a piece of.
    opens: int  # If these differ, it is solid only while the last feature met is in their range.
    closes: int
    velocity: Vec
    spin: float  # rad/s, about the centre.
    axis: Vec  # The first axis of an extruded profile.
    radius: float  # Half a fence's thickness.
    profile: Profile


class Velocities(NamedTuple):
    velocity: Vec
    spin: Vec


class Body(Record, padded=True):
    position: Vec
    velocity: Vec
    spin: Vec
    orientation: Quaternion


class Snapshot(Record):
    """A `Body`, in rows that numpy may join."""

    position: Vec
    velocity: Vec
    spin: Vec
    orientation: Quaternion


class Drift(Record, padded=True):
    """The latest drift. Until its step is finished, the body's velocities are only expected."""

    owed: float  # The time of the half kick that will finish the step. Zero once it is given.
    velocity: Vec
    spin: Vec
    air: Vec  # The air's impulse in the half kick before it.
    airspeed: float  # At its end, as expected. Found early, so that no kick waits for the root.
    velocity_miss: Vec  # The end of the step before, less what had been expected.
    spin_miss: Vec


class Ledger(Record):
    slip: float
    rolling: float
    spin: float
    air: float
    sand: float
    impact: float
    tilt_work: float
    drive_work: float


class Tally(Record):
    """Totals for a sweep, which keeps no rows."""

    distance: float
    top_speed: float
    sliding: int  # Ticks.
    airborne: int


class Manifold(Record, padded=True):
    """All that geometry tells the solver about one surface."""

    gap: float
    normal: Vec
    feature: int
    face: int
    is_floor: bool
    hidden: bool  # Another contact stands in for this one, or it is on another pass.


class Constraint(Record, padded=True):
    """What one solve asks of a contact. A motion that is fast is opposed along its heading."""

    normal_bias: float  # The least speed along the normal.
    is_biased: bool  # Otherwise the next two count as zero.
    slip_bias: Vec  # The slip at which it grips.
    drive: Vec  # The surface's velocity.
    mu: float
    stall: float  # The normal impulse beyond which friction does not grow.
    rolling_lever: float
    speed_squared: float
    slips_fast: bool
    rolls_fast: bool
    glides_fast: bool
    slip_heading: Vec
    roll_heading: Vec
    glide_heading: Vec


class Impulses(Record, padded=True):
    """What a contact has applied in this solve, which is the next one's first guess."""

    normal: float
    friction: Vec
    rolling: Vec  # A torque, kept as the impulse that would slow spin × normal.
    twist: float
    sand: Vec
    normal_change: float  # In the latest sweep.


class Footprint(Record):
    """Functions of a contact's load, kept until it changes."""

    load: float  # Negative when they are out of date.
    radius: float
    twist_lever: float
    sand_bearing: float
    sand_drag: float


class Contact(Record, padded=True):
    """A surface near the ball. The first contact is always the ground."""

    seat: int  # From 1, for one of the points that answer for a ring. Otherwise 0.
    cursor: float  # Where on a spline it was last found.
    pace: float  # How far that was from the time before.
    here: Manifold
    ahead: Manifold  # At the end of the step being tried.
    position_error: float  # How far that step misses it, if it is touching.
    normal_rate: Vec  # How fast the normal turned in the last step.
    touching: bool
    sliding: bool
    was_sliding: bool
    felt: int  # The feature that the next six describe.
    surface: int
    material: Material
    is_arc: bool
    is_driven: bool
    drive: Vec  # The surface's velocity under the ball.
    drive_spin: float
    constraint: Constraint
    impulses: Impulses
    footprint: Footprint


class Crease(Record, padded=True):
    """What follows from the normals of two contacts that grip, kept until they change."""

    one: Vec
    other: Vec
    along: Vec
    axle: Vec  # The spin at unit speed along the crease.
    one_across: Vec  # along × normal
    other_across: Vec
    cosine: float  # Of the angle between the normals.
    sine: float
    cosecant: float
    twisting: float  # The axle's part along one normal.
    share: float  # Speed over momentum.


class Sample(Record):
    """One row of a run. Slip and forces are those of the contact that carries the most load."""

    t: float
    body: Snapshot
    acceleration: Vec
    tilt_x: float
    tilt_y: float
    potential: float
    ledger: Ledger
    slip: Vec
    load: float
    normal: Vec
    friction: Vec
    side_load: float
    side_slip: float
    regime: int


class Impact(Record):
    t: float
    surface: int
    speed_in: float
    speed_out: float
    slip_in: float
    slip_out: float
    normal_impulse: float
    tangential_impulse: float
    loss_normal: float  # The work that each of those impulses takes out.
    loss_friction: float
    position: Vec
    normal: Vec


class Waypoint(Record):
    position: Vec
    heading: Vec
    speed: float
    acceleration: Vec
    # The floor there.
    resistance: float  # m/s²
    resistance_per_speed: float  # 1/s
    resistance_per_speed_squared: float  # 1/m
    flow: Vec  # Its own velocity.
    swerve: float  # The rate at which a turntable bends a free ball's path, rad/s.


class Pilot(Record):
    """The autopilot's gains."""

    stiffness: float  # 1/s²
    damping: float  # 1/s
    steepest: float  # The sine of the largest tilt.
    waypoint: int


class Simulation(Record, padded=True):
    """Everything about a run in progress that is not a list."""

    model: Model
    layout: Layout
    pilot: Pilot
    body: Body
    drift: Drift
    ledger: Ledger
    tally: Tally
    tilt_x: float
    tilt_y: float
    gravity: Vec

    time: float
    tick: int  # Ticks begun.
    steps_left: int  # In this tick.
    forces_due: bool  # The tick's sample is waiting for its first solve.
    time_left: float  # In this step.
    shortest: float  # The shortest split of this step.
    longest: float  # After a sharp bend, steps lengthen again gradually.
    bounces: int  # In this step.
    borders: int
    outcome: int
    goal_since: float  # When the ball settled in the ring. Infinite while it is not there.

    anchor: Vec  # Where the ball was when its neighbours were gathered.
    coasting: bool  # The last drift measured no surface.
    clearance: float  # How much further the ball may go like that.
    contact_count: int
    relief_count: int
    impact_count: int
    last_met: int  # The latest feature touched of a shape that crosses itself, and that shape.
    pass_entry: int
    probed: Manifold
    crease: Crease
    solved_for: float  # The time that the contacts' impulses belong to.
    per_second: float  # Its reciprocal.
    stale: bool  # Those impulses are no guide to the next solve.
    asleep: bool
    effort: int  # Visits to a surface, by geometry or the solver, since Python called.


class World(NamedTuple):
    """The arrays of one run."""

    simulation: Rows[Simulation]  # One row.
    contacts: Rows[Contact]
    relief: Integers  # The parts of the ground near the ball.
    features: Rows[Feature]
    materials: Rows[Material]
    cubics: Matrix  # A row is x and y of each power in turn.
    cell_starts: Integers
    cell_features: Integers
    bump_table: Matrix
    route: Rows[Waypoint]  # Empty without an autopilot.
    impacts: Rows[Impact]
