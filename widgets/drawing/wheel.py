"""A hoop, a disc or a cylinder, face on or edge on. The canvas's unit is its radius."""

import math
from typing import Any

import numpy as np

from .camera import Floats
from .palette import BallLook

HALF_WIDTHS = {"hoop": 0.4, "disc": 0.2, "cylinder": 1.3}  # radii
_BORE = 0.76  # The inside of a hoop, in radii.
_MARKS = np.arange(4) * np.pi / 2


def draw_wheel(canvas: Any, look: BallLook, turned: Floats, axle: Floats, line: float) -> None:
    """`turned` and `axle` are in the screen's axes. `line` is the outline's width."""
    spoke = turned[:, abs(axle @ turned).argmin()]
    if abs(axle[2]) > 0.7:
        canvas.rotate(math.atan2(spoke[1], spoke[0]))
        _face_on(canvas, look, line)
    else:
        canvas.rotate(math.atan2(axle[1], axle[0]))
        _edge_on(canvas, look, math.atan2(spoke[1] * axle[0] - spoke[0] * axle[1], spoke[2]), line)


def _face_on(canvas: Any, look: BallLook, line: float) -> None:
    if look.form == "hoop":
        canvas.line_width, canvas.line_cap, canvas.stroke_style = 1 - _BORE, "butt", look.highlight
        canvas.stroke_circle(0, 0, (1 + _BORE) / 2)
        canvas.stroke_style = look.marks
        for angle in (0, math.pi):
            canvas.stroke_arc(0, 0, (1 + _BORE) / 2, angle, angle + 0.7)
        canvas.stroke_style, canvas.line_width = look.body, line / 2
        canvas.stroke_circle(0, 0, _BORE)
        canvas.stroke_circle(0, 0, 1)
        return
    canvas.fill_style = look.body
    canvas.fill_circle(0, 0, 1)
    canvas.fill_style = look.marks
    if look.form == "disc":
        for angle in (0, math.pi):
            canvas.fill_arc(0, 0, 1, angle, angle + math.pi / 2)
    else:
        canvas.fill_rect(-0.98, -0.14, 1.96, 0.28)
    canvas.stroke_style, canvas.line_width = look.highlight, line
    canvas.stroke_circle(0, 0, 1 - line / 2)


def _edge_on(canvas: Any, look: BallLook, phase: float, line: float) -> None:
    half = HALF_WIDTHS[look.form]
    canvas.fill_style = look.body
    canvas.fill_rect(-half, -1, 2 * half, 2)
    canvas.fill_style = look.marks
    for angle in (phase + _MARKS).tolist():
        if (facing := math.cos(angle)) > 0:
            canvas.fill_rect(-half, math.sin(angle) - 0.12 * facing, 2 * half, 0.24 * facing)
    canvas.fill_style = "rgba(0, 0, 0, 0.16)"
    for depth in (0.15, 0.4):  # The tread darkens as it curves away.
        canvas.fill_rect(-half, -1, 2 * half, depth)
        canvas.fill_rect(-half, 1 - depth, 2 * half, depth)
    canvas.stroke_style, canvas.line_width = look.outline, line
    canvas.stroke_rect(-half, -1, 2 * half, 2)
