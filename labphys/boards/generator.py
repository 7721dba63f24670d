"""Seeded mazes that can always be solved: a spanning tree of rooms, with holes off the way."""

import random
from dataclasses import replace

from .board import Board
from .shapes import Bump, Hole, Wall

Room = tuple[int, int]
_PITCH = 12.0  # Ball radii from room to room: enough for the goal's dome, or to pass a hole.
_HOLE_SHARE = 0.45
_BUMP_SHARE = 0.15


def _carve(columns: int, rows: int, chance: random.Random) -> dict[Room, Room]:
    """Each room's parent in a depth-first walk from the top left."""
    path, parents = [(0, rows - 1)], {(0, rows - 1): (0, rows - 1)}
    while path:
        x, y = path[-1]
        sides = (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
        fresh = [r for r in sides if 0 <= r[0] < columns and 0 <= r[1] < rows and r not in parents]
        if fresh:
            # Only random() is promised to give the same numbers in every Python version.
            room = fresh[int(chance.random() * len(fresh))]
            parents[room] = path[-1]
            path.append(room)
        else:
            path.pop()
    return parents


def _walls(
    columns: int, rows: int, parents: dict[Room, Room], like: Board, pitch: float
) -> list[Wall]:
    outer, inner = like.walls[0], like.walls[-1]
    thickness = outer.y[1] - outer.y[0]

    def between(x0: int, x1: int, y0: int, y1: int, height: float) -> Wall:
        return Wall(
            (x0 * pitch, x1 * pitch + thickness), (y0 * pitch, y1 * pitch + thickness), height
        )

    walls = [between(0, columns, y, y, outer.height) for y in (0, rows)]
    walls += [between(x, x, 0, rows, outer.height) for x in (0, columns)]
    for x, y in sorted(parents):
        for other in ((x + 1, y), (x, y + 1)):
            if other in parents and parents[other] != (x, y) and parents[x, y] != other:
                walls.append(between(other[0], x + 1, other[1], y + 1, inner.height))
    return walls


def generate(seed: int, columns: int, rows: int, like: Board) -> Board:
    """A maze with the walls, holes, dome and ring of the maze `like`."""
    assert like.ball_radius is not None and like.goal is not None
    chance, radius = random.Random(seed), like.ball_radius
    pitch, parents = _PITCH * radius, _carve(columns, rows, chance)
    walls = _walls(columns, rows, parents, like, pitch)
    thickness = walls[0].y[1]
    depth: dict[Room, int] = {}
    for room, parent in parents.items():
        depth[room] = depth.get(parent, 0) + 1
    first, last = (0, rows - 1), max(depth, key=depth.__getitem__)

    def centre(room: Room) -> tuple[float, float]:
        return (room[0] + 0.5) * pitch + thickness / 2, (room[1] + 0.5) * pitch + thickness / 2

    holes, bumps, opening = [], [], like.holes[0].radius
    corner = (pitch - thickness) / 2 - 1.15 * opening
    for room in sorted(set(parents) - {first, last}):
        (x, y), draw = centre(room), chance.random()
        across, up = (1 if chance.random() < 0.5 else -1 for _ in "xy")
        if draw < _HOLE_SHARE:
            holes.append(Hole((x + across * corner, y + up * corner), opening))
        elif draw < _HOLE_SHARE + _BUMP_SHARE:
            bumps.append(Bump((x, y), (5 * radius, 5 * radius), up * 0.55 * radius))
    return Board(
        size=(columns * pitch + thickness, rows * pitch + thickness),
        walls=walls,
        holes=holes,
        bumps=[*bumps, replace(like.bumps[-1], center=centre(last))],
        start=centre(first),
        goal=replace(like.goal, center=centre(last)),
        name=f"random maze {seed}",
        ball_radius=radius,
    )
