"""The material laws: restitution, footprint, sand and air."""

import math

from . import tolerances
from .compiler import inlined
from .state import FLOOR, WALL, Contact, Material, Model
from .vector import Vec, length


@inlined
def material_of(model: Model, contact: Contact) -> Material:
    surface = contact.here.surface
    return model.floor if surface == FLOOR else model.wall if surface == WALL else model.rim


def restitution(e: float, exponent: float, speed: float) -> float:
    """1/(1 + (1/e − 1)·speedᵖ), rearranged to allow e = 0. It also takes an array of speeds."""
    return e / (e + (1.0 - e) * speed**exponent)  # type: ignore[no-any-return]


def buried_segment(sinkage: float) -> tuple[float, float]:
    """The half width and the area of a unit circle's segment of this depth."""
    half_width = math.sqrt(sinkage * (2.0 - sinkage))
    return half_width, math.acos(1.0 - sinkage) - (1.0 - sinkage) * half_width


compiled_restitution = inlined(restitution)
_buried_segment = inlined(buried_segment)


@inlined
def size_footprint(model: Model, contact: Contact, load: float) -> None:
    """Set what depends on how far the ball presses in: spin friction, and the sand's forces."""
    material, bed = material_of(model, contact), model.bed
    if material.granular:
        sinkage = min(bed.deepest, bed.sinkage * load**bed.exponent)
        footprint, area = _buried_segment(sinkage)
        contact.bed_bearing, contact.bed_drag = bed.bearing * area * sinkage, bed.drag * area
    else:
        footprint, cube = contact.footprint, material.hertz * load
        if abs(load - contact.sized_for) < tolerances.LOAD_NEAR * load:
            old = footprint * footprint * footprint
            footprint *= (old + 2.0 * cube) / (2.0 * old + cube)
        else:
            footprint = cube ** (1.0 / 3.0)
        contact.bed_bearing = contact.bed_drag = 0.0
    contact.sized_for, contact.footprint = load, footprint
    contact.spin_lever = material.spin_friction * footprint


@inlined
def air_impulse(model: Model, velocity: Vec, dt: float) -> Vec:
    """The exact change over `dt` under quadratic drag alone: v/(1 + c·|v|·dt) − v."""
    braking = model.air * dt * length(velocity)
    return (-braking / (1.0 + braking)) * velocity
