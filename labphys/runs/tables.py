"""A run's three tables: their columns, their units, and how they come from the engine's rows."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from ..engine.types import REGIMES
from ..materials.properties import Ball
from ..simulation.scenario import Scenario

Columns = dict[str, NDArray[Any]]
_ROWS_AT_ONCE = 4096
LOSSES = ("slip", "rolling", "spin", "air", "sand", "impact")


def _units(*groups: tuple[str, str]) -> dict[str, str]:
    return {name: unit for names, unit in groups for name in names.split()}


UNITS: Mapping[str, dict[str, str]] = {
    "samples": _units(
        ("t", "s"),
        ("x y z", "m"),
        ("vx vy vz", "m/s"),
        ("wx wy wz", "rad/s"),
        ("qw qx qy qz", ""),
        ("tilt_x tilt_y", "deg"),
        ("speed slip slip_x slip_y slip_z", "m/s"),
        ("normal_force friction_x friction_y friction_z", "N"),
        ("regime normal_x normal_y normal_z", ""),
        ("side_force", "N"),
        ("side_slip", "m/s"),
        ("ax ay az", "m/s²"),
    ),
    "energy": _units(
        ("t", "s"),
        ("translation rotation potential tilt_work residual", "J"),
        *((f"loss_{loss}", "J") for loss in LOSSES),
        ("drive_work", "J"),
    ),
    "impacts": _units(
        ("t", "s"),
        ("surface", ""),
        ("speed_in speed_out", "m/s"),
        ("restitution", ""),
        ("slip_in slip_out", "m/s"),
        ("normal_impulse tangential_impulse", "N s"),
        ("x y z", "m"),
        ("normal_x normal_y normal_z", ""),
        ("loss_normal loss_friction", "J"),
    ),
}


def words(s: Scenario) -> dict[str, tuple[str, ...]]:
    """These columns are kept as small integers that index their words."""
    return {"regime": REGIMES, "surface": tuple(s.surfaces)}


def with_unit(name: str, unit: str | None) -> str:
    return f"{name} ({unit})" if unit else name


def _split(prefix: str, vectors: NDArray[np.float64], axes: str = "xyz") -> Columns:
    return {prefix + axis: vectors[:, index] for index, axis in enumerate(axes)}


def _square(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.einsum("ij,ij->i", vectors, vectors)  # type: ignore[no-any-return]


def sample_columns(rows: Any, ball: Ball) -> Columns:
    body = rows["body"]
    return {
        "t": rows["t"],
        **_split("", body["position"]),
        **_split("v", body["velocity"]),
        **_split("w", body["spin"] / ball.radius),
        **_split("q", body["orientation"], "wxyz"),
        "tilt_x": rows["tilt_x"],
        "tilt_y": rows["tilt_y"],
        "speed": np.sqrt(_square(body["velocity"])),
        "slip": np.sqrt(_square(rows["slip"])),
        **_split("slip_", rows["slip"]),
        "normal_force": ball.mass * rows["load"],
        **_split("friction_", ball.mass * rows["friction"]),
        "regime": rows["regime"].astype(np.int8),
        **_split("normal_", rows["normal"]),
        "side_force": ball.mass * rows["side_load"],
        "side_slip": rows["side_slip"],
        **_split("a", rows["acceleration"]),
    }


def energy_columns(rows: Any, ball: Ball) -> Columns:
    """The residual is measured from the first of `rows`."""
    body, ledger, mass = rows["body"], rows["ledger"], ball.mass
    held = {
        "translation": 0.5 * mass * _square(body["velocity"]),
        "rotation": 0.5 * mass * ball.k * _square(body["spin"]),
        "potential": mass * rows["potential"],
    }
    lost = {f"loss_{loss}": mass * ledger[loss] for loss in LOSSES}
    tilt_work, drive_work = mass * ledger["tilt_work"], mass * ledger["drive_work"]
    total = sum(held.values()) + sum(lost.values()) - tilt_work - drive_work
    books = {"tilt_work": tilt_work, "residual": total - total[0]}
    return {"t": rows["t"], **held, **books, **lost, "drive_work": drive_work}


def impact_columns(rows: Any, ball: Ball) -> Columns:
    return {
        "t": rows["t"],
        "surface": rows["surface"].astype(np.int8),
        "speed_in": rows["speed_in"],
        "speed_out": rows["speed_out"],
        "restitution": rows["speed_out"] / rows["speed_in"],
        "slip_in": rows["slip_in"],
        "slip_out": rows["slip_out"],
        "normal_impulse": ball.mass * rows["normal_impulse"],
        "tangential_impulse": ball.mass * rows["tangential_impulse"],
        **_split("", rows["position"]),
        **_split("normal_", rows["normal"]),
        "loss_normal": ball.mass * rows["loss_normal"],
        "loss_friction": ball.mass * rows["loss_friction"],
    }


def columns_of(samples: Any, impacts: Any, ball: Ball, table: str) -> Columns:
    """The named table, from the rows that the engine wrote."""
    if table == "impacts":
        return impact_columns(impacts, ball)
    return (sample_columns if table == "samples" else energy_columns)(samples, ball)


def spelt_out(columns: Columns, s: Scenario) -> Columns:
    """The columns, with words in place of their indices."""
    coded = {name: np.array(each, object) for name, each in words(s).items() if name in columns}
    return columns | {name: coded[name][columns[name]] for name in coded}


def csv_text(columns: Columns, units: dict[str, str]) -> Iterator[str]:
    """orjson writes every digit of a float, many times faster than pandas does."""
    yield ",".join(with_unit(name, units[name]) for name in columns) + "\n"
    is_words = itertools.groupby(columns.values(), lambda column: column.dtype == object)
    blocks = [list(block) for _, block in is_words]
    for first in range(0, len(columns["t"]), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        parts = [_lines(np.column_stack([column[rows] for column in block])) for block in blocks]
        yield "\n".join(map(",".join, zip(*parts, strict=True))) + "\n"


def as_text(cell: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _lines(block: NDArray[Any]) -> list[str]:
    """Each row of a block of numbers, or of words."""
    if block.dtype != object:
        return orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2].decode().split("],[")
    quoted = {word: '"' + as_text(word).replace('"', '""') + '"' for word in set(block.flat)}
    return [",".join([quoted[word] for word in row]) for row in block.tolist()]
