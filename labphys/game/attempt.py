"""One try at a board, played a few ticks at a time."""

from typing import Any

import numpy as np

from ..boards.board import GOAL_DWELL
from ..control.autopilot import Autopilot
from ..engine.tolerances import SUBSTEPS
from ..engine.types import Impact, Sample
from ..runs.loading import Recomputed
from ..runs.run import Run
from ..simulation.planar import check_can_be_steered
from ..simulation.scenario import Scenario
from ..simulation.script import first_row, usual_start
from ..simulation.session import Session
from ..simulation.state import State
from ..simulation.tilts import LONGEST_RUN, Tilts
from .tilt_input import TiltInput

_SKETCH_ROWS = 512
_RECENT_IMPACTS = 300


class Attempt:
    """It keeps every tilt, and only a sketch of the results, so that long play stays small."""

    def __init__(
        self, scenario: Scenario, start: State | None = None, pilot: Autopilot | None = None
    ) -> None:
        """With a `start` it carries on from there, instead of from the board's own."""
        check_can_be_steered(scenario.ball)
        self.carries_on, start = start is not None, start or usual_start(scenario.board)
        self.scenario, self.start, self.pilot = scenario, start, pilot
        self.session = Session(scenario, start, SUBSTEPS, LONGEST_RUN)
        if pilot:
            pilot.take_over(self.session)
        self.slowed = False
        self.now = first_row(scenario, start)[0]
        self.recent_impacts = Impact.zeros(0)
        self._tilts = np.empty((1024, 2))
        self._sketch = Sample.zeros(_SKETCH_ROWS)
        self._sketch[0] = self.now
        self._sketched, self._stride = 1, 8
        self._run: Run | None = None

    def advance(self, ticks: int, tilt_input: TiltInput) -> tuple[Any, Any]:
        """Play `ticks` more ticks. Returns their samples, with the state reached, and impacts."""
        first = self.session.tick
        while first + ticks > len(self._tilts):
            self._tilts = np.concatenate([self._tilts, np.empty_like(self._tilts)])
        tilts, samples = self._tilts[first : first + ticks], np.empty(ticks + 1, Sample.dtype)
        if not self.pilot:
            tilt_input.fill(tilts)
        self.session.advance(tilts, samples, first, first + ticks)
        played = self.session.tick - first
        samples, impacts = samples[: played + 1], self.session.take_impacts()
        self.now, self._run = samples[-1], None
        self._add_to_sketch(samples, first + played)
        if len(impacts):
            self.recent_impacts = np.concatenate([self.recent_impacts, impacts])[-_RECENT_IMPACTS:]
        return samples, impacts

    def _add_to_sketch(self, samples: Any, tick: int) -> None:
        """Keep one row for every few ticks: the one with the most slip, or else the latest."""
        slips = np.square(samples["slip"]).sum(axis=1)
        best = len(slips) - 1 - int(slips[::-1].argmax())
        sketch = self._sketch
        if tick > self._stride * (self._sketched - 1):
            if self._sketched == _SKETCH_ROWS:
                pairs = np.square(sketch["slip"][1:-1]).sum(axis=1).reshape(-1, 2)
                kept = 1 + 2 * np.arange(len(pairs)) + (pairs[:, 1] >= pairs[:, 0])
                self._sketched, self._stride = len(kept) + 2, 2 * self._stride
                sketch[1 : self._sketched] = sketch[np.append(kept, -1)]
            self._sketched += 1
        elif slips[best] < np.square(sketch["slip"][self._sketched - 1]).sum():
            return
        sketch[self._sketched - 1] = samples[best]

    @property
    def sketch(self) -> Any:
        """At most a few hundred samples that span the attempt."""
        return np.append(self._sketch[: self._sketched], self.now)

    @property
    def time(self) -> float:
        return float(self.now["t"])

    @property
    def aids(self) -> list[str]:
        """What keeps this attempt from a best time."""
        aids = {
            "tuned": self.scenario.tuned,
            "autopilot": self.pilot,
            "slow motion": self.slowed,
            "not from the start": self.carries_on,
        }
        return [aid for aid, used in aids.items() if used]

    @property
    def dwell(self) -> float:
        """The share of the goal's wait that has passed."""
        return min(max(self.time - float(self.session.record["goal_since"]), 0.0) / GOAL_DWELL, 1.0)

    def run(self) -> Run:
        """The attempt so far. Its tables are computed again, from the tilts, when asked for."""
        if self._run is None:
            tilts = Tilts.of(self._tilts[: self.session.tick].copy(), None, SUBSTEPS)
            self._run = Run(
                scenario=self.scenario,
                start=self.start,
                tilts=tilts,
                substeps=SUBSTEPS,
                outcome=self.session.outcome,
                duration=self.time,
                assisted=bool(self.pilot or self.slowed or self.carries_on),
                columns=Recomputed(self.scenario, self.start, tilts),
            )
        return self._run
