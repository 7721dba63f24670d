"""The room without the ball, and how a frame differs from it."""

from typing import NamedTuple

import cv2
import numpy as np

from ....checks import InputError
from .arrays import Floats, Frames, Picture, middle_of
from .camera import Camera, Pose
from .film import Film
from .frame import Frame

SMALL = 640  # px. The longer side of the pictures in which the ball is sought.
_SAMPLES = 15
_FAINTEST = 10  # grey levels. Compression alone changes a picture by less.


def moving_camera(film: Film) -> InputError:
    return InputError(
        f"{film.name}: the camera moves, so the ball's own motion cannot be told. Prop the phone "
        "up and film again, or trim the film to a part in which it is still."
    )


def strongest(picture: Picture) -> Picture:
    """The largest of the three colours."""
    red, green, blue = cv2.split(picture)
    return cv2.max(cv2.max(red, green), blue)


def gain_of(picture: Picture, room: Picture) -> Floats:
    """How much brighter each colour is, as exposure and flicker change it."""
    step = max(1, max(picture.shape) // 30)
    now, usual = (each[::step, ::step].reshape(-1, 3) + 4.0 for each in (picture, room))
    return middle_of(now / usual)


def dimmed(picture: Picture, gain: Floats) -> Picture:
    return picture if abs(gain - 1).max() < 0.01 else cv2.transform(picture, np.diag(1 / gain))


def _median(pictures: list[Picture]) -> Picture:
    """By a sorting network, which is thirty times quicker than sorting each pixel."""
    ranked = list(pictures)
    for turn in range(len(ranked)):
        for n in range(turn % 2, len(ranked) - 1, 2):
            ranked[n : n + 2] = cv2.min(ranked[n], ranked[n + 1]), cv2.max(ranked[n], ranked[n + 1])
    return ranked[len(ranked) // 2]


class View(NamedTuple):
    """A small frame, steadied, and lit as the room is."""

    picture: Picture
    change: Picture  # Of each pixel from the room, in grey levels.
    pose: Pose
    gain: Floats


class Scene:
    """The room is the median of frames from all over the film.

    A ball that rests for most of the film is part of it, and leaves a ghost when it moves.
    """

    def __init__(self, film: Film, frames: Frames) -> None:
        self.film, self._shrink = film, film.scaler(SMALL)
        samples = list(film.pictures(film.spread(frames, _SAMPLES), SMALL))
        middle = samples[len(samples) // 2]
        self._camera = Camera(middle, film.size)
        poses = [(each, pose) for each in samples if (pose := self._camera.pose(each))]
        if len(poses) <= len(samples) / 2:
            raise moving_camera(film)
        steady = [pose.undone(film.size, each) for each, pose in poses]
        self.room = _median([dimmed(each, gain_of(each, middle)) for each in steady])
        self.room = cv2.GaussianBlur(self.room, (3, 3), 0)
        self._camera = Camera(_median(steady), film.size)
        self.pixel = np.divide(film.size, self.room.shape[1::-1])  # In the film's pixels.
        changes = [view.change for each in samples if (view := self._view(each))]
        if len(changes) <= len(samples) / 2:
            raise moving_camera(film)
        noise = np.median([np.quantile(change[::4, ::4], 0.3) for change in changes])
        self.faintest = max(_FAINTEST, 5 * float(noise))  # The least change that is no noise.

    def view_of(self, frame: Frame) -> View | None:
        return self._view(self._shrink(frame.stored).whole())

    def _view(self, picture: Picture) -> View | None:
        if (pose := self._camera.pose(picture)) is None:
            return None
        picture = cv2.GaussianBlur(pose.undone(self.film.size, picture), (3, 3), 0)
        gain = gain_of(picture, self.room)
        picture = dimmed(picture, gain)
        return View(picture, strongest(cv2.absdiff(picture, self.room)), pose, gain)
