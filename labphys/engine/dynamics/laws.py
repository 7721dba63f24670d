"""The laws of one contact and of the air: slip, restitution, footprint, sand and drag."""

import math

from .. import tolerances
from ..jit.compiler import compiled, inlined
from ..jit.vector import Vec, cross, tangential
from ..types import Bed, Contact, Material, Model


@inlined
def contact_velocity(contact: Contact, velocity: Vec, spin: Vec) -> Vec:
    """The velocity of the ball's point that touches a surface, relative to that surface."""
    return velocity - contact.drive - cross(spin, contact.here.normal)


@inlined
def slip_at(contact: Contact, velocity: Vec, spin: Vec) -> Vec:
    return contact_velocity(contact, tangential(velocity, contact.here.normal), spin)


@inlined
def restitution(e: float, exponent: float, speed: float) -> float:
    """1/(1 + (1/e − 1)·speedᵖ), rearranged to allow e = 0. It also takes an array of speeds."""
    return e / (e + (1.0 - e) * speed**exponent)  # type: ignore[no-any-return]


@inlined
def rolling_lever(material: Material, speed: float) -> float:
    """The rolling torque over the load."""
    return material.b0 + material.b1 * speed


@compiled
def sink_into_sand(bed: Bed, load: float) -> tuple[float, float, float]:
    """The radius of the buried cap, and a and b of the force a + b·v² on the buried segment."""
    sinkage = min(bed.deepest, bed.sinkage * load**bed.exponent)
    radius = math.sqrt(sinkage * (2.0 - sinkage))
    area = math.acos(1.0 - sinkage) - (1.0 - sinkage) * radius
    return radius, bed.bearing * area * sinkage, bed.drag * area


@inlined
def update_footprint(model: Model, contact: Contact, load: float) -> None:
    """Set what depends on how far the ball presses in: spin friction, and the sand's forces."""
    material, footprint = contact.material, contact.footprint
    if abs(load - footprint.load) <= tolerances.LOAD_CHANGE * load:
        return
    if material.granular:
        radius, footprint.sand_bearing, footprint.sand_drag = sink_into_sand(model.bed, load)
    else:
        radius, cube = footprint.radius, material.hertz * load
        if abs(load - footprint.load) < tolerances.LOAD_NEAR * load:
            old = radius * radius * radius
            radius *= (old + 2.0 * cube) / (2.0 * old + cube)
        else:
            radius = cube ** (1.0 / 3.0)
        footprint.sand_bearing = footprint.sand_drag = 0.0
    footprint.load, footprint.radius = load, radius
    footprint.twist_lever = material.spin_friction * radius


@inlined
def air_impulse(model: Model, velocity: Vec, speed: float, dt: float) -> Vec:
    """The exact change over `dt` under quadratic drag alone: v/(1 + c·|v|·dt) − v."""
    braking = model.air * dt * speed
    if braking < 1e-4:  # The series is good to rounding, and spares a division.
        return ((braking * braking - braking) * (1.0 + braking * braking)) * velocity
    return (-braking / (1.0 + braking)) * velocity
