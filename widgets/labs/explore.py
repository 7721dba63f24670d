"""An experiment of your own, with sliders, an animation and a figure."""

import math
from collections.abc import Callable
from typing import Any

import ipywidgets as w

from labphys.checks import InputError, numbers
from labphys.plot import runs as figures
from labphys.plot.style import labelled

from ..controls.pickers import dropdown, spoken
from ..controls.player import Player
from ..controls.tuning import Knob, slider
from ..shell.lab import Lab, Panel, hidden_on_failure, row


def ranged_slider(label: str, least: float, most: float, value: float) -> Any:
    step = 10.0 ** math.floor(math.log10((most - least) / 40))
    return slider(Knob(label, label, most, step, least), value)


def _control(name: str, setting: Any) -> Any:
    label = spoken(name).capitalize() if len(name) > 1 else name
    if isinstance(setting, bool):
        return w.Checkbox(setting, description=label, indent=False)
    if isinstance(setting, list) and setting:
        return dropdown(label, [(spoken(str(option)), option) for option in setting])
    least, most, value = numbers(f"{name}, as (least, most, first value),", setting, (3,))
    if not least <= value <= most or least == most:
        raise InputError(
            f"{name} is {setting}. Give (least, most, first value), with that value in between."
        )
    return ranged_slider(label, least, most, value)


class ExplorePanel(Panel):
    def __init__(
        self, experiment: Callable[..., Any], settings: dict[str, Any], arrows: tuple[str, ...]
    ) -> None:
        super().__init__()
        self._experiment, self.player = experiment, Player(self, arrows)
        self.controls = {name: _control(name, setting) for name, setting in settings.items()}
        self.root = self.player.layout(row(*self.controls.values()), self.notice)
        self._run()
        for control in self.controls.values():
            self.on_change(control, lambda _: self._run())

    def _run(self) -> None:
        with hidden_on_failure(self.player.desk):
            result = self._experiment(**{name: each.value for name, each in self.controls.items()})
            is_pair = isinstance(result, tuple) and len(result) == 2
            has_figure = is_pair and hasattr(result[1], "layout")
            runs = labelled(result[0] if has_figure else result)
            self.player.present(runs, result[1] if has_figure else figures.series(runs))


class Explore(Lab[ExplorePanel]):
    """Calls `experiment` with the controls' values whenever one moves, and plays what it returns:
    runs, or `(runs, figure)`.

    A setting (least, most, first value) makes a slider, a list a menu, and a bool a checkbox.
    """

    def __init__(
        self, experiment: Callable[..., Any], *, arrows: tuple[str, ...] = (), **settings: Any
    ) -> None:
        self._recipe = experiment, settings, arrows
        super().__init__()

    def _make_panel(self) -> ExplorePanel:
        return ExplorePanel(*self._recipe)
