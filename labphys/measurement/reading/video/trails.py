"""Joining blobs from frame to frame into trails."""

import itertools
import math
from array import array
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Floats, Frames, Points
from .blobs import Blob

_PATIENCE = 4  # frames, for which a trail waits for its next blob.
_FIRST_STEP = 0.25  # of the picture's longer side, at most.
_MOST_TRAILS = 300
_FIELDS = 13  # In a row: the frame, the credit for its step, and the blob.


def unlikeness(a: Blob, b: Blob) -> float:
    """Under 1 for two sights of one ball. A streak is thinner and paler than its ball."""
    smeared = max(abs(each.streak) / (abs(each.streak) + 2 * each.radius) for each in (a, b))
    size = abs(math.log(a.radius / b.radius)) / (0.5 + 0.5 * smeared)
    colour = math.dist(a.colour, b.colour) / (15 + (0.6 + smeared) * max(a.contrast, b.contrast))
    return math.hypot(size, colour)


class Trail:
    """A thing's path. A row is kept only when it has moved, so a still thing takes no memory."""

    def __init__(self, frame: int, time: float, blob: Blob) -> None:
        self.frame, self.time, self.blob = frame, time, blob
        self.velocity: complex | None = None
        self._rows, self._noted = array("f"), blob.place
        self._sights = 1
        self.promise = 0.0  # Its score so far, roughly.
        self._note(0.0)

    def _note(self, credit: float) -> None:
        place, radius, streak, *qualities, colour = self.blob
        self._rows.extend([self.frame, credit, place.real, place.imag, streak.real, streak.imag])
        self._rows.extend([radius, *qualities, *colour])
        self._noted, self.last_move = place, self.frame
        self.promise += credit * self.blob.contrast * (1 - 0.8 * self.blob.shade)

    def cost(self, time: float, blob: Blob, longest: float) -> float:
        wait, step = time - self.time, blob.place - self.blob.place
        if self.velocity is None:
            miss = abs(step) / (_FIRST_STEP * longest)
            miss = max(miss, 0.5)  # A trail with a past has the first claim.
        else:  # A bounce may turn it right round.
            expected = self.velocity * wait
            miss = abs(step - expected) / (3 * blob.radius + 2.2 * abs(expected) + 0.02 * longest)
        if miss > 1 or (unlike := unlikeness(self.blob, blob)) > 1:
            return math.inf
        # Its look counts for most, or at a bounce it would run on into its reflection.
        return miss + 4 * unlike**2 + abs(step) / longest

    def add(self, frame: int, time: float, blob: Blob) -> None:
        wait, step = time - self.time, blob.place - self.blob.place
        if abs(step) < 0.05 * abs((self.velocity or 0) * wait) and frame - self.frame < 3:
            return  # The frame may be a repeat.
        miss = abs(step - (self.velocity or 0) * wait) / (0.4 * abs(step) + 0.3 * blob.radius)
        # What is longer than its motion explains is no ball.
        excess = max(abs(blob.streak) - 1.3 * abs(step), 0) / blob.radius
        likely = blob.shape / (1 + miss**4) / (1 + excess**4)
        if self._sights == 2 and miss > 2 and len(self._rows) > _FIELDS:
            del self._rows[:_FIELDS]  # The first step was a guess, and the second belies it.
        self._sights += 1
        self.frame, self.time, self.blob, self.velocity = frame, time, blob, step / wait
        if (moved := abs(blob.place - self._noted)) > 0.3 * blob.radius:
            self._note(moved * likely)

    @cached_property
    def _table(self) -> Floats:
        return np.reshape(self._rows, (-1, _FIELDS))

    @cached_property
    def frames(self) -> Frames:
        return self._table[:, 0].astype(int)

    @cached_property
    def places(self) -> Points:
        return self._table[:, 2] + 1j * self._table[:, 3]

    @cached_property
    def streaks(self) -> Points:
        return self._table[:, 4] + 1j * self._table[:, 5]

    @cached_property
    def typical(self) -> Blob:
        """As it looks when it is least smeared."""
        sharp = np.argsort(abs(self.streaks))[: len(self.frames) // 2 + 1]
        radius, shape, contrast, shade, *colour = np.median(self._table[sharp, 6:], axis=0).tolist()
        streak = float(np.median(abs(self.streaks[sharp])))
        return Blob(self.places[0], radius, streak, shape, contrast, shade, tuple(colour))

    @cached_property
    def travel(self) -> float:
        """How far it moves as a ball would. Going to and fro on one spot counts for little."""
        credits = self._table[:, 1]
        extent = math.hypot(np.ptp(self.places.real), np.ptp(self.places.imag))
        return min(float(credits.sum() - credits.max()), 3 * extent)

    @cached_property
    def score(self) -> float:
        """A shadow and a reflection travel as far as their ball, but are fainter."""
        return self.travel * self.typical.contrast * (1 - 0.8 * self.typical.shade)

    def at(self, frames: Any) -> Points:
        """Between its rows, and held still beyond its ends."""
        return np.asarray(np.interp(frames, self.frames, self.places))


class Trails:
    def __init__(self, longest: float) -> None:
        self._longest = longest
        self._open: list[Trail] = []
        self._ended: list[Trail] = []
        self.leader: Trail | None = (
            None  # The likeliest ball at present, or where it was last seen.
        )

    def add(self, frame: int, time: float, blobs: list[Blob]) -> None:
        self._end([trail for trail in self._open if frame - trail.frame > _PATIENCE])
        pairs = itertools.product(self._open, blobs)
        costs = {(trail, blob): trail.cost(time, blob, self._longest) for trail, blob in pairs}
        taken: set[Trail | Blob] = set()
        for (trail, blob), cost in sorted(costs.items(), key=lambda item: item[1]):
            if cost < math.inf and not {trail, blob} & taken:
                taken |= {trail, blob}
                trail.add(frame, time, blob)
        self._open += [Trail(frame, time, blob) for blob in blobs if blob not in taken]
        best, leader = max(self._open, key=lambda t: t.promise, default=None), self.leader
        if best and (
            leader is None
            or best.promise > leader.promise
            or (leader.frame < frame == best.frame and unlikeness(leader.blob, best.blob) < 1)
        ):
            self.leader = best

    def _end(self, trails: list[Trail]) -> None:
        self._open = [trail for trail in self._open if trail not in trails]
        self._ended += [trail for trail in trails if len(trail.frames) > 2]
        if len(self._ended) > 2 * _MOST_TRAILS:
            self._ended = sorted(self._ended, key=lambda trail: -trail.score)[:_MOST_TRAILS]

    def finished(self) -> list[Trail]:
        """The likeliest ball first."""
        self._end(self._open)
        return sorted(self._ended, key=lambda trail: -trail.score)
