import math

import numpy as np
import pytest
from pytest import approx
from results import agrees
from scenes import BALLS, G, box, end, frictionless, law_of_restitution, on_plane

import labphys as lp

SPEEDS = [0.1, 0.37, 1, 4.4, 20]


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("phase", [0, 0.01, 0.5, 0.99])
@pytest.mark.parametrize("ball", ["steel", "rubber"])
def test_drop(ball, speed, phase):
    s, when = on_plane(ball).without("air"), (4 + phase) / 960
    launch = speed - G * when
    start = lp.State((0, 0, 0.0075 + launch * when + G * when**2 / 2), (0, 0, -launch))
    run = lp.simulate(s, start=start, duration=when + 0.004)
    hit, e = run.impacts.iloc[0], law_of_restitution(s.floor, speed)
    claim = "A drop at 0.1 to 20 m/s gives e(v), wherever in a step it lands"
    agrees(claim, [hit.t, hit.speed_in, hit.restitution], [when, speed, e], 1e-6)
    assert end(run).vz == approx(e * speed - G * 0.004, rel=1e-6)
    assert run.energy.loss_impact.iloc[-1] == approx(s.ball.mass * speed**2 * (1 - e * e) / 2)


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("phase", [0, 0.3, 0.99])
@pytest.mark.parametrize(("ball", "wall"), [("steel", "hardwood"), ("billiard", "bumper")])
def test_wall_bounce(ball, wall, speed, phase):
    s = frictionless(lp.Scenario(ball, wall=wall, board=lp.boards.single_wall()))
    s, when = s.without("air", "rolling"), (3 + phase) / 960
    start = lp.State((1.5 - s.ball.radius - speed * when, 1), (speed, 0))
    run = lp.simulate(s, start=start, duration=0.02)
    rebound = speed * (0.98 if ball == "billiard" else law_of_restitution(s.wall, speed))
    assert list(run.impacts.surface) == ["wall"]
    agrees("A wall at 0.1 to 20 m/s gives e(v)", end(run).vx, -rebound, 1e-6)
    assert end(run).x == approx(1.5 - s.ball.radius - rebound * (0.02 - when), abs=1e-7)


@pytest.mark.parametrize(("speed", "e"), [(0.079, 0.55), (2, 0)])
def test_no_bounce_below_the_cutoff_or_with_zero_restitution(speed, e):
    start = lp.State((0, 0, 0.0075), (0, 0, -speed))
    run = lp.simulate(on_plane().vary({"floor.e": e}), start=start, duration=0.1)
    assert list(run.impacts.restitution) == [0]
    assert run.samples.z.to_numpy() == approx(0.0075, abs=1e-12)


def test_a_thousand_elastic_bounces_keep_their_height():
    period = 2 * math.sqrt(2 * 0.05 / G)
    run = lp.simulate(on_plane().ideal(), start=lp.State((0, 0, 0.0575)), duration=1000 * period)
    assert len(run.impacts) == 1000
    agrees("1,000 bounces with e = 1 keep their height", end(run).z - 0.0075, 0.05, 1e-6)


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize("floor", ["wood", "ice", "sand"])
@pytest.mark.parametrize("seed", range(3))
def test_oblique_impact_with_spin(ball, floor, seed):
    s, chance = on_plane(ball, floor).without("air"), np.random.default_rng(seed)
    radius, k, up = s.ball.radius, s.ball.k, np.array([0, 0, 1])
    velocity, spin = np.append(chance.normal(0, 1, 2), -3), chance.normal(0, 1, 3) / radius
    slip = velocity + np.cross(spin, -radius * up) + 3 * up
    normal = 3 * (1 + law_of_restitution(s.floor, 3))
    sideways = min(s.floor.mu_k * normal, (1 + s.floor.e_t) * k / (1 + k) * np.linalg.norm(slip))
    impulse = normal * up - sideways * slip / np.linalg.norm(slip)

    run = lp.simulate(s, start=lp.State((0, 0, radius), velocity, spin), duration=0.005)
    claim = "An oblique impact with spin follows the impulse law"
    agrees(claim, end(run)[["vx", "vy", "vz"]], velocity + impulse - 0.005 * G * up, 1e-9)
    spin_after = spin + np.cross(-radius * up, impulse) / (k * radius**2)
    agrees(claim, end(run)[["wx", "wy", "wz"]], spin_after, 1e-9)
    assert run.energy.loss_impact.iloc[-1] > 0
    assert abs(run.energy.residual).max() < 1e-12


def test_a_rolling_ball_hops_off_a_wall():
    s = lp.Scenario(board=lp.boards.single_wall()).without("air", "rolling")
    run = lp.simulate(s, start=lp.State((1.4, 1), (2, 0), "rolling"), duration=0.15)
    lift = min(0.25 * 2 * (1 + law_of_restitution(s.wall, 2)), 1.1 * 2 / 7 * 2)
    assert run.samples.z.max() - 0.0075 == approx(lift**2 / (2 * G), rel=1e-3)


def test_an_impact_splits_its_loss_between_its_two_impulses():
    s = on_plane("rubber").without("air")
    hit = lp.simulate(s, start=lp.State((0, 0, 0.0075), (0.5, 0, -3)), duration=0.1).impacts.iloc[0]
    e, e_t = law_of_restitution(s.floor, 3), s.floor.e_t
    assert hit.loss_normal / s.ball.mass == approx(3**2 * (1 - e**2) / 2)
    assert hit.loss_friction / s.ball.mass == approx(2 / 7 * 0.5**2 * (1 - e_t**2) / 2)


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize(("speed", "spin"), [(2, "rolling"), (0.07, (0, -50, 0))])
def test_the_listed_impacts_add_up_to_the_ledger(ball, speed, spin):
    s = lp.Scenario(ball, board=box())
    start = lp.State((0.4899 - s.ball.radius, 0.2), (speed, speed / 3), spin)
    run = lp.simulate(s, start=start, duration=2)
    hits, booked = run.impacts, run.energy.loss_impact.iloc[-1]
    assert (hits.loss_normal + hits.loss_friction).sum() == approx(booked, rel=1e-4)
    assert booked > 0
