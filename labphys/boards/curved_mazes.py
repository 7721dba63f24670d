"""Mazes with curved walls and mixed floors. Their lengths and speeds count in ball radii."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

from .board import Board
from .curve import Curve
from .lengths import Pair, times
from .shapes import Fence, Hole, Patch, Shape, Turntable, Wall

_THICK, _LOW, _HIGH, _HOLE = 1.1, 2.4, 5.3, 2.1


def _maze(
    name: str, size: Pair, shapes: Sequence[Shape], start: Pair, goal: Pair, like: Board
) -> Board:
    """With the ball, the dome and the ring of the maze `like`."""
    assert like.ball_radius is not None and like.goal is not None
    radius, end = like.ball_radius, times(goal, like.ball_radius)
    return Board(
        times(size, radius),
        bumps=[replace(like.bumps[-1], center=end)],
        shapes=[shape.scaled(radius) for shape in shapes],
        start=times(start, radius),
        goal=replace(like.goal, center=end),
        name=name,
        ball_radius=radius,
    )


def rings(like: Board) -> Board:
    half = 35 + _THICK / 2
    middle = half, half

    def at(radius: float, degrees: float) -> Pair:
        place = complex(*middle) + cmath.rect(radius, math.radians(degrees))
        return place.real, place.imag

    def ring(radius: float, gate: float) -> Fence:
        opening = math.degrees(3.6 / radius)
        return Fence(Curve.arc(middle, radius, gate + opening, gate + 360 - opening), _LOW, _THICK)

    def bar(inner: float, outer: float, degrees: float) -> Fence:
        return Fence(Curve([at(inner, degrees), at(outer, degrees)]), _LOW, _THICK)

    holes = (31.9, 55), (28.6, 15), (31.9, -25), (28.6, -62), (31.9, -108), (30.3, 150)
    holes_on_ice = (22.4, 170), (19.1, 120), (20.8, -20)
    shapes: list[Shape] = [
        Turntable(middle, 25.5, 0, "ice"),
        Turntable(middle, 16, 1.2, "baize"),
        Turntable(middle, 7.5, 0),
        Fence(Curve.arc(middle, 35, 0, 360), _HIGH, _THICK),
        *(ring(25.5, -90), ring(16, 70), ring(7.5, -90)),
        *(bar(25.5, 35, 112), bar(16, 25.5, -65), bar(7.5, 16, 125)),
        *(Hole(at(*place), _HOLE) for place in (*holes, *holes_on_ice)),
    ]
    return _maze("round maze", (2 * half, 2 * half), shapes, at(30.3, 98), middle, like)


def river(like: Board) -> Board:
    width, height = 48, 84

    def bank(*points: Pair) -> Fence:
        return Fence(Curve.smooth(points), _LOW, _THICK)

    spiral = Curve.arc((13, 11), 7, 130, 0) + Curve.arc((14, 11), 6, 0, -45)
    holes = (
        (43, 79),
        (24, 80),
        (43.5, 64),
        (22, 61),
        (4, 44),
        (44, 37),
        (26, 25.5),
        (43, 5),
        (30, 12),
    )
    shapes: list[Shape] = [
        *(Wall((0, width), (y, y + _THICK), _HIGH) for y in (0, height - _THICK)),
        *(Wall((x, x + _THICK), (0, height), _HIGH) for x in (0, width - _THICK)),
        Patch((28, width), (60.3, height), "ice"),
        Patch((0, width), (40.5, 47.5), "baize", (-22, 0)),
        Patch((0, width), (33.5, 40.5), "baize", (22, 0)),
        Patch((20, width), (0, 18.5), "sand"),
        bank((0.6, 73), (10, 75), (22, 72), (31, 73.5), (37, 70)),
        bank((47.4, 57), (36, 58.5), (24, 55), (15, 58), (11, 64)),
        bank((0.6, 52), (6, 50), (13, 50.5)),
        bank((21, 50), (32, 49), (47.4, 51)),
        bank((0.6, 30), (12, 31.5), (22, 30.5), (30, 31.5)),
        bank((47.4, 21), (38, 23.5), (28, 20), (20, 22), (14, 25)),
        Fence(spiral, _LOW, _THICK),
        bank((0.6, 19), (5, 16.2), spiral.start),
        *(Hole(place, _HOLE) for place in holes),
    ]
    return _maze("river maze", (width, height), shapes, (5.5, 79), (12.5, 10.5), like)
