"""Ball in Box: a two-dimensional model made to look right, solved exactly from hit to hit.

A bounce keeps the speed and adds spin, so this model creates energy. `real` runs the engine from
the same start.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

import numpy as np

from . import checks
from .boards.board import Board
from .boards.lengths import Pair
from .boards.shapes import Wall
from .checks import InputError, Range, checked
from .engine.tolerances import TICK_RATE
from .runs.run import Run
from .runs.simulate import simulate as simulate_ball
from .runs.tables import Columns
from .simulation.scenario import Scenario
from .simulation.state import State
from .simulation.tilts import checked_duration

if TYPE_CHECKING:
    import pandas as pd

KEY_ACCELERATION = 1.0  # m/s²
COLUMNS = ("t", "x", "y", "vx", "vy", "speed", "spin", "angle", "amplitude", "squash_x", "squash_y")
_WALLS = ("left", "right"), ("bottom", "top")
_SPIN_SIGN = {"top": 1, "left": 1, "bottom": -1, "right": -1}
_FASTEST = 100.0  # m/s
_MOST_HITS = 1_000_000
_CHATTER = 1e-3  # m/s. A ball pressed onto a wall more slowly stays there.


_Efficiency = Annotated[float, Range(0, 1)]
_Lifetime = Annotated[float, Range(1e-3, 1e12, "s")]
_Side = Annotated[float, Range(0.01, 100, "m")]


@checked
class Box:
    """The box and its rules. Efficiencies run from 0 to 1, and time constants are in seconds."""

    spin_efficiency: _Efficiency = 0.8
    resonance_efficiency: _Efficiency = 0.6
    tau_speed: _Lifetime = 8.0
    tau_spin: _Lifetime = 3.0
    tau_resonance: _Lifetime = 0.5
    frequency: Annotated[float, Range(0.1, 100, "Hz")] = 8.0
    width: _Side = 0.8
    height: _Side = 0.6
    radius: Annotated[float, Range(0.001, 1, "m")] = 0.028575

    def __post_init__(self) -> None:
        if min(self.width, self.height) < 2.5 * self.radius:
            raise InputError(f"A ball of radius {self.radius:g} m has no room. Enlarge the box.")

    def scenario(self) -> Scenario:
        """A billiard table with this box inside its cushions, and its origin a radius outside."""
        r, size = self.radius, (self.width + 2 * self.radius, self.height + 2 * self.radius)
        walls = [Wall((x, x + r), (0, size[1]), 20 * r) for x in (0, size[0] - r)]
        walls += [Wall((0, size[0]), (y, y + r), 20 * r) for y in (0, size[1] - r)]
        table = Scenario("billiard", "baize", "bumper", Board(None))
        table = table if r == table.ball.radius else table.resized(r)
        return table.vary({"board": Board(size, walls, name="box")})


class BoxBall:
    """The model's ball, in motion. Anticlockwise spin is positive."""

    def __init__(self, box: Box, position: Pair | None = None, velocity: Pair = (0, 0)) -> None:
        self.box = box
        middle = box.width / 2, box.height / 2
        self.position = list(
            checks.numbers("position", middle if position is None else position, (2,))
        )
        self.velocity = list(checks.numbers("velocity", velocity, (2,), _FASTEST, "m/s"))
        for place, side in zip(self.position, (box.width, box.height), strict=True):
            if not box.radius <= place <= side - box.radius:
                raise InputError(
                    f"The start {position} is not inside the box. Keep a radius from each wall."
                )
        self.t = self.spin = self.angle = self.amplitude = self._hit_at = 0.0
        self._hit_axis = 0
        self.hits: list[tuple[float, str, float, float]] = []

    def advance(self, duration: float, keys: Pair = (0, 0)) -> None:
        """`keys` is -1, 0 or 1 on each axis. Speed does not decay while one is held."""
        while True:
            push = [self._push(axis, keys[axis]) for axis in (0, 1)]
            wait, axis, side = min(
                (self._time_to_wall(axis, side, push[axis], any(keys)), axis, side)
                for axis in (0, 1)
                for side in (0, 1)
            )
            self._coast(min(wait, duration), push, any(keys))
            if wait > duration:
                return
            duration -= wait
            self._bounce(axis, side)

    def _gap(self, axis: int, side: int) -> float:
        far = (self.box.width, self.box.height)[axis] - self.position[axis]
        return max((far if side else self.position[axis]) - self.box.radius, 0.0)

    def _push(self, axis: int, key: float) -> float:
        resting = self._gap(axis, key > 0) < _CHATTER**2 and abs(self.velocity[axis]) < _CHATTER
        if key and resting:
            self.velocity[axis] = 0.0
            return 0.0
        return key * KEY_ACCELERATION

    def _time_to_wall(self, axis: int, side: int, push: float, keyed: bool) -> float:
        toward = 1 if side else -1
        gap, speed, push = self._gap(axis, side), toward * self.velocity[axis], toward * push
        if not keyed:
            reach = speed * self.box.tau_speed
            return -self.box.tau_speed * math.log1p(-gap / reach) if reach > gap else math.inf
        square = speed * speed + 2 * push * gap
        if speed > 0 and square > 0:
            return 2 * gap / (speed + math.sqrt(square))
        return (math.sqrt(square) - speed) / push if push > 0 else math.inf

    def _coast(self, dt: float, push: list[float], keyed: bool) -> None:
        box = self.box
        fade = 0.0 if keyed else -math.expm1(-dt / box.tau_speed)
        for axis in (0, 1):
            speed = self.velocity[axis]
            self.position[axis] += (
                dt * (speed + push[axis] * dt / 2) if keyed else speed * box.tau_speed * fade
            )
            self.velocity[axis] += push[axis] * dt - speed * fade
        spin_fade = -math.expm1(-dt / box.tau_spin)
        self.angle += self.spin * box.tau_spin * spin_fade
        self.spin *= 1 - spin_fade
        self.amplitude *= math.exp(-dt / box.tau_resonance)
        self.t += dt

    def _bounce(self, axis: int, side: int) -> None:
        box, wall = self.box, _WALLS[axis][side]
        into, along = abs(self.velocity[axis]), self.velocity[1 - axis]
        self.velocity[axis] = -into if side else into
        self.spin = _SPIN_SIGN[wall] * box.spin_efficiency * along / box.radius
        self.amplitude = min(
            box.resonance_efficiency * into / (2 * math.pi * box.frequency), box.radius / 2
        )
        self._hit_at, self._hit_axis = self.t, axis
        self.hits.append((self.t, wall, self.spin, self.amplitude))

    @property
    def squash(self) -> Pair:
        """The ball's width and height over their values at rest. The area is kept."""
        ringing = math.sin(2 * math.pi * self.box.frequency * (self.t - self._hit_at))
        along_normal = 1 - self.amplitude * ringing / self.box.radius
        along_wall = 1 / along_normal
        return (along_wall, along_normal) if self._hit_axis else (along_normal, along_wall)

    def row(self) -> tuple[float, ...]:
        """The values of `COLUMNS`."""
        motion = *self.position, *self.velocity, math.hypot(*self.velocity)
        return self.t, *motion, self.spin, self.angle, self.amplitude, *self.squash


@dataclass(frozen=True, eq=False, repr=False)
class BoxRun:
    box: Box
    columns: Columns
    hit_rows: list[tuple[float, str, float, float]]

    @cached_property
    def samples(self) -> "pd.DataFrame":
        """A row a tick, in SI units. `spin` is in rad/s and `amplitude` in metres."""
        import pandas as pd

        return pd.DataFrame(self.columns)

    @cached_property
    def hits(self) -> "pd.DataFrame":
        """Each hit's time and wall, and the spin and amplitude that it gave."""
        import pandas as pd

        return pd.DataFrame(self.hit_rows, columns=["t", "wall", "spin", "amplitude"])

    def __repr__(self) -> str:
        return f"<BoxRun: {len(self.hit_rows)} hits in {self.columns['t'][-1]:.2f} s>"


def simulate(
    velocity: Pair = (0.8, 0.5),
    duration: float = 10.0,
    position: Pair | None = None,
    keys: Callable[[float], Pair] | None = None,
    **rules: float,
) -> BoxRun:
    """Run the model. `rules` are fields of `Box`, and `keys(t)` gives the arrows held at a tick."""
    box = Box(**{checks.choice("rule", name, vars(Box())): value for name, value in rules.items()})
    duration, ticks = checked_duration(duration)
    ball, rows = BoxBall(box, position, velocity), np.empty((ticks + 1, len(COLUMNS)))
    rows[0] = ball.row()
    for tick in range(ticks):
        held = checks.numbers("keys", keys(tick / TICK_RATE), (2,), 1) if keys else (0, 0)
        ball.advance(min((tick + 1) / TICK_RATE, duration) - ball.t, (held[0], held[1]))
        rows[tick + 1] = ball.row()
        if len(ball.hits) > _MOST_HITS:
            raise InputError(
                f"The ball hit over {_MOST_HITS:,} walls, which is the limit. Shorten the run."
            )
    return BoxRun(box, dict(zip(COLUMNS, rows.T, strict=True)), ball.hits)


def real_start(box: Box, x: float, y: float, vx: float, vy: float) -> State:
    return State((x + box.radius, y + box.radius), (vx, vy), "rolling")


def real(run: BoxRun) -> Run:
    """A billiard ball on baize, in the same box, rolling from the same start."""
    start = real_start(run.box, *(run.columns[key][0] for key in ("x", "y", "vx", "vy")))
    return simulate_ball(run.box.scenario(), duration=run.columns["t"][-1], start=start)
