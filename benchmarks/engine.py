"""The engine's speed beside MuJoCo's, and how its cost grows with walls, points and duration."""

from dataclasses import replace

import numpy as np
import peer
from cases import endless_maze, long_track, print_table, seconds_for, wandering_tilt

import labphys as lp

SECONDS, SEEDS = 60, range(100, 108)


def beside_mujoco(s):
    """Medians over the seeds. The two take turns, so that both meet the same noise."""
    model, times, leaning, resting = peer.build(s), [], [], []
    for seed in SEEDS:
        tilts = wandering_tilt(seed, SECONDS)
        theirs = peer.prepare(model, s, tilts, (*s.board.start, s.ball.radius))
        times.append([seconds_for(lambda t=tilts: lp.simulate(s, t)), seconds_for(theirs, 1)])
        samples, path = lp.simulate(s, tilts).samples, theirs()[:, 1:4]
        assert samples.t.iloc[-1] == SECONDS and (path > -0.01).all() and (path < 0.7).all()
        leaning.append((samples.side_force > 0).mean())
        resting.append((samples.regime == "rest").mean())
    ours, theirs = np.median(times, axis=0)
    ratios = np.divide(*np.transpose(times)[::-1])
    speeds = [f"{SECONDS / seconds:,.0f} ×" for seconds in (ours, theirs)]
    ratio = f"{np.median(ratios):.0f} ({ratios.min():.0f} to {ratios.max():.0f})"
    return [*speeds, ratio, f"{np.mean(leaning):.0%}", f"{np.mean(resting):.0%}"]


def per_step(board, seconds, seeds):
    s, total = lp.Scenario(board=replace(board, holes=(), bumps=(), goal=None)), 0
    for seed in seeds:
        tilts = wandering_tilt(seed, seconds)
        total += seconds_for(lambda t=tilts: lp.simulate(s, t), 3) / lp.simulate(s, tilts).duration
    return [len(board.walls), f"{seconds} s", f"{1e9 * total / len(seeds) / 960:.0f} ns"]


def on_track(board, start=None):
    """The time for 1/960 s, with every split that the surfaces need."""
    s = lp.Scenario(board=board).without("air", "rolling")
    return seconds_for(lambda: lp.simulate(s, duration=SECONDS, start=start)) / SECONDS / 960


rows = [[name, *beside_mujoco(endless_maze(name == "terrain"))] for name in ("flat", "terrain")]
print_table(["floor", "labphys", "MuJoCo", "ratio", "on a wall", "at rest"], rows)
mazes = [lp.boards.random_maze(1, side, side) for side in (5, 15, 46)]
rows = [per_step(maze, 60, SEEDS) for maze in mazes] + [per_step(mazes[0], 600, SEEDS)]
print_table(["walls", "duration", "a step"], rows)
flat = on_track(lp.Board((100, 0.2)), lp.State((0.4, 0.1), (0.7, 0), "rolling"))
steps = {
    "a flat floor": flat,
    "a spline through 1,000 points": on_track(long_track(lp.Curve.smooth)),
    "999 straight pieces, with an impact at each corner": on_track(long_track(lp.Curve)),
}
rows = [[name, f"{1e9 * step:.0f} ns", f"{step / flat:.1f}"] for name, step in steps.items()]
print_table(["rolling on", "a step", "over a flat one"], rows)
