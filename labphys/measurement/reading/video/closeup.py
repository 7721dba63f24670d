"""Looking closely for one ball in a frame, once its route is roughly known."""

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np

from .arrays import Floats, Picture
from .backdrop import Backdrop
from .choice import Route
from .disc import Disc, Setting, channels
from .reel import Reel, Shot, projector
from .rim import Look, Sight, fitted
from .scene import Scene, dimmed

_SAMPLES = 16
_LEAST_RIM = 0.65  # The share of it that must show. A rail may hide the rest throughout.
_CLEAR_RIM = 0.8  # The same where the ball is not expected, so that a fist is not taken for it.
_FAINT_RIM = 0.5
_HIDDEN = 0.2  # With this much less of the rim than usual, the centre can be a pixel off.
_VAGUEST = 0.12  # radii
_SOUGHT_RADIUS = 5  # px. A larger ball is sought in a coarser picture.


class Found(NamedTuple):
    """In the film's pixels, in the steady view."""

    place: complex
    step: complex
    streak: float
    radius: float


# It is there, though too faint or hidden to measure. Looking on would only find its shadow.
UNCLEAR = Found(*[math.nan] * 4)


class Closeup:
    def __init__(self, reel: Reel, scene: Scene, route: Route) -> None:
        self._reel, self._backdrop = reel, Backdrop(reel, scene, route)
        self._look = Look.unknown(route.radius * reel.zoom, route.shutter)
        self._colour, self._leeway, self._least_rim = np.zeros(3), np.inf, _LEAST_RIM
        self.is_ball = self._learn(route)

    @property
    def radius(self) -> float:
        return self._look.radius / self._reel.zoom

    @property
    def softness(self) -> float:
        return self._look.softness / self._reel.zoom

    def reach(self, speed: float) -> float:
        """How far from the ball's centre a fit needs pixels."""
        return 1.1 * self.radius + self._look.shutter * speed / 2 + 3 / self._reel.zoom

    def _learn(self, route: Route) -> bool:
        """Find the ball's look from its sharpest sights. False if it has no round rim."""
        rows = np.unique(np.linspace(0, len(route.frames) - 1, _SAMPLES).astype(int))
        places, steps = route.places[rows], route.steps[rows]
        shots = map(projector(self._reel), route.frames[rows], places, map(self.reach, abs(steps)))
        tried = zip(map(self._sight, shots, places, steps), abs(steps), strict=True)
        seen = [(sight, speed) for sight, speed in tried if sight and sight.rim > _LEAST_RIM]
        if len(seen) < max(2, len(rows) / 3):
            return False
        seen.sort(key=lambda each: each[1])
        colours = np.array([sight.colour for sight, _ in seen])
        shutter = np.median(
            [s.disc.streak / (speed * self._reel.zoom + 1) for s, speed in seen[-5:]]
        )
        sights = [sight for sight, _ in seen[: max(3, len(seen) // 2)]]
        usual = Disc(*np.median([sight.disc for sight in sights], axis=0).tolist())
        shadings = np.array([sight.shading for sight in sights])
        shading = np.median(shadings, axis=0)
        variation = 4 + 1.5 * np.median(np.linalg.norm(shadings - shading, axis=2), axis=0)
        variation[0] *= 3  # It may pass into brighter light.
        self._look = Look(usual.radius, usual.softness, float(shutter), shading, variation, True)
        self._colour = np.median([sight.colour for sight in sights], axis=0)
        varied = np.median(np.linalg.norm(colours - self._colour, axis=1))
        self._leeway = 3 * varied + 0.35 * float(np.median([sight.contrast for sight in sights]))
        usual_rim = float(np.median([sight.rim for sight, _ in seen]))
        self._least_rim = max(_LEAST_RIM, usual_rim - _HIDDEN)
        return True

    def _layers(self, shot: Shot) -> tuple[Picture, Picture] | None:
        """A shot and the room behind it, lit alike, unless it is too small to hold the ball."""
        if min(shot.picture.shape[:2]) < 1.5 * self._look.radius + 2:
            return None
        return dimmed(np.ascontiguousarray(shot.picture), shot.gain), self._backdrop.behind(shot)

    def _sight(self, shot: Shot, place: complex, step: complex) -> Sight | None:
        look, (width, height) = self._look, self._reel.size
        place, step = self._reel.in_picture(shot.pose, place), complex(step * self._reel.zoom)
        disc = Disc(place.real, place.imag, look.radius, look.shutter * abs(step), 0, look.softness)
        setting = Setting(step, cmath.exp(1j * cmath.phase(place - complex(width, height) / 2)))
        part = shot.part(place, 1.5 * disc.radius + 0.8 * disc.streak + 8)
        layers = self._layers(part)
        if not layers or not (sight := fitted(*layers, disc.moved(-part.corner), look, setting)):
            return None
        # Where a streak runs out of the picture, its length is unknown, and so is its middle.
        disc, (height, width) = sight.disc, part.picture.shape[:2]
        half = setting.heading * disc.streak / 2
        room = min(
            min(disc.x, width - disc.x) - abs(half.real),
            min(disc.y, height - disc.y) - abs(half.imag),
        )
        return sight._replace(disc=disc.moved(part.corner)) if room > 0.9 * disc.radius else None

    def measured(self, shot: Shot, place: complex, step: complex, expected: bool) -> Found | None:
        """The ball, if it shows clearly within about half a radius of this place."""
        sight, radius, zoom = self._sight(shot, place, step), self._look.radius, self._reel.zoom
        if (
            sight is None
            or sight.rim < (_FAINT_RIM if expected else max(_CLEAR_RIM, self._least_rim))
            or sight.error > max(_VAGUEST * radius, 0.7)
            or not 0.7 < sight.disc.radius / radius < 1.4
            or np.linalg.norm(sight.colour - self._colour) > self._leeway
        ):
            return None
        if sight.rim < self._least_rim:
            return UNCLEAR if sight.disc.streak < radius else None
        place = self._reel.in_view(shot.pose, sight.disc.place)
        return Found(place, step, sight.disc.streak / zoom, sight.disc.radius / zoom)

    def sought(self, shot: Shot, near: complex, reach: float) -> complex | None:
        """The likeliest place within `reach`: a round spot more like the ball than the room."""
        middle, reach = self._reel.in_picture(shot.pose, near), reach * self._reel.zoom
        part = shot.part(middle, reach + 1.3 * self._look.radius)
        if (layers := self._layers(part)) is None:
            return None
        stride = max(1, int(self._look.radius / _SOUGHT_RADIUS))
        seen, room = (channels(each[::stride, ::stride]) for each in layers)
        changed, unlike = (np.linalg.norm(seen - each, axis=2) for each in (room, self._colour))
        match = cv2.filter2D(
            changed / (changed + unlike + 3), -1, _spot(self._look.radius / stride)
        )
        rows, columns = np.ogrid[: len(match), : match.shape[1]]
        places = part.corner + stride * (columns + 1j * rows) + (0.5 + 0.5j)
        best = (match * (1 - 0.25 * abs(places - middle) / reach)).argmax()
        return self._reel.in_view(shot.pose, places.flat[best]) if match.flat[best] > 0.2 else None


def _spot(radius: float) -> Floats:
    """A filter for a disc that stands out from what is round it."""
    half = int(1.3 * radius) + 1
    inside = np.hypot(*np.ogrid[-half : half + 1, -half : half + 1]) < radius
    return np.asarray(inside / inside.sum() - 0.6 * ~inside / (~inside).sum())
