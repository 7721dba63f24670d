"""Fewer points for a plot, with the peaks kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def extremes(values: NDArray[Any], most: int) -> Indices:
    """About `most` rows: the ends, and the highest and lowest of each stretch in between."""
    count = len(values)
    if count <= most:
        return np.arange(count)
    width = -(-count // max(most // 2, 1))
    stretches = np.pad(values, (0, -count % width), mode="edge").reshape(-1, width)
    starts = width * np.arange(len(stretches))
    rows = [starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1), [0, count - 1]]
    return np.unique(np.concatenate(rows).clip(max=count - 1))


def distinct(x: NDArray[Any], y: NDArray[Any], most: int) -> Indices:
    """All the points if there are few, and otherwise one for each small patch of the plot."""
    rows, cells = np.arange(len(x)), 1024
    while len(rows) > most:
        column, row = (np.floor(cells * (v - v.min()) / (np.ptp(v) or 1)) for v in (x, y))
        rows, cells = np.unique(column * (cells + 1) + row, return_index=True)[1], cells // 2
    return rows
