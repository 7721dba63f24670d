import json

import numpy as np
import pytest

import labphys as lp

BOARD = {"size": [1, 1], "walls": [{"x": [0.1, 0.2], "y": [0, 0.4], "height": 0.1}]}


@pytest.mark.parametrize("make", lp.boards.READY_MADE.values())
@pytest.mark.parametrize("ball", ["steel", "billiard"])
def test_ready_made_boards_run_and_survive_a_file(make, ball, tmp_path):
    s = lp.Scenario(ball, board=make())
    assert lp.simulate(s, duration=0.2).outcome == "timeout"
    s.board.save(tmp_path / "board.json")
    assert lp.load_board(tmp_path / "board.json") == s.board


def test_open_edges_remove_only_the_outer_walls():
    for make in (lp.boards.maze, lp.boards.hard_maze, lp.boards.random_maze):
        assert make(open_edges=True).walls == make().walls[4:]
    assert (
        lp.simulate(lp.Scenario(board=lp.boards.maze(open_edges=True)), tilt=(-5, 0)).outcome
        == "edge"
    )


def test_a_seed_gives_one_maze():
    assert lp.boards.random_maze(5) == lp.boards.random_maze(5) != lp.boards.random_maze(6)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_in_other_units(encoding):
    text = json.dumps(
        {
            "name": "Größe",
            "unit": 0.01,
            "size": [30, 50],
            "holes": [{"center": [10, 10], "radius": 2}],
        }
    )
    board = lp.load_board(text.encode(encoding))
    assert (board.name, board.size, board.start, board.holes[0].radius) == (
        "Größe",
        (0.3, 0.5),
        (0.15, 0.25),
        0.02,
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            {"walls": [BOARD["walls"][0], {"x": [0.5, 0.4], "y": [0, 1], "height": 1}]},
            r"walls\[1\].x must run",
        ),
        (
            {"walls": [{"x": [0, 1], "y": [0, 1], "hieght": 1}]},
            r"walls\[0\].hieght is not a known key",
        ),
        ({"holes": [{"center": [0.5, "middle"], "radius": 0.1}]}, r"holes\[0\].center\[1\]"),
        ({"holes": [{"center": [0.5, 0.99], "radius": 0.1}]}, r"holes\[0\] reaches past the edge"),
        ({"holes": 2 * [{"center": [0.5, 0.5], "radius": 0.1}]}, r"holes\[0\] overlaps holes\[1\]"),
        (
            {
                "holes": [{"center": [0.5, 0.5], "radius": 0.02}],
                "bumps": [{"center": [0.6, 0.5], "radii": [0.09, 0.01], "height": 0.001}],
            },
            r"bumps\[0\] lies over holes\[0\]",
        ),
        ({"bumps": [{"center": [0.5, 0.5], "radii": [0.1, 0.1], "height": 0.1}]}, "slopes at 60°"),
        ({"start": [0.15, 0.2]}, r"inside walls\[0\]"),
        ({"goal": {"center": [3, 3], "radius": 0.1}}, "goal .* is outside"),
        ({"size": [1, float("nan")]}, "finite"),
        ({"unit": 0.01, "size": [40, 30], "start": [50, 5]}, "outside the 40 × 30 cm board"),
        ({"format": 3}, "Upgrade labphys"),
        ({"walls": 20_001 * BOARD["walls"]}, "The limit is 20,000"),
    ],
)
def test_errors_point_at_the_entry(change, words):
    with pytest.raises(ValueError, match=words):
        lp.load_board(json.dumps(BOARD | change).encode())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'{"size": [1, 1]\n"start": [0, 0]}', "line 2"),
        (b'{"size": [1, 1], "size": [2, 2]}', "appears twice"),
        (b"[]", "one object"),
        (b"[" * 100_000, "not valid JSON"),
        (b" " * 5_000_001, "limit of 5 MB"),
    ],
    ids=range(5),
)
def test_files_that_are_no_board(data, words):
    with pytest.raises(ValueError, match=words):
        lp.load_board(data)


def test_a_large_board_with_a_small_bump_needs_no_large_grid():
    board = lp.Board((5000, 5000), bumps=[lp.Bump((2500, 2500), (0.04, 0.04), -0.005)])
    assert np.isclose(lp.simulate(lp.Scenario(board=board), duration=0.1).samples.z, 0.0025).all()


WALL, HOLE = lp.Wall((0.6, 0.8), (0.6, 0.8), 0.1), lp.Hole((0.2, 0.2), 0.05)


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"goal": lp.Goal((0.7, 0.7), 0.025)}, r"goal is inside walls\[0\]"),
        ({"goal": lp.Goal((0.2, 0.21), 0.025)}, r"goal is in holes\[0\]"),
        ({"goal": lp.Goal((0.4, 0.4), 0.007)}, "cannot fit in the goal"),
        ({"start": (0.2, 0.21)}, r"start is in holes\[0\]"),
    ],
)
def test_a_board_that_cannot_be_won_opens_but_is_not_played(entries, words):
    lp.Board((1, 1), [WALL], [HOLE], **entries).save("board.json")
    board = lp.load_board("board.json")
    for play in (lp.simulate, lp.Game):
        with pytest.raises(ValueError, match=words):
            play(lp.Scenario().vary({"board": board}))
