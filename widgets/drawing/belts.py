"""Chevrons that ride on belts and turntables, seen from above."""

from typing import Any

import numpy as np

from labphys.boards.survey import survey_of
from labphys.simulation.scenario import Scenario

from .camera import Camera, Floats
from .palette import shape_look

_SPACING = 30.0  # CSS pixels.
_SIZE = 4.0
_MOST_ACROSS = 14
_CELL = 3.0  # CSS pixels, in the map of where each floor shows.


def _grid(bounds: Floats, counts: Any) -> Floats:
    """The middles of a box's cells, with the axes (column, row, xy)."""
    x, y = (
        low + (high - low) * (np.arange(n) + 0.5) / n
        for (low, high), n in zip(bounds, counts, strict=True)
    )
    return np.stack(np.meshgrid(x, y, indexing="ij"), axis=-1)


class Belt:
    def __init__(self, s: Scenario, index: int, camera: Camera) -> None:
        survey = survey_of(s.board)
        self._shape = shape = survey.shapes[index]
        self._ink, bounds = shape_look(s, shape).ink, np.reshape(shape.bounds, (2, 2))
        self._low, self._size = bounds[:, 0], np.ptp(bounds, axis=1)
        pixels = self._size * camera.scale / camera.pixel
        marks = _grid(bounds, (pixels / _SPACING).round().clip(1, _MOST_ACROSS)).reshape(-1, 2)
        self._marks = marks[
            survey.outline(index).covers(marks) & shape.velocity_at(marks).any(axis=1)
        ]
        cells = _grid(bounds, (pixels / _CELL).round().clip(1, 400))
        points = cells.reshape(-1, 2)
        shows = survey.flooring_at(points) == index
        for solid in survey.near(*bounds.T, "solid"):
            shows[survey.rows_over(solid, points)] = False
        self._shows = shows.reshape(cells.shape[:2])

    def chevrons(self, time: float, size: float) -> Floats:
        """Axes (chevron, point, xyz). Each reaches `size` metres behind its tip."""
        tips = self._shape.carried(self._marks, time)
        counts = np.array(self._shows.shape)
        cells = ((tips - self._low) / self._size * counts).astype(int).clip(0, counts - 1)
        tips = tips[self._shows[cells[:, 0], cells[:, 1]]]
        flow = np.exp(1j * np.angle(self._shape.velocity_at(tips) @ np.array([1, 1j])))
        points = (tips @ np.array([1, 1j]))[:, None] + size * flow[:, None] * np.array(
            [-1 + 1j, 0, -1 - 1j]
        )
        return np.stack([points.real, points.imag, 0 * points.real], axis=-1)

    def draw(self, canvas: Any, camera: Camera, time: float) -> None:
        lines = camera.project(self.chevrons(time, _SIZE * camera.pixel / camera.scale))
        if len(lines):
            canvas.stroke_style, canvas.line_width = self._ink, 1.6 * camera.pixel
            canvas.global_alpha = 0.6
            canvas.stroke_line_segments(lines.astype(np.float32))
            canvas.global_alpha = 1.0
