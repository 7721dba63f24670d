"""Figures of sweeps."""

import math
from typing import Any

import numpy as np
import pandas as pd

from .. import boards, checks
from ..checks import InputError
from ..engine.types import REGIMES
from ..runs.tables import with_unit
from ..simulation.scenario import Scenario, checked_scenario
from ..sweeps.sweep import MATERIALS, RESULTS, UNITS, sweep
from . import style
from .style import Spec

CONFOUNDED = "The maze grows with the ball, so a bigger ball has further to go."
_MOST_LINES = 24
_MOST_CELLS = 250_000


def _title(column: str) -> str:
    words = column if "." in column else column.replace("_", " ")
    return style.text(with_unit(words, UNITS.get(column)))


def _labels(table: pd.DataFrame, columns: list[str]) -> Any:
    def words(column: str, value: Any) -> str:
        return value.replace("_", " ") if isinstance(value, str) else f"{column} = {value:.6g}"

    rows = list(table[columns].itertuples(index=False, name=None))
    names = {row: style.text(", ".join(map(words, columns, row))) for row in set(rows)}
    return np.array([names[row] for row in rows], object)


def _settings(table: pd.DataFrame) -> list[str]:
    """The settings that tell rows apart. One that follows from earlier ones tells nothing more."""
    found: list[str] = []
    groups = 1
    for column in table.columns:
        if column in RESULTS or column not in (*UNITS, *MATERIALS, "tilt"):
            continue
        if (count := table.groupby([*found, column]).ngroups) > groups:
            found, groups = [*found, column], count
    return found


def compare(table: pd.DataFrame, value: str | None = None) -> Spec:
    checks.instance("The table", table, pd.DataFrame, "lp.sweep(…)")
    if table.empty or "outcome" not in table:
        raise InputError("compare needs the table from lp.sweep, with at least one row.")
    value = value or ("time" if table["time"].nunique() > 1 else "distance")
    value = checks.choice("column", value, table.select_dtypes("number").columns)
    settings = _settings(table)
    # Rows with the same settings, as in two sweeps joined, would be summed or hide each other.
    repeats = table.groupby(settings or ["ball"]).cumcount().to_numpy()
    if repeats.any():
        table, settings = (
            table.assign(repeat=[f"run {n + 1}" for n in repeats]),
            [*settings, "repeat"],
        )
    table = _without_false_finishes(table, value)
    numeric = [column for column in settings if table[column].dtype.kind in "fi"]
    scales = "case" in table and table["case"].iloc[0].board.ball_radius
    notes = [CONFOUNDED] if scales and table["radius"].nunique() > 1 else []
    if unfinished := int(table[value].isna().sum()):
        notes.append(f"{unfinished:,} of {len(table):,} runs missed the goal, and have no time.")
    title = "<br>".join(notes)
    if numeric and len(numeric) < 2 + (len(settings) > 2):
        return _lines(table, value, numeric[0], [c for c in settings if c != numeric[0]], title)
    if len(settings) >= 2:
        return _heat_map(table, value, settings, title)
    names = _labels(table, settings or ["ball"])
    bars = {"type": "bar", "x": names.tolist(), "y": table[value].to_numpy(float)}
    axes = style.axis("", type="category"), style.axis(_title(value), rangemode="tozero")
    figure = style.figure(
        [bars | {"marker": {"color": style.BLUE}}], *axes, title, showlegend=False
    )
    figure["layout"]["annotations"] = [
        {"x": place, "y": 0, "text": outcome, "yanchor": "bottom", "showarrow": False}
        for place, (outcome, missing) in enumerate(
            zip(table["outcome"], table[value].isna(), strict=True)
        )
        if missing
    ]
    return figure


def _without_false_finishes(table: pd.DataFrame, value: str) -> pd.DataFrame:
    """Where there is a goal to reach, the time of a fall or a timeout is no result."""
    reached = (table["outcome"] == "goal").to_numpy()
    races = reached.any() or any(case.board.goal for case in table.get("case", ()))
    return table.assign(time=table["time"].where(reached)) if value == "time" and races else table


def _lines(table: pd.DataFrame, value: str, x: str, others: list[str], title: str) -> Spec:
    groups = table.groupby(_labels(table, others), sort=False) if others else [("", table)]
    if len(groups) > _MOST_LINES:
        raise InputError(
            f"This would draw {len(groups)} lines. Filter the table, or fix one of {others}."
        )
    traces = []
    for index, (name, rows) in enumerate(groups):
        rows, dash = rows.sort_values(x), style.DASHES[index // len(style.PALETTE)]
        mode = "lines+markers" if len(rows) <= 40 else "lines"
        traces.append(
            style.line(rows[x], rows[value], str(name), style.colour(index), dash, mode=mode)
        )
    axes = style.axis(_title(x)), style.axis(_title(value))
    return style.figure(traces, *axes, title, showlegend=bool(others))


def _heat_map(table: pd.DataFrame, value: str, settings: list[str], title: str) -> Spec:
    axes, ticks, codes = [], [], []
    for columns in (settings[1:], settings[:1]):
        numeric = len(columns) == 1 and table[columns[0]].dtype.kind in "fi"
        code, names = pd.factorize(
            table[columns[0]].to_numpy() if numeric else _labels(table, columns), sort=numeric
        )
        axes.append(style.axis(_title(columns[0])) if numeric else style.axis("", type="category"))
        ticks.append(names.tolist())
        codes.append(code)
    shape = len(ticks[1]), len(ticks[0])
    if math.prod(shape) > _MOST_CELLS:
        raise InputError(f"This would draw {math.prod(shape):,} cells. Filter the table first.")
    z = np.full(shape, np.nan, np.float32)
    z[codes[1], codes[0]] = table[value]
    trace = {"type": "heatmap", "x": ticks[0], "y": ticks[1], "z": z, "colorscale": "Cividis"}
    trace["colorbar"] = {"title": {"text": _title(value), "side": "right"}, "thickness": 12}
    if z.size <= 100:
        words, figures = np.full(shape, "", object), table[value].map("{:.3g}".format)
        words[codes[1], codes[0]] = np.where(table[value].isna(), table["outcome"], figures)
        trace |= {"text": words.tolist(), "texttemplate": "%{text}", "xgap": 2, "ygap": 2}
    return style.figure([trace], axes[0], axes[1], title, showlegend=False)


def regimes(s: Scenario, steepest: float = 45.0, most_friction: float = 0.3) -> Spec:
    s = checked_scenario(s).vary({"board": boards.plane()})
    degrees = np.linspace(0, checks.number("steepest", steepest, 0.01, 89, "degrees"), 61)
    frictions = np.linspace(0, checks.number("most_friction", most_friction, 0.001, 10), 41)
    kinetic = s.floor.mu_k / s.floor.mu_s if s.floor.mu_s else 1.0
    floors = [s.vary({"floor.mu_s": mu, "floor.mu_k": kinetic * mu}) for mu in frictions]
    table = sweep(
        floors, {"tilt": [(angle, 0) for angle in degrees]}, duration=0.25, progress=False
    )
    z = table["final_regime"].map(REGIMES.index).to_numpy(np.float32).reshape(len(frictions), -1)

    colours = style.GREY, style.SKY, style.ORANGE
    scale = [[(index + end) / 3, colour] for index, colour in enumerate(colours) for end in (0, 1)]
    cells = {"type": "heatmap", "x": degrees, "y": frictions, "z": z, "zmin": -0.5, "zmax": 2.5}
    key = {"tickvals": [0, 1, 2], "ticktext": REGIMES[:3], "thickness": 12, "len": 0.5}
    slopes, holding = np.tan(np.radians(degrees)), s.floor.b0 / s.ball.radius
    needed = (s.ball.k * slopes + np.minimum(holding, slopes)) / (1 + s.ball.k)
    law = "μs = (k tan θ + b₀/R)/(1 + k)" if holding else "μs = k tan θ/(1 + k)"
    theory = style.line(degrees, needed, law, "#000000", "dash")
    axes = style.axis("tilt (degrees)"), style.axis("static friction μs", range=[0, most_friction])
    traces = [cells | {"colorscale": scale, "colorbar": key, "hoverinfo": "x+y"}, theory]
    return style.figure(traces, *axes, style.text(f"{s.label}, let go from rest"))
