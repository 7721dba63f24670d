"""A curve that crosses or touches itself, as a real loop does whose two passes lie side by side.

A crossing closes a lobe, from one distance along the curve to another. Each of its two passes is
the curve within a quarter of the lobe's length of the crossing. Until the ball has met the curve
beyond the first pass, the second is not there for it, and likewise the other way. So a ball that
falls from the top of a loop finds both, and goes on with the one that it lands on.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..boards.curve import JOINT
from ..checks import InputError

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]
Integers = NDArray[np.int64]
MOST_CROSSINGS = 200
_MOST_PAIRS = 2_000_000
_PASS = 0.25  # Of a lobe.
_TANGLED = f"The curve crosses itself too often. The limit is {MOST_CROSSINGS} times."


def _near_pairs(points: Points, along: Floats, slack: Floats, least: float) -> Integers:
    """The pairs of chords, `least` apart along the curve, whose boxes overlap, found by halving."""
    ends = np.stack([points[:-1], points[1:]]).view(np.float64).reshape(2, -1, 2)
    low, high = ends.min(axis=0) - slack[:, None], ends.max(axis=0) + slack[:, None]
    pairs: Any = np.zeros((1, 2), np.int64)
    for level in reversed(range(len(slack).bit_length())):
        firsts = np.arange(0, len(slack), 2**level)
        lows, highs = np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)
        marks = along[np.append(firsts, len(slack))]
        pairs = (2 * pairs[:, None] + [(0, 0), (0, 1), (1, 0), (1, 1)]).reshape(-1, 2)
        i, j = pairs[(pairs[:, 0] <= pairs[:, 1]) & (pairs[:, 1] < len(firsts))].T
        overlap = ((lows[i] <= highs[j]) & (lows[j] <= highs[i])).all(axis=1)
        pairs = np.column_stack([i, j])[overlap & (marks[j + 1] - marks[i] >= least)]
        if len(pairs) > _MOST_PAIRS // 4:
            raise InputError(_TANGLED)
    return np.asarray(pairs)


def _closest(a: Points, da: Points, b: Points, db: Points) -> tuple[Floats, Floats]:
    """The s and t, from 0 to 1, at which a + s·da is nearest to b + t·db."""
    skew = (da.conj() * db).imag
    s = np.divide(((b - a).conj() * db).imag, skew, np.zeros(len(a)), where=skew != 0).clip(0, 1)
    t = ((a + s * da - b) / db).real.clip(0, 1)
    return ((b + t * db - a) / da).real.clip(0, 1), t


def crossings(points: Points, along: Floats, bulges: Floats, least: float) -> Floats:
    """For each crossing, its two distances along the curve. Lobes under `least` hold no ball."""
    slack, legs = 1.5 * bulges + JOINT / 2, np.diff(points)
    if (np.sign(legs).real * np.sign(legs.real.sum())).min() * least > 4 * slack.max():
        return np.zeros((0, 2))  # It goes steadily one way, as most do.
    i, j = _near_pairs(points, along, slack, least).T
    s, t = _closest(points[i], legs[i], points[j], legs[j])
    apart = abs(points[i] + s * legs[i] - points[j] - t * legs[j])
    lobes = np.column_stack([along[i] + s * abs(legs[i]), along[j] + t * abs(legs[j])])
    sizes = lobes[:, 1] - lobes[:, 0]
    if abs(points[0] - points[-1]) <= JOINT:  # A closed curve only goes on where it began.
        sizes = np.minimum(sizes, along[-1] - sizes)
    meet = (apart <= slack[i] + slack[j]) & (sizes >= least)
    lobes, kept = lobes[meet][apart[meet].argsort(kind="stable")], []
    while len(lobes):  # Chords near one place that touches make one crossing.
        kept.append(lobes[0])
        lobes = lobes[abs(lobes - lobes[0]).max(axis=1) > _PASS / 2 * np.ptp(lobes[0])]
        if len(kept) > MOST_CROSSINGS:
            raise InputError(_TANGLED)
    return np.reshape(kept, (-1, 2))


def zones(lobes: Floats) -> Floats:
    """Axes (crossing, pass, end): where each pass starts and ends along the curve."""
    return lobes[:, :, None] + _PASS * np.diff(lobes)[:, :, None] * (-1, 1)


def pass_ranges(lobes: Floats, middles: Floats) -> tuple[Integers, Integers]:
    """For the pieces with these middles, the range of pieces from which the ball can meet each.

    A piece that it can always meet has the range (0, 0).
    """
    count = len(middles)
    opens, closes = np.zeros(count, np.int64), np.full(count, count)
    for first, second in middles.searchsorted(zones(lobes)):
        opens[slice(*second)] = np.maximum(opens[slice(*second)], first[1])
        closes[slice(*first)] = np.minimum(closes[slice(*first)], second[0])
    return opens, np.where((opens == 0) & (closes == count), 0, closes)
