"""The ball's centre to a fraction of a pixel, by fitting a disc to the pixels near its rim.

That centre is not pulled aside by shading, a shadow or what lies behind, as the centre of the
changed pixels is. The light on the room may vary smoothly across them. That and the ball's colour
are linear, and are solved for at each Gauss–Newton step in the disc. Pixels that do not fit, such
as a finger's, are weighed down.
"""

from typing import NamedTuple

import cv2
import numpy as np

from .arrays import Floats, Picture
from .disc import TERMS, Disc, Setting, channels, cover

_POWERS = np.array([(i, j) for i in range(4) for j in range(4 - i)])  # The room's light is a cubic.
_MOST_PIXELS, _MOST_STEPS, _SECTORS = 640, 12, 12
_SETTLED = 0.06  # px. Little is left after a step that is under this, or well within the error.
_TOGETHER = 2.2  # Neighbouring pixels err together, so they say this much less than they seem to.


class Look(NamedTuple):
    """What is believed of the ball before a frame is fitted."""

    radius: float
    softness: float
    shutter: float  # The share of a frame's time for which it is exposed.
    shading: Floats  # Each term's size in each channel.
    variation: Floats  # Of each term from frame to frame.
    learnt: bool

    @classmethod
    def unknown(cls, radius: float, shutter: float) -> "Look":
        variation = np.array([300, 40, 40, 40, 20, 20.0])
        return cls(radius, 0.8, shutter, np.zeros((TERMS, 3)), variation, False)

    def belief(self, speed: float) -> tuple[Floats, Floats]:
        """The disc that is expected, and how far off each of its fields may be."""
        r = self.radius
        expected = np.array([0, 0, r, self.shutter * speed, 0, self.softness])
        if self.learnt:
            return expected, np.array([1e3, 1e3, 0.03 * r, 0.3 + 0.1 * speed, 0.03 * r, 0.1])
        return expected, np.array([1e3, 1e3, r, 0.5 + 0.4 * speed, 0.04 * r, 1])


class Sight(NamedTuple):
    disc: Disc
    shading: Floats
    colour: Floats  # The ball's mean, in the channels.
    contrast: float
    rim: float  # The share of the rim that shows where the disc has it.
    error: float  # Of the centre, in pixels.


class _Rim:
    """The pixels near a disc's rim. The last axis of each array runs over them."""

    def __init__(self, disc: Disc, setting: Setting, patch: Picture, room: Picture) -> None:
        self.disc, heading, half = disc, setting.heading, disc.streak / 2
        y, x = (np.arange(side, dtype=np.float32) + 0.5 for side in patch.shape[:2])
        dx, dy = x - disc.x, y[:, None] - disc.y
        along = abs(dx * heading.real + dy * heading.imag)
        across = np.square(dy * heading.real - dx * heading.imag)
        band = 2.0 + 1.5 * disc.softness + 0.04 * disc.radius
        touched = (
            np.square((along - half).clip(0)) + across
            < (disc.radius + max(disc.oval, 0) + band) ** 2
        )
        covered = np.square(along + half) + across < max(disc.radius - band, 0) ** 2
        pixels = np.flatnonzero(touched & ~covered)
        if (count := len(pixels)) > _MOST_PIXELS:
            turns = np.arange(count) * 0.6180339887  # The golden ratio falls in with no pattern.
            pixels = pixels[turns - np.floor(turns) < _MOST_PIXELS / count]
        rows, columns = np.divmod(pixels, len(x))
        self.x, self.y = x[columns], y[rows]
        self.seen, self.behind = (
            channels(each.reshape(-1, 3).take(pixels, 0)).T for each in (patch, room)
        )
        offset = (self.x + 1j * self.y - disc.place) / heading
        self.angle = np.angle(offset - 0.75 * offset.real.clip(-half, half))
        p, q = offset.real / (disc.radius + half), offset.imag / disc.radius
        self.level = self.behind[:1] + 5
        p, q = (np.array([np.ones_like(a), a, a * a, a * a * a], np.float32) for a in (p, q))
        self.lights = p[_POWERS[:, 0]] * q[_POWERS[:, 1]] * self.level

    def suits(self, disc: Disc) -> bool:
        old = self.disc
        strayed = abs(disc.place - old.place) + abs(disc.radius - old.radius)
        return strayed + abs(disc.streak - old.streak) / 2 < 1.2 + 0.04 * old.radius


class _Layer:
    """The fit of the brightness, or of the two colours, with the disc held.

    `usual` is the ball's shading, and `beliefs` the weights of that and of no added light.
    """

    def __init__(
        self,
        ball: Picture,
        slopes: Picture,
        seen: Picture,
        behind: Picture,
        lights: Picture,
        weights: Picture,
        usual: Floats,
        beliefs: Floats,
    ) -> None:
        bare = 1 - ball[0]
        count = len(beliefs)
        rows = np.concatenate([ball, bare * lights, seen - bare * behind])
        design, target = rows[:count], rows[count:]
        weighed = design * weights
        sums = (weighed @ rows.T).astype(float)
        inverse, evidence = _inverse(sums[:, :count], beliefs), sums[:, count:]
        evidence[:TERMS] += beliefs[:TERMS, None] * usual
        terms = (inverse @ evidence).T.astype(np.float32)
        misses = target - terms @ design
        self.shading, self.light = terms[:, :TERMS], terms[:, TERMS:] @ lights
        self.colour = self.shading @ ball / (ball[0] + 1e-6)
        contrast = self.colour - behind - self.light
        self.missed, self.contrast = np.square(misses).sum(axis=0), np.square(contrast).sum(axis=0)
        # The terms are solved for again after the step, so it counts only what they cannot do.
        moves = slopes * contrast[:, None]
        pulls = moves @ weighed.T
        own = (slopes * (weights * self.contrast)) @ slopes.T
        self.normal = own - (pulls @ inverse @ pulls.transpose(0, 2, 1)).sum(axis=0)
        self.downhill = slopes @ (weights * (contrast * misses).sum(axis=0))


def _inverse(normal: Floats, beliefs: Floats) -> Floats:
    """OpenCV's takes a fifth of numpy's time for so small a matrix."""
    return np.asarray(cv2.invert(normal + np.diag(beliefs))[1])


def fitted(patch: Picture, room: Picture, disc: Disc, look: Look, setting: Setting) -> Sight | None:
    """The disc near this one that suits `patch`, which is lit as `room` is."""
    r, speed = look.radius, abs(setting.step)
    expected, loose = look.belief(speed)
    low = np.array([-np.inf, -np.inf, 0.3 * r, 0, -0.1 * r, 0.4])
    high = np.array([np.inf, np.inf, 2.5 * r, 1 + 1.5 * speed, 0.3 * r, 1 + 0.1 * r])
    most = np.array([0.4 * r, 0.4 * r, 0.2 * r, r, 0.1 * r, 0.3])
    hue_belief = np.array([*look.variation, 0.03]) ** -2
    rim = _Rim(disc, setting, patch, room)
    grey_belief = np.array([*look.variation, 0.5, *[0.8] * (len(_POWERS) - 1)]) ** -2
    weights, slack, noise = np.ones_like(rim.x), 0.6, 3.0
    for _ in range(_MOST_STEPS):
        if not rim.suits(disc):
            rim = _Rim(disc, setting, patch, room)
            weights, slack = np.ones_like(rim.x), 0.6
        if len(rim.x) < 30:
            return None
        (ball, slopes), trust = cover(disc, setting, rim.x, rim.y), (_TOGETHER * noise) ** 2
        given = ball[0], slopes[0], rim.seen[:1], rim.behind[:1], rim.lights
        grey = _Layer(*given, weights, look.shading[:, :1], trust * grey_belief)
        shaded = rim.behind[1:] * (1 + grey.light / rim.level)
        given = ball[1], slopes[1], rim.seen[1:], shaded, rim.level
        hues = _Layer(*given, weights, look.shading[:, 1:], trust * hue_belief)
        beliefs = trust / loose**2
        covariance = _inverse(grey.normal + hues.normal, beliefs)
        step = covariance @ (grey.downhill + hues.downhill + beliefs * (expected - disc))
        disc = Disc(*np.clip(disc + step.clip(-most, most), low, high).tolist())
        moved = float(abs(step[:3]).max())
        missed, contrast = grey.missed + hues.missed, grey.contrast + hues.contrast
        error = float(np.sqrt(trust * abs(covariance[0, 0] + covariance[1, 1])))
        if abs(step[:2]).max() < max(_SETTLED, 0.5 * error) and slack < 0.4:
            break
        # While the rim is misplaced, its misses are no sign of a finger.
        slack = max(0.1, 0.35 * slack, min(moved, 1))
        noise = max(float(np.partition(missed, len(missed) // 2)[len(missed) // 2]) ** 0.5, 0.7)
        excused = 5 * noise**2 + contrast * np.square(slack * slopes[0, 2])
        weights = 1 / (1 + missed / excused)
    alpha = ball[0, 0] + 1e-6
    return Sight(
        disc,
        np.concatenate([grey.shading, hues.shading]).T,
        np.concatenate([grey.colour, hues.colour]) @ alpha / alpha.sum(),
        float(np.sqrt(contrast) @ alpha / alpha.sum()),
        _share_shown(rim.angle, alpha, contrast, missed),
        error,
    )


def _share_shown(angle: Picture, alpha: Picture, contrast: Picture, missed: Picture) -> float:
    """Of the sectors, those in which the disc stands out from the misses and is not too faint."""
    sector = ((angle / (2 * np.pi) + 0.5) * _SECTORS).astype(int) % _SECTORS
    signal, misfit, faint = (
        np.bincount(sector, each, _SECTORS)
        for each in (contrast * alpha**2, missed, (3 * alpha / alpha.max()) ** 2)
    )
    return float(np.mean(signal > np.maximum(4 * misfit, faint)))
