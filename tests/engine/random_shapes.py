"""Seeded boards of every kind of shape, and the distance to them by brute force."""

import math
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

import labphys as lp

MATERIALS = [None, None, None, "ice", "sand", "baize", "bumper"]
SIDE = 40  # radii


def random_curve(chance, radius, low, high):
    """Lines, a spline or an arc within a box, in radii. It may be jagged, tight or tangled."""
    low, high = radius * np.array(low), radius * np.array(high)
    kind = chance.choice(["lines", "smooth", "arc", "joined"])
    if kind in ("arc", "joined"):
        size = min(high - low) * chance.uniform(0.03, 0.5)
        start, sweep = (
            15 * chance.integers(24),
            15 * chance.integers(1, 25) * chance.choice([-1, 1]),
        )
        centre = chance.uniform(low + size, high - size)
        centre[1] = low[1] + size if chance.random() < 0.4 else centre[1]
        arc = lp.Curve.arc(tuple(centre), size, start, start + sweep)
        if kind == "arc":
            return arc
        tangent = np.sign(sweep) * 1j * np.exp(1j * math.radians(start + sweep))
        on = complex(*arc.end) + 10 * radius * tangent
        return arc + lp.Curve([arc.end, np.clip((on.real, on.imag), low, high) + radius / 1e3])
    points = chance.uniform(low, high, (chance.integers(2, 9), 2))
    if chance.random() < 0.6:
        points[:, 0].sort()
    if kind == "lines":
        points[chance.random(len(points)) < 0.3, 1] = low[1]
        return lp.Curve(points)
    drawn = lp.Curve.smooth(points).polyline
    shrink = min(1, *(0.9 * (high - low) / np.ptp(drawn, axis=0)))
    return lp.Curve.smooth((points - drawn.min(axis=0)) * shrink + low + 0.05 * (high - low))


def random_shape(chance, radius):
    kind, material = chance.integers(7), MATERIALS[chance.integers(len(MATERIALS))]
    centre = tuple(radius * chance.uniform(15, 25, 2))
    x, y = (tuple(radius * chance.uniform((0, 22), (18, 40))) for _ in "xy")
    if kind < 2:
        curve = random_curve(chance, radius, (1, 0), (39, chance.choice([2, 6, 12])))
        return lp.Extruded(curve, **{"xy"[kind]: x}, material=material)
    if kind < 4:
        curve = random_curve(chance, radius, (0, 0), (chance.choice([2, 14]), 6))
        return lp.Revolved(curve, centre, material)
    if kind == 4:
        sizes = radius * chance.choice([0.3, 1, 4]), radius * chance.choice([0.01, 0.5, 3])
        return lp.Fence(random_curve(chance, radius, (2, 2), (38, 38)), *sizes, material)
    if kind == 5:
        return lp.Patch(x, y, material, tuple(chance.normal(0, 0.5, 2) * chance.integers(2)))
    return lp.Turntable(centre, radius * chance.uniform(3, 14), chance.normal(0, 10), material)


def board_of_shapes(chance, radius):
    side = SIDE * radius
    outline = lp.Curve([(0, 0), (side, 0), (side, side), (0, side), (0, 0)])
    shapes = [random_shape(chance, radius) for _ in range(chance.integers(1, 6))]
    shapes += [lp.Fence(outline, side, radius)] * (chance.random() < 0.85)
    holes = [lp.Hole((8 * radius, 8 * radius), chance.uniform(0.4, 3) * radius)]
    return lp.Board((side, side), holes=holes[: chance.integers(2)], shapes=shapes)


def _swapped(curve):
    parts = [
        replace(part, center=part.center[::-1], start=90 - part.start, end=90 - part.end)
        if hasattr(part, "center")
        else replace(part, points=[point[::-1] for point in part.points])
        for part in curve.parts
    ]
    return lp.Curve.of(parts)


def mirrored(shape):
    """With x and y exchanged."""
    changes = {"x": shape.y, "y": shape.x} if hasattr(shape, "x") else {}
    changes |= {
        k: getattr(shape, k)[::-1] for k in ("center", "radii", "velocity") if k in vars(shape)
    }
    changes |= {"spin": -shape.spin} if isinstance(shape, lp.Turntable) else {}
    changes |= {"curve": _swapped(shape.curve)} if isinstance(shape, lp.Fence) else {}
    return replace(shape, **changes)


def dense(curve):
    """Points along a curve, as complex numbers, whose chords are far nearer to it than R/1000."""
    parts, t = [], np.linspace(0, 1, 300)
    for part in curve.parts:
        if hasattr(part, "center"):
            angles = np.radians(np.linspace(part.start, part.end, 600))
            parts.append(complex(*part.center) + part.radius * np.exp(1j * angles))
        elif hasattr(part, "cubics"):
            parts.append((np.vander(t, 4, True) @ part.cubics @ (1, 1j)).ravel())
        else:
            parts.append(np.array(part.points) @ (1, 1j))
    points = np.concatenate(parts)
    return points[np.append(True, abs(np.diff(points)) > 1e-12)]


def crosses_itself(curve):
    points = curve.polyline @ (1, 1j)
    a, legs = points[:-1, None], np.diff(points)[:, None]
    parted = (legs.conj() * (a.T - a)).imag * (legs.conj() * (a.T + legs.T - a)).imag <= 1e-16
    along = abs(legs).cumsum()
    return np.triu(parted & parted.T & (along - along[:, None] > 0), 2).any()


def _to_curve(curve, places):
    points = dense(curve)
    chords = np.arange(len(points) - 1)
    if len(chords) > 20:  # Those beside the nearest few points, and any that are long.
        tree = KDTree(np.column_stack([points.real, points.imag]))
        near = tree.query(np.column_stack([places.real, places.imag]), 2)[1]
        long = np.argsort(abs(np.diff(points)))[-2:] + 0 * near
        chords = np.hstack([near - 1, near, long]).clip(0, chords[-1])
    offsets, legs = places[:, None] - points[chords], np.diff(points)[chords]
    return abs(offsets - (offsets / legs).real.clip(0, 1) * legs).min(axis=1)


def distance_to(shape, x, y, z):
    if isinstance(shape, lp.Fence):
        aside = np.maximum(_to_curve(shape.curve, x + 1j * y) - shape.thickness / 2, 0)
        return np.hypot(aside, np.maximum(z - shape.height, 0))
    if isinstance(shape, lp.Revolved):
        return _to_curve(shape.curve, np.hypot(x - shape.center[0], y - shape.center[1]) + 1j * z)
    if isinstance(shape, lp.Extruded) and not crosses_itself(shape.curve):
        along, across, span = (x, y, shape.y) if shape.y else (y, x, shape.x)
        return np.hypot(_to_curve(shape.curve, along + 1j * z), across - across.clip(*span))
    return np.full(len(x), np.inf)
