"""Arrows for what cannot be seen: velocity, spin, slip and the contact forces."""

import cmath
import math
from collections.abc import Collection
from typing import Any

from .camera import Camera
from .pose import Pose

ARROWS = {
    "velocity": "#0072b2",
    "spin": "#cc79a7",
    "slip": "#d55e00",
    "friction": "#e69f00",
    "normal force": "#009e73",
}
_WEIGHT = 9.81  # m/s²
# CSS pixels for 1 m/s, or for a force equal to the weight.
_SPEED_LENGTH, _FRICTION_LENGTH, _NORMAL_LENGTH = 160.0, 220.0, 50.0
_LONGEST = 130.0  # Longer arrows are squeezed toward this.


def draw_arrows(
    canvas: Any,
    camera: Camera,
    place: tuple[float, float, float],
    pose: Pose,
    shown: Collection[str],
) -> None:
    """Parts that point at the viewer show as a circle (normal force) or a curl (spin)."""
    (x, y, radius), pixel = place, camera.pixel
    normal = (camera.axes @ pose.normal).tolist()
    touch = x - radius * normal[0], y - radius * normal[1]
    # Friction spans a hundredfold from ice to rubber, so its arrow goes by the square root.
    friction = pose.friction / math.sqrt(_WEIGHT * math.hypot(*pose.friction) or 1)
    vectors = {
        "velocity": ((x, y), _SPEED_LENGTH * pose.velocity),
        "spin": ((x, y), _SPEED_LENGTH * pose.spin),
        "slip": (touch, _SPEED_LENGTH * pose.slip),
        "friction": (touch, _FRICTION_LENGTH * friction),
        "normal force": (touch, _NORMAL_LENGTH / _WEIGHT * pose.load * pose.normal),
    }
    canvas.line_cap = canvas.line_join = "round"
    for name in shown:
        tail, vector = vectors[name]
        across, down, toward = (camera.axes @ vector).tolist()
        canvas.begin_path()
        if (length := math.hypot(across, down)) >= 2:
            # An arrow starts at the ball's edge, so that it does not hide the ball.
            heading, inside = complex(across, down) / length, radius - math.dist(tail, (x, y))
            start = complex(*tail) + inside * heading
            tip = start + pixel * _squeezed(length) * heading
            canvas.move_to(start.real, start.imag)
            canvas.line_to(tip.real, tip.imag)
            _arrowhead(canvas, tip, min(6, length) * pixel * heading)
        if name == "spin" and abs(toward) > 1:
            # The canvas's y runs down, so its angles run clockwise.
            turn, size = -5.5 * _squeezed(toward) / _LONGEST, radius + 5 * pixel
            canvas.move_to(x + size, y)
            canvas.arc(x, y, size, 0, turn, turn < 0)
            along = math.copysign(6 * pixel, turn) * cmath.rect(1, turn) * 1j
            _arrowhead(canvas, complex(x, y) + cmath.rect(size, turn), along)
        if name == "normal force" and toward > 1:
            size = radius + 9 * pixel * min(toward / _NORMAL_LENGTH, 4)
            canvas.move_to(x + size, y)
            canvas.arc(x, y, size, 0, 2 * math.pi)
        for colour, width in (("rgba(255, 255, 255, 0.85)", 4.2), (ARROWS[name], 2.4)):
            canvas.stroke_style, canvas.line_width = colour, width * pixel
            canvas.stroke()


def _squeezed(length: float) -> float:
    return _LONGEST * math.tanh(length / _LONGEST)


def _arrowhead(canvas: Any, tip: complex, along: complex) -> None:
    for barb in (tip - along * (0.87 + 0.5j), tip - along * (0.87 - 0.5j)):
        canvas.move_to(tip.real, tip.imag)
        canvas.line_to(barb.real, barb.imag)
