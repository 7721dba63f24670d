"""Experiments in which the ball falls and bounces."""

import math
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..checks import InputError
from ..run import Run
from ..scenario import Scenario
from ..simulation import simulate
from ..state import State
from .setup import Floats, Setup, Unknown, Values, parabola, positions, release_time, speed


def bounce_rows(height: Floats) -> list[int]:
    """The rows nearest to each clear bounce."""
    from scipy.signal import find_peaks

    filled = pd.Series(height).interpolate(limit_direction="both").to_numpy()
    noise = float(np.median(abs(np.diff(filled, 3)))) / 3 if len(filled) > 4 else 0.0
    return list(find_peaks(-filled, prominence=max(0.02 * float(np.ptp(filled)), 8 * noise))[0])


class Drop(Setup):
    """A fall, with or without bounces. Up is against the acceleration, on the longest axis."""

    usual: tuple[str, ...] = ("floor.e",)

    def prepare(self, track: pd.DataFrame, s: Scenario, free: Collection[str]) -> None:
        self.data |= {"z": track["z"].to_numpy(float)} if "z" in track else {}
        self.axis = max(self.data, key=self.span)
        self.data = {self.axis: self.data[self.axis]}
        self.drop_flat_axes()
        self.prepare_flight(s)

    def prepare_flight(self, s: Scenario) -> None:
        values = self.data[self.axis]
        known = np.isfinite(values)
        # Between bounces, which are brief, the acceleration is downward.
        stride = max(int(known.sum()) // 40, 1)
        t, sparse = self.t[known][::stride], values[known][::stride]
        bends = np.diff(np.diff(sparse) / np.diff(t))
        moving = abs(np.diff(sparse)[1:]) > 0.02 * abs(np.diff(sparse)).max()
        self.up = -math.copysign(1, np.sign(bends[moving]).sum() or -1)
        height = self.up * values
        self.bounces = bounce_rows(height)
        last = self.bounces[0] if self.bounces else len(self.t)
        held = release_time(self.t[:last], -height[:last])
        flight = slice(max(self.t.searchsorted(held, side="right") - 1, 0), last)
        place, rate, acceleration = parabola(self.t[flight], height[flight])
        self.measured = {"acceleration": self.up * acceleration}
        self._judge_fall(-acceleration, s, len(self.t[flight]))
        self.guesses = {"gravity": abs(acceleration)}
        start = {"height": Unknown(place, 0.1), "rise": speed(rate)}
        released = {
            "height": Unknown(np.nanmax(height[:last]), 0.1),
            "release": Unknown(held, 0.1, 0, self.t[-1]),
        }
        if self.bounces:
            floor = self._first_bounce(height, place, rate, acceleration, s)
            start["floor"] = released["floor"] = floor
            self.stages = [*self.t[self.bounces[1:12]], math.inf]
        else:
            self.usual = ("gravity",)
        self.starts = [start, released]

    def _judge_fall(self, fall: float, s: Scenario, points: int) -> None:
        if points > 4 and not 0.7 * s.gravity < fall < 1.2 * s.gravity:
            ratio = s.gravity / max(abs(fall), 1e-12)
            self.doubts.append(
                f"The ball accelerates at {fall:.3g} m/s², so this is no free fall, and the data "
                f"are implausible. Lengths {ratio:.3g} times as large would explain it, as would "
                f"times {1 / math.sqrt(ratio):.3g} times as long. Check the unit and the clock's "
                "frame rate."
            )

    def _first_bounce(
        self, height: Floats, place: float, rate: float, fall: float, s: Scenario
    ) -> Unknown:
        """Guess the floor's level and e from where the flights before and after it meet."""
        row = self.bounces[0]
        after = slice(row + 1, self.bounces[1] if len(self.bounces) > 1 else None)
        since = self.t[after] - self.t[row]
        level, leaving, _ = parabola(since, height[after] - fall * since**2 / 2)
        arriving = rate + fall * self.t[row]
        before = place + self.t[row] * (rate + arriving) / 2
        wait = float(np.clip((level - before) / (arriving - leaving or 1), -0.05, 0.05))
        if arriving < 0:
            ratio = float(np.clip(-(leaving + fall * wait) / (arriving + fall * wait), 0.02, 0.995))
            self.guesses["floor.e"] = 1 / (1 + (1 / ratio - 1) / (-arriving) ** s.floor.e_exponent)
        return Unknown(before + arriving * wait, 0.1)

    def fly(
        self, s: Scenario, start: Values, across: float = 0.0, spin: float = 0.0
    ) -> tuple[Floats, Run]:
        # With no bounce to place it, the floor is put out of reach.
        floor = start.get("floor", start["height"] - 1e3 * (1 + self.t[-1]) ** 2)
        z = s.ball.radius + max(start["height"] - floor, 0.0)
        run = self.run(s, State((0, 0, z), (across, 0, start.get("rise", 0.0)), (0, -spin, 0)))
        path = positions(run, self.t - start.get("release", 0.0))
        path[:, 2] += floor - s.ball.radius
        return path, run

    def predict(self, s: Scenario, start: Values) -> tuple[dict[str, Floats], Run]:
        path, run = self.fly(s, start)
        return {self.axis: self.up * path[:, 2]}, run


class Rebound(Drop):
    """An oblique bounce on the floor, from the side. `angle` is a mark's, anticlockwise."""

    usual = ("floor.e", "floor.e_t")

    def prepare(self, track: pd.DataFrame, s: Scenario, free: Collection[str]) -> None:
        self.axis, self._radius = "y", s.ball.radius
        self.drop_flat_axes()
        if "y" in self.data:
            self.prepare_flight(s)
        if "y" not in self.data or not self.bounces:
            raise InputError(
                "This track has no bounce in y. Film it from the side, before and after one."
            )
        flight = slice(self.bounces[0])
        place, rate, _ = parabola(self.t[flight], self.data.get("x", 0 * self.t)[flight])
        self.starts = [self.starts[0] | {"x": Unknown(place, 0.1), "across": speed(rate)}]
        if "angle" in track:
            angle = track["angle"].to_numpy(float, copy=True)
            angle[np.isfinite(angle)] = np.unwrap(angle[np.isfinite(angle)])
            self.data["arc"] = self._radius * angle  # A length, so that it weighs like x and y.
            place, rate, _ = parabola(self.t[flight], self.data["arc"][flight])
            self.starts[0] |= {"arc": Unknown(place, 0.1), "spin": speed(rate)}

    def predict(self, s: Scenario, start: Values) -> tuple[dict[str, Floats], Run]:
        path, run = self.fly(s, start, start["across"], start.get("spin", 0.0) / self._radius)
        samples = run.columns("samples")
        angle = 2 * np.unwrap(np.arctan2(-samples["qy"], samples["qw"]))
        arc = start.get("arc", 0.0) + self._radius * np.interp(self.t, samples["t"], angle)
        return {"x": start["x"] + path[:, 0], "y": self.up * path[:, 2], "arc": arc}, run


class Bounces(Setup):
    """The times of a ball's bounces on the spot. There are two accounts of their scatter.

    If it is the clock's, every time follows from the first launch. If each bounce differs a
    little, each flight follows from the one measured before it.
    """

    usual = ("floor.e",)

    def prepare(self, track: pd.DataFrame, s: Scenario, free: Collection[str]) -> None:
        gaps = np.diff(self.t)
        ratios = gaps[1:] / gaps[:-1]
        usual = float(np.median(ratios))
        surprises = abs(gaps[1:] - usual * gaps[:-1])
        # A microphone misses the last, quiet bounces, or hears echoes between them.
        odd = np.flatnonzero(surprises > np.maximum(9 * np.median(surprises), 0.04 * gaps[:-1]))
        if len(odd):
            kept = int(odd[0]) + 2
            self.doubts.append(
                f"The last {len(self.t) - kept} bounce times were left out: their intervals "
                "break the pattern."
            )
            self.t, self.clock, ratios = self.t[:kept], self.clock[:kept], ratios[: kept - 2]
        if len(self.t) < 4:
            raise InputError(
                "Fewer than four bounces in a row follow one pattern. Check the first times."
            )
        self.data = {"t": self.clock}
        self.measured = {"interval_ratio": float(ratios.mean())}
        self.guesses = {"floor.e": min(usual, 0.99)}
        if usual >= 1 or gaps[0] > 3:
            self.doubts.append(
                "These intervals are implausible for a bouncing ball. Check the time unit."
            )
        launch = speed(s.gravity * gaps[0] / 2)._replace(low=1e-3)
        first = Unknown(self.clock[0], 0.1)
        self.starts = [{"first": first, "launch": launch}, {"first": first, "first launch": launch}]

    def predict(self, s: Scenario, start: Values) -> tuple[dict[str, Floats], Run]:
        launch = State(velocity=(0, 0, start.get("launch") or start["first launch"]))
        run = simulate(s, duration=2 * self.t[-1], start=launch)
        hits = np.append(0, run.columns("impacts")["t"])
        times = start["first"] + np.pad(hits, (0, len(self.t)), mode="edge")[: len(self.t)]
        if "first launch" in start and len(hits) > 2:
            flights, seen = np.diff(hits)[::-1], np.diff(self.t)[:-1]
            shrinking = np.interp(seen, flights[1:], flights[:-1] / flights[1:])
            times[2:] = self.clock[1:-1] + seen * shrinking
        return {"t": times}, run
