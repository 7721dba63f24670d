import math

import numpy as np
import pytest
from pytest import approx
from results import agrees, within
from scenes import G, end, mechanical_energy

import labphys as lp
from labphys.engine.collision.heightfield import CELLS, bump_table, height_at
from labphys.engine.jit.records import Rows
from labphys.engine.types import BUMP, Feature

R, CENTRE = 0.0075, (0.16, 0.08)
CURVATURE_RADIUS = 0.04**2 / (6 * 0.005)


def engine_height(x, y):
    """The engine's height and derivatives on a bump of radii 1 and 2 and height 1, at (3, 5)."""
    bump = Feature.zeros(1)
    bump[["kind", "left", "right", "bottom", "top", "height"]] = BUMP, 2, 4, 3, 7, 1
    features = Rows(Feature, bump)
    return height_at(features, [0], bump_table(), 3 + x, 5 + 2 * y)


def test_the_grid_follows_the_formula_in_every_quarter():
    for x, y in np.random.default_rng(0).uniform(-0.68, 0.68, (100, 2)):
        s, found = 1 - x * x - y * y, engine_height(x, y)
        assert found.h == approx(s**3, abs=1e-7)
        assert [found.hx, 2 * found.hy] == approx([-6 * s * s * x, -6 * s * s * y], abs=1e-5)
        curvatures = [6 * s * (4 * x * x - s), 24 * s * x * y, 6 * s * (4 * y * y - s)]
        assert [found.hxx, 2 * found.hxy, 4 * found.hyy] == approx(curvatures, abs=6e-3)


def test_height_and_slope_have_no_seams_between_cells_or_at_the_foot():
    along = np.random.default_rng(0).uniform(-1, 1, 2 * CELLS + 1)
    for edge, other in zip(np.linspace(-1, 1, 2 * CELLS + 1), along, strict=True):
        before, after = edge - 1e-12, edge + 1e-12
        assert engine_height(before, other)[:3] == approx(engine_height(after, other)[:3], abs=1e-9)
        assert engine_height(other, before)[:3] == approx(engine_height(other, after)[:3], abs=1e-9)


@pytest.mark.parametrize("k", [0.4, 2 / 3])
def test_small_swings_in_a_dip(k):
    s = lp.Scenario(board=lp.boards.dip()).ideal().vary({"ball.k": k})
    samples = lp.simulate(s, start=lp.State((CENTRE[0] + 0.0005, CENTRE[1])), duration=10).samples
    crossings = samples.t[1:][np.diff(np.sign(samples.x - CENTRE[0])) != 0].to_numpy()
    frequency = math.pi * (len(crossings) - 1) / (crossings[-1] - crossings[0])
    expected = G / ((1 + k) * (CURVATURE_RADIUS - R))
    agrees("Small swings in a dip: ω² = g/((1 + k)(Rc − R))", frequency**2, expected, 0.005)


@pytest.mark.parametrize(("ball", "tau"), [("steel", 0.655), ("table_tennis", 0.716)])
def test_leaving_the_dome(ball, tau):
    s = lp.Scenario(ball, board=lp.boards.dome()).ideal()
    x, y = s.board.goal.center
    run = lp.simulate(s, start=lp.State((x + 1e-4, y)), duration=2)
    agrees("Leaving the dome: x = x₀ cosh(t/τ)", end(run).x - x, 1e-4 * math.cosh(2 / tau), 0.01)


def over_the_crest(speed):
    s = lp.Scenario(board=lp.boards.crest()).ideal()
    return lp.simulate(s, start=lp.State(CENTRE, (speed, 0), "rolling"), duration=0.15)


@pytest.mark.parametrize("speed", [0, 0.2, 0.5, 0.75])
def test_the_load_on_a_crest(speed):
    run = over_the_crest(speed)
    load = run.samples.normal_force[0] / run.scenario.ball.mass
    miss = load - (G - speed**2 / (CURVATURE_RADIUS + R))
    within("The load on a crest: N = m(g − v²/(Rc + R))", miss / G, 0.01, "of mg")


@pytest.mark.parametrize("share", [1.01, 1.5])
def test_a_fast_ball_flies_off_a_crest(share):
    run = over_the_crest(share * math.sqrt(G * (CURVATURE_RADIUS + R)))
    flight = run.samples[run.samples.t < run.impacts.t[0]] if share > 1.1 else run.samples[:1]
    assert set(flight.regime) == {"airborne"}
    assert flight.z.to_numpy() == approx(0.005 + R - G * flight.t.to_numpy() ** 2 / 2, abs=1e-9)
    assert run.samples.normal_force.min() >= 0


def test_a_launched_ball_lands_and_grips_again():
    s = lp.Scenario(board=lp.Board((2, 0.2), bumps=[lp.Bump((0.1, 0.1), (0.04, 0.04), 0.005)]))
    run = lp.simulate(s, start=lp.State((0.02, 0.1), (1.2, 0), "rolling"), duration=1)
    assert "airborne" in set(run.samples.regime)
    assert (end(run).regime, end(run).z) == ("rolling", approx(R))


@pytest.mark.parametrize("velocity", [(0, 0), (0, 0.1)])
@pytest.mark.parametrize("offset", [0.005, 0.02])
def test_lossless_rolling_in_a_dip_keeps_its_energy(offset, velocity):
    s = lp.Scenario(board=lp.boards.dip()).ideal()
    start = lp.State((CENTRE[0] + offset, CENTRE[1]), velocity, "rolling")
    run = lp.simulate(s, start=start, duration=10)
    peak = (run.energy.translation + run.energy.rotation).max()
    drift = (mechanical_energy(run) - mechanical_energy(run)[0]) / peak
    within("Lossless rolling in a dip keeps its energy for 10 s", drift, 1e-4, "of peak kinetic")


def test_a_lossless_climb_reaches_the_height_that_its_energy_allows():
    s = lp.Scenario(board=lp.boards.crest()).ideal()
    run = lp.simulate(s, start=lp.State(velocity=(0.2, 0), spin="rolling"), duration=1.5)
    assert run.samples.z.max() - R == approx(1.4 * 0.2**2 / (2 * G), rel=2e-4)


def test_overlapping_bumps_add_and_a_deep_dip_is_no_hole():
    dips = [lp.Bump((0.5, 0.5), (0.3, 0.3), -0.02), lp.Bump((0.5, 0.5), (0.1, 0.2), -0.01)]
    run = lp.simulate(lp.Scenario(board=lp.Board((1, 1), bumps=dips)), duration=1)
    assert (run.outcome, end(run).z) == ("timeout", approx(R - 0.03))


@pytest.mark.parametrize("make", [lp.boards.maze, lp.boards.easy_maze, lp.boards.hard_maze])
@pytest.mark.parametrize("ball", ["steel", "billiard"])
def test_mazes_have_gentle_slopes_and_a_three_metre_dome(make, ball):
    board = lp.Scenario(ball, board=make()).board
    assert max(1.717 * abs(b.height) / min(b.radii) for b in board.bumps) < math.tan(math.pi / 12)
    dome = board.bumps[-1]
    assert dome.center == board.goal.center
    assert dome.radii[0] ** 2 / (6 * dome.height) == approx(3, rel=1e-6)
