"""The figure that follows play: energy, slip and restitution."""

import numpy as np

from labphys.attempt import Attempt
from labphys.plot import runs, style
from labphys.tables import energy_columns, impact_columns, sample_columns


def live_figure(attempt: Attempt) -> style.Spec:
    s, sketch = attempt.scenario, attempt.sketch
    energy, samples = energy_columns(sketch, s.ball), sample_columns(sketch, s.ball)
    t = energy["t"]
    shown = [k for k in runs.ENERGY_LOOKS if k in ("translation", "rotation") or k.startswith("loss")]
    traces = [style.line(t, energy[k], *runs.ENERGY_LOOKS[k]) for k in shown if energy[k].any() or "loss" not in k]
    second = {"xaxis": "x2", "yaxis": "y2", "showlegend": False}
    traces.append(style.line(t, samples["slip"], "slip", style.RED, **second))

    impacts = impact_columns(attempt.recent_impacts, s.ball)
    surfaces = ["floor"] + ["wall"] * bool(s.board.walls) + ["rim"] * bool((impacts["surface"] == 2).any())
    third = {"xaxis": "x3", "yaxis": "y3", "legend": "legend2"}
    traces += [trace | third for trace in runs.restitution_traces(s, impacts, surfaces, 1000)]

    span = [0, max(5.0, float(t[-1]))]
    most = max(float(np.max([energy[key] for key in shown])), 1e-3 * s.ball.mass)
    speed_axis, restitution_axis = runs.restitution_axes(anchor="y3", domain=[0.58, 1])
    legend = {"orientation": "h", "font": {"size": 11}, "yanchor": "bottom"}
    figure = style.figure(
        traces,
        style.axis(style.TIME, range=span),
        runs.joules(domain=[0.62, 1], range=[0, 1.05 * most]),
        xaxis2=style.axis(style.TIME, range=span, anchor="y2", domain=[0, 0.43]),
        yaxis2=style.axis("slip (m/s)", anchor="x2", domain=[0, 0.38], range=[0, max(0.05, 1.05 * samples["slip"].max())]),
        xaxis3=speed_axis,
        yaxis3=restitution_axis | {"anchor": "x3", "domain": [0, 0.38]},
        legend=legend | {"x": 0, "y": 1.01},
        legend2=legend | {"x": 1, "xanchor": "right", "y": 0.39},
        margin={"l": 70, "r": 10, "t": 50, "b": 45},
        height=440,
        **runs.cutoff_marks(s.bounce_cutoff, "3"),
    )
    for name, axis in figure["layout"].items():
        if "axis" in name:
            axis["automargin"] = False  # Measuring the labels takes longer than drawing.
    return figure
