"""A sharp picture of the room, made from frames in which the ball's place is known.

So a ball that rests for long is no part of it.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from .arrays import Floats, Picture
from .camera import STILL
from .choice import Route
from .reel import Reel, Shot
from .scene import Scene, dimmed

_SAMPLES, _STRIP = 11, 64


def _samples(reel: Reel, scene: Scene, route: Route) -> Iterator[tuple[int, Picture, Picture]]:
    """Frames along the route, with their pictures and changes. Those kept serve, if enough."""
    if len(kept := np.intersect1d(reel.wholes, route.frames)) > _SAMPLES / 2:
        for frame in kept.tolist():
            yield frame, *reel.whole(frame)
        return
    frames = reel.film.spread(route.frames, _SAMPLES)
    for frame, fine in zip(frames.tolist(), reel.frames(frames), strict=True):
        if view := scene.view_of(fine):
            yield frame, fine.whole(), view.change


class Backdrop:
    def __init__(self, reel: Reel, scene: Scene, route: Route) -> None:
        self._size, pixel = reel.film.size, scene.pixel[0]
        self._room: Picture = np.zeros((*reel.size[::-1], 3), np.uint8)
        total = np.zeros(scene.room.shape[:2], np.float32)
        for frame, picture, change in _samples(reel, scene, route):
            row, pose = route.frames.searchsorted(frame), reel.pose(frame)
            # What differs from the usual counts only where nothing else is seen, as in a ghost.
            changed = cv2.dilate((change > scene.faintest).view(np.uint8), np.ones((5, 5)))
            weight = np.where(changed, 1, 100).astype(np.float32)
            ends = (route.places[row] + route.shutter * route.steps[row] * np.r_[-1, 1]) / pixel
            start, end = ((int(each.real), int(each.imag)) for each in ends)
            cv2.line(weight, start, end, 1e-3, int(3 * route.radius / pixel) + 6)
            total += weight
            self._blend(pose.undone(self._size, picture), reel.gains[frame], weight / total)

    def _blend(self, picture: Picture, gain: Floats, share: Picture) -> None:
        """A strip at a time, since a 4K decoder leaves little memory."""
        size = self._room.shape[1::-1]
        parts = cv2.resize(
            cv2.convertScaleAbs(share, alpha=255), size, interpolation=cv2.INTER_NEAREST
        )
        for top in range(0, len(parts), _STRIP):
            room, new, part = (each[top : top + _STRIP] for each in (self._room, picture, parts))
            new, part = dimmed(new, gain), part / np.float32(255)
            cv2.blendLinear(room, new, 1 - part, part, room)

    def behind(self, shot: Shot) -> Picture:
        """What a shot would show without the ball, in the room's usual light."""
        matrix = shot.pose.matrix(self._size, self._room)
        matrix[:, 2] -= shot.corner.real, shot.corner.imag
        how = cv2.INTER_NEAREST if shot.pose == STILL else cv2.INTER_CUBIC
        size = shot.picture.shape[1::-1]
        return cv2.warpAffine(self._room, matrix, size, flags=how, borderMode=cv2.BORDER_REPLICATE)
