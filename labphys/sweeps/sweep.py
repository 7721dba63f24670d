"""Many runs as one table."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..boards import plane
from ..boards.board import Board
from ..checks import InputError
from ..engine.types import OUTCOMES, REGIMES
from ..materials.properties import Surface
from ..materials.registry import ball_from, material_from
from ..runs.run import Run, perform
from ..runs.tables import LOSSES
from ..runs.tables import UNITS as RUN_UNITS
from ..simulation.scenario import NUMBERS, Scenario, differing_values
from ..simulation.script import Script, Tilt, checked_script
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
    **{f"final_{axis}": "m" for axis in "xyz"},
    "final_speed": "m/s",
    "final_regime": "",
    "share_sliding": "",
    "share_airborne": "",
    "impacts": "",
    **{f"loss_{loss}": "J" for loss in LOSSES},
    "mass": "kg",
    "radius": "m",
}
_START = {
    f"start_{name}": RUN_UNITS["samples"][name]
    for name in ["x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz"]
}
UNITS = {name: unit for name, (_, _, unit) in NUMBERS.items()}
UNITS |= RESULTS | _START | {"tilt_x": "deg", "tilt_y": "deg"}


def sweep(
    scenarios: Scenario | Iterable[Scenario],
    vary: Mapping[str, Iterable[Any]] | None = None,
    tilt: Tilt | None = None,
    duration: float | None = None,
    start: State | None = None,
    substeps: int | None = None,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run each scenario with every combination of the values in `vary`, and give a row for each.

    `vary` takes the names of `Scenario.vary`, "tilt" and "start". The work goes to all usable
    cores, to `threads` of them, or to `executor`. `lp.rerun` turns a row back into its run.
    """
    bases = _listed("scenarios", [scenarios] if isinstance(scenarios, Scenario) else scenarios)
    for base in bases:
        checks.instance("Each scenario", base, Scenario, "lp.Scenario()")
    vary = checks.instance("vary", {} if vary is None else vary, Mapping, '{"floor.e": [0.2, 0.8]}')  # type: ignore[type-abstract]
    axes = {name: _listed(f"vary[{name!r}]", values) for name, values in vary.items()}
    if "ball" in axes:  # Another process would not know the user's own by name.
        axes["ball"] = [ball_from(ball) for ball in axes["ball"]]
    for role in axes.keys() & {"floor", "wall"}:
        axes[role] = [
            each if isinstance(each, Surface) else material_from(each, role) for each in axes[role]
        ]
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

    orders = list(itertools.product(axes.pop("tilt", [tilt]), axes.pop("start", [start])))

    @cache
    def scripts(board: Board) -> list[Script]:
        return [checked_script(board, each, duration, begun, substeps) for each, begun in orders]

    names, grid, cases = tuple(axes), list(itertools.product(*axes.values())), []
    has_setups = any(getattr(b, "setup", None) for b in axes.get("board", [s.board for s in bases]))
    for base, values in itertools.product(bases, grid):
        board = base.vary(dict(zip(names, values, strict=True))).board if has_setups else plane()
        cases += [Case(base, names, values, script) for script in scripts(board)]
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
        **{f"final_{axis}": last["body"]["position"][:, i] for i, axis in enumerate("xyz")},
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
    return columns | _start_columns(cases)


def _start_columns(cases: Sequence[Case]) -> dict[str, list[Any]]:
    """The parts of the start that differ between rows. One that a row leaves open is NaN there."""

    def parts(start: State) -> list[float]:
        vectors = (
            start.position or (),
            start.velocity,
            () if isinstance(start.spin, str) else start.spin,
        )
        return [part for vector in vectors for part in (*vector, math.nan, math.nan, math.nan)[:3]]

    starts = {id(case.script.start): case.script.start for case in cases}
    table = pd.DataFrame(map(parts, starts.values()), list(starts), list(_START))
    differing = table.loc[:, table.nunique(dropna=False) > 1]
    rows = differing.loc[[id(case.script.start) for case in cases]] if differing.size else differing
    return {str(name): column.tolist() for name, column in rows.items()}


def _chosen(cases: Sequence[Case], bases: list[Scenario], role: str) -> list[Any]:
    """What each case was given as its ball, floor, wall or board, apart from any tuning."""
    if role in cases[0].names:
        index = cases[0].names.index(role)
        return [case.values[index] for case in cases]

    def own(s: Scenario) -> Any:
        part = getattr(s.untuned(), role)
        return (
            part.base if role == "board" else part if role == "ball" else part.material or part.name
        )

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
