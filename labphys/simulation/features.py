"""A board's shapes as the engine's features. A new kind of shape is one function here."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..boards.board import Board
from ..boards.curve import Curve
from ..boards.shapes import Bump, Extruded, Fence, Hole, Patch, Revolved, Shape, Turntable, Wall
from ..checks import InputError, changed
from ..engine import tolerances
from ..engine import types as engine
from .pieces import Pieces, cut
from .scenario import SURFACE_ROLES, surface_name

MOST_FEATURES = 200_000
_SEAM = 1e-9  # m. Walls this close are one wall.
_BORE = Curve([(0, 0), (0, -100)])
_Packed = tuple[Any, Pieces | None]


def _features(count: int, kind: int, bounds: Any, **fields: Any) -> Any:
    rows = engine.Feature.zeros(count)
    sides = dict(zip(("left", "right", "bottom", "top"), bounds, strict=True))
    for name, value in {"kind": kind, "axis": (1, 0, 0), **sides, **fields}.items():
        rows[name] = value
    return rows


def _whole(kind: int, shape: Shape, **fields: Any) -> _Packed:
    left, right, bottom, top = shape.bounds
    centre = getattr(shape, "center", ((left + right) / 2, (bottom + top) / 2))
    return _features(1, kind, shape.bounds, centre=(*centre, 0), **fields), None


def _in_pieces(kind: int, pieces: Pieces, bounds: Any, **fields: Any) -> _Packed:
    return _features(len(pieces.profiles), kind, bounds, profile=pieces.profiles, **fields), pieces


def _hole(hole: Hole, radius: float) -> _Packed:
    rows, _ = _whole(engine.HOLE_BORE, hole, has_seats=hole.radius < tolerances.NARROW * radius)
    rows["profile"] = cut(_BORE, radius).profiles
    rows["profile"]["start"][:, 0] = rows["profile"]["end"][:, 0] = hole.radius
    return rows, None


def _extruded(sheet: Extruded, radius: float) -> _Packed:
    pieces = cut(sheet.curve, radius, may_cross=True)
    along = pieces.low.real, pieces.high.real
    return _in_pieces(
        engine.EXTRUDED,
        pieces,
        (*(sheet.x or along), *(sheet.y or along)),
        height=pieces.high.imag,
        axis=(1, 0, 0) if sheet.y else (0, 1, 0),
        opens=pieces.opens,
        closes=pieces.closes,
        entry_crosses_itself=pieces.closes.any(),
    )


def _revolved(sheet: Revolved, radius: float) -> _Packed:
    pieces, (x, y) = cut(sheet.curve, radius), sheet.center
    reach = pieces.high.real
    return _in_pieces(
        engine.REVOLVED,
        pieces,
        (x - reach, x + reach, y - reach, y + reach),
        height=pieces.high.imag,
        centre=(x, y, 0),
        has_seats=pieces.low.real < tolerances.NARROW * radius,
    )


def _fence(fence: Fence, radius: float) -> _Packed:
    half = fence.thickness / 2
    pieces = cut(fence.curve, radius + half)
    low, high = pieces.low - half * (1 + 1j), pieces.high + half * (1 + 1j)
    bounds = low.real, high.real, low.imag, high.imag
    return _in_pieces(engine.FENCE, pieces, bounds, height=fence.height, radius=half)


_PACKERS: dict[type, Callable[[Any, float], _Packed]] = {
    Wall: lambda wall, _: _whole(engine.BOX, wall, height=wall.height),
    Bump: lambda bump, _: _whole(engine.BUMP, bump, height=bump.height),
    Patch: lambda patch, _: _whole(engine.PATCH, patch, velocity=(*patch.velocity, 0)),
    Turntable: lambda disc, _: _whole(engine.DISC, disc, spin=disc.spin),
    Hole: _hole,
    Extruded: _extruded,
    Revolved: _revolved,
    Fence: _fence,
}


def _joined(walls: Sequence[Wall]) -> list[tuple[int, Wall]]:
    """Like walls that run on in one line become one, so that steps need not end at their seams."""
    entries = list(enumerate(walls))
    for along, across in ("xy", "yx"):
        lines: dict[Any, list[tuple[int, Wall]]] = {}
        for entry, wall in sorted(entries, key=lambda each: getattr(each[1], along)):
            line = lines.setdefault((getattr(wall, across), wall.height, wall.material), [])
            start, end = getattr(wall, along)
            if line and start <= (so_far := getattr(line[-1][1], along))[1] + _SEAM:
                longer = {along: (so_far[0], max(so_far[1], end))}
                line[-1] = line[-1][0], changed(line[-1][1], longer)
            else:
                line.append((entry, wall))
        entries = [each for line in lines.values() for each in line]
    return sorted(entries, key=lambda each: each[0])


def features_of(board: Board, radius: float) -> tuple[Any, NDArray[np.float64]]:
    """The features for a ball of this radius, and the table of their splines' cubics."""
    surfaces = {name: index for index, name in enumerate([*SURFACE_ROLES, *board.materials])}
    width, height = board.size or (0, 0)
    ground = _features(2, engine.BOX, (0, width, 0, height), entry=-1, is_floor=(True, False))
    ground["surface"] = surfaces["floor"], surfaces["rim"]
    blocks, tables, count, cubics = [ground], [np.zeros((0, 8))], len(ground), 0
    others = list(enumerate(board.everything))[len(board.walls) :]
    for entry, shape in [*_joined(board.walls), *others]:
        try:
            rows, pieces = _PACKERS[type(shape)](shape, radius)
        except InputError as error:
            raise InputError(f"{board.entry_of(entry)}: {error}") from None
        is_bare = isinstance(shape, Bump) and not shape.material
        rows["surface"] = -1 if is_bare else surfaces[surface_name(shape)]
        rows["entry"], rows["is_floor"] = entry, shape.role == "floor"
        if pieces:
            for name in ("opens", "closes"):
                rows[name] += count * (rows[name] > 0)
            for name in ("first", "last", "origin"):
                rows["profile"][name] += cubics * (rows["profile"][name] >= 0)
            tables.append(pieces.cubics)
            cubics += len(pieces.cubics)
        blocks.append(rows)
        count += len(rows)
        if count > MOST_FEATURES:
            raise InputError(
                f"The board's curves bend too often for this ball, from {board.entry_of(entry)} "
                f"on: they make over {MOST_FEATURES:,} pieces. Smooth them, or use fewer points."
            )
    features = np.frombuffer(bytearray().join(blocks), engine.Feature.dtype)
    features["index"] = np.arange(count)
    return features, np.concatenate(tables)
