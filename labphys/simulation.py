"""Running a scenario from a script."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks
from .autopilot import Autopilot
from .checks import InputError
from .engine.state import Sample
from .engine.tolerances import SUBSTEPS, TICK_RATE
from .motion import Motion
from .run import Run
from .scenario import Scenario, checked_scenario
from .state import State
from .tables import columns_of
from .tilts import MOST_SUBSTEPS, Tilts, checked_duration, checked_pair, checked_rows

Controller = Callable[[float, State], ArrayLike]
Tilt = ArrayLike | Controller | Autopilot
_REST = State()
_DEFAULT_DURATION = 10.0  # s
_AUTOPILOT_DURATION = 300.0  # s


class Script(NamedTuple):
    """The checked arguments of `simulate`, apart from the scenario."""

    tilt: tuple[float, float] | NDArray[np.float64] | Controller | Autopilot
    duration: float
    ticks: int
    start: State
    substeps: int


def simulate(
    scenario: Scenario,
    tilt: Tilt = (0.0, 0.0),
    duration: float | None = None,
    start: State | None = None,
    substeps: int | None = None,
) -> Run:
    """Run `scenario` until the ball reaches the goal, is lost, or `duration` seconds pass.

    `tilt` is a pair of degrees, an (n, 2) array with a row for each 1/240 s tick, a function
    `(t, state) -> pair`, or an `Autopilot`. `duration` defaults to an array's length, to 300 s
    for the autopilot, and otherwise to 10 s. `substeps` is the steps a tick, 4 by default.
    """
    return perform(checked_scenario(scenario), checked_script(tilt, duration, start, substeps))


def checked_script(tilt: Any, duration: Any, start: Any, substeps: Any) -> Script:
    start = _REST if start is None else start
    checks.instance("start", start, State, "lp.State(position=(0.1, 0.1))")
    if isinstance(tilt, Tilts):
        duration = tilt.duration if duration is None else duration
        substeps = tilt.substeps if substeps is None else substeps
    substeps = SUBSTEPS if substeps is None else substeps
    substeps = checks.whole_number("substeps", substeps, 1, MOST_SUBSTEPS)

    usual = _DEFAULT_DURATION
    if isinstance(tilt, Autopilot):
        usual = _AUTOPILOT_DURATION
    elif tilt is Autopilot:
        raise InputError("tilt is the class Autopilot. Add brackets: lp.Autopilot().")
    elif _is_table(tilt):
        tilt = checked_rows(tilt)
        usual = len(tilt) / TICK_RATE
    elif not callable(tilt):
        tilt = checked_pair(tilt)
    duration, ticks = checked_duration(usual if duration is None else duration)
    if isinstance(tilt, np.ndarray) and ticks > len(tilt):
        raise InputError(
            f"duration is {duration:g} s, but the {len(tilt):,} rows of tilt last {usual:g} s. "
            f"Leave duration out, or give {TICK_RATE} rows a second."
        )
    return Script(tilt, duration, ticks, start, substeps)


def _is_table(tilt: Any) -> bool:
    if isinstance(tilt, list | tuple):
        return len(tilt) > 0 and isinstance(tilt[0], list | tuple | np.ndarray)
    return getattr(tilt, "ndim", 0) > 1


def begin(scenario: Scenario, script: Script) -> Motion:
    """Place the ball and plan any route. This is where a script and a scenario can disagree."""
    motion = Motion(scenario, script.start, script.substeps, script.duration)
    if isinstance(script.tilt, Autopilot):
        script.tilt.take_over(motion)
    return motion


def drive(motion: Motion, script: Script, samples: Any) -> NDArray[np.float64]:
    """Take `motion` to its end, and return the tilts, which may have unused rows after it."""
    tilts = script.tilt if isinstance(script.tilt, np.ndarray) else np.empty((script.ticks, 2))
    if isinstance(script.tilt, tuple):
        tilts[:, 0], tilts[:, 1] = script.tilt
    if callable(script.tilt):
        _consult(script.tilt, motion, tilts, samples)
    motion.advance(tilts, samples, 0, script.ticks)
    return tilts


def _consult(controller: Controller, motion: Motion, tilts: Any, samples: Any) -> None:
    for tick in range(len(tilts)):
        answer = controller(tick / TICK_RATE, motion.state)
        try:
            tilts[tick, 0], tilts[tick, 1] = checked_pair(answer)
        except InputError as error:
            raise InputError(f"The tilt function at t = {tick / TICK_RATE:g} s: {error}") from None
        motion.advance(tilts, samples, 0, tick + 1)
        if not motion.running:
            break


def perform(scenario: Scenario, script: Script) -> Run:
    motion = begin(scenario, script)
    # Pages that a short run never reaches cost no memory, and are given back below.
    samples = np.empty(script.ticks + 1, Sample.dtype)
    tilts = drive(motion, script, samples)[: motion.tick].copy()
    samples.resize(motion.tick + 1, refcheck=False)
    if script.ticks == 0:
        samples = first_row(scenario, script.start, script.tilt)
    outcome, duration = "timeout" if motion.running else motion.outcome, float(samples["t"][-1])
    return Run(
        scenario=scenario,
        start=script.start,
        tilts=Tilts.of(tilts, duration if outcome == "timeout" else None, script.substeps),
        substeps=script.substeps,
        outcome=outcome,
        duration=duration,
        assisted=isinstance(script.tilt, Autopilot),
        columns=partial(columns_of, samples, motion.take_impacts(), scenario.ball),
    )


def first_row(scenario: Scenario, start: State, tilt: Any = None) -> Any:
    """The sample at t = 0. Its forces are only known once a step has been tried."""
    samples = np.empty(2, Sample.dtype)
    tilts = np.array([tilt if isinstance(tilt, tuple) else (0.0, 0.0)])
    Motion(scenario, start, SUBSTEPS, 1.0).advance(tilts, samples, 0, 1)
    return samples[:1]
