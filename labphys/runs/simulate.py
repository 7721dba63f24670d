"""Running a scenario from a script."""

from ..simulation.scenario import Scenario, checked_scenario
from ..simulation.script import Tilt, checked_script
from ..simulation.state import State
from .run import Run, perform


def simulate(
    scenario: Scenario,
    tilt: Tilt | None = None,
    duration: float | None = None,
    start: State | None = None,
    substeps: int | None = None,
) -> Run:
    """Run `scenario` until the ball reaches the goal, is lost, or `duration` seconds pass.

    `tilt` is a pair of degrees, an (n, 2) array with a row for each tick, a function
    `(t, state) -> pair`, or an `Autopilot`. `duration` defaults to an array's length, to ample time
    for the autopilot's route, and otherwise to 10 s. `substeps` is the steps a tick, 4 by default.
    On a board that has a setup, that gives the tilt, the duration and the start by default.
    """
    board = checked_scenario(scenario).board
    return perform(scenario, checked_script(board, tilt, duration, start, substeps))
