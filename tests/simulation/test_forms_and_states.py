import math

import numpy as np
import pytest
from pytest import approx

import labphys as lp

PLANE = lp.boards.plane()


@pytest.mark.parametrize(("form", "k"), [("hoop", 1), ("disc", 0.5), ("cylinder", 0.5)])
@pytest.mark.parametrize("tilt", [(10, 0), (6, -8)])
def test_a_race_down_any_straight_slope(form, k, tilt):
    for ball in (form, lp.Ball("mine", 0.1, 1, form=form)):
        run = lp.simulate(lp.Scenario(ball, board=PLANE).ideal(), tilt, 1)
        assert run.samples.speed.iloc[-1] == approx(9.81 * math.sin(math.radians(10)) / (1 + k))


@pytest.mark.parametrize(
    "use",
    [
        lambda s: lp.simulate(s, (5, 0), 1, lp.State(velocity=(0, 0.5), spin="rolling")),
        lambda s: lp.simulate(s, duration=0.1, start=lp.State(spin=(0, 0, 50))),
        lambda s: lp.sweep(s, tilt=240 * [(5, 0)] + 240 * [(-5, 0)] + 240 * [(0, 5)]),
        lambda s: lp.simulate(s.vary({"board": lp.boards.maze()}), (1, 0), 0.1),
        lambda s: lp.simulate(s.vary({"board": lp.boards.groove()})),
        lambda s: lp.simulate(s.vary({"board": lp.boards.rails()})),
        lp.Game,
    ],
)
def test_a_hoop_is_never_steered(use):
    with pytest.raises(lp.InputError, match="one upright plane"):
        use(lp.Scenario("hoop", board=PLANE))


def test_a_run_goes_on_from_the_end_of_another():
    s = lp.Scenario("rubber")
    whole, half = (lp.simulate(s, (9, -4), seconds) for seconds in (2, 1))
    rest = lp.simulate(s, (9, -4), 1, half.end)
    assert rest.end.position == approx(whole.end.position, abs=1e-6)


def test_a_states_vectors_multiply_and_still_compare_as_tuples():
    seen = []
    start = lp.State((1, 2), (0.5, 0.25), "rolling")
    lp.simulate(
        lp.Scenario(board=PLANE), lambda t, state: seen.append(state) or (0, 0), 0.001, start
    )
    (state,) = seen
    assert 60 * state.velocity[:2] == (30, 15) == tuple(np.float64(60) * state.velocity[:2])
    assert -2 * (state.position[:2] - (1, 1)) - state.velocity[:2] / 0.5 == (-1, -2.5)
    assert (1, 1) - state.position[:2] == (0, -1) and state.velocity @ state.velocity == 0.3125


def test_a_sweep_over_starts_gives_where_each_ends():
    starts = [lp.State((1, 2), (speed, 0), "rolling") for speed in (0.1, 0.2, 0.4)]
    table = lp.sweep(lp.Scenario(board=PLANE).ideal(), {"start": starts}, duration=2)
    assert list(table.filter(like="start_")) == ["start_vx"]
    assert list(table.final_x) == approx(list(1 + 2 * table.start_vx)) and set(table.final_y) == {2}
    assert list(lp.plot.compare(table, "final_x").data[0].x) == approx([0.1, 0.2, 0.4])
    assert lp.rerun(table.iloc[2]).start == starts[2]


def test_each_board_of_a_sweep_brings_its_own_setup():
    boards = [
        lp.Board((9, 9), setup=lp.Setup(duration=n, velocity=(0.1, 0), spin="rolling"))
        for n in (1, 2)
    ]
    s = lp.Scenario().ideal()
    assert list(lp.sweep(s, {"board": boards}).distance) == approx([0.1, 0.2])
    assert list(lp.sweep(s, {"board": boards}, duration=3).distance) == approx([0.3, 0.3])
