"""Names for the arrays that the film's modules pass round."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]  # x + iy, in pixels.
Frames = NDArray[np.intp]
Picture = NDArray[Any]  # Rows, columns and, unless it is grey, the colours.
Size = tuple[int, int]  # Width and height.


def as_points(pairs: Any) -> Points:
    return np.asarray(np.asarray(pairs, float) @ (1, 1j))


def as_pairs(points: Any) -> Floats:
    return np.stack([np.real(points), np.imag(points)], axis=-1)


def middle_of(rows: Picture) -> Picture:
    """The median along the first axis, without the checks that make up most of numpy's time."""
    ranked = np.sort(rows, axis=0)
    return np.asarray((ranked[len(rows) // 2] + ranked[(len(rows) - 1) // 2]) / 2)
