"""A ball that meets several surfaces at once: edges, narrow holes, wedges and corners."""

import math

import numpy as np
import pytest
from pytest import approx
from results import agrees, within
from scenes import BALLS, G, box, end, energy_scale, frictionless, law_of_restitution

import labphys as lp
from labphys.simulation import session

X, Y, TOP = 0.37, 0.41, 0.1


def over_opening(ball, kind, share):
    """A hole, or a slot between two walls, whose width is this share of the ball's."""
    s = lp.Scenario(ball)
    half = share * s.ball.radius
    if kind == "hole":
        board, top = lp.Board((1, 1), holes=[lp.Hole((X, Y), half)], start=(0.9, 0.9)), 0
    else:
        walls = [lp.Wall(x, (0, 1), TOP) for x in ((0.2, X - half), (X + half, 0.6))]
        board, top = lp.Board((1, 1), walls, start=(0.9, 0.9)), TOP
    return s.vary({"board": board}), top + s.ball.radius * math.sqrt(1 - share**2)


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize("kind", ["hole", "slot"])
@pytest.mark.parametrize("share", [1 / 3, 0.7, 0.95])
def test_a_centred_drop_goes_straight_up_until_it_rests(ball, kind, share):
    s, seat = over_opening(ball, kind, share)
    run = lp.simulate(s.without("air"), start=lp.State((X, Y, seat + 0.1)), duration=20)
    aside = run.samples[["vx", "vy", "wx", "wy", "wz"]] * [1, 1, *3 * [s.ball.radius]]
    within("A centred drop on two edges or a narrow hole goes straight up", aside, 1e-9, "m/s")
    approach = math.sqrt(2 * G * 0.1 * (1 - share**2))
    assert run.impacts.restitution[0] == approx(law_of_restitution(s.wall, approach), rel=1e-5)
    assert (end(run).regime, end(run).z) == ("rest", approx(seat, abs=1e-7))


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize("spin", [0, 1, -3])
def test_a_hit_along_a_corners_diagonal_comes_back_along_it(ball, spin):
    s = lp.Scenario(ball, wall="bumper", board=box()).without("air")
    start = lp.State((0.44, 0.44, 0.5), (2, 2, 0), spin * np.array([-2, 2, 0]) / s.ball.radius)
    run = lp.simulate(s, start=start, duration=0.04)
    rebound = -2 * law_of_restitution(s.wall, 2)
    agrees("A hit on both walls of a corner gives e(v)", end(run)[["vx", "vy"]], rebound, 1e-9)
    assert end(run).wx == approx(-end(run).wy) and end(run).wz == approx(0, abs=1e-9)


def test_surfaces_that_are_hit_together_keep_their_own_restitution():
    s = frictionless(lp.Scenario(wall="bumper", board=box())).without("air")
    start = lp.State((0.4825, 0.2, 0.0075), (1, 0, -1))
    hits = lp.simulate(s, start=start, duration=0.01).impacts
    assert list(hits.restitution) == approx([s.floor.e, s.wall.e])


@pytest.mark.parametrize("seed", range(20))
def test_an_elastic_shared_bounce_adds_no_energy(seed):
    chance = np.random.default_rng(seed)
    s, seat = over_opening("rubber", ["hole", "slot"][seed % 2], chance.uniform(0.2, 0.99))
    s = s.ideal().vary({"wall.e_t": 1, "rim.e_t": 1})
    start = lp.State((X, Y, seat), (0, 0, -1), chance.normal(0, 200, 3))
    run = lp.simulate(s, start=start, duration=0.005)
    assert len(run.impacts) >= 2
    assert abs(run.energy.residual).max() < 1e-9 * energy_scale(run)


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize("kind", ["hole", "slot"])
@pytest.mark.parametrize("too_narrow", [1e-5, 1e-4, 1e-2])
@pytest.mark.parametrize("offset", [0, 0.01])
def test_a_wedged_ball_rests(ball, kind, too_narrow, offset):
    s, seat = over_opening(ball, kind, 1 - too_narrow)
    start = lp.State((X + offset * s.ball.radius, Y, seat + s.ball.radius))
    run = lp.simulate(s, start=start, duration=5)
    assert set(run.samples.query("t > 4").regime) == {"rest"}
    assert end(run).z == approx(seat, abs=s.ball.radius / 1000)
    assert abs(run.energy.residual).max() < 1e-3 * energy_scale(run)


@pytest.mark.parametrize("tilt", [(1.2, -2), (2, -1.2), (0.5, -1)])
def test_a_gently_pressed_ball_rests_in_a_corner_with_its_weight_on_the_floor(tilt):
    s = lp.Scenario("table_tennis", "ice", "bumper")
    late = lp.simulate(s, tilt, 40).samples.query("t > 35")
    assert set(late.regime) == {"rest"}
    assert late.normal_force.to_numpy() == approx(s.ball.mass * G, rel=0.03)


def test_costly_steps_give_python_its_turn_sooner(monkeypatch):
    """Ctrl-C can only act between the engine's turns."""
    turns, advance = [], session.advance
    monkeypatch.setattr(session, "advance", lambda *given: turns.append(1) or advance(*given))
    layers = [lp.Wall((0.5, 0.6), (0, 9), 0.1 + n / 1000) for n in range(100)]
    s = lp.Scenario(board=lp.Board((1, 9), layers, start=(0.4925, 0.1)))
    lp.simulate(s, (10, 5), 1)
    assert len(turns) > 10
