"""Apparatus, building and measuring, through the calls that users make, small and large."""

import contextlib
import io
import itertools
import tempfile
import warnings
import wave

import numpy as np
from cases import print_sizes, seconds_for, shown

import labphys as lp
from labphys.building.bench import Bench
from labphys.building.draft import Draft
from labphys.building.view import PLANES, View
from labphys.course.mystery import film
from labphys.diagrams import free_body
from labphys.widgets import BuildLab, MeasureLab, Replay

TURNS = itertools.count(1)  # Each call gets a board of its own, so that no cache can answer.


def timed(jobs):
    return {name: shown(seconds_for(job, 3)) for name, job in jobs.items()}


def valley(points):
    x = np.linspace(0, 1.2, points)
    z = 0.02 + 0.5 * (x - 0.6) ** 2 + 0.01 * np.sin(9 * x) + 1e-6 * next(TURNS)
    sheet = lp.Extruded(lp.Curve.smooth(np.column_stack([x, z])), y=(0, 0.2))
    return lp.Board((1.2, 0.2), shapes=[sheet], start=(0.15, 0.1))


def drag(board, plane, place):
    """One move of the pointer, with the try that follows it."""
    s = lp.Scenario(board=board)
    bench, view = Bench(Draft.of(s, board, {})), View(s, PLANES[plane], 0.002, 0)
    bench.press(place, 0.004, view)

    def move():
        bench.drag([place + 0.01j + 1e-5j * next(TURNS)], view)
        assert bench.run.scenario.board != board

    return move


def with_a_track(points):
    board = valley(points)
    run = lp.simulate(lp.Scenario(board=board), duration=10)
    board.save(file := io.BytesIO())
    return timed(
        {
            "a new board": lambda: valley(points),
            "a new board, and 10 s on it": lambda: lp.simulate(lp.Scenario(board=valley(points))),
            "`load_board`": lambda: lp.load_board(file.getvalue()),
            "`plot.path`, as JSON": lambda: lp.plot.path(run).to_json(),
            "`plot.scene`, as JSON": lambda: lp.plot.scene(run).to_json(),
            "`free_body`, as SVG": lambda: free_body(run, 1).save(io.BytesIO()),
            "`Replay`": lambda: Replay(run).close(),
            "`BuildLab`": lambda: BuildLab(run.scenario, name=f"track {next(TURNS)}").close(),
            "one move of a drag": drag(board, "side", complex(*board.shapes[0].curve.polyline[0])),
        }
    )


def with_a_maze(side):
    board = lp.boards.random_maze(7, side, side)
    s, wall = lp.Scenario(board=board), board.walls[-1]
    return timed(
        {
            "`BuildLab`": lambda: BuildLab(s, name=f"maze {next(TURNS)}").close(),
            "one move of a drag": drag(board, "top", complex(np.mean(wall.x), np.mean(wall.y))),
        }
    )


def knocks(times, seconds, rate=48_000):
    sound, t = np.random.default_rng(2).normal(0, 30, rate * seconds), np.arange(2000) / rate
    for time in times:
        sound[round(time * rate) :][: len(t)] += 2e4 * np.sin(7000 * t) * np.exp(-t / 0.005)
    with wave.open(file := io.BytesIO(), "wb") as out:
        out.setparams((1, 2, rate, 0, "NONE", ""))
        out.writeframes(sound.astype("<i2").tobytes())
    return file.getvalue()


def with_a_recording(seconds):
    s = lp.Scenario("rubber", board=valley(8))
    track = film(lp.simulate(s, duration=seconds), np.random.default_rng(5), 0)
    table = track.to_csv(index=False).encode()
    sound = knocks(4.5 * (1 - 0.8 ** np.arange(1, 12)), 30 * seconds)

    def in_the_lab():
        lab = MeasureLab(table, s, "curve", name=f"curve {next(TURNS)}")
        assert lab.fit.values
        lab.close()

    return timed(
        {
            "`fit`, a curve": lambda: lp.fit(track, s, "curve"),
            "the same in `MeasureLab`, from its file": in_the_lab,
            "`read_bounces`, a sound 30 times as long": lambda: lp.read_bounces(sound),
        }
    )


warnings.simplefilter("ignore", lp.MeasurementWarning)
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    print_sizes(with_a_track, {"a track through 8 points": 8, "through 2,000": 2000})
    print_sizes(with_a_maze, {"4 × 4 rooms": 4, "30 × 30 rooms": 30})
    print_sizes(with_a_recording, {"a recording of 2 s": 2, "of 15 s": 15})
