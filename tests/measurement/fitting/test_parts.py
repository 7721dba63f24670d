"""A fit finds the part of a track that its experiment describes."""

import numpy as np
import pandas as pd
import pytest
from films import (
    BOUNCY,
    IDEAL,
    G,
    assert_right,
    bouncing,
    filmed,
    frames,
    on_slope,
    rolling_down,
    said,
    slowing,
)

import labphys as lp

pytestmark = pytest.mark.filterwarnings("ignore::labphys.MeasurementWarning")


def test_up_is_y_however_far_the_ball_is_thrown():
    t = frames(0.8)
    fit = lp.fit(filmed(t, x=4 * t, y=3 * t - G * t**2 / 2), BOUNCY, "drop")
    assert_right(fit, "gravity", G, 0.03)
    assert fit.warnings == []


@pytest.mark.parametrize(("up", "sign"), [("z", 1), ("y", 1), ("y", -1), ("x", -1)])
def test_up_is_found_in_three_dimensions(up, sign):
    t = frames(1.6)
    axes = {"x": 0.3 * t, "y": 2 * t, "z": -t} | {up: sign * bouncing(t, height=0.4)}
    assert_right(lp.fit(filmed(t, **axes), BOUNCY, "drop"), "floor.e", 0.75, 0.002)


def test_a_slope_in_three_dimensions():
    t = frames(1.2)
    flat = on_slope(t, rolling_down(t, 12), 12)
    fit = lp.fit(flat.assign(x=0.6 * flat.x, y=-0.8 * flat.x, z=flat.y), IDEAL, "slope")
    assert_right(fit, "ball.k", 0.5, 0.02)


def test_waiting_and_lying_still_are_left_out_named_and_drawn():
    t = frames(9)
    fit = lp.fit(filmed(t, y=bouncing(t - 3)), BOUNCY, "drop")
    assert_right(fit, "floor.e", 0.75, 0.001)
    assert fit.warnings == [] and 3 < fit.residuals.t.min() < 3.1 and fit.residuals.t.max() < 6.1
    assert "Left out t = 0 to 3" in repr(fit) and "at rest" in repr(fit)
    assert len(fit.left_out) + len(fit.residuals) == len(t)
    assert (fit.plot().data[-1].name, len(fit.plot().data[-1].x)) == ("left out", len(fit.left_out))


@pytest.mark.parametrize("recoil", [0, 0.3])
def test_an_end_stop_is_left_out(recoil):
    t = frames(1.6)
    distance = rolling_down(t.clip(0, 1.21), 12) - recoil * (t - 1.21).clip(0)
    fit = lp.fit(on_slope(t, distance, 12), IDEAL, "slope")
    assert_right(fit, "ball.k", 0.5, 0.015)
    assert fit.warnings == [] and fit.residuals.t.max() < 1.25


def test_a_push_is_left_out():
    t = frames(4, 60) - 0.8
    pushed = 0.7 / 0.3 * (t.clip(-0.3, 0) + 0.3) ** 2 / 2
    fit = lp.fit(filmed(t, x=pushed + slowing(t, 0.7, G * 0.02 / 1.4), y=0), IDEAL, "coast")
    assert_right(fit, "floor.b0", 0.02 * 0.0075, 1e-6)
    assert fit.warnings == [] and "as in a hand" in repr(fit)


@pytest.mark.parametrize("rows", [[5], [0], [20, 21], [7, 30, 59]])
def test_strays_are_left_out_and_named_by_their_line(rows):
    t = frames(2)
    track = filmed(t, y=bouncing(t))
    track.loc[rows, "y"] = -0.2
    fit = lp.fit(lp.read_track(track.to_csv(index=False).encode()), BOUNCY, "drop")
    assert_right(fit, "floor.e", 0.75, 0.001)
    assert set(t[rows].round(6)) <= set(fit.left_out.t.round(6)) and len(fit.left_out) < 5
    assert f" {rows[0] + 2} " in repr(fit).partition("eft out")[2]


def test_a_sliced_table_does_not_name_the_wrong_line():
    t = frames(2)
    track = filmed(t, y=bouncing(t) + 0.3 * (np.arange(60) == 30))
    fit = lp.fit(lp.read_track(track.to_csv(index=False).encode())[4:], BOUNCY, "drop")
    assert fit.warnings == ["Stray points were left out: t = 1 s."]


def test_a_ball_that_bounces_off_the_table():
    t, fall = frames(0.9, 60), np.sqrt(0.5 / G)
    y = np.where(t < fall, 0.25 - G * t**2 / 2, G * (t - fall) * (0.75 * fall - (t - fall) / 2))
    fit = lp.fit(filmed(t, y=y), BOUNCY, "drop")
    assert_right(fit, "floor.e", 0.75, 0.005)
    assert "falls past the floor" in repr(fit)


def test_a_ball_that_is_lifted_first_and_picked_up_afterwards():
    t = frames(8) - 1.5
    hand = 0.25 * (np.cos(np.pi * (t + 0.5).clip(-1, 0)) - np.cos(np.pi * (t - 4.5).clip(0, 1)))
    fit = lp.fit(filmed(t, y=bouncing(t) + hand), BOUNCY, "drop")
    assert_right(fit, "floor.e", 0.75, 0.001)


@pytest.mark.parametrize("floor", ["wood", "ice", "baize"])
@pytest.mark.parametrize("ball", ["steel", "cork"])
def test_a_slide_is_not_confused_with_the_roll_after_it(ball, floor):
    s = lp.Scenario(ball, floor, board=lp.boards.plane())
    track = lp.simulate(s, duration=2, start=lp.State(velocity=(2, 0))).samples[["t", "x"]][::4]
    fit = lp.fit(track, s.vary({"floor.mu_s": 1, "floor.mu_k": 1.5 * s.floor.mu_k}), "slide")
    assert fit.values["floor.mu_k"] == pytest.approx(s.floor.mu_k, rel=0.01) and not fit.warnings


def test_a_slide_with_no_sliding_in_it_says_so():
    t = frames(2)
    fit = lp.fit(filmed(t, x=slowing(t, 1, 0.2), y=0), lp.Scenario("steel", "baize"), "slide")
    assert "slide" in said(fit) and "floor.mu_k" in said(fit)


@pytest.mark.parametrize(("ball", "height"), [("table_tennis", 1), ("rubber", 2), ("steel", 1)])
def test_bounce_times_whose_ratio_changes_are_all_used(ball, height):
    s = lp.Scenario(ball, board=lp.boards.plane())
    times = lp.simulate(s, duration=20, start=lp.State((0, 0, height))).impacts[["t"]]
    fit = lp.fit(times, s.vary({"floor.e": 0.3}), "bounces")
    assert fit.values["floor.e"] == pytest.approx(s.floor.e, abs=1e-4) and not fit.warnings


def test_a_missed_early_bounce_leaves_the_later_ones():
    times = np.delete(np.cumsum(0.85 ** np.arange(14)), 2)
    fit = lp.fit(pd.DataFrame({"t": times}), BOUNCY, "bounces")
    assert fit.values["floor.e"] == pytest.approx(0.85, abs=1e-4)
    assert "first 2 bounce times were left out" in said(fit)
    assert list(fit.plot().data[-1].x) == [1, 2] and fit.plot().data[0].x[0] == 3
