"""Grooves in sand and skid marks on ice. They are only a picture: the floor does not change."""

from collections import deque
from itertools import islice
from typing import Any

import numpy as np

from labphys.engine.types import AIRBORNE, SLIDING
from labphys.simulation.scenario import Scenario

from .camera import Camera
from .palette import floor_look

_KEPT = 20_000  # Strokes that can be drawn again after a resize. Older ones are forgotten.
_SHORTEST = 0.4  # radii


class Marks:
    def __init__(self) -> None:
        self._strokes: deque[tuple[float, ...]] = deque(maxlen=_KEPT)
        self._undrawn = 0
        self._last: tuple[float, ...] | None = None

    def lift(self) -> None:
        """The ball has jumped to another place."""
        self._last = None

    def follow(self, s: Scenario, sample: Any) -> None:
        x, y, z = sample["body"]["position"].tolist()
        regime, radius = sample["regime"], s.ball.radius
        on_floor = regime != AIRBORNE and z < 2 * radius and sample["normal"][2] > 0.9
        if not (on_floor and (s.floor.granular or regime == SLIDING) and floor_look(s.floor).mark):
            self._last = None
        elif self._last is None:
            self._last = x, y
        elif np.hypot(x - self._last[0], y - self._last[1]) > _SHORTEST * radius:
            self._strokes.append((*self._last, 0.0, x, y, 0.0))
            self._last, self._undrawn = (x, y), self._undrawn + 1

    def draw(self, canvas: Any, camera: Camera, s: Scenario, everything: bool) -> None:
        count = len(self._strokes) if everything else min(self._undrawn, len(self._strokes))
        self._undrawn = 0
        if not count:
            return
        strokes = list(islice(reversed(self._strokes), count))
        lines = camera.project(np.reshape(strokes, (-1, 2, 3))).astype(np.float32)
        radius, look = s.ball.radius * camera.scale, floor_look(s.floor)
        # A light band with a dark middle reads as a groove; a dark one with a light middle, a cut.
        bands = [(look.light, 1.5, 0.5), (look.mark, 0.95, 0.28)]
        if not s.floor.granular:
            bands = [(look.ink, 0.55, 0.18), (look.mark, 0.3, 0.9)]
        for colour, width, opacity in bands:
            canvas.stroke_style, canvas.global_alpha = colour, opacity
            canvas.line_width = width * radius
            canvas.stroke_line_segments(lines)
        canvas.global_alpha = 1.0
