"""The engine's speed beside MuJoCo's, and how its cost grows with the walls and the duration."""

from dataclasses import replace

import numpy as np
import peer
from cases import endless_maze, print_table, seconds_for, wandering_tilt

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


rows = [[name, *beside_mujoco(endless_maze(name == "terrain"))] for name in ("flat", "terrain")]
print_table(["floor", "labphys", "MuJoCo", "ratio", "on a wall", "at rest"], rows)
mazes = [lp.boards.random_maze(1, side, side) for side in (5, 15, 46)]
rows = [per_step(maze, 60, SEEDS) for maze in mazes] + [per_step(mazes[0], 600, SEEDS)]
print_table(["walls", "duration", "a step"], rows)
