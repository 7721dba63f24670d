"""Assertions whose errors are also kept, for the table in docs/verification.md."""

import numpy as np

WORST = {}  # For each claim: the largest error, the limit, and the unit.


def within(claim, error, limit, unit="relative"):
    error = float(np.max(np.abs(np.asarray(error, float))))
    WORST[claim] = max(error, WORST.get(claim, [0])[0]), limit, unit
    assert error <= limit, f"{claim}: off by {error:.3g}, and {limit:g} is allowed"


def agrees(claim, measured, expected, limit):
    """Each value is within `limit` of the expected one, as a share of it. A zero must be zero."""
    measured, expected = np.asarray(measured, float), np.asarray(expected, float)
    within(claim, (measured - expected) / np.maximum(abs(expected), 1e-12), limit)
