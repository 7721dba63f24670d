"""One finished run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, TextIO

import numpy as np

from .. import checks, files
from ..engine.types import Sample
from ..simulation.scenario import Scenario
from ..simulation.script import Script, begin, checked_script, drive, is_pilot
from ..simulation.state import State, trusted_state
from ..simulation.tilts import Tilts
from . import run_file
from .tables import UNITS, Columns, columns_of, csv_text, spelt_out

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What a ball did.

    `outcome` is "goal", "hole", "edge", "timeout" or "stopped", and `duration` is when that came.
    `assisted` marks a run that the autopilot steered, that was played in slow motion, or that
    carried on from another. `note` says if the tables do not end as the run was recorded to.
    """

    scenario: Scenario
    start: State
    tilts: Tilts
    substeps: int
    outcome: str
    duration: float
    assisted: bool
    columns: Callable[[str], Columns]
    note: str = ""

    @property
    def tuned(self) -> bool:
        """Whether any value differed from the materials' own."""
        return self.scenario.tuned

    @cached_property
    def samples(self) -> "pd.DataFrame":
        """Position, motion and contact forces: a row a tick, and one at the end."""
        return self._frame("samples")

    @cached_property
    def energy(self) -> "pd.DataFrame":
        """The energy ledger in joules, at the times of `samples`."""
        return self._frame("energy")

    @cached_property
    def impacts(self) -> "pd.DataFrame":
        """A row for each impact. Speeds are along the normal."""
        return self._frame("impacts")

    def _frame(self, table: str) -> "pd.DataFrame":
        import pandas as pd  # Late, because a script that never asks should not wait for it.

        return pd.DataFrame(spelt_out(self.columns(table), self.scenario))

    @property
    def end(self) -> State:
        """Where it ended, to start another run from."""
        last = self.columns("samples")
        keys = "x y z vx vy vz wx wy wz qw qx qy qz"
        return trusted_state(float(last[key][-1]) for key in keys.split())

    def replay(self) -> "Run":
        """The same run computed again, from its start and its tilts."""
        again = replayed(self.scenario, self.start, self.tilts)
        was_left = self.outcome == "stopped" and again.outcome == "timeout"
        outcome = self.outcome if was_left else again.outcome
        return replace(again, start=self.start, outcome=outcome, assisted=self.assisted)

    def save(self, path: files.Target, results: run_file.Results = True) -> None:
        """Write the run to one file, for `lp.load`.

        `results="compact"` rounds the tables to a millionth of each column's range, in a far
        smaller file. `results=False` leaves them out, to be computed again when it is opened.
        """
        with files.replacing(path) as file:
            run_file.write(file, vars(self), results)

    def to_csv(self, path: files.Target | TextIO, table: str = "samples") -> None:
        """Write "samples" (with the energy beside them), "energy" or "impacts", with units."""
        table = checks.choice("table", table, UNITS)
        columns, units = self.columns(table), UNITS[table]
        if table == "samples":
            columns, units = columns | self.columns("energy"), units | UNITS["energy"]
        files.write_text(path, csv_text(spelt_out(columns, self.scenario), units))

    @property
    def ending(self) -> str:
        """Such as "goal after 12.30 s"."""
        return f"{self.outcome} after {self.duration:.2f} s"

    def __repr__(self) -> str:
        marks = [mark for mark in ("tuned", "assisted") if getattr(self, mark)]
        words = ", ".join([self.scenario.label, *marks, self.ending])
        return f"<Run: {words}. {self.note}>" if self.note else f"<Run: {words}>"


def perform(scenario: Scenario, script: Script) -> Run:
    session, script = begin(scenario, script)
    # Pages that a short run never reaches cost no memory, and are given back below.
    samples = np.empty(script.ticks + 1, Sample.dtype)
    tilts = drive(session, script, samples)
    if session.tick < len(tilts):
        tilts = tilts[: session.tick].copy()
    samples.resize(session.tick + 1, refcheck=False)
    outcome, duration = "timeout" if session.running else session.outcome, float(samples["t"][-1])
    return Run(
        scenario=scenario,
        start=script.start,
        tilts=Tilts.of(tilts, duration if outcome == "timeout" else None, script.substeps),
        substeps=script.substeps,
        outcome=outcome,
        duration=duration,
        assisted=is_pilot(script.tilt),
        columns=partial(columns_of, samples, session.take_impacts(), scenario.ball),
    )


def replayed(scenario: Scenario, start: State, tilts: Tilts) -> Run:
    start = replace(start, position=start.position or scenario.board.start)
    return perform(scenario, checked_script(scenario.board, tilts, None, start, None))
