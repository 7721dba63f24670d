"""What a cell holds, and whether a row of cells is data."""

import math
import re
from collections.abc import Iterable
from typing import Any

from ...checks import InputError, shown

Row = list[Any]  # A cell is text, or a spreadsheet's number.
_NUMBER = re.compile(r"[-+]?(?:\d[\d.,' ]*|[.,]\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*")
_CLOCK = re.compile(r"(-?)(?:(\d+):)?(\d+):([0-5]\d)(?:[.,:](\d+))?")
_SPOILED = re.compile(r"[^\d#%]{0,8}\d+[.,]\d+\D{0,8}|\d[-\d:/. ]*|#\S+[!?]|#N/\w+|##+")
_PLAIN = "Correct or delete it. A unit belongs in the header."
_EMPTY = {"", "-", "–", "—", "nan", "na", "n/a", "#n/a", "null", "none"}
_TYPED = str.maketrans("−－．，\xa0\u202f’", "--.,  '", "\u200b\ufeff")


def tidy(row: Iterable[Any]) -> Row:
    return [float(c) if type(c) in (int, float) else str(c).translate(_TYPED).strip() for c in row]


def at(row: Row, place: int) -> Any:
    return row[place] if place < len(row) else ""


def filled(row: Row) -> Row:
    return [cell for cell in row if not isinstance(cell, str) or cell.casefold() not in _EMPTY]


def share(row: Row) -> float:
    """The share of the filled cells that are numbers."""
    numbers = [math.isfinite(_parse(c, ".")) or math.isfinite(_parse(c, ",")) for c in filled(row)]
    return sum(numbers) / (len(numbers) or 1)


def is_data(row: Row, places: Iterable[int] = ()) -> bool:
    """Mostly numbers, or one in any of `places`, even if it is spoiled, as "about 0.45" is."""
    picked = filled([at(row, place) for place in places])
    return any(share([c]) or _SPOILED.fullmatch(c) for c in picked) or share(row) > 0.5


def is_comment(row: Row) -> bool:
    return str(at(row, 0)).startswith(("#", "%")) and not _SPOILED.fullmatch(row[0])


def _parse(cell: str | float, decimal: str) -> float:
    """The number, a clock's seconds, or NaN. Any other mark must stand between thousands."""
    if not isinstance(cell, str):
        return cell
    if ":" in cell and (clock := _CLOCK.fullmatch(cell)):
        _, hours, minutes, seconds, part = clock.groups("0")
        total = 3600 * float(hours) + 60 * float(minutes) + float(f"{seconds}.{part}")
        return -total if clock[1] else total
    whole, mark, rest = cell.partition(decimal)
    if grouped := _GROUPED.fullmatch(whole):
        whole = whole.replace(grouped[1], "")
    try:
        return float(f"{whole}.{rest}" if mark else whole) if _NUMBER.fullmatch(cell) else math.nan
    except ValueError:
        return math.nan


def to_numbers(cells: list[tuple[int, Any]], decimal: str | None, name: str) -> list[float]:
    """Parse (line, cell) pairs. An empty cell gives NaN. "1,234" is read as the others show."""
    words = [cell for _, cell in cells if isinstance(cell, str) and not _GROUPED.fullmatch(cell)]
    shown_marks = {max(".,", key=cell.rfind) for cell in words if "." in cell or "," in cell}
    ticks = {int(word[-2:]) for word in words if re.fullmatch(r"-?(\d+:){3}\d\d", word)}
    if ticks and max(ticks) < 60 and any(tick + 1 in ticks for tick in ticks):
        raise InputError(f"{name}: its clock may count frames or hundredths. Export it in seconds.")
    numbers = []
    for line, cell in cells:
        text = cell if isinstance(cell, str) else ""
        grouped = None if decimal else _GROUPED.fullmatch(text)
        if grouped and grouped[1] in ".," and (shown_marks or {"."}) != {grouped[1]}:
            raise InputError(
                f"{name}, line {line}: the {grouped[1]!r} in {cell} could mark decimals or "
                'thousands. Say which marks decimals, with decimal="." or decimal=",".'
            )
        numbers.append(_parse(cell, decimal or max(".,", key=text.rfind)))
        if not math.isfinite(numbers[-1]) and filled([cell]):
            raise InputError(f"{name}, line {line}: {shown(cell)} is not a number. {_PLAIN}")
    return numbers
