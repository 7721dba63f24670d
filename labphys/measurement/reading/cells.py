"""From an exported file to rows of cells, and from cells to numbers."""

import csv
import io
import math
import re
import zipfile
from collections.abc import Iterable
from typing import Any, NamedTuple

from bs4 import UnicodeDammit

from ...checks import InputError, shown

MEGABYTES = 20
MOST_ROWS = 200_000
_MOST_CELLS = 3_000_000
_UNPACKED_BYTES = 150 * 10**6
_SAMPLED_LINES = 300
_SPACES = " "
_SEPARATORS = "\t", ";", "|", ",", _SPACES
_NUMBER = re.compile(r"[-+]?(?:\d[\d.,' ]*|[.,]\d+)(?:[eE][-+]?\d+)?")
_SPOILED = re.compile(r"\D{0,8}\d+[.,]\d+\D{0,8}")
_WORD = re.compile(r'"[^"]*"|\S+(?: ?[(\[][^)\]]*[)\]])?')  # With any unit in brackets.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*")
_EMPTY = {"", "-", "–", "—", "nan", "na", "n/a", "#n/a", "null", "none"}
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "\xa0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "", "’": "'"}
)


class Sheet(NamedTuple):
    name: str
    rows: list[list[Any]]  # Row n is line n + 1. A cell is text, or a spreadsheet's number.
    aligned: bool = True  # False if only spaces part the cells, so that an empty one is unseen.


def is_empty(cell: Any) -> bool:
    return isinstance(cell, str) and cell.casefold() in _EMPTY


def is_number(cell: Any) -> bool:
    if not isinstance(cell, str):
        return True
    return bool(_NUMBER.fullmatch(cell)) and (" " not in cell or bool(_GROUPED.match(cell)))


def is_reading(cell: Any) -> bool:
    """A number, or one that was spoiled, such as "about 0.45". It must not pass for a heading."""
    return is_number(cell) or bool(_SPOILED.fullmatch(cell))


def has_number(row: list[Any]) -> bool:
    return any(map(is_number, row))


def is_comment(row: list[Any]) -> bool:
    """A spreadsheet's error, such as #DIV/0!, only looks like one."""
    first = str(row[0])
    return first.startswith(("#", "%")) and not re.fullmatch(r"#\S+[!?]|#N/\w+|##+", first)


def holds_data(row: list[Any]) -> bool:
    """Whether a row is mostly numbers. A stray word does not make it a header."""
    numbers = sum(map(is_number, row))
    return numbers > 0 and 2 * numbers > sum(not is_empty(cell) for cell in row)


def _tidy(cell: Any) -> Any:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    return "" if cell is None else str(cell).translate(_TYPOGRAPHY).strip()


def _bounded(rows: Iterable[Iterable[Any]], name: str) -> list[list[Any]]:
    kept, cells = [], 0
    for row in rows:
        kept.append([_tidy(cell) for cell in row])
        cells += len(kept[-1])
        if len(kept) > MOST_ROWS or cells > _MOST_CELLS:
            raise InputError(
                f"{name} is over the limit of {MOST_ROWS:,} rows or {_MOST_CELLS:,} cells."
            )
    return kept


def _split(lines: list[str], separator: str) -> Iterable[list[str]]:
    if separator == _SPACES:
        return ([word.strip('"') for word in _WORD.findall(line)] for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _fitness(lines: list[str], separator: str) -> tuple[int, int, int]:
    """How well a separator suits: by rows of numbers, a header as wide, and numbers with notes."""
    rows = [[_tidy(cell) for cell in row] for row in _split(lines, separator)]
    numbered = [row for row in rows if has_number(row) and not any(map(_is_joined, row))]
    data = list(filter(holds_data, numbered))
    width = max((sum(map(is_number, row)) for row in data), default=0)
    named = max((sum(not (is_number(c) or is_empty(c)) for c in row) for row in rows), default=0)
    noted = 0 if separator == _SPACES else len(numbered)  # Spaces find a number in many a title.
    return len(data), width * (named >= width), noted


def _is_joined(cell: str) -> bool:
    """Several numbers that the wrong separator left in one cell."""
    return bool(re.fullmatch(r"[-+\d.,;|\seE]+", cell)) and not _could_parse(cell)


def _could_parse(cell: str) -> bool:
    return is_empty(cell) or any(math.isfinite(_parse(cell, mark)) for mark in ".,")


def _text_sheet(data: bytes, name: str) -> Sheet:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    lines = io.StringIO(text, newline=None).readlines()
    if len(lines) > MOST_ROWS:
        raise InputError(f"{name} is over the limit of {MOST_ROWS:,} rows.")
    try:
        separator = max(_SEPARATORS, key=lambda each: _fitness(lines[:_SAMPLED_LINES], each))
        return Sheet("", _bounded(_split(lines, separator), name), aligned=separator != _SPACES)
    except csv.Error as error:
        raise InputError(
            f"{name} is not a table of text ({error}). Export it as CSV or xlsx."
        ) from error


def _workbook(data: bytes, name: str) -> list[Sheet]:
    import openpyxl

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(member.file_size for member in members) > _UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to over the limit of {_UNPACKED_BYTES // 10**6} MB.")
        sheets, book = [], openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state them wrongly, which would cut rows off.
            sheets.append(Sheet(sheet.title, _bounded(sheet.iter_rows(values_only=True), name)))
        return sheets
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(
            f"{name} is not a readable xlsx workbook ({error}). If it is a zip file, unpack it; "
            "otherwise save it again as xlsx or CSV."
        ) from error


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old .xls workbook. Save it as xlsx or CSV.")
    return _workbook(data, name) if data.startswith(b"PK\x03\x04") else [_text_sheet(data, name)]


def _parse(cell: str, decimal: str) -> float:
    """The number, or NaN. Any other mark must stand between thousands."""
    if not _NUMBER.fullmatch(cell):
        return math.nan
    whole, mark, rest = cell.partition(decimal)
    if grouped := _GROUPED.fullmatch(whole):
        whole = whole.replace(grouped[1], "")
    try:
        return float(f"{whole}.{rest}" if mark else whole)
    except ValueError:
        return math.nan


def to_numbers(cells: list[tuple[int, Any]], decimal: str | None, name: str) -> list[float]:
    """Parse (line, cell) pairs. An empty cell gives NaN. "1,234" is read as the others show."""
    words = [cell for _, cell in cells if isinstance(cell, str) and not _GROUPED.fullmatch(cell)]
    shown_marks = {max(".,", key=cell.rfind) for cell in words if "." in cell or "," in cell}
    numbers = []
    for line, cell in cells:
        if not isinstance(cell, str) or is_empty(cell):
            numbers.append(math.nan if isinstance(cell, str) else cell)
            continue
        mark = decimal or max(".,", key=cell.rfind)
        grouped = None if decimal else _GROUPED.fullmatch(cell)
        if grouped and grouped[1] in ".," and (shown_marks or {"."}) != {grouped[1]}:
            raise InputError(
                f"{name}, line {line}: the {grouped[1]!r} in {cell} could mark decimals or "
                'thousands. Say which marks decimals, with decimal="." or decimal=",".'
            )
        numbers.append(_parse(cell, mark))
        if not math.isfinite(numbers[-1]):
            raise InputError(
                f"{name}, line {line}: {shown(cell)} is not a number. Correct or delete it."
            )
    return numbers
