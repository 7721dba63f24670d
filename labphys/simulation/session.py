"""A ball in motion: the Python handle on the engine, for scripts, sweeps and live play alike."""

import math
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..checks import InputError
from ..engine import types as engine
from ..engine.loop import advance, place
from .packing import pack
from .scenario import Scenario
from .state import FASTEST, State

MOST_IMPACTS = 2_000_000
_OVERLAP = 1e-3  # radii. A start may be this far inside a surface, as a rounded position is.
_BODY = struct.Struct(f"{engine.Body.dtype.itemsize // 8}d")
_BODY_OFFSET = engine.Simulation.offset("body")


class Session:
    """One ball from its start onward. `advance` moves it on by whole ticks."""

    def __init__(self, scenario: Scenario, start: State, substeps: int, duration: float) -> None:
        self.scenario = scenario
        self.world = pack(scenario, substeps, duration)
        simulation: Any = self.world.simulation
        self.record = simulation[0]
        self._memory = memoryview(simulation.view(np.uint8))
        self._impacts: list[Any] = []
        self.impact_total = 0
        self._place(start)

    def _place(self, start: State) -> None:
        radius = self.scenario.ball.radius
        if start.position is None:
            self.scenario.board.check_start(radius)
        position = start.position or self.scenario.board.start
        on_floor = len(position) == 2
        body, contacts = self.record["body"], self.world.contacts
        body["position"] = (*position, radius) if on_floor else position
        near: Any = contacts[: place(self.world, on_floor)]  # type: ignore[index]
        self._check_position(position, near)

        floor = near["here"][0]
        grounded = floor["gap"] <= _OVERLAP * radius and floor["surface"] == engine.FLOOR
        nx, ny, nz = floor["normal"].tolist() if grounded else (0.0, 0.0, 1.0)
        vx, vy, *rest = start.velocity
        vz = rest[0] if rest else 0.0 - (nx * vx + ny * vy) / nz
        if isinstance(start.spin, str):
            spin = [ny * vz - nz * vy, nz * vx - nx * vz, nx * vy - ny * vx]
        else:
            spin = [radius * part for part in start.spin]
            if max(map(abs, spin)) > FASTEST:
                raise InputError(
                    f"The spin {start.spin} rad/s moves the ball's surface faster than the limit "
                    f"of {FASTEST:g} m/s. Use less spin."
                )
        size = math.hypot(*start.orientation)
        body["velocity"], body["spin"] = (vx, vy, vz), spin
        body["orientation"] = [part / size for part in start.orientation]

    def _check_position(self, position: tuple[float, ...], near: Any) -> None:
        board, radius = self.scenario.board, self.scenario.ball.radius
        if board.size:
            margin = radius if len(position) == 3 else 0.0
            if not all(-margin <= position[axis] <= board.size[axis] + margin for axis in (0, 1)):
                raise InputError(
                    f"The start {position} is off the board, which runs from (0, 0) to "
                    f"({board.size[0]:g}, {board.size[1]:g}) m. Move it onto the board."
                )
        for index, here in enumerate(near["here"].tolist()):
            gap, _, surface, _ = here
            if gap < -_OVERLAP * radius:
                what = f"walls[{near['feature'][index]}]" if surface == engine.WALL else "the floor"
                raise InputError(
                    f"The start {position} puts the ball inside {what}. Keep its centre at least "
                    f"one radius ({radius:g} m) away, with start=lp.State(position=…)."
                )

    def follow(self, route: Any, pilot: tuple[Any, ...]) -> None:
        """Hand the tilt to the autopilot."""
        self.world = self.world._replace(route=route)
        self.record["pilot"] = pilot

    def advance(self, tilts: NDArray[np.float64], samples: Any, first_tick: int, stop: int) -> None:
        """See `engine.loop.advance`. Ctrl-C works between the engine's short turns."""
        while not advance(self.world, tilts, samples, first_tick, stop):
            self._impacts.append(self._new_impacts())
            if self.impact_total > MOST_IMPACTS:
                raise InputError(
                    f"The ball hit something over {MOST_IMPACTS:,} times in "
                    f"{self.record['time']:.4g} s, which is the limit for one run. Shorten the "
                    "run, or raise bounce_cutoff."
                )

    def _new_impacts(self) -> Any:
        rows: Any = self.world.impacts
        count, self.record["impact_count"] = int(self.record["impact_count"]), 0
        self.impact_total += count
        return rows[:count].copy()

    def take_impacts(self) -> Any:
        """The impacts since the last call."""
        batches, self._impacts = [*self._impacts, self._new_impacts()], []
        return batches[0] if len(batches) == 1 else np.concatenate(batches)

    @property
    def tick(self) -> int:
        """The number of ticks begun."""
        return int(self.record["tick"])

    @property
    def running(self) -> bool:
        return bool(self.record["outcome"] == engine.RUNNING)

    @property
    def outcome(self) -> str:
        return engine.OUTCOMES[int(self.record["outcome"])]

    @property
    def state(self) -> State:
        x, y, z, vx, vy, vz, ux, uy, uz, *turn = _BODY.unpack_from(self._memory, _BODY_OFFSET)
        radius = self.scenario.ball.radius
        spin = ux / radius, uy / radius, uz / radius
        return State.trusted((x, y, z), (vx, vy, vz), spin, tuple(turn))
