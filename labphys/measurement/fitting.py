"""Fitting a scenario's values to measurements."""

import itertools
import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .. import boards, checks
from ..checks import InputError
from ..materials import Ball, Measurement
from ..run import Run
from ..scenario import NUMBERS, Scenario
from ..tilts import LONGEST_RUN
from . import bouncing, rolling
from .estimation import Estimate, estimate
from .reading import MeasurementWarning
from .setup import Setup, Unknown, Values

if TYPE_CHECKING:
    import plotly.graph_objects as go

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
_ENTANGLED = 0.95  # A correlation above this, between...
_VAGUE = (
    0.2  # ...values of which one is this uncertain, means that only their combination is known.
)


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """`values` and their standard `errors`, and the `scenario` that has them.

    `warnings` says what to doubt. `measured` is what the first track shows without a model.
    `residuals` has the data and the model for every point, and `runs` the model for each track.
    """

    values: Values
    errors: Values
    scenario: Scenario
    runs: list[Run]
    residuals: pd.DataFrame
    measured: Values
    warnings: list[str]

    @property
    def run(self) -> Run:
        return self.runs[0]

    def _rms(self, held_out: bool) -> float:
        misses = self.residuals["residual"][self.residuals["held_out"] == held_out]
        return math.sqrt((misses**2).mean())

    @property
    def rms(self) -> float:
        """The typical miss on the fitted tracks: metres, or seconds for bounce times."""
        return self._rms(False)

    @property
    def validation_rms(self) -> float:
        """The same on the tracks that were held out. NaN if none were."""
        return self._rms(True)

    def plot(self) -> "go.Figure":
        """The model over the data, with the residuals below."""
        import plotly.graph_objects as go

        from ..plot.fits import figure

        return go.Figure(figure(self.residuals))

    def ball(self, name: str, notes: str = "") -> Ball:
        """Your own ball with these values, marked as fitted. `notes` describes the specimen."""
        ball, found = self.scenario.ball, []
        for key, value in self.values.items():
            group, _, quantity = key.partition(".")
            if group in ("ball", "floor", "wall") and math.isfinite(self.errors[key]):
                on = "" if group == "ball" else getattr(self.scenario, group).name
                found.append(Measurement(on, quantity, value, self.errors[key]))
        if not found:
            raise InputError(
                "This fit measured no value of a ball, a floor or a wall, so there is nothing to keep."
            )
        renewed = {(entry.on, entry.quantity) for entry in found}
        kept = [entry for entry in ball.fitted if (entry.on, entry.quantity) not in renewed]
        return replace(ball, name=name, notes=notes or ball.notes, fitted=(*kept, *found))

    def __repr__(self) -> str:
        lines = [
            f"{k} = {v:.4g} ± {self.errors[k]:.2g} {NUMBERS[k][2]}".rstrip()
            for k, v in self.values.items()
        ]
        unit = "s" if self.residuals["axis"].iloc[0] == "t" else "m"
        lines.append(f"typical miss: {1e3 * self.rms:.2g} m{unit}")
        if self.residuals["held_out"].any():
            lines[-1] += f", and {1e3 * self.validation_rms:.2g} m{unit} on the tracks held out"
        return "\n".join(lines + [f"Note: {warning}" for warning in self.warnings])


def _checked_tracks(tracks: Any, experiment: str, slope: float | None) -> list[pd.DataFrame]:
    tracks = list(tracks) if isinstance(tracks, list | tuple) else [tracks]
    if len(tracks) > MOST_TRACKS:
        raise InputError(f"There are {len(tracks)} tracks, and the limit is {MOST_TRACKS}.")
    checked = []
    for track in tracks:
        if not isinstance(track, pd.DataFrame) or "t" not in track:
            raise InputError(
                f"A track is a table with a column t, from lp.read_track or lp.read_bounces, not {checks.shown(track)}."
            )
        if (experiment == "bounces") == any(axis in track for axis in "xyz"):
            raise InputError(
                'The experiment "bounces" takes times alone, and the others take positions. Check the experiment.'
            )
        try:
            track = track[[key for key in ("t", "x", "y", "z", "angle") if key in track]].astype(
                float
            )
        except (TypeError, ValueError) as error:
            raise InputError(f"A track must hold numbers: {error}") from None
        if len(track.dropna()) < _FEWEST_ROWS or np.isinf(track).any(axis=None):
            raise InputError(
                f"A track needs at least {_FEWEST_ROWS} whole rows, and only finite numbers."
            )
        if not (np.diff(track["t"]) > 0).all():
            raise InputError(
                "A track's times must increase. Sort it, and fit separate throws as a list of tracks."
            )
        if (span := np.ptp(track["t"].to_numpy())) > LONGEST_RUN / 12:
            raise InputError(
                f"A track lasts {span:g} s, which is implausible and over the limit of {LONGEST_RUN / 12:g} s. Check time_unit."
            )
        track = (
            track
            if experiment == "bounces"
            else track.assign(**{k: 0.0 for k in "xy" if k not in track})
        )
        track.attrs = {"slope": slope}
        checked.append(track)
    return checked


def _unknown(name: str, s: Scenario, setups: list[Setup]) -> Unknown:
    low, high, _ = NUMBERS[name]
    key = name.rpartition(".")[2]
    low, high = (
        max(low, 0.01 * (name in ("ball.k", "sand.exponent"))),
        min(high, s.ball.radius if key == "b0" else high),
    )
    guesses = [setup.guesses[name] for setup in setups if name in setup.guesses]
    guess = float(np.median(guesses)) if guesses else s.value(name)
    scale = {"b0": 1e-3 * s.ball.radius, "b1": 1e-3 * s.ball.radius}.get(
        key, min(0.1, s.value(name) or 0.1)
    )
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
        estimate(setups, *beginning, partial(_with_values, s), [math.inf])
        for beginning in beginnings
    ]
    return min(fits, key=lambda fit: fit.cost)


def _doubts(result: Estimate, shared: dict[str, Unknown], errors: Values) -> list[str]:
    doubts, names, entangled = [], list(shared), set()
    for (i, a), (j, b) in itertools.combinations(enumerate(names), 2):
        together, apart = result.covariance[i, j], errors[a] * errors[b]
        vague = any(errors[key] > _VAGUE * abs(result.values[key]) for key in (a, b))
        if math.isinf(together) or (vague and abs(together) > _ENTANGLED * apart):
            entangled |= {a, b}
            doubts.append(
                f"The data cannot separate {a} from {b}. Fix one, or add a different experiment."
            )
    for name, unknown in shared.items():
        value = result.values[name]
        if math.isinf(errors[name]) and name not in entangled:
            doubts.append(
                f"The data say nothing about {name}: changing it does not change this motion."
            )
        elif min(value - unknown.low, unknown.high - value) < 1e-3 * min(
            unknown.scale, errors[name] or 1
        ):
            doubts.append(
                f"{name} sits on its bound, {value:.3g}, so the best value may lie beyond what the model allows."
            )
    if not (result.settled or doubts):
        doubts.append(
            "The fit did not settle, so its values and errors are unreliable. Free fewer values."
        )
    if result.values.get("ball.k", 0) - 2 * errors.get("ball.k", 0) > 0.7:
        doubts.append(
            "ball.k is above a thin shell's 2/3. A ball that runs in a groove, or has other losses, looks like that."
        )
    return doubts


def _residuals(
    setups: list[Setup], starts: list[Values], s: Scenario, fitted: int
) -> tuple[pd.DataFrame, list[Run]]:
    parts, runs = [], []
    for index, (setup, start) in enumerate(zip(setups, starts, strict=True)):
        model, run = setup.predict(s, start)
        runs.append(run)
        for axis, data in setup.data.items():
            rows = {
                "t": setup.clock,
                "data": data,
                "model": model[axis],
                "residual": data - model[axis],
            }
            parts.append(
                pd.DataFrame(
                    {"track": index, "axis": axis, **rows, "held_out": index >= fitted}
                ).dropna()
            )
    return pd.concat(parts, ignore_index=True), runs


def _misfit(residuals: pd.DataFrame) -> list[str]:
    """Misses that are large beside both the motion and the scatter from frame to frame."""
    doubts = []
    for index, rows in residuals.groupby("track"):
        misses = rows["residual"].to_numpy()
        if misses.std() > max(
            3 * np.diff(misses).std(), 0.02 * rows.groupby("axis")["data"].std().max()
        ):
            doubts.append(
                f"The model does not follow track {index}. Look at the plot, and check the experiment, units and clock."
            )
    return doubts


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
    s = checks.instance("scenario", scenario, Scenario, "lp.Scenario()").vary(
        {"board": boards.plane()}
    )
    experiment = checks.choice("experiment", experiment, EXPERIMENTS)
    slope = None if slope is None else checks.number("slope", slope, 0, 89, "degrees", above=True)
    tables = _checked_tracks(tracks, experiment, slope)
    held = sorted(
        {
            checks.whole_number("An index in hold_out", index, 0, len(tables) - 1)
            for index in hold_out
        }
    )
    order = [index for index in range(len(tables)) if index not in held] + held
    names = [
        checks.choice("setting", name, NUMBERS)
        for name in ([free] if isinstance(free, str) else free or [])
    ]
    if not (count := len(tables) - len(held)):
        raise InputError("There is no track to fit. Give at least one that is not held out.")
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

    errors = dict(zip(shared, np.sqrt(result.covariance.diagonal()).tolist(), strict=True))
    doubts = [
        f"Track {index}: " * (len(order) > 1) + doubt
        for index, setup in zip(order, setups, strict=True)
        for doubt in setup.doubts
    ]
    doubts += _doubts(result, shared, errors) + _misfit(residuals)
    for doubt in doubts:
        warnings.warn(doubt, MeasurementWarning, stacklevel=2)
    measured = {key: float(value) for key, value in setups[0].measured.items()}
    in_order = [runs[order.index(index)] for index in range(len(order))]
    return Fit(
        result.values,
        errors,
        best.vary({"board": scenario.board}),
        in_order,
        residuals,
        measured,
        doubts,
    )
