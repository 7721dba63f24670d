"""Arrows for what cannot be seen: velocity, spin, slip and the contact forces."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from .camera import Camera, Floats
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
_SPEED_LENGTH, _FRICTION_LENGTH, _NORMAL_LENGTH = 160.0, 500.0, 50.0
_LONGEST = 130.0  # Longer arrows are squeezed toward this.


def draw_arrows(
    canvas: Any, camera: Camera, place: tuple[float, float, float], pose: Pose, shown: Collection[str]
) -> None:
    """Parts that point at the viewer show as a circle (normal force) or a curl (spin)."""
    x, y, radius = place
    normal = camera.axes @ pose.normal
    touch = x - radius * normal[0], y - radius * normal[1]
    vectors = {
        "velocity": ((x, y), _SPEED_LENGTH * pose.velocity),
        "spin": ((x, y), _SPEED_LENGTH * pose.spin),
        "slip": (touch, _SPEED_LENGTH * pose.slip),
        "friction": (touch, _FRICTION_LENGTH / _WEIGHT * pose.friction),
        "normal force": (touch, _NORMAL_LENGTH / _WEIGHT * pose.load * pose.normal),
    }
    canvas.line_cap = canvas.line_join = "round"
    for name in shown:
        tail, vector = vectors[name]
        across, down, toward = (camera.axes @ vector).tolist()
        line = _arrow(camera.pixel, tail, across, down)
        strokes = [line] if line is not None else []
        if name == "spin" and abs(toward) > 1:
            # The screen's axes are left-handed, so a spin toward the viewer turns anticlockwise.
            turn = np.linspace(0, -5.5 * math.tanh(toward / _LONGEST), 16)
            strokes.append(_tipped(camera.pixel, _circle(x, y, radius + 5 * camera.pixel, turn)))
        if name == "normal force" and toward > 1:
            size = radius + 9 * camera.pixel * min(toward / _NORMAL_LENGTH, 4)
            strokes.append(_circle(x, y, size, np.linspace(0, 2 * math.pi, 28)))
        for colour, width in (("rgba(255, 255, 255, 0.85)", 4.2), (ARROWS[name], 2.4)):
            for stroke in strokes:
                canvas.stroke_style, canvas.line_width = colour, width * camera.pixel
                canvas.stroke_lines(stroke.astype(np.float32))


def _circle(x: float, y: float, radius: float, turn: Floats) -> Floats:
    return np.column_stack([x + radius * np.cos(turn), y + radius * np.sin(turn)])


def _arrow(pixel: float, tail: tuple[float, float], across: float, down: float) -> Floats | None:
    length = math.hypot(across, down)
    if length < 2:
        return None
    scale = pixel * _LONGEST * math.tanh(length / _LONGEST) / length
    return _tipped(pixel, np.array([tail, (tail[0] + scale * across, tail[1] + scale * down)]))


def _tipped(pixel: float, line: Floats) -> Floats:
    tip, back = complex(*line[-1]), complex(*(line[-2] - line[-1]))
    back *= 6 * pixel / (abs(back) or 1)
    ends = tip + back * (0.87 + 0.5j), tip, tip + back * (0.87 - 0.5j)
    return np.concatenate([line, [(end.real, end.imag) for end in ends]])
