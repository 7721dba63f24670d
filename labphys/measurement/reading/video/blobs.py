"""Whatever has changed in a frame, and has the shape of a ball or of its streak."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from .arrays import Floats, Picture
from .scene import Scene, View, strongest

_MOST_OUTLINES, _MOST_BLOBS = 20, 10
_SMALLEST = 1.2  # A radius, in pixels of the small picture.
_LONGEST = 12  # widths
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Blob(NamedTuple):
    """In the film's pixels, in the steady view."""

    place: complex
    radius: float
    streak: complex  # How much longer than wide it is, and which way.
    shape: float  # 1 for an ellipse, and 0 for what is far from one.
    contrast: float  # With the room, in grey levels.
    shade: float  # 1 if it is only the room in shadow.
    colour: tuple[float, ...]


class _Region(NamedTuple):
    """The part of a view in which anything has changed."""

    corner: complex
    picture: Picture
    change: Picture
    shadows: Picture


def _shadows(picture: Picture, room: Picture) -> Picture:
    """Where all the colours are dimmed alike, and not to black."""
    red, green, blue = cv2.split(cv2.divide(picture, room, scale=100))
    most, least = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    return np.asarray((most - least < 14) & (least > 30) & (most < 100))


def _opened(mask: Picture) -> Picture:
    """Without specks, or a pendulum's thread."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, _CROSS)


def _masks(region: _Region, level: float, key: Floats | None) -> Iterator[Picture]:
    """Several cuts, since the ball may touch its shadow, its reflection or a hand."""
    changed = region.change > level
    yield changed & ~region.shadows
    if key is not None:
        unlike = strongest(cv2.absdiff(region.picture, np.full_like(region.picture, key)))
        yield changed & (unlike < region.change)
    highest = 0.8 * region.change.max()
    while level < highest:
        yield region.change > level
        level *= 2


def _blob(outline: Picture, region: _Region, pixel: Floats) -> Blob | None:
    left, top, width, height = cv2.boundingRect(outline)
    rows, columns = region.change.shape
    if min(left, top) == 0 or left + width == columns or top + height == rows:
        return None  # It runs out of the picture.
    inside = np.zeros((height, width), np.uint8)
    cv2.drawContours(inside, [outline], 0, 1, cv2.FILLED, offset=(-left, -top))
    moments = cv2.moments(inside, True)
    area = moments["m00"]
    mean = (moments["mu20"] + moments["mu02"]) / (2 * area) + 1 / 12
    uneven = complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"]) / (2 * area)
    long, short = 2 * math.sqrt(mean + abs(uneven)), 2 * math.sqrt(mean - abs(uneven))
    # Of all shapes with these moments, the ellipse has the most area. A square has 0.955 of it.
    shape = min((area / (math.pi * long * short) - 0.91) / 0.07, 1)
    if shape <= 0 or short < _SMALLEST or long > _LONGEST * short:
        return None
    box, (wide, high) = np.s_[top : top + height, left : left + width], pixel
    place = region.corner + complex(left, top) + complex(moments["m10"], moments["m01"]) / area
    return Blob(
        complex((place.real + 0.5) * wide, (place.imag + 0.5) * high),
        short * wide,
        cmath.rect(2 * (long - short) * wide, cmath.phase(uneven) / 2),
        shape,
        cv2.mean(region.change[box], inside)[0],
        cv2.mean(region.shadows[box].view(np.uint8), inside)[0],
        tuple(cv2.mean(region.picture[box], inside)[:3]),
    )


def _merit(blob: Blob) -> float:
    """It is greatest for the cut that takes in the whole ball and no more."""
    roundness = 1 / (1 + abs(blob.streak) / (2 * blob.radius))
    return (
        blob.shape
        * math.sqrt(roundness)
        * blob.contrast
        * math.pow(blob.radius, 0.8)
        / (0.3 + blob.shade)
    )


def blobs(view: View, scene: Scene, key: Floats | None) -> list[Blob]:
    """`key` is the ball's colour, if that is known."""
    left, top, width, height = cv2.boundingRect(_opened(view.change > scene.faintest))
    if not width:
        return []
    box = np.s_[max(top - 2, 0) : top + height + 2, max(left - 2, 0) : left + width + 2]
    picture, corner, found = view.picture[box], complex(box[1].start, box[0].start), []
    region = _Region(corner, picture, view.change[box], _shadows(picture, scene.room[box]))
    for mask in _masks(region, scene.faintest, key):
        outlines = cv2.findContours(_opened(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        for outline in sorted(outlines, key=cv2.contourArea)[-_MOST_OUTLINES:]:
            if blob := _blob(outline, region, scene.pixel):
                found.append(blob)
    kept: list[Blob] = []
    for blob in sorted(found, key=_merit, reverse=True):
        if all(abs(blob.place - b.place) > 1.1 * max(blob.radius, b.radius) for b in kept):
            kept.append(blob)
    return kept[:_MOST_BLOBS]
