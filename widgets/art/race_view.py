"""Finished runs from above, with their trails."""

from collections.abc import Collection

import numpy as np

from labphys.plot.style import colour

from .ball import SMALLEST
from .camera import FROM_ABOVE, Camera, Viewport
from .pose import Pose, Track
from .screen import Screen
from .top_view import TopView


class RaceView:
    """The first run's board is shown, whole if it is a maze, and otherwise where the balls go."""

    def __init__(self, screen: Screen, tracks: dict[str, Track], viewport: Viewport) -> None:
        self.tracks = list(tracks.values())
        s = self.tracks[0].run.scenario
        paths = [t.run.scenario.board.scale_to(s.board) * t.outline for t in self.tracks]
        camera = None
        if s.board.is_open_ground:
            low, high = np.concatenate(paths).min(axis=0), np.concatenate(paths).max(axis=0)
            margin = 8 * max(track.run.scenario.ball.radius for track in self.tracks)
            extent = 1.15 * (high - low)[:2] + margin
            camera = Camera.framing(
                viewport, FROM_ABOVE, (low + high) / 2 * (1, 1, 0), extent, crop=False
            )
        self.view = TopView(screen, s, viewport, camera)
        camera = self.view.camera
        self._trails = [camera.project(path).astype(np.float32) for path in paths]
        self.shape = self.view.shape
        self.enlarged = s.ball.radius * camera.scale < SMALLEST * camera.pixel

    def draw(self, poses: list[Pose], time: float, arrows: Collection[str]) -> None:
        view, canvas, several = self.view, self.view.screen.live, len(self.tracks) > 1
        view.begin_frame()
        canvas.line_width, canvas.line_join = 1.6 * view.camera.pixel, "round"
        for index, (track, trail) in enumerate(zip(self.tracks, self._trails, strict=True)):
            if (passed := track.t[track.outline_rows].searchsorted(time, side="right")) > 1:
                canvas.stroke_style = colour(index, bright=view.look.texture == "felt")
                canvas.stroke_lines(trail[:passed])
        for index in reversed(range(len(poses))):
            x, y, radius = view.ball(
                self.tracks[index].run.scenario, poses[index], arrows, 0.7 if index else 1.0
            )
            if several:
                canvas.stroke_style, canvas.line_width = colour(index), 2 * view.camera.pixel
                canvas.stroke_circle(x, y, radius + 1.5 * view.camera.pixel)
