"""A shape's surface as a grid of points, which is all that planning and drawing know of it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .curve import JOINT, Floats

# A solid stands on the floor. A sheet is thin. Flooring is part of the floor, and an opening is
# where there is none.
Build = Literal["solid", "sheet", "flooring", "opening"]
SIDES = 96  # Of a circle.
_AT_ONCE = 200_000  # Pairs of a point and an edge.


@dataclass(frozen=True, eq=False)
class Outline:
    """`grid` has the axes (row, column, xyz).

    Unless it is a sheet, each row is a closed ring, and the last is its border seen from above.
    """

    grid: Floats

    @classmethod
    def of(cls, plan: ArrayLike, z: ArrayLike) -> "Outline":
        """From x + iy and z, which broadcast to (row, column)."""
        places, heights = np.broadcast_arrays(plan, z)
        return cls(np.stack([places.real, places.imag, heights], axis=-1).astype(float))

    @classmethod
    def filled(cls, middle: ArrayLike, border: ArrayLike, height: float = 0.0) -> "Outline":
        """A level top from `middle` out to `border`, with sides if it has a height."""
        rings = np.broadcast_arrays(middle, border, border)
        return cls.of(rings, np.c_[[height, height, 0]]) if height else cls.of(rings[:2], 0.0)

    @property
    def border(self) -> Floats:
        ring: Floats = self.grid[-1]
        return ring

    @cached_property
    def faces(self) -> Floats:
        """Axes (face, corner, xyz), with four corners."""
        g = self.grid
        return np.stack([g[:-1, :-1], g[:-1, 1:], g[1:, 1:], g[1:, :-1]], axis=2).reshape(-1, 4, 3)

    @property
    def rims(self) -> list[Floats]:
        """The lines along which a sheet ends. A seam is none."""
        g = self.grid
        pairs = (g[0], g[-1]), (g[:, 0], g[:, -1])
        return [line for pair in pairs if abs(pair[0] - pair[1]).max() > JOINT for line in pair]

    def cut(self, normal: ArrayLike, offset: float) -> Floats:
        """Segments (n, 2, xyz) in which it meets the plane where point · `normal` is `offset`."""
        beyond = self.faces @ np.asarray(normal, float) - offset
        crossed = (beyond > 0) != np.roll(beyond > 0, -1, axis=1)
        face, edge = crossed.nonzero()
        near, far = beyond[face, edge], beyond[face, (edge + 1) % 4]
        start, end = self.faces[face, edge], self.faces[face, (edge + 1) % 4]
        points: Floats = start + (near / (near - far))[:, None] * (end - start)
        return points.reshape(-1, 2, 3)

    def contours(self, count: int) -> Floats:
        """Segments along `count` evenly spaced levels."""
        low, rise = self.grid[..., 2].min(), np.ptp(self.grid[..., 2])
        levels = low + rise * (np.arange(count) + 0.5) / count
        return np.concatenate([self.cut((0, 0, 1), level) for level in levels])

    def covers(self, points: Floats) -> NDArray[np.bool_]:
        """Which of the points (n, 2) are within its border."""
        (x0, y0), (x1, y1) = self.border[:-1, :2].T, self.border[1:, :2].T
        inside, chunk = np.zeros(len(points), bool), max(_AT_ONCE // len(x0), 1)
        for first in range(0, len(points), chunk):
            x, y = points[first : first + chunk].T[:, :, None]
            is_left = ((x1 - x0) * (y - y0) > (y1 - y0) * (x - x0)) == (y1 > y0)
            inside[first : first + chunk] = (((y0 > y) != (y1 > y)) & is_left).sum(axis=1) % 2
        return inside

    @cached_property
    def _boxes(self) -> Floats:
        return np.concatenate([-self.faces.min(axis=1), self.faces.max(axis=1)], axis=1).T.copy()

    def distance_along(self, point: Floats, direction: Floats, reach: float) -> float:
        """How far a ray goes before it meets the surface. Infinite if that is beyond `reach`."""
        ends = np.array([point, point + reach * direction])
        box = np.append(-ends.max(axis=0), ends.min(axis=0))
        faces = self.faces[(self._boxes >= box[:, None] - JOINT).all(axis=0)]
        corner, *sides = np.concatenate([faces[:, :3], faces[:, [0, 2, 3]]]).transpose(1, 0, 2)
        # point + t·direction = corner + u·side + v·other side, for each triangle.
        system = np.stack([*(sides - corner), np.broadcast_to(-direction, corner.shape)], axis=-1)
        solvable = abs(np.linalg.det(system)) > 1e-20
        u, v, t = np.linalg.solve(system[solvable], (point - corner)[solvable, :, None])[..., 0].T
        meets = (np.minimum(u, v) > -1e-9) & (u + v < 1 + 1e-9) & (t >= 0) & (t <= reach)
        return float(t[meets].min(initial=math.inf))


def circle(sides: int) -> NDArray[np.complex128]:
    return np.exp(2j * np.pi * (np.arange(sides + 1) % sides) / sides)


def rectangle(left: float, right: float, bottom: float, top: float) -> NDArray[np.complex128]:
    corners = (left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)
    return np.array([complex(*corner) for corner in corners])


def round_about(line: Floats, sides: int) -> tuple[NDArray[np.complex128], NDArray[np.complex128]]:
    """A walk along a line of (x, y) and back, with unit vectors to its right that turn smoothly."""
    there = line @ np.array([1, 1j])
    walk = np.concatenate([there, there[-2:0:-1]])
    leaving = np.roll(walk, -1) - walk
    arriving = np.roll(leaving, 1)
    turns = np.angle(leaving / arriving)
    turns[[0, len(there) - 1]] = np.pi
    counts = np.ceil(abs(turns) * sides / (4 * np.pi)).astype(int).clip(1)
    counts += counts > 1  # A sharp corner has a point square to each of its two legs.
    at = np.repeat(np.arange(len(walk)), counts)
    step = np.arange(len(at)) - (counts.cumsum() - counts)[at]
    share = np.where(counts[at] > 1, step / (counts[at] - 1).clip(1), 0.5)
    right = np.exp(1j * (np.angle(arriving)[at] + share * turns[at] - np.pi / 2))
    return np.append(walk[at], walk[0]), np.append(right, right[0])
