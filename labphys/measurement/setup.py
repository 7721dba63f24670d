"""One track, ready to be fitted: what every experiment shares."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..checks import InputError
from ..run import Run
from ..scenario import Scenario
from ..simulation import simulate
from ..state import State

Floats = NDArray[np.float64]
Values = dict[str, float]
_FASTEST = 500.0  # m/s


class Unknown(NamedTuple):
    guess: float
    scale: float
    low: float = -math.inf
    high: float = math.inf


def speed(guess: float) -> Unknown:
    if abs(guess) >= _FASTEST:
        raise InputError(
            f"In this track the ball moves at {abs(guess):.3g} m/s, which is implausible. "
            "Check the units and the clock, with unit= and time_unit= in read_track."
        )
    return Unknown(guess, max(abs(guess), 0.1), -_FASTEST, _FASTEST)


def parabola(t: Floats, values: Floats) -> tuple[float, float, float]:
    """The value and the speed at t = 0, and the acceleration."""
    known = np.isfinite(values)
    if known.sum() < 2:
        return float(np.nansum(values)), 0.0, 0.0
    terms = np.polynomial.polynomial.polyfit(t[known], values[known], min(2, known.sum() - 1))
    place, rate, bend = np.append(terms, 0)[:3].tolist()
    return place, rate, 2 * bend


def release_time(t: Floats, distance: Floats) -> float:
    """When a ball that is held, and then accelerates steadily, was let go. Zero if not held."""
    gone = distance - distance[np.isfinite(distance)][0]
    late = gone > 0.1 * np.nanmax(gone)
    if late.sum() < 3 or np.nanmin(gone) < -0.05 * np.nanmax(gone):
        return 0.0
    rate, offset = np.polyfit(t[late], np.sqrt(gone[late]), 1)
    return float(np.clip(-offset / rate, 0, t[max(len(t) - 4, 0)])) if rate > 0 else 0.0


def positions(run: Run, t: Floats) -> Floats:
    """Where the ball was at times `t`, between the run's ticks."""
    samples, hits = run.columns("samples"), run.columns("impacts")["t"]
    knots = samples["t"]
    place, velocity = (np.column_stack([samples[v + axis] for axis in "xyz"]) for v in ("", "v"))
    t = t.clip(0, knots[-1])
    row = (knots.searchsorted(t, side="right") - 1).clip(0, len(knots) - 2)
    width = (knots[row + 1] - knots[row])[:, None]
    u = (t - knots[row])[:, None] / width
    smooth = place[row] + u * u * (3 - 2 * u) * (place[row + 1] - place[row])
    smooth += width * u * (1 - u) * ((1 - u) * velocity[row] - u * velocity[row + 1])
    # A bounce is a kink. In its tick, follow the ball from the sample on the same side of it.
    earlier, later = (hits.searchsorted(time) for time in (knots[row], knots[row + 1]))
    side = row + (hits.searchsorted(t) > earlier)
    gap = (t - knots[side])[:, None]
    falling = (samples["normal_force"][side] == 0)[:, None] * (0, 0, -run.scenario.gravity)
    kinked = place[side] + gap * (velocity[side] + gap * falling / 2)
    return np.asarray(np.where((later > earlier)[:, None], kinked, smooth))


class Setup:
    """One track. `predict` gives the model's value for each cell of `data`."""

    usual: tuple[str, ...]  # What is fitted unless the caller says.

    def __init__(self, track: pd.DataFrame, s: Scenario, free: Collection[str]) -> None:
        self.clock = track["t"].to_numpy(float)
        self.t = self.clock - self.clock[0]
        self.data = {key: track[key].to_numpy(float) for key in ("x", "y") if key in track}
        self.starts: list[dict[str, Unknown]] = []  # Rival accounts of the start. The best is kept.
        self.guesses: Values = {}  # For the free values, where the data suggest one.
        self.measured: Values = {}  # What the track shows without a model.
        self.doubts: list[str] = []
        self.stages = [math.inf]  # Times up to which the fit is made, in turn.
        self.prepare(track, s, free)

    def prepare(self, track: pd.DataFrame, s: Scenario, free: Collection[str]) -> None:
        raise NotImplementedError

    def predict(self, s: Scenario, start: Values) -> tuple[dict[str, Floats], Run]:
        raise NotImplementedError

    def run(self, s: Scenario, start: State, tilt: float = 0.0) -> Run:
        return simulate(s, (tilt, 0), max(float(self.t[-1]), 0.01), start)

    def span(self, axis: str) -> float:
        return float(np.nanmax(self.data[axis]) - np.nanmin(self.data[axis]))

    def drop_flat_axes(self) -> None:
        """An axis that the file lacked is all zeros, and is no measurement."""
        self.data = {key: values for key, values in self.data.items() if self.span(key) > 0}
        if not self.data:
            raise InputError("The ball never moves in this track, so there is nothing to fit.")

    def line(self) -> tuple[Floats, Floats, Floats]:
        """The track's middle, its direction from first to last, and each point's place along it."""
        points = np.column_stack([self.data["x"], self.data["y"]])
        whole = points[np.isfinite(points).all(axis=1)]
        middle = whole.mean(axis=0)
        along = np.linalg.svd(whole - middle, full_matrices=False)[2][0]
        along *= math.copysign(1, (whole[-1] - whole[0]) @ along)
        return middle, along, (points - middle) @ along
