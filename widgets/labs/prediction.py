"""A prediction that a student commits to before the experiment."""

import html
from functools import cache
from importlib.resources import files

import ipywidgets as w
import pydantic

from labphys import checks
from labphys.course.autosave import KeptPrediction

from ..shell.lab import Lab, Panel, row


class Option(pydantic.BaseModel):
    claim: str
    reply: str
    right: bool = False


class Question(pydantic.BaseModel):
    ask: str
    options: list[Option]


@cache
def questions() -> dict[str, Question]:
    text = (files("labphys.data") / "predictions.json").read_bytes()
    return pydantic.TypeAdapter(dict[str, Question]).validate_json(text)


def _verdict(option: Option) -> str:
    return f"<b>{'Yes.' if option.right else 'No.'}</b> {html.escape(option.reply)}"


class PredictionPanel(Panel):
    def __init__(self, question: Question, kept: KeptPrediction) -> None:
        super().__init__()
        self._question, self._kept, self._opened = question, kept, False
        self.choices = w.RadioButtons(
            options=[o.claim for o in question.options], value=None, layout={"width": "auto"}
        )
        self.on_change(self.choices, lambda _: None)
        self.commit = self.button("Commit", lambda: kept.commit(self.choices.value))
        self.open = self.button("I have run the experiment: was I right?", self._open)
        self.verdict = w.HTML()
        ask = w.HTML(f"<b>Predict.</b> {html.escape(question.ask)}")
        self.root = row(
            ask,
            self.choices,
            row(self.commit, self.open),
            self.verdict,
            self.notice,
            kind="prediction",
        )

    def _open(self) -> None:
        self._opened = True

    def sync(self) -> None:
        offered = [option.claim for option in self._question.options]
        index = next((offered.index(c) for c in self._kept.claims() if c in offered), None)
        self.choices.disabled = index is not None
        self.commit.disabled = index is not None or self.choices.index is None
        self.open.layout.display = "none" if index is None or self._opened else None
        if index is not None:
            self.choices.index, self.commit.description = index, "Committed"
            self.verdict.value = _verdict(self._question.options[index]) if self._opened else ""

    def still(self) -> str:
        options = (
            f"<details><summary>{html.escape(o.claim)}</summary>{_verdict(o)}</details>"
            for o in self._question.options
        )
        return f"<p><b>Predict.</b> {html.escape(self._question.ask)}</p>" + "".join(options)


class Prediction(Lab[PredictionPanel]):
    """One of the course's questions, by name. A commitment outlasts the cell and the kernel."""

    def __init__(self, name: str) -> None:
        self._name = checks.choice("question", name, questions())
        super().__init__()

    def _make_panel(self) -> PredictionPanel:
        return PredictionPanel(questions()[self._name], KeptPrediction(self._name))
