"""Figures of runs: quantities against time, restitution, and the path."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import checks
from ..board import Board
from ..engine.laws import restitution as restitution_law
from ..engine.state import SURFACES
from ..features import bounds
from ..run import Run
from ..scenario import Scenario
from ..tables import LOSSES, UNITS, Columns, with_unit
from . import style, thinning
from .style import Runs, Spec

_POINTS = 2000  # For each line, and...
_POINTS_IN_ALL = 40_000  # ...for a whole figure.
ENERGY_LOOKS = {
    "translation": ("translation", style.BLUE, "solid"),
    "rotation": ("rotation", style.SKY, "solid"),
    "potential": ("potential", style.GREEN, "solid"),
    "tilt_work": ("work of tilting", style.GREEN, "dot"),
    "loss_slip": ("lost to slip", style.RED, "dash"),
    "loss_rolling": ("lost to rolling", style.ORANGE, "dash"),
    "loss_spin": ("lost to spin", style.ORANGE, "dot"),
    "loss_air": ("lost to air", style.GREY, "dash"),
    "loss_sand": ("lost to sand", style.OLIVE, "dash"),
    "loss_impact": ("lost in impacts", style.PINK, "dash"),
    "residual": ("numerical error", style.GREY, "dot"),
}
_SURFACE_LOOKS = {
    "floor": (style.BLUE, "circle"),
    "wall": (style.ORANGE, "square"),
    "rim": (style.GREEN, "diamond"),
}


def joules(title: str = "energy (J)", **more: Any) -> Spec:
    return style.axis(title, tickformat=".3~s", ticksuffix="J", **more)


def _against_time(t: Any, values: Any, lines: int, *look: str, **more: Any) -> Spec:
    rows = thinning.extremes(values, min(_POINTS, _POINTS_IN_ALL // lines))
    return style.line(t[rows], values[rows], *look, **more)


def _title(named: dict[str, Run]) -> str:
    name, run = next(iter(named.items()))
    return style.text(name + " (tuned)" * run.tuned) if len(named) == 1 else ""


def _overlay(
    named: dict[str, Run], yaxis: Spec, series: Callable[[Run], tuple[Any, dict[str, Any]]]
) -> Spec:
    """A colour for each run, and a kind of dash for each of its series."""
    traces: list[Spec] = []
    for index, (name, run) in enumerate(named.items()):
        t, lines = series(run)
        for (what, values), dash in zip(lines.items(), style.DASHES, strict=False):
            label = what if len(named) == 1 else name + f": {what}" * (len(lines) > 1)
            color = style.colour(index if len(named) > 1 else len(traces))
            count = len(named) * len(lines)
            traces.append(_against_time(t, values, count, style.text(label), color, dash))
    return style.figure(traces, style.axis(style.TIME), yaxis, _title(named))


def energy(runs: Runs) -> Spec:
    named = style.labelled(runs)
    if len(named) > 1:
        return _overlay(named, style.axis("energy per mass (J/kg)"), _energy_per_mass)
    columns = next(iter(named.values())).columns("energy")
    shown = [k for k in ENERGY_LOOKS if columns[k].any() or not k.startswith(("loss", "tilt"))]
    traces = [_against_time(columns["t"], columns[k], len(shown), *ENERGY_LOOKS[k]) for k in shown]
    return style.figure(traces, style.axis(style.TIME), joules(), _title(named))


def _energy_per_mass(run: Run) -> tuple[Any, Columns]:
    columns, mass = run.columns("energy"), run.scenario.ball.mass
    kinetic = columns["translation"] + columns["rotation"]
    lost = np.sum([columns[f"loss_{loss}"] for loss in LOSSES], axis=0)
    return columns["t"], {"kinetic": kinetic / mass, "lost": lost / mass}


def slip(runs: Runs) -> Spec:
    named = style.labelled(runs)

    def series(run: Run) -> tuple[Any, Columns]:
        columns = run.columns("samples")
        lines = {"slip": columns["slip"]}
        if len(named) == 1:
            lines["speed of the centre"] = columns["speed"]
            if columns["side_slip"].any():
                lines["slip at a second contact"] = columns["side_slip"]
        return columns["t"], lines

    return _overlay(named, style.axis("slip speed (m/s)", rangemode="tozero"), series)


def series(runs: Runs, *names: str) -> Spec:
    units = UNITS["samples"] | UNITS["energy"]
    known = [name for name in units if name != "regime"]
    names = tuple(checks.choice("column", name, known) for name in names or ["speed"])
    if len({units[name] for name in names}) > 1 or len(names) > len(style.DASHES):
        raise checks.InputError(f"Plot up to five columns with one unit, not {', '.join(names)}.")

    def lines(run: Run) -> tuple[Any, Columns]:
        tables = {"samples" if name in UNITS["samples"] else "energy" for name in names}
        columns = {key: value for table in tables for key, value in run.columns(table).items()}
        return columns["t"], {name.replace("_", " "): columns[name] for name in names}

    title = with_unit(", ".join(names).replace("_", " "), units[names[0]])
    return _overlay(style.labelled(runs), style.axis(title), lines)


def restitution_traces(
    s: Scenario,
    impacts: Columns,
    surfaces: list[str],
    most: int,
    index: int | None = None,
    name: str = "",
) -> list[Spec]:
    """For each surface, its law and then the impacts on it. `index` gives them all one colour."""
    fastest = max(1.5, 1.1 * impacts["speed_in"].max(initial=0))
    cutoff = min(s.bounce_cutoff, fastest)
    speeds: Any = cutoff + (fastest - cutoff) * np.linspace(0, 1, 60) ** 3
    traces = []
    for role in surfaces:
        surface, (color, symbol) = getattr(s, role), _SURFACE_LOOKS[role]
        color = color if index is None else style.colour(index)
        label = f"{name}: {role}" if surfaces[1:] else name
        label = style.text(label if name else f"{role} ({surface.name})")
        law: Any = restitution_law(surface.e, surface.e_exponent, speeds)
        curve = style.line([0, cutoff, *speeds], [0, 0, *law], label, color, legendgroup=label)
        curve["line"]["width"] = 1.2
        here = impacts["surface"] == SURFACES.index(role)
        x, y = impacts["speed_in"][here], impacts["restitution"][here]
        rows = thinning.distinct(x, y, most)
        hits = style.dots(x[rows], y[rows], label, color, symbol, legendgroup=label)
        traces += [curve | {"showlegend": not len(rows)}, hits]
    return traces


def cutoff_band(cutoff: float, axis: str = "") -> Spec:
    place = {"x0": 0, "x1": cutoff, "xref": f"x{axis}", "y0": 0, "y1": 1, "yref": f"y{axis} domain"}
    return place | {
        "fillcolor": style.FAINT,
        "line": {"width": 0},
        "layer": "below",
        "type": "rect",
    }


def restitution_axes(**more: Any) -> tuple[Spec, Spec]:
    x = style.axis("approach speed (m/s)", rangemode="tozero", **more)
    return x, style.axis("restitution (out/in)", range=[-0.05, 1.05])


def restitution(runs: Runs) -> Spec:
    named, traces = style.labelled(runs), []
    for index, (name, run) in enumerate(named.items()):
        impacts, s = run.columns("impacts"), run.scenario
        surfaces = [SURFACES[code] for code in np.unique(impacts["surface"])]
        surfaces = surfaces or ["floor", "wall"][: 1 + bool(s.board.walls)]
        most = _POINTS_IN_ALL // (3 * len(named))
        own = (index, name) if len(named) > 1 else ()
        traces += restitution_traces(s, impacts, surfaces, most, *own)
    cutoff = max(run.scenario.bounce_cutoff for run in named.values())
    note = {"text": f"cutoff {cutoff:g} m/s", "x": cutoff, "y": 0.2, "xanchor": "left"}
    marks: Spec = {"shapes": [cutoff_band(cutoff)], "annotations": [note | {"showarrow": False}]}
    return style.figure(traces, *restitution_axes(), _title(named), **marks)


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
            left, right, bottom, top = np.transpose([bounds(f) for f in features])[:, :, None]
            x, y = left + (right - left) * outline[0], bottom + (top - bottom) * outline[1]
            traces.append(
                style.line(x.ravel(), y.ravel(), name, color, dash, fill="toself", fillcolor=fill)
            )
    for trace in traces:
        trace["line"]["width"] = 1
    return [trace | {"showlegend": False, "hoverinfo": "skip"} for trace in traces]


def path(runs: Runs) -> Spec:
    named = style.labelled(runs)
    board = next(iter(named.values())).scenario.board
    traces, title, most = _board_traces(board), _title(named), _POINTS_IN_ALL // len(named)
    scenery, radius = len(traces), max(run.scenario.ball.radius for run in named.values())
    for index, (name, run) in enumerate(named.items()):
        samples, impacts = run.columns("samples"), run.columns("impacts")
        scale = run.scenario.board.scale_to(board)
        if scale != 1:
            title = "Mazes grow with the ball. Paths are scaled to the first."
        hit_rows = thinning.distinct(impacts["x"], impacts["y"], most // 4)
        rows = np.union1d(*(thinning.extremes(samples[axis], most // 4) for axis in "xy"))
        # A bounce is a corner that falls between samples.
        order = np.concatenate([samples["t"][rows], impacts["t"][hit_rows]]).argsort(kind="stable")
        hits = [scale * impacts[axis][hit_rows] for axis in "xy"]
        x, y = (
            np.append(scale * samples[a][rows], h)[order] for a, h in zip("xy", hits, strict=True)
        )
        label, color = style.text(name), style.colour(index)
        traces.append(style.line(x, y, label, color, legendgroup=label))
        ends = style.dots(x[[0, -1]], y[[0, -1]], label, color, legendgroup=label, showlegend=False)
        ends["marker"] |= {"symbol": ["circle-open", "circle"], "size": 11}
        traces.append(ends | {"hovertext": ["start", run.outcome]})
        if len(named) == 1 and len(hit_rows):
            traces.append(style.dots(hits[0], hits[1], "impacts", style.ORANGE, "x-thin-open"))
    xaxis, yaxis = style.axis("x (m)"), style.axis("y (m)", scaleanchor="x")
    for key, axis in (("x", xaxis), ("y", yaxis)):
        if board.is_open_ground:
            visited = np.concatenate([trace[key] for trace in traces[scenery:]])
            low, high = visited.min(), visited.max()
            margin = 0.1 * (high - low) + 4 * radius
            axis["range"] = [float(low - margin), float(high + margin)]
        else:
            axis["constrain"] = "domain"
    return style.figure(traces, xaxis, yaxis, title, height=360 if board.is_open_ground else 520)
