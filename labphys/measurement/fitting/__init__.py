"""Fitting a scenario's values to measurements."""

from .procedure import fit
from .result import Fit

__all__ = ["Fit", "fit"]
