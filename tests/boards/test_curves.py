import json
import math

import numpy as np
import pytest
from pytest import approx

import labphys as lp

LINE = lp.Curve([(0.1, 0.2), (0.4, 0.0)])
CARPET = lp.Material("carpet", like="baize", mu_s=0.5)


def test_an_arc_runs_either_way_and_ends_exactly_on_the_axes():
    arc = lp.Curve.arc(center=(0.5, 0.2), radius=0.2, start=180, end=270)
    back = lp.Curve.arc(center=(0.5, 0.2), radius=0.2, start=270, end=180)
    assert (arc.start, arc.end) == (back.end, back.start) == ((0.3, 0.2), (0.5, 0.0))
    assert np.hypot(*(arc.polyline - (0.5, 0.2)).T) == approx(0.2)
    assert (arc.polyline == back.polyline[::-1]).all()


def test_a_smooth_curve_follows_what_its_points_lie_on():
    x = np.linspace(0, 1, 21)
    points = lp.Curve.smooth(np.column_stack([x, 0.1 * np.sin(6 * x)])).polyline
    assert len(points) > 21 and points[:, 1] == approx(0.1 * np.sin(6 * points[:, 0]), abs=2e-5)


def test_a_smooth_curve_takes_its_directions_and_closes_without_a_corner():
    def directions(curve):
        first, last = curve.parts[0].cubics[[0, -1]] @ (1, 1j)
        return np.angle([first[1], last @ (0, 1, 2, 3)], deg=True)

    assert directions(lp.Curve.smooth([(0, 1), (1, 0)], start=-70, end=0)) == approx([-70, 0])
    start, end = directions(lp.Curve.smooth([(0, 0), (1, 0), (1, 2), (0, 1), (0, 0)]))
    assert start == approx(end)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: lp.Curve([(0, 0), (1, math.nan)]), r"points\[1\]\[1\] is nan"),
        (lambda: lp.Curve.smooth([(0, 0), (1, 1), (1, 1)]), r"points\[2\] repeats"),
        (lambda: lp.Curve([(0, 0)]), "from 2 to 10,000 points"),
        (lambda: lp.Curve(np.zeros((10**6, 2))), "from 2 to 10,000 points"),
        (lambda: lp.Curve([(0, 0, 0), (1, 1, 1)]), r"points\[0\] must be 2 numbers"),
        (lambda: LINE + lp.Curve([(0.401, 0), (1, 0)]), "Part 1 .* part 2 .* gap of 0.001 m"),
        (lambda: lp.Curve.arc((0, 0), 1, 90, 90), "starts and ends"),
        (lambda: lp.Extruded(LINE), r"Give y="),
        (lambda: lp.Extruded(lp.Curve.arc((0, 0), 1, 0, 360), y=(0, 1)), "under the floor"),
        (lambda: lp.Revolved(lp.Curve([(-0.1, 0), (1, 1)]), (0, 0)), "crosses its axis"),
        (lambda: lp.Patch((0, 1), (0, 1), "iec"), "Did you mean 'ice'"),
        (lambda: lp.Board((1, 1), shapes=[LINE]), r"shapes\[0\] must be one of"),
        (lambda: lp.Board((0.3, 1), shapes=[lp.Extruded(LINE, y=(0, 1))]), r"shapes\[0\] reaches"),
        (
            lambda: lp.Board((1, 1), shapes=[lp.Fence(LINE)], start=(0.25, 0.1)),
            r"inside shapes\[0\]",
        ),
        (lambda: lp.Board((1, 1), shapes=2001 * [lp.Fence(LINE)]), "limit is 2,000"),
        (
            lambda: lp.Board(
                (1, 1), shapes=[lp.Fence(LINE, material=m) for m in (CARPET, lp.Material("carpet"))]
            ),
            r"shapes\[1\] has another material called 'carpet'",
        ),
    ],
)
def test_errors_name_the_entry(make, words):
    with pytest.raises(lp.InputError, match=words):
        make()


def test_every_kind_survives_a_board_file_and_a_run_file():
    bend = lp.Curve.arc((0.4, 0.1), 0.1, 270, 360)
    curve = LINE + bend + lp.Curve.smooth([bend.end, (0.45, 0.2), (0.42, 0.21)], start=90)
    shapes = [
        lp.Extruded(curve, x=(0.1, 0.2), material=CARPET),
        lp.Revolved(LINE, (1.5, 1.5)),
        lp.Fence(LINE, 0.03, 0.002, "bumper"),
        lp.Patch((1, 2), (0, 0.5), "ice", (0.2, 0)),
        lp.Turntable((0.5, 1.5), 0.3, -4),
        lp.Hole((1, 1), 0.02, "bumper"),
    ]
    board = lp.Board(
        (2, 2), shapes=shapes, start=(1.2, 0.2), setup=lp.Setup((1, 0), 0.1, spin="rolling")
    )
    board.save("board.json")
    assert lp.load_board("board.json") == board and len(board.holes) == 1
    run = lp.simulate(lp.Scenario("rubber", board=board).without("rolling"))
    run.save("run.labphys")
    loaded = lp.load("run.labphys")
    assert loaded.scenario == run.scenario and loaded.replay().samples.equals(run.samples)


def test_a_typed_file_in_centimetres():
    shapes = [
        {"kind": "Fence", "curve": [[10, 10], [20, 10]], "height": 2, "thickness": 0.4},
        {"kind": "patch", "x": [0, 9], "y": [0, 9], "velocity": [30, 0], "material": "Ice"},
        {"kind": "turntable", "center": [30, 20], "radius": 5, "spin": 3},
    ]
    document = {"unit": 0.01, "size": [40, 30], "shapes": shapes}
    fence, belt, turntable = lp.load_board(json.dumps(document).encode()).shapes
    assert (fence.curve.end, belt.velocity, belt.material, turntable.spin) == (
        (0.2, 0.1),
        (0.3, 0),
        "ice",
        3,
    )
    shapes[0]["curve"][1] = [10, 10]
    with pytest.raises(lp.InputError, match=r"shapes\[0\].curve: .*points\[1\] repeats"):
        lp.load_board(json.dumps(document).encode())
