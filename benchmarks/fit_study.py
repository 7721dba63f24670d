"""How often `lp.fit` is right, warns, or is wrong in silence, on seeded random films.

    python benchmarks/fit_study.py [films for each experiment and kind] [first seed]

A film is of one of five kinds, each worse than the last:

- known: a sound experiment, filmed with noise, and the fit is told that all held values are right;
- clean: the same, but the fit doubts the values that the scenario only assumes;
- guessed: those values are indeed wrong;
- messy: with still ends, a push, an end stop, strays, dropped frames and uneven bounces too;
- careless: and the experiment may be unable to show the value, as a slope on which the ball slips.
"""

import math
import sys
import time
import warnings

import numpy as np
import pandas as pd

import labphys as lp
from labphys.measurement.fitting.experiment import positions
from labphys.simulation import provenance
from labphys.simulation.scenario import NUMBERS

KINDS = "known", "clean", "guessed", "messy", "careless"
MESSY = KINDS[3:]
G = 9.81


def between(chance, low, high):
    return math.exp(chance.uniform(math.log(low), math.log(high)))


def materials(chance, kind, floors=("wood", "ice", "baize")):
    """The scenario that the student gives, and the one that is filmed."""
    ball = str(chance.choice(lp.parameters.BALLS))
    if chance.random() < 0.3:
        radius, density = chance.uniform(0.006, 0.03), between(chance, 200, 8000)
        ball = lp.Ball("own", radius, density * 4.19 * radius**3, like=ball)
    s = lp.Scenario(ball, str(chance.choice(floors)), board=lp.boards.plane())
    if kind in ("known", "clean"):
        return s, s
    grip = chance.uniform(0.7, 1.3)
    wrong = {
        "ball.k": chance.uniform(0.4, 0.67),
        "floor.b0": s.floor.b0 * between(chance, 0.4, 2.5),
        "floor.b1": s.floor.b1 * chance.uniform(0, 2.5),
        "floor.e_exponent": chance.uniform(0, 0.3),
        "air.drag_coefficient": chance.uniform(0.4, 0.55),
    }
    assumed = {entry.name for entry in provenance.entries(s) if entry.basis == "assumed"}
    wrong = {name: value for name, value in wrong.items() if name in assumed}
    if {"floor.mu_s", "floor.mu_k"} <= assumed:
        wrong |= {"floor.mu_s": grip * s.floor.mu_s, "floor.mu_k": grip * s.floor.mu_k}
    return s, s.vary(wrong)


def frames(chance, run, rates=(30, 60, 120, 240), fewest=20):
    rate = chance.choice([rate for rate in rates if rate * run.duration >= fewest] or [240])
    t = np.arange(chance.random(), run.duration * rate) / rate
    return t, positions(run, t)


def filmed(chance, kind, t, path, pushed=False, angle=None):
    """`path` is complex: x + iy as the camera sees it."""
    step, reach = t[1] - t[0], abs(path - path[0]).max()
    if kind in MESSY:
        before = np.zeros(0)
        if pushed:  # From rest, at a steady acceleration.
            count, velocity = int(chance.uniform(0, 0.2) / step), (path[1] - path[0]) / step
            lasts = count * step
            before = velocity * ((np.arange(count) * step) ** 2 / (lasts or 1) - lasts) / 2
        path = np.append(path[0] + before, path)
        still = (chance.uniform(0, 1, 2) / step).astype(int)
        path = np.pad(path, still, "edge")
        t = np.arange(len(path)) * step
        for row in chance.choice(len(t), chance.integers(4)):
            path[row] += reach * between(chance, 0.02, 1) * np.exp(2j * np.pi * chance.random())
        seen = chance.random(len(t)) > chance.uniform(0, 0.1)
        t, path = t[seen], path[seen]
        angle = angle if angle is None else np.pad(angle, still, "edge")[seen]
    x, y = chance.normal((path.real, path.imag), reach * between(chance, 2e-4, 2e-3))
    track = pd.DataFrame({"t": t + chance.uniform(0, 5), "x": x + 0.3, "y": y - 0.2})
    return track if angle is None else track.assign(angle=angle)


def from_above(chance, kind, run, **camera):
    t, path = frames(chance, run, **camera)
    return filmed(chance, kind, t, path[:, 0] * np.exp(2j * np.pi * chance.random()), pushed=True)


def coast(chance, kind):
    s, true = materials(chance, kind)
    true = true.vary({"floor.b0": s.floor.b0 * between(chance, 0.5, 3)})
    # A sound coast is slow enough for b0 to be a fair part of the drag.
    braking = G * true.floor.b0 / s.ball.radius
    speeds = np.geomspace(0.1, 1.5, 30)
    air = 0.5 * 1.2 * 0.47 * math.pi * s.ball.radius**2 / s.ball.mass
    fair = G * s.floor.b1 / s.ball.radius * speeds + air * speeds**2 < 2 * braking
    speed = chance.choice(speeds if kind == "careless" else speeds[: max(fair.sum(), 1)])
    duration = min(chance.uniform(3, 6), 2 * speed / braking)
    run = lp.simulate(true, (0, 0), duration, lp.State(None, (speed, 0), "rolling"))
    return from_above(chance, kind, run, rates=(30, 60), fewest=40), s, true


def slide(chance, kind):
    s, true = materials(chance, kind)
    friction = s.floor.mu_k * between(chance, 0.6, 1.6)
    true = true.vary({"floor.mu_s": 1.2 * friction, "floor.mu_k": friction})
    lasts = between(chance, 0.02 if kind == "careless" else 0.15, 0.6)
    speed = min(lasts * friction * G * (1 + 1 / true.ball.k), 6)
    run = lp.simulate(true, (0, 0), lasts * chance.uniform(1.5, 5), lp.State(None, (speed, 0)))
    return from_above(chance, kind, run, rates=(60, 120, 240), fewest=50), s, true


def slope(chance, kind):
    careless = kind == "careless"
    s, true = materials(chance, kind, ("wood", "baize", *["ice"] * careless))
    true = true.vary({"ball.k": chance.uniform(0.35, 0.67)})
    gripping = math.degrees(math.atan(0.5 * s.floor.mu_s * (1 + 1 / true.ball.k)))
    degrees = chance.uniform(4, 40) if careless else chance.uniform(0.6, 1) * min(gripping, 30)
    duration = math.sqrt(3 * chance.uniform(0.5, 2) / (G * math.sin(math.radians(degrees))))
    t, path = frames(chance, lp.simulate(true, (degrees, 0), duration))
    seen = path[:, 0] * np.exp(-1j * math.radians(degrees))
    return filmed(chance, kind, t, chance.choice([-1, 1]) * seen.real + 1j * seen.imag), s, true


def bouncy(chance, kind, least):
    s, true = materials(chance, kind)
    e = chance.uniform(0.2 if kind == "careless" else least, 0.96)
    return s, true.vary({"floor.e": e}), chance.uniform(0.3, 1.5)


def irregular(chance, run, t):
    """The same drop, but no two bounces are alike."""
    s, spread, path = run.scenario, between(chance, 1e-3, 1e-2), positions(run, t)
    when = 0.0
    while len(hits := run.impacts) and (when := when + hits["t"][0]) < t[-1]:
        rise = hits["speed_out"][0] * chance.normal(1, spread)
        run = lp.simulate(s, (0, 0), t[-1] - when + 0.01, lp.State(velocity=(0, 0, rise)))
        path[t >= when] = positions(run, t[t >= when] - when)
    return path


def drop(chance, kind):
    s, true, height = bouncy(chance, kind, 0.45)
    run = lp.simulate(true, (0, 0), chance.uniform(1.2, 4), lp.State((0, 0, height)))
    t, path = frames(chance, run)
    if kind in MESSY and chance.random() < 0.5:
        path = irregular(chance, run, t)
    return filmed(chance, kind, t, 1j * path[:, 2]), s, true


def rebound(chance, kind):
    careless = kind == "careless"
    s, true = materials(chance, kind, ("wood", "baize", *["ice"] * careless))
    e, e_t, height = chance.uniform((0.5, 0.2, 0.4), (0.9, 0.6, 1.2))
    true, fall = true.vary({"floor.e": e, "floor.e_t": e_t}), math.sqrt(2 * height / G)
    gripping = 0.45 * s.floor.mu_k * (1 + e) * G * fall * (1 + 1 / true.ball.k) / (1 + e_t)
    across = chance.uniform(0.3, 4) if careless else chance.uniform(0.5, 1) * min(gripping, 3)
    start = lp.State((0, 0, height), (chance.choice([-1, 1]) * across, 0))
    run = lp.simulate(true, (0, 0), fall * (1 + e * chance.uniform(1, 1.8)), start)
    t, path = frames(chance, run, rates=(60, 120, 240))
    path, angle = path[:, 0] + 1j * path[:, 2], None
    if s.ball.name == "own" and not careless:  # Its k is unknown, so its spin must be filmed.
        samples = run.columns("samples")
        turned = -2 * np.unwrap(np.arctan2(samples["qy"], samples["qw"]))
        angle = chance.normal(np.interp(t, samples["t"], turned), 0.05)
    return filmed(chance, kind, t, path, angle=angle), s, true


def bounces(chance, kind):
    s, true, height = bouncy(chance, kind, 0.7)
    t = lp.simulate(true, (0, 0), 15, lp.State((0, 0, height))).impacts["t"].to_numpy()
    gaps = np.diff(t)[: chance.integers(7, 25)]
    gaps = gaps[: max((gaps > 0.05).sum(), 4)]
    if kind in MESSY:  # No two bounces are alike.
        gaps *= np.cumprod(chance.normal(1, between(chance, 5e-4, 5e-3), len(gaps)))
    t = chance.normal(np.append(0, gaps.cumsum()), between(chance, 5e-5, 1e-3))
    if kind in MESSY:  # A late bounce is missed, or something else is heard.
        t = np.delete(t, -2) if chance.random() < 0.3 and len(t) > 7 else t
        t = np.append(t, chance.uniform(t[-2], t[-1] + 0.5, chance.integers(2)))
    return pd.DataFrame({"t": np.sort(t) + 1}), s, true


FILMS = {make.__name__: make for make in (coast, slide, slope, drop, rebound, bounces)}
FREE = {"coast": ["floor.b0"], "slide": ["floor.mu_k"], "slope": ["ball.k"]}
FREE |= {"drop": ["floor.e"], "rebound": ["floor.e", "floor.e_t"], "bounces": ["floor.e"]}


def case(experiment, kind, seed):
    chance = np.random.default_rng([seed, list(FILMS).index(experiment), KINDS.index(kind)])
    return FILMS[experiment](chance, kind)


def trial(experiment, kind, seed):
    """A warning that only names the points left out is not counted: it casts no doubt."""
    track, s, true = case(experiment, kind, seed)
    row, began = {"experiment": experiment, "kind": kind, "seed": seed}, time.process_time()
    try:
        with warnings.catch_warnings(action="ignore", category=lp.MeasurementWarning):
            fit = lp.fit(
                track,
                s,
                experiment,
                FREE[experiment],
                known=list(NUMBERS) if kind == "known" else (),
            )
    except lp.InputError as error:
        return row | {"misses": [math.inf], "error": math.inf, "doubts": [str(error)]}
    return row | {
        "misses": [abs(v - true.value(key)) / fit.errors[key] for key, v in fit.values.items()],
        "error": max(fit.errors[key] / true.value(key) for key in fit.values),
        "doubts": [doubt for doubt in fit.warnings if "were left out" not in doubt],
        "seconds": time.process_time() - began,
    }


def study(seeds, kinds=KINDS, experiments=FILMS):
    rows = pd.DataFrame(trial(e, kind, n) for e in experiments for kind in kinds for n in seeds)
    rows["right"], rows["warns"] = rows["misses"].map(max) <= 3, rows["doubts"].map(bool)
    return rows


def shares(rows):
    quiet = rows[~rows["warns"]]
    misses = np.concatenate([[], *quiet["misses"]])
    return {
        "films": f"{len(rows)}",
        "right": f"{rows['right'].mean():.1%}",
        "right, no warning": f"{quiet['right'].sum() / len(rows):.1%}",
        "warns": f"{rows['warns'].mean():.1%}",
        "wrong in silence": f"{(~quiet['right']).sum() / len(rows):.1%}",
        "within 1 error": f"{(misses < 1).mean():.0%}",
        "within 2": f"{(misses < 2).mean():.0%}",
        "median error": f"{quiet['error'].median():.1%}",
    }


def report(rows):
    groups = {
        ", ".join(key): part for key, part in rows.groupby(["experiment", "kind"], sort=False)
    }
    groups |= {f"**all {kind}**": part for kind, part in rows.groupby("kind", sort=False)}
    table = {name: shares(part) for name, part in (groups | {"**all**": rows}).items()}
    lines = [["", *table["**all**"]], ["---"] * 9]
    lines += [[name, *cells.values()] for name, cells in table.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    count, first = map(int, [*sys.argv[1:], *(100, 10_000)[len(sys.argv) - 1 :]])
    results = study(range(first, first + count))
    print(report(results))
    print(
        "CPU time of a fit: median {:.2f} s, most {:.2f} s".format(
            *results["seconds"].quantile([0.5, 1])
        )
    )
