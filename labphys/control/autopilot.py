"""A controller that takes any ball to the goal, by tilting the board as a player does."""

import math
from typing import Annotated, Any

import numpy as np

from ..boards.board import GOAL_DWELL
from ..boards.survey import BARE, survey_of
from ..checks import Range, checked
from ..engine.tolerances import SUBSTEPS, TICK_RATE
from ..engine.types import Model, Pilot, Sample, Waypoint
from ..simulation.session import Session
from ..simulation.tilts import LONGEST_RUN, PLAYER_TILT
from .floors import Floors
from .obstacles import NoRouteError
from .planning import COMFORT, Barred, Route, find_route

_RESPONSE = 0.45  # The natural frequency of the steering, over √(g/R).
_QUICKEST = 40.0  # rad/s, well below the rate at which the tilt is read.
_SPARE_TILT = 1.0  # degrees
_KNOCK = 0.25  # A sideways impact at this share of the cruising speed spoils a rehearsal.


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
        steepest = math.sin(math.radians(self.max_tilt))
        floors = Floors(s, Model(session.record["model"]), steepest)
        if floors.resistance(BARE) >= g * steepest:
            raise NoRouteError(
                f"There is no route: {self.max_tilt:g}° of tilt cannot move {s.label}. "
                "Lower the rolling resistance, or allow more tilt."
            )
        barred = tuple(
            Barred(
                index, f"on which {self.max_tilt:g}° of tilt cannot move the ball. Allow more tilt"
            )
            for index in floors.impassable
        )
        climb = self.max_tilt - math.degrees(math.asin(floors.most_resistance / g))
        climb = max(climb - _SPARE_TILT, climb / 2)
        if all(relief.slope < climb for relief in s.board.reliefs):
            climb = math.inf  # The route is then the same for every material, and planned once.
        start = _start_of(session)
        cruise = self.pace * 0.8 * math.sqrt(g * radius)
        frequency = min(_RESPONSE * math.sqrt(g / radius), _QUICKEST)
        pilot = Pilot.row(
            stiffness=frequency**2 / 2,
            damping=1.5 * frequency,
            steepest=steepest * (1 - 1e-12),
            waypoint=0,
        )
        # A moving floor makes the ball skid, which no plan foresees. So such a route is rehearsed.
        while True:
            route = find_route(s.board, radius, start, climb, barred)
            under = floors.survey.flooring_at(route.points)
            waypoints = _waypoints(route, radius, cruise, floors, under, self.pace)
            legs = np.hypot(*np.diff(route.points, axis=0).T)
            seconds = float(np.sum(legs / waypoints["speed"][:-1]))
            moving = np.flatnonzero(np.isin(under, floors.survey.moving))
            failed_at = (
                _rehearse(session, waypoints, pilot, seconds, cruise) if len(moving) else None
            )
            if failed_at is None:
                session.follow(waypoints, pilot)
                return seconds
            blamed = int(under[moving[abs(moving - failed_at).argmin()]])
            reason = "which sweeps the ball off its course. Slow it down, or leave a way round it"
            if blamed in dict(barred):  # The ball starts on it.
                raise NoRouteError(f"There is no route from {s.board.entry_of(blamed)}, {reason}.")
            barred += (Barred(blamed, reason),)


def _start_of(session: Session) -> tuple[float, float]:
    board, position = session.scenario.board, session.record["body"]["position"]
    survey = survey_of(board)
    index = survey.first_met(position, np.array([0.0, 0, -1]), max(float(position[2]), 0))[1]
    if index >= survey.first_of_shapes and board.goal:
        raise NoRouteError(
            f"There is no route: the ball starts on {board.entry_of(index)}, and the autopilot "
            "keeps to the floor. Start it there, or give the tilts yourself."
        )
    return float(position[0]), float(position[1])


def _rehearse(
    session: Session, waypoints: Any, pilot: Any, seconds: float, cruise: float
) -> int | None:
    """Try a plan on a copy of the ball. Returns the waypoint at which it went wrong, if it did."""
    duration = min(2 * seconds + 4 * GOAL_DWELL, LONGEST_RUN)
    trial = Session(session.scenario, session.state, SUBSTEPS, duration)
    trial.follow(waypoints, pilot)
    tilts = np.empty((math.ceil(duration * TICK_RATE), 2))
    trial.advance(tilts, Sample.zeros(1), 0, len(tilts))
    hits = trial.take_impacts()
    knocks = hits[(abs(hits["normal"][:, 2]) < 0.7) & (hits["speed_in"] > _KNOCK * cruise)]
    if len(knocks):
        return int(np.square(waypoints["position"] - knocks["position"][0]).sum(axis=1).argmin())
    return None if trial.outcome == "goal" else int(trial.record["pilot"]["waypoint"])


def _waypoints(
    route: Route, radius: float, cruise: float, floors: Floors, under: Any, pace: float
) -> Any:
    """The route with speeds: slow in bends and tight places, and braking in time for both."""
    waypoints = Waypoint.zeros(len(route.points))
    waypoints["position"][:, :2] = route.points
    floors.describe(waypoints, under)
    if len(waypoints) == 1:
        return waypoints
    accelerations = floors.accelerations(under[:-1]) * pace**2
    legs = np.diff(route.points, axis=0)
    lengths = np.hypot(*legs.T)
    headings = legs / lengths[:, None]
    bending = np.diff(headings, axis=0, prepend=headings[:1]) / lengths[:, None]
    roomy = cruise * np.sqrt(np.clip(route.clearance[:-1] / (0.6 * COMFORT * radius), 0.04, 1))
    squares = np.minimum(roomy**2, accelerations / np.maximum(np.hypot(*bending.T), 1e-9))
    # On a turntable, half the acceleration may go on holding the ball to a straight line.
    swerves = abs(waypoints["swerve"][:-1]).clip(1e-9)
    squares = np.minimum(squares, (accelerations / 2 / swerves) ** 2)
    squares[0] = squares[-1] = min(squares[0], squares[-1], (0.2 * cruise) ** 2)
    # Speeding up and braking get half the acceleration, since they may come in a bend.
    useful = lengths * (accelerations / accelerations.max())
    gain = accelerations.max() * (np.cumsum(useful) - useful)
    squares = np.minimum.accumulate(squares - gain) + gain
    squares = np.minimum.accumulate((squares + gain)[::-1])[::-1] - gain
    along = np.diff(squares, append=squares[-1]) / (2 * lengths)
    waypoints["heading"][:-1, :2] = headings
    waypoints["speed"][:-1] = np.sqrt(squares)
    waypoints["acceleration"][:-1, :2] = squares[:, None] * bending + along[:, None] * headings
    return waypoints
