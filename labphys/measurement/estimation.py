"""Least squares over several tracks that share some unknowns, with honest standard errors."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from ..scenario import Scenario
from .setup import Floats, Setup, Unknown, Values

_STEP = 1e-5  # Of an unknown's scale, for derivatives.
_UNSEEN = 1e-5  # A combination of unknowns that moves the model less than this is not measured.
_MOST_EVALUATIONS = 80


class Estimate(NamedTuple):
    values: Values
    starts: list[Values]
    cost: float
    settled: bool
    covariance: Floats  # Of the shared unknowns. Infinite where the data say nothing.

    @property
    def errors(self) -> Values:
        return dict(zip(self.values, np.sqrt(self.covariance.diagonal()).tolist(), strict=True))


def _misses(setup: Setup, s: Scenario, start: Values, until: float) -> list[Floats]:
    model, _ = setup.predict(s, start)
    return [
        (model[key] - data)[np.isfinite(data) & (setup.t <= until)]
        for key, data in setup.data.items()
    ]


def _variance(misses: Floats, freedom: float) -> float:
    """Neighbouring misses that agree are fewer independent measurements than they seem."""
    total = float(misses @ misses)
    alike = float(misses[1:] @ misses[:-1]) / total if total else 0.0
    alike = min(alike, 0.95) if alike > 2 / math.sqrt(len(misses) or 1) else 0.0
    return total / max(len(misses) * freedom, 1) * (1 + alike) / (1 - alike)


def _covariance(jacobian: Floats, misses: list[Floats], shared: int) -> Floats:
    """The sandwich estimate, with a variance of its own for each axis of each track."""
    sizes = np.linalg.norm(jacobian, axis=0)
    sizes[sizes < 1e-9 * max(sizes.max(), 1e-300)] = np.inf
    left, strengths, right = np.linalg.svd(jacobian / sizes, full_matrices=False)
    seen = strengths > _UNSEEN
    response = (right[seen].T / strengths[seen]) @ left[:, seen].T / sizes[:, None]
    ends = np.cumsum([len(part) for part in misses])[:-1]
    leverage = np.split(np.square(left[:, seen]).sum(axis=1), ends)
    variances = [
        np.full(len(part), _variance(part, 1 - used.mean()))
        for part, used in zip(misses, leverage, strict=True)
        if len(part)
    ]
    covariance = (response[:shared] * np.concatenate(variances)) @ response[:shared].T
    blind = (right[~seen].T @ right[~seen])[:shared, :shared]
    return np.where(abs(blind) > 1e-4, np.inf, covariance)


def estimate(
    setups: Sequence[Setup],
    starts: Sequence[dict[str, Unknown]],
    shared: dict[str, Unknown],
    scenario: Callable[[Values], Scenario],
    stages: Sequence[float],
) -> Estimate:
    """Fit the `shared` unknowns and each track's start, to the data up to each stage in turn."""
    groups = [shared, *starts]
    guess, scale, low, high = np.array([each for group in groups for each in group.values()]).T
    ends = np.cumsum([len(group) for group in groups])[:-1]

    def named(x: Floats) -> list[Values]:
        parts = np.split((guess + scale * (x - 1)).clip(low, high), ends)
        return [
            dict(zip(group, part.tolist(), strict=True))
            for group, part in zip(groups, parts, strict=True)
        ]

    # A derivative with respect to one track's start leaves the other tracks as they were.
    @lru_cache(maxsize=4 * len(setups))
    def misses_of(
        index: int, values: tuple[float, ...], start: tuple[float, ...], until: float
    ) -> list[Floats]:
        s = scenario(dict(zip(shared, values, strict=True)))
        return _misses(setups[index], s, dict(zip(starts[index], start, strict=True)), until)

    def misses(x: Floats, until: float) -> list[Floats]:
        values, *each = (tuple(group.values()) for group in named(x))
        return [
            part
            for index, start in enumerate(each)
            for part in misses_of(index, values, start, until)
        ]

    def joined(x: Floats, until: float) -> Floats:
        return np.concatenate(misses(x, until))

    # Every unknown starts at 1 in units of its scale, which suits scipy's relative steps.
    bounds = 1 + (low - guess) / scale, 1 + (high - guess) / scale
    x = np.ones(len(guess)).clip(bounds[0], bounds[1])
    for until in stages:
        function = partial(joined, until=until)
        solution = least_squares(
            function,
            x,
            jac=partial(_jacobian, function, *bounds),
            bounds=bounds,
            x_scale="jac",
            gtol=1e-14,
            ftol=1e-7,
            max_nfev=_MOST_EVALUATIONS,
        )
        x = solution.x
    covariance = _covariance(solution.jac / scale, misses(x, stages[-1]), len(shared))
    values, *each = named(x)
    return Estimate(values, each, float(solution.cost), solution.success, covariance)


def _jacobian(function: Callable[[Floats], Floats], low: Floats, high: Floats, x: Floats) -> Floats:
    """Central differences with a fixed step. scipy's step vanishes where an unknown passes zero."""
    steps = _STEP * np.eye(len(x))
    ups, downs = np.minimum(x + steps, high), np.maximum(x - steps, low)
    pairs = zip(ups, downs, strict=True)
    return np.column_stack([(function(a) - function(b)) / (a - b).max() for a, b in pairs])
