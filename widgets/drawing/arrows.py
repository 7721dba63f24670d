"""Arrows for what cannot be seen: velocity, spin, slip and the forces."""

import cmath
import math
from collections.abc import Collection
from typing import Any, NamedTuple

from .camera import Camera, Floats
from .pose import Pose
from .rulers import label

FORCES = {"weight": "#8e6fd8", "normal force": "#009e73", "friction": "#e69f00"}
ARROWS = {"velocity": "#0072b2", "spin": "#cc79a7", "slip": "#d55e00", **FORCES}
_SPEED_LENGTH = 160.0  # CSS pixels for 1 m/s.
_LONGEST = 130.0  # CSS pixels. The arrows of speeds are squeezed toward this.
_STANDARD_GRAVITY = 9.81  # m/s²


class ForceScale(NamedTuple):
    """One linear scale for every force in a picture, over the mass of the ball that it acts on."""

    weight: float  # CSS pixels for m·g.
    gravity: float

    def pixels(self, force: Floats) -> Floats:
        return force * (self.weight / (self.gravity or _STANDARD_GRAVITY))

    def within(self, force: float, longest: float) -> "ForceScale":
        """Shrunk, if need be, so that this force is `longest` CSS pixels."""
        length = force * self.weight / (self.gravity or _STANDARD_GRAVITY)
        return self._replace(weight=self.weight / max(length / longest, 1))

    def draw_key(self, canvas: Any, camera: Camera, shown: Collection[str]) -> None:
        if not FORCES.keys() & set(shown):
            return
        share, words = (1.0, "force of m·g") if self.weight < 100 else (0.25, "force of ¼ m·g")
        pixel, length = camera.pixel, share * self.weight
        left = camera.left + camera.size[0] - (length + 104) * pixel
        canvas.fill_style = "rgba(20, 16, 12, 0.75)"
        canvas.fill_rect(left - 4 * pixel, 2 * pixel, (length + 106) * pixel, 18 * pixel)
        label(canvas, camera, words, left + (length + 6) * pixel, 15 * pixel, "#f4eee4")
        canvas.fill_rect(left, 10 * pixel, length * pixel, 2.4 * pixel)


def arrow_vectors(pose: Pose, forces: ForceScale) -> dict[str, Floats]:
    """Each arrow, in CSS pixels along the board's axes."""

    def squeezed(speed: Floats) -> Floats:
        size = _SPEED_LENGTH * math.hypot(*speed)
        return speed * (_SPEED_LENGTH * _LONGEST * math.tanh(size / _LONGEST) / (size or 1))

    return {
        "velocity": squeezed(pose.velocity),
        "spin": squeezed(pose.spin),
        "slip": squeezed(pose.slip),
        "weight": forces.pixels(pose.gravity),
        "normal force": forces.pixels(pose.load * pose.normal),
        "friction": forces.pixels(pose.friction),
    }


def draw_arrows(
    canvas: Any,
    camera: Camera,
    place: tuple[float, float, float],
    pose: Pose,
    shown: Collection[str],
    forces: ForceScale,
) -> None:
    """Parts that point at the viewer show as a circle (normal force) or a curl (spin)."""
    if not shown:
        return
    (x, y, radius), pixel = place, camera.pixel
    normal = (camera.axes @ pose.normal).tolist()
    touch, vectors = (x - radius * normal[0], y - radius * normal[1]), arrow_vectors(pose, forces)
    canvas.line_cap = canvas.line_join = "round"
    for name in shown:
        tail, vector = touch if name in ("slip", "friction") else (x, y), vectors[name]
        across, down, toward = (camera.axes @ vector).tolist()
        canvas.begin_path()
        if (length := math.hypot(across, down)) >= 1:
            # An arrow starts at the ball's edge, so that it does not hide the ball.
            heading, inside = complex(across, down) / length, radius - math.dist(tail, (x, y))
            start = complex(*tail) + inside * heading
            tip = start + pixel * length * heading
            canvas.move_to(start.real, start.imag)
            canvas.line_to(tip.real, tip.imag)
            _arrowhead(canvas, tip, min(6, length) * pixel * heading)
        if name == "spin" and abs(toward) > 1:
            # The canvas's y runs down, so its angles run clockwise.
            turn, size = -5.5 * toward / _LONGEST, radius + 5 * pixel
            canvas.move_to(x + size, y)
            canvas.arc(x, y, size, 0, turn, turn < 0)
            along = math.copysign(6 * pixel, turn) * cmath.rect(1, turn) * 1j
            _arrowhead(canvas, complex(x, y) + cmath.rect(size, turn), along)
        if name == "normal force" and toward > 1:
            size = radius + 9 * pixel * min(toward / forces.weight, 4)
            canvas.move_to(x + size, y)
            canvas.arc(x, y, size, 0, 2 * math.pi)
        for colour, width in (("rgba(255, 255, 255, 0.85)", 4.2), (ARROWS[name], 2.4)):
            canvas.stroke_style, canvas.line_width = colour, width * pixel
            canvas.stroke()


def _arrowhead(canvas: Any, tip: complex, along: complex) -> None:
    for barb in (tip - along * (0.87 + 0.5j), tip - along * (0.87 - 0.5j)):
        canvas.move_to(tip.real, tip.imag)
        canvas.line_to(barb.real, barb.imag)
