"""Putting the ball at its start."""

import math

from . import tolerances
from .collision.manifolds import hide_seams, is_other_pass, probe
from .collision.neighbours import cell_span, gather_neighbours
from .dynamics.borders import feel_surface
from .jit.compiler import copy, entry, leading, spliced
from .jit.vector import UP, Vec
from .types import BUMP, World

_ITERATIONS = 60  # Newton's method reaches rounding in three or four, but a grazed edge is slower.
_LEAST_DROP = 0.05  # radii. It cannot miss an edge by more than a start may overlap one.


@spliced
def _height_on_ground(world: World) -> float:
    """Over a hole, it is the height at which the ball would roll onto it."""
    centre, ground = world.simulation[0].body.position, world.contacts[0]
    for _ in range(_ITERATIONS):
        copy(ground.here, probe(world, 0, centre))
        if not ground.here.is_floor:
            break
        centre = centre - (ground.here.gap / ground.here.normal.z) * UP
        if abs(ground.here.gap) < tolerances.LEVEL:
            break
    return centre.z


@spliced
def _clearance(world: World) -> tuple[float, float]:
    """The least gap to a sheet below the ball, and the least fall to one's tangent plane."""
    sim = world.simulation[0]
    gap, fall = tolerances.SKIN * sim.model.radius, math.inf
    for index in range(1, sim.contact_count):
        here = world.contacts[index].here
        if here.is_floor and here.normal.z > tolerances.FLUSH:
            gap, fall = min(gap, here.gap), min(fall, here.gap / here.normal.z)
    return gap, fall


@spliced
def _lower(world: World) -> None:
    """Let the ball down from above everything, onto the first sheet, or else the ground."""
    sim = world.simulation[0]
    radius = sim.model.radius
    z = lowest = _height_on_ground(world)
    first, last = cell_span(world)
    for member in range(first, last):
        feature = world.features[world.cell_features[member]]
        if feature.is_floor and feature.kind < BUMP:
            z = max(z, feature.height + radius)
    clear, tries = z, 0
    while tries < _ITERATIONS:
        sim.body.position = Vec(sim.body.position.x, sim.body.position.y, z)
        gather_neighbours(world)
        gap, fall = _clearance(world)
        if tries == 0 and gap >= -tolerances.LEVEL:
            if z == lowest:
                return
            clear, z = z, max(z - max(gap, _LEAST_DROP * radius), lowest)
        elif abs(gap) <= 0.01 * tolerances.LEVEL:
            return
        else:
            clear, lowest = (z, lowest) if gap > 0.0 else (clear, z)
            z = z - fall if lowest < z - fall <= clear else 0.5 * (lowest + clear)
            tries += 1


@spliced
def _choose_pass(world: World) -> None:
    """A ball that starts inside one pass of a curve that crosses itself is on the other."""
    sim = world.simulation[0]
    deepest = -tolerances.OVERLAP * sim.model.radius
    for index in range(1, sim.contact_count):
        here = world.contacts[index].here
        feature = world.features[here.feature]
        if here.gap < deepest and feature.opens != feature.closes:
            deepest, sim.pass_entry = here.gap, feature.entry
            sim.last_met = feature.opens - 1 if feature.opens > 0 else feature.closes


@entry
def place(world: World, on_floor: bool) -> int:
    """Measure the ball's surroundings, after lowering it if asked. Returns how many there are."""
    sim, ground = world.simulation[0], world.contacts[0]
    sim.goal_since, sim.longest, sim.stale, sim.pass_entry = math.inf, 1.0, True, -1
    ground.here.normal = UP
    gather_neighbours(world)
    if on_floor:
        _lower(world)
    copy(ground.here, probe(world, 0, sim.body.position))
    contacts = leading(world.contacts, sim.contact_count)
    for contact in contacts:
        feel_surface(world, contact)
    sim.pass_entry = -1
    _choose_pass(world)
    for contact in contacts:
        copy(contact.ahead, contact.here)
        contact.ahead.hidden |= is_other_pass(
            sim, world.features[contact.here.feature], contact.here.gap
        )
    hide_seams(sim, contacts)
    for contact in contacts:
        copy(contact.here, contact.ahead)
    return sim.contact_count
