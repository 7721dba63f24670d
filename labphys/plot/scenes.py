"""Apparatus and paths in three dimensions, to true scale."""

from typing import Any

import numpy as np

from ..boards.board import Board
from ..boards.curve import Floats
from ..boards.outline import Outline
from ..simulation.scenario import Scenario
from . import style
from .paths import Subject, joined, path_points, subject_of
from .style import POINTS_IN_ALL, Spec

_TERRAIN_LINES = 70
_OPACITY = {"solid": 1.0, "sheet": 0.55, "flooring": 1.0, "opening": 1.0}
_LIGHTING = {
    "ambient": 0.7,
    "diffuse": 0.5,
    "specular": 0.05,
    "facenormalsepsilon": 0,
    "vertexnormalsepsilon": 0,
}
_LAYER = 3e-3  # Flooring floats over the floor by up to this share of the board's size.


def _mesh(grids: list[Floats], name: str, color: str, opacity: float) -> Spec:
    corners, first = [], 0
    for grid in grids:
        index = first + np.arange(grid[..., 0].size, dtype=np.int32).reshape(grid.shape[:2])
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        corners += [np.reshape(triangle, (3, -1)) for triangle in ((a, b, c), (a, c, d))]
        first += index.size
    points = style.compact(np.concatenate([grid.reshape(-1, 3) for grid in grids]))
    return {
        "type": "mesh3d",
        **dict(zip("xyz", points.T, strict=True)),
        **dict(zip("ijk", np.concatenate(corners, axis=1), strict=True)),
        "name": name,
        "color": color,
        "opacity": opacity,
        "flatshading": True,
        "lighting": _LIGHTING,
        "hoverinfo": "skip",
    }


def _line(points: Floats, name: str, color: str, width: float, **more: Any) -> Spec:
    places = dict(zip("xyz", style.compact(points).T, strict=True))
    look = {"color": color, "width": width}
    return {"type": "scatter3d", "mode": "lines", **places, "name": name, "line": look} | more


def _on_terrain(board: Board, grid: Floats, lift: float) -> Floats:
    draped = grid * (1, 1, 0) + (0, 0, lift)
    for bump in board.bumps:
        draped[..., 2] += bump.shape(grid[..., 0], grid[..., 1])[0]
    return draped


def _finer(grid: Floats) -> Floats:
    """With enough rows and columns to lie on bumps."""
    for axis, least in enumerate((_TERRAIN_LINES // 6, _TERRAIN_LINES // 2)):
        rows = np.moveaxis(grid, axis, 0)
        steps = np.linspace(rows[:-1], rows[1:], -(-least // len(rows)), endpoint=False, axis=1)
        grid = np.moveaxis(np.concatenate([*steps, rows[-1:]]), 0, axis)
    return grid


def _board_traces(board: Board, s: Scenario | None, low: Floats, high: Floats) -> list[Spec]:
    lines = _TERRAIN_LINES if board.bumps else 2
    x, y = np.linspace(low[:2], high[:2], lines).T
    floor = _on_terrain(board, Outline.of(x + 1j * y[:, None], 0.0).grid, 0.0)
    traces = [_mesh([floor], "floor", style.surface_colour(None, s), 0.45 if board.shapes else 1)]
    layer, sides = _LAYER * float((high - low).max()), style.sides_for(board)
    groups: dict[tuple[str, str], list[Floats]] = {}
    edges: list[Floats] = []
    shapes = [each for each in board.everything if each.material or each.kind != "bump"]
    floors = [each for each in shapes if each.build == "flooring"]
    for shape in shapes:
        outline = shape.outline(sides)
        grid = outline.grid
        if shape.build == "flooring":
            lift = layer * (floors.index(shape) + 1) / len(floors)
            grid = _on_terrain(board, _finer(grid) if board.bumps else grid, lift)
            edges.append(grid[-1])
        elif shape.build == "opening":
            grid = np.add(grid, (0, 0, 1.3 * layer))
        edges += outline.rims if shape.build == "sheet" else []
        groups.setdefault((shape.build, style.surface_colour(shape, s)), []).append(grid)
    traces += [
        _mesh(grids, build, color, _OPACITY[build]) for (build, color), grids in groups.items()
    ]
    quiet = {"showlegend": False, "hoverinfo": "skip"}
    if edges:
        traces.append(_line(joined(edges), "edges", style.TIMBER, 2, **quiet))
    if board.goal:
        ring = _on_terrain(board, board.goal.outline().border, 1.5 * layer)
        traces.append(_line(ring, "goal", style.GREEN, 5, **quiet))
    return traces


def _panel(
    board: Board, s: Scenario | None, paths: dict[int, tuple[str, Floats]]
) -> tuple[list[Spec], Spec]:
    """A board's traces with those of the paths on it, and the scene that holds them."""
    visited = np.concatenate([[(*board.start, 0.0)], *(points for _, points in paths.values())])
    if board.size and not (paths and board.is_open_ground):
        low, high = np.zeros(3), np.array([*board.size, 0])
    else:
        margin = 0.1 * np.ptp(visited, axis=0).max() + (4 * s.ball.radius if s else 0.5)
        low, high = visited.min(axis=0) - margin, visited.max(axis=0) + margin
        if board.size:
            low, high = low.clip(0), high.clip(max=(*board.size, np.inf))
    traces = _board_traces(board, s, low, high)
    for index, (name, points) in paths.items():
        color = style.colour(index)
        ends = {"size": 5, "color": color, "symbol": ["circle-open", "circle"]}
        traces += [
            _line(points, name, color, 5, legendgroup=name),
            _line(
                points[[0, -1]],
                name,
                color,
                1,
                legendgroup=name,
                showlegend=False,
                mode="markers",
                marker=ends,
            ),
        ]
    drawn = np.concatenate([np.column_stack([t[key] for key in "xyz"]) for t in traces])
    low, high = np.nanmin(drawn, axis=0).astype(float), np.nanmax(drawn, axis=0).astype(float)
    longest = float((high - low).max())
    low, high = low - 0.01 * longest, np.maximum(high, low + 0.08 * longest) + 0.01 * longest
    sizes = (high - low) / np.linalg.norm(high - low)
    scene: Spec = {
        f"{key}axis": {
            "title": {"text": f"{key} (m)"},
            "range": [float(start), float(end)],
            "nticks": int(2 + 7 * size),
            "gridcolor": style.BAND,
            "zeroline": False,
            "tickfont": {"size": 11},
        }
        for key, start, end, size in zip("xyz", low, high, sizes, strict=True)
    }
    return traces, scene | {
        "aspectmode": "manual",
        "aspectratio": dict(zip("xyz", (1.75 * sizes).tolist(), strict=True)),
        "camera": {"eye": {"x": 0.75, "y": -1.85, "z": 1.05}, "center": {"z": -0.12}},
    }


def scene(subject: Subject) -> Spec:
    named, panels = subject_of(subject)
    names, runs = list(named), list(named.values())
    traces, scenes = [], {}
    for number, (board, s, group) in enumerate(panels):
        most = POINTS_IN_ALL // 2 // max(len(runs), 1)
        paths = {i: (style.text(names[i]), path_points(runs[i], board, most)) for i in group}
        own, layout = _panel(board, s, paths)
        key = f"scene{number + 1}" if number else "scene"
        traces += [trace | {"scene": key} for trace in own]
        scenes[key] = layout | {"domain": {"x": [number / len(panels), (number + 1) / len(panels)]}}
    title = style.title_of(named) if named else style.text(panels[0].board.name)
    margin = {"l": 0, "r": 0, "t": 40, "b": 0}
    figure = style.figure(
        traces, {}, {}, title, height=520, margin=margin, showlegend=len(runs) > 1, **scenes
    )
    del figure["layout"]["xaxis"], figure["layout"]["yaxis"]
    return figure
