import math
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import labphys as lp

MAZE = lp.Scenario()


def same(one, other):
    return all(getattr(one, t).equals(getattr(other, t)) for t in ("samples", "energy", "impacts"))


def swirl(t, state):
    return 20 * math.cos(3 * t) - 5 * state.velocity[0], -20 * math.sin(t)


@pytest.mark.parametrize(
    "script",
    [
        {"tilt": swirl, "duration": 4},
        {"tilt": lp.Autopilot()},
        {"tilt": (9, -3), "duration": 1.2345, "substeps": 7},
        {"tilt": (12, 0), "start": lp.State((0.12, 0.58), (0.1, 0), "rolling")},
        {"duration": 0},
    ],
)
def test_a_run_replays_bit_for_bit(script):
    run = lp.simulate(MAZE, **script)
    assert same(run, lp.simulate(run.scenario, tilt=run.tilts, start=run.start))


def test_rows_are_a_tick_apart_with_one_at_the_end():
    run = lp.simulate(MAZE, tilt=lambda t, state: (t, 0), duration=0.101)
    assert list(run.samples.t) == [*(np.arange(25) / 240), 0.101]
    assert list(run.samples.tilt_x[:-1]) == list(run.samples.t[:-1])
    assert list(run.energy.t) == list(run.samples.t)


def test_a_controller_sees_the_state_of_its_tick():
    seen = []
    run = lp.simulate(
        MAZE, lambda t, state: seen.append((*state.position, *state.spin)) or (5, 1), 0.5
    )
    assert (run.samples[["x", "y", "z", "wx", "wy", "wz"]][:-1].to_numpy() == seen).all()


def test_an_array_sets_the_duration_and_is_copied():
    tilt = np.full((120, 2), 3.0)
    run = lp.simulate(MAZE, tilt)
    tilt[:] = 0
    assert (run.duration, run.outcome, run.tilts.min()) == (0.5, "timeout", 3)
    assert lp.simulate(MAZE, run.tilts[:60]).duration == 0.25


def test_a_start_on_terrain_rests_on_it_and_follows_it():
    start = lp.State((0.14, 0.08), (0.1, 0.05), "rolling")
    run = lp.simulate(lp.Scenario(board=lp.boards.dip()), start=start, duration=0.1)
    assert set(run.samples.regime) == {"rolling"} and run.impacts.empty
    assert run.samples.vz[0] < 0


def test_a_run_of_no_length_still_knows_its_load():
    row = lp.simulate(MAZE, duration=0).samples
    assert (len(row), row.regime[0], row.normal_force[0]) == (
        1,
        "rest",
        approx(MAZE.ball.mass * 9.81),
    )


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ({"tilt": (math.nan, 0)}, "tilt is nan"),
        ({"tilt": (80, 80)}, "at most 89°"),
        ({"tilt": 10}, "must be 2 numbers"),
        ({"tilt": np.zeros((5, 3))}, r"shape \(5, 3\)"),
        ({"tilt": [(0, 0), (0, math.inf)]}, "Row 1 of tilt"),
        ({"tilt": np.zeros((240, 2)), "duration": 2}, "rows of tilt last 1 s"),
        ({"tilt": lambda t, state: None if t > 0.1 else (0, 0)}, "tilt function at t = 0.104"),
        ({"tilt": lp.Autopilot}, "Add brackets"),
        ({"duration": 1e9}, "at most 7200 s"),
        ({"duration": -1}, "at least 0"),
        ({"substeps": 2.5}, "whole number"),
        ({"start": (0.1, 0.1)}, "must be a State"),
        ({"start": lp.State((0.01, 0.3))}, r"inside walls\[2\]"),
        ({"start": lp.State((0.05, 0.6, 0.001))}, "inside the floor"),
        ({"start": lp.State((5, 5))}, "off the board"),
        ({"start": lp.State(spin=(0, 0, 1e9))}, "less spin"),
    ],
)
def test_refusals_name_the_cause(script, words):
    with pytest.raises(ValueError, match=words):
        lp.simulate(MAZE, **script)


def test_a_long_run_can_be_interrupted():
    """In a process of its own, so that a run which cannot be stopped fails instead of hanging."""
    script = """
import _thread, threading
import labphys as lp
s = lp.Scenario(board=lp.boards.dip()).ideal()
lp.simulate(s, duration=0.1)
threading.Timer(0.05, _thread.interrupt_main).start()
lp.simulate(s, duration=7200, substeps=256)  # This would take minutes.
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=90
    )
    assert done.stderr.rstrip().endswith("KeyboardInterrupt")
