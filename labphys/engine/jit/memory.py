"""Giving freed memory back to the system."""

import ctypes
import sys


def release_memory() -> None:
    """Linux keeps what a decoder or a compiler has freed, often in pieces that are of no use."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
