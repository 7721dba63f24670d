"""What the engine reads, changes and writes."""

from typing import NamedTuple

from .jit.records import Integers, Matrix, Record, Rows
from .jit.vector import Quaternion, Vec

SURFACES = ("floor", "wall", "rim")
FLOOR, WALL, RIM = range(3)
REGIMES = ("rest", "rolling", "sliding", "airborne")
REST, ROLLING, SLIDING, AIRBORNE = range(4)
OUTCOMES = ("stopped", "goal", "hole", "edge", "timeout")
RUNNING, GOAL, HOLE, EDGE, TIMEOUT = range(5)
BOX, SEAT, OPENING, BUMP = range(4)  # The kinds of feature.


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
    floor: Material
    wall: Material
    rim: Material
    bed: Bed
    substeps: int
    touch: float  # m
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


class Feature(Record):
    """A wall's box, a hole's opening or a bump, within (left, bottom) and (right, top).

    A ball that sits in a hole too narrow for it touches the whole rim. Four seats, each a point
    of that rim, stand in for it then.
    """

    kind: int
    left: float
    right: float
    bottom: float
    top: float
    height: float


class Velocities(NamedTuple):
    velocity: Vec
    spin: Vec


class Body(Record):
    position: Vec
    velocity: Vec
    spin: Vec
    orientation: Quaternion


class Ledger(Record):
    slip: float
    rolling: float
    spin: float
    air: float
    sand: float
    impact: float
    tilt_work: float


class Tally(Record):
    """Totals for a sweep, which keeps no rows."""

    distance: float
    top_speed: float
    sliding: int  # Ticks.
    airborne: int


class Manifold(Record):
    """All that geometry tells the solver about one surface."""

    gap: float
    normal: Vec
    surface: int
    hidden: bool  # Another contact stands in for this one.


class Constraint(Record):
    """What one solve asks of a contact. A motion that is fast is opposed along its heading."""

    normal_bias: float  # The least speed along the normal.
    slip_bias: Vec  # The slip at which it grips.
    mu: float
    rolling_lever: float
    speed_squared: float
    slips_fast: bool
    rolls_fast: bool
    glides_fast: bool
    slip_heading: Vec
    roll_heading: Vec
    glide_heading: Vec


class Impulses(Record):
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


class Contact(Record):
    """A surface near the ball. The first contact is always the floor."""

    feature: int
    here: Manifold
    ahead: Manifold  # At the end of the step being tried.
    position_error: float  # How far that step misses it, if it is touching.
    normal_rate: Vec  # How fast the normal turned in the last step.
    touching: bool
    sliding: bool
    was_sliding: bool
    constraint: Constraint
    impulses: Impulses
    footprint: Footprint


class Sample(Record):
    """One row of a run. Slip and forces are those of the contact that carries the most load."""

    t: float
    body: Body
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


class Simulation(Record):
    """Everything about a run in progress that is not a list."""

    model: Model
    layout: Layout
    pilot: Pilot
    body: Body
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
    outcome: int
    goal_since: float  # When the ball settled in the ring. Infinite while it is not there.

    anchor: Vec  # Where the ball was when its neighbours were gathered.
    contact_count: int
    relief_count: int
    impact_count: int
    solved_for: float  # The half step that the contacts' impulses belong to.
    stale: bool  # Those impulses are no guide to the next solve.
    asleep: bool
    effort: int  # Visits to a surface, by geometry or the solver, since Python called.


class World(NamedTuple):
    """The arrays of one run."""

    simulation: Rows[Simulation]  # One row.
    contacts: Rows[Contact]
    relief: Integers  # The holes and bumps near the ball.
    features: Rows[Feature]
    cell_starts: Integers
    cell_features: Integers
    bump_table: Matrix
    route: Rows[Waypoint]  # Empty without an autopilot.
    impacts: Rows[Impact]
