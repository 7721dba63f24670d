"""Runs from the side, each in its own lane, with gravity pointing down the screen."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from labphys.plot.style import colour

from .arrows import ForceScale, draw_arrows
from .ball import draw_ball, rotation
from .camera import Camera, Floats, Viewport
from .palette import BUMPER, HARDWOOD, ball_look, floor_look
from .pose import Pose, Track
from .rulers import label, round_steps
from .screen import Screen

SKY = "#1b222c"
_INK = "#c9d1dc"
# CSS pixels.
_SMALLEST = 11.0
_SMALLEST_ALONE = 16.0
_MARGIN = 26.0
_GROUND = 5.0
_LETTER = 6.5
_WEIGHT_LENGTH = 80.0
_STROBES = 12


def heading_of(tracks: list[Track]) -> tuple[Floats, float]:
    """The level direction in which the runs mostly go, and how far they stray from it, in radii."""
    moves = [track.outline[:, :2] - track.outline[0, :2] for track in tracks]
    spread = np.concatenate(moves)
    heading = np.linalg.eigh(spread.T @ spread + np.diag([1e-20, 0]))[1][:, 1]
    heading *= math.copysign(1, heading[np.abs(heading).argmax()])
    sideways = np.array([-heading[1], heading[0]])
    radii = (track.run.scenario.ball.radius for track in tracks)
    stray = max(abs(move @ sideways).max() / r for move, r in zip(moves, radii, strict=True))
    return np.append(heading, 0), stray


def _within(points: Floats, left: float, right: float, bottom: float, top: float) -> Any:
    return ((points[:, :2] >= (left, bottom)) & (points[:, :2] <= (right, top))).all(axis=1)


def _two_lines(name: str) -> list[str]:
    """The name, broken at the space nearest its middle."""
    spaces = [index for index, letter in enumerate(name) if letter == " "]
    cut = min(spaces, key=lambda index: abs(2 * index - len(name)), default=len(name))
    return [name[:cut], name[cut + 1 :]]


class SideView:
    shape = 1.0

    def __init__(self, screen: Screen, tracks: dict[str, Track], viewport: Viewport) -> None:
        self.screen, self.tracks = screen, list(tracks.values())
        self.heading = heading_of(self.tracks)[0]
        self._labels = [_two_lines(name) if len(tracks) > 1 else [] for name in tracks]
        self.cameras = self._lanes(viewport)
        self._forces = ForceScale(_WEIGHT_LENGTH, self.tracks[0].run.scenario.gravity)
        self.enlarged = any(
            self._radius(i) > t.run.scenario.ball.radius * self.cameras[0].scale
            for i, t in enumerate(self.tracks)
        )
        screen.resize(self.cameras[0].size)
        screen.base.fill_style = SKY
        screen.base.fill_rect(0, 0, *self.cameras[0].size)
        self._draw_rulers()
        for lane in range(len(tracks)):
            self._draw_lane(lane)

    def _axes(self, track: Track) -> Floats:
        """A steady tilt is shown as a slope."""
        tilts, up = track.run.tilts, np.array([0.0, 0, 1])
        steady = len(tilts) and (tilts == tilts[0]).all()
        angle = math.radians(tilts[0] @ self.heading[:2]) if steady else 0.0
        right = math.cos(angle) * self.heading + math.sin(angle) * up
        down = math.sin(angle) * self.heading - math.cos(angle) * up
        return np.array([right, down, np.cross(down, right)])

    def _lanes(self, viewport: Viewport) -> list[Camera]:
        """One scale for all. Lanes are stacked, or side by side if the balls go straight down."""
        axes, count = [self._axes(track) for track in self.tracks], len(self.tracks)
        radius = max(track.run.scenario.ball.radius for track in self.tracks)
        paths = [np.concatenate([t.outline, t.outline * (1, 1, 0)]) for t in self.tracks]
        along = np.concatenate(paths) @ self.heading
        self._upright = float(np.ptp(along)) < radius
        bumpy = any(track.run.scenario.board.bumps for track in self.tracks)
        spare = radius * (1 if self._upright else 6 if bumpy else 2)
        self._span = along.min() - spare, along.max() + spare
        seen = np.concatenate([path @ each[:2].T for path, each in zip(paths, axes, strict=True)])
        low, high = seen.min(axis=0) - (spare, radius), seen.max(axis=0) + np.array([spare, 0])
        tall = max(float(np.ptp(path[:, 2])) for path in paths) + radius

        room = np.array(viewport[:2]) - 2 * _MARGIN
        # Labels stand under upright lanes, and left of the others, where no ball can reach them.
        longest = max((len(line) for lines in self._labels for line in lines), default=0)
        gutter = 0.0 if self._upright else min(_LETTER * longest, 0.35 * room[0])
        room[0] -= gutter
        if self._upright:
            scale = min(room[0] / count / (high[0] - low[0]), (room[1] - 20) / (high[1] - low[1]))
            step = np.array([(room[0] + _MARGIN) / count, 0])
        else:
            gap = min(2 * _SMALLEST + 20, 0.7 * room[1] / count)
            scale = min(
                room[0] / (high[0] - low[0]),
                (room[1] - gap * (count - 0.5)) / (high[1] - low[1] + (count - 1) * tall),
            )
            step = np.array([0, gap + scale * tall])
            step[1] = max(step[1], min(70, (room[1] - scale * (high[1] - low[1])) / count))
        self._label_room = step[0] - 4 if self._upright else gutter
        self._smallest = min(_SMALLEST, 0.3 * max(step)) if count > 1 else _SMALLEST_ALONE
        cameras = []
        for lane, each in enumerate(axes):
            middle = (low + high) / 2 - ((lane - (count - 1) / 2) * step + (gutter / 2, 0)) / scale
            extent = np.array(viewport[:2]) / max(scale, 1e-9)
            cameras.append(Camera.framing(viewport, each, middle @ each[:2], extent, crop=False))
        return cameras

    def _radius(self, lane: int) -> float:
        camera = self.cameras[lane]
        true = self.tracks[lane].run.scenario.ball.radius * camera.scale
        return max(true, self._smallest * camera.pixel)

    def _line(self, lane: int, along: Floats, height: Floats | float = 0.0) -> Floats:
        """Points in the upright plane through the lane's start."""
        start = self.tracks[lane].outline[0] * (1, 1, 0)
        level: Floats = start + np.outer(along - start @ self.heading, self.heading)
        return level + np.outer(height, (0.0, 0.0, 1.0))

    def _draw_lane(self, lane: int) -> None:
        canvas, camera, s = self.screen.base, self.cameras[lane], self.tracks[lane].run.scenario
        reach = (22 if self._upright else _MARGIN - 6) * camera.pixel / camera.scale
        along = np.linspace(self._span[0] - reach, self._span[1] + reach, 400)
        ground = self._line(lane, along)
        for bump in s.board.bumps:
            ground[:, 2] += bump.shape(ground[:, 0], ground[:, 1])[0]
        solid = np.ones(len(along), bool)
        if s.board.size:
            solid &= _within(ground, 0, s.board.size[0], 0, s.board.size[1])
        for hole in s.board.holes:
            solid &= np.hypot(*(ground[:, :2] - hole.center).T) > hole.radius
        canvas.fill_style, top = floor_look(s.floor).light, camera.project(ground)
        for piece in np.split(np.arange(len(along)), np.flatnonzero(np.diff(solid)) + 1):
            if solid[piece[0]]:
                under = top[piece[::-1]] + (0, _GROUND * camera.pixel)
                canvas.fill_polygon(np.concatenate([top[piece], under]).astype(np.float32))
        canvas.fill_style = BUMPER[1] if s.wall.like == "bumper" else HARDWOOD[1]
        for wall in s.board.walls:
            if len(cut := along[_within(ground, *wall.bounds)]):
                heights = wall.height * np.array([0, 1, 1, 0])
                corners = self._line(lane, cut[[0, 0, -1, -1]], heights)
                canvas.fill_polygon(camera.project(corners).astype(np.float32))
        x, y = top[0] / camera.pixel + ((0, 18) if self._upright else (-self._label_room - 4, -2))
        for row, words in enumerate(self._labels[lane]):
            place = x * camera.pixel, (y + 11 * row) * camera.pixel
            label(canvas, camera, words, *place, colour(lane, bright=True), self._label_room)

    def _draw_rulers(self) -> None:
        canvas, lane = self.screen.base, 0 if self._upright else len(self.tracks) - 1
        camera = self.cameras[lane]
        spacing = 60 * camera.pixel / camera.scale
        start = float(self.tracks[lane].outline[0] @ self.heading)
        if self._upright:
            highest = max(track.outline[:, 2].max() for track in self.tracks)
            heights = round_steps(spacing / 2, highest, spacing)
            places = camera.project(self._line(lane, start + 0 * heights, heights))
            for height, (_, y) in zip(heights, places, strict=True):
                canvas.fill_style = "rgba(255, 255, 255, 0.15)"
                canvas.fill_rect(0, float(y), camera.size[0], camera.pixel)
                label(canvas, camera, f"{height:g} m", 3 * camera.pixel, y - 3 * camera.pixel, _INK)
            return
        marks = round_steps(self._span[0] - start, self._span[1] - start, spacing)
        places = camera.project(self._line(lane, start + marks))
        foot = camera.size[1] - 5 * camera.pixel
        for mark, (x, _) in zip(marks, places, strict=True):
            canvas.fill_style = "rgba(255, 255, 255, 0.12)"
            canvas.fill_rect(float(x), 0, camera.pixel, camera.size[1])
            label(canvas, camera, f"{mark:g} m", x + 3 * camera.pixel, foot, _INK)

    def draw(self, poses: list[Pose], time: float, arrows: Collection[str]) -> None:
        """Each ball, and dots where it was at equal times."""
        canvas = self.screen.live
        self.screen.wipe(canvas)
        interval = max(track.run.duration for track in self.tracks) / _STROBES or 1.0
        for lane, pose in enumerate(poses):
            track, camera = self.tracks[lane], self.cameras[lane]
            ball, radius = track.run.scenario.ball, self._radius(lane)
            lift = np.array([0, 0, radius / camera.scale - ball.radius])
            if not self._upright:
                times = np.arange(0, min(time, track.run.duration) + 1e-12, interval)
                rows = track.t.searchsorted(times).clip(max=len(track.t) - 1)
                dots = camera.project(track.points(rows) + lift).astype(np.float32)
                canvas.fill_style = colour(lane, bright=True)
                canvas.fill_circles(dots[:, 0], dots[:, 1], 2 * camera.pixel)
            x, y = camera.project(pose.position + lift).tolist()
            turned = camera.axes @ rotation(pose.orientation)
            draw_ball(self.screen, ball_look(ball), (x, y, radius), turned)
            draw_arrows(canvas, camera, (x, y, radius), pose, arrows, self._forces)
        self._forces.draw_key(canvas, self.cameras[0], arrows)
