"""The classic demonstrations. Each board has a setup, so `lp.simulate(scenario)` shows it.

Lengths are in metres and angles in degrees. A board that only works for one size of ball takes
`ball_radius`: its sizes are for that ball, and it scales for any other.
"""

import cmath
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import checks
from .board import Board
from .curve import Curve
from .setup import Setup
from .shapes import Extruded, Hole, Patch, Revolved, Shape, Turntable, Wall

_LANE = 0.1  # The width of a track.
_MARGIN = 0.05  # Of floor round a piece of apparatus.
_BALL = 0.0075
_GRAVITY = 9.81


def _size(name: str, value: float, least: float = 0.01) -> float:
    return checks.number(name, value, least, 100, "m")


def _along_x(
    name: str, shapes: Sequence[Shape], length: float, start: float, setup: Setup, **more: Any
) -> Board:
    width = _LANE + 2 * _MARGIN
    return Board(
        (length, width), shapes=shapes, start=(start, width / 2), name=name, setup=setup, **more
    )


def _track(curve: Curve) -> Extruded:
    return Extruded(curve, y=(_MARGIN, _MARGIN + _LANE))


def _round(name: str, curve: Curve, side: float, offset: float, setup: Setup, **more: Any) -> Board:
    """A revolved curve in the middle of a square, with the start `offset` from its axis."""
    shape, start = Revolved(curve, (side / 2, side / 2)), (side / 2 + offset, side / 2)
    return Board((side, side), shapes=[shape], start=start, name=name, setup=setup, **more)


def _descent(height: float, slope: float) -> tuple[Curve, float]:
    """A straight slope that bends into the floor, and the x at which it is `height` high."""
    angle = math.radians(slope)
    radius = min(0.15, height / 2 / (1 - math.cos(angle)))
    lead = 0.03  # The slope goes on behind the start.
    run = (height - radius * (1 - math.cos(angle))) / math.tan(angle)
    foot = _MARGIN + lead + run + radius * math.sin(angle)
    bend = Curve.arc((foot, radius), radius, 270 - slope, 270)
    return Curve([(_MARGIN, height + lead * math.tan(angle)), bend.start]) + bend, _MARGIN + lead


def ramp(height: float = 0.2, slope: float = 20.0, runout: float = 0.8) -> Board:
    """A straight slope that bends smoothly into the floor."""
    height = _size("height", height)
    curve, start = _descent(height, checks.number("slope", slope, 1, 70, "degrees"))
    runout, speed = _size("runout", runout), math.sqrt(10 / 7 * _GRAVITY * height)
    setup = Setup(duration=(2 * height / math.sin(math.radians(slope)) + 0.85 * runout) / speed)
    return _along_x("ramp", [_track(curve)], curve.end[0] + runout, start, setup)


def table_edge(height: float = 0.4, length: float = 0.3, speed: float = 0.6) -> Board:
    """The ball rolls off a table at `speed` m/s, and bounces on the floor."""
    height, edge = _size("height", height), _MARGIN + _size("length", length, 0.1)
    speed = checks.number("speed", speed, 0.02, 20, "m/s")
    table = _track(Curve([(_MARGIN, height), (edge, height), (edge, 0)]))
    flight = 4 * math.sqrt(2 * height / _GRAVITY)
    setup = Setup(duration=length / speed + flight, velocity=(speed, 0), spin="rolling")
    return _along_x("table edge", [table], edge + speed * flight + _LANE, 2 * _MARGIN, setup)


def loop(radius: float = 0.1, height: float | None = None) -> Board:
    """A loop-the-loop. The ball starts at `height` on its ramp, by default 3.5 radii."""
    radius = _size("radius", radius, 0.04)
    height = _size("height", 3.5 * radius if height is None else height)
    curve, start = _descent(height, 30)
    bottom, end = curve.end[0] + 1.5 * radius, curve.end[0] + 4 * radius
    curve += Curve([curve.end, (bottom, 0)]) + Curve.arc((bottom, radius), radius, -90, 270)
    curve += Curve([(bottom, 0), (end, 0)])
    speed = math.sqrt(10 / 7 * _GRAVITY * height)
    setup = Setup(duration=(4 * height + 14 * radius) / speed)
    return _along_x("loop", [_track(curve)], end + 5 * radius, start, setup)


def bowl(radius: float = 0.2, angle: float = 40.0) -> Board:
    """Half a sphere. The ball starts about `angle` up its side."""
    radius, angle = _size("radius", radius, 0.06), checks.number("angle", angle, 0, 80, "degrees")
    curve, offset = Curve.arc((0, radius), radius, 270, 360), radius - _BALL
    offset *= math.sin(math.radians(angle))
    return _round("bowl", curve, 2 * (radius + _MARGIN), -offset, Setup(duration=5))


def sphere_top(radius: float = 0.15) -> Board:
    """Half a sphere, from whose top the ball rolls, slips and flies."""
    radius = _size("radius", radius)
    setup = Setup(duration=8 * math.sqrt(radius / _GRAVITY))
    return _round("sphere top", Curve.arc((0, 0), radius, 90, 0), 7 * radius, radius / 25, setup)


def cycloid(radius: float = 0.1, ball_radius: float = _BALL) -> Board:
    """A valley in which the ball's centre follows the cycloid of a circle of this `radius`."""
    a, ball_radius = _size("radius", radius), _size("ball_radius", ball_radius, 0.0005)
    turn = np.linspace(-0.9 * np.pi, 0.9 * np.pi, 241)
    centre = a * (turn + np.sin(turn) + 1j * (1 - np.cos(turn))) + 1j * ball_radius
    middle = _MARGIN + np.pi * a + ball_radius
    surface = middle + centre - 1j * ball_radius * np.exp(0.5j * turn)
    track = _track(Curve.smooth(np.column_stack([surface.real, surface.imag])))
    return _along_x(
        "cycloid", [track], 2 * middle, middle - 1.5 * a, Setup(duration=4), ball_radius=ball_radius
    )


def _run_down(name: str, sections: list[Curve], length: float, slope: float, **more: Any) -> Board:
    """A straight run of these cross-sections, on a board that is tilted by `slope`."""
    length, slope = _size("length", length, 0.1), checks.number("slope", slope, 0.1, 60, "degrees")
    shapes = [Extruded(section, x=(0, length)) for section in sections]
    setup = Setup(
        (slope, 0), math.sqrt(2 * length / _GRAVITY / math.sin(math.radians(slope))) * 1.25
    )
    return _along_x(name, shapes, length, _MARGIN, setup, **more)


def groove(lean: float = 45.0, length: float = 1.0, slope: float = 5.0) -> Board:
    """A V whose faces lean by `lean` from the level."""
    face, middle = (
        cmath.rect(0.08, math.radians(checks.number("lean", lean, 1, 70, "degrees"))),
        _MARGIN + _LANE / 2,
    )
    section = Curve([(middle - face.real, face.imag), (middle, 0), (middle + face.real, face.imag)])
    return _run_down("groove", [section], length, slope)


def rails(
    gap: float = 0.011, length: float = 1.0, slope: float = 5.0, ball_radius: float = _BALL
) -> Board:
    """Two thin edges, `gap` apart."""
    ball_radius = checks.number("ball_radius", ball_radius, 0.0005, 0.05, "m")
    gap, middle = checks.number("gap", gap, 1e-4, 1.98 * ball_radius, "m"), _MARGIN + _LANE / 2
    sections = [Curve([(y, 0), (y, 2 * ball_radius)]) for y in (middle - gap / 2, middle + gap / 2)]
    return _run_down("rails", sections, length, slope, ball_radius=ball_radius)


def tube(
    radius: float = 0.1, height: float = 0.4, speed: float = 2.5, ball_radius: float = _BALL
) -> Board:
    """An upright tube. The ball is sent level round its inside, and dips and climbs again."""
    ball_radius = _size("ball_radius", ball_radius, 0.0005)
    radius, height = (
        _size("radius", radius, 2 * ball_radius),
        _size("height", height, 10 * ball_radius),
    )
    velocity = 0, checks.number("speed", speed, 0.1, 20, "m/s"), 0
    setup = Setup(duration=0.9, height=0.9 * height, velocity=velocity, spin="rolling")
    wall, side = Curve([(radius, 0), (radius, height)]), 2 * (radius + _MARGIN)
    return _round("tube", wall, side, radius - ball_radius, setup, ball_radius=ball_radius)


def funnel(radius: float = 0.3, depth: float = 0.15, throat: float = 0.035) -> Board:
    """A well whose depth goes as 1/r, over a hole. The ball starts in a circular orbit."""
    throat, depth = _size("throat", throat, 0.002), _size("depth", depth)
    radius = _size("radius", radius, 3 * throat)
    r, strength = np.geomspace(throat, radius, 60), depth / (1 / throat - 1 / radius)
    curve = Curve.smooth(np.column_stack([r, throat + strength * (1 / throat - 1 / r)]))
    curve = Curve([(throat, 0), curve.start]) + curve
    orbit, side = 0.8 * radius, 2 * (radius + _MARGIN)
    speed = math.sqrt(5 / 7 * _GRAVITY * strength / orbit)
    setup = Setup(duration=90, velocity=(0, speed), spin="rolling")
    return _round("funnel", curve, side, orbit, setup, holes=[Hole((side / 2, side / 2), throat)])


def turntable(radius: float = 0.3, spin: float = 10.0) -> Board:
    """A disc that turns at `spin` rad/s. A ball that rolls on it goes in circles of its own."""
    middle = _size("radius", radius, 0.05) + _MARGIN
    disc = Turntable((middle, middle), radius, spin)
    setup = Setup(duration=5, velocity=(0, 2 / 7 * disc.spin * radius / 4), spin="rolling")
    return Board(
        (2 * middle, 2 * middle),
        shapes=[disc],
        start=(middle + radius / 3, middle),
        name="turntable",
        setup=setup,
    )


def tablecloth(length: float = 0.3, speed: float = 0.8) -> Board:
    """A cloth that is pulled from under the ball at `speed` m/s. Beyond it, the ball stops."""
    length, speed = _size("length", length, 0.1), checks.number("speed", speed, 0.05, 10, "m/s")
    cloth = Patch((0, length), (_MARGIN, _MARGIN + _LANE), velocity=(speed, 0))
    return _along_x(
        "tablecloth", [cloth], 2 * length, 0.6 * length, Setup(duration=1.5 * length / speed + 0.6)
    )


def under_the_table(height: float = 0.4, length: float = 0.8) -> Board:
    """The ball is thrown under a table. A lively one that grips comes back out."""
    height, length = _size("height", height, 0.1), _size("length", length)
    table, speed = (
        Curve([(1.5 * height, height), (1.5 * height + length, height)]),
        4 * math.sqrt(_GRAVITY * height),
    )
    setup = Setup(
        duration=7.5 * height / speed, height=0.7 * height, velocity=(0.35 * speed, 0, -speed)
    )
    return _along_x("under the table", [_track(table)], 2 * height + length, 1.2 * height, setup)


def ice_to_wood(ice: float = 0.5, length: float = 1.6, speed: float = 1.2) -> Board:
    """The ball slides over `ice` metres of ice without spin, and then grips the floor."""
    ice = _size("ice", ice, 0.1)
    length, speed = _size("length", length, ice), checks.number("speed", speed, 0.05, 20, "m/s")
    patch, setup = (
        Patch((0, ice), (0, _LANE + 2 * _MARGIN), "ice"),
        Setup(duration=1.1 * length / speed, velocity=(speed, 0)),
    )
    return _along_x("ice to wood", [patch], length, _MARGIN, setup)


def galton(rows: int = 10, slope: float = 80.0, ball_radius: float = _BALL) -> Board:
    """Rows of round pegs over a row of bins, on a board that is tilted by `slope`."""
    rows, r = checks.whole_number("rows", rows, 1, 30), _size("ball_radius", ball_radius, 0.0005)
    pitch, drop, bins, tall = 4.4 * r, 3.8 * r, rows + 5, 4 * r
    width, first = bins * pitch, 10 * r + rows * drop
    peg = Curve([(0, tall), (0.8 * r, tall), (0.8 * r, 0)])
    pegs = [
        Revolved(peg, (width / 2 + across * pitch, first - row * drop))
        for row in range(rows)
        for across in np.arange(-bins, bins) + row % 2 / 2
        if abs(across) < bins / 2 - 0.9
    ]
    top = first + 11 * r
    walls = [Wall((0, width), (0, r), tall)]
    walls += [
        Wall((n * pitch - r / 8, n * pitch + r / 8), (0, 9 * r if 0 < n < bins else top), tall)
        for n in range(bins + 1)
    ]
    setup = Setup((0, -checks.number("slope", slope, 1, 85, "degrees")), duration=3 + rows / 2)
    start = width / 2 + r / 20, first + 9 * r
    return Board(
        (width, top), walls, shapes=pegs, start=start, name="galton", ball_radius=r, setup=setup
    )


ALL: tuple[Callable[[], Board], ...] = (
    ramp,
    table_edge,
    loop,
    bowl,
    sphere_top,
    cycloid,
    groove,
    rails,
    tube,
    funnel,
    turntable,
    tablecloth,
    under_the_table,
    ice_to_wood,
    galton,
)
