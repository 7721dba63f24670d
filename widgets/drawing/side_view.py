"""Runs from the side, each in its own lane, with gravity pointing down the screen."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from labphys.plot.style import colour
from labphys.plot.viewpoint import heading_of

from .arrows import ForceScale, arrow_vectors
from .camera import Floats, Viewport
from .lane import Lane
from .lanes import Lanes
from .pose import Pose, Track
from .screen import Screen

_WEIGHT_LENGTH = 80.0  # CSS pixels.
_LONGEST_FORCE = 110.0
_STROBES = 12
_GLANCES = 48  # At a run, to learn how far its arrows reach.


def _slope(track: Track, along: Floats) -> float:
    """A steady tilt is shown as a slope."""
    tilts = track.run.tilts
    return math.radians(tilts[0] @ along[:2]) if len(tilts) and (tilts == tilts[0]).all() else 0.0


class SideView:
    """It leaves room for the `arrows`, wherever the balls go."""

    shape = 1.0

    def __init__(
        self,
        screen: Screen,
        tracks: dict[str, Track],
        viewport: Viewport,
        arrows: Collection[str] = (),
    ) -> None:
        self.screen, self.tracks = screen, list(tracks.values())
        heading = heading_of([t.run for t in self.tracks], [t.outline for t in self.tracks])
        lanes = [
            Lane(t.run.scenario, heading, t.outline, _slope(t, heading.along)) for t in self.tracks
        ]
        # Brief peaks aside, the largest force sets the scale of them all.
        load = max(
            np.quantile(t.columns["normal_force"], 0.98) / t.run.scenario.ball.mass
            for t in self.tracks
        )
        self.forces = ForceScale(_WEIGHT_LENGTH, self.tracks[0].run.scenario.gravity).within(
            float(load), _LONGEST_FORCE
        )
        reaches = (
            [self._reach(t, lane, arrows) for t, lane in zip(self.tracks, lanes, strict=True)]
            if arrows
            else []
        )
        self.lanes = Lanes(lanes, list(tracks), viewport, reaches)
        camera = self.lanes.cameras[0]
        self.enlarged = any(
            self.lanes.radius(i) > t.run.scenario.ball.radius * camera.scale
            for i, t in enumerate(self.tracks)
        )
        self._interval = max(track.run.duration for track in self.tracks) / _STROBES or 1.0
        self._strobes = [self._strobe(index) for index in range(len(lanes))]
        screen.resize(camera.size)
        self.lanes.paint(screen)

    def _reach(self, track: Track, lane: Lane, arrows: Collection[str]) -> tuple[Floats, Any]:
        poses = [track.pose(t) for t in np.linspace(0, track.run.duration, _GLANCES)]
        tips = np.array(
            [[arrow_vectors(pose, self.forces)[name] for name in arrows] for pose in poses]
        )
        reach = lane.on_screen(tips.reshape(-1, 3))
        places = np.repeat([pose.position for pose in poses], len(arrows), axis=0)
        return places, reach / (abs(reach) / (1.3 * _LONGEST_FORCE)).clip(1)

    def _strobe(self, index: int) -> Any:
        track = self.tracks[index]
        times = np.arange(0, track.run.duration + 1e-12, self._interval)
        return np.array([self.lanes.place(index, track.pose(t))[:2] for t in times], np.float32)

    def draw(self, poses: list[Pose], time: float, arrows: Collection[str]) -> None:
        """Each ball, and dots where it was at equal times."""
        canvas, lanes = self.screen.live, self.lanes
        self.screen.wipe(canvas)
        for index, (lane, camera) in enumerate(zip(lanes.lanes, lanes.cameras, strict=True)):
            lane.draw_belts(canvas, camera, time)
            if not lanes.is_upright:
                dots = self._strobes[index][: int(time / self._interval + 1e-9) + 1]
                canvas.fill_style = colour(index, bright=True)
                canvas.fill_circles(dots[:, 0], dots[:, 1], 2 * camera.pixel)
        for index, pose in enumerate(poses):
            lanes.draw_ball(self.screen, index, pose, arrows, self.forces)
        self.forces.draw_key(canvas, lanes.cameras[0], arrows)
