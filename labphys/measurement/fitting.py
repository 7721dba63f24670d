"""Fitting a scenario's values to measurements."""

import math
import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .. import boards, checks
from ..checks import InputError
from ..run import Run
from ..scenario import NUMBERS, Scenario, checked_scenario
from . import bouncing, doubts, rolling
from .estimation import Estimate, estimate
from .reading import MeasurementWarning
from .result import Fit
from .setup import Setup, Unknown, Values

Tracks = pd.DataFrame | Sequence[pd.DataFrame]
EXPERIMENTS: dict[str, type[Setup]] = {
    "coast": rolling.Coast,
    "slide": rolling.Slide,
    "slope": rolling.Slope,
    "drop": bouncing.Drop,
    "rebound": bouncing.Rebound,
    "bounces": bouncing.Bounces,
}
MOST_TRACKS = 50
_FEWEST_ROWS = 4
_LONGEST_TRACK = 600.0  # s


def _checked_track(track: Any, experiment: str, slope: float | None) -> pd.DataFrame:
    if not isinstance(track, pd.DataFrame) or "t" not in track:
        raise InputError(
            "A track is a table with a column t, from lp.read_track or lp.read_bounces, not "
            f"{checks.shown(track)}."
        )
    if (experiment == "bounces") == any(axis in track for axis in "xyz"):
        raise InputError(
            'The experiment "bounces" takes times alone, and the others take positions. '
            "Check the experiment."
        )
    try:
        table = track.filter(["t", "x", "y", "z", "angle"]).astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"A track must hold numbers: {error}") from None
    if len(table.dropna()) < _FEWEST_ROWS or np.isinf(table.to_numpy()).any():
        raise InputError(f"A track needs at least {_FEWEST_ROWS} whole rows of finite numbers.")
    if not (np.diff(table["t"]) > 0).all():
        raise InputError(
            "A track's times must increase. Sort it, and fit separate throws as a list of tracks."
        )
    if (span := np.ptp(table["t"].to_numpy())) > _LONGEST_TRACK:
        raise InputError(
            f"A track lasts {span:g} s, which is implausible and over the limit of "
            f"{_LONGEST_TRACK:g} s. Check time_unit."
        )
    if experiment != "bounces":
        table = table.assign(**{axis: 0.0 for axis in "xy" if axis not in table})
    table.attrs = {"slope": slope}
    return table


def _unknown(name: str, s: Scenario, setups: list[Setup]) -> Unknown:
    low, high, _ = NUMBERS[name]
    key = name.rpartition(".")[2]
    low = 0.01 if name in ("ball.k", "sand.exponent") else low
    high = s.ball.radius if key == "b0" else high
    guesses = [setup.guesses[name] for setup in setups if name in setup.guesses]
    guess = float(np.median(guesses)) if guesses else s.value(name)
    scale = 1e-3 * s.ball.radius if key in ("b0", "b1") else min(0.1, s.value(name) or 0.1)
    guess = min(max(guess, low + 1e-3 * scale), high - 1e-3 * scale)
    return Unknown(guess, max(guess, scale), low, high)


def _with_values(s: Scenario, values: Values) -> Scenario:
    """A fitted μk takes μs along, unless that is fitted too: a film of sliding cannot show it."""
    changes = dict(values)
    for role in ("floor", "wall", "rim"):
        kinetic, static = f"{role}.mu_k", f"{role}.mu_s"
        if kinetic in values:
            changes[static] = max(values.get(static, 0.0), values[kinetic])
        elif static in values:
            changes[kinetic] = min(values[static], s.value(kinetic))
    return s.vary(changes)


def _alone(
    setup: Setup, shared: dict[str, Unknown], s: Scenario
) -> tuple[dict[str, Unknown], Estimate]:
    """The account of the start that suits one track best, and the fit with it."""
    fits = [
        estimate([setup], [start], shared, partial(_with_values, s), setup.stages)
        for start in setup.starts
    ]
    return min(zip(setup.starts, fits, strict=True), key=lambda each: each[1].cost)


def _together(setups: list[Setup], shared: dict[str, Unknown], s: Scenario) -> Estimate:
    starts, alone = zip(*(_alone(setup, shared, s) for setup in setups), strict=True)
    if len(setups) == 1:
        return alone[0]  # type: ignore[no-any-return]

    def moved(unknowns: dict[str, Unknown], found: list[Values]) -> dict[str, Unknown]:
        return {
            k: u._replace(guess=float(np.median([each[k] for each in found])))
            for k, u in unknowns.items()
        }

    # The lone fits find the bounces, but wander where one track cannot separate two values.
    refined = [moved(start, fit.starts) for start, fit in zip(starts, alone, strict=True)]
    beginnings = (starts, shared), (refined, moved(shared, [fit.values for fit in alone]))
    fits = [
        estimate(setups, each, common, partial(_with_values, s), [math.inf])
        for each, common in beginnings
    ]
    return min(fits, key=lambda fit: fit.cost)


def _residuals(
    setups: list[Setup], starts: list[Values], s: Scenario, fitted: int
) -> tuple[pd.DataFrame, list[Run]]:
    parts, runs = [], []
    for index, (setup, start) in enumerate(zip(setups, starts, strict=True)):
        model, run = setup.predict(s, start)
        runs.append(run)
        for axis, data in setup.data.items():
            rows = {"track": index, "axis": axis, "t": setup.clock, "data": data}
            rows |= {"model": model[axis], "residual": data - model[axis]}
            parts.append(pd.DataFrame(rows | {"held_out": index >= fitted}).dropna())
    return pd.concat(parts, ignore_index=True), runs


def fit(
    tracks: Tracks,
    scenario: Scenario,
    experiment: str,
    free: Iterable[str] | None = None,
    *,
    hold_out: Iterable[int] = (),
    slope: float | None = None,
) -> Fit:
    """Find the values named in `free` that make the engine follow one track or a list of them.

    `experiment` is "coast", "slide", "slope", "drop", "rebound" or "bounces". Each track's start
    is fitted too. Tracks whose indices are in `hold_out` only test the result.
    """
    s = checked_scenario(scenario).vary({"board": boards.plane()})
    experiment = checks.choice("experiment", experiment, EXPERIMENTS)
    slope = None if slope is None else checks.number("slope", slope, 0, 89, "degrees", above=True)
    listed = list(tracks) if isinstance(tracks, list | tuple) else [tracks]
    if len(listed) > MOST_TRACKS:
        raise InputError(f"There are {len(listed)} tracks, and the limit is {MOST_TRACKS}.")
    tables = [_checked_track(track, experiment, slope) for track in listed]
    held = {checks.whole_number("An index in hold_out", n, 0, len(tables) - 1) for n in hold_out}
    if not (count := len(tables) - len(held)):
        raise InputError("There is no track to fit. Give at least one that is not held out.")
    order = sorted(range(len(tables)), key=lambda index: index in held)
    free = [free] if isinstance(free, str) else free or []
    names = [checks.choice("setting", name, NUMBERS) for name in free]
    kind = EXPERIMENTS[experiment]
    if experiment == "rebound" and any(name.startswith("wall.") for name in names):
        kind = rolling.WallRebound
    setups = [kind(tables[index], s, names or kind.usual) for index in order]
    shared = {name: _unknown(name, s, setups[:count]) for name in names or setups[0].usual}

    result = _together(setups[:count], shared, s)
    best = _with_values(s, result.values)
    tested = [_alone(setup, {}, best)[1].starts[0] for setup in setups[count:]]
    residuals, runs = _residuals(setups, result.starts + tested, best, count)
    residuals["track"] = np.array(order)[residuals["track"]]

    notes = [
        f"Track {index}: " * (len(order) > 1) + doubt
        for index, setup in zip(order, setups, strict=True)
        for doubt in setup.doubts
    ]
    notes += [*doubts.about_values(result, shared), *doubts.about_misses(residuals)]
    for note in notes:
        warnings.warn(note, MeasurementWarning, stacklevel=2)
    return Fit(
        values=result.values,
        errors=result.errors,
        scenario=best.vary({"board": scenario.board}),
        runs=[runs[order.index(index)] for index in range(len(order))],
        residuals=residuals,
        measured={key: float(value) for key, value in setups[0].measured.items()},
        warnings=notes,
    )
