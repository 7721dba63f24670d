"""Inputs and timing that the benchmarks share."""

import itertools
import math
import os
import statistics
import time
from dataclasses import replace

import numpy as np

import labphys as lp

# On a busy machine, CPU_TIME=1 makes `least_seconds` count only this process's own time.
CLOCK = time.process_time if os.environ.get("CPU_TIME") else time.perf_counter


def _turning_tilt(turns, sizes):
    """A row a tick, from the heading's turn in each second and the size at each."""
    t, knots = np.arange(240 * (len(turns) - 1)) / 240, np.arange(len(turns))
    heading, size = np.interp(t, knots, np.cumsum(turns)), np.interp(t, knots, sizes)
    return np.column_stack([size * np.cos(heading), size * np.sin(heading)])


def wandering_tilt(seed, seconds):
    """Between 12° and 28°, in a heading that drifts by about 45° a second."""
    chance, knots = np.random.default_rng(seed), math.ceil(seconds) + 1
    rows = _turning_tilt(chance.normal(0, 1, knots), chance.uniform(12, 28, knots))
    return rows[: round(240 * seconds)]


def circling_tilt(seed, seconds):
    """Between 12° and 18°, in a heading that goes round about once in two seconds."""
    chance = np.random.default_rng(seed)
    return _turning_tilt(chance.uniform(2.5, 4, seconds + 1), chance.uniform(12, 18, seconds + 1))


def rocking_tilt(seed, seconds):
    """Two to three degrees to and fro along x, about once in two seconds."""
    size, rate = np.random.default_rng(seed).uniform([2, 2.5], [3, 3.5])
    t = np.arange(round(240 * seconds)) / 240
    return np.column_stack([size * np.cos(rate * t), 0 * t])


def endless_maze(terrain):
    """The maze without holes or a goal, so that a run lasts."""
    maze = lp.boards.maze()
    return lp.Scenario(board=replace(maze, holes=(), goal=None, bumps=maze.bumps * terrain))


def long_track(make):
    """A wavy valley of 1,000 points, 2 m long, in which an ideal ball swings for ever."""
    x = np.linspace(0, 2, 1000)
    z = 0.02 + 0.25 * (x - 1) ** 2 + 0.004 * np.sin(2 * np.pi * x / 0.4)
    sheet = lp.Extruded(make(np.column_stack([x, z])), y=(0, 0.2))
    return lp.Board((2, 0.2), shapes=[sheet], start=(0.4, 0.1))


def seconds_for(work, repeats=5):
    """The median time of `work`, after one call to warm it up."""
    work()
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def least_seconds(*jobs, repeats=5):
    """The least time of each job. They take turns, so that all meet the same noise."""
    times = np.empty((repeats + 1, len(jobs)))
    for turn, index in np.ndindex(times.shape):
        began = CLOCK()
        jobs[index]()
        times[turn, index] = CLOCK() - began
    return times[1:].min(axis=0)


def print_table(headers, rows):
    for row in itertools.chain([headers, ["---"] * len(headers)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def shown(seconds):
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1e3 * seconds:.3g} ms"


def print_sizes(measure, sizes):
    """A column for each size, of what `measure` gives for each call."""
    columns = list(map(measure, sizes.values()))
    print_table(
        ["call", *sizes], [[name, *(each[name] for each in columns)] for name in columns[0]]
    )
