"""`labphys run` and `labphys sweep`: scripted jobs from a shell, to CSV and an HTML report."""

import html
import itertools
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from .. import boards, checks, files
from ..boards.board import load_board
from ..checks import InputError
from ..control.autopilot import Autopilot
from ..materials import registry
from ..materials.parameters import BALLS, FLOORS, WALLS
from ..plot import html as pages
from ..plot import runs as run_figures
from ..plot import sweeps as sweep_figures
from ..plot.paths import path as path_figure
from ..plot.scenes import scene
from ..plot.style import Spec
from ..runs.run import Run
from ..runs.simulate import simulate
from ..runs.tables import as_text, with_unit
from ..simulation import provenance
from ..simulation.scenario import Scenario
from ..simulation.state import State
from ..sweeps import sweep as sweeps

_REPORTED_ROWS = 500
_EVERY = {"ball": BALLS, "floor": FLOORS, "wall": WALLS}


def _value(name: str, text: str) -> Any:
    """A word from the command line, as `Scenario.vary` takes it."""
    is_file = text.lower().endswith(".json")
    if name == "board" and is_file:
        return load_board(text)
    if name == "board":
        return boards.READY_MADE[checks.choice("board", text, boards.READY_MADE)]()
    if name in _EVERY:
        load = registry.load_ball if name == "ball" else registry.load_material
        return load(text) if is_file else text
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{name} must be a number, not {text!r}.") from None


def _assignments(texts: list[str]) -> dict[str, str]:
    assigned: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise InputError(f"{text!r} has no value. Write it as NAME=VALUE, such as floor.e=0.5.")
        if name in assigned:
            raise InputError(f"{name} is given twice. For several values, use --vary {name}=A,B.")
        assigned[name] = value
    return assigned


def _values(name: str, text: str) -> list[Any]:
    if text == "all" and name in _EVERY:
        return list(_EVERY[name])
    if text.count(":") == 2:
        first, last, count = (_value(name, part) for part in text.split(":"))
        checks.number(f"The count in {name}={text}", count, 1, sweeps.MOST_RUNS)
        return list(np.linspace(first, last, round(count)))
    return [_value(name, part.strip()) for part in text.split(",")]


def _materials(options: Namespace) -> Scenario:
    return Scenario(*(_value(name, getattr(options, name)) for name in sweeps.MATERIALS))


def _settings(options: Namespace) -> dict[str, Any]:
    named = {name: _value(name, text) for name, text in _assignments(options.set).items()}
    return {"without": options.without} | named


def _grid(options: Namespace) -> dict[str, Iterable[Any]]:
    """The settings are in the grid too, so that they hold for every material that is varied."""
    varied = _assignments(options.vary).items()
    grid: dict[str, Iterable[Any]] = {name: _values(name, text) for name, text in varied}
    if "tilt" in grid:
        raise InputError("A tilt is two angles. Vary tilt_x, tilt_y or both.")
    if "tilt_x" in grid or "tilt_y" in grid:
        if options.autopilot:
            raise InputError("The autopilot chooses the tilt, so it cannot be varied too.")
        held = options.tilt or (0, 0)
        x, y = grid.pop("tilt_x", held[:1]), grid.pop("tilt_y", held[1:])
        grid["tilt"] = itertools.product(x, y)
    return grid | {name: [value] for name, value in _settings(options).items() if name not in grid}


def _script(options: Namespace) -> dict[str, Any]:
    given = {"position": options.position, "velocity": options.velocity, "spin": options.spin}
    start = {key: value for key, value in given.items() if value is not None}
    return {
        "tilt": Autopilot() if options.autopilot else options.tilt,
        "duration": options.duration,
        "start": State(**start) if start else None,
    }


def _targets(options: Namespace, *endings: str) -> list[Path]:
    """The files to write, checked before any work is done."""
    paths = [Path(f"{options.out}{ending}").expanduser() for ending in endings]
    for path in paths:
        files.checked_target(path)
        if path.exists() and not options.force:
            raise InputError(f"{path} exists. Choose another name with --out, or add --force.")
    return paths


def _write(path: Path, write: Callable[[BinaryIO], object]) -> None:
    with files.replacing(path) as file:
        write(file)
    print(f"Wrote {path}")


def _report(path: Path, title: str, parts: list[str]) -> None:
    body = f"<h1>{html.escape(title)}</h1>" + "".join(parts)
    _write(path, lambda file: file.write(pages.page(title, body)))


def _pictures(result: Run) -> list[Spec]:
    """The path, from where it shows best on apparatus, and in space if that has any height."""
    board = result.scenario.board
    path = path_figure(result, "auto" if board.shapes else "top")
    return [path, scene(result)] if any(e.build == "sheet" for e in board.shapes) else [path]


def run(options: Namespace) -> None:
    csv, report, whole = _targets(options, ".csv", ".html", ".labphys")
    result = simulate(_materials(options).vary(_settings(options)), **_script(options))
    title = repr(result).strip("<>")
    print(title)
    _write(csv, result.to_csv)
    _write(whole, result.save)
    makers = run_figures.energy, run_figures.slip, run_figures.restitution
    figures = [*_pictures(result), *(make(result) for make in makers)]
    values = pages.table_html(provenance.HEADERS, provenance.rows(result.scenario))
    _report(report, title, [*map(pages.figure_html, figures), values])


def sweep(options: Namespace) -> None:
    csv, report = _targets(options, ".csv", ".html")
    s, grid = _materials(options), _grid(options)
    table = sweeps.sweep(s, grid, threads=options.threads, **_script(options))
    parts = []
    for value in ("time", "distance", "top_speed"):
        with suppress(InputError):  # Too many lines or cells to draw. The table has them all.
            parts.append(pages.figure_html(sweep_figures.compare(table, value)))
    plain = table.drop(columns="case")
    plain.columns = [with_unit(name, sweeps.UNITS.get(name)) for name in plain.columns]
    rows = [
        [f"{cell:.4g}" if isinstance(cell, float) else cell for cell in row]
        for row in plain.head(_REPORTED_ROWS).to_numpy(object)
    ]
    parts.append(f"<p>The first {len(rows):,} of {len(plain):,} rows.</p>")
    parts.append(pages.table_html(list(plain.columns), rows))
    for name in sweeps.MATERIALS:
        plain[name] = plain[name].map(as_text)
    _write(csv, lambda file: plain.to_csv(file, index=False))
    _report(report, f"A sweep of {len(table):,} runs", parts)
