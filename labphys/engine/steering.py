"""The autopilot's reflexes: from a planned route and the ball's motion to a tilt."""

import math

from .compiler import inlined
from .records import Rows
from .state import Model, Pilot, Waypoint
from .vector import Vec, capped, clamp, dot, length, square

_CREEP = 0.02  # m/s. Below this wanted speed the push against resistance fades, so the ball parks.


@inlined
def next_waypoint(route: Rows[Waypoint], index: int, position: Vec) -> int:
    """The last waypoint that the ball has passed, looking on from `index`."""
    while index + 1 < len(route):
        if dot(position - route[index + 1].position, route[index].heading) < 0.0:
            break
        index += 1
    return index


@inlined
def steer(
    route: Rows[Waypoint], pilot: Pilot, model: Model, position: Vec, velocity: Vec, normal: Vec
) -> tuple[float, float]:
    """The tilt, in degrees, that follows the route. `normal` is the floor's under the ball."""
    point = route[pilot.waypoint]
    error = Vec(point.position.x - position.x, point.position.y - position.y, 0.0)
    # Between waypoints only the sideways error counts. The last has no heading: it is a target.
    error = error + clamp(-dot(error, point.heading), 0.0, math.inf) * point.heading
    wanted = point.speed * point.heading + (pilot.stiffness / pilot.damping) * error
    moving = Vec(velocity.x, velocity.y, 0.0)
    acceleration = point.acceleration + pilot.damping * (wanted - moving)

    speed = length(moving)
    losses = (pilot.resistance_per_speed + pilot.resistance_per_speed_squared * speed) * moving
    creep = min(_CREEP, point.speed) if point.speed > 0.0 else _CREEP
    losses = losses + pilot.resistance * capped((1.0 / creep) * wanted, 1.0)
    uphill = Vec(-normal.x, -normal.y, 0.0)
    lean = (1.0 / model.gravity) * ((1.0 + model.k) * acceleration + losses) + uphill
    lean = capped(lean, pilot.steepest)
    if square(lean) == 0.0:
        return 0.0, 0.0
    degrees = math.degrees(math.asin(length(lean))) / length(lean)
    return degrees * lean.x, degrees * lean.y
