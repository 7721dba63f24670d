"""A uniform grid over the board, so that a step costs the same however many walls there are."""

import math
from typing import Any, NamedTuple

import numpy as np

from .. import tolerances
from ..jit.compiler import copy, inlined, spliced
from ..jit.records import Integers
from ..jit.vector import ZERO, clamp, square
from ..types import BUMP, SLAB, World
from .shapes import SEATS, measure

_CELLS_PER_FEATURE = 16  # Bounds the grid's memory on a large, empty board.
_MOST_MEMBERS = 1_000_000  # And on one whose features are large and overlap.


class Grid(NamedTuple):
    cell: float
    columns: int
    rows: int
    starts: Integers  # Cell n holds features[starts[n]:starts[n + 1]].
    features: Integers
    fullest: int


def index_features(features: Any, width: float, height: float, radius: float) -> Grid:
    """List in each cell the features that a ball there could be tracking."""
    features = features[SLAB + 1 :]  # The ground is always tracked.
    if len(features) == 0:
        return Grid(math.inf, 1, 1, np.zeros(2, np.int64), np.zeros(0, np.int64), 0)
    cell = max(4 * radius, math.sqrt(width * height / (_CELLS_PER_FEATURE * len(features))))
    reach = (1 + tolerances.SKIN) * radius

    def span(low: Any, high: Any, count: int) -> tuple[Integers, Integers]:
        first, last = np.clip([(low - reach) // cell, (high + reach) // cell], 0, count - 1)
        return first.astype(np.int64), (last - first + 1).astype(np.int64)

    while True:
        columns, rows = math.ceil(width / cell), math.ceil(height / cell)
        left, across = span(features["left"], features["right"], columns)
        bottom, up = span(features["bottom"], features["top"], rows)
        if across @ up <= _MOST_MEMBERS:
            break
        cell *= 2
    covered = across * up
    owner = np.repeat(np.arange(len(features)), covered)
    nth = np.arange(len(owner)) - (np.cumsum(covered) - covered)[owner]
    cells = (bottom[owner] + nth // across[owner]) * columns + left[owner] + nth % across[owner]
    counts = np.bincount(cells, minlength=columns * rows)
    starts = np.concatenate([[0], np.cumsum(counts)])
    members = features["index"][owner[np.argsort(cells, kind="stable")]]
    contacts = np.bincount(cells, 1 + SEATS * features["has_seats"][owner])
    return Grid(cell, columns, rows, starts, members, int(contacts.max()))


@spliced
def has_left_neighbours(world: World) -> bool:
    """Whether the next step could reach something that is not being tracked."""
    sim = world.simulation[0]
    leeway = (tolerances.SKIN - 2.0 * tolerances.STRIDE) * sim.model.radius
    return square(sim.body.position - sim.anchor) > leeway * leeway


@spliced
def cell_span(world: World) -> tuple[int, int]:
    """The part of `cell_features` that is listed for the ball's place."""
    layout, centre = world.simulation[0].layout, world.simulation[0].body.position
    column = int(clamp(centre.x / layout.cell, 0.0, layout.columns - 1.0))
    cell = int(clamp(centre.y / layout.cell, 0.0, layout.rows - 1.0)) * layout.columns + column
    return world.cell_starts[cell], world.cell_starts[cell + 1]


@inlined
def gather_neighbours(world: World) -> None:
    """Track the features near the ball. Contacts that it is riding keep their state."""
    sim, contacts = world.simulation[0], world.contacts
    centre, radius = sim.body.position, sim.model.radius
    kept = 1
    for index in range(1, sim.contact_count):
        if contacts[index].touching:
            if index > kept:
                copy(contacts[kept], contacts[index])
            kept += 1
    sim.anchor, sim.contact_count, sim.relief_count = centre, kept, 0

    reach, (first, last) = (1.0 + tolerances.SKIN) * radius, cell_span(world)
    sim.effort += last - first
    for member in range(first, last):
        index = world.cell_features[member]
        feature = world.features[index]
        dx = centre.x - clamp(centre.x, feature.left, feature.right)
        dy = centre.y - clamp(centre.y, feature.bottom, feature.top)
        if dx * dx + dy * dy > reach * reach:
            continue
        is_ground, dx, dy = (
            feature.kind >= BUMP,
            centre.x - feature.centre.x,
            centre.y - feature.centre.y,
        )
        if is_ground:
            world.relief[sim.relief_count] = index
            sim.relief_count += 1
        seats = SEATS if feature.has_seats and dx * dx + dy * dy < radius * radius else 0
        for seat in range(int(is_ground), 1 + seats):
            tracked = False
            for slot in range(1, kept):
                tracked |= contacts[slot].here.feature == index and contacts[slot].seat == seat
            if not tracked:
                contact = contacts[sim.contact_count]
                contact.seat, contact.touching, contact.normal_rate = seat, False, ZERO
                measure(contact.here, feature, world.cubics, contact, centre, radius)
                sim.clearance = min(sim.clearance, contact.here.gap)
                sim.contact_count += contact.here.gap <= tolerances.SKIN * radius
