"""Sweeps: a second core, the memory of many runs, and the autopilot's forty routes."""

import resource
import subprocess
import sys
import time

import numpy as np
from cases import endless_maze, print_table, seconds_for, wandering_tilt

import labphys as lp


def many():
    frictions = {"floor.mu_k": np.linspace(0, 0.3, 1000), "floor.e": np.linspace(0, 1, 100)}
    began = time.perf_counter()
    lp.sweep(lp.Scenario(), frictions, (10, -5), 0.25, progress=False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{time.perf_counter() - began:.1f} s, {peak:.0f} MB at the peak")


def forty():
    lp.sweep(lp.Scenario(), duration=0.1)
    began = time.perf_counter()
    assert set(lp.sweep(lp.combinations(), tilt=lp.Autopilot()).outcome) == {"goal"}
    print(f"{time.perf_counter() - began:.2f} s")


def gain(runs, seconds):
    vary, tilt = {"wall.e": np.linspace(0.1, 0.9, runs)}, wandering_tilt(7, seconds)

    def on(threads):
        s = endless_maze(terrain=True)
        return seconds_for(lambda: lp.sweep(s, vary, tilt, threads=threads, progress=False), 3)

    one, two = on(1), on(2)
    return [f"{runs:,} runs of {seconds} s", f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}"]


def afresh(job):
    return subprocess.check_output([sys.executable, __file__, job.__name__], text=True).strip()


if sys.argv[1:]:
    {"many": many, "forty": forty}[sys.argv[1]]()
else:
    jobs = {"100,000 runs of 0.25 s": many, "40 autopilot routes, with planning": forty}
    print_table(["in a new process", "takes"], [[name, afresh(job)] for name, job in jobs.items()])
    rows = [gain(200, 60), gain(1000, 10), gain(5000, 1)]
    print_table(["sweep", "one core", "two cores", "gain"], rows)
