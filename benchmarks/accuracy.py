"""Cases with a known answer, on labphys and on MuJoCo.

MuJoCo gets the best of a grid of contact settings for each case, which no one model could have.
"""

import itertools
import math

import numpy as np
import peer
from cases import print_table

import labphys as lp

G, R = 9.81, 0.0075
SOLREFS = [f"{time} {damping}" for time in (0.0021, 0.004, 0.02) for damping in (1, 0.3, 0.05)]
SOLREFS += [f"-{stiffness:g} -{damping}" for stiffness in (2e5, 1e6) for damping in (0, 100, 300)]
SOLIMPS = ["0.9 0.95 0.001", "0.95 0.99 0.001", "0.999 0.9999 0.001"]
FACETS = (90, 360, 1440)  # In a whole circle.


def both(s, tilt, duration, start, measure, expected, shapes=("",)):
    """`measure` takes positions, velocities and spins, a row for each moment."""
    samples = lp.simulate(s, tilt, duration, start).samples
    ours = [samples[[v + axis for axis in "xyz"]].to_numpy() for v in ("", "v", "w")]
    tilts, theirs = np.tile(np.array(tilt, float), (round(240 * duration), 1)), []
    for settings in itertools.product(SOLREFS, SOLIMPS, shapes):
        rows = peer.prepare(peer.build(s, *settings), s, tilts, *(part[0] for part in ours))()
        theirs.append(measure(rows[:, 1:4], rows[:, 8:11], rows[:, 11:14]))
    best = min(theirs, key=lambda value: abs(value - expected))
    return [f"{value:.6g}" for value in (expected, measure(*ours), best)]


def on(board, floor="wood"):
    return lp.Scenario(floor=floor, board=board).ideal()


def slope(floor, degrees, share):
    def measure(_, v, __):
        return v[-1, 0] / (G * math.sin(math.radians(degrees)))

    return both(on(lp.boards.plane(), floor), (degrees, 0), 1, lp.State(), measure, share)


def energy_kept(lowest):
    def measure(r, v, w):
        kinetic = 0.5 * (v**2).sum(axis=1) + 0.2 * R**2 * (w**2).sum(axis=1)
        energy = kinetic + G * (r[:, 2] - R - lowest)
        return energy[-1] / energy[0]

    return measure


def dip():
    return both(on(lp.boards.dip()), (0, 0), 10, lp.State(), energy_kept(-0.005), 1)


def inside_circle(shape, radius, start, duration):
    """The circle's lowest point is 0.1 m above the floor, so that only it is touched."""
    s = on(lp.Board((1, 1), shapes=[shape])).vary({"floor.mu_s": 1, "floor.mu_k": 1})
    centre = np.array([0.5, 0.5, 0.1 + radius])
    shapes = [peer.facets(centre, radius, np.arange(n) * 2 * np.pi / n) for n in FACETS]

    return both(s, (0, 0), duration, start, energy_kept(0.1), 1, shapes)


def bowl():
    shape = lp.Revolved(lp.Curve.arc((0, 0.3), 0.2, 270, 360), (0.5, 0.5))
    return inside_circle(shape, 0.2, lp.State((0.5 - (0.2 - R) * math.sin(math.pi / 4.5), 0.5)), 5)


def loop():
    """With the energy of a release from four radii up, for about one turn."""
    shape = lp.Extruded(lp.Curve.arc((0.5, 0.2), 0.1, -90, 270), y=(0, 1))
    speed = math.sqrt(10 / 7 * G * 4 * (0.1 - R))
    return inside_circle(shape, 0.1, lp.State((0.5, 0.5, 0.1 + R), (speed, 0), "rolling"), 0.3)


def wall(speeds):
    """The worst of several speeds and moments of arrival, since one setting must suit them all."""
    thin = lp.Board((40, 1), [lp.Wall((20, 20.008), (0, 1), 1)])
    frictionless = {f"{role}.{mu}": 0 for role in ("floor", "wall") for mu in ("mu_s", "mu_k")}
    s = on(thin).vary(frictionless | {"wall.e": 0.55, "wall.e_exponent": 0})
    shots = [
        (v, (20 - R - v * (3 + part) / 960, 0.5, R)) for v in speeds for part in (0.1, 0.5, 0.9)
    ]

    def worst(rebound):
        return max((rebound(v, place) / -v for v, place in shots), key=lambda e: abs(e - 0.55))

    def ours(v, place):
        return lp.simulate(s, duration=0.1, start=lp.State(place, (v, 0))).samples.vx.iloc[-1]

    def theirs(settings):
        model, level = peer.build(s, *settings), np.zeros((24, 2))
        return worst(lambda v, place: peer.prepare(model, s, level, place, (v, 0, 0))()[-1, 8])

    best = min(map(theirs, itertools.product(SOLREFS, SOLIMPS)), key=lambda e: abs(e - 0.55))
    return [f"{value:.6g}" for value in (0.55, worst(ours), best)]


rows = [
    ["Rolling down wood at 10°: a/(g sin θ)", *slope("wood", 10, 5 / 7)],
    ["Ice at 5.5°, which only μs can grip: a/(g sin θ)", *slope("ice", 5.5, 5 / 7)],
    ["Sliding down ice at 20°: a/(g sin θ)", *slope("ice", 20, 1 - 0.025 / math.tan(math.pi / 9))],
    ["Energy left after 10 s in a dip", *dip()],
    ["Energy left after 5 s in a bowl, from 40°", *bowl()],
    ["Energy left after once round a loop", *loop()],
    ["The worst restitution at a wall, 0.2 to 2 m/s", *wall([0.2, 1, 2])],
    ["The same at 20 m/s; −1 is through the wall", *wall([20])],
]
print_table(["case", "exact", "labphys", "MuJoCo"], rows)
