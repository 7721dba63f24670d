"""One finished run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from . import checks, files, run_file
from .scenario import Scenario
from .state import State
from .tables import UNITS, Columns, spelt_out, write_csv
from .tilts import Tilts

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What a ball did. `lp.simulate(run.scenario, tilt=run.tilts, start=run.start)` repeats it.

    `outcome` is "goal", "hole", "edge", "timeout" or "stopped", and `duration` is when that came.
    `assisted` marks a run that the autopilot steered, or that was played in slow motion.
    """

    scenario: Scenario
    start: State
    tilts: Tilts
    substeps: int
    outcome: str
    duration: float
    assisted: bool
    columns: Callable[[str], Columns]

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

        return pd.DataFrame(spelt_out(self.columns(table)))

    def save(self, path: files.Target, results: bool = True) -> None:
        """Write the run to one file, for `lp.load`.

        Without `results` the file is far smaller, and its tables are computed again when used.
        """
        with files.replacing(path) as file:
            run_file.write(file, vars(self), results)

    def to_csv(self, path: files.Target, table: str = "samples") -> None:
        """Write "samples" (with the energy beside them), "energy" or "impacts", with units."""
        table = checks.choice("table", table, UNITS)
        columns, units = self.columns(table), UNITS[table]
        if table == "samples":
            columns, units = columns | self.columns("energy"), units | UNITS["energy"]
        with files.replacing(path) as file:
            write_csv(file, columns, units)

    def __repr__(self) -> str:
        marks = ", tuned" * self.tuned + ", assisted" * self.assisted
        return f"<Run: {self.scenario.label}{marks}, {self.outcome} after {self.duration:.2f} s>"
