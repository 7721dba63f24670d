"""The experiment in which only the times of the bounces are measured."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from ...checks import InputError
from ...runs.run import Run
from ...runs.simulate import simulate
from ...simulation.scenario import Scenario
from ...simulation.state import State
from . import kinematics
from .bouncing import BOUNCING, e_at_unit_speed
from .experiment import Account, Experiment, Prediction, Values, place, speed
from .kinematics import FEWEST_ROWS, Floats, Rows

_MOST_BOUNCES = 500
_UNEVEN = 0.04  # of a flight. A real ball's flights differ from the rule by less.


class Bounces(Experiment):
    """The times of a ball's bounces on the spot. Their scatter has two sources.

    The clock's error moves one time. A bounce that differs a little moves all the later ones.
    """

    usual = ("floor.e",)
    depends = BOUNCING
    finest = 2e-5  # s

    def prepare(self, s: Scenario, free: Collection[str]) -> None:
        t, self.data = self.track.t, {"t": self.track.t}
        self._find_pattern()
        flying = self.rows[1:][s.gravity * np.diff(t[self.rows]) / 2 > 2 * s.bounce_cutoff]
        if len(flying) >= FEWEST_ROWS:
            self.keep(0, flying[-1], after="the bounces are too small for the model")
        self.keep(0, self.first + _MOST_BOUNCES - 1, after=f"{_MOST_BOUNCES} bounces are enough")
        gaps = np.diff(t[self.rows])
        ratios = gaps[1:] / gaps[:-1]
        self.measured = {"interval_ratio": ratios.mean()}
        if np.median(ratios) >= 1 or gaps[0] > 3:
            self.doubts.append(
                "These intervals are implausible for a bouncing ball. Check the time unit."
            )
        launch, first = speed(s.gravity * gaps[0] / 2)._replace(low=1e-3), place(t[self.first])
        guesses = {"floor.e": e_at_unit_speed(ratios[0], launch.value, s)}
        self.accounts = [Account({"first": first, "launch": launch}, guesses)]
        # How much later each bounce comes, for each second that is added to a flight.
        since = self.since(self.rows)
        self._delays = (since[:, None] - since[:-1]).clip(0) / gaps
        variances, self._modes = np.linalg.eigh(self._delays[:, 1:] @ self._delays[:, 1:].T)
        self._variances = variances.clip(0)
        self._weights = (1 + self._variances) ** -0.5

    def _find_pattern(self) -> None:
        """Keep the longest series in which each flight shrinks much as the one before did.

        A microphone misses the last, quiet bounces, or hears echoes between them.
        """
        gaps = np.diff(self.track.t)
        shrinking = np.diff(np.log(gaps))
        surprises = abs(np.diff(shrinking))
        lever = 1 / gaps[:-2] + 2 / gaps[1:-1] + 1 / gaps[2:]
        self.scatter = max(float(np.median(surprises / lever)), self.finest)
        usual = np.minimum(abs(shrinking[1:]), abs(shrinking[:-1]))
        regular = surprises < 0.03 + 0.3 * usual + np.minimum(7 * self.scatter * lever, 0.3)
        if not regular.any():
            raise InputError(
                "Fewer than four bounces in a row follow one pattern. Look for a missed bounce or "
                "an echo among the times."
            )
        series = max(kinematics.runs(regular), key=lambda run: run.stop - run.start)
        odd = "the intervals break the pattern"
        self.keep(series.start, series.stop + 2, odd, odd)
        for end, count in (("first", series.start), ("last", len(regular) - series.stop)):
            if count:
                self.doubts.append(f"The {end} {count} bounce times were left out: {odd}.")

    def summary(self) -> str:
        t = self.since(self.rows)
        return f"{len(t)} bounces over {t[-1]:.3g} s, with a first flight of {t[1]:.3g} s"

    def predict(self, s: Scenario, start: Values, rows: Rows) -> Prediction:
        launch = State(velocity=(0, 0, start["launch"]))
        run = simulate(s, duration=2 * self.since(rows)[-1], start=launch)
        hits = np.append(0, run.columns("impacts")["t"])
        return {"t": start["first"] + np.pad(hits, (0, len(rows)), mode="edge")[: len(rows)]}, run

    def judge(self, s: Scenario, start: Values, errors: Values, run: Run) -> Iterator[str]:
        misses = np.diff(self.misses(run.scenario, start, self.rows)["t"])
        flight = np.diff(self.since(self.rows)).mean()
        if math.sqrt(np.mean(misses**2)) > max(10 * self.scatter, _UNEVEN * flight):
            yield (
                "The model does not follow the intervals. Look at the plot, and check the ball's "
                "size and mass, and the time unit."
            )

    def variability(self, s: Scenario, start: Values, least: float) -> Values:
        return {"floor.e": s.floor.e * least / math.sqrt(len(self.rows) - 2)}

    def independent(self, misses: Floats) -> Floats:
        return self._weights * (self._modes.T @ misses)  # type: ignore[no-any-return]

    def review(self, s: Scenario, start: Values) -> None:
        """Share the scatter between the clock and the bounces, by restricted likelihood."""
        misses = self._modes.T @ self.misses(s, start, self.rows)["t"]
        t = self.since(self.rows)
        # The misses that a fit removes: those of the first time, the launch, e and its exponent.
        shapes = [t**0, t, self._delays @ np.diff(t), self._delays @ np.diff(t) ** 2]
        design = self._modes.T @ np.column_stack(shapes[: 3 + (s.floor.e_exponent > 0)])
        options = [(1 + share * self._variances) ** -0.5 for share in np.geomspace(1e-6, 100, 33)]
        scores = []
        for weights in options:
            basis, triangle = np.linalg.qr(weights[:, None] * design)
            left = weights * misses - basis @ (basis.T @ (weights * misses))
            spare = len(t) - design.shape[1]
            fit = spare * math.log(max(left @ left, spare * self.finest**2, 1e-30))
            scores.append(fit + 2 * (np.linalg.slogdet(triangle)[1] - np.log(weights).sum()))
        self._weights = options[np.argmin(scores)]
