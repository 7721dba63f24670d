"""The nearest point on a piece of a plane curve. Points are vectors whose z is zero."""

import math

from .. import tolerances
from ..jit.compiler import inlined
from ..jit.records import Matrix
from ..jit.vector import Vec, clamp, cross, dot, length, square, squared
from ..types import ARC, LINE, Profile

WITHIN, AT_START, AT_END = range(3)


@inlined
def _on_line(line: Profile, point: Vec) -> tuple[Vec, int]:
    if dot(point - line.start, line.heading) <= 0.0:
        return line.start, AT_START
    if dot(point - line.end, line.heading) > 0.0:
        return line.end, AT_END
    return line.start + dot(point - line.start, line.heading) * line.heading, WITHIN


@inlined
def _on_arc(arc: Profile, point: Vec) -> tuple[Vec, int]:
    """It runs anticlockwise, by less than half a turn."""
    offset = point - arc.centre
    if cross(arc.start - arc.centre, offset).z > 0.0 <= cross(offset, arc.end - arc.centre).z:
        return arc.centre + (arc.radius / length(offset)) * offset, WITHIN
    if square(point - arc.start) <= square(point - arc.end):
        return arc.start, AT_START
    return arc.end, AT_END


@inlined
def _on_spline(
    spline: Profile, cubics: Matrix, point: Vec, guess: float, radius: float
) -> tuple[Vec, int, float]:
    """Newton's method for (P − point)·P′ = 0, kept within a bracket. P(u) is cubic number ⌊u⌋.

    Splines are cut so that, within a ball's reach, going downhill finds the nearest point.
    """
    low, high = -math.inf, math.inf
    u = clamp(guess, spline.first, spline.last) if spline.origin < 0.0 else spline.origin
    for _ in range(tolerances.FOOT_ITERATIONS):
        index = int(u) - (u == spline.last and u == int(u))
        c, t = cubics[index], u - index
        linear, quadratic, cubic = Vec(c[2], c[3], 0.0), Vec(c[4], c[5], 0.0), Vec(c[6], c[7], 0.0)
        foot = Vec(c[0], c[1], 0.0) + t * (linear + t * (quadratic + t * cubic))
        tangent = linear + t * (2.0 * quadratic + (3.0 * t) * cubic)
        bend = 2.0 * quadratic + (6.0 * t) * cubic
        slope, speed_squared = dot(foot - point, tangent), square(tangent)
        if slope >= 0.0 and u == spline.first:
            return spline.start, AT_START, u
        if slope < 0.0 and u == spline.last:
            return spline.end, AT_END, u
        low, high = (low, u) if slope >= 0.0 else (u, high)
        rise = max(speed_squared + dot(foot - point, bend), 1e-3 * speed_squared)
        move = -slope / rise if rise > 0.0 else 0.0
        shift = move * move * max(speed_squared, radius * abs(bend.x) + radius * abs(bend.y))
        if shift <= squared(tolerances.FOOT * radius) and spline.first <= u + move <= spline.last:
            return foot + move * (tangent + (0.5 * move) * bend), WITHIN, u + move
        u = clamp(u + move, spline.first, spline.last)
        if not low < u < high:
            u = 0.5 * (max(low, spline.first) + min(high, spline.last))
    return foot, WITHIN, u


@inlined
def nearest_on_profile(
    profile: Profile, cubics: Matrix, point: Vec, guess: float, radius: float
) -> tuple[Vec, int, float]:
    """The nearest point, whether it is at an end, and the next `guess` at a spline's parameter."""
    if profile.kind == LINE:
        foot, where = _on_line(profile, point)
    elif profile.kind == ARC:
        foot, where = _on_arc(profile, point)
    else:
        foot, where, guess = _on_spline(profile, cubics, point, guess, radius)
    return foot, where, guess
