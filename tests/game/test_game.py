import gc
import tracemalloc

import numpy as np
import pytest
from pytest import approx

import labphys as lp

SHORT = lp.Scenario(floor="baize", board=lp.Board((1, 1), goal=lp.Goal((0.5, 0.5), 0.2)))


def play(game, seconds, keys=(0, 0)):
    game.tilt_input.keys = keys
    for _ in range(round(60 * seconds)):
        game.advance(1 / 60)


def started(s=None):
    game = lp.Game(s or lp.Scenario())
    game.start()
    return game


def test_before_play_the_run_has_one_row():
    game = lp.Game(lp.Scenario())
    play(game, 1, (1, 0))
    assert (game.runs, len(game.run.samples), game.run.outcome) == ([], 1, "stopped")


@pytest.mark.parametrize("seed", range(4))
def test_live_play_replays_bit_for_bit_however_frames_fall(seed):
    chance, game = np.random.default_rng(seed), started(lp.combinations()[9 * seed])
    live = []
    while len(live) < 400 and game.phase == "playing":
        if chance.random() < 0.1:
            game.tilt_input.keys = tuple(chance.integers(-1, 2, 2))
        if played := game.advance(chance.uniform(0, 0.07)):
            live.append(played[0])
    positions = np.concatenate([rows[:-1] for rows in live] + [live[-1][-1:]])["body"]["position"]
    run = game.run
    assert (run.samples[["x", "y", "z"]].to_numpy() == positions).all()
    assert lp.simulate(run.scenario, run.tilts, start=run.start).energy.equals(run.energy)


def test_a_tap_is_a_fine_tilt_and_a_long_press_is_the_limit():
    game = started(lp.Scenario(board=lp.boards.plane()))
    play(game, 0.1, (1, 0))
    play(game, 0.1)
    assert 1 < game.run.tilts.max() < 2 and not game.run.tilts[-1].any()
    play(game, 2, (-1, 1))
    assert np.hypot(*game.run.tilts[-1]) == approx(28)
    assert abs(np.diff(game.run.tilts, axis=0)).max() <= 0.5


def test_a_stick_is_filtered_over_fifteen_milliseconds():
    game = started()
    game.tilt_input.stick = (10, 0)
    play(game, 0.05)
    assert game.run.tilts[:, 0] == approx(10 * (1 - np.exp(-np.arange(1, 13) / 240 / 0.015)))


def test_a_long_frame_counts_as_fifty_milliseconds():
    game = started()
    game.advance(5)
    assert game.attempt.time == 0.05


def test_a_pause_stops_the_clock_and_the_dwell():
    game = started(SHORT)
    play(game, 1.5)
    game.pause()
    play(game, 5)
    assert (game.phase, game.attempt.dwell) == ("paused", approx(0.5))


def test_a_lost_ball_restarts_after_800_ms():
    game = started(lp.Scenario(board=lp.boards.maze(open_edges=True)))
    while game.phase == "playing":
        play(game, 1 / 60, (-1, 0))
    play(game, 0.78)
    assert (game.phase, game.attempts) == ("lost", 1)
    play(game, 0.04)
    assert (game.phase, game.attempts, game.attempt.time) == ("ready", 2, 0)
    assert [run.outcome for run in game.runs] == ["edge"] and game.run.duration > 0


def test_a_coefficient_carries_on_and_a_material_starts_afresh():
    game = started()
    play(game, 0.4, (1, 0))
    game.scenario = game.scenario.vary({"floor.mu_s": 0.5})
    play(game, 0.1, (1, 0))
    first, second = game.runs
    motion = ["x", "y", "vx", "wy", "qw"]
    assert list(second.samples[motion].iloc[0]) == approx(list(first.samples[motion].iloc[-1]))
    assert (first.outcome, first.tuned, second.tuned, game.phase) == (
        "stopped",
        False,
        True,
        "playing",
    )
    game.scenario = lp.Scenario(floor="ice")
    assert (game.phase, game.attempt.session.state.position[:2]) == (
        "ready",
        game.scenario.board.start,
    )
    assert len(game.runs) == 2


def test_a_run_does_not_change_as_play_goes_on():
    game = started()
    play(game, 0.2, (1, 0))
    run = game.run
    play(game, 0.2, (0, 1))
    assert (len(run.samples), len(game.run.samples)) == (49, 97)


def test_a_refused_scenario_loses_nothing():
    game = started()
    play(game, 0.2, (1, 0))
    with pytest.raises(ValueError, match="inside walls"):
        game.scenario = lp.Scenario(board=lp.Board((1, 1), [lp.Wall((0.4, 0.6), (0.4, 0.6), 1)]))
    assert (game.phase, game.scenario, len(game.runs)) == ("playing", lp.Scenario(), 1)


def win(game):
    game.start()
    play(game, 0.1, (1, 0))
    play(game, 8)
    assert game.phase == "won"


def test_only_untuned_unassisted_runs_earn_best_times():
    game = lp.Game(SHORT.vary({"floor.e": 0.1}))
    win(game)
    game.scenario, game.clock.speed = SHORT, 0.5
    win(game)
    game.clock.speed = 1
    game.watch()
    play(game, 4)
    assert game.phase == "won" and not game.best
    win(game)
    assert game.best_run is game.run and game.run.duration == 3


@pytest.mark.slow
def test_an_hour_of_play_stays_small():
    walled = lp.boards.maze()
    game = started(lp.Scenario(board=lp.Board(walled.size, walled.walls, start=walled.start)))
    tracemalloc.start()
    for second in range(3600):
        game.tilt_input.keys = [(1, 0), (0, -1), (-1, 0), (0, 1)][second % 4]
        for _ in range(20):
            game.advance(0.05)
        if second % 900 == 899:
            game.restart()
            game.start()
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert sum(run.duration for run in game.runs) == approx(3600)
    assert kept < 3600 * 240 * 16 + 2e6  # The tilts, and little else.


def test_an_attempt_needs_no_key_to_count():
    game = started()
    play(game, 0.2, (1, 0))
    game.scenario = lp.Scenario(board=lp.boards.dip())
    game.start()
    play(game, 0.3)
    assert game.run.scenario.board.name == "dip" and game.run.samples.speed.max() > 0.1


def test_one_drag_of_a_slider_is_one_attempt():
    game = started(lp.Scenario(board=lp.boards.plane()))
    play(game, 0.5, (1, 0))
    for notch in range(24):
        game.scenario = game.scenario.vary({"floor.e": notch / 24})
        play(game, 0.05)
    assert (len(game.runs), game.attempts) == (2, 2)


def test_a_win_that_did_not_begin_at_the_start_is_marked():
    game = started(SHORT.vary({"floor.e": 0.1}))
    play(game, 0.1, (1, 0))
    game.scenario = SHORT
    play(game, 8)
    assert (game.phase, game.attempt.aids, game.run.assisted) == (
        "won",
        ["not from the start"],
        True,
    )
