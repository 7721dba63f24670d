"""Which of the trails is the ball's."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Frames, Points
from .film import Film
from .trace import Hint
from .trails import Trail, unlikeness

_LEAST_TRAVEL = 3  # radii
_HINT_REACH = 10  # radii. A ball in a hand has no trail until it is this far off, at worst.


class Route(NamedTuple):
    """The rows of all the trails of one ball, in order."""

    frames: Frames
    places: Points
    steps: Points  # In a frame's usual time.
    radius: float
    shutter: float  # The share of that time for which a frame is exposed.


def candidates(trails: list[Trail], hint: Hint | None) -> list[Trail]:
    """Those that may be the ball, best first."""
    moving = [trail for trail in trails if trail.travel > _LEAST_TRAVEL * trail.typical.radius]
    if hint is None:
        return moving
    misses = {trail: _miss(trail, hint) for trail in moving}
    near = [trail for trail in moving if misses[trail] < _HINT_REACH]
    return sorted(near, key=lambda trail: max(misses[trail], 1) ** 2 / trail.score**0.5)


def _miss(trail: Trail, hint: Hint) -> float:
    """In radii."""
    frames = np.linspace(trail.frames[0], trail.frames[-1], 10 * len(trail.frames))
    places = trail.at(frames if hint.frame is None else hint.frame)
    return float(abs(places - complex(hint.x, hint.y)).min()) / trail.typical.radius


def _shared(a: Trail, b: Trail) -> Frames:
    """The frames of `a` during which `b` moves too."""
    return a.frames[a.frames.searchsorted(b.frames[0]) : a.frames.searchsorted(b.frames[-1] + 1)]


def rivals(ball: Trail, others: list[Trail]) -> list[Trail]:
    """What could as well be the ball that is meant."""
    return [
        other
        for other in others
        if other is not ball
        and other.travel > 0.2 * ball.travel
        and other.typical.shade < max(0.5, ball.typical.shade + 0.2)
        and other.typical.shape > 0.85 * ball.typical.shape
        and (other.typical.contrast > 0.7 * ball.typical.contrast or not _mirrors(ball, other))
        and (len(_shared(ball, other)) > 2 or unlikeness(ball.typical, other.typical) > 1)
    ]


def _mirrors(ball: Trail, other: Trail) -> bool:
    """Whether it keeps step with the ball, as a reflection or a shadow does."""
    if len(frames := _shared(other, ball)) < 3:
        return False
    here, there = ball.at(frames), other.at(frames)
    design = np.column_stack([here.real, here.imag, np.ones(len(frames))])
    misses = there - design @ np.linalg.lstsq(design, there)[0]
    return bool(np.median(abs(misses)) < ball.typical.radius)


def twins(ball: Trail, trails: list[Trail]) -> list[Trail]:
    """What looks like the ball, and is seen at the same time."""
    return [other for other in _alike(ball, trails) if len(_shared(other, ball)) > 2]


def _alike(ball: Trail, trails: list[Trail]) -> list[Trail]:
    return [
        other
        for other in trails
        if other is not ball and unlikeness(ball.typical, other.typical) < 0.8
    ]


def route(ball: Trail, trails: list[Trail], film: Film) -> Route:
    """With the trails that it left before and after it was hidden.

    Where it has a twin, there is no telling whose those are.
    """
    parts = [ball]
    if not any(twin.score > 0.3 * ball.score for twin in twins(ball, trails)):
        for other in _alike(ball, trails):
            apart = all(len(_shared(other, p)) + len(_shared(p, other)) < 3 for p in parts)
            if apart and other.travel > other.typical.radius:
                parts.append(other)
    frames, rows = np.unique(np.concatenate([part.frames for part in parts]), return_index=True)
    places = np.concatenate([part.places for part in parts])[rows]
    streaks = np.concatenate([part.streaks for part in parts])[rows]
    own_steps = [_steps(film.times[part.frames] * film.rate, part.places) for part in parts]
    steps = np.concatenate(own_steps)[rows]
    shutter = float(np.median((abs(streaks) / (abs(steps) + 1e-9))[np.argsort(abs(steps))[-5:]]))
    return Route(frames, places, steps, ball.typical.radius, min(max(shutter, 0.1), 1))


def _steps(ticks: Floats, places: Points) -> Points:
    """The mean of the steps before and after or, by a bounce, the longer, which has none in it."""
    between = np.pad(np.diff(places) / np.diff(ticks), 1, "edge")
    before, after = between[:-1], between[1:]
    longer = np.where(abs(before) > abs(after), before, after)
    return np.where(abs(before - after) < 0.4 * abs(longer), (before + after) / 2, longer)
