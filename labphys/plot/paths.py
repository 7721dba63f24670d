"""Paths from above, each over its own board."""

from typing import Any

import numpy as np

from ..boards.board import Board
from ..runs.run import Run
from . import style, thinning
from .style import POINTS_IN_ALL, Runs, Spec

_GAP = 0.25  # Between two boards, as a share of the room for one.


def _board_traces(board: Board) -> list[Spec]:
    """One trace for each kind of feature, which plotly draws far faster than many shapes."""
    turn = np.append(np.linspace(0, 2 * np.pi, 25), np.nan)
    box = np.array([[0, 1, 1, 0, 0, np.nan], [0, 0, 1, 1, 0, np.nan]])
    oval = (1 + np.array([np.cos(turn), np.sin(turn)])) / 2
    goals = [board.goal] if board.goal else []
    kinds: list[tuple[str, Any, Any, str, str, str]] = [
        ("bumps and dips", board.bumps, oval, style.GREY, "dot", "rgba(0,0,0,0)"),
        ("holes", board.holes, oval, style.GREY, "solid", "rgba(0,0,0,0.8)"),
        ("goal", goals, oval, style.GREEN, "solid", "rgba(0,158,115,0.15)"),
        ("walls", board.walls, box, style.GREY, "solid", style.GREY),
    ]
    traces = []
    if board.size:
        width, height = board.size
        traces.append(style.line(width * box[0], height * box[1], "edge", style.GREY))
    for name, features, outline, color, dash, fill in kinds:
        if features:
            left, right, bottom, top = np.transpose([f.bounds for f in features])[:, :, None]
            x, y = left + (right - left) * outline[0], bottom + (top - bottom) * outline[1]
            traces.append(
                style.line(x.ravel(), y.ravel(), name, color, dash, fill="toself", fillcolor=fill)
            )
    for trace in traces:
        trace["line"]["width"] = 1
    return [trace | {"showlegend": False, "hoverinfo": "skip"} for trace in traces]


def _run_traces(run: Run, board: Board, label: str, color: str, most: int) -> list[Spec]:
    """The path, its two ends, and its impacts."""
    samples, impacts = run.columns("samples"), run.columns("impacts")
    scale = run.scenario.board.scale_to(board)
    hit_rows = thinning.distinct(impacts["x"], impacts["y"], most // 4)
    rows = np.union1d(*(thinning.extremes(samples[axis], most // 4) for axis in "xy"))
    # A bounce is a corner that falls between samples.
    order = np.concatenate([samples["t"][rows], impacts["t"][hit_rows]]).argsort(kind="stable")
    hits = [scale * impacts[axis][hit_rows] for axis in "xy"]
    x, y = (np.append(scale * samples[a][rows], h)[order] for a, h in zip("xy", hits, strict=True))
    ends = style.dots(x[[0, -1]], y[[0, -1]], label, color, legendgroup=label, showlegend=False)
    ends["marker"] |= {"symbol": ["circle-open", "circle"], "size": 11}
    return [
        style.line(x, y, label, color, legendgroup=label),
        ends | {"hovertext": ["start", run.outcome]},
        style.dots(hits[0], hits[1], "impacts", style.ORANGE, "x-thin-open"),
    ]


def _axis(key: str, board: Board, paths: list[Spec], radius: float) -> Spec:
    if not board.is_open_ground:
        return style.axis(f"{key} (m)", constrain="domain")
    visited = np.concatenate([trace[key] for trace in paths])
    low, high = visited.min(), visited.max()
    margin = 0.1 * (high - low) + 4 * radius
    return style.axis(f"{key} (m)", range=[float(low - margin), float(high + margin)])


def path(runs: Runs) -> Spec:
    named = style.labelled(runs)
    names, listed = list(named), list(named.values())
    groups, title = style.by_board(listed), style.title_of(named)
    radius, most = max(run.scenario.ball.radius for run in listed), POINTS_IN_ALL // len(named)
    traces, axes = [], {}
    for panel, group in enumerate(groups):
        board, paths = listed[group[0]].scenario.board, []
        for index in group:
            if listed[index].scenario.board.scale_to(board) != 1:
                title = "Mazes grow with the ball. Paths are scaled to the first."
            label, color = style.text(names[index]), style.colour(index)
            *marks, hits = _run_traces(listed[index], board, label, color, most)
            paths += [*marks, hits] if len(named) == 1 and len(hits["x"]) else marks
        x, y = (f"{key}{panel + 1}" if panel else key for key in "xy")
        traces += [each | {"xaxis": x, "yaxis": y} for each in _board_traces(board) + paths]
        across = [(panel + share) / (len(groups) - _GAP) for share in (0, 1 - _GAP)]
        axes[f"xaxis{x[1:]}"] = _axis("x", board, paths, radius) | {"domain": across, "anchor": y}
        axes[f"yaxis{y[1:]}"] = _axis("y", board, paths, radius) | {"anchor": x, "scaleanchor": x}
    is_open = all(run.scenario.board.is_open_ground for run in listed)
    figure = style.figure(traces, {}, {}, title, height=360 if is_open else 520)
    figure["layout"] |= axes
    return figure
