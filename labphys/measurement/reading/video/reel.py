"""The parts of frames that show the ball, kept so that few need to be decoded twice."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .ahead import ahead
from .arrays import Floats, Frames, Picture, Points, as_pairs
from .camera import Pose
from .cuttings import Cuttings
from .film import Film
from .frame import Frame

_USUAL, _LEAN = 1920, 1280  # px. The longer side of the pictures in which the ball is measured.
_LEAN_ABOVE = 2600  # px. A 4K decoder needs nearly all the memory.


class Shot(NamedTuple):
    """A frame at the fine size, or a part of one."""

    picture: Any  # A Frame, until a part is cut from it.
    corner: complex
    pose: Pose
    gain: Floats

    def part(self, middle: complex, reach: float) -> "Shot":
        """As much of a square as it has."""
        middle -= self.corner
        left, top = (max(int(each - reach), 0) for each in (middle.real, middle.imag))
        right, bottom = (max(int(each + reach) + 1, 0) for each in (middle.real, middle.imag))
        picture = self.picture[top:bottom, left:right]
        return self._replace(picture=picture, corner=self.corner + complex(left, top))


# For a frame, a place in the steady view and a reach, a shot that takes in that square.
Projector = Callable[[int, complex, float], Shot]


class Reel:
    """What the first pass through a film leaves for the second."""

    def __init__(self, film: Film) -> None:
        self.longest = _LEAN if max(film.size) > _LEAN_ABOVE else _USUAL
        self.film, self.size = film, film.size_within(self.longest)
        self._zooms = np.divide(self.size, film.size).tolist()
        self.zoom = sum(self._zooms) / 2
        self.poses: Points = np.tile([1, 0j], (len(film), 1))
        self.gains, self.shaken = np.ones((len(film), 3)), np.zeros(len(film), bool)
        self.wholes: list[int] = []
        self._cuttings, self._corners = Cuttings(), np.full(len(film), np.nan, complex)

    def frames(self, frames: Frames) -> Iterator[Frame]:
        return ahead(self.film.frames(frames, self.longest))

    def in_picture(self, pose: Pose, place: complex) -> complex:
        """From the steady view to a fine picture."""
        place = pose.turn * place + pose.shift
        return complex(place.real * self._zooms[0], place.imag * self._zooms[1])

    def in_view(self, pose: Pose, place: complex) -> complex:
        place = complex(place.real / self._zooms[0], place.imag / self._zooms[1])
        return (place - pose.shift) / pose.turn

    def pose(self, frame: int) -> Pose:
        return Pose(*self.poses[frame].tolist())

    def shot(self, frame: int, picture: Picture | Frame, corner: complex = 0) -> Shot:
        return Shot(picture, corner, self.pose(frame), self.gains[frame])

    def keep(self, frame: int, picture: Frame, place: complex, reach: float) -> None:
        shot = self.shot(frame, picture)
        part = shot.part(self.in_picture(shot.pose, place), reach * self.zoom)
        if self._cuttings.add(frame, part.picture):
            self._corners[frame] = part.corner

    def keep_whole(self, frame: int, picture: Frame, change: Picture) -> None:
        """With its small view's change from the room, for the backdrop."""
        store = self._cuttings.add
        if store(("whole", frame), picture.whole()) and store(("change", frame), change):
            self.wholes.append(frame)

    def whole(self, frame: int) -> tuple[Picture, Picture]:
        return self._cuttings["whole", frame], self._cuttings["change", frame]

    def cutting(self, frame: int, place: complex, reach: float) -> Shot | None:
        """What was kept of a frame, if it takes in this square of the steady view."""
        if np.isnan(corner := complex(self._corners[frame])):
            return None
        shot = self.shot(frame, self._cuttings[frame], corner)
        middle, reach = as_pairs(self.in_picture(shot.pose, place)), reach * self.zoom
        low, high = np.clip([middle - reach, middle + reach], 0, self.size) - as_pairs(corner)
        return shot if (low >= 0).all() and (high <= shot.picture.shape[1::-1]).all() else None


def projector(reel: Reel) -> Projector:
    """It decodes a frame again only if its cutting will not do, and keeps that decoder open."""
    asked: list[int] = []
    frames = reel.film.frames(iter(asked.pop, None), reel.longest)

    @lru_cache(1)
    def decoded(frame: int) -> Shot:
        asked.append(frame)
        return reel.shot(frame, next(frames))

    return lambda frame, place, reach: reel.cutting(frame, place, reach) or decoded(frame)
