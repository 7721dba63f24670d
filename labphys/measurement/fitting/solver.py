"""Least squares over several tracks that share some unknowns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import least_squares

from ...simulation.scenario import Scenario
from .experiment import Experiment, Unknowns, Values
from .kinematics import Floats

_WIDEST = 1e3  # scales. This belief about every unknown keeps the covariance finite.


def values_of(unknowns: Unknowns) -> Values:
    return {name: unknown.value for name, unknown in unknowns.items()}


def moved(unknowns: Unknowns, values: Values) -> Unknowns:
    """The same unknowns at these values, or as near as their bounds allow."""
    return {
        name: u._replace(value=float(min(max(values.get(name, u.value), u.low), u.high)))
        for name, u in unknowns.items()
    }


@dataclass(frozen=True)
class Trial:
    """The `shared` unknowns and each track's start, and how well they suit the data.

    In the vector `x`, each unknown's present value is 1 and its scale is the unit.
    """

    experiments: Sequence[Experiment]
    scenario_with: Callable[[Values], Scenario]
    shared: Unknowns
    starts: Sequence[Unknowns]
    until: int | None = None  # The row at which to stop.
    settled: bool = True

    @property
    def values(self) -> Values:
        return values_of(self.shared)

    @cached_property
    def scenario(self) -> Scenario:
        return self.scenario_with(self.values)

    @cached_property
    def _table(self) -> Floats:
        """A row for each field of `Unknown`."""
        groups = self.shared, *self.starts
        return np.array([unknown for group in groups for unknown in group.values()]).T

    @cached_property
    def _ends(self) -> list[int]:
        return np.cumsum([len(group) for group in (self.shared, *self.starts)]).tolist()  # type: ignore[no-any-return]

    def _numbers(self, x: Floats) -> Floats:
        value, scale, low, high, *_ = self._table
        return (value + scale * (x - 1)).clip(low, high)  # type: ignore[no-any-return]

    def _named(self, numbers: Floats, group: int) -> Values:
        names = (self.shared, *self.starts)[group]
        part = numbers[self._ends[group] - len(names) : self._ends[group]]
        return dict(zip(names, part.tolist(), strict=True))

    def _misses(self, x: Floats, index: int) -> Floats:
        numbers, experiment = self._numbers(x), self.experiments[index]
        s, start = self.scenario_with(self._named(numbers, 0)), self._named(numbers, index + 1)
        rows = experiment.rows
        misses = experiment.misses(s, start, rows[rows < self.until] if self.until else rows)
        weighed = [experiment.independent(m) / experiment.noise[axis] for axis, m in misses.items()]
        return np.nan_to_num(np.concatenate(weighed))

    def _all_misses(self, x: Floats) -> Floats:
        *_, expected, spread = self._table
        tracks = [self._misses(x, index) for index in range(len(self.starts))]
        return np.concatenate([*tracks, (self._numbers(x) - expected) / spread])

    @property
    def _bounds(self) -> tuple[Floats, Floats]:
        value, scale, low, high, *_ = self._table
        return 1 + (low - value) / scale, 1 + (high - value) / scale

    def _jacobian(self, x: Floats, central: bool = False) -> Floats:
        """With a fixed step, since scipy's vanishes where an unknown passes zero."""
        (low, high), blocks = self._bounds, []
        for index, experiment in enumerate(self.experiments):
            here, stride = self._misses(x, index), experiment.search.step
            block = np.zeros((len(here), len(x)))
            for n in (*range(len(self.shared)), *range(*self._ends[index : index + 2])):
                step = stride * (np.arange(len(x)) == n) * (1 if x[n] + stride < high[n] else -1)
                both = central and low[n] < x[n] - stride and step[n] > 0
                behind = self._misses(x - step, index) if both else here
                block[:, n] = (self._misses(x + step, index) - behind) / (step[n] * (1 + both))
            blocks.append(block)
        return np.vstack([*blocks, np.diag(self._table[1] / self._table[-1])])

    def shifted(self, change: Floats, settled: bool = True) -> "Trial":
        """With `change` added to the unknowns, in the order of `covariance`."""
        numbers = self._table[0] + change
        shared, *starts = (
            moved(group, self._named(numbers, n))
            for n, group in enumerate((self.shared, *self.starts))
        )
        return Trial(self.experiments, self.scenario_with, shared, starts, None, settled)

    def solved(self, evaluations: int | None = None) -> "Trial":
        search = max(experiment.search for experiment in self.experiments)
        tried, before, slopes = math.inf, math.inf, np.zeros(0)

        def misses(x: Floats) -> Floats:
            nonlocal tried
            found = self._all_misses(x)
            tried = float(found @ found)
            return found

        def jacobian(x: Floats) -> Floats:
            """scipy asks again after the step that gains too little to go on from."""
            nonlocal before, slopes
            if tried < (1 - search.gain) * before:
                before, slopes = tried, self._jacobian(x)
            return slopes

        found = least_squares(
            misses,
            np.ones(self._ends[-1]),
            jacobian,
            self._bounds,
            x_scale="jac",
            ftol=search.gain,
            xtol=1e-9,
            max_nfev=evaluations or search.evaluations,
        )
        return self.shifted((found.x - 1) * self._table[1], found.success)

    @cached_property
    def chi_square(self) -> float:
        return float(np.square(self._all_misses(np.ones(self._ends[-1]))).sum())

    @cached_property
    def _slopes(self) -> Floats:
        return self._jacobian(np.ones(self._ends[-1]), True)

    @cached_property
    def covariance(self) -> Floats:
        """Of the shared unknowns, and then of each start."""
        count, scale = self._ends[-1], self._table[1]
        jacobian = np.vstack([self._slopes, np.eye(count) / _WIDEST])
        _, strengths, directions = np.linalg.svd(jacobian, full_matrices=False)
        response = scale[:, None] * directions.T / strengths
        return response @ response.T  # type: ignore[no-any-return]

    def ruler_errors(self) -> Values:
        """How far the shared unknowns move if each track's ruler is out by its standard error.

        All are out the same way, since one ruler or one ball's diameter often serves them all.
        """
        changes = [
            np.nan_to_num(values[each.rows]) * each.track.scale_error * (axis in "xyz")
            / each.noise[axis]
            for each in self.experiments
            for axis, values in each.data.items()
        ]  # fmt: skip
        change = np.concatenate([*changes, np.zeros(self._ends[-1])])
        return self._named(abs(self.covariance @ (self._slopes.T @ change / self._table[1])), 0)

    def errors(self, group: int = 0) -> Values:
        """Of the shared unknowns, or of start `group` − 1. Infinite where the data say nothing."""
        errors = np.sqrt(self.covariance.diagonal())
        return self._named(np.where(errors > _WIDEST / 30 * self._table[1], np.inf, errors), group)
