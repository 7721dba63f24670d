"""A decoded frame, of which only what is looked at is turned into upright RGB."""

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .arrays import Picture, Size

if TYPE_CHECKING:
    from av import VideoFrame

_PLANAR = {"yuv420p": np.uint8, "yuvj420p": np.uint8, "yuv420p10le": np.uint16}
_BLOCK = 32  # px. A cutting on this grid is converted exactly as the whole frame would be.


class Upright(NamedTuple):
    """What a player does to the stored picture: swap its axes, and then reverse either."""

    is_turned: bool = False
    down: int = 1
    across: int = 1

    @classmethod
    def of(cls, frame: "VideoFrame") -> "Upright":
        # The display matrix turns or mirrors the stored picture: (x, y) → (ax + cy, bx + dy).
        matrix: Any = frame.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        is_turned = abs(b) > abs(a)
        return cls(is_turned, *(-1 if way < 0 else 1 for way in ((b, c) if is_turned else (d, a))))

    def swapped(self, pair: Any) -> Any:
        return pair[::-1] if self.is_turned else pair

    def shown(self, stored: Picture) -> Picture:
        if self == Upright():
            return np.ascontiguousarray(stored)
        import cv2  # It is ten times quicker at this than numpy.

        picture = cv2.transpose(stored) if self.is_turned else stored
        flip = {(-1, 1): 0, (1, -1): 1, (-1, -1): -1}.get((self.down, self.across))
        return picture if flip is None else cv2.flip(picture, flip)


class Scaler:
    """Makes `Frame`s of one upright size, and their colours. One thread may do each."""

    def __init__(self, size: Size, upright: Upright) -> None:
        self.upright, self._size = upright, upright.swapped(size)
        self._shrink, self._narrow, self._colour = (_reformatter() for _ in range(3))

    def __call__(self, frame: "VideoFrame") -> "Frame":
        if (frame.width, frame.height) != self._size or frame.format.name not in _PLANAR:
            frame = self._shrink(frame, *self._size, "yuv420p")
        return Frame(frame, self)

    def rgb(self, frame: "VideoFrame") -> Picture:
        if frame.format.components[0].bits > 8:  # Two steps are quicker than one.
            frame = self._narrow(frame, format="yuv420p")
        return np.asarray(self._colour(frame, format="rgb24").to_ndarray())


class Frame:
    """It is sliced by rows and columns, as its picture would be."""

    def __init__(self, stored: "VideoFrame", scaler: Scaler) -> None:
        self.stored, self._upright, self._rgb = stored, scaler.upright, scaler.rgb
        self.shape = (*self._upright.swapped((stored.height, stored.width)), 3)

    def whole(self) -> Picture:
        return self[:, :] if self.stored.height % 2 else self._upright.shown(self._rgb(self.stored))

    def __getitem__(self, box: tuple[slice, slice]) -> Picture:
        spans = [
            range(side)[::way][part]
            for side, way, part in zip(self.shape, self._upright[1:], box, strict=False)
        ]
        if not all(spans):
            return np.zeros((*map(len, spans), 3), np.uint8)
        (top, bottom), (left, right) = (sorted((s[0], s[-1])) for s in self._upright.swapped(spans))
        rgb = self._rgb(_cut(self.stored, left, top, right, bottom))
        rgb = rgb[top % _BLOCK :, left % _BLOCK :][: bottom + 1 - top, : right + 1 - left]
        return self._upright.shown(rgb)


def _reformatter() -> Any:
    """Each keeps its tables for as long as it is asked for the same conversion."""
    from av.video.reformatter import VideoReformatter

    return partial(VideoReformatter().reformat, interpolation="AREA", threads=1)


def _cut(frame: "VideoFrame", left: int, top: int, right: int, bottom: int) -> "VideoFrame":
    """The blocks that hold these corners. FFmpeg would colour an odd number of rows otherwise."""
    from av import VideoFrame

    left, top = left - left % _BLOCK, top - top % _BLOCK
    width = min(right - right % _BLOCK + _BLOCK, frame.width) - left
    height = min(bottom - bottom % _BLOCK + _BLOCK, frame.height) - top
    part = VideoFrame(width, height + height % 2, frame.format.name)
    kind = _PLANAR[frame.format.name]
    part.colorspace, part.color_range = frame.colorspace, frame.color_range
    for source, target, coarseness in zip(frame.planes, part.planes, (1, 2, 2), strict=True):
        values = _values(source, kind)[top // coarseness :, left // coarseness :]
        _values(target, kind)[: len(values)] = values[: target.height, : target.width]
    return part


def _values(plane: Any, kind: Any) -> Picture:
    return np.frombuffer(plane, kind).reshape(plane.height, -1)[:, : plane.width]


def one_field(frame: "VideoFrame") -> Any:
    """The even rows of an interlaced frame. The odd ones were taken at another time."""
    from av.filter import Graph

    graph = Graph()
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base
    )
    graph.link_nodes(source, graph.add("field", "top"), graph.add("buffersink")).configure()
    graph.push(frame)
    return graph.pull()
