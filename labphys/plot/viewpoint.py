"""Which way to look at runs, so that their motion shows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..boards.curve import Floats
from ..boards.survey import survey_of
from ..engine.types import AIRBORNE
from ..runs.run import Run
from . import thinning

_POINTS = 600  # For each axis.
_STEEP = 0.3  # A normal with less than this upward is that of an upright surface.
_CLINGING = 0.15  # The share of a run spent on one, from which on its height is the story.


class Heading(NamedTuple):
    """The level direction in which runs mostly go."""

    along: Floats
    is_straight: bool  # No ball strays from it by its radius.

    @property
    def away(self) -> Floats:
        """From a viewer who sees `along` point to the right."""
        return np.array([-self.along[1], self.along[0], 0])

    def plane_of(self, path: Floats) -> float:
        """How far `away` the upright plane lies in which a path is best cut.

        It is nudged, so that it lies in no face and along no edge of a regular shape.
        """
        depths = path @ self.away
        return float(depths[0] if self.is_straight else (depths.min() + depths.max()) / 2) + 1e-9


def sketch(run: Run, most: int = _POINTS) -> tuple[thinning.Indices, Floats]:
    """Rows that keep a path's look, and its points there."""
    columns = run.columns("samples")
    rows = np.unique(np.concatenate([thinning.extremes(columns[a], most) for a in "xyz"]))
    return rows, np.column_stack([columns[axis][rows] for axis in "xyz"])


def heading_of(runs: Sequence[Run], paths: Sequence[Floats]) -> Heading:
    moves = [path[:, :2] - path[0, :2] for path in paths]
    spread = np.concatenate(moves)
    along = np.linalg.eigh(spread.T @ spread + np.diag([1e-20, 0]))[1][:, 1]
    along *= math.copysign(1, along[np.abs(along).argmax()])
    is_straight = all(
        abs(move @ (-along[1], along[0])).max() < run.scenario.ball.radius
        for move, run in zip(moves, runs, strict=True)
    )
    if not is_straight and runs[0].scenario.board.shapes:  # Apparatus is square to the board.
        along = np.eye(2)[int(np.ptp(spread[:, 1]) > 1.2 * np.ptp(spread[:, 0]))]
    return Heading(np.append(along, 0), is_straight)


def _clings(run: Run) -> bool:
    """Whether the ball is held up by an upright surface from the start, as in a tube.

    A funnel's ball ends that way too, in the throat.
    """
    columns = run.columns("samples")
    upright = (abs(columns["normal_z"]) < _STEEP) & (columns["regime"] != AIRBORNE)
    held = upright & (columns["z"] > 2 * run.scenario.ball.radius)
    return bool(held[: len(held) // 10 + 1].mean() > _CLINGING)


def _is_seen_from_above(run: Run, heading: Heading) -> bool:
    """Whether it is among walls, or has a floor that moves across its way."""
    survey = survey_of(run.scenario.board)
    flows = (survey.shapes[i].velocity_at(survey.outline(i).border[:, :2]) for i in survey.moving)
    crosses = any(abs(flow @ heading.away[:2]).max() > 0.1 * abs(flow).max() for flow in flows)
    return crosses or len(survey.built("solid")) > 1


def best_view(runs: Sequence[Run]) -> str:
    """Either "side" or "top"."""
    heading = heading_of(runs, [sketch(run)[1] for run in runs])
    if any(_is_seen_from_above(run, heading) for run in runs):
        return "top"
    has_sheets = all(survey_of(run.scenario.board).built("sheet") for run in runs)
    return "side" if heading.is_straight or (has_sheets and any(map(_clings, runs))) else "top"
