"""Finding the tracks on a file's sheets, and choosing one."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ...checks import InputError, choice, plain_name, shown, whole_number
from . import headers
from .cells import Row, at, filled, is_comment, is_data, share
from .headers import Column
from .sheets import Sheet

Names = Sequence[str | None] | Mapping[str, str | int] | None
Tracks = list["Track"]
Needs = list[set[str]]  # A table needs one role from each set.


class Track(NamedTuple):
    label: str
    columns: dict[str, Column]
    rows: dict[int, Row]  # By line.
    width: int  # The header's.
    rest: int  # The line from which text or another table was left out, or 0.
    sheet: Sheet


def _picked(row: Row, names: Mapping[str, str | int]) -> list[Column]:
    places, columns = {plain_name(str(cell)): place for place, cell in enumerate(row)}, []
    for role, key in names.items():
        if (place := places.get(plain_name(key)) if isinstance(key, str) else key) is None:
            return []
        place = whole_number(f"The column for {role}", place, 0, 16_383)
        columns.append(Column(place, choice("quantity", role, headers.UNITS)))
    return columns


def _headers(rows: list[Row], names: Names, needs: Needs) -> dict[int, list[Column]]:
    """The columns of each row that heads a table. Row -1 heads one that is picked by place."""
    if isinstance(names, Sequence):
        names = {role: place for place, role in enumerate(names) if role}
    texts = ((n, r) for n, r in enumerate(rows) if any(r) and not share(r[:1]) and share(r) < 0.5)
    read = (lambda row: _picked(row, names)) if names else headers.named_columns
    found = {n: read(row) for n, row in islice(texts, 1000)}  # Any more would be prose.
    if names and (by_place := _picked([], names)):
        found = {-1: by_place}
    return {n: each for n, each in found.items() if all({c.role for c in each} & x for x in needs)}


def _tracks(sheet: Sheet, names: Names, needs: Needs) -> Iterator[Track]:
    """Every track on a sheet: in tables below one another, side by side, or by a trial column."""
    rows, found, top = sheet.rows, _headers(sheet.rows, names, needs), 0
    for head, end in pairwise([*found, len(rows)]):
        places = [c.place for c in found[head] if c.role in needs[0] or head >= 0]
        body = [n for n in range(head + 1, end) if set(rows[n]) - {""} and not is_comment(rows[n])]
        if not (data := {n for n in body if is_data(rows[n], places)}):
            continue
        first = min(data)
        # Words after an empty line head something else, such as a summary.
        breaks = (n for n in body if n > first and n not in data and not filled(rows[n - 1]))
        last = min(max(data), next(breaks, end) - 1)
        later = [n + 1 for n in body if n > last and filled(rows[n])]
        rest = later[0] if len(later) > (end < len(rows)) else 0  # One is the next table's title.
        above = [n for n in range(top, first) if filled(rows[n])]
        titles = next((rows[n] for n in reversed(above) if n < head), [])
        header = [n for n in above if n in found or n > head >= 0] or above[-2:]
        columns = headers.with_units(found[head], [rows[n] for n in header])
        width, top = max(len(rows[n]) for n in above or [first]), last + 1
        for label, chosen in headers.side_by_side(columns, titles):
            table = {n + 1: rows[n] for n in body if first <= n <= last}
            for trial, part in _trials(table, chosen.pop("trial", None)).items():
                yield Track(trial or label, chosen, part, width, rest, sheet)


def _trials(rows: dict[int, Row], column: Column | None) -> dict[str, dict[int, Row]]:
    trial, groups = "", dict[str, dict[int, Row]]()
    for line, row in rows.items():
        trial = str(at(row, column.place) if column else "").removesuffix(".0") or trial
        groups.setdefault(trial, {})[line] = row
    return groups if 1 < len(groups) <= len(rows) / 2 else {"": rows}


def find(sheets: list[Sheet], tab: str | None, names: Names, needs: Needs, name: str) -> Tracks:
    if isinstance(names, str) or not isinstance(names, Mapping | Sequence | None):
        raise InputError(f'columns must be a dict, or a list as in ["t", "x"], not {shown(names)}.')
    titles = [sheet.name for sheet in sheets]
    sheets = sheets if tab is None else [sheets[titles.index(choice("sheet", tab, titles))]]
    tracks = [track for sheet in sheets for track in _tracks(sheet, names, needs)]
    if len(used := list(dict.fromkeys(track.sheet.name for track in tracks))) > 1:
        raise InputError(f"{name} has several sheets, {used}. Choose one, as in sheet={used[0]!r}.")
    if tracks:
        return tracks
    rows = [row for sheet in sheets for row in sheet.rows if filled(row)]
    if not (row := next(filter(is_data, rows), None) or next(filter(share, rows), None)):
        raise InputError(f"{name} has no rows of numbers. Export the table as text, CSV or xlsx.")
    spare = ["t"] if len(needs) == 1 else ["t", "x", "y"]
    advice = [spare.pop(0) if spare and share([cell]) else None for cell in row]
    if names is None and len(needs) == len(filled(row)) == 1:
        return find(sheets, None, advice, needs, name)
    if "x" in spare:
        raise InputError(f"{name} has one column of numbers. For times, use lp.read_bounces.")
    fault = f"columns={names} picks no table" if names else "no header names the columns"
    raise InputError(
        f"{name}: {fault}. It starts {shown(filled(rows[0]))}. Name the columns in their order, as "
        f"in columns={advice}. For frame numbers, add time_unit=1/30."
    )


def choose(tracks: Tracks, track: str | int | None, name: str) -> Track:
    labels = [each.label for each in tracks]
    if isinstance(track, str):
        endings = [label for label in labels if plain_name(label).endswith(plain_name(track))]
        label = endings[0] if len(endings) == 1 else choice("track", track, labels)
        track = labels.index(label) if labels.count(label) == 1 else None
    if track is None and len(tracks) > 1:
        keys = [x if x and labels.count(x) == 1 else n for n, x in enumerate(labels[:20])]
        options = " or ".join(f"track={key!r}" for key in keys)
        raise InputError(f"{name} holds several tracks. Choose one with {options}.")
    return tracks[whole_number("track", 0 if track is None else track, 0, len(tracks) - 1)]
