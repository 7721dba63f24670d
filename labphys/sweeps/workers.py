"""Running many cases, on threads or on any executor, to a few numbers each."""

import math
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..boards.board import Board
from ..checks import InputError
from ..engine.jit.records import Record
from ..engine.types import Sample, Tally
from ..simulation.scenario import Scenario
from ..simulation.script import Script, begin, drive, is_pilot

_TICKS_PER_CHUNK = 100_000  # About 0.1 s of work, so that progress shows and Stop acts promptly.
_SET_UP = 100  # A run's set-up, in ticks' worth of time.
_CHUNKS_PER_WORKER = 16  # Runs end at different times. Small chunks keep every worker busy.


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Case:
    """What `lp.rerun` needs to repeat one row. The rows of a grid share their base."""

    base: Scenario
    names: tuple[str, ...]
    values: tuple[Any, ...]
    script: Script

    @property
    def scenario(self) -> Scenario:
        changes = dict(zip(self.names, self.values, strict=True))
        return self.base.vary(changes) if changes else self.base

    @property
    def board(self) -> Board:
        """The board as it was given, which is quicker to find than the scenario."""
        is_varied = "board" in self.names
        return self.values[self.names.index("board")] if is_varied else self.base.board

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Case)
            and (self.scenario, self.script[1:]) == (other.scenario, other.script[1:])
            and np.array_equal(self.script.tilt, other.script.tilt)  # type: ignore[arg-type]
        )

    def __hash__(self) -> int:
        return hash((self.scenario, self.script[1:]))

    def __repr__(self) -> str:
        return "<case>"


class Summary(Record):
    last: Sample
    tally: Tally
    outcome: int
    ticks: int
    impacts: int
    mass: float
    radius: float


def checked_scenarios(cases: Sequence[Case]) -> Iterator[Scenario]:
    """Each case's scenario. A case that could not run is refused."""
    placed = set()
    for row, case in enumerate(cases):
        try:
            s = case.scenario
            placing = s.board, s.ball.radius, id(case.script.start)
            if placing not in placed or is_pilot(case.script.tilt):
                begin(s, case.script)
                placed.add(placing)
        except InputError as error:
            raise type(error)(f"Row {row} of the sweep ({case.base.label}): {error}") from None
        yield s


def summarise(cases: Sequence[Case], stop: threading.Event | None = None) -> Any:
    summaries, last = Summary.zeros(len(cases)), Sample.zeros(1)
    for row, case in enumerate(cases):
        if stop and stop.is_set():
            break
        s = case.scenario
        session, script = begin(s, case.script)
        drive(session, script, last)
        record = session.record
        summaries[row] = Summary.row(
            last=last[0],
            tally=record["tally"],
            outcome=record["outcome"],
            ticks=record["tick"],
            impacts=session.impact_count,
            mass=s.ball.mass,
            radius=s.ball.radius,
        )
    return summaries


def usable_cores() -> int:
    """The cores that this process may really use, within a container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


def run_all(
    cases: Sequence[Case], threads: int | None, executor: Executor | None, progress: bool
) -> Any:
    """A `Summary` for each case, in order."""
    from tqdm.auto import tqdm

    # A Python controller holds the interpreter, and may keep state from call to call.
    workers = 1 if any(callable(case.script.tilt) for case in cases) else threads or usable_cores()
    longest = max(case.script.ticks for case in cases) + _SET_UP
    size = math.ceil(min(_TICKS_PER_CHUNK / longest, len(cases) / (workers * _CHUNKS_PER_WORKER)))
    summaries, stop, futures = Summary.zeros(len(cases)), threading.Event(), {}
    bar = tqdm(total=len(cases), unit="run", delay=1.5, leave=False, disable=not progress)
    with ThreadPoolExecutor(workers) as own, bar:
        try:
            for first in range(0, len(cases), size):
                rows = slice(first, first + size)
                if executor is None:
                    futures[own.submit(summarise, cases[rows], stop)] = rows
                else:
                    futures[executor.submit(summarise, cases[rows])] = rows
            for future in as_completed(futures):
                rows = futures.pop(future)
                summaries[rows] = future.result()
                bar.update(len(summaries[rows]))
        finally:
            stop.set()
            for future in futures:
                future.cancel()
    return summaries
