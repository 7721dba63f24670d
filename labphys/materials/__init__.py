"""Balls, surfaces, air and sand, and where their values come from."""

from . import parameters

__all__ = ["parameters"]
