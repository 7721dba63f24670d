"""Plotly figures. Each function of runs takes one `Run`, a list of them, or a dict of named ones."""

import plotly.graph_objects as go

from . import runs as _runs
from .style import Runs


def energy(runs: Runs) -> go.Figure:
    """One run's whole energy ledger, or the kinetic and lost energy per mass of several."""
    return go.Figure(_runs.energy(runs))


def slip(runs: Runs) -> go.Figure:
    """How fast the contact point slides. It is zero while the ball rolls."""
    return go.Figure(_runs.slip(runs))


def restitution(runs: Runs) -> go.Figure:
    """Each impact over its surface's law e(v). Nothing bounces in the shaded band."""
    return go.Figure(_runs.restitution(runs))


def path(runs: Runs) -> go.Figure:
    """The path from above, over the board."""
    return go.Figure(_runs.path(runs))


def series(runs: Runs, *columns: str) -> go.Figure:
    """Columns of `samples` or `energy` against time, such as `series(run, "vx", "vy")`."""
    return go.Figure(_runs.series(runs, *columns))
