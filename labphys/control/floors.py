"""What the autopilot knows of a board's floors: their losses, their grip and their motion."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..boards.curve import Floats
from ..boards.survey import BARE, survey_of
from ..engine.dynamics.laws import sink_into_sand
from ..engine.types import Model
from ..materials.properties import Surface
from ..simulation.scenario import Scenario

_GRIP_USED = 0.6  # The share of the available acceleration that a plan may count on.


class Floors:
    """A floor is known by its shape's index, or is `BARE`. `steepest` is the sine of a tilt."""

    def __init__(self, s: Scenario, model: Model, steepest: float) -> None:
        self.survey, self._scenario, self._model = survey_of(s.board), s, model
        self._pull = s.gravity * steepest
        own = {index: self.resistance(index) for index in self.survey.built("flooring")}
        self.impassable = [index for index in own if own[index] >= self._pull]
        self.most_resistance = max(
            [self.resistance(BARE), *(a for a in own.values() if a < self._pull)]
        )

    def _surface(self, index: int) -> Surface:
        s, shape = self._scenario, self.survey.shape(index)
        return s.surfaces[s.surface_name(shape)] if shape and shape.build == "flooring" else s.floor

    def _losses(self, index: int) -> tuple[float, float, float]:
        """The resistance on level floor, over the mass, as a + b·v + c·v²."""
        surface, g, radius = self._surface(index), self._scenario.gravity, self._model.radius
        a, b, c = surface.b0 / radius * g, surface.b1 / radius * g, self._model.air
        if surface.granular:
            _, bearing, drag = sink_into_sand(self._model.bed, g)
            a, c = a + bearing, c + drag
        return a, b, c

    def resistance(self, index: int) -> float:
        return self._losses(index)[0]

    def accelerations(self, under: NDArray[np.intp]) -> Floats:
        """What a plan may count on, on each of these floors."""
        s, result = self._scenario, np.empty(len(under))
        for index in np.unique(under).tolist():
            rolling = (self._pull - min(self.resistance(index), self.most_resistance)) / (
                1 + s.ball.k
            )
            # Sliding is no disaster, so a slippery floor still gets a modest acceleration.
            gripping = max(self._surface(index).mu_s / s.ball.k, 0.05) * s.gravity
            result[under == index] = _GRIP_USED * min(rolling, gripping)
        return result

    def describe(self, waypoints: Any, under: NDArray[np.intp]) -> None:
        """Write the floor under each waypoint into it."""
        keys, k = (
            ("resistance", "resistance_per_speed", "resistance_per_speed_squared"),
            self._model.k,
        )
        for index in np.unique(under).tolist():
            here, shape = under == index, self.survey.shape(index)
            for key, value in zip(keys, self._losses(index), strict=True):
                waypoints[key][here] = value
            if shape and shape.moves:
                waypoints["flow"][here, :2] = shape.velocity_at(waypoints["position"][here, :2])
                # How fast the floor turns is how its velocity along y grows along x.
                spin = np.diff(shape.velocity_at(np.array([[0.0, 0], [1, 0]]))[:, 1])[0]
                waypoints["swerve"][here] = k / (1 + k) * spin
