"""The figure of a fit."""

import pandas as pd

from . import style, thinning

_POINTS = 20_000
_SYMBOLS = {"y": "diamond", "z": "triangle-up", "arc": "square"}


def figure(residuals: pd.DataFrame, left_out: pd.DataFrame) -> style.Spec:
    """Bounce times go against their number. Among positions, only their misses are shown."""
    times = residuals["axis"] == "t"
    timed, groups, traces = times.all(), residuals.groupby(["track", "axis"]), []
    if timed:
        both = pd.concat([residuals, left_out], keys=["used", "unused"])
        numbers = both.groupby("track")["t"].rank()
        residuals = residuals.assign(t=numbers["used"])
        left_out = left_out.assign(t=numbers.get("unused"))
        groups = residuals.groupby(["track", "axis"])
    for index, ((track, axis), rows) in enumerate(groups):
        rows = rows.iloc[thinning.extremes(rows["residual"].to_numpy(), _POINTS // len(groups))]
        name = f"track {track}: " * (residuals["track"].nunique() > 1) + f"{axis}"
        name += " (held out)" * bool(rows["held_out"].iloc[0])
        color, symbol = style.colour(index), _SYMBOLS.get(str(axis), "circle") + "-open"
        x, shown = rows["t"], timed or axis != "t"
        quiet: style.Spec = {"legendgroup": name, "showlegend": not shown}
        if shown:
            traces.append(style.dots(x, rows["data"], name, color, symbol, legendgroup=name))
            traces.append(style.line(x, rows["model"], "model", color, **quiet))
        misses = 1e3 * rows["residual"]
        traces.append(style.dots(x, misses, name, color, symbol, yaxis="y2", **quiet))
    rows = left_out[(left_out["axis"] == "t") == timed]
    if len(rows):
        rows = rows.iloc[thinning.extremes(rows["data"].to_numpy(), _POINTS // 4)]
        why = rows["reason"].tolist()
        traces.append(style.dots(rows["t"], rows["data"], "left out", style.GREY, "x", text=why))
    unit = "ms" if timed else "mm or ms" if times.any() else "mm"
    return style.figure(
        traces,
        style.axis("bounce" if timed else style.TIME, anchor="y2"),
        style.axis("time (s)" if timed else "position (m)", domain=[0.34, 1]),
        "Points are measured, and lines are the fitted model",
        yaxis2=style.axis(f"miss ({unit})", domain=[0, 0.26]),
        height=440,
    )
