"""Many runs as one table."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..checks import InputError
from ..engine.types import OUTCOMES, REGIMES
from ..materials.registry import ball_from
from ..runs.run import Run, perform
from ..runs.tables import LOSSES
from ..simulation.scenario import NUMBERS, Scenario, differing_values
from ..simulation.script import Tilt, checked_script
from ..simulation.state import State
from . import workers
from .workers import Case

MOST_RUNS = 2_000_000
MATERIALS = ("ball", "floor", "wall", "board")
RESULTS = {
    "outcome": "",
    "time": "s",
    "distance": "m",
    "top_speed": "m/s",
    "final_speed": "m/s",
    "final_regime": "",
    "share_sliding": "",
    "share_airborne": "",
    "impacts": "",
    **{f"loss_{loss}": "J" for loss in LOSSES},
    "mass": "kg",
    "radius": "m",
}
UNITS = {name: unit for name, (_, _, unit) in NUMBERS.items()}
UNITS |= RESULTS | {"tilt_x": "deg", "tilt_y": "deg"}


def sweep(
    scenarios: Scenario | Iterable[Scenario],
    vary: Mapping[str, Iterable[Any]] | None = None,
    tilt: Tilt = (0.0, 0.0),
    duration: float | None = None,
    start: State | None = None,
    substeps: int | None = None,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run each scenario with every combination of the values in `vary`, and give a row for each.

    `vary` takes the names of `Scenario.vary`, and "tilt". The work goes to all usable cores, to
    `threads` of them, or to `executor`. `lp.rerun` turns a row back into its run.
    """
    bases = _listed("scenarios", [scenarios] if isinstance(scenarios, Scenario) else scenarios)
    for base in bases:
        checks.instance("Each scenario", base, Scenario, "lp.Scenario()")
    vary = checks.instance("vary", {} if vary is None else vary, Mapping, '{"floor.e": [0.2, 0.8]}')  # type: ignore[type-abstract]
    axes = {name: _listed(f"vary[{name!r}]", values) for name, values in vary.items()}
    if "ball" in axes:  # Another process would not know the user's own balls by name.
        axes["ball"] = [ball_from(ball) for ball in axes["ball"]]
    count = len(bases) * math.prod(map(len, axes.values()))
    if count > MOST_RUNS:
        raise InputError(
            f"This sweep has {count:,} runs, and the limit is {MOST_RUNS:,}. Split it."
        )
    if threads is not None:
        checks.whole_number("threads", threads, 1, 1024)
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            "executor must be a concurrent.futures.Executor. Dask's is client.get_executor()."
        )

    scripts = [checked_script(each, duration, start, substeps) for each in axes.pop("tilt", [tilt])]
    names, grid = tuple(axes), list(itertools.product(*axes.values()))
    combined = itertools.product(bases, grid, scripts)
    cases = [Case(base, names, values, script) for base, values, script in combined]
    return tabulate(cases, threads, executor, progress)


def _listed(name: str, values: Any) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list, not {checks.shown(values)}. Put it in brackets.")
    listed = list(itertools.islice(values, MOST_RUNS + 1))
    if not listed:
        raise InputError(f"{name} is empty. Give at least one.")
    return listed


def tabulate(
    cases: Sequence[Case],
    threads: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    settings = _settings(cases)
    rows = workers.run_all(cases, threads, executor, progress)
    last, tally, ticks = rows["last"], rows["tally"], rows["ticks"].clip(1)
    results = {
        "outcome": np.array(["timeout", *OUTCOMES[1:]], object)[rows["outcome"]],
        "time": last["t"],
        "distance": tally["distance"],
        "top_speed": tally["top_speed"],
        "final_speed": np.linalg.norm(last["body"]["velocity"], axis=1),
        "final_regime": np.array(REGIMES, object)[last["regime"]],
        "share_sliding": tally["sliding"] / ticks,
        "share_airborne": tally["airborne"] / ticks,
        "impacts": rows["impacts"],
        **{f"loss_{loss}": rows["mass"] * last["ledger"][loss] for loss in LOSSES},
        "mass": rows["mass"],
        "radius": rows["radius"],
    }
    return pd.DataFrame(settings | results | {"case": np.fromiter(cases, object, len(cases))})


def _settings(cases: Sequence[Case]) -> dict[str, list[Any]]:
    """The materials, the varied values, and each tuned value that is not the same in every base."""
    bases = list({id(case.base): case.base for case in cases}.values())
    tuned = differing_values(bases)
    numbers = list(dict.fromkeys([*(name for name in cases[0].names if name in NUMBERS), *tuned]))
    rows = [
        (s.ball.name, s.floor.name, s.wall.name, s.board.name, *map(s.value, numbers))
        for s in workers.checked_scenarios(cases)
    ]
    columns = dict(zip([*MATERIALS, *numbers], map(list, zip(*rows, strict=True)), strict=True))
    for role in MATERIALS:
        columns[role] = _told_apart(columns[role], _chosen(cases, bases, role))
    tilts: list[Any] = [case.script.tilt for case in cases]
    if all(isinstance(tilt, tuple) for tilt in tilts):
        columns["tilt_x"], columns["tilt_y"] = map(list, zip(*tilts, strict=True))
    elif len(numbered := dict.fromkeys(map(id, tilts))) > 1:
        order = {key: index for index, key in enumerate(numbered)}
        columns["tilt"] = [order[id(tilt)] for tilt in tilts]
    return columns


def _chosen(cases: Sequence[Case], bases: list[Scenario], role: str) -> list[Any]:
    """What each case was given as its ball, floor, wall or board, apart from any tuning."""
    if role in cases[0].names:
        index = cases[0].names.index(role)
        return [case.values[index] for case in cases]

    def own(s: Scenario) -> Any:
        part = getattr(s.untuned(), role)
        return part.base if role == "board" else part if role == "ball" else part.name

    owned = {id(base): own(base) for base in bases}
    return [owned[id(case.base)] for case in cases]


def _told_apart(names: list[str], things: list[Any]) -> list[str]:
    """The names, with a number after each that a different thing has already taken."""
    sharing: dict[str, list[Any]] = {}
    labels: dict[int, str] = {}
    for name, thing in zip(names, things, strict=True):
        if id(thing) not in labels:
            others = sharing.setdefault(name, [])
            others += [] if thing in others else [thing]
            labels[id(thing)] = checks.numbered(name, others.index(thing) + 1)
    return [labels[id(thing)] for thing in things]


def rerun(row: Any) -> Run:
    """The full run of one row of a sweep, such as `table.iloc[0]`."""
    if isinstance(row, pd.DataFrame):
        if len(row) != 1:
            raise InputError(
                f"rerun takes one row, and this table has {len(row)}. Pick one with .iloc[0]."
            )
        row = row.iloc[0]
    case = row.get("case") if isinstance(row, Mapping) else getattr(row, "case", None)
    if not isinstance(case, Case):
        raise InputError(
            'rerun needs a row of lp.sweep with its "case" column, which a CSV file does not keep.'
        )
    return perform(case.scenario, case.script)
