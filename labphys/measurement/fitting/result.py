"""What a fit found."""

import math
import warnings
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pandas as pd

from ...checks import InputError
from ...materials.parameters import FLOORS, WALLS
from ...materials.properties import Ball, Material
from ...runs.run import Run
from ...simulation.scenario import Scenario
from ..reading import MeasurementWarning
from .assumptions import measurement, place_of
from .diagnostics import amount
from .experiment import Values

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """`values` and their standard `errors`, and the `scenario` that has them.

    `warnings` says what to doubt, and `notes` what was assumed. `measured` is what the first track
    shows without a model, and `held` has the other values that shape the motion. `residuals` has
    the data and the model for every point that is not `left_out`, and `runs` each track's model.
    """

    values: Values
    errors: Values
    scenario: Scenario
    runs: list[Run]
    residuals: pd.DataFrame
    left_out: pd.DataFrame
    measured: Values
    held: Values
    notes: list[str]
    warnings: list[str]

    @property
    def run(self) -> Run:
        return self.runs[0]

    def _rms(self, held_out: bool) -> float:
        rows = self.residuals[self.residuals["held_out"] == held_out]
        return math.sqrt((rows["residual"][(rows["axis"] == "t") == self._timed] ** 2).mean())

    @property
    def _timed(self) -> bool:
        return bool((self.residuals["axis"] == "t").all())

    @property
    def rms(self) -> float:
        """The typical miss on the fitted tracks: metres, or seconds if all are bounce times."""
        return self._rms(False)

    @property
    def validation_rms(self) -> float:
        """The same on the tracks that were held out. NaN if none were."""
        return self._rms(True)

    def plot(self) -> "go.Figure":
        """The model over the data, with the points left out in grey and the residuals below."""
        import plotly.graph_objects as go

        from ...plot.fits import figure

        return go.Figure(figure(self.residuals, self.left_out))

    def ball(self, name: str, notes: str = "") -> Ball:
        """Your own ball with the fitted values, and the held ones that they depend on.

        `notes` describes the specimen.
        """
        s = self.scenario
        entries = {(entry.on, entry.quantity): entry for entry in s.ball.fitted}
        measured = [key for key, error in self.errors.items() if math.isfinite(error)]
        if not any(place_of(key, s) in entries for key in measured):
            raise InputError("This fit measured no value of a ball, a floor or a wall to keep.")
        ball = replace(s.ball, name=name, notes=notes or s.ball.notes)
        floor, wall = (
            surface.name if surface.name in stock else surface.material or surface
            for surface, stock in ((s.floor, FLOORS), (s.wall, WALLS))
        )
        fresh = Scenario(ball, floor, wall, s.board)
        depended = [*self.held, *measured, "air.density", "gravity"]
        changed = [key for key in dict.fromkeys(depended) if s.value(key) != fresh.value(key)]
        for key in changed:
            if place := place_of(key, s):
                entries[place] = measurement(place, s.value(key), 0.0)
            else:
                warnings.warn(
                    f"The fit had {key} = {amount(key, s.value(key))}, which a ball cannot keep. "
                    "Give it to the ball's scenario with vary, or the ball will move differently.",
                    MeasurementWarning,
                    stacklevel=2,
                )
        return replace(ball, fitted=tuple(entries.values()))

    def material(self, name: str, notes: str = "") -> Material:
        """Your own floor, or wall if the fit was of a wall, with the values found on it.

        Held values that you had set are kept too. The rest stay borrowed from the stock material.
        """
        measured = {key: error for key, error in self.errors.items() if math.isfinite(error)}
        role = next(
            (r for r in ("wall", "floor") if any(k.startswith(f"{r}.") for k in measured)), ""
        )
        if not role:
            raise InputError("This fit measured no value of a floor or a wall to keep.")
        s, surface = self.scenario, getattr(self.scenario, role)
        like = surface.like if surface.like in FLOORS + WALLS else "wood"
        earlier = surface.material or Material(name, like)
        errors = {m.quantity: m.error for m in s.ball.fitted if m.on == surface.name and m.error}
        changed = [key.removeprefix(f"{role}.") for key in s.tuning if key.startswith(f"{role}.")]
        values = {key: getattr(surface, key) for key in (*earlier.given, *changed, *errors)}
        notes = notes or f"Fitted with the {s.ball.name} ball."
        return Material(name, like, **values, notes=notes, errors=earlier.errors | errors)

    def __repr__(self) -> str:
        lines = [f"{k} = {amount(k, v, self.errors[k])}" for k, v in self.values.items()]
        unit = "ms" if self._timed else "mm"
        lines.append(f"typical miss: {float(f'{1e3 * self.rms:.2g}'):g} {unit}")
        if self.residuals["held_out"].any():
            lines[-1] += f", and {1e3 * self.validation_rms:.3g} {unit} on the tracks held out"
        return "\n".join([*lines, *self.notes, *(f"Warning: {each}" for each in self.warnings)])
