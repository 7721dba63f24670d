"""Each exercise's answer, from a formula, and the wrong answers that students tend to reach."""

from math import atan, degrees, exp, log, pi, radians, sin, sqrt, tan
from typing import NamedTuple

from ..simulation.scenario import Scenario

G = 9.81
_STEEL, _TENNIS = Scenario(), Scenario("table_tennis")


class Exercise(NamedTuple):
    answer: float  # An int is a count, and must be met exactly.
    hint: str
    mistakes: dict[float, str]


def _e(e1: float, speed: float) -> float:
    return 1 / (1 + (1 / e1 - 1) * speed**0.2)  # type: ignore[no-any-return]


def _time_down(k: float) -> float:
    return sqrt(2 * (1 + k) / (G * sin(radians(10))))


_DRAG = 0.5 * 1.2 * 0.47 * pi * _TENNIS.ball.radius**2 / _TENNIS.ball.mass
# On the dome: the spring in degrees a metre, and the acceleration that a degree of tilt gives.
WEAKEST_SPRING, SWING_PER_DEGREE = degrees(1 / 3.0075), G * radians(1) / 1.4
_NO_TURNING = "That leaves out the turning. A rolling ball's inertia is (1 + k) times its mass."
_SQUARE = "Energy and height go with the square of the speed."

EXERCISES = {
    "play-1": Exercise(
        _e(0.55, 0.5),
        "Divide speed_out by speed_in, in the first row of run.impacts.",
        {
            1 / _e(0.55, 0.5): "Upside down: it is out over in.",
            0.55: "That is the value at 1 m/s. Use this run's speeds.",
        },
    ),
    "play-2": Exercise(
        2 / 7,
        "Divide rotation by translation + rotation, in the first row of run.energy.",
        {
            2 / 5: "That is rotation over translation. Divide by their sum.",
            5 / 7: "That is the other share.",
        },
    ),
    "race-1": Exercise(
        _time_down(0.4),
        "Find a, then use distance = a·t²/2.",
        {
            _time_down(0): _NO_TURNING,
            _time_down(0.4) / sqrt(2): "The distance is a·t²/2, not a·t².",
            sqrt(2.8 / (G * tan(radians(10)))): "The pull is g·sin θ, not g·tan θ. Use g = 9.81.",
        },
    ),
    "race-2": Exercise(
        G * sin(radians(20)) / 2.2 - 1,
        "Solve a = g·sin θ/(1 + k) for k. Python's sin takes radians.",
        {
            G * sin(radians(20)) / 2.2: "That is 1 + k.",
            2.2 / (G * sin(radians(20))): "That is 1/(1 + k).",
        },
    ),
    "race-3": Exercise(
        sqrt(25 / 21),
        "The time goes as 1/√a.",
        {
            25 / 21: "That is the ratio of accelerations. Time goes with its square root.",
            sqrt(21 / 25): "The shell takes longer.",
        },
    ),
    "grip-1": Exercise(
        degrees(atan(0.32 * 2.5)),
        "Use tan θ = μs·(1 + k)/k, with the shell's k.",
        {
            degrees(atan(0.32)): "That is where a block slips. A ball needs much less friction.",
            degrees(atan(0.32 * 3.5)): "That is for a solid ball. A shell has k = 2/3.",
            atan(0.32 * 2.5): "That is in radians.",
        },
    ),
    "grip-2": Exercise(
        2 / 7 * tan(radians(10)),
        "Divide f = k/(1 + k)·m·g·sin θ by N = m·g·cos θ.",
        {
            0.35: "That is the most that friction could give, not what it gives.",
            tan(radians(10)): "That would hold the ball still.",
            2 / 7 * sin(radians(10)): "That is f over the weight. On a slope, N = m·g·cos θ.",
        },
    ),
    "slide-1": Exercise(
        (2 - 0.4 * 3) / 1.4,
        "v + k·Rω is conserved, and backspin has negative Rω.",
        {
            (2 + 0.4 * 3) / 1.4: "That is topspin. Backspin is negative.",
            2 / 1.4: "That is with no spin at all.",
        },
    ),
    "slide-2": Exercise(
        2.5,
        "Make v + k·Rω zero.",
        {
            1.0: "Spin counts for only k times as much as speed.",
            0.4: "Divide by k instead of multiplying.",
        },
    ),
    "slide-3": Exercise(
        2 / 7,
        "Compare ½(1 + k)·m·v² at the end with ½m·v₀² at the start.",
        {
            24 / 49: "The ball also turns at the end. Count that energy.",
            5 / 7: "That is the share that is kept.",
        },
    ),
    "slide-4": Exercise(
        2 / 7 * 1.5,
        "After the hit v is zero and Rω is as it was. Then v + k·Rω is conserved.",
        {
            (2 - 0.4 * 1.5) / 1.4: "That is with no object ball. The hit takes all of v.",
            0.4 * 1.5: "That is k·Rω, which is shared between travel and spin. Divide by 1 + k.",
            1.5: "The ball slides before it rolls, and friction slows the spin.",
        },
    ),
    "stop-1": Exercise(
        0.25 * 1.4 / (2 * G * 0.014),
        "The deceleration is g·(b₀/R)/(1 + k), and v² = 2·a·d.",
        {
            0.25 / (2 * G * 0.014): _NO_TURNING,
            0.25 / (2 * G * 0.2): "That is sliding friction. This ball rolls.",
        },
    ),
    "stop-2": Exercise(
        sqrt(G * sin(radians(5)) / _DRAG),
        "At the terminal speed, c·v² = g·sin θ.",
        {
            sqrt(
                G * sin(radians(5)) / _DRAG / (5 / 3)
            ): "Nothing accelerates at the terminal speed, so k drops out."
        },
    ),
    "bounce-1": Exercise(
        _e(0.8, sqrt(2 * G)) ** 2,
        "Find the landing speed, then e at that speed, then the height.",
        {_e(0.8, sqrt(2 * G)): _SQUARE, 0.64: "That uses e at 1 m/s. This ball lands faster."},
    ),
    "bounce-2": Exercise(
        1 - 1.45 * 2 / 7,
        "The ball grips, so its speed along the floor changes by (1 + e_t)·k/(1 + k) of the slip.",
        {
            1.0: "Friction acts during the bounce.",
            5 / 7: "That leaves out the tangential restitution.",
        },
    ),
    "box-1": Exercise(
        1 + 0.4 / 2,
        "At 45°, half of v² is along the wall. The spin adds ½k·m·v∥².",
        {
            1.0: "The speed is kept, and spin is added.",
            1.4: "Only the speed along the wall makes spin.",
        },
    ),
    "box-2": Exercise(
        2 * 3 * (1 - exp(-1)),
        "Integrate v₀·exp(−t/τ) from 0 to τ.",
        {
            6.0: "That is the distance after a very long time.",
            6 * exp(-1): "That is the distance still to go.",
        },
    ),
    "hill-1": Exercise(
        sqrt(G * (0.04**2 / 0.03 + 0.0075)),
        "N falls to zero when v² = g·(R_c + R).",
        {
            sqrt(G * 0.04**2 / 0.03): "The centre moves on a circle of radius R_c + R.",
            sqrt(G * (0.04**2 / 0.03 + 0.0075 + 0.01 / 1.4)): (
                "That is the speed on the flat, which the slider sets. The ball slows as it climbs."
            ),
        },
    ),
    "hill-2": Exercise(
        2 * pi * sqrt(1.4 * (0.04**2 / 0.03 - 0.0075) / G),
        "It is a pendulum of length R_c − R, with (1 + k) times the inertia.",
        {
            2 * pi * sqrt((0.04**2 / 0.03 - 0.0075) / G): _NO_TURNING,
            2
            * pi
            * sqrt(1.4 * 0.04**2 / 0.03 / G): "The centre moves on a circle of radius R_c − R.",
            0.686: "That is a wide swing, from the board's own start. Start 1 mm from the bottom.",
        },
    ),
    "energy-1": Exercise(
        0.7 * _STEEL.ball.mass * 0.25,
        "All of the kinetic energy is lost: ½(1 + k)·m·v².",
        {0.5 * _STEEL.ball.mass * 0.25: "The ball was turning as well."},
    ),
    "energy-2": Exercise(
        1 - 0.55**2,
        "The speed falls to e times its value.",
        {0.45: _SQUARE, 0.55**2: "That is the share that is kept."},
    ),
    "energy-3": Exercise(
        2 / 7 / (2 / 7 + 1 - 0.8**2),
        "The slip at the wall is v. Find both losses in units of m·v²/2.",
        {
            2 / 7 / (1 - 0.8**2): "That is friction's loss over the bounce's. Divide by their sum.",
            1 - 2 / 7 / (2 / 7 + 1 - 0.8**2): "That is the bounce's share.",
            2 / 7 / (2 / 7 + 0.2): _SQUARE,
            2 / 7: "That is friction's loss over m·v²/2. Divide it by the hit's whole loss.",
        },
    ),
    "forty-1": Exercise(
        3,
        "A ball slides when μs < tan θ·k/(1 + k). Count the rows whose final_regime is sliding.",
        {6: "Each ball and floor appears twice, once for each wall."},
    ),
    "forty-2": Exercise(
        sqrt(57.15 / 15),
        "With the same accelerations, time goes with the square root of length.",
        {57.15 / 15: "That is the ratio of lengths. The bigger ball also gets faster."},
    ),
    "controller-1": Exercise(
        sqrt(1.4 * 3.0075 / G) * log(2 + sqrt(3)),
        "Solve cosh(t/τ) = 2.",
        {sqrt(1.4 * 3.0075 / G) * log(2): "From rest the growth is cosh, not a plain exponential."},
    ),
    "controller-2": Exercise(
        WEAKEST_SPRING,
        "At a distance x the dome's slope is x/(R_c + R), and your tilt must exceed it.",
        {1 / 3.0075: "That is in radians a metre."},
    ),
    "trust-1": Exercise(
        3.0**2,
        "The error goes as the square of the step.",
        {3: "That would be a first-order method."},
    ),
    "trust-2": Exercise(
        (0.954 / 0.85) ** 10,
        "Each bounce multiplies the height by e².",
        {(0.954 / 0.85) ** 5: _SQUARE},
    ),
    "own-1": Exercise(
        sqrt(0.36 / 0.5),
        "The height goes with the square of the speed.",
        {0.36 / 0.5: "That is the ratio of heights, which is e²."},
    ),
    "own-2": Exercise(
        G / 16,
        "Every time is four times too long, and acceleration is length over time squared.",
        {G / 4: "Time enters twice.", 16 * G: "Slow motion makes the fall look gentler."},
    ),
}
