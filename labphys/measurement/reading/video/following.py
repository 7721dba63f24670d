"""The second pass: measuring the ball in every frame in which it may be."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .arrays import Floats, Frames, Points
from .choice import Route
from .closeup import Closeup, Found
from .reel import Projector, Reel, projector

_LEAD = 120  # frames. Before it moves, a ball is looked for over no more than these.


def follow(
    reel: Reel, route: Route, closeup: Closeup, frames: Frames, progress: Callable[[float], object]
) -> Points:
    """For each frame of the film, the fields of a `Found`, or NaN."""
    frames = frames[~reel.shaken[frames] & (frames >= route.frames[0] - _LEAD)]
    # The row that is nearest in time. Long before the next, the ball is looked for at the last.
    later = route.frames.searchsorted(frames).clip(max=len(route.frames) - 1)
    earlier, wait = (later - 1).clip(0), route.frames[later] - frames
    rows = np.where((wait <= frames - route.frames[earlier]) & (wait <= _LEAD), later, earlier)
    found = np.full((len(reel.film), len(Found._fields)), np.nan, complex)
    show = projector(reel)
    for count, frame in enumerate(frames.tolist()):
        foreseen = _foreseen(reel.film.times, found[:, 0], frame)
        for place, step, expected in _guesses(frame, show, found, route, rows[count], closeup):
            # A guess is a few pixels off, and a fit from there takes twice the steps.
            start = foreseen if abs(foreseen - place) < 0.3 * closeup.radius else place
            shot = show(frame, start, closeup.reach(abs(step)))
            if sight := closeup.measured(shot, start, step, expected):
                found[frame] = sight
                break
        progress((count + 1) / len(frames))
    return found


def _foreseen(times: Floats, places: Points, frame: int) -> complex:
    """On the parabola through the three frames before, or NaN."""
    if frame < 3:
        return complex(np.nan)
    weights = _difference_weights(times[frame - 3 : frame + 1])
    return complex(weights[:3] @ places[frame - 3 : frame] / -weights[3])


def _difference_weights(times: Floats) -> Floats:
    """Those of a divided difference, which is zero for a polynomial with fewer terms."""
    apart = times[..., :, None] - times[..., None, :] + np.eye(times.shape[-1])
    return np.asarray(1 / apart.prod(axis=-1))


def _guesses(
    frame: int, show: Projector, found: Points, route: Route, row: int, closeup: Closeup
) -> Iterator[tuple[complex, complex, bool]]:
    """Places and steps to start a fit from, the likeliest first, and whether it is expected."""
    radius, wait = closeup.radius, route.frames[row] - frame
    near, step = route.places[row], route.steps[row]
    last = found[frame - 1, 0] if frame else np.nan

    def sought(middle: complex, step: complex) -> complex | None:
        shot = show(frame, middle, closeup.reach(0))
        return closeup.sought(shot, middle, 3 * radius + 1.5 * abs(step))

    if not wait:
        yield near, step, True
    if np.isfinite(last):
        before = last - found[frame - 2, 0]
        before = before if np.isfinite(before) else found[frame - 1, 1]
        if abs(before) < radius:
            yield last + before, before, True
        if (place := sought(last, before)) is not None:
            # In a repeated frame, or across a bounce, it is faster than it seems.
            step = before if abs(place - last) < 0.5 * abs(before) else place - last
            yield place, step, abs(place - last - before) < radius
        return
    if 0 < abs(wait) * abs(step) < radius / 2:  # It has no row, having moved so little.
        yield near, step, True
    if (place := sought(near, step)) is not None:
        yield place, step if abs(wait) < 2 else (near - place) / wait, False


def on_a_path(times: Floats, places: Points, radius: float) -> NDArray[np.bool_]:
    """The sights that run on smoothly with their neighbours, on one side or on both.

    Something else may look like the ball for a frame, but not where the ball was going.
    """
    smooth = np.zeros(len(times), bool)
    for count in (3, 4)[: max(len(times) - 2, 0)]:  # On a line, or on a parabola.
        where = sliding_window_view(places, count)
        weights = _difference_weights(sliding_window_view(times, count))
        miss = np.abs((weights * where).sum(axis=1)) / abs(weights).max(axis=1)
        fits = miss < radius + 0.5 / count**2 * np.abs(np.diff(where)).min(axis=1)
        smooth |= np.convolve(fits, np.ones(count)) > 0
    return smooth
