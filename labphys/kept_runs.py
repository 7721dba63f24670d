"""Bringing back a run that was kept, in a file or as its tilts alone."""

from collections.abc import Callable
from functools import lru_cache

from . import files, run_file
from .run import Run
from .scenario import Scenario
from .simulation import simulate
from .state import State
from .tables import Columns
from .tilts import Tilts


class Recomputed:
    """A run's `columns`, from its tilts. Only the latest such run's rows stay in memory."""

    def __init__(self, scenario: Scenario, start: State, tilts: Tilts) -> None:
        self.scenario, self.start, self.tilts = scenario, start, tilts

    def __call__(self, table: str) -> Columns:
        return _replayed(self)(table)


@lru_cache(maxsize=1)
def _replayed(what: Recomputed) -> Callable[[str], Columns]:
    return simulate(what.scenario, what.tilts, start=what.start).columns


def load(source: files.Source) -> Run:
    """Open a saved run, from a path, bytes or a binary file. It shows its stored results."""
    run = run_file.read(source)
    run.setdefault("columns", Recomputed(run["scenario"], run["start"], run["tilts"]))
    return Run(**run)
