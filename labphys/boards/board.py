"""A board, how it scales with the ball, and its JSON file."""

import math
import re
from collections.abc import Iterator, Sequence, Sized
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Annotated, Any, get_args

import numpy as np
import pydantic
from numpy.typing import ArrayLike, NDArray

from .. import checks, files
from ..checks import InputError, checked
from ..materials.properties import Material
from . import validation
from .curve import JOINT
from .lengths import Extent, Extents, Pair, times
from .setup import Setup
from .shapes import Bump, Fence, Goal, Hole, Shape, Wall

GOAL_SPEED = 0.08  # m/s
GOAL_DWELL = 3.0  # s
MOST = {"walls": 20_000, "holes": 5_000, "bumps": 1_000, "shapes": 2_000}
MOST_POINTS = 50_000  # In all of a board's curves.
MOST_MATERIALS = 64
_FORMAT = 2  # Format 1 is the same, without shapes, materials and a setup.
_OWN_LISTS = {"walls": Wall, "holes": Hole, "bumps": Bump}
BOARD_MEGABYTES = 5
_UNIT_NAMES = {1: "m", 0.01: "cm", 0.001: "mm", 0.0254: "in", 0.3048: "ft"}


def _or_middle(start: Any, context: Any) -> Any:
    return times(context.data.get("size") or (0, 0), 0.5) if start is None else start


def _listed(kind: str) -> Any:
    """The annotation for a tuple of a board's features, counted before any is looked at."""

    def counted(features: Any) -> Any:
        if isinstance(features, Sized) and len(features) > MOST[kind]:
            raise InputError(
                f"The board has {len(features):,} {kind}. The limit is {MOST[kind]:,}."
            )
        return tuple(features) if isinstance(features, list | Iterator) else features

    return pydantic.BeforeValidator(counted)


@checked
class Board:
    """A floor of `size` metres with things on it. `size=None` is an endless plane.

    The ball starts at `start`, or at the centre. A board keeps its size, unless `ball_radius`
    names the ball that it was drawn for: then it grows and shrinks with the ball.
    """

    size: Extents | None
    walls: Annotated[Sequence[Wall], _listed("walls")] = ()
    holes: Annotated[Sequence[Hole], _listed("holes")] = ()
    bumps: Annotated[Sequence[Bump], _listed("bumps")] = ()
    start: Annotated[
        Pair, pydantic.BeforeValidator(_or_middle), pydantic.Field(validate_default=True)
    ] = None  # type: ignore[assignment]
    goal: Goal | None = None
    name: str = "board"
    ball_radius: Extent | None = None
    shapes: Annotated[
        Sequence[Annotated[Shape, checks.by_kind(*get_args(Shape))]], _listed("shapes")
    ] = ()
    setup: Setup | None = None

    def __post_init__(self) -> None:
        if self.size:
            validation.check_layout(self.size, self._entries(), self.start, self.goal)
        elif self.everything or self.goal:
            raise InputError("The endless plane is empty. Give a size to put things on it.")
        for key, kind in _OWN_LISTS.items():
            vars(self)[key] += tuple(each for each in self.shapes if isinstance(each, kind))
        vars(self)["shapes"] = tuple(s for s in self.shapes if type(s) not in _OWN_LISTS.values())
        points = sum(shape.curve.size for shape in self.shapes if hasattr(shape, "curve"))
        if points > MOST_POINTS or len(self.materials) > MOST_MATERIALS:
            raise InputError(
                f"The board has {points:,} points in its curves, and {len(self.materials)} "
                f"materials. The limits are {MOST_POINTS:,} and {MOST_MATERIALS}."
            )
        _ = self.reliefs

    def _entries(self) -> dict[str, Shape]:
        return {f"{key}[{i}]": each for key in MOST for i, each in enumerate(getattr(self, key))}

    @property
    def everything(self) -> tuple[Shape, ...]:
        return *self.walls, *self.holes, *self.bumps, *self.shapes

    def entry_of(self, index: int) -> str:
        """What a message calls `everything[index]`, such as "walls[2]"."""
        return list(self._entries())[index]

    @cached_property
    def materials(self) -> dict[str, str | Material]:
        """By name, the materials that its shapes have of their own."""
        found: dict[str, str | Material] = {}
        for index, shape in enumerate(self.everything):
            if shape.material:
                name = shape.material if isinstance(shape.material, str) else shape.material.name
                if found.setdefault(name, shape.material) != shape.material:
                    raise InputError(
                        f"{self.entry_of(index)} has another material called {name!r} than an "
                        "earlier shape. Rename one of them."
                    )
        return found

    @cached_property
    def reliefs(self) -> list[validation.Relief]:
        """The steepest slope and the tightest hollow on each bump."""
        return validation.survey(self.bumps)

    @cached_property
    def _hash(self) -> int:
        return hash((self.size or 0, self.everything, self.start))

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        if self.size is None:
            return f"<Board {self.name!r}: endless>"
        counts = ", ".join(
            f"{len(getattr(self, key))} {key}" for key in MOST if key != "shapes" or self.shapes
        )
        return f"<Board {self.name!r}: {self.size[0]:.4g} × {self.size[1]:.4g} m, {counts}>"

    @cached_property
    def base(self) -> "Board":
        """The board as it was drawn, before it was fitted to a ball."""
        return self

    def fitted(self, radius: float) -> "Board":
        """The board for a ball of this radius. It is always scaled from its base."""
        scales = self.ball_radius not in (None, radius)
        board = _fitted(self.base, radius) if scales else self
        validation.check_fits_ball(board.reliefs, radius)
        return board

    # A file may hold a board that fails these two, and must still open to be mended.
    def check_goal(self, radius: float) -> None:
        """Refuse a goal in which this ball could never come to rest."""
        if self.goal and self.goal.radius <= radius:
            raise InputError(
                f"A ball of radius {radius * 1e3:.3g} mm cannot fit in the goal ring of radius "
                f"{self.goal.radius * 1e3:.3g} mm. Enlarge the ring, or use a smaller ball."
            )
        if self.goal:
            validation.check_on_floor("goal", self.goal.center, self._entries(), radius)

    def check_start(self, radius: float) -> None:
        holes = {f"holes[{index}]": hole for index, hole in enumerate(self.holes)}
        validation.check_on_floor("start", self.start, holes, radius)

    @property
    def is_open_ground(self) -> bool:
        """Whether it is a place for experiments, of which only the part in use is worth showing."""
        return self.goal is None and len(self.walls) <= 1 and not self.shapes

    def scale_to(self, other: "Board") -> float:
        """What to multiply this board's lengths by, to show a run on it over `other`."""
        if self.ball_radius and other.ball_radius:
            return other.ball_radius / self.ball_radius
        return 1.0

    def opened(self) -> "Board":
        """The board without the walls and fences that line a whole side, or go right round it."""
        return self._opened

    @cached_property
    def _opened(self) -> "Board":
        if self.size is None:
            return self
        if self.base is not self and self.ball_radius:
            return self.base.opened().fitted(self.ball_radius)
        walls = [each for each in self.walls if not _is_outer(each, self.size)]
        shapes = [each for each in self.shapes if not _is_outer(each, self.size)]
        is_same = len(walls) + len(shapes) == len(self.walls) + len(self.shapes)
        return self if is_same else replace(self, walls=walls, shapes=shapes)

    def shape(self, x: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
        """The floor's height, and its slopes along x and y, on the grid of rising `x` and `y`.

        The result's axes are (quantity, y, x).
        """
        xs, ys = np.atleast_1d(np.asarray(x, float)), np.atleast_1d(np.asarray(y, float))
        total = np.zeros((3, len(ys), len(xs)))
        for bump in self.bumps:
            edges = bump.bounds
            across, up = slice(*xs.searchsorted(edges[:2])), slice(*ys.searchsorted(edges[2:]))
            total[:, up, across] += bump.shape(xs[across], ys[up, None])[:3]
        return total

    def document(self) -> dict[str, Any]:
        """The board as plain lists and dictionaries."""
        entries: dict[str, Any] = {"size": None} | files.document(self)
        for key in _OWN_LISTS:
            for each in entries[key]:
                del each["kind"]
        return entries

    def save(self, path: files.Target) -> None:
        """Write the board as JSON, for `lp.load_board`."""
        files.write_json(path, {"format": _FORMAT, **self.document()})


def load_board(source: files.Source) -> Board:
    """Read a board from a JSON file: a path, bytes or an open binary file."""
    name = files.source_name(source)
    document = files.parse_json(files.read_bytes(source, BOARD_MEGABYTES), name)
    files.check_format(document, _FORMAT, name)
    return board_from(document, name)


def board_from(document: Any, name: str) -> Board:
    if not isinstance(document, dict):
        raise InputError(f'{name} must hold one object, such as {{"size": [0.3, 0.6]}}.')
    unit = checks.from_document(Extent, document.get("unit", 1), f"{name}: unit")
    entries = {k: v for k, v in document.items() if k != "unit" and (v is not None or k == "size")}
    try:
        board = checks.from_document(Board, entries, name)
    except InputError as error:  # Its lengths are the file's own numbers.
        unit_name = _UNIT_NAMES.get(unit, "units")
        raise InputError(re.sub(r"(?<=\d) m\b", f" {unit_name}", str(error))) from None
    drawn_for = board.ball_radius and board.ball_radius * unit
    return board if unit == 1 else _scaled(board, unit, drawn_for, growth=1.0)


def _is_outer(shape: Shape, size: Pair) -> bool:
    if shape.build != "solid":
        return False
    x, y = shape.bounds[:2], shape.bounds[2:]
    if isinstance(shape, Fence) and math.dist(shape.curve.start, shape.curve.end) < JOINT:
        return max(x[0], y[0], size[0] - x[1], size[1] - y[1]) <= shape.thickness
    for along, across, length, width in ((x, y, *size), (y, x, *size[::-1])):
        # A side may stop short at the corners, by the thickness of its neighbours.
        slack = 1.001 * (across[1] - across[0])
        spans = along[0] <= slack and along[1] >= length - slack
        if spans and slack < width / 4 and min(across[0], width - across[1]) <= 1e-9:
            return True
    return False


def _scaled(board: Board, factor: float, ball_radius: float | None, growth: float) -> Board:
    return Board(
        size=board.size and times(board.size, factor),
        **{key: [each.scaled(factor, growth) for each in getattr(board, key)] for key in MOST},
        setup=board.setup and board.setup.scaled(factor, growth),
        goal=board.goal and board.goal.scaled(factor),
        name=board.name,
        start=times(board.start, factor),
        ball_radius=ball_radius,
    )


@lru_cache(maxsize=64)
def _fitted(base: Board, radius: float) -> Board:
    assert base.ball_radius is not None
    if radius == base.ball_radius:
        return base
    growth = radius / base.ball_radius
    board = _scaled(base, growth, radius, growth)
    vars(board)["base"] = base
    return board
