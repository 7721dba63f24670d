"""A uniform grid over the board, so that a step costs the same however many walls there are."""

import math
from typing import Any, NamedTuple

import numpy as np

from .. import tolerances
from ..jit.compiler import inlined
from ..jit.records import Integers
from ..jit.vector import ZERO, clamp, square
from ..types import BUMP, OPENING, World
from .shapes import measure_wall

_CELLS_PER_FEATURE = 16  # Bounds the grid's memory on a large, empty board.


class Grid(NamedTuple):
    cell: float
    columns: int
    rows: int
    starts: Integers  # Cell n holds features[starts[n]:starts[n + 1]].
    features: Integers
    fullest: int


def index_features(features: Any, width: float, height: float, radius: float) -> Grid:
    """List in each cell the features that a ball there could be tracking."""
    if len(features) == 0:
        return Grid(math.inf, 1, 1, np.zeros(2, np.int64), np.zeros(0, np.int64), 0)
    cell = max(4 * radius, math.sqrt(width * height / (_CELLS_PER_FEATURE * len(features))))
    columns, rows = math.ceil(width / cell), math.ceil(height / cell)
    reach = (1 + tolerances.SKIN) * radius

    def span(low: Any, high: Any, count: int) -> tuple[Integers, Integers]:
        first, last = np.clip([(low - reach) // cell, (high + reach) // cell], 0, count - 1)
        return first.astype(np.int64), (last - first + 1).astype(np.int64)

    left, across = span(features["left"], features["right"], columns)
    bottom, up = span(features["bottom"], features["top"], rows)
    covered = across * up
    owner = np.repeat(np.arange(len(features)), covered)
    nth = np.arange(len(owner)) - (np.cumsum(covered) - covered)[owner]
    cells = (bottom[owner] + nth // across[owner]) * columns + left[owner] + nth % across[owner]
    counts = np.bincount(cells, minlength=columns * rows)
    starts = np.concatenate([[0], np.cumsum(counts)])
    members = owner[np.argsort(cells, kind="stable")]
    return Grid(cell, columns, rows, starts, members, int(counts.max()))


@inlined
def has_left_neighbours(world: World) -> bool:
    """Whether the next step could reach something that is not being tracked."""
    sim = world.simulation[0]
    leeway = (tolerances.SKIN - 2.0 * tolerances.STRIDE) * sim.model.radius
    return square(sim.body.position - sim.anchor) > leeway * leeway


@inlined
def gather_neighbours(world: World) -> None:
    """Track the features near the ball. Contacts that it is riding keep their state."""
    sim, contacts = world.simulation[0], world.contacts
    layout, centre, radius = sim.layout, sim.body.position, sim.model.radius
    kept = 1
    for index in range(1, sim.contact_count):
        if contacts[index].touching:
            contacts[kept] = contacts[index]
            kept += 1
    sim.anchor, sim.contact_count, sim.relief_count = centre, kept, 0

    column = int(clamp(centre.x / layout.cell, 0.0, layout.columns - 1.0))
    cell = int(clamp(centre.y / layout.cell, 0.0, layout.rows - 1.0)) * layout.columns + column
    reach = (1.0 + tolerances.SKIN) * radius
    for member in range(world.cell_starts[cell], world.cell_starts[cell + 1]):
        index = world.cell_features[member]
        feature = world.features[index]
        dx = centre.x - clamp(centre.x, feature.left, feature.right)
        dy = centre.y - clamp(centre.y, feature.bottom, feature.top)
        if dx * dx + dy * dy > reach * reach:
            continue
        if feature.kind in (OPENING, BUMP):
            world.relief[sim.relief_count] = index
            sim.relief_count += 1
            continue
        tracked = False
        for slot in range(1, kept):
            tracked |= contacts[slot].feature == index
        if not tracked:
            contact = contacts[sim.contact_count]
            contact.feature, contact.touching, contact.normal_rate = index, False, ZERO
            measure_wall(contact.here, feature, centre, radius)
            sim.contact_count += 1
