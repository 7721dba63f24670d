"""Finished runs from above, with their trails."""

from collections.abc import Collection
from itertools import accumulate

import numpy as np

from labphys.plot.style import by_board, colour

from .ball import SMALLEST
from .camera import FROM_ABOVE, Camera, Viewport
from .pose import Pose, Track
from .screen import Screen
from .top_view import TopView

_GAP = 8  # CSS pixels between two boards.


class _Heat:
    """The runs on one board: all of it if it is a maze, and otherwise where the balls go."""

    def __init__(self, screen: Screen, tracks: dict[int, Track], viewport: Viewport) -> None:
        self.tracks = tracks
        scenarios = [track.run.scenario for track in tracks.values()]
        s, camera = scenarios[0], None
        self._paths = {
            index: track.run.scenario.board.scale_to(s.board) * track.outline
            for index, track in tracks.items()
        }
        if s.board.is_open_ground:
            points = np.concatenate(list(self._paths.values()))
            low, high = points.min(axis=0), points.max(axis=0)
            extent = 1.15 * (high - low)[:2] + 8 * max(each.ball.radius for each in scenarios)
            middle = (low + high) / 2 * (1, 1, 0)
            camera = Camera.framing(viewport, FROM_ABOVE, middle, extent, crop=False)
        self.view = TopView(screen, s, viewport, camera)
        self.enlarged = s.ball.radius * self.view.camera.scale < SMALLEST * self.view.camera.pixel

    def paint(self, left: int) -> None:
        self.view.paint(left)
        project = self.view.camera.project
        self._trails = {i: project(path).astype(np.float32) for i, path in self._paths.items()}

    def draw(self, poses: list[Pose], time: float, arrows: Collection[str]) -> None:
        view, canvas = self.view, self.view.screen.live
        view.floor(time)
        canvas.line_width, canvas.line_join = 1.6 * view.camera.pixel, "round"
        for index, track in self.tracks.items():
            if (passed := track.t[track.outline_rows].searchsorted(time, side="right")) > 1:
                canvas.stroke_style = colour(index, bright=view.look.texture == "felt")
                canvas.stroke_lines(self._trails[index][:passed])
        for index, track in reversed(self.tracks.items()):
            opacity = 1.0 if index == min(self.tracks) else 0.7
            x, y, radius = view.ball(track.run.scenario, poses[index], arrows, opacity)
            if len(poses) > 1:
                canvas.stroke_style, canvas.line_width = colour(index), 2 * view.camera.pixel
                canvas.stroke_circle(x, y, radius + 1.5 * view.camera.pixel)


class RaceView:
    """Each run on its own board. Different boards stand side by side."""

    def __init__(self, screen: Screen, tracks: dict[str, Track], viewport: Viewport) -> None:
        listed, self._screen = list(tracks.values()), screen
        groups = by_board(track.run for track in listed)
        share = viewport._replace(width=max((viewport.width + _GAP) / len(groups) - _GAP, 8))
        self._heats = [_Heat(screen, {i: listed[i] for i in group}, share) for group in groups]
        views = [heat.view for heat in self._heats]
        gap = round(_GAP * views[0].camera.pixel)
        *lefts, end = accumulate((view.camera.size[0] + gap for view in views), initial=0)
        screen.resize((end - gap, max(view.camera.size[1] for view in views)))
        for heat, left in zip(self._heats, lefts, strict=True):
            heat.view.forces = views[-1].forces
            heat.paint(left)
        self.shape = sum(view.shape for view in views)
        self.enlarged = any(heat.enlarged for heat in self._heats)

    def draw(self, poses: list[Pose], time: float, arrows: Collection[str]) -> None:
        self._screen.wipe(self._screen.live)
        for heat in self._heats:
            heat.draw(poses, time, arrows)
        self._heats[-1].view.force_key(arrows)
