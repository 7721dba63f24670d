"""Reasons to distrust a fit, in words that say what to do."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from .estimation import Estimate
from .setup import Unknown

# Only a combination of two values is known if they are this correlated, and one is this uncertain.
_ENTANGLED = 0.95
_VAGUE = 0.2


def about_values(result: Estimate, shared: dict[str, Unknown]) -> list[str]:
    doubts, entangled, errors = [], set(), result.errors
    for (i, a), (j, b) in itertools.combinations(enumerate(shared), 2):
        together, apart = result.covariance[i, j], errors[a] * errors[b]
        vague = any(errors[key] > _VAGUE * abs(result.values[key]) for key in (a, b))
        if math.isinf(together) or (vague and abs(together) > _ENTANGLED * apart):
            entangled |= {a, b}
            doubts.append(
                f"The data cannot separate {a} from {b}. Fix one, or add a different experiment."
            )
    for name, unknown in shared.items():
        value = result.values[name]
        to_bound = min(value - unknown.low, unknown.high - value)
        if math.isinf(errors[name]) and name not in entangled:
            doubts.append(
                f"The data say nothing about {name}: changing it does not change this motion."
            )
        elif to_bound < 1e-3 * min(unknown.scale, errors[name] or 1):
            doubts.append(
                f"{name} sits on its bound, {value:.3g}, so the best value may lie beyond what "
                "the model allows."
            )
    if not (result.settled or doubts):
        doubts.append(
            "The fit did not settle, so its values and errors are unreliable. Free fewer values."
        )
    if result.values.get("ball.k", 0) - 2 * errors.get("ball.k", 0) > 0.7:
        doubts.append(
            "ball.k is above a thin shell's 2/3. A ball that runs in a groove, or has other "
            "losses, looks like that."
        )
    return doubts


def about_misses(residuals: pd.DataFrame) -> Iterator[str]:
    """Misses that are large beside both the motion and the scatter from frame to frame."""
    for index, rows in residuals.groupby("track"):
        misses, motion = rows["residual"].to_numpy(), rows.groupby("axis")["data"].std().max()
        if misses.std() > max(3 * np.diff(misses).std(), 0.02 * motion):
            yield (
                f"The model does not follow track {index}. Look at the plot, and check the "
                "experiment, units and clock."
            )
