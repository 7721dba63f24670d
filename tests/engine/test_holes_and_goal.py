import math

import pytest
from pytest import approx
from scenes import G, deepest_overlap, end, energy_scale

import labphys as lp

ONE_HOLE = lp.Board((20, 1), holes=[lp.Hole((0.2, 0.5), 0.016)])
CAPTURE_SPEED = (2 * 0.016 - 0.0075) * math.sqrt(G / (2 * 0.0075))


def roll_at_hole(s, speed):
    return lp.simulate(s, start=lp.State((0.16, 0.5), (speed, 0), "rolling"), duration=2)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.6, 0.8, 0.9, 1.0])
def test_a_slow_ball_is_captured(share):
    run = roll_at_hole(lp.Scenario(board=ONE_HOLE), share * CAPTURE_SPEED)
    assert run.outcome == "hole"
    assert -0.0075 * 1.2 < end(run).z < -0.0075


@pytest.mark.parametrize("share", [2.5, 3, 4, 5])
def test_a_fast_ball_skips_the_hole(share):
    run = roll_at_hole(lp.Scenario(board=ONE_HOLE), share * CAPTURE_SPEED)
    assert run.outcome == "timeout" and end(run).x > 0.3
    assert run.impacts.surface[0] == "rim"


def test_rims_are_hardwood_whatever_the_walls_are():
    runs = [roll_at_hole(lp.Scenario(wall=w, board=ONE_HOLE), 0.7) for w in ("hardwood", "bumper")]
    assert runs[0].samples.equals(runs[1].samples)


@pytest.mark.parametrize("aim", [0, 1e-5, 0.004])
def test_a_ball_too_big_for_a_hole_sits_in_it(aim):
    s = lp.Scenario("billiard", "baize", board=ONE_HOLE)
    run = lp.simulate(s, start=lp.State((0.18, 0.5 + aim), (0.04, 0), "rolling"), duration=30)
    last = end(run)
    assert [last.x, last.y, last.z] == approx([0.2, 0.5, (0.028575**2 - 0.016**2) ** 0.5], abs=1e-5)
    assert last.regime == "rest"
    assert abs(run.energy.residual).max() < 1e-3 * energy_scale(run)
    assert deepest_overlap(run) < 0.028575 / 1000


@pytest.mark.parametrize("tilt", [(5, 0), (-5, 0), (0, 5), (0, -5)])
def test_falling_off_each_edge(tilt):
    run = lp.simulate(lp.Scenario(board=lp.Board((0.2, 0.2))), tilt=tilt)
    assert run.outcome == "edge"
    assert max(abs(end(run).x - 0.1), abs(end(run).y - 0.1)) == approx(0.1075, abs=0.0015)


def test_a_ball_that_tips_over_an_edge_leaves_it_at_the_textbook_angle():
    s = lp.Scenario(board=lp.Board((0.2, 0.2))).ideal().vary({"rim.mu_s": 10, "rim.mu_k": 10})
    start = lp.State((0.1999, 0.1), (0.001, 0), "rolling")
    samples = lp.simulate(s.resized(0.5), start=start, duration=10).samples
    last_touch = samples[samples.normal_force > 0].iloc[-1]
    assert last_touch.normal_z == approx(10 / 17, abs=0.02)


RING = lp.Board((1, 1), goal=lp.Goal((0.5, 0.5), 0.025))


def test_the_goal_takes_three_seconds():
    run = lp.simulate(lp.Scenario(board=RING))
    assert (run.outcome, run.duration, len(run.samples)) == ("goal", 3, 721)


def test_the_whole_ball_must_be_in_the_ring():
    s = lp.Scenario(board=RING)
    assert lp.simulate(s, start=lp.State((0.5174, 0.5))).outcome == "goal"
    assert lp.simulate(s, start=lp.State((0.5176, 0.5))).outcome == "timeout"


def test_the_dwell_waits_for_the_last_hop():
    run = lp.simulate(lp.Scenario(board=RING), start=lp.State((0.5, 0.5, 0.1)))
    assert run.duration == approx(run.impacts.t.iloc[-1] + 3, abs=1 / 960)


def test_the_dwell_waits_for_the_ball_to_slow():
    s = lp.Scenario("billiard", "baize", board=lp.Board((9, 9), goal=lp.Goal((4.5, 4.5), 3)))
    run = lp.simulate(s.without("air"), start=lp.State(velocity=(0.2, 0), spin="rolling"))
    assert run.duration == approx((0.2 - 0.08) / (0.01 * G) + 3, abs=2 / 960)


def test_leaving_the_ring_starts_the_dwell_again():
    start = lp.State((0.485, 0.5), (0.015, 0), "rolling")
    assert lp.simulate(lp.Scenario(board=RING).ideal(), start=start).outcome == "timeout"
