import numpy as np
import pytest
from results import within
from scenes import on_plane

import labphys as lp

OVAL = lp.Board((0.4, 0.4), bumps=[lp.Bump((0.2, 0.2), (0.1, 0.06), -0.008)])
X = np.linspace(0, 0.4, 9)
VALLEY = lp.Curve.smooth(np.column_stack([X, 0.01 + (X - 0.2) ** 2 + 2 * (X - 0.2) ** 3]))
BOWL = lp.Curve.arc((0, 0.15), 0.15, 270, 360)


def on(shape):
    return lp.Scenario("rubber", board=lp.Board((0.4, 0.4), shapes=[shape]))


SMOOTH = {
    "spline": (on(lp.Extruded(VALLEY, y=(0, 0.4))).ideal(), (0, 1), lp.State((0.33, 0.1))),
    "bowl": (on(lp.Revolved(BOWL, (0.2, 0.2))), (0, 0), lp.State((0.25, 0.2), (0, 0.2), "rolling")),
    "turntable": (
        on(lp.Turntable((0.2, 0.2), 0.2, 15)),
        (1, 0),
        lp.State((0.25, 0.2), spin="rolling"),
    ),
    "oval dip": (
        lp.Scenario(board=OVAL).ideal(),
        (0, 0),
        lp.State((0.23, 0.21), (0, 0.1), "rolling"),
    ),
    "curved roll": (on_plane("rubber", "baize"), (8, 0), lp.State(None, (0, 1), "rolling")),
    "curved slide": (on_plane("cork", "ice"), (25, 0), lp.State(None, (0, 2), (300, 0, 0))),
    "sand": (on_plane("rubber", "sand"), (20, 0), lp.State(None, (0, 0.8), "rolling")),
    "flight": (on_plane("table_tennis"), (0, 0), lp.State((0, 0, 9), (8, 0, 3))),
}


@pytest.mark.parametrize("case", SMOOTH)
def test_halving_the_step_quarters_the_error(case):
    s, tilt, start = SMOOTH[case]
    paths = [
        lp.simulate(s, tilt, 0.8, start, substeps).samples[["x", "y", "z"]].to_numpy()
        for substeps in (2, 4, 8, 16)
    ]
    changes = abs(np.diff(paths, axis=0)).max(axis=(1, 2))
    orders = np.log2(changes[:-1] / changes[1:])
    within(f"Second order, for 2 to 16 steps a tick: {case}", orders - 2, 0.15, "of the order")
