"""Experiments in which the ball falls and bounces."""

import math
from collections.abc import Collection, Iterator

import numpy as np
from scipy.ndimage import median_filter
from scipy.signal import find_peaks

from ...checks import InputError
from ...runs.run import Run
from ...runs.simulate import simulate
from ...simulation.scenario import Scenario
from ...simulation.state import State
from . import kinematics
from .experiment import (
    Account,
    Experiment,
    Filmed,
    Prediction,
    Unknown,
    Values,
    place,
    positions,
    run_until,
    speed,
)
from .kinematics import FEWEST_ROWS, Floats, Piece, Rows, parabola, size

_BOUNCING = ("floor.e", "floor.e_exponent", "air.drag_coefficient")
_MOST_BOUNCES = 500
_UNEVEN = 0.04  # of a flight. A real ball's flights differ from the rule by less.
_RULER = 0.05  # A fall that is off by less is an ordinary error of scale.


def _e_at_unit_speed(ratio: float, arrival: float, s: Scenario) -> float:
    ratio = min(max(ratio, 0.02), 0.995)
    return float(1 / (1 + (1 / ratio - 1) / abs(arrival or 1) ** s.floor.e_exponent))


class Drop(Filmed):
    """A fall or a toss, with or without bounces.

    Gravity is a ruler, so the film's scale is fitted too, as `stretch`, and then judged.
    """

    usual: tuple[str, ...] = ("floor.e",)
    depends: tuple[str, ...] = _BOUNCING

    def prepare(self, s: Scenario, free: Collection[str]) -> None:
        self.survey("xyz")
        core = max(self.pieces, key=lambda piece: piece.speed_gain)
        pulls, self.axis = abs(core.acceleration), 2 if "z" in self.data else 1
        if pulls.max() > 2 * pulls[self.axis]:
            self.axis = int(pulls.argmax())
        self.up, self.name = -math.copysign(1, core.acceleration[self.axis]), "xyz"[self.axis]
        self.notes.append(f"Up is {'+' if self.up > 0 else '−'}{self.name}.")
        self.data = {self.name: self.points[:, self.axis]}
        self.height, fall = self.up * self.points[:, self.axis], pulls[self.axis]
        self._find_flights(core, fall)

        flight = self.rows[self.rows < self.bounces[0]] if len(self.bounces) else self.rows
        height, rise, acceleration = parabola(self.since(flight), self.height[flight])
        self.sideways = parabola(self.since(flight), self.points[flight])[:2]
        self.sideways[:, self.axis] = 0
        self.measured = {"acceleration": self.up * acceleration}
        start, guesses = {"height": place(height), "rise": speed(rise)}, {"gravity": fall}
        stretch = min(max(fall / (s.gravity or 1), 1e-3), 1e4)
        if len(self.bounces):
            floor, arrival, leaving = self._first_bounce(height, rise, acceleration, fall)
            start["floor"] = place(floor)
            guesses["floor.e"] = _e_at_unit_speed(leaving / arrival, arrival / stretch, s)
            self._stop_below(floor)
            self.stages[:0] = [self.bounces[n] for n in (1, 2, 4, 8, 16) if n < len(self.bounces)]
        else:
            self.usual = ("gravity",)
        if "gravity" not in (free or self.usual):
            start["stretch"] = Unknown(stretch, stretch, stretch / 10, stretch * 10)
        self.accounts = [Account(start, guesses)]

    def _find_flights(self, core: Piece, fall: float) -> None:
        """Keep the rows from the release to where the ball is stopped, and find the bounces."""

        def flies(piece: Piece, neighbour: Piece) -> bool:
            pull = -self.up * piece.acceleration[self.axis]
            if piece.first < neighbour.first:
                return bool(abs(pull - fall) < 0.5 * fall + 2 * piece.blur or pull > fall)
            dragged = piece.joins(neighbour) and -self.up * piece.velocity[self.axis] > 0
            return bool(pull + 3 * piece.blur > (0 if dragged else 0.5 * fall))

        flights = self.stretch_round(core, flies)
        ends = flights[-1].last if flights[-1].last < self.pieces[-1].last else len(self.height)
        self.keep(flights[0].first, ends)
        height = self.height[self.rows]
        clear = max(0.01 * np.ptp(height), 7 * self.scatter)
        peaks = find_peaks(-median_filter(height, 3), prominence=clear)[0]  # Not a small stray's.
        peaks += height[peaks[:, None] + (-1, 0, 1)].argmin(axis=1) - 1
        if len(peaks) and peaks[0] < 3:  # Too little comes before this bounce to place it.
            self.keep(self.rows[peaks[0] + 1], ends)
            peaks = peaks[1:] - peaks[0] - 1
        self.bounces = self.rows[peaks]
        if not len(peaks):
            self.keep(0, self.stretch_round(core, Piece.joins)[-1].last)

    def _first_bounce(
        self, height: float, rise: float, acceleration: float, fall: float
    ) -> tuple[float, float, float]:
        """The floor's level, and the speeds to and from it, from where two flights meet."""
        row, then = self.bounces[0], [*self.bounces, len(self.height)][1]
        after = self.rows[(self.rows > row) & (self.rows <= then)]
        after = after[: max(int(1.5 * self.height[after].argmax()), 2)]
        (when,) = self.since(self.bounces[:1])
        t = self.since(after) - when
        design = np.column_stack([t**0, t])
        level, leaving = np.linalg.lstsq(design, self.height[after] + fall * t * t / 2)[0]
        arrival = max(-rise - acceleration * when, 1e-6)
        before = height + when * (rise - arrival) / 2
        wait = np.clip((before - level) / (arrival + abs(leaving)), -t[0], t[0])
        floor = min(before - arrival * wait, self.height[row])
        return floor, arrival + fall * wait, leaving - fall * wait

    def _stop_below(self, floor: float) -> None:
        rows = self.rows
        margin = 6 * self.scatter + 0.05 * (self.height[rows].max() - floor)
        below = rows[(self.height[rows] < floor - margin) & (rows > self.bounces[0])]
        above = rows[(self.height[rows] > floor + margin) & (rows < below.min(initial=2**62))]
        if len(below) and len(above) and above[-1] > self.bounces[0]:
            self.keep(0, above[-1], after="the ball falls past the floor that it bounced on")

    def fly(
        self, s: Scenario, start: Values, t: Floats, across: float, spin: float = 0.0
    ) -> tuple[Floats, Run]:
        """The path as the film would show it."""
        stretch = start.get("stretch", 1.0)
        # With no bounce to place it, the floor is put out of reach.
        floor = start.get("floor", start["height"] - 1e3 * stretch * (1 + t[-1]) ** 2)
        z = s.ball.radius + max(start["height"] - floor, 0.0) / stretch
        velocity = (np.array([across, 0, start["rise"]]) / stretch).clip(-999, 999)
        run = run_until(t, s, State((0, 0, z), tuple(velocity), (0, -spin, 0)))
        return (positions(run, t) - (0, 0, s.ball.radius)) * stretch + (0, 0, floor), run

    def predict(self, s: Scenario, start: Values, rows: Rows) -> Prediction:
        path, run = self.fly(s, start, self.since(rows), size(self.sideways[1]))
        return {self.name: self.up * path[:, 2]}, run

    def variability(self, s: Scenario, start: Values, least: float) -> Values:
        if not len(self.bounces):
            return {}
        counted = min(len(self.bounces), 2)  # The first two outweigh the rest.
        return {"floor.e": s.floor.e * max(self._unevenness(s, start), least) / math.sqrt(counted)}

    def _unevenness(self, s: Scenario, start: Values) -> float:
        """The share by which one bounce differs from the next, if that shows above the noise."""
        model, run = self.predict(s, start, self.rows)
        t, height = self.since(self.rows), self.up * model[self.name]
        misses, pull = self.height[self.rows] - height, s.gravity * start.get("stretch", 1.0)
        flight, found = run.columns("impacts")["t"].searchsorted(t), []
        for number in range(6):
            if len(rows := np.flatnonzero(flight == number)[1:-1]) < FEWEST_ROWS:
                break
            rise = np.gradient(height[rows], t[rows])
            apex = np.mean(height[rows] + rise**2 / (2 * pull)) - start["floor"]
            # A miss is a shift in time, which goes with the speed, and a shift in height.
            shift = np.linalg.pinv(np.column_stack([rise, rise**0]))[1] / (2 * apex)
            found.append((shift @ misses[rows], shift @ shift * self.scatter**2))
        if len(found) < 3:
            return 0.0
        extra_speed, noise = np.transpose(found)
        kicks, noise = np.diff(extra_speed) ** 2, noise[1:] + noise[:-1]
        if (kicks / noise).sum() < len(kicks) + 4 * math.sqrt(2 * len(kicks)):
            return 0.0
        return math.sqrt(max((kicks - noise).sum(), 0) / (len(kicks) - 1))

    def judge(self, s: Scenario, start: Values, errors: Values, run: Run) -> Iterator[str]:
        gravity = s.gravity or 1
        ratio = max(start.get("stretch", 1.0) * run.scenario.gravity / gravity, 1e-12)
        error = errors.get("stretch", errors.get("gravity", 0.0) / gravity)
        if abs(ratio - 1) > max(_RULER, 3 * error) or not 0.5 < ratio < 2:
            yield (
                f"The fall is {abs(ratio - 1):.0%} too {'fast' if ratio > 1 else 'slow'}, even "
                f"with the air allowed for: gravity would be {ratio * gravity:.3g} m/s², so as "
                f"measured this is no free fall. Lengths {1 / ratio:.3g} times as large would "
                f"explain it, as would times {math.sqrt(ratio):.3g} times as long. Check the "
                "ruler, the unit and the clock's frame rate."
            )


class Rebound(Drop):
    """An oblique bounce on the floor, from the side. `angle` is a mark's, anticlockwise."""

    usual = ("floor.e", "floor.e_t")
    depends = (*_BOUNCING, "floor.e_t", "floor.mu_k", "ball.k")

    def prepare(self, s: Scenario, free: Collection[str]) -> None:
        super().prepare(s, free)
        if not len(self.bounces):
            raise InputError(
                "This track has no bounce. Film it from the side, before and after one."
            )
        start, self._radius = self.accounts[0].start, s.ball.radius
        self._across = [axis for axis in self.track.axes if axis != self.name]
        for axis in self._across:
            first_place, rate = self.sideways[:, "xyz".index(axis)]
            self.data[axis] = self.track.axes[axis]
            start |= {axis: place(first_place), f"v{axis}": speed(rate)}
        angle = np.array(np.nan if self.track.angle is None else self.track.angle)
        marked = np.isfinite(angle)
        flight = self.rows[self.rows < self.bounces[0]]
        if not marked.any() or len(flight := flight[marked[flight]]) < 3:
            self.notes.append("With no angles, the ball is taken to arrive without spin.")
            return
        angle[marked] = np.unwrap(angle[marked])
        self.data["arc"] = self._radius * angle  # A length, to be shown beside x and y.
        rate, arc = np.polyfit(self.since(flight), self.data["arc"][flight], 1)
        start |= {"arc": place(arc), "spin": speed(rate)}

    def predict(self, s: Scenario, start: Values, rows: Rows) -> Prediction:
        t, velocity = self.since(rows), np.array([start[f"v{axis}"] for axis in self._across])
        across = math.copysign(size(velocity), velocity[0] if len(velocity) else 1)
        path, run = self.fly(s, start, t, across, start.get("spin", 0.0) / self._radius)
        samples = run.columns("samples")
        angle = 2 * np.unwrap(np.arctan2(-samples["qy"], samples["qw"]))
        arc = start.get("arc", 0.0) + self._radius * np.interp(t, samples["t"], angle)
        model = {self.name: self.up * path[:, 2], "arc": arc}
        for axis, part in zip(self._across, velocity, strict=True):
            model[axis] = start[axis] + path[:, 0] * (part / across if across else 1)
        return model, run

    def grip(self, run: Run) -> Iterator[tuple[str, str, float]]:
        hits = run.columns("impacts")
        if len(hits["t"]):
            used = hits["tangential_impulse"][0] / hits["normal_impulse"][0]
            yield "floor.e_t", "floor.mu_k", float(used)


class Bounces(Experiment):
    """The times of a ball's bounces on the spot. Their scatter has two sources.

    The clock's error moves one time. A bounce that differs a little moves all the later ones.
    """

    usual = ("floor.e",)
    depends = _BOUNCING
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
        guesses = {"floor.e": _e_at_unit_speed(ratios[0], launch.value, s)}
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
