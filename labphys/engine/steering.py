"""The autopilot's reflexes: from a planned route and the ball's motion to a tilt."""

import math

from .jit.compiler import compiled
from .jit.vector import UP, Vec, capped, clamp, dot, length, square
from .types import World

_CREEP = 0.02  # m/s. Below this wanted speed the push against resistance fades, so the ball parks.


@compiled
def autopilot_tilt(world: World) -> tuple[float, float]:
    """The tilt, in degrees, that follows the route on from the last waypoint passed."""
    sim, route, floor = world.simulation[0], world.route, world.contacts[0].here
    model, pilot, position, velocity = sim.model, sim.pilot, sim.body.position, sim.body.velocity
    while pilot.waypoint + 1 < len(route):
        if dot(position - route[pilot.waypoint + 1].position, route[pilot.waypoint].heading) < 0.0:
            break
        pilot.waypoint += 1

    point = route[pilot.waypoint]
    error = Vec(point.position.x - position.x, point.position.y - position.y, 0.0)
    # Between waypoints only the sideways error counts. The last has no heading: it is a target.
    error = error + clamp(-dot(error, point.heading), 0.0, math.inf) * point.heading
    wanted = point.speed * point.heading + (pilot.stiffness / pilot.damping) * error
    moving = Vec(velocity.x, velocity.y, 0.0)
    acceleration = point.acceleration + pilot.damping * (wanted - moving)
    acceleration = acceleration - point.swerve * Vec(-velocity.y, velocity.x, 0.0)

    rolling = moving - point.flow
    drag = point.resistance_per_speed + point.resistance_per_speed_squared * length(rolling)
    creep = min(_CREEP, point.speed) if point.speed > 0.0 else _CREEP
    losses = drag * rolling + point.resistance * capped((1.0 / creep) * (wanted - point.flow), 1.0)
    normal = floor.normal if floor.is_floor else UP
    uphill = Vec(-normal.x, -normal.y, 0.0)
    lean = (1.0 / model.gravity) * ((1.0 + model.k) * acceleration + losses) + uphill
    lean = capped(lean, pilot.steepest)
    if square(lean) == 0.0:
        return 0.0, 0.0
    degrees = math.degrees(math.asin(length(lean))) / length(lean)
    return degrees * lean.x, degrees * lean.y
