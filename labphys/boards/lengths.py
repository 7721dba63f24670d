"""What the lengths on a board may be. They are in metres from its lower-left corner."""

from typing import Annotated

import pydantic

from ..checks import InputError, Range, several

LARGEST = 10_000.0  # m
Coordinate = Annotated[float, Range(-LARGEST, LARGEST, "m")]
Extent = Annotated[float, Range(1e-6, LARGEST, "m")]
Pair = Annotated[tuple[Coordinate, Coordinate], several((2,))]
Extents = Annotated[tuple[Extent, Extent], several((2,))]
Bounds = tuple[float, float, float, float]  # Left, right, bottom and top.


def _rising(span: Pair) -> Pair:
    if span[0] >= span[1]:
        raise InputError(
            f"must run from a smaller number to a larger, not from {span[0]:g} to {span[1]:g}."
        )
    return span


Span = Annotated[Pair, pydantic.AfterValidator(_rising)]


def times(values: Pair, factor: float) -> Pair:
    return values[0] * factor, values[1] * factor
