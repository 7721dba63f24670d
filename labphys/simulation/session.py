"""A ball in motion: the Python handle on the engine, for scripts, sweeps and live play alike."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..checks import InputError
from ..engine import types as engine
from ..engine.jit.compiler import bare
from ..engine.loop import advance
from ..engine.tolerances import TICK_RATE
from .packing import pack
from .scenario import Scenario
from .starting import set_start
from .state import State, trusted_state
from .tilts import checked_pair

MOST_IMPACTS = 2_000_000
_body_in = struct.Struct("3d8x 3d8x 3d8x 4d").unpack_from  # A `Body`, with its padding.
_BODY_OFFSET = engine.Simulation.offset("body")
_OUTCOME = engine.Simulation.offset("outcome") // 8


def check_impacts(count: int, time: float) -> None:
    if count > MOST_IMPACTS:
        raise InputError(
            f"The ball hit something over {MOST_IMPACTS:,} times in {time:.4g} s, which is the "
            "limit for one run. Shorten the run, or raise bounce_cutoff."
        )


class Session:
    """One ball from its start onward. `advance` moves it on by whole ticks."""

    def __init__(self, scenario: Scenario, start: State, substeps: int, duration: float) -> None:
        self.scenario = scenario
        self.world = pack(scenario, substeps, duration)
        simulation: Any = self.world.simulation
        self.record = simulation[0]
        # A controller reads the record at every tick, which numpy's fields are too slow for.
        self._memory = memoryview(simulation.view(np.int64))
        self._impacts = bytearray()  # numpy would copy and join records a field at a time.
        self.impact_total = 0
        set_start(self.world, scenario, start)

    def follow(self, route: Any, pilot: tuple[Any, ...]) -> None:
        """Hand the tilt to the autopilot."""
        self.world = self.world._replace(route=route)
        self.record["pilot"] = pilot

    def advance(self, tilts: NDArray[np.float64], samples: Any, first_tick: int, stop: int) -> None:
        """See `engine.loop.advance`. Ctrl-C works between the engine's short turns."""
        while not advance(self.world, tilts, samples, first_tick, stop):
            self._collect_impacts()
            check_impacts(self.impact_total, self.record["time"])

    def consult(self, controller: Callable[[float, State], Any], tilts: Any, samples: Any) -> None:
        """Go through `tilts` a tick at a time, writing in each row what `controller` answers.

        Each call in this loop is a twentieth of its cost, so `state` and `running` are spelt out.
        """
        world, memory, radius = self.world, self._memory, self.scenario.ball.radius
        cells, step = tilts.reshape(-1).data, bare(advance)
        for tick in range(len(tilts)):
            t = tick / TICK_RATE
            answer = controller(t, trusted_state(_body_in(memory, _BODY_OFFSET), radius))
            try:
                cells[2 * tick], cells[2 * tick + 1] = checked_pair(answer)
            except InputError as error:
                raise InputError(f"The tilt function at t = {t:g} s: {error}") from None
            if not step(world, tilts, samples, 0, tick + 1):
                self.advance(tilts, samples, 0, tick + 1)
            if memory[_OUTCOME] != engine.RUNNING:
                break

    def _collect_impacts(self) -> None:
        rows: Any = self.world.impacts
        count, self.record["impact_count"] = int(self.record["impact_count"]), 0
        self.impact_total += count
        self._impacts += rows[:count].tobytes()

    @property
    def impact_count(self) -> int:
        """How many there have been, taken or not."""
        return self.impact_total + int(self.record["impact_count"])

    def take_impacts(self) -> Any:
        """The impacts since the last call."""
        self._collect_impacts()
        rows, self._impacts = self._impacts, bytearray()
        return np.frombuffer(rows, engine.Impact.dtype)

    @property
    def tick(self) -> int:
        """The number of ticks begun."""
        return int(self.record["tick"])

    @property
    def running(self) -> bool:
        return self._memory[_OUTCOME] == engine.RUNNING

    @property
    def outcome(self) -> str:
        return engine.OUTCOMES[self._memory[_OUTCOME]]

    @property
    def state(self) -> State:
        return trusted_state(_body_in(self._memory, _BODY_OFFSET), self.scenario.ball.radius)
