"""Checking a student's answer, with a hint that fits the mistake."""

import math
from numbers import Real
from typing import Any

from .. import boards, checks
from ..scenario import Scenario
from ..simulation import simulate
from ..state import State
from ..tilts import limited
from .exercises import EXERCISES, Exercise

_CLOSE = 0.015  # Relative. It allows for rounding to three figures along the way.
CONTROLLER = "controller-3"


def _is_blank(answer: Any) -> bool:
    return answer is ... or answer is None


def _mark_number(exercise: Exercise, answer: Any) -> str:
    if isinstance(answer, bool) or not isinstance(answer, Real):
        return f"Give one number, not {checks.shown(answer)}."

    def matches(value: float) -> bool:
        return math.isclose(float(answer), value, rel_tol=_CLOSE, abs_tol=1e-12)

    if matches(exercise.answer):
        return "Correct."
    slips = [(exercise.answer * 1e3, "Check the unit: this is 1000 times too large.")]
    slips += [(exercise.answer / 1e3, "Check the unit: this is 1000 times too small.")]
    slips += [(-exercise.answer, "The size is right. Check the sign.")]
    hints = [hint for value, hint in [*exercise.mistakes.items(), *slips] if matches(value)]
    return f"Not yet. {hints[0] if hints else exercise.hint}"


def _mark_controller(controller: Any) -> str:
    if not callable(controller):
        return "Give the function itself, without brackets."
    s = Scenario(floor="ice", board=boards.dome())
    assert s.board.goal is not None
    x, y = s.board.goal.center
    start = State((x - 0.03, y + 0.02), (0.05, 0.05), "rolling")
    if _is_blank(controller(0.0, State((x, y, s.ball.radius), (0, 0, 0)))):
        return "Not answered yet."

    def as_a_player(t: float, state: State) -> tuple[float, float]:
        return limited(*checks.numbers("The controller's answer", controller(t, state), (2,)))

    run = simulate(s, as_a_player, 15, start)
    if run.outcome == "goal":
        return f"Correct: the goal, after {run.duration:.1f} s."
    if run.outcome == "edge":
        return "Not yet. The ball fell off. Tilt toward the centre and against the velocity."
    return "Not yet. The ball stays on, but does not settle. Tilt against the velocity to damp it."


def check(name: str, answer: Any) -> None:
    """Print whether `answer` is right. An answer left as `...` is passed over."""
    name = checks.choice("exercise", name, [*EXERCISES, CONTROLLER])
    if _is_blank(answer):
        verdict = "Not answered yet."
    elif name == CONTROLLER:
        verdict = _mark_controller(answer)
    else:
        verdict = _mark_number(EXERCISES[name], answer)
    print(f"{name}: {verdict}")
