"""Bringing back a run that was kept, in a file or as its tilts alone."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from .. import files
from ..engine.tolerances import TICK_RATE
from ..simulation.scenario import Scenario
from ..simulation.state import State
from ..simulation.tilts import Tilts
from . import run_file
from .run import Run, replayed
from .tables import Columns


class Recomputed:
    """A run's `columns`, from its tilts. Only the latest such run's rows stay in memory."""

    def __init__(self, scenario: Scenario, start: State, tilts: Tilts) -> None:
        self.scenario, self.start, self.tilts = scenario, start, tilts

    def __call__(self, table: str) -> Columns:
        return _columns(self)(table)


@lru_cache(maxsize=1)
def _columns(what: Recomputed) -> Callable[[str], Columns]:
    return replayed(what.scenario, what.start, what.tilts).columns


def load(source: files.Source) -> Run:
    """Open a saved run, from a path, bytes or a binary file. It shows its stored results.

    A file without results is replayed, with a warning if that does not end as it was recorded to.
    """
    stored = run_file.read(source)
    has_results = stored.setdefault("columns", None) is not None
    run = Run(**stored)
    if not has_results:
        again = run.replay()
        run = replace(run, columns=again.columns, note=_disagreement(run, again))
    if run.note:
        warnings.warn(f"{files.source_name(source)}: {run.note}", stacklevel=2)
    return run


def _disagreement(recorded: Run, again: Run) -> str:
    in_step = abs(again.duration - recorded.duration) <= 1 / TICK_RATE
    if again.outcome == recorded.outcome and in_step:
        return ""
    return (
        f"It was saved without its results, as {recorded.ending}. The tables come from replaying "
        f"its tilts on this version's engine, which gives {again.ending}."
    )
