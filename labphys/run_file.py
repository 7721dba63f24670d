"""The .labphys file: a zip of one JSON header and plain little-endian columns. It holds no code."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Any, BinaryIO

import numpy as np
import pydantic
from numpy.typing import NDArray

from . import checks, files
from .board import board_from
from .checks import InputError
from .engine.state import OUTCOMES
from .engine.tolerances import TICK_RATE
from .materials import Air, Ball, Sand, Surface
from .motion import MOST_IMPACTS
from .scenario import Scenario
from .state import State
from .tables import UNITS, WORDS
from .tilts import LONGEST_RUN, MOST_SUBSTEPS, Tilts, checked_rows

FORMAT = 1
_HEADER = "run.json"
_MEGABYTES = 1000
_HEADER_BYTES = 10**7
_Seconds = Annotated[float, pydantic.Field(ge=0, le=LONGEST_RUN)]


@dataclass(frozen=True)
class _StoredScenario:
    __pydantic_config__ = files.STRICT
    ball: Ball
    floor: Surface
    wall: Surface
    rim: Surface
    board: dict[str, Any]
    air: Air
    sand: Sand
    gravity: float
    bounce_cutoff: float


@dataclass(frozen=True)
class _Header:
    __pydantic_config__ = files.STRICT
    scenario: _StoredScenario
    start: State
    substeps: Annotated[int, pydantic.Field(ge=1, le=MOST_SUBSTEPS)]
    outcome: str
    duration: _Seconds
    assisted: bool
    ticks: Annotated[int, pydantic.Field(ge=0, le=LONGEST_RUN * TICK_RATE)]
    impacts: Annotated[int, pydantic.Field(ge=0, le=2 * MOST_IMPACTS)] | None  # None: no results.


def _dtype(column: str) -> str:
    return "i1" if column in WORDS else "<f8"


def write(file: BinaryIO, run: Mapping[str, Any], results: bool) -> None:
    """Write a run, given as its fields."""
    parts = {entry.name: getattr(run["scenario"], entry.name) for entry in fields(Scenario)}
    tables = {table: run["columns"](table) for table in UNITS if results}
    header = {
        "format": FORMAT,
        "scenario": parts | {"board": parts["board"].document()},
        **{key: run[key] for key in ("start", "substeps", "outcome", "duration", "assisted")},
        "ticks": len(run["tilts"]),
        "impacts": len(tables["impacts"]["t"]) if results else None,
    }
    # Doubles hardly compress, so the fastest level gets nearly all there is: the idle columns.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, data: bytes) -> None:
            # `open` gives every member one date, so that equal runs give equal files.
            with archive.open(name, "w") as member:
                member.write(data)

        add(_HEADER, json.dumps(header, default=asdict).encode())
        add("tilts", run["tilts"].astype("<f8").tobytes())
        for table, columns in tables.items():
            for name, values in columns.items():
                add(f"{table}/{name}", values.astype(_dtype(name)).tobytes())


def read(source: files.Source) -> dict[str, Any]:
    """A run's fields, without `columns` if the file has no results."""
    name, data = files.source_name(source), files.read_bytes(source, _MEGABYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, name)
    except InputError:
        raise
    except (*files.ZIP_ERRORS, LookupError, ValueError) as error:
        raise InputError(
            f"{name} is damaged, or is not a run saved by labphys ({error}). "
            "Save or download it again."
        ) from error


def _read(archive: zipfile.ZipFile, name: str) -> dict[str, Any]:
    with archive.open(_HEADER) as member:
        document = files.parse_json(member.read(_HEADER_BYTES), name)
    files.check_format(document, FORMAT, name)
    header = files.build(_Header, document, name)
    parts = vars(header.scenario) | {"board": board_from(header.scenario.board, name)}
    tilts = checked_rows(_column(archive, "tilts", "tilts", 2 * header.ticks).reshape(-1, 2))
    outcome = checks.choice("outcome", header.outcome, OUTCOMES)
    cut_short = header.duration if outcome == "timeout" else None
    run = {
        "scenario": Scenario.from_parts(**parts),
        "start": header.start,
        "tilts": Tilts.of(tilts, cut_short, header.substeps),
        "substeps": header.substeps,
        "outcome": outcome,
        "duration": header.duration,
        "assisted": header.assisted,
    }
    if header.impacts is None:
        return run
    tables = {}
    for table, units in UNITS.items():
        count = header.impacts if table == "impacts" else header.ticks + 1
        tables[table] = {key: _column(archive, f"{table}/{key}", key, count) for key in units}
    return run | {"columns": tables.__getitem__}


def _column(archive: zipfile.ZipFile, member: str, column: str, count: int) -> NDArray[Any]:
    dtype = np.dtype(_dtype(column))
    if archive.getinfo(member).file_size != count * dtype.itemsize:
        raise ValueError(f"{member} has the wrong length")
    values = np.frombuffer(archive.read(member), dtype)
    allowed = np.isin(values, range(len(WORDS[column]))) if column in WORDS else np.isfinite(values)
    if not allowed.all():
        raise ValueError(f"{member} holds impossible values")
    return values
