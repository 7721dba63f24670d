"""Checking a student's answer, with a hint that fits the mistake."""

import math
from numbers import Real
from typing import Any

from .. import checks
from .balancing import mark_controller
from .exercises import EXERCISES, Exercise

_CLOSE = 0.015  # Relative. It allows for rounding to three figures along the way.
_NEAR = 0.05
CONTROLLER = "controller-3"
_SLIPS = {
    1e3: "Check the unit: this is 1000 times too large.",
    1e-3: "Check the unit: this is 1000 times too small.",
    1e2: "This is 100 times too large. Check the unit, and give a share as a fraction of 1.",
    -1: "The size is right. Check the sign.",
}


def _rounded(value: float, figures: int) -> float:
    return float(f"{value:.{figures}g}")


def _is_written_as(given: float, value: float) -> bool:
    """Whether `given` is `value`, rounded to two figures or more."""
    return any(math.isclose(given, _rounded(value, figures)) for figures in range(2, 12))


def _mark_number(exercise: Exercise, given: float) -> str:
    answer = exercise.answer
    known = {answer: "Correct."}
    known |= {value: f"Not yet. {hint}" for value, hint in exercise.mistakes.items()}
    known |= {answer * factor: f"Not yet. {hint}" for factor, hint in _SLIPS.items()}
    close = 0 if isinstance(answer, int) else _CLOSE

    written = [value for value in known if _is_written_as(given, value)]
    if answer in written and len(written) > 1:
        return "Correct, as far as it goes. A common slip rounds to the same, so try three figures."
    # A mistake can lie close to the answer, so the nearest value decides.
    nearest = min(written or known, key=lambda value: abs(given - value))
    if written or math.isclose(given, nearest, rel_tol=close):
        return known[nearest]
    if math.isclose(given, _rounded(answer, 1)):
        return "Not yet. One figure is too few to tell. Give at least two."
    if close and math.isclose(given, answer, rel_tol=_NEAR):
        return f"Not yet, but close. Round only at the end. {exercise.hint}"
    return f"Not yet. {exercise.hint}"


def check(name: str, answer: Any) -> None:
    """Print whether `answer` is right, to two figures or more. One left as `...` is passed over."""
    name = checks.choice("exercise", name, [*EXERCISES, CONTROLLER])
    if answer is ... or answer is None:
        verdict = "Not answered yet."
    elif name == CONTROLLER:
        verdict = mark_controller(answer)
    elif isinstance(answer, bool) or not isinstance(answer, Real):
        verdict = f"Give one number, not {checks.shown(answer)}."
    else:
        verdict = _mark_number(EXERCISES[name], float(answer))
    print(f"{name}: {verdict}")
