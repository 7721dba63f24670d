"""Decoding on one core while the pictures are studied on another."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
_LEAD = 2  # items


def ahead(items: Generator[T, None, None]) -> Generator[T, None, None]:
    """The same items, each made in another thread a little before it is asked for."""
    worker = ThreadPoolExecutor(1, "labphys-film")
    try:
        coming = deque(worker.submit(next, items, None) for _ in range(_LEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(worker.submit(next, items, None))
            yield item
    finally:
        worker.shutdown(cancel_futures=True)
        items.close()
