"""Grooves in sand and skid marks on ice. They are only a picture: the floor does not change."""

from collections import deque
from itertools import islice
from typing import Any

import numpy as np

from labphys.boards.shapes import Shape
from labphys.simulation.scenario import Scenario

from .camera import Camera
from .palette import Look, floor_look, surface_of
from .pose import Pose

_KEPT = 20_000  # Strokes that can be drawn again after a resize. Older ones are forgotten.
_SHORTEST = 0.4  # radii


class Marks:
    def __init__(self) -> None:
        self._strokes: deque[tuple[Look, bool, tuple[float, ...]]] = deque(maxlen=_KEPT)
        self._undrawn = 0
        self._last: tuple[float, ...] | None = None

    def lift(self) -> None:
        """The ball has jumped to another place."""
        self._last = None

    def follow(self, s: Scenario, pose: Pose, shape: Shape | None) -> None:
        """The ball is on `shape`. One that moves takes no marks, for they would stand still."""
        x, y, _ = (pose.position - s.ball.radius * pose.normal).tolist()
        surface = surface_of(s, shape)
        look, is_still = floor_look(surface), not (shape and shape.moves)
        lies_on = pose.regime != "airborne" and pose.normal[2] > 0.5 and is_still
        if not (lies_on and (surface.granular or pose.regime == "sliding") and look.mark):
            self._last = None
        elif self._last is None:
            self._last = x, y
        elif np.hypot(x - self._last[0], y - self._last[1]) > _SHORTEST * s.ball.radius:
            self._strokes.append((look, surface.granular, (*self._last, 0.0, x, y, 0.0)))
            self._last, self._undrawn = (x, y), self._undrawn + 1

    def draw(self, canvas: Any, camera: Camera, s: Scenario, everything: bool) -> None:
        count = len(self._strokes) if everything else min(self._undrawn, len(self._strokes))
        self._undrawn = 0
        kinds: dict[tuple[Look, bool], list[tuple[float, ...]]] = {}
        for look, is_groove, stroke in islice(reversed(self._strokes), count):
            kinds.setdefault((look, is_groove), []).append(stroke)
        for (look, is_groove), strokes in kinds.items():
            lines = camera.project(np.reshape(strokes, (-1, 2, 3))).astype(np.float32)
            # A light band with a dark middle reads as a groove; the other way round, as a cut.
            bands = [(look.light, 1.5, 0.5), (look.mark, 0.95, 0.28)]
            if not is_groove:
                bands = [(look.ink, 0.55, 0.18), (look.mark, 0.3, 0.9)]
            for colour, width, opacity in bands:
                canvas.stroke_style, canvas.global_alpha = colour, opacity
                canvas.line_width = width * s.ball.radius * camera.scale
                canvas.stroke_line_segments(lines)
            canvas.global_alpha = 1.0
