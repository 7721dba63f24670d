"""What a column's heading says: its quantity, its unit, and which track it belongs to."""

import math
import re
from typing import Any, NamedTuple

from ...checks import ABOVE_ZERO, InputError, choice, number, shown
from .cells import Row, at

_LENGTHS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "dm": 0.1, "km": 1e3, "µm": 1e-6, "um": 1e-6}
_LENGTHS |= {"in": 0.0254, "inch": 0.0254, "inches": 0.0254, "ft": 0.3048, "feet": 0.3048}
for _prefix, _size in (("", 1.0), ("centi", 0.01), ("milli", 0.001)):
    _LENGTHS |= {_prefix + word: _size for word in ("meter", "meters", "metre", "metres")}
_TIMES = dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0) | {"min": 60.0}
_TIMES |= dict.fromkeys(("ms", "msec", "milliseconds"), 1e-3) | {"µs": 1e-6, "us": 1e-6}
_ANGLES = dict.fromkeys(("°", "deg", "degrees"), math.pi / 180) | {"rad": 1.0, "radians": 1.0}
# For each role: the argument that gives its unit, the units that it knows, and an example.
UNITS = {
    **dict.fromkeys(("t", "interval"), ("time_unit", _TIMES, "1/30, for 30 frames a second")),
    **dict.fromkeys("xyz", ("unit", _LENGTHS, "0.001, for 1000 to the metre")),
    "angle": ("angle_unit", _ANGLES, "'deg'"),
    "trial": ("", {}, ""),
}
_COUNTS = {"px", "pixel", "pixels", "frame", "frames"}
_ROLES = {
    "t": "t|time|times|timestamp|time stamp|event time|bounce time|elapsed time|time t"
    "|zeit|tid|temps|tiempo|tempo|tijd",
    "x": "x||horizontal",
    "y": "y|vertical|height|h|höhe|hauteur|altura|altezza|hoogte|høyde",
    "z": "z",
    "angle": "angle|spin angle|rotation angle",
    "interval": "interval|intervals|time interval|time intervals|intervall|intervalle|intervalo"
    "|dt|δt|δ t|delta t|flight time|time of flight|time between bounces",
    "trial": "trial|trial number|run|run number|track|track id|particle|object|versuch|essai",
}
_PLACES = {"position", "pos", "coordinate", "coord", "distance", "displacement", "posición"}
_PLACES |= {"posicion", "posizione", "posição", "posisjon", "positie", "distancia", "weg", "ort"}
_NAMED = {name: role for role, names in _ROLES.items() for name in names.split("|")}
# Vernier puts "Latest:" first, PASCO puts "Run #1" last, and Tracker writes x_{mass A}.
_LABEL = re.compile(r"^([^:(\[]*):|,? *((?:run|object) *#? *\d+)|_\{([^}]*)\}", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")


class Column(NamedTuple):
    place: int
    role: str  # Empty for a column that is not used.
    unit: str = ""
    label: str = ""
    doubt: int = 0  # 1 for "Position" or "Height". 2 for "Frame", or "X Ball (m)" with its name.


def _suits(unit: str, role: str) -> bool:
    return unit.lower() in UNITS[role][1] or unit.lower() in _COUNTS


def column(place: int, heading: Any) -> Column:
    text = str(heading).lstrip("#% ")
    labels = [part for found in _LABEL.findall(text) for part in found if part]
    text = _LABEL.sub(" ", text)
    unit = found[1].strip() if (found := _BRACKETED.search(text)) else ""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _BRACKETED.sub(" ", text))
    words = re.findall(r"[^\W\d_]+|°|\d+", text.lower())
    if not unit and len(words) > 1 and any(_suits(words[-1], role) for role in UNITS):
        unit = words.pop()
        words = words[:-1] if words[-1] == "in" else words
    if len(words) > 1 and words[-1].isdigit():
        labels.append(words.pop())
    name = " ".join(word for word in words if word not in _PLACES)
    role = _NAMED.get(name, "") if words and "/" not in unit else ""
    doubt = int(name != role and (not name or (role == "y" and name != "vertical")))
    if name in ("frame", "frames", "frame number", "slice"):
        role, unit, doubt = "t", unit or "frames", 2
    elif not role:
        keys = [word for word in words if word in _NAMED] or [""] * bool(_PLACES & {*words})
        if keys and _suits(unit, named := _NAMED[keys[-1]]):
            role, doubt = named, 2
            labels.insert(0, " ".join(word for word in name.split() if word not in keys))
    return Column(place, role, "" if ":" in unit else unit, " ".join(labels).strip(), doubt)


def named_columns(row: Row) -> list[Column]:
    """A doubtful heading counts only if no plainer one could stand for it."""
    found = [c for c in map(column, range(len(row)), row) if c.role]
    plain = {c.role for c in found if not c.doubt}
    kinds = {UNITS[c.role][0] for c in found if c.doubt < 2}
    return [c for c in found if not (0, c.role in plain, UNITS[c.role][0] in kinds)[c.doubt]]


def with_units(columns: list[Column], rows: list[Row]) -> list[Column]:
    """Fill in the units that other lines of the header give."""
    for row in reversed(rows):
        texts = {c: str(at(row, c.place)) for c in columns}
        only_units = any(c.role == "t" and text in _TIMES for c, text in texts.items())
        for n, (c, text) in enumerate(texts.items()):
            bare = text.strip("()[] ") if only_units or _suits(text, c.role) else ""
            columns[n] = c._replace(unit=c.unit or bare or column(0, text).unit)
    return columns


def side_by_side(columns: list[Column], titles: Row) -> list[tuple[str, dict[str, Column]]]:
    """A new track begins where a quantity repeats. Tracks may share their time."""
    tracks: list[dict[str, Column]] = [{}]
    for c in columns:
        if c.role in tracks[-1]:
            tracks.append({})
        over = next((str(title) for title in reversed(titles[: c.place + 1]) if title), "")
        tracks[-1][c.role] = c._replace(label=c.label or over)
    labels = [next((c.label for c in reversed(track.values()) if c.label), "") for track in tracks]
    shared = {role: c for role, c in tracks[0].items() if role in ("t", "trial")}
    return [(label, shared | track) for label, track in zip(labels, tracks, strict=True)]


def scale_of(column: Column, given: Any, name: str) -> float:
    """What turns the column into SI, from its heading or from the caller."""
    argument, known, example = UNITS[column.role]
    stated = known.get(column.unit.lower().replace("μ", "µ"))
    if given is None and stated is None and (column.unit or column.role == "angle"):
        what = f"{column.role} is in {shown(column.unit) if column.unit else 'no stated unit'}"
        raise InputError(f"{name}: {what}. Say how large that is, as in {argument}={example}.")
    if given is None:
        return stated or 1.0
    size = known[choice(argument, given, known)] if isinstance(given, str) else given
    asked = number(argument, size, ABOVE_ZERO)
    if stated and not math.isclose(stated, asked):
        clash = f"{column.role} is in {column.unit}, but {argument} is {shown(given)}"
        raise InputError(f"{name} says that {clash}. Leave {argument} out.")
    return asked
