"""What a column's heading says: its quantity, its unit, and which track it belongs to."""

import math
import re
from typing import Any, NamedTuple

from ...checks import InputError, choice, number, shown
from .cells import is_empty

_LENGTHS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "dm": 0.1, "km": 1e3, "µm": 1e-6, "um": 1e-6}
_LENGTHS |= {"in": 0.0254, "inch": 0.0254, "inches": 0.0254, "ft": 0.3048, "feet": 0.3048}
for _prefix, _size in (("", 1.0), ("centi", 0.01), ("milli", 0.001)):
    _LENGTHS |= {_prefix + word: _size for word in ("meter", "meters", "metre", "metres")}
_TIMES = dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0) | {"min": 60.0}
_TIMES |= dict.fromkeys(("ms", "msec", "milliseconds"), 1e-3) | {"µs": 1e-6, "us": 1e-6}
_ANGLES = dict.fromkeys(("°", "deg", "degrees"), math.pi / 180) | {"rad": 1.0, "radians": 1.0}
# For each role: the argument that gives its unit, and the units that it knows.
UNITS = {
    **dict.fromkeys(("t", "interval"), ("time_unit", _TIMES)),
    **dict.fromkeys("xyz", ("unit", _LENGTHS)),
    "angle": ("angle_unit", _ANGLES),
}
_UNIT_WORDS = {*_LENGTHS, *_TIMES, *_ANGLES, "px", "pixel", "pixels", "frame", "frames"}
_ROLES = {
    "t": "t|time|times|timestamp|time stamp|event time|bounce time|elapsed time"
    "|zeit|tid|temps|tiempo|tempo|tijd",
    "x": "x|",
    "y": "y",
    "z": "z",
    "angle": "angle|spin angle|rotation angle",
    "interval": "interval|intervals",
}
_PLACE_WORDS = {"position", "pos", "coordinate", "coord", "distance", "displacement"}
_NAMED = {name: role for role, names in _ROLES.items() for name in names.split("|")}
_NAMED |= {"height": "y", "h": "y", "time t": "t", "horizontal": "x", "vertical": "y"}
# Vernier puts "Latest:" first, PASCO puts "Run #1" last, and Tracker writes x_{mass A}.
_LABEL = re.compile(r"^([^:]*):|,? *((?:run|object) *#? *\d+)|_\{([^}]*)\}", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")


class Column(NamedTuple):
    place: int
    role: str  # Empty for a column that is not used.
    unit: str = ""
    label: str = ""
    vague: bool = False  # "Position" is x only if nothing else is.


def _column(place: int, heading: Any) -> Column:
    text = str(heading).lstrip("#% ")
    label = " ".join(part for found in _LABEL.findall(text) for part in found if part).strip()
    text = _LABEL.sub(" ", text)
    unit = found[1].strip() if (found := _BRACKETED.search(text)) else ""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _BRACKETED.sub(" ", text))
    words = re.findall(r"[^\W\d_]+|°|\d+", text.lower())
    if not unit and len(words) > 1 and words[-1] in _UNIT_WORDS:
        unit = words.pop()
        words = words[:-1] if words[-1] == "in" else words
    if len(words) > 1 and words[-1].isdigit():
        label = f"{label} {words.pop()}".strip()
    name = " ".join(word for word in words if word not in _PLACE_WORDS)
    role = _NAMED.get(name, "") if words and "/" not in unit else ""
    return Column(place, role, unit, label, vague=name in ("", "height", "h"))


def read_header(rows: list[list[Any]], line: int) -> list[Column]:
    """The used columns of the header at `line`, with any units below it and titles above it."""
    columns = [column for column in map(_column, range(len(rows[line])), rows[line]) if column.role]
    precise = {column.role for column in columns if not column.vague}
    columns = [column for column in columns if not (column.vague and column.role in precise)]
    for row in rows[line + 1 :]:
        units = {c.place: str(row[c.place]).strip("()[] ") for c in columns if c.place < len(row)}
        if any(unit.lower() in _UNIT_WORDS for unit in units.values()):
            columns = [c._replace(unit=c.unit or units.get(c.place, "")) for c in columns]
    above = [row for row in rows[:line] if not all(map(is_empty, row))]
    titles = above[-1] if above else []
    return [c._replace(label=c.label or _title_over(titles, c.place)) for c in columns]


def unit_over(rows: list[list[Any]], place: int) -> str:
    """The unit that the lines above a column give it, if any."""
    for row in reversed(rows[-2:]):
        heading = str(row[place]) if place < len(row) else ""
        if unit := heading if heading in _UNIT_WORDS - {"frame"} else _column(place, heading).unit:
            return unit
    return ""


def _title_over(titles: list[Any], place: int) -> str:
    return next((str(title) for title in reversed(titles[: place + 1]) if not is_empty(title)), "")


def group_tracks(columns: list[Column]) -> list[tuple[str, dict[str, Column]]]:
    """Side by side, a new track begins where a quantity repeats. Tracks may share their time."""
    tracks: list[dict[str, Column]] = [{}]
    for column in columns:
        if column.role in tracks[-1]:
            tracks.append({})
        tracks[-1][column.role] = column
    labels = [next((c.label for c in reversed(track.values()) if c.label), "") for track in tracks]
    clock = {"t": tracks[0]["t"]} if "t" in tracks[0] else {}
    return [(label, clock | track) for label, track in zip(labels, tracks, strict=True)]


def scale_of(column: Column, given: Any, name: str) -> float:
    """What turns the column into SI, from its heading or from the caller."""
    argument, known = UNITS[column.role]
    stated = known.get(column.unit.lower().replace("μ", "µ"))
    if given is None:
        if stated is None and (column.unit or column.role == "angle"):
            what = f"is in {shown(column.unit)}" if column.unit else "has no unit"
            raise InputError(
                f"{name}: the column {column.role} {what}. Pass {argument}= with a unit such as "
                f"{next(iter(known))!r}, or with the size of one step in SI."
            )
        return stated or 1.0
    size = known[choice(argument, given, known)] if isinstance(given, str) else given
    asked = number(argument, size, 0, above=True)
    if stated and not math.isclose(stated, asked):
        raise InputError(
            f"{name} says that {column.role} is in {column.unit}, but {argument} is "
            f"{shown(given)}. Leave {argument} out."
        )
    return asked
