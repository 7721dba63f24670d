"""A controller that takes any ball to the goal, by tilting the board as a player does."""

import math
from typing import Annotated, Any

import numpy as np

from ..checks import Range, checked
from ..engine.dynamics.laws import sink_into_sand
from ..engine.types import Model, Pilot, Waypoint
from ..simulation.session import Session
from ..simulation.tilts import PLAYER_TILT
from .planning import COMFORT, NoRouteError, Route, find_route

_RESPONSE = 0.45  # The natural frequency of the steering, over √(g/R).
_QUICKEST = 40.0  # rad/s, well below the rate at which the tilt is read.
_GRIP_USED = 0.6  # The share of the available acceleration that a plan may count on.
_SPARE_TILT = 1.0  # degrees


@checked
class Autopilot:
    """Plans a route from the board, then follows it, allowing for the terrain and the materials.

    `pace` scales the planned speeds. `max_tilt` is in degrees.
    """

    pace: Annotated[float, Range(0.05, 3)] = 1.0
    max_tilt: Annotated[float, Range(1, PLAYER_TILT, "degrees")] = PLAYER_TILT

    def take_over(self, session: Session) -> float:
        """Plan from where the ball is, and steer it from then on. Returns the plan's seconds."""
        s = session.scenario
        g, radius = s.gravity, s.ball.radius
        resistance, per_speed, per_speed_squared = _losses(Model(session.record["model"]), g)
        steepest = math.sin(math.radians(self.max_tilt))
        if resistance >= g * steepest:
            raise NoRouteError(
                f"There is no route: {self.max_tilt:g}° of tilt cannot move {s.label}. "
                "Lower the rolling resistance, or allow more tilt."
            )
        climb = self.max_tilt - math.degrees(math.asin(resistance / g))
        climb = max(climb - _SPARE_TILT, climb / 2)
        if all(relief.slope < climb for relief in s.board.reliefs):
            climb = math.inf  # The route is then the same for every material, and planned once.
        x, y, _ = session.record["body"]["position"].tolist()
        route = find_route(s.board, radius, (x, y), climb)

        # Sliding is no disaster, so a slippery floor still gets a modest acceleration.
        rolling = (g * steepest - resistance) / (1 + s.ball.k)
        gripping = max(s.floor.mu_s / s.ball.k, 0.05) * g
        acceleration = _GRIP_USED * min(rolling, gripping) * self.pace**2
        cruise = self.pace * 0.8 * math.sqrt(g * radius)
        frequency = min(_RESPONSE * math.sqrt(g / radius), _QUICKEST)
        pilot = Pilot.row(
            stiffness=frequency**2 / 2,
            damping=1.5 * frequency,
            resistance=resistance,
            resistance_per_speed=per_speed,
            resistance_per_speed_squared=per_speed_squared,
            steepest=steepest * (1 - 1e-12),
            waypoint=0,
        )
        waypoints = _waypoints(route, radius, cruise, acceleration)
        session.follow(waypoints, pilot)
        legs = np.hypot(*np.diff(route.points, axis=0).T)
        return float(np.sum(legs / waypoints["speed"][:-1]))


def _losses(model: Model, g: float) -> tuple[float, float, float]:
    """The resistance on level floor, over the mass, as a + b·v + c·v²."""
    a, b, c = model.floor.b0 * g, model.floor.b1 * g, model.air
    if model.floor.granular:
        _, bearing, drag = sink_into_sand(model.bed, g)
        a, c = a + bearing, c + drag
    return a, b, c


def _waypoints(route: Route, radius: float, cruise: float, acceleration: float) -> Any:
    """The route with speeds: slow in bends and tight places, and braking in time for both."""
    waypoints = Waypoint.zeros(len(route.points))
    waypoints["position"][:, :2] = route.points
    if len(waypoints) == 1:
        return waypoints
    legs = np.diff(route.points, axis=0)
    lengths = np.hypot(*legs.T)
    headings = legs / lengths[:, None]
    bending = np.diff(headings, axis=0, prepend=headings[:1]) / lengths[:, None]
    roomy = cruise * np.sqrt(np.clip(route.clearance[:-1] / (0.6 * COMFORT * radius), 0.04, 1))
    squares = np.minimum(roomy**2, acceleration / np.maximum(np.hypot(*bending.T), 1e-9))
    squares[0] = squares[-1] = min(squares[0], squares[-1], (0.2 * cruise) ** 2)
    # Speeding up and braking get half the acceleration, since they may come in a bend.
    gain = acceleration * (np.cumsum(lengths) - lengths)
    squares = np.minimum.accumulate(squares - gain) + gain
    squares = np.minimum.accumulate((squares + gain)[::-1])[::-1] - gain
    along = np.diff(squares, append=squares[-1]) / (2 * lengths)
    waypoints["heading"][:-1, :2] = headings
    waypoints["speed"][:-1] = np.sqrt(squares)
    waypoints["acceleration"][:-1, :2] = squares[:, None] * bending + along[:, None] * headings
    return waypoints
