import numpy as np
import pytest

import labphys as lp


def outcomes(scenarios, **settings):
    return set(lp.sweep(scenarios, tilt=lp.Autopilot(**settings)).outcome)


@pytest.mark.parametrize(
    "board",
    [
        lp.boards.maze(),
        lp.boards.maze(open_edges=True),
        lp.boards.easy_maze(),
        lp.boards.hard_maze(),
        lp.boards.dome(),
    ],
    ids=str,
)
def test_all_forty_reach_the_goal(board):
    assert outcomes(lp.combinations(board)) == {"goal"}


@pytest.mark.parametrize("seed", range(12))
def test_generated_mazes_can_be_solved(seed):
    board = lp.boards.random_maze(seed, 2 + seed % 4, 3 + seed % 5)
    assert outcomes(lp.combinations(board)[seed % 3 :: 3]) == {"goal"}


@pytest.mark.parametrize("pace", [0.2, 0.5, 1.3])
def test_other_paces(pace):
    assert outcomes(lp.combinations()[::2], pace=pace) == {"goal"}


def test_it_needs_neither_losses_nor_friction():
    slippery = lp.Scenario().vary({"floor.mu_s": 0, "floor.mu_k": 0})
    assert outcomes([lp.Scenario().ideal(), slippery]) == {"goal"}


def test_it_tilts_no_further_than_a_player():
    run = lp.simulate(lp.Scenario("rubber", "sand"), lp.Autopilot())
    assert run.assisted and 20 < np.hypot(*run.tilts.T).max() <= 28


def with_gap(gap, **more):
    walls = [lp.Wall((1, 1.02), (0, 0.7), 0.1), lp.Wall((1, 1.02), (0.7 + gap, 1), 0.1)]
    return lp.Scenario(
        board=lp.Board((2, 1), walls, start=(0.1, 0.1), goal=lp.Goal((1.8, 0.2), 0.025), **more)
    )


def test_a_users_board_with_a_tight_gap_a_hole_and_a_steep_hill():
    holes, bumps = [lp.Hole((0.55, 0.4), 0.1)], [lp.Bump((1.4, 0.45), (0.15, 0.15), 0.07)]
    assert outcomes(with_gap(0.0165, holes=holes, bumps=bumps)) == {"goal"}


def test_it_can_start_against_a_wall_or_in_the_goal():
    for position in (0.9925, 0.1), (1.8, 0.2):
        assert (
            lp.simulate(with_gap(0.1), lp.Autopilot(), start=lp.State(position)).outcome == "goal"
        )


@pytest.mark.parametrize(
    ("s", "words"),
    [
        (with_gap(0.0149), "no route from the start"),
        (lp.Scenario(board=lp.boards.plane()), "no goal"),
        (lp.Scenario().vary({"floor.b0": 0.005}), "cannot move"),
    ],
)
def test_it_says_when_there_is_no_route(s, words):
    with pytest.raises(lp.NoRouteError, match=words):
        lp.simulate(s, lp.Autopilot())


def test_its_default_time_suits_a_large_maze():
    s = lp.Scenario(board=lp.boards.random_maze(0, 30, 30))
    run = lp.simulate(s, lp.Autopilot(pace=0.4))
    assert run.outcome == "goal" and run.duration > 300
    assert list(lp.sweep(s, tilt=lp.Autopilot(pace=0.4)).time) == [run.duration]


@pytest.mark.parametrize("open_edges", [False, True])
@pytest.mark.parametrize("make", [lp.boards.round_maze, lp.boards.river_maze])
def test_all_forty_solve_the_curved_mazes_without_a_knock(make, open_edges):
    board = make(open_edges)
    assert (board.opened() == board) == open_edges
    for s in lp.combinations(board):
        run = lp.simulate(s, lp.Autopilot())
        assert run.outcome == "goal", s
        assert not (run.impacts.normal_z.abs() < 0.9).any(), s


def across(*shapes, ball="steel"):
    """From left to right."""
    board = lp.Board(
        (0.6, 0.3), shapes=shapes, start=(0.05, 0.15), goal=lp.Goal((0.54, 0.15), 0.025)
    )
    return lp.Scenario(ball, board=board)


def ceiling(height):
    return lp.Extruded(lp.Curve([(0.25, height), (0.35, height)]), y=(0, 0.3))


GLUE = lp.Material("glue", b0=0.005)
BAND = (0.25, 0.35), (0, 0.3)


@pytest.mark.parametrize(
    ("shape", "keeps_off"),
    [
        (lp.Fence(lp.Curve.arc((0.3, 0.15), 0.08, 0, 360)), 0.08 + 0.002),
        (lp.Revolved(lp.Curve([(0, 0.1), (0.08, 0)]), (0.3, 0.15)), 0.07),
        (lp.Revolved(lp.Curve([(0.08, 0), (0.08, 0.1)]), (0.3, 0.15)), 0.08),
        (lp.Turntable((0.3, 0.15), 0.08, 0, GLUE), 0.08 - 0.0075),
        (lp.Patch((0.22, 0.38), (0.07, 0.23), "baize", (0, 5)), 0.08 - 0.0075),
    ],
    ids=["fence", "cone", "tube", "glue", "fast belt"],
)
def test_it_goes_round_what_it_cannot_cross(shape, keeps_off):
    run = lp.simulate(across(shape, ball="rubber"), lp.Autopilot())
    assert run.outcome == "goal" and run.impacts.empty
    assert np.hypot(run.samples.x - 0.3, run.samples.y - 0.15).min() > keeps_off + 0.0075


@pytest.mark.parametrize(
    "shapes",
    [
        [ceiling(0.02)],
        [lp.Patch(*BAND, "ice")],
        [lp.Patch(*BAND, "sand")],
        [lp.Patch(*BAND, "baize", (0, 0.3))],
        [lp.Patch(*BAND, "sand", (-0.3, 0))],
        [lp.Turntable((0.3, 0.15), 0.15, 3)],
        [lp.Patch((0.45, 0.6), (0, 0.3), "baize", (0, 0.1))],
        [lp.Patch(*BAND, GLUE), lp.Patch(BAND[0], (0.12, 0.18))],
    ],
    ids=["ceiling", "ice", "sand", "belt", "belt against", "turntable", "goal on belt", "bridge"],
)
def test_it_holds_its_line_across_other_floors(shapes):
    run = lp.simulate(across(*shapes), lp.Autopilot())
    assert run.outcome == "goal" and abs(run.samples.y - 0.15).max() < 0.0075


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        (lp.Fence(lp.Curve([(0.2, 0), (0.4, 0.3)])), "a fence, closes it off"),
        (ceiling(0.01), "keeps to the floor"),
        (
            lp.Extruded(lp.Curve([(0.2, 0), (0.3, 0.01), (0.4, 0)]), y=(0, 0.3)),
            "keeps to the floor",
        ),
        (lp.Extruded(lp.Curve([(0, 0.1), (0.1, 0.1)]), y=(0.1, 0.2)), "keeps to the floor"),
        (lp.Patch(*BAND, GLUE), "cannot move the ball"),
        (lp.Patch(*BAND, "baize", (0, 5)), "sweeps the ball off"),
    ],
    ids=["fence", "low ceiling", "ramp", "start on a table", "glue", "fast belt"],
)
def test_a_refusal_names_the_entry(shape, words):
    harmless = lp.Fence(lp.Curve([(0.15, 0.1), (0.15, 0.2)]))
    with pytest.raises(lp.NoRouteError, match=rf"shapes\[1\].*{words}"):
        lp.simulate(across(harmless, shape, ball="rubber"), lp.Autopilot())
