"""A hoop, a disc or a cylinder moves as a sphere with its k, but only in one upright plane."""

import numpy as np

from ..boards.shapes import Extruded
from ..checks import InputError
from ..materials.properties import Ball
from .session import Session
from .state import State

_STRAY = 1e-6  # Of the motion's own size.


def _refusal(ball: Ball, what: str) -> InputError:
    return InputError(
        f"A {ball.form} is simulated only while it moves in one upright plane, as in a race or on "
        f"a track, and {what}. Use a ball."
    )


def check_can_be_steered(ball: Ball) -> None:
    if ball.form != "sphere":
        raise _refusal(ball, "so cannot be steered")


def check_stayed_upright(session: Session, start: State) -> None:
    """Its orientation remembers any turn about another axis, so the run's end tells."""
    if session.scenario.ball.form == "sphere":
        return
    ball, end = session.scenario.ball, session.state
    assert end.position and not isinstance(end.spin, str)
    x, y = np.subtract(end.position[:2], (start.position or session.scenario.board.start)[:2])
    vx, vy = end.velocity[:2]
    axles = [(-y, x, 0), (-vy, vx, 0), np.multiply(ball.radius, end.spin), end.orientation[1:]]
    sizes = np.linalg.svd(np.array(axles), compute_uv=False)
    leaning = max(abs(axle[2]) for axle in axles)
    if max(sizes[1], leaning) > _STRAY * max(sizes[0], ball.radius):
        raise _refusal(ball, "this run turns out of that plane")
    # Along a groove or on rails a sphere rolls on its flanks, which the others do not have.
    axle = max(map(np.abs, axles), key=sum)
    for shape in session.scenario.board.shapes:
        if isinstance(shape, Extruded) and axle[1 if shape.x else 0] > _STRAY * max(
            sizes[0], ball.radius
        ):
            raise _refusal(ball, "would run along a sheet here, not down its curve")
