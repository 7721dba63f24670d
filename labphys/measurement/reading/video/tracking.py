"""Following the ball through a film: roughly in small pictures, and then closely."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from .... import checks
from ....checks import InputError
from ....engine.jit.memory import release_memory
from . import choice
from .arrays import Floats, Frames, Points, as_pairs
from .film import Film
from .following import follow, on_a_path
from .reel import Reel
from .repeats import without_repeats
from .search import Search
from .trace import Hint, Trace
from .trails import Trail

_FEWEST_FRAMES = 4
_FIRST_PASS = 0.65  # Its share of the time.
_EDGE, _SIZE = 0.7, 0.01  # A diameter's error that no averaging removes: of its edge, and a share.
_TINY = 12  # px. So small a ball is hard to part from its shadow.
_WOBBLE = 0.004  # of the longer side
_DEPTH = 1.15  # The change in the ball's size that is worth a warning.


def track_ball(
    film: Film,
    hint: Hint | None = None,
    trim: tuple[int, int] | None = None,
    progress: Callable[[float], object] | None = None,
) -> Trace:
    """Find the ball in the frames from the first of `trim` to the last.

    `progress` is told the share that is done, at every frame. To stop, it may raise an exception.
    """
    wanted, report = _checked(film, hint, trim), progress or (lambda share: None)
    search = Search(film, wanted, hint, lambda share: report(_FIRST_PASS * share))
    (ball, route, closeup), reel = search.ball(), search.reel
    found = follow(reel, route, closeup, wanted, lambda s: report(1 - (1 - _FIRST_PASS) * (1 - s)))
    release_memory()
    frames = np.flatnonzero(np.isfinite(found[:, 0]))
    kept, times, remarks = without_repeats(film.times, frames, found[frames, 0])
    seen = frames[kept][on_a_path(times[frames[kept]], found[frames[kept], 0], closeup.radius)]
    if len(seen) < _FEWEST_FRAMES:
        raise search.no_ball()
    places, _, streaks, radii = found[seen].T
    small, width, large = _widths(places, streaks.real, radii.real)
    error = math.hypot(
        _EDGE * max(closeup.softness, 1 / reel.zoom),
        _SIZE * width,
        (_TINY / width) ** 2,
        (large - small) / 2.6,
    )
    doubts = [*_about_camera(reel, seen), *_about_twins(ball, search.trails), *remarks]
    lost = np.setdiff1d(_lost(seen, places, width), frames[~kept])
    if len(lost) > 0.1 * len(seen):
        doubts.append(
            f"the ball was not seen clearly in {len(lost)} frame(s) along its track, from "
            f"{film.times[lost[0]]:.2f} s on. They have no rows."
        )
    if large > _DEPTH * small + 1:
        doubts.append(
            f"the ball's width varies from {small:.0f} to {large:.0f} pixels, so it moves to or "
            "from the camera, and no one scale suits it. Film square on to its path."
        )
    turn, shift = reel.poses[seen].T
    pixels, said = as_pairs(places * turn + shift), (f"{film.name}: {each}" for each in doubts)
    return Trace(film, seen, pixels, width, error, times, reel.poses, tuple(said))


def _checked(film: Film, hint: Hint | None, trim: tuple[int, int] | None) -> Frames:
    if hint is not None:
        checks.number("The hint's x", hint.x, 0, film.size[0], "pixels")
        checks.number("The hint's y", hint.y, 0, film.size[1], "pixels")
        checks.whole_number("The hint's frame", hint.frame or 0, 0, len(film) - 1)
    first, last = (
        checks.whole_number("A frame in trim", each, 0, len(film) - 1)
        for each in trim or (0, len(film) - 1)
    )
    if last - first + 1 < _FEWEST_FRAMES:
        raise InputError(
            f"{film.name}: a track needs {_FEWEST_FRAMES} frames or more, and there are only "
            f"{max(last - first + 1, 0)}{' after the trim' if trim else ''}."
        )
    return np.arange(first, last + 1)


def _widths(places: Points, streaks: Floats, radii: Floats) -> list[float]:
    """The ball's least, usual and greatest width in its sharp frames.

    They count by the way that it has come, so that a long rest in one place does not decide.
    """
    sharp = streaks <= max(np.quantile(streaks, 0.3), 0.5 * np.median(radii))
    weights = abs(np.gradient(places))[sharp] + 1e-9
    found = np.quantile(radii[sharp], (0.1, 0.5, 0.9), weights=weights, method="inverted_cdf")
    return [2 * float(radius) for radius in found]


def _lost(seen: Frames, places: Points, width: float) -> Frames:
    """The frames between sights, unless the ball is found again where it was, as in a hand."""
    between = np.setdiff1d(np.arange(seen[0], seen[-1]), seen)
    after = seen.searchsorted(between)
    return np.asarray(between[abs(places[after] - places[after - 1]) > width / 4])


def _about_twins(ball: Trail, trails: list[Trail]) -> Iterator[str]:
    for twin in choice.rivals(ball, choice.twins(ball, trails)):
        if (near := abs(ball.at(twin.frames) - twin.places) < 4 * ball.typical.radius).any():
            yield (
                f"another ball like it comes close in frame {twin.frames[near.argmax()]}. Check "
                "that the track stays with the same one."
            )
            return


def _about_camera(reel: Reel, seen: Frames) -> Iterator[str]:
    film = reel.film
    if shaken := reel.shaken.sum():
        yield f"the camera moves too far in {shaken} frame(s), which were left out."
    wobble = max(reel.pose(frame).reach(film.size) for frame in seen)
    if wobble > _WOBBLE * max(film.size):
        yield (
            f"the camera moves by up to {wobble:.0f} pixels. That was taken out, but only as "
            "well as the ball keeps near to what is behind it. Prop the phone up if you can."
        )
