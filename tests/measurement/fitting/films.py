"""Films from closed forms, as students take them."""

import math

import numpy as np
import pandas as pd

import labphys as lp

G = 9.81
BOUNCY = lp.Scenario("rubber").without("air").vary({"floor.e_exponent": 0})
IDEAL = lp.Scenario().ideal()
MARBLE = lp.Ball("marble", radius=0.008, mass=0.0054, like="billiard")


def frames(seconds, rate=30):
    return np.arange(round(seconds * rate)) / rate


def filmed(t, seed=0, noise=0.001, **axes):
    chance = np.random.default_rng(seed)
    return pd.DataFrame(
        {"t": t} | {key: chance.normal(v + 0 * t, noise) for key, v in axes.items()}
    )


def bouncing(t, e=0.75, height=0.9):
    """The height of a ball that is let go at t = 0, and at last lies still."""
    fall = math.sqrt(2 * height / G)
    hits = fall + np.append(0, np.cumsum(2 * fall * e ** np.arange(1, 60)))
    n = hits.searchsorted(t).clip(max=len(hits) - 1)
    flying = (G * (t - hits[n - 1]) * (hits[n] - t) / 2).clip(0)
    return np.where(n == 0, height - G * t.clip(0) ** 2 / 2, flying)


def slowing(t, speed, deceleration):
    moving = t.clip(0, speed / deceleration)
    return speed * moving - deceleration * moving**2 / 2


def on_slope(t, distance, degrees, **camera):
    angle = math.radians(degrees)
    return filmed(t, x=distance * math.cos(angle), y=-distance * math.sin(angle), **camera)


def rolling_down(t, degrees, k=0.5, resistance=0.0):
    angle = math.radians(degrees)
    return G * (math.sin(angle) - resistance * math.cos(angle)) / (1 + k) * t.clip(0) ** 2 / 2


def assert_right(fit, name, truth, within):
    """The error bar must hold the truth, and be small enough to mean something."""
    assert abs(fit.values[name] - truth) < 3 * fit.errors[name] < 3 * within, fit


def said(fit):
    return " ".join(fit.warnings)
