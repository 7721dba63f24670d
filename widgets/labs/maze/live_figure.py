"""The figure that follows play: energy held, energy lost, slip and restitution."""

from typing import Any

import numpy as np

from labphys.game.attempt import Attempt
from labphys.plot import runs, style
from labphys.runs.tables import LOSSES, energy_columns, impact_columns

_LEFT, _RIGHT, _TOP, _BOTTOM = [0, 0.42], [0.58, 1], [0.62, 1], [0, 0.38]


def _panel(number: str, x: style.Spec, y: style.Spec, across: Any, up: Any) -> style.Spec:
    # Fixed margins, because measuring the labels takes the browser longer than drawing them.
    return {
        f"xaxis{number}": x | {"domain": across, "anchor": f"y{number}", "automargin": False},
        f"yaxis{number}": y | {"domain": up, "anchor": f"x{number}", "automargin": False},
    }


def _into(number: str, traces: list[style.Spec]) -> list[style.Spec]:
    return [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in traces]


def _key(traces: list[style.Spec]) -> list[list[str]]:
    lines = [trace for trace in traces if "line" in trace]
    return [[trace["name"], trace["line"]["color"], trace["line"]["dash"]] for trace in lines]


def live_figure(attempt: Attempt) -> style.Spec:
    s, sketch = attempt.scenario, attempt.sketch
    energy, slip = energy_columns(sketch, s.ball), np.linalg.norm(sketch["slip"], axis=1)
    t, impacts = energy["t"], impact_columns(attempt.recent_impacts, s.ball)

    def lines(keys: list[str]) -> list[style.Spec]:
        looks = runs.ENERGY_LOOKS
        return [
            style.line(t, energy[k], k.removeprefix("loss_").replace("_", " "), *looks[k][1:])
            for k in keys
        ]

    def up_to(keys: list[str]) -> list[float]:
        least = min(0, *(energy[key].min() for key in keys))  # A floor may take energy back.
        return [
            1.05 * least,
            1.05 * max([1e-3 * s.ball.mass, *(energy[key].max() for key in keys)]),
        ]

    is_driven = bool(energy["drive_work"].any())
    held = ["translation", "rotation", *(["drive_work"] if is_driven else [])]
    lost = [f"loss_{loss}" for loss in LOSSES]
    # A loss under 1% of the largest would only crowd the legend.
    lost = [key for key in lost if energy[key][-1] > 0.01 * up_to(lost)[1]] or ["loss_rolling"]
    expected = ("floor", "wall") if s.board.walls else ("floor",)
    surfaces = [
        k for code, k in enumerate(s.surfaces) if k in expected or code in impacts["surface"]
    ]
    panels = {
        "": lines(held),
        "2": lines(lost),
        "3": [style.line(t, slip, "slip at the contact", style.RED)],
        "4": runs.restitution_traces(s, impacts, surfaces, 1000),
    }
    traces = [trace for number, own in panels.items() for trace in _into(number, own)]
    keys = {number: _key(own) for number, own in panels.items()}
    keys["4"].append([f"cutoff {s.bounce_cutoff:g} m/s", style.BAND, "band"])
    time = style.axis(style.TIME, range=[0, max(5.0, float(t[-1]))])
    slip_axis = style.axis("slip (m/s)", range=[0, max(0.05, 1.05 * slip.max())])
    held_axis = runs.joules("energy (J)" if is_driven else "kinetic energy (J)", range=up_to(held))
    figure = style.figure(traces, {}, {}, height=470, margin={"l": 70, "r": 10, "t": 50, "b": 45})
    figure["layout"] |= {
        **_panel("", time, held_axis, _LEFT, _TOP),
        **_panel("2", time, runs.joules("energy lost (J)", range=up_to(lost)), _RIGHT, _TOP),
        **_panel("3", time, slip_axis, _LEFT, _BOTTOM),
        **_panel("4", *runs.restitution_axes(), _RIGHT, _BOTTOM),
        "shapes": [runs.cutoff_band(s.bounce_cutoff, "4")],
        "showlegend": False,
        "meta": {"keys": keys},
    }
    return figure
