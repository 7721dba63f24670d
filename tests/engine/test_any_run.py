"""What must hold whatever the materials, the board, the start and the tilt."""

import os

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from random_shapes import board_of_shapes, mirrored
from results import within
from scenes import (
    ENERGY_SCALE,
    LOSSES,
    deepest_overlap,
    energy_scale,
    mechanical_energy,
    wandering_tilt,
)

import labphys as lp

EXAMPLES = int(os.environ.get("LABPHYS_EXAMPLES", "150"))
seeded = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32)
EXTREMES = {
    "no friction": {"mu_s": 0, "mu_k": 0},
    "high friction": {"mu_s": 2, "mu_k": 1.5},
    "dead": {"e": 0},
    "elastic": {"e": 1, "e_t": 1},
}


def random_board(chance, radius):
    """Walls that cross, abut and leave slots, holes of any size, and bumps under walls."""
    side = 40 * radius
    walls = list(lp.boards.random_maze(0, 2, 2).fitted(radius * side / (25.2 * radius)).walls[:4])
    walls = walls[: 4 * (chance.random() < 0.8)]
    for _ in range(chance.integers(8)):
        (x, y), (w, d) = chance.integers(4, 32, 2), chance.permutation([1, chance.integers(1, 14)])
        height = chance.choice([0.3, 1, 2.4, 5]) * radius
        walls.append(
            lp.Wall((x * radius, (x + w) * radius), (y * radius, (y + d) * radius), height)
        )
    holes = [
        lp.Hole((x * radius, 8 * radius), chance.uniform(0.4, 3) * radius)
        for x in (8, 20, 32)[: chance.integers(4)]
    ]
    bumps = [
        lp.Bump(
            (chance.uniform(10, 30) * radius, chance.uniform(20, 30) * radius),
            chance.uniform(4, 8, 2) * radius,
            chance.uniform(-0.7, 0.7) * radius,
        )
        for _ in range(chance.integers(3))
    ]
    return lp.Board((side, side), walls, holes, bumps)


BOARDS = pytest.mark.parametrize(
    "name, make_board",
    [("walls", random_board), ("shapes", board_of_shapes)],
    ids=["walls", "shapes"],
)


@st.composite
def experiments(draw, make_board):
    chance = np.random.default_rng(draw(seeds))
    s = draw(st.sampled_from(lp.combinations()))
    s = s.without(*draw(st.sets(st.sampled_from(["air", "rolling", "spin", "sand", "impact"]))))
    extreme = EXTREMES.get(draw(st.sampled_from([*EXTREMES, *4 * ["none"]])), {})
    s = s.vary({f"{on}.{k}": v for on in ("floor", "wall", "rim") for k, v in extreme.items()})
    radius = s.ball.radius
    s = s.vary({"board": make_board(chance, radius), "ball.k": chance.uniform(0.1, 1)})
    speed = draw(st.sampled_from([0, 0.1, 1, 5]))
    position = [*chance.uniform(3, 37, 2), chance.uniform(2, 8)][: draw(st.integers(2, 3))]
    start = lp.State(
        radius * np.array(position),
        chance.normal(0, speed, len(position)),
        chance.normal(0, speed / radius, 3),
    )
    try:
        lp.simulate(s, start=start, duration=0)
    except lp.InputError:
        assume(False)
    return s, wandering_tilt(chance, 3), start


def check_books(run, where):
    allowed = 1e-3 * energy_scale(run) + 1e-12
    within(f"The ledger balances {where}", 1e-3 * run.energy.residual / allowed, 1e-3, ENERGY_SCALE)
    overlap = max(deepest_overlap(run), 0) / run.scenario.ball.radius
    within(f"No overlap {where}", overlap, 1e-3, "radii")
    assert (np.diff(run.energy[LOSSES], axis=0) >= 0).all()
    energy = mechanical_energy(run)
    assert (energy - np.minimum.accumulate(energy)).max() <= allowed


@BOARDS
@seeded
@given(st.data())
def test_every_run_ends_finite_outside_the_walls_and_with_balanced_books(name, make_board, data):
    s, tilt, start = data.draw(experiments(make_board))
    run = lp.simulate(s, tilt, start=start)
    assert run.outcome in ("hole", "edge") or run.duration == 3
    for table in (run.samples, run.energy, run.impacts):
        assert np.isfinite(table.select_dtypes("number")).all(axis=None)
    check_books(run, f"among random {name}")


@BOARDS
@seeded
@given(st.data())
def test_a_mirrored_run_is_the_mirror_image(name, make_board, data):
    s, tilt, start = data.draw(experiments(make_board))
    board = lp.Board(s.board.size, shapes=[mirrored(shape) for shape in s.board.everything])

    def swap(vector):
        return np.array([vector[1], vector[0], *vector[2:]])

    image = lp.State(swap(start.position), swap(start.velocity), -swap(start.spin))
    one = lp.simulate(s, tilt[:72], start=start).samples
    other = lp.simulate(s.vary({"board": board}), tilt[:72, ::-1], start=image).samples
    # Rounding differs between the two, and bounces magnify it, so the runs are short.
    gap = one[["x", "y", "z"]].to_numpy() - other[["y", "x", "z"]].to_numpy()
    within(f"A mirrored run is the mirror image, among {name}", gap, 1e-6, "m")


@pytest.mark.parametrize("index", range(40))
def test_the_ledger_balances_in_the_maze(index):
    run = lp.simulate(lp.combinations()[index], wandering_tilt(index, 20))
    check_books(run, "in the maze, for all 40")


def test_tilting_a_resting_ball_is_booked_as_work():
    s = lp.Scenario(floor="sand", board=lp.Board((1, 1), start=(0.9, 0.5)))
    run = lp.simulate(s, tilt=[(0, 0), (2, 0)])
    angle, weight = np.radians(2), s.ball.mass * 9.81
    work = weight * (0.0075 * (np.cos(angle) - 1) - 0.4 * np.sin(angle))
    assert list(run.energy.tilt_work) == pytest.approx([0, work, work])
