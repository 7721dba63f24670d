"""What a fit found."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pandas as pd

from ..checks import InputError
from ..materials import Ball, Measurement
from ..run import Run
from ..scenario import NUMBERS, Scenario
from .setup import Values

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """`values` and their standard `errors`, and the `scenario` that has them.

    `warnings` says what to doubt. `measured` is what the first track shows without a model.
    `residuals` has the data and the model for every point, and `runs` the model for each track.
    """

    values: Values
    errors: Values
    scenario: Scenario
    runs: list[Run]
    residuals: pd.DataFrame
    measured: Values
    warnings: list[str]

    @property
    def run(self) -> Run:
        return self.runs[0]

    def _rms(self, held_out: bool) -> float:
        misses = self.residuals["residual"][self.residuals["held_out"] == held_out]
        return math.sqrt((misses**2).mean())

    @property
    def rms(self) -> float:
        """The typical miss on the fitted tracks: metres, or seconds for bounce times."""
        return self._rms(False)

    @property
    def validation_rms(self) -> float:
        """The same on the tracks that were held out. NaN if none were."""
        return self._rms(True)

    def plot(self) -> "go.Figure":
        """The model over the data, with the residuals below."""
        import plotly.graph_objects as go

        from ..plot.fits import figure

        return go.Figure(figure(self.residuals))

    def ball(self, name: str, notes: str = "") -> Ball:
        """Your own ball with these values, marked as fitted. `notes` describes the specimen."""
        ball, found = self.scenario.ball, []
        for key, value in self.values.items():
            group, _, quantity = key.partition(".")
            if group in ("ball", "floor", "wall") and math.isfinite(self.errors[key]):
                on = "" if group == "ball" else getattr(self.scenario, group).name
                found.append(Measurement(on, quantity, value, self.errors[key]))
        if not found:
            raise InputError("This fit measured no value of a ball, a floor or a wall to keep.")
        renewed = {(entry.on, entry.quantity) for entry in found}
        kept = [entry for entry in ball.fitted if (entry.on, entry.quantity) not in renewed]
        return replace(ball, name=name, notes=notes or ball.notes, fitted=(*kept, *found))

    def __repr__(self) -> str:
        lines = [
            f"{k} = {v:.4g} ± {self.errors[k]:.2g} {NUMBERS[k][2]}".rstrip()
            for k, v in self.values.items()
        ]
        unit = "s" if self.residuals["axis"].iloc[0] == "t" else "m"
        lines.append(f"typical miss: {1e3 * self.rms:.2g} m{unit}")
        if self.residuals["held_out"].any():
            lines[-1] += f", and {1e3 * self.validation_rms:.2g} m{unit} on the tracks held out"
        return "\n".join(lines + [f"Note: {warning}" for warning in self.warnings])
