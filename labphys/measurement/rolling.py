"""Experiments in which the ball rolls or slides."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from ..board import Board
from ..checks import InputError
from ..features import Wall
from ..run import Run
from ..scenario import Scenario
from ..state import State
from .setup import Floats, Setup, Unknown, Values, parabola, positions, release_time, speed


def _two_phases(t: Floats, distance: Floats) -> tuple[float, float, float, float]:
    """The place, speed, acceleration and duration of a first phase, after which the speed holds."""
    t, distance = t[np.isfinite(distance)], distance[np.isfinite(distance)]
    tries: list[Any] = []
    for until in np.linspace(t[2], t[-1], 40):
        early = np.minimum(t, until)
        design = np.column_stack([np.ones_like(t), t, early * (t - early / 2)])
        terms = np.linalg.lstsq(design, distance)[0]
        tries.append((np.linalg.norm(design @ terms - distance), *terms, until))
    _, place, first_speed, slowing, until = min(tries)
    return place, first_speed, slowing, until


class Coast(Setup):
    """From above, or along a level floor. With friction free, the ball may start by sliding."""

    usual: tuple[str, ...] = ("floor.b0",)

    def prepare(self, track: pd.DataFrame, s: Scenario, free: Collection[str]) -> None:
        middle, along, distance = self.line()
        slides = "floor.mu_k" in free
        place, first_speed, slowing, until = _two_phases(self.t, distance)
        x, y = middle + place * along
        start = {"x": Unknown(x, 0.1), "y": Unknown(y, 0.1), "speed": speed(first_speed)}
        start["heading"] = Unknown(math.atan2(along[1], along[0]), 0.1)
        if slides:  # The spin that would end the slide at that time, as a share of rolling.
            roll = 1 + (1 + 1 / s.ball.k) * slowing * until / (first_speed or 1)
            start["roll"] = Unknown(min(max(roll, -9), 9), 1, -10, 10)
        self.starts = [start]
        self.measured = {"acceleration": parabola(self.t, distance)[2], "speed": first_speed}
        braking = abs(slowing) / (s.gravity or 1)
        if slides:
            self.guesses = {"floor.mu_k": braking}
        elif slowing < 0:
            self.guesses = {"floor.b0": braking * (1 + s.ball.k) * s.ball.radius}
        if self.measured["acceleration"] * self.t[-1] > 0.1 * abs(first_speed) and not slides:
            self.doubts.append("The ball speeds up, so this is no coast on a level floor.")
        self.drop_flat_axes()

    def predict(self, s: Scenario, start: Values) -> tuple[dict[str, Floats], Run]:
        vx, vy = (start["speed"] * part(start["heading"]) for part in (math.cos, math.sin))
        spin = (start.get("roll", 1.0) * np.array([-vy, vx, 0])).clip(-999, 999) / s.ball.radius
        run = self.run(s, State((start["x"], start["y"]), (vx, vy), tuple(spin)))
        x, y, _ = positions(run, self.t).T
        return {"x": x, "y": y}, run


class Slide(Coast):
    usual = ("floor.mu_k",)


class Slope(Setup):
    """From the side, with y up. The ball may be held at first."""

    usual = ("ball.k",)

    def prepare(self, track: pd.DataFrame, s: Scenario, free: Collection[str]) -> None:
        middle, along, distance = self.line()
        # Downhill is the way that the ball accelerates.
        sign = math.copysign(1, parabola(self.t, distance)[2])
        along, distance = sign * along, sign * distance
        place, first_speed, acceleration = parabola(self.t, distance)
        self._middle, self._given = middle, track.attrs.get("slope")
        angle = math.atan2(along[1], along[0])
        if self._given is None and not 0.05 < self._tilt(angle) < 89:
            raise InputError(
                "This track shows no slope. Film it from the side, or pass slope= in degrees."
            )
        if self._given is None and along[1] > 0:
            self.doubts.append("The ball accelerates toward +y, so y was taken to point down.")
        line = {"angle": Unknown(angle, 0.1), "aside": Unknown(0, 0.1)}
        held = release_time(self.t, distance)
        release = Unknown(held, 0.1, 0, self.t[-1])
        self.starts = [
            line | {"place": Unknown(place, 0.1), "speed": speed(first_speed)},
            line | {"place": Unknown(np.nanmin(distance), 0.1), "release": release},
        ]
        moving = self.t >= held
        acceleration = parabola(self.t[moving], distance[moving])[2]
        pull = s.gravity * math.sin(math.radians(self._tilt(angle)))
        self.measured = {"slope": self._tilt(angle), "acceleration": acceleration}
        self._judge(acceleration / (pull or 1), s)
        self.drop_flat_axes()

    def _judge(self, share: float, s: Scenario) -> None:
        if share > 1.05 or share < 0.25:
            self.doubts.append(
                f"The acceleration is {share:.2g} of g·sin θ, which is implausible for a ball on a "
                "slope. Check the length unit, the frame rate and that the camera was level."
            )
        slope = math.radians(self.measured["slope"])
        self.guesses = {
            "ball.k": 1 / max(share, 0.34) - 1,
            "floor.mu_k": math.tan(slope) * (1 - share),
        }

    def _tilt(self, angle: float) -> float:
        return float(self._given or math.degrees(math.asin(abs(math.sin(angle)))))

    def predict(self, s: Scenario, start: Values) -> tuple[dict[str, Floats], Run]:
        rolling = State(None, (start.get("speed", 0.0), 0), "rolling")
        run = self.run(s, rolling, min(self._tilt(start["angle"]), 89))
        along = start["place"] + positions(run, self.t - start.get("release", 0.0))[:, 0]
        point = (along + 1j * start["aside"]) * np.exp(1j * start["angle"]) + complex(*self._middle)
        return {"x": point.real, "y": point.imag}, run


class WallRebound(Setup):
    """A ball that rolls into a wall, from above. The wall runs along x or along y."""

    usual = ("wall.e",)
    _TABLE = Board((2000, 2000), [Wall((1000, 1001), (0, 2000), 100)], start=(1, 1), name="wall")

    def prepare(self, track: pd.DataFrame, s: Scenario, free: Collection[str]) -> None:
        def turning(option: tuple[str, float]) -> float:
            values = option[1] * pd.Series(self.data[option[0]]).dropna().to_numpy()
            return float(values.max() - max(values[0], values[-1]))

        options = [(axis, sign) for axis in "xy" for sign in (1.0, -1.0)]
        self.axis, self.toward = option = max(options, key=turning)
        self.other = "y" if self.axis == "x" else "x"
        into = self.toward * self.data[self.axis]
        row = int(np.nanargmax(into))
        if turning(option) <= 0 or row < 3:
            raise InputError(
                "The ball does not come back in this track. Film it before and after the wall."
            )
        place, rate, _ = parabola(self.t[:row], into[:row])
        side, drift, _ = parabola(self.t[:row], self.data[self.other][:row])
        start = {
            "place": Unknown(place, 0.1),
            "speed": speed(rate),
            "side": Unknown(side, 0.1),
            "drift": speed(drift),
        }
        self.starts = [start | {"wall": Unknown(into[row], 0.1)}]
        self.drop_flat_axes()

    def predict(self, s: Scenario, start: Values) -> tuple[dict[str, Floats], Run]:
        x = 1000 - s.ball.radius - min(max(start["wall"] - start["place"], 0.0), 900)
        rolling = State((x, 1000), (start["speed"], start["drift"]), "rolling")
        run = self.run(s.vary({"board": self._TABLE}), rolling)
        into, along, _ = (positions(run, self.t) - (x - start["place"], 1000 - start["side"], 0)).T
        return {self.axis: self.toward * into, self.other: along}, run
