"""The .labphys file: a zip of one JSON header and plain little-endian columns. It holds no code."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from dataclasses import field, fields
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
import pydantic
from numpy.typing import NDArray

from .. import checks, files
from ..boards.board import board_from
from ..checks import InputError, Range, checked
from ..engine.tolerances import TICK_RATE
from ..engine.types import OUTCOMES
from ..materials.properties import Air, Ball, Sand, Surface
from ..simulation.scenario import NUMBERS, Scenario
from ..simulation.session import MOST_IMPACTS
from ..simulation.state import State
from ..simulation.tilts import LONGEST_RUN, MOST_SUBSTEPS, Tilts, checked_rows
from . import migrations
from .tables import UNITS, Columns, words

FORMAT = 2
Results = bool | Literal["compact"]
_COMPACT_BITS = 20
_HEADER = "run.json"
_MEGABYTES = 1000
_HEADER_BYTES = 10**7
_AS_THEY_ARE = "start", "substeps", "outcome", "duration", "assisted", "note"
_Seconds = Annotated[float, Range(0, LONGEST_RUN, "s")]


@checked
class _StoredScenario:
    ball: Ball
    floor: Surface
    wall: Surface
    rim: Surface
    board: dict[str, Any]
    air: Air
    sand: Sand
    gravity: Annotated[float, NUMBERS["gravity"]]
    bounce_cutoff: Annotated[float, NUMBERS["bounce_cutoff"]]
    others: tuple[Surface, ...] = ()
    switched_off: tuple[str, ...] = ()


@checked
class _Header:
    scenario: _StoredScenario
    start: State
    substeps: Annotated[int, pydantic.Field(ge=1, le=MOST_SUBSTEPS)]
    outcome: str
    duration: _Seconds
    assisted: bool
    ticks: Annotated[int, pydantic.Field(ge=0, le=LONGEST_RUN * TICK_RATE)]
    impacts: Annotated[int, pydantic.Field(ge=0, le=2 * MOST_IMPACTS)] | None  # None: no results.
    rows: Annotated[int, pydantic.Field(ge=1, le=LONGEST_RUN * TICK_RATE + 1)] | None = None
    own_values: dict[str, float] = field(default_factory=dict)  # Of the numbers that were tuned.
    steps: dict[str, float] = field(default_factory=dict)  # Of the columns that are rounded.
    note: str = ""


def _dtype(member: str) -> str:
    return "i1" if member.endswith(("/regime", "/surface")) else "<f8"


def _step(values: NDArray[np.float64]) -> float:
    """A power of two, so that rounding to it is the only error."""
    return math.ldexp(1.0, max(math.frexp(abs(values).max())[1] - _COMPACT_BITS, -1000))


def _squeezed(values: NDArray[np.float64], step: float) -> bytes:
    """Second differences of a smooth column are small, so most of their bytes' planes are empty."""
    counts = np.diff(np.round(values / step).astype("<i4"), 2, prepend=np.zeros(2, "<i4"))
    return (counts + 128).view("u1").reshape(-1, 4).T.tobytes()


def _unsqueezed(data: bytes, step: float) -> NDArray[np.float64]:
    counts = np.frombuffer(data, "u1").reshape(4, -1).T.copy().view("<i4").ravel() - 128
    return np.cumsum(counts.cumsum(), dtype=np.float64) * step


def write(file: BinaryIO, run: Mapping[str, Any], results: Results) -> None:
    """Write a run, given as its fields."""
    if results not in (True, False, "compact"):
        raise InputError(f'results is {checks.shown(results)}. Give True, False or "compact".')
    s: Scenario = run["scenario"]
    parts = {entry.name: getattr(s, entry.name) for entry in fields(_StoredScenario)}
    tables = {table: run["columns"](table) for table in UNITS if results}
    members = {f"{table}/{key}": tables[table][key] for table in tables for key in tables[table]}
    steps = {
        member: _step(values)
        for member, values in members.items()
        if results == "compact" and not member.startswith("impacts/")
        if not member.endswith(("/t", "/regime"))
    }
    header = {
        "format": FORMAT,
        "scenario": parts | {"board": s.board.document()},
        "own_values": {name: s.untuned().value(name) for name in s.tuning},
        **{key: run[key] for key in _AS_THEY_ARE},
        "ticks": len(run["tilts"]),
        "rows": len(tables["samples"]["t"]) if results else None,
        "impacts": len(tables["impacts"]["t"]) if results else None,
        "steps": steps,
    }
    # Doubles hardly compress, so the fastest level gets nearly all there is: the idle columns.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, data: bytes) -> None:
            # `open` gives every member one date, so that equal runs give equal files.
            with archive.open(name, "w") as member:
                member.write(data)

        add(_HEADER, json.dumps(files.document(header)).encode())
        add("tilts", run["tilts"].astype("<f8").tobytes())
        for member, values in members.items():
            if member in steps:
                add(member, _squeezed(values, steps[member]))
            else:
                add(member, values.astype(_dtype(member)).tobytes())


def read(source: files.Source) -> dict[str, Any]:
    """A run's fields, without `columns` if the file has no results."""
    name, data = files.source_name(source), files.read_bytes(source, _MEGABYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, name)
    except InputError:
        raise
    except files.ZIP_ERRORS as error:
        raise InputError(
            f"{name} is damaged, or is not a run saved by labphys ({error}). "
            "Save or download it again."
        ) from error


def _read(archive: zipfile.ZipFile, name: str) -> dict[str, Any]:
    with archive.open(_HEADER) as member:
        document = files.parse_json(member.read(_HEADER_BYTES), name)
    version = files.check_format(document, FORMAT, name)
    header = checks.from_document(_Header, document, name)
    parts = vars(header.scenario) | {"board": board_from(header.scenario.board, name)}
    s = Scenario.from_parts(**parts)
    if list(s.board.materials) != [surface.name for surface in s.others]:
        raise ValueError("its materials are not its board's")
    own_values = migrations.own_values_of_format_1(s) if version == 1 else header.own_values
    tilts = checked_rows(_column(archive, header, "tilts", 2 * header.ticks).reshape(-1, 2))
    outcome = checks.choice("outcome", header.outcome, OUTCOMES)
    cut_short = header.duration if outcome == "timeout" else None
    run = {key: getattr(header, key) for key in _AS_THEY_ARE} | {
        "scenario": s.tuned_from(own_values),
        "tilts": Tilts.of(tilts, cut_short, header.substeps),
        "outcome": outcome,
    }
    if header.impacts is None:
        return run
    tables: dict[str, Columns] = {}
    for table, units in UNITS.items():
        count = header.impacts if table == "impacts" else header.rows or header.ticks + 1
        keys = [key for key in units if version > 1 or key not in migrations.NOT_IN_FORMAT_1]
        tables[table] = {key: _column(archive, header, f"{table}/{key}", count) for key in keys}
    for key, known in words(s).items():
        if not all(np.isin(t[key], range(len(known))).all() for t in tables.values() if key in t):
            raise ValueError(f"{key} holds impossible values")
    if version == 1:
        tables = migrations.tables_of_format_1(tables, s)
    return run | {"columns": tables.__getitem__}


def _column(archive: zipfile.ZipFile, header: _Header, member: str, count: int) -> NDArray[Any]:
    step = header.steps.get(member)
    dtype = np.dtype("<i4" if step else _dtype(member))
    if archive.getinfo(member).file_size != count * dtype.itemsize:
        raise ValueError(f"{member} has the wrong length")
    data = archive.read(member)
    values = _unsqueezed(data, step) if step else np.frombuffer(data, dtype)
    if not np.isfinite(values).all():
        raise ValueError(f"{member} holds impossible values")
    return values
