"""What is where on a board, found from its shapes' outlines."""

import itertools
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .board import Board
from .curve import Floats
from .outline import Build, Outline, rectangle
from .shapes import Shape

BARE = -1  # In place of a shape's index: the board's own floor.
_DOWN = np.array([0.0, 0, -1])


class Survey:
    """Shapes are known by their index in `board.everything`."""

    def __init__(self, board: Board) -> None:
        self.board, self.shapes = board, board.everything
        self.first_of_shapes = len(self.shapes) - len(board.shapes)  # Of `board.shapes`.
        self._outlines: dict[int, Outline] = {}
        self._bounds = np.reshape([shape.bounds for shape in self.shapes], (-1, 4)).T.copy()
        self.moving = [i for i in self.built("flooring") if self.shapes[i].moves]

    @property
    def corners(self) -> Floats:
        """Of the board's floor, as a closed ring. On the endless plane they are all its origin."""
        width, height = self.board.size or (0, 0)
        return Outline.of(rectangle(0, width, 0, height)[None], 0.0).border

    def outline(self, index: int) -> Outline:
        if index not in self._outlines:
            self._outlines[index] = self.shapes[index].outline()
        return self._outlines[index]

    def built(self, *builds: Build) -> list[int]:
        return [index for index, shape in enumerate(self.shapes) if shape.build in builds]

    def near(self, low: Floats, high: Floats, *builds: Build) -> list[int]:
        """The shapes of these builds whose bounds meet the box from `low` to `high`."""
        left, right, bottom, top = self._bounds
        overlaps = (left <= high[0]) & (right >= low[0]) & (bottom <= high[1]) & (top >= low[1])
        return [i for i in np.flatnonzero(overlaps).tolist() if self.shapes[i].build in builds]

    def rows_over(self, index: int, points: Floats) -> NDArray[np.intp]:
        """Which of the points (n, 2) are within a shape's border."""
        (left, right, bottom, top), (x, y) = self.shapes[index].bounds, points.T
        rows = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
        return rows[self.outline(index).covers(points[rows])]

    def flooring_at(self, points: Floats) -> NDArray[np.intp]:
        """The flooring or opening at each of the points (n, 2), or `BARE`."""
        found, box = np.full(len(points), BARE), (points.min(axis=0), points.max(axis=0))
        for index in self.near(*box, "flooring") + self.near(*box, "opening"):
            found[self.rows_over(index, points)] = index
        return found

    def shape(self, index: int) -> Shape | None:
        return None if index == BARE else self.shapes[index]

    def ground(self, line: Floats) -> list[tuple[int, Floats]]:
        """The floor along a line of points at z = 0: each stretch's flooring, and its points."""
        points, size = line.copy(), self.board.size
        for bump in self.board.bumps:
            points[:, 2] += bump.shape(line[:, 0], line[:, 1])[0]
        floors = self.flooring_at(line[:, :2])
        missing = np.isin(floors, self.built("opening"))
        if size:
            missing |= ((line[:, :2] < 0) | (line[:, :2] > size)).any(axis=1)
        starts = np.flatnonzero(np.diff(floors) | np.diff(missing)) + 1
        stretches = itertools.pairwise([0, *starts, len(line)])
        return [(int(floors[a]), points[a : b + 1]) for a, b in stretches if not missing[a]]

    def floor_height(self, point: Floats) -> float:
        return float(self.board.shape(*point[:2])[0, 0, 0]) if self.board.bumps else 0.0

    def first_met(self, point: Floats, direction: Floats, reach: float) -> tuple[float, int]:
        """How far a ray goes to a solid or a sheet, and which it is. Else infinity and `BARE`."""
        ends = np.array([point, point + reach * direction])
        met = [
            (self.outline(index).distance_along(point, direction, reach), index)
            for index in self.near(ends.min(axis=0), ends.max(axis=0), "solid", "sheet")
        ]
        return min([(math.inf, BARE), *met])

    def height_under(self, point: Floats) -> float:
        """Of the first surface that is straight below a point, or else of the floor."""
        floor, z = self.floor_height(point), float(point[2])
        return max(floor, z - self.first_met(point, _DOWN, max(z - floor, 0.0))[0])

    def touched(self, centre: Floats, normal: Floats, radius: float) -> Shape | None:
        """What a ball touches along this contact normal. None is the bare floor."""
        index = self.first_met(centre, -normal, 1.2 * radius)[1]
        if index == BARE:
            index = int(self.flooring_at((centre - radius * normal)[None, :2])[0])
        return self.shape(index)


@lru_cache(maxsize=16)
def survey_of(board: Board) -> Survey:
    return Survey(board)
