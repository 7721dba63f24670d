"""Each call that users make, on a small input and on a large one."""

import asyncio
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from cases import (
    endless_maze,
    least_seconds,
    print_sizes,
    print_table,
    seconds_for,
    shown,
    wandering_tilt,
)

import labphys as lp
from labphys.course.mystery import film
from labphys.sweeps import experiments
from labphys.widgets import CompareLab, MazeLab, Replay
from labphys.widgets.drawing.camera import Viewport
from labphys.widgets.drawing.scenery import looks_of, scenery

MAZE, PLANE = endless_maze(terrain=True), lp.Scenario(board=lp.boards.plane())
HERE, FIRST_RELEASE = Path(__file__).parent, "15f7f54"
SEEDS = iter(range(1000, 9000))  # A new maze each time, so that no cache can answer.


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def with_a_run(seconds):
    tilts = wandering_tilt(21, seconds)
    run = lp.simulate(MAZE, tilts)
    file = saved(run.save)
    plots = lp.plot.energy, lp.plot.slip, lp.plot.restitution, lp.plot.path
    slowest = max(seconds_for(lambda plot=plot: plot(run).to_json(), 3) for plot in plots)
    largest = max(len(plot(run).to_json()) for plot in plots)
    jobs = {
        "`simulate`": lambda: lp.simulate(MAZE, tilts),
        "`simulate`, then `samples`": lambda: lp.simulate(MAZE, tilts).samples,
        "`simulate` with a Python controller": lambda: lp.simulate(
            MAZE, lambda *_: (3, 1), seconds
        ),
        "`save`": lambda: saved(run.save),
        "`load`": lambda: lp.load(file),
        "`to_csv`": lambda: saved(run.to_csv),
        "`Replay`": lambda: Replay(run).close(),
    }
    times = {name: shown(seconds_for(job, 3)) for name, job in jobs.items()}
    return times | {"the slowest plot, as JSON": f"{shown(slowest)}, {largest / 1e3:.0f} kB"}


def with_a_board(side):
    def fresh():
        return lp.boards.random_maze(next(SEEDS), side, side)

    s = lp.Scenario(board=fresh())
    file = saved(s.board.save)
    jobs = {
        "`Scenario`": lambda: lp.Scenario("cork", "ice", board=s.board),
        "`vary`": lambda: s.vary({"floor.e": 0.3}),
        "`random_maze`": fresh,
        "`load_board`": lambda: lp.load_board(file),
        "a new maze, and the autopilot's first minute": lambda: lp.simulate(
            lp.Scenario(board=fresh()), lp.Autopilot(), 60
        ),
        "`MazeLab`": lambda: MazeLab(s).close(),
        "a new maze's picture": lambda: scenery(
            board := fresh(), looks_of(lp.Scenario(board=board)), Viewport(400, 650, 2)
        ),
    }
    return {name: shown(seconds_for(job, 3)) for name, job in jobs.items()}


def with_a_track(seconds):
    chance, rolling = np.random.default_rng(5), lp.State(velocity=(0.9, 0.2), spin="rolling")
    tennis = lp.Scenario("table_tennis", board=lp.boards.plane())
    coast = film(lp.simulate(PLANE, duration=seconds, start=rolling), chance)
    slope = film(lp.simulate(PLANE, (2, 0), seconds), chance, 2)
    drop = film(lp.simulate(tennis, duration=seconds, start=lp.State((0, 0, 1))), chance, 0)
    long = pd.DataFrame(chance.random((1000 * seconds, 3)).cumsum(axis=0), columns=list("txy"))
    text, book = long.to_csv(sep=";", decimal=",").encode(), saved(long.to_excel)
    jobs = {
        "`fit`, a coast": lambda: lp.fit(coast, PLANE, "coast", known="floor.b1"),
        "`fit`, a slope": lambda: lp.fit(slope, PLANE, "slope"),
        "`fit`, a drop with all its bounces": lambda: lp.fit(drop, tennis, "drop"),
        "`read_track`, 1,000 rows a second, as text": lambda: lp.read_track(text),
        "the same as xlsx": lambda: lp.read_track(book),
    }
    return {name: shown(seconds_for(job, 3)) for name, job in jobs.items()}


async def slider_moves():
    """In a running loop, as in a kernel, where the heat map waits for the slider to stop."""
    rows = []
    for name in experiments.STANDARD:
        panel = CompareLab(
            name, ["steel", "cork", "table_tennis", "billiard"], ["wood", "sand"]
        ).panel
        values = iter(np.linspace(panel.slider.min, panel.slider.max, 12))
        move = seconds_for(lambda p=panel, v=values: setattr(p.slider, "value", next(v)), 11)
        rows.append([name, shown(move), shown(seconds_for(panel.table, 3))])
    return rows


def first_result(cache):
    script = "import labphys as lp; lp.simulate(lp.Scenario(), (5, 0), 1).samples"
    began, settings = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.run([sys.executable, "-c", script], env=settings, check=True, capture_output=True)
    return shown(time.perf_counter() - began)


def controllers():
    """Today's and the first release's, in turn, each in a process of its own."""

    def costs(**settings):
        command = [sys.executable, HERE / "controller.py"]
        return json.loads(subprocess.check_output(command, env=os.environ | settings))

    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        Path(old, "data").rename(Path(old, "labphys/data"))
        turns = [(costs(PYTHONPATH=old), costs()) for _ in range(3)]
    for name in turns[0][0]:
        then, now = np.min([[each[name] for each in turn] for turn in turns], axis=0)
        yield [name, f"{then:.2f} µs", f"{now:.2f} µs", f"{now / then:.2f}"]


def box_beside_engine(seconds, keys=None):
    tilts = wandering_tilt(21, seconds)
    box, engine = least_seconds(
        lambda: lp.box.simulate(duration=seconds, keys=keys), lambda: lp.simulate(MAZE, tilts)
    )
    name = f"{seconds} s" + (", with `keys`" if keys else "")
    return [name, shown(box), shown(engine), f"{box / engine:.2f}"]


print_table(["a controller that", "adds, in the first release", "adds now", "ratio"], controllers())
rows = [box_beside_engine(seconds) for seconds in (2, 10, 600)]
rows.append(box_beside_engine(60, lambda t: (int(t) % 3 - 1, 0)))
print_table(["duration", "`box.simulate`", "`simulate`", "ratio"], rows)
if sys.argv[1:] == ["targets"]:
    sys.exit()
with tempfile.TemporaryDirectory() as cache:
    rows = [[name, first_result(cache)] for name in ("with no cache", "with numba's cache")]
print_table(["`import labphys`, and a first table", "takes"], rows)
print_sizes(with_a_run, {"a run of 2 s": 2, "a run of 10 min": 600})
print_sizes(with_a_board, {"4 × 4 rooms": 4, "30 × 30 rooms": 30})
print_sizes(with_a_track, {"a track of 2 s": 2, "a track of 10 s": 10})
print_table(["CompareLab, 8 lanes", "a slider's move", "the heat map"], asyncio.run(slider_moves()))
