"""Vectors and rotations as named tuples. Compiled code keeps a vector in one register."""

import math
import operator
from typing import NamedTuple

from . import lanes
from .compiler import inlined


class Vec(NamedTuple):
    x: float
    y: float
    z: float

    def __add__(self, b: "Vec") -> "Vec":  # type: ignore[override]
        return Vec(self.x + b.x, self.y + b.y, self.z + b.z)

    def __sub__(self, b: "Vec") -> "Vec":
        return Vec(self.x - b.x, self.y - b.y, self.z - b.z)

    def __neg__(self) -> "Vec":
        return Vec(-self.x, -self.y, -self.z)

    def __rmul__(self, factor: float) -> "Vec":  # type: ignore[override]
        return Vec(factor * self.x, factor * self.y, factor * self.z)

    def __truediv__(self, divisor: float) -> "Vec":
        return Vec(self.x / divisor, self.y / divisor, self.z / divisor)


class Quaternion(NamedTuple):
    w: float
    x: float
    y: float
    z: float


Vec.__array_ufunc__ = None  # type: ignore[attr-defined]  # So numpy leaves products to __rmul__.
ZERO = Vec(0.0, 0.0, 0.0)
UP = Vec(0.0, 0.0, 1.0)
# The terms of cos θ and of sin θ/θ, side by side, from θ² to θ¹⁴.
_SERIES = tuple(
    (-1) ** n * Vec(1 / math.factorial(2 * n), 1 / math.factorial(2 * n + 1), 0.0)
    for n in range(1, 8)
)


def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


def cross(a: Vec, b: Vec) -> Vec:
    return Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


lanes.stand_for(Vec)
lanes.define(operator.add, lanes.add, Vec, Vec, Vec)
lanes.define(operator.sub, lanes.subtract, Vec, Vec, Vec)
lanes.define(operator.neg, lanes.negate, Vec, Vec)
lanes.define(operator.mul, lanes.scale, Vec, float, Vec)
lanes.define(operator.truediv, lanes.divide, Vec, Vec, float)
lanes.define(operator.eq, lanes.agree, bool, Vec, Vec)
lanes.define(operator.ne, lanes.differ, bool, Vec, Vec)
lanes.define(dot, lanes.dot, float, Vec, Vec)
lanes.define(cross, lanes.cross, Vec, Vec, Vec)


@inlined
def square(a: Vec) -> float:
    return dot(a, a)


@inlined
def squared(number: float) -> float:
    """numba compiles `** 2` as a loop."""
    return number * number


@inlined
def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@inlined
def tangential(a: Vec, normal: Vec) -> Vec:
    return a - dot(a, normal) * normal


@inlined
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@inlined
def capped(a: Vec, limit: float) -> Vec:
    """`a`, shortened if it is longer than `limit`."""
    return a if square(a) <= limit * limit else (limit / length(a)) * a


@inlined
def cos_and_sinc(square_angle: float) -> tuple[float, float]:
    """cos θ and sin θ/θ. Up to half a radian, series give them to rounding and far faster."""
    if square_angle > 0.25:
        angle = math.sqrt(square_angle)
        return math.cos(angle), math.sin(angle) / angle
    (a, b, c, d, e, f, g), x, xx = _SERIES, square_angle, square_angle * square_angle
    both = (a + x * b) + xx * ((c + x * d) + xx * ((e + x * f) + xx * g))
    return 1.0 + x * both.x, 1.0 + x * both.y


@inlined
def rotated(q: Quaternion, rotation: Vec) -> Quaternion:
    """`q` turned further about `rotation`, by its length in radians."""
    half2 = 0.25 * square(rotation)
    if half2 < 0.01:  # Three terms are good to 3e-13 here.
        both = half2 * _SERIES[0] + (half2 * half2) * (_SERIES[1] + half2 * _SERIES[2])
        c, s = 1.0 + both.x, 1.0 + both.y
    else:
        c, s = cos_and_sinc(half2)
    axis = Vec(q.x, q.y, q.z)
    new = c * axis + (0.5 * s) * (q.w * rotation + cross(rotation, axis))
    return Quaternion(c * q.w - 0.5 * s * dot(rotation, axis), new.x, new.y, new.z)


@inlined
def renormalized(q: Quaternion) -> Quaternion:
    """One Newton step toward unit length: enough to remove rounding."""
    scale = 1.5 - 0.5 * (q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z)
    return Quaternion(scale * q.w, scale * q.x, scale * q.y, scale * q.z)
