"""The figure of Ball in Box, with the real engine beside it."""

from typing import Any

from ..runs.tables import Columns
from . import style, thinning

_SOLID = 0.4  # I/mR²


def figure(model: Columns, radius: float, real: Columns | None) -> style.Spec:
    """`real` holds columns of a run's samples."""

    def energy(speed_squared: Any, spin_squared: Any) -> Any:
        return 0.5 * speed_squared + 0.5 * _SOLID * radius**2 * spin_squared

    titles = "speed (m/s)", "spin (rad/s)", "wobble (mm)", "kinetic energy (J/kg)"
    speed, spin = model["speed"], model["spin"]
    values = [speed, spin, 1e3 * model["amplitude"], energy(speed**2, spin**2)]
    balls = [("Ball in Box", model["t"], values)]
    if real:
        turning = real["wx"] ** 2 + real["wy"] ** 2 + real["wz"] ** 2
        values = [real["speed"], real["wz"], 0 * real["t"], energy(real["speed"] ** 2, turning)]
        balls.append(("real engine", real["t"], values))

    traces, axes, span = [], {}, [model["t"][0], max(model["t"][-1], 2.0)]
    for panel, title in enumerate(titles):
        n = str(panel + 1) * (panel > 0)
        across, up = ([0, 0.42], [0.58, 1])[panel % 2], ([0.6, 1], [0, 0.4])[panel // 2]
        axes[f"xaxis{n}"] = style.axis(
            style.TIME, domain=across, anchor=f"y{n}", automargin=False, range=span
        )
        axes[f"yaxis{n}"] = style.axis(
            title, domain=up, anchor=f"x{n}", automargin=False, rangemode="tozero"
        )
        for index, (name, t, values) in enumerate(balls):
            rows = thinning.extremes(values[panel], 2000)
            line = style.line(t[rows], values[panel][rows], name, style.colour(index))
            legend = {"legendgroup": name, "showlegend": not panel}
            traces.append(line | legend | {"xaxis": f"x{n}", "yaxis": f"y{n}"})
    above = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    spec = style.figure(traces, {}, {}, height=400, legend=above)
    spec["layout"] |= axes | {"margin": {"l": 60, "r": 15, "t": 35, "b": 45}}
    return spec
