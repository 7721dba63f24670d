"""What a scripted run is told to do, and taking a ball through it."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeGuard, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..boards.board import Board
from ..boards.setup import Setup
from ..checks import InputError
from ..engine.tolerances import SUBSTEPS, TICK_RATE
from ..engine.types import Sample
from .planar import check_can_be_steered, check_stayed_upright
from .scenario import Scenario
from .session import Session
from .state import State
from .tilts import LONGEST_RUN, MOST_SUBSTEPS, Tilts, checked_duration, checked_pair, checked_rows

_PLAIN = Setup()
_LISTS, _ROWS = (list, tuple), (list, tuple, np.ndarray)
_PILOTED_DURATION = 300.0  # s, or more if the route needs it.
_PATIENCE = 2.0  # A route gets this many times its planned duration.


class Pilot(Protocol):
    def take_over(self, session: Session) -> float:
        """Steer from now on. Returns how many seconds the plan takes."""


Controller = Callable[[float, State], ArrayLike]
Tilt = ArrayLike | Controller | Pilot


def is_pilot(tilt: Any) -> TypeGuard[Pilot]:
    return hasattr(tilt, "take_over")


class Script(NamedTuple):
    """The checked arguments of `simulate`, apart from the scenario."""

    tilt: tuple[float, float] | NDArray[np.float64] | Controller | Pilot
    duration: float
    ticks: int
    start: State
    substeps: int
    waits_for_goal: bool  # The duration may grow to suit the route.


class Clock(NamedTuple):
    """The part of a script that says how a run is stepped."""

    duration: float
    ticks: int
    substeps: int
    waits_for_goal: bool

    def script(self, tilt: Any, start: State) -> Script:
        return Script(tilt, self.duration, self.ticks, start, self.substeps, self.waits_for_goal)


@lru_cache(maxsize=16)
def usual_start(board: Board) -> State:
    setup = board.setup or _PLAIN
    position = (*board.start, setup.height) if setup.height else None
    return State(position, setup.velocity, setup.spin)


def usual_tilt(board: Board) -> tuple[float, float]:
    return (board.setup or _PLAIN).tilt


def checked_script(board: Board, tilt: Any, duration: Any, start: Any, substeps: Any) -> Script:
    """What is None comes from the board's setup."""
    start = usual_start(board) if start is None else checked_start(start)
    steering = checked_tilt(usual_tilt(board) if tilt is None else tilt)
    return checked_clock(board, tilt, duration, substeps).script(steering, start)


def checked_start(start: Any) -> State:
    return checks.instance("start", start, State, "lp.State(position=(0.1, 0.1))")


def checked_tilt(tilt: Any) -> Any:
    """A pair becomes a tuple of floats, and a table a private array."""
    if _is_table(tilt):
        return checked_rows(tilt)
    if isinstance(tilt, type):
        raise InputError(f"tilt is the class {tilt.__name__}. Add brackets: {tilt.__name__}().")
    return tilt if callable(tilt) or is_pilot(tilt) else checked_pair(tilt)


def timing_of(tilt: Any) -> Hashable:
    """All that `checked_clock` asks of a tilt."""
    if isinstance(tilt, Tilts):
        return tilt.shape, tilt.duration, tilt.substeps
    return (len(tilt),) if _is_table(tilt) else is_pilot(tilt)


def checked_clock(board: Board, tilt: Any, duration: Any, substeps: Any) -> Clock:
    """For a tilt as it was given, once it has been checked."""
    if isinstance(tilt, Tilts):
        duration = tilt.duration if duration is None else duration
        substeps = tilt.substeps if substeps is None else substeps
    substeps = SUBSTEPS if substeps is None else substeps
    substeps = checks.whole_number("substeps", substeps, 1, MOST_SUBSTEPS)

    usual, is_table = (board.setup or _PLAIN).duration, _is_table(tilt)
    waits_for_goal = is_pilot(tilt) and duration is None
    if is_pilot(tilt):
        usual = _PILOTED_DURATION
    elif is_table:
        usual = len(tilt) / TICK_RATE
    duration, ticks = checked_duration(usual if duration is None else duration)
    if is_table and ticks > len(tilt):
        raise InputError(
            f"duration is {duration:g} s, but the {len(tilt):,} rows of tilt last {usual:g} s. "
            f"Leave duration out, or give {TICK_RATE} rows a second."
        )
    return Clock(duration, ticks, substeps, waits_for_goal)


def _is_table(tilt: Any) -> bool:
    if isinstance(tilt, _LISTS):
        return len(tilt) > 0 and isinstance(tilt[0], _ROWS)
    return not callable(tilt) and getattr(tilt, "ndim", 0) > 1


def begin(scenario: Scenario, script: Script) -> tuple[Session, Script]:
    """Place the ball and plan any route. This is where a script and a scenario can disagree."""
    if is_pilot(script.tilt) or scenario.board.goal:
        check_can_be_steered(scenario.ball)
    session = Session(scenario, script.start, script.substeps, script.duration)
    needed = _PATIENCE * script.tilt.take_over(session) if is_pilot(script.tilt) else 0.0
    if script.waits_for_goal and needed > script.duration:
        longer = min(float(math.ceil(needed)), LONGEST_RUN)
        return begin(
            scenario,
            script._replace(
                duration=longer, ticks=checked_duration(longer)[1], waits_for_goal=False
            ),
        )
    return session, script


def drive(session: Session, script: Script, samples: Any) -> NDArray[np.float64]:
    """Take `session` to its end, and return the tilts, which may have unused rows after it."""
    tilts = script.tilt if isinstance(script.tilt, np.ndarray) else np.empty((script.ticks, 2))
    if isinstance(script.tilt, tuple):
        tilts[:, 0], tilts[:, 1] = script.tilt
    if callable(script.tilt):
        session.consult(script.tilt, tilts, samples)
    session.advance(tilts, samples, 0, script.ticks)
    s, world = session.scenario, cast("Any", session.world)
    check_stayed_upright(s, (script.start.position or s.board.start)[:2], world.simulation["body"])
    if script.ticks == 0:
        samples[:1] = first_row(s, script.start, script.tilt)
    return tilts


def first_row(scenario: Scenario, start: State, tilt: Any = None) -> Any:
    """The sample at t = 0. Its forces are only known once a step has been tried."""
    samples = np.empty(2, Sample.dtype)
    tilts = np.array([tilt if isinstance(tilt, tuple) else (0.0, 0.0)])
    Session(scenario, start, SUBSTEPS, 1.0).advance(tilts, samples, 0, 1)
    return samples[:1]
