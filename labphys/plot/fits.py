"""The figure of a fit."""

import pandas as pd

from . import style, thinning

_POINTS = 20_000
_SYMBOLS = {"y": "diamond", "arc": "square"}


def figure(residuals: pd.DataFrame) -> style.Spec:
    timed = residuals["axis"].iloc[0] == "t"
    groups, traces = residuals.groupby(["track", "axis"]), []
    for index, ((track, axis), rows) in enumerate(groups):
        rows = rows.iloc[thinning.extremes(rows["residual"].to_numpy(), _POINTS // len(groups))]
        x = range(1, len(rows) + 1) if timed else rows["t"]
        name = f"track {track}: " * (residuals["track"].nunique() > 1) + f"{axis}"
        name += " (held out)" * bool(rows["held_out"].iloc[0])
        color, symbol = style.colour(index), _SYMBOLS.get(str(axis), "circle") + "-open"
        quiet: style.Spec = {"legendgroup": name, "showlegend": False}
        traces += [
            style.dots(x, rows["data"], name, color, symbol, legendgroup=name),
            style.line(x, rows["model"], "model", color, **quiet),
            style.dots(x, 1e3 * rows["residual"], name, color, symbol, yaxis="y2", **quiet),
        ]
    return style.figure(
        traces,
        style.axis("bounce" if timed else style.TIME, anchor="y2"),
        style.axis("time (s)" if timed else "position (m)", domain=[0.34, 1]),
        "Points are measured, and lines are the fitted model",
        yaxis2=style.axis("miss (ms)" if timed else "miss (mm)", domain=[0, 0.26]),
        height=440,
    )
