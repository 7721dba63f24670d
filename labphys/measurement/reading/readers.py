"""Tracks and bounce times, from what Tracker, phyphox, Vernier, PASCO and spreadsheets export."""

import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ... import checks, files
from ...checks import InputError, shown
from . import cells, headers
from .cells import Sheet
from .headers import Column

Names = Sequence[str | None] | Mapping[str, str | int] | None
_HEADER_SEARCH = 200  # lines


class MeasurementWarning(UserWarning):
    """Something about a measurement that its owner should know."""


class _Table(NamedTuple):
    sheet: Sheet
    first: int  # The first row after the header.
    columns: list[Column]


def _first_data_row(sheet: Sheet, after: int = 0) -> int:
    """The first row that is mostly numbers or, where notes outnumber them, that has any."""
    rows = sheet.rows
    tests = cells.holds_data, cells.has_number
    return next((n for test in tests for n in range(after, len(rows)) if test(rows[n])), len(rows))


def _with_data(sheets: list[Sheet], name: str) -> list[Sheet]:
    """A sheet of notes with the odd number counts only if there is no better one."""
    for test in (cells.holds_data, cells.has_number):
        if found := [sheet for sheet in sheets if any(map(test, sheet.rows))]:
            return found
    raise InputError(f"{name} has no rows of numbers. Export the table as text, CSV or xlsx.")


def _by_header(sheet: Sheet, enough: Callable[[Collection[str]], bool]) -> _Table | None:
    """The first line that names the wanted quantities is the header."""
    for line, row in enumerate(sheet.rows[:_HEADER_SEARCH]):
        if cells.holds_data(row) or not enough({c.role for c in headers.read_header([row], 0)}):
            continue
        first = _first_data_row(sheet, line + 1)
        columns = headers.read_header(sheet.rows[:first], line)
        # A line with numbers under the named columns is data, whatever else it holds.
        numbered = (
            n
            for n in range(line + 1, first)
            if any(cells.is_reading(_cell(sheet.rows[n], c)) for c in columns)
        )
        if (first := next(numbered, first)) < len(sheet.rows):
            return _Table(sheet, first, columns)
    return None


def _by_caller(sheet: Sheet, names: Names) -> _Table:
    first = _first_data_row(sheet)
    if isinstance(names, str) or not isinstance(names, Mapping | Sequence):
        raise InputError(
            f'columns must be a list such as ["t", "x", "y"], or a dict, not {shown(names)}.'
        )
    if not isinstance(names, Mapping):
        names = {role: place for place, role in enumerate(names) if role}
    above = [row for row in sheet.rows[:first] if not all(map(cells.is_empty, row))]
    found = {str(heading): place for row in above for place, heading in enumerate(row) if heading}
    columns, widest = [], max(map(len, sheet.rows))
    for role, place in names.items():
        if isinstance(place, str):
            place = found[checks.choice("heading", place, found)]
        place = checks.whole_number(f"The column for {role}", place, 0, widest - 1)
        role = checks.choice("quantity", role, headers.UNITS)
        columns.append(Column(place, role, headers.unit_over(above, place)))
    numbered = (
        n for n in range(first) if all(cells.is_reading(_cell(sheet.rows[n], c)) for c in columns)
    )
    return _Table(sheet, next(numbered, first), columns)


def _find_table(
    source: files.Source,
    sheet: str | None,
    names: Names,
    enough: Callable[[Collection[str]], bool],
    wanted: str,
) -> tuple[str, _Table]:
    name = files.source_name(source)
    sheets = cells.read_sheets(files.read_bytes(source, cells.MEGABYTES), name)
    if sheet is not None:
        chosen = checks.choice("sheet", sheet, [each.name for each in sheets])
        sheets = [each for each in sheets if each.name == chosen]
    sheets = _with_data(sheets, name)
    one_column = all(len(row) <= 1 for row in sheets[0].rows)
    if names is None and one_column and enough({"t"}) and not _by_header(sheets[0], enough):
        names = ["t"]
    found = [_by_header(s, enough) if names is None else _by_caller(s, names) for s in sheets]
    tables = [table for table in found if table and enough({c.role for c in table.columns})]
    if len(tables) > 1:
        titles = [table.sheet.name for table in tables]
        raise InputError(
            f"{name} has data on several sheets: {titles}. Choose one with sheet={titles[0]!r}."
        )
    if tables:
        return name, tables[0]
    above = [row for row in sheets[0].rows[: _first_data_row(sheets[0])] if any(row)]
    detail = f" that names {wanted}: it found {shown(above[-1])}" if above else ""
    raise InputError(
        f'{name} has no header{detail}. Name the columns in order with columns=["t", "x", "y"], or '
        'pick them with columns={"t": "Frame", "x": 1}. For frame numbers, add time_unit=1/30.'
    )


def _cell(row: list[Any], column: Column) -> Any:
    return row[column.place] if column.place < len(row) else ""


def _choose_track(columns: list[Column], track: str | int | None, name: str) -> dict[str, Column]:
    tracks = headers.group_tracks(columns)
    labels = [label for label, _ in tracks]
    if isinstance(track, str):
        ending = checks.plain_name(track)
        endings = [label for label in labels if checks.plain_name(label).endswith(ending)]
        label = endings[0] if len(endings) == 1 else checks.choice("track", track, labels)
        if labels.count(label) == 1:
            return tracks[labels.index(label)][1]
    elif track is not None:
        return tracks[checks.whole_number("track", track, 0, len(tracks) - 1)][1]
    if len(tracks) > 1:
        options = " or ".join(
            f"track={label if label and labels.count(label) == 1 else n!r}"
            for n, label in enumerate(labels)
        )
        raise InputError(f"{name} holds several tracks. Choose one with {options}.")
    return tracks[0][1]


def _values(
    table: _Table, columns: dict[str, Column], units: dict[str, Any], decimal: str | None, name: str
) -> pd.DataFrame:
    """The columns in SI, indexed by line number, without the rows that say nothing."""
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal is {shown(decimal)}. Give "." or ",".')
    rows = {
        n + 1: row
        for n, row in enumerate(table.sheet.rows)
        if n >= table.first and any(cell != "" for cell in row)
    }
    rows = {line: row for line, row in rows.items() if not cells.is_comment(row)}
    measured = (
        line
        for line, row in reversed(rows.items())
        if cells.holds_data(row) or any(cells.is_reading(_cell(row, c)) for c in columns.values())
    )
    if (last := next(measured, None)) is None:
        raise InputError(f"{name} has no numbers in the columns of {', '.join(columns)}.")
    footer = [line for line in rows if line > last and not all(map(cells.is_empty, rows[line]))]
    if footer:
        _warn(f"{name}: the text from line {footer[0]} on was left out: it holds no measurement.")
    rows = {line: row for line, row in rows.items() if line <= last}
    _check_widths(table, rows, columns, name)
    picked = [(line, _cell(row, c)) for line, row in rows.items() for c in columns.values()]
    numbers = np.reshape(cells.to_numbers(picked, decimal, name), (len(rows), len(columns)))
    scales = [
        headers.scale_of(column, units.get(headers.UNITS[role][0]), name)
        for role, column in columns.items()
    ]
    return pd.DataFrame(numbers * scales, list(rows), list(columns)).dropna(how="all")


def _check_widths(
    table: _Table, rows: dict[int, list[Any]], columns: dict[str, Column], name: str
) -> None:
    """A row with more cells than the header, or a gap between spaces, would shift its values."""
    above = [len(row) for row in table.sheet.rows[: table.first]]
    widest = max(above) if any(above) else len(next(iter(rows.values())))
    needed, inner = 1 + max(column.place for column in columns.values()), list(rows)[2:-2]
    usual = int(np.median([len(row) for row in rows.values()]))
    for line, row in rows.items():
        too_many = cells.has_number(row[widest:])
        too_few = (
            not table.sheet.aligned
            and 1 < len(row) < usual
            and (len(row) < needed or (inner and inner[0] <= line <= inner[-1]))
        )
        if too_many or too_few:
            raise InputError(
                f"{name}, line {line}: it has {len(row)} cells where the header has {widest}, so "
                "its values cannot be matched to columns. Correct it, or export with tabs or "
                "semicolons."
            )


def _in_time_order(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    if frame["t"].isna().any():
        line = frame["t"].isna().idxmax()
        raise InputError(f"{name}, line {line}: the time is empty. Fill it in, or delete the line.")
    steps = np.diff(frame["t"])
    if len(steps) and (steps < 0).all():
        frame = frame[::-1]
    elif (steps <= 0).any():
        raise InputError(
            f"{name}, line {frame.index[1:][steps <= 0][0]}: the time does not increase. If this "
            "starts another track, put it in its own file; otherwise sort or correct the rows."
        )
    return frame


def _described(frame: pd.DataFrame, name: str, unit: str | float | None = None) -> pd.DataFrame:
    words = unit if isinstance(unit, str) else f"steps of {unit or 1:g} m"
    lines, frame = tuple(frame.index.tolist()), frame.reset_index(drop=True)
    frame.attrs = {"name": name, "unit": words if unit else "m", "unit_stated": bool(unit)}
    frame.attrs["lines"] = lines
    return frame


def _warn(message: str) -> None:
    warnings.warn(message, MeasurementWarning, stacklevel=4)


def read_track(
    source: files.Source,
    unit: str | float | None = None,
    *,
    time_unit: str | float | None = None,
    angle_unit: str | float | None = None,
    track: str | int | None = None,
    columns: Names = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """A table of t, x and y in SI, with z and a spin `angle` if the file has them.

    `source` is a path, bytes, an open binary file or an upload. Lengths are metres unless the
    header or `unit` says otherwise. A missing axis is zero, and a single empty cell is NaN.
    """

    def enough(roles: Collection[str]) -> bool:
        return "t" in roles and any(axis in roles for axis in "xyz")

    name, table = _find_table(source, sheet, columns, enough, "a time column and a position")
    chosen = _choose_track(table.columns, track, name)
    chosen.pop("interval", None)
    units = {"unit": unit, "time_unit": time_unit, "angle_unit": angle_unit}
    frame = _values(table, chosen, units, decimal, name).dropna(axis="columns", how="all")
    if not enough(frame.columns):
        raise InputError(f"{name}: the time or position columns of this track are empty.")
    unmarked = frame.drop(columns="t").isna().all(axis="columns")
    if unmarked.any():
        count, line = unmarked.sum(), unmarked.idxmax()
        _warn(f"{name}: left out {count} row(s) with a time but no position, from line {line}.")
    kept = ["t", "x", "y", *(key for key in ("z", "angle") if key in frame)]
    frame = _in_time_order(frame[~unmarked].reindex(columns=kept, fill_value=0.0), name)
    stated = (column.unit for role, column in chosen.items() if role in "xyz")
    return _described(frame, name, unit or next(filter(None, stated), None))


def read_bounces(
    source: files.Source,
    *,
    time_unit: str | float | None = None,
    track: str | int | None = None,
    columns: Names = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """A table of the time t of each bounce, from a column of times or else of intervals."""
    name, table = _find_table(
        source, sheet, columns, lambda roles: "t" in roles or "interval" in roles, "a time column"
    )
    role = "t" if any(column.role == "t" for column in table.columns) else "interval"
    chosen = _choose_track([column for column in table.columns if column.role == role], track, name)
    frame = _values(table, chosen, {"time_unit": time_unit}, decimal, name)
    if role == "interval":
        frame = frame[frame[role] != 0]
        frame = pd.DataFrame({"t": np.cumsum([0, *frame[role]])}, [*frame.index[:1], *frame.index])
    return _described(_in_time_order(frame, name), name)
