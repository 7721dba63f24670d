import math
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from results import agrees, within
from scenes import ENERGY_SCALE, G, box, deepest_overlap, end, energy_scale, mechanical_energy

import labphys as lp

CORNER_TILT = (28 * math.cos(0.6), 28 * math.sin(0.6))
COMBINATIONS = {f"{s.label}, {s.wall.name}": s for s in lp.combinations(box(0.3))}


def test_rolling_along_a_wall():
    s = lp.Scenario(board=lp.boards.single_wall()).ideal()
    run = lp.simulate(s, tilt=(20, 10), start=lp.State((1.5 - 0.0075, 0.1)), duration=1)
    size = math.hypot(20, 10)
    along = G * math.sin(math.radians(size)) * 10 / size
    agrees("Rolling along a wall: a = g/(1 + 2k)", end(run).vy, 5 / 9 * along, 1e-4)
    assert end(run).side_force == approx(s.ball.mass * 2 * along, rel=1e-3)
    assert run.samples.slip.max() == 0


@pytest.mark.parametrize(
    "start",
    [
        lp.State((0.4925, 0.05)),
        lp.State((0.47, 0.05), (0.3, 0.2), "rolling"),
        lp.State((0.55, 0.05, 0.0275), (-0.05, 0.1), "rolling"),
    ],
    ids=["along the face", "bouncing off it", "along the top"],
)
def test_a_split_wall_is_the_same_wall(start):
    def path(joints):
        walls = [lp.Wall((0.5, 0.9), span, 0.02) for span in pairwise(joints)]
        s = lp.Scenario(board=lp.Board((1, 2), walls, start=(0.1, 0.1)))
        tilt = (15, 8) if start.position[0] < 0.5 else (0, 8)
        return lp.simulate(s, tilt, 1.5, start).samples[["x", "y", "z"]].to_numpy()

    whole = path([0, 2])
    assert whole[-1, 1] > 0.7
    split = path([0, *np.arange(0.06, 1.5, 0.0131), 2])
    within("A wall in 111 pieces gives the path of the whole wall", split - whole, 1e-6, "m")


@pytest.mark.parametrize("name", COMBINATIONS)
def test_a_ball_comes_to_rest_in_a_corner(name):
    run = lp.simulate(COMBINATIONS[name], tilt=CORNER_TILT, duration=60)
    late = run.samples.query("t >= 40")
    assert set(late.regime) == {"rest"}
    within("All 40 come to rest in a corner at 28°", late.speed, 0, "m/s")
    assert run.impacts.t.max() < 40
    assert late.x.iloc[0] == approx(0.29 - run.scenario.ball.radius)
    assert deepest_overlap(run) < run.scenario.ball.radius / 1000


@pytest.mark.parametrize("name", COMBINATIONS)
def test_an_ideal_ball_in_a_corner_never_gains_energy(name):
    run = lp.simulate(COMBINATIONS[name].ideal(), tilt=CORNER_TILT, duration=60)
    energy = mechanical_energy(run)
    assert run.duration == 60
    gain = (energy - np.minimum.accumulate(energy)) / energy_scale(run)
    within("With `ideal()`, none of them gains energy there", gain, 1e-6, ENERGY_SCALE)


@pytest.mark.parametrize("ball", ["steel", "rubber"])
@pytest.mark.parametrize("heading", np.arange(0, 90, 7.5))
def test_twenty_metres_a_second_never_gets_through(ball, heading):
    thin = [lp.Wall((0.3, 0.3001), (0.01, 0.3), 100), lp.Wall((0.2, 0.25), (0.35, 0.3501), 100)]
    board = lp.Board((0.5, 0.5), [*box(height=100).walls, *thin])
    velocity = 20 * math.cos(math.radians(heading)), 20 * math.sin(math.radians(heading))
    s = lp.Scenario(ball, board=board).ideal()
    run = lp.simulate(s, start=lp.State((0.2, 0.2), velocity), duration=0.5)
    assert run.outcome == "timeout"
    overlap = max(deepest_overlap(run), 0) / 0.0075
    within("At 20 m/s, no overlap with faces, corners or thin walls", overlap, 1e-3, "radii")
    # Between impacts the ball flies straight, so these legs are its whole path.
    legs = run.impacts[["x", "y"]].to_numpy()
    for (x0, y0), (x1, y1) in pairwise([(0.2, 0.2), *legs]):
        if (x0 - 0.3) * (x1 - 0.3) < 0:
            assert y0 + (y1 - y0) * (0.3 - x0) / (x1 - x0) > 0.3


@pytest.mark.parametrize("overlap", [0.5, 0.01, 0.002])
def test_a_wall_end_is_hit_however_glancing(overlap):
    board = lp.Board((2, 2), [lp.Wall((1, 1.0001), (0, 1), 1)])
    start = lp.State((0.9, 1 + 0.0075 * (1 - overlap), 0.5), (20, 0, 0))
    hit = lp.simulate(lp.Scenario(board=board).without("air"), start=start, duration=0.01).impacts
    assert hit.speed_in[0] == approx(20 * math.sqrt(1 - (1 - overlap) ** 2), rel=1e-3)


def test_a_ball_clears_a_low_wall_and_can_land_on_it():
    s = lp.Scenario(board=lp.Board((1, 1), [lp.Wall((0.2, 0.4), (0, 1), 0.018)]))
    over = lp.simulate(s, start=lp.State((0.15, 0.5, 0.05), (5, 0, 0)), duration=0.06)
    assert over.impacts.empty and end(over).x > 0.44
    on_top = end(lp.simulate(s, start=lp.State((0.3, 0.5, 0.05)), duration=2))
    assert (on_top.z, on_top.regime) == (approx(0.0255), "rest")
