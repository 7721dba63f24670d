"""Pictures that wait in a temporary file, so that memory does not grow with their number."""

import tempfile
import weakref
from collections.abc import Hashable
from contextlib import suppress

import numpy as np

from .arrays import Picture

_MOST_BYTES = 500 * 10**6


class Cuttings:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[Hashable, tuple[int, tuple[int, ...]]] = {}
        self._end = 0

    def add(self, key: Hashable, picture: Picture) -> bool:
        """Whether there was room for it."""
        with suppress(OSError):
            self._file.seek(self._end)
            fits = self._end + picture.nbytes <= _MOST_BYTES
            if fits and self._file.write(picture.tobytes()) == picture.nbytes:
                self._places[key] = self._end, picture.shape
                self._end += picture.nbytes
        return key in self._places

    def __getitem__(self, key: Hashable) -> Picture:
        start, shape = self._places[key]
        self._file.seek(start)
        self._file.readinto((picture := np.empty(shape, np.uint8)).data)
        return picture
