import pytest

from labphys.course import check
from labphys.course.exercises import EXERCISES


def verdict(capsys, name, answer):
    check(name, answer)
    return capsys.readouterr().out


@pytest.mark.parametrize("name", EXERCISES)
def test_each_known_mistake_gets_its_own_hint(name, capsys):
    for value, hint in EXERCISES[name].mistakes.items():
        assert hint in verdict(capsys, name, value)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("race-1", ..., "Not answered"),
        ("race-1", "1.28", "Give one number"),
        ("race-1", 1282, "1000 times too large"),
        ("race-1", float("nan"), "Not yet"),
        ("controller-3", lambda t, state: (0, 0), "fell off"),
        (
            "controller-3",
            lambda t, state: [-300 * (p - 0.08) for p in state.position[:2]],
            "does not settle",
        ),
    ],
)
def test_other_answers(name, answer, words, capsys):
    assert words in verdict(capsys, name, answer)
