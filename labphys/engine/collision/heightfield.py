"""The height of the floor, from a bicubic Hermite grid, and its nearest point to the ball.

Every bump is the same shape stretched, and interpolation is linear, so one table for a quarter of
the unit bump serves every bump of every board.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .. import tolerances
from ..jit.compiler import compiled, inlined
from ..jit.records import Integers, Matrix, Rows
from ..jit.vector import UP, Vec, squared
from ..types import BUMP, Feature

CELLS = 64  # Along a bump's radius: 2.5 mm or finer for radii up to 160 mm.


class Height(NamedTuple):
    """A height and its derivatives."""

    h: float
    hx: float
    hy: float
    hxx: float
    hxy: float
    hyy: float


def bump_shape(u: Any, v: Any, a: float, b: float) -> list[Any]:
    """(1 − u² − v²)³ inside the unit circle, and its derivatives by x = a·u and y = b·v.

    They are in the order of a `Height`. u and v may be arrays.
    """
    s = np.maximum(1 - u * u - v * v, 0)
    hxx, hyy = 6 * s * (4 * u * u - s) / a**2, 6 * s * (4 * v * v - s) / b**2
    return [s**3, -6 * s * s * u / a, -6 * s * s * v / b, hxx, 24 * s * u * v / (a * b), hyy]


@cache
def bump_table() -> Matrix:
    """For each cell, the 16 coefficients of uⁱvʲ that interpolate the bump."""
    u, v = np.meshgrid(*2 * [np.linspace(0, 1, CELLS + 1)], indexing="ij")
    h, hx, hy, _, hxy, _ = bump_shape(u, v, CELLS, CELLS)
    nodes = np.array([[h, hy], [hx, hxy]])
    corners = np.lib.stride_tricks.sliding_window_view(nodes, (2, 2), axis=(2, 3))
    # hermite[power, derivative, end]
    hermite = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [-3, 3, -2, -1], [2, -2, 1, 1]], float)
    hermite = hermite.reshape(4, 2, 2)
    table = np.einsum("iap,jbq,abmnpq->mnij", hermite, hermite, corners)
    return np.ascontiguousarray(table.reshape(CELLS * CELLS, 16))


@inlined
def _cubic(a: float, b: float, c: float, d: float, t: float) -> Vec:
    """A cubic's value, slope and second derivative."""
    value, slope = a + t * (b + t * (c + t * d)), b + t * (2.0 * c + 3.0 * t * d)
    return Vec(value, slope, 2.0 * c + 6.0 * t * d)


@inlined
def height_at(
    features: Rows[Feature], relief: Integers, table: Matrix, x: float, y: float
) -> Height:
    """The sum of the nearby bumps."""
    h = hx = hy = hxx = hxy = hyy = 0.0
    for index in relief:
        bump = features[index]
        if bump.kind != BUMP:
            continue
        dx, dy = x - 0.5 * (bump.left + bump.right), y - 0.5 * (bump.bottom + bump.top)
        per_x = math.copysign(2.0 * CELLS / (bump.right - bump.left), dx)
        per_y = math.copysign(2.0 * CELLS / (bump.top - bump.bottom), dy)
        u, v = dx * per_x, dy * per_y
        if not (u < CELLS and v < CELLS):
            continue
        c = table[int(u) * CELLS + int(v)]
        u, v = u - int(u), v - int(v)
        row0, row1 = _cubic(c[0], c[1], c[2], c[3], v), _cubic(c[4], c[5], c[6], c[7], v)
        row2, row3 = _cubic(c[8], c[9], c[10], c[11], v), _cubic(c[12], c[13], c[14], c[15], v)
        value = _cubic(row0.x, row1.x, row2.x, row3.x, u)
        slope = _cubic(row0.y, row1.y, row2.y, row3.y, u)
        curve = _cubic(row0.z, row1.z, row2.z, row3.z, u)
        h += bump.height * value.x
        hx += bump.height * per_x * value.y
        hy += bump.height * per_y * slope.x
        hxx += bump.height * per_x * per_x * value.z
        hxy += bump.height * per_x * per_y * slope.y
        hyy += bump.height * per_y * per_y * curve.x
    return Height(h, hx, hy, hxx, hxy, hyy)


@compiled
def nearest_point(
    features: Rows[Feature], relief: Integers, table: Matrix, centre: Vec, radius: float, guess: Vec
) -> tuple[Vec, Vec]:
    """The terrain's nearest point to `centre`, and the normal there. `guess` is a nearby normal.

    At that point (x, y) − centre + (h − z)·∇h = 0, which Newton's method solves. Its matrix is
    positive within a radius of the floor, because no dip is tighter than the ball.
    """
    x, y = centre.x - radius * guess.x, centre.y - radius * guess.y
    for _ in range(tolerances.FOOT_ITERATIONS):
        s = height_at(features, relief, table, x, y)
        if s.h == 0.0 and s.hxx == 0.0 and x == centre.x and y == centre.y:
            return Vec(x, y, 0.0), UP
        above = centre.z - s.h
        if above > 3.0 * radius:  # Out of a step's reach, and the nearest point may not be unique.
            return Vec(centre.x, centre.y, s.h), UP
        miss_x, miss_y = centre.x - x + above * s.hx, centre.y - y + above * s.hy
        xx, yy = 1.0 + s.hx * s.hx - above * s.hxx, 1.0 + s.hy * s.hy - above * s.hyy
        xy = s.hx * s.hy - above * s.hxy
        determinant = xx * yy - xy * xy
        if xx < 0.02 or determinant < 0.02 * xx:  # Above a dip's focus: go downhill in distance.
            xx, yy, xy, determinant = 2.0, 2.0, 0.0, 4.0
        inverse = 1.0 / determinant
        dx, dy = inverse * (yy * miss_x - xy * miss_y), inverse * (xx * miss_y - xy * miss_x)
        move = dx * dx + dy * dy
        if move <= squared(tolerances.FOOT * radius):
            break
        shorten = min(1.0, 0.25 * radius / math.sqrt(move))
        x, y = x + shorten * dx, y + shorten * dy
    hx, hy = s.hx + s.hxx * dx + s.hxy * dy, s.hy + s.hxy * dx + s.hyy * dy
    h = s.h + 0.5 * ((s.hx + hx) * dx + (s.hy + hy) * dy)
    return Vec(x + dx, y + dy, h), (1.0 / math.sqrt(1.0 + hx * hx + hy * hy)) * Vec(-hx, -hy, 1.0)
