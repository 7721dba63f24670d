"""Scenes and measures that the physics tests share. Expected values never come from the engine."""

import math

import numpy as np
from random_shapes import distance_to

import labphys as lp

G = 9.81
ENERGY_SCALE = "of losses plus peak kinetic"
BALLS = ("steel", "rubber", "cork", "table_tennis", "billiard")
LOSSES = [f"loss_{name}" for name in ("slip", "rolling", "spin", "air", "sand", "impact")]


def on_plane(ball="steel", floor="wood"):
    return lp.Scenario(ball, floor, board=lp.boards.plane())


def gripping(s, mu=10):
    return s.vary(
        {f"{on}.{key}": mu for on in ("floor", "wall", "rim") for key in ("mu_s", "mu_k")}
    )


def frictionless(s):
    return gripping(s, 0)


def end(run):
    return run.samples.iloc[-1]


def law_of_restitution(surface, speed):
    return 1 / (1 + (1 / surface.e - 1) * speed**surface.e_exponent)


def box(size=0.5, height=1.0):
    sides = (0, 0.01), (size - 0.01, size)
    walls = [lp.Wall(x, (0, size), height) for x in sides]
    return lp.Board((size, size), walls + [lp.Wall((0, size), y, height) for y in sides])


def energy_scale(run):
    energy = run.energy
    return energy[LOSSES].iloc[-1].sum() + (energy.translation + energy.rotation).max()


def mechanical_energy(run):
    energy = run.energy
    held = energy.translation + energy.rotation + energy.potential
    return (held - energy.tilt_work - energy.drive_work).to_numpy()


def wandering_tilt(seed, seconds, least=0.0, most=28.0):
    chance = np.random.default_rng(seed)
    t, knots = np.arange(round(240 * seconds)) / 240, np.arange(0, seconds + 0.5, 0.5)
    heading = np.interp(t, knots, np.cumsum(chance.normal(0, 1.2, len(knots))))
    size = np.interp(t, knots, chance.uniform(least, most, len(knots)))
    return np.column_stack([size * np.cos(heading), size * np.sin(heading)])


def deepest_overlap(run):
    """How far the ball ever is inside a shape, a rim or the floor, from the board's own numbers."""
    board, radius = run.scenario.board, run.scenario.ball.radius
    x, y, z = (run.samples[axis].to_numpy() for axis in "xyz")
    distance = np.full(len(x), np.inf)
    for wall in board.walls:
        offsets = x - x.clip(*wall.x), y - y.clip(*wall.y), np.maximum(z - wall.height, 0)
        distance = np.minimum(distance, np.linalg.norm(offsets, axis=0))
    for shape in board.shapes:
        distance = np.minimum(distance, distance_to(shape, x, y, z))
    width, height = board.size or (math.inf, math.inf)
    aside = np.hypot(x - x.clip(0, width), y - y.clip(0, height)) if board.size else 0 * x
    for hole in board.holes:
        aside = np.maximum(aside, hole.radius - np.hypot(x - hole.center[0], y - hole.center[1]))
    floor = np.where(aside > 0, np.hypot(aside, z.clip(0)), z)
    if board.bumps:
        foot_x, foot_y = x, y
        for _ in range(200):
            h, hx, hy = sum(bump.shape(foot_x, foot_y)[:3] for bump in board.bumps)
            above = np.clip(z - h, 0, radius)
            foot_x = 0.5 * (foot_x + x + above * hx)
            foot_y = 0.5 * (foot_y + y + above * hy)
        to_terrain = np.linalg.norm([x - foot_x, y - foot_y, z - h], axis=0) * np.sign(z - h)
        floor = np.where(h != 0, to_terrain, floor)
    return radius - np.minimum(distance, floor).min()
