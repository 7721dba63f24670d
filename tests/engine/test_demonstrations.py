"""Each ready-made board shows its demonstration as it stands, with the usual losses."""

import math
from itertools import groupby

import numpy as np
import pytest
from pytest import approx
from results import within
from scenes import BALLS, ENERGY_SCALE, G, end, energy_scale
from scipy import stats

import labphys as lp
from labphys.boards import apparatus

R = 0.0075


def shown(board, ball="steel"):
    return lp.simulate(lp.Scenario(ball, board=board))


def reversals(samples, column):
    """The times at which a column changes sign."""
    return samples.t.to_numpy()[2:][np.diff(samples[column].to_numpy()[1:] > 0)]


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize("make", apparatus.ALL)
def test_every_ball_runs_on_it(make, ball):
    run = shown(make(), ball)
    assert run.outcome == ("hole" if make is apparatus.funnel else "timeout")
    assert run.samples.speed.max() > 0.1
    balance = run.energy.residual / energy_scale(run)
    within("The ledger balances on all the apparatus", balance, 1e-3, ENERGY_SCALE)


def test_ramp():
    run = shown(lp.boards.ramp())
    assert end(run).z == approx(R) and run.impacts.empty
    assert end(run).vx == approx(math.sqrt(10 / 7 * G * 0.2), rel=0.03)


def test_table_edge():
    hits = shown(lp.boards.table_edge()).impacts
    assert len(hits) > 2 and hits.x[0] == approx(0.35 + 0.6 * math.sqrt(0.8 / G), abs=0.005)


def test_loop():
    run = shown(lp.boards.loop())
    assert run.samples.normal_z.min() < -0.99 and "airborne" not in set(run.samples.regime)
    assert end(run).z == approx(R) and end(run).vx > 2
    assert len(shown(lp.boards.loop(height=0.22)).impacts)


@pytest.mark.parametrize(
    "make, half_period",
    [
        (lp.boards.bowl, 1.03 * math.pi * math.sqrt(1.4 * (0.2 - R) / G)),
        (lp.boards.cycloid, 2 * math.pi * math.sqrt(1.4 * 0.1 / G)),
    ],
)
def test_swings(make, half_period):
    swings = np.diff(reversals(shown(make()).samples, "vx"))
    assert len(swings) >= 4 and swings == approx(half_period, rel=0.02)


def test_sphere_top():
    run = shown(lp.boards.sphere_top())
    regimes = [regime for regime, _ in groupby(run.samples.regime)]
    assert regimes[:4] == ["rest", "rolling", "sliding", "airborne"] and len(run.impacts)


@pytest.mark.parametrize(
    "make, cosine", [(lp.boards.groove, 0.5**0.5), (lp.boards.rails, (1 - (11 / 15) ** 2) ** 0.5)]
)
def test_a_smaller_rolling_radius(make, cosine):
    last = end(shown(make()))
    assert last.x > 0.7 and last.vx == approx(R * cosine * last.wy)


def test_tube():
    samples = shown(lp.boards.tube()).samples
    assert len(reversals(samples, "vz")) >= 3 and samples.z.min() > 0.2
    assert (samples.z - samples.z.cummin()).max() > 0.04


def test_funnel():
    samples = shown(lp.boards.funnel()).samples
    place = samples.x - 0.35 + 1j * (samples.y - 0.35)
    assert np.unwrap(np.angle(place))[-1] > 10 * 2 * np.pi
    assert samples.speed.max() > 2 * samples.speed[0]


def test_turntable():
    samples = shown(lp.boards.turntable()).samples
    assert np.hypot(samples.x - 0.35, samples.y - 0.35).max() < 0.3
    turned = np.unwrap(np.arctan2(samples.vy, samples.vx))
    assert (turned[-1] - turned[0]) / 5 == approx(2 / 7 * 10, rel=0.03)


def test_tablecloth():
    run = shown(lp.boards.tablecloth())
    assert run.samples.vx.max() > 0.2 and end(run).x > 0.3
    assert abs(end(run).vx) < 0.1 * run.samples.vx.max()


def test_under_the_table():
    board = lp.boards.under_the_table()
    run, edge = shown(board, "rubber"), board.shapes[0].bounds[0]
    assert list(run.impacts.normal_z[:3]) == [1, -1, 1]
    assert end(run).x < edge - R and end(run).vx < 0
    assert end(shown(board)).vx > 0


def test_ice_to_wood():
    samples = shown(lp.boards.ice_to_wood()).samples
    assert set(samples.query("x < 0.5").regime) == {"sliding"}
    assert samples.query("regime == 'rolling'").vx.iloc[0] == approx(5 / 7 * 1.2, rel=0.02)


def test_galton():
    board = lp.boards.galton()
    (width, _), (_, y) = board.size, board.start
    starts = [lp.State((width / 2 + x, y)) for x in np.linspace(-R / 2, R / 2, 1000)]
    table = lp.sweep(lp.Scenario(board=board), vary={"start": starts}, progress=False)
    assert (table.final_y < 9 * R).all() and set(table.outcome) == {"timeout"}
    bins = (table.final_x / width * 15).astype(int)
    bell = np.diff(stats.norm(bins.mean(), bins.std()).cdf(np.arange(16) - 0.5))
    assert bins.mean() == approx(7, abs=0.2) and 1.2 < bins.std() < 2.6
    error = np.bincount(bins, minlength=15) / 1000 - bell
    within("1,000 balls through pegs make a bell-shaped heap", error, 0.04, "of the balls, a bin")
