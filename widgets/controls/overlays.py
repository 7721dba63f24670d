"""Controls for seeing the physics: arrows and slow motion."""

from collections.abc import Callable, Collection
from typing import Any

import ipywidgets as w

from ..drawing.arrows import ARROWS
from ..shell.lab import Panel

SPEEDS = [("1×", 1.0), ("½×", 0.5), ("¼×", 0.25), ("⅒×", 0.1)]


def arrow_switches(
    panel: Panel, put: Callable[[tuple[str, ...]], object], on: Collection[str] = ()
) -> list[Any]:
    """A switch for each arrow, edged in its colour."""
    switches = {
        name: w.ToggleButton(
            name in on,
            description=name,
            tooltip=f"Show the {name} as an arrow",
            layout={"border_left": f"5px solid {colour}"},
        ).add_class("labphys-switch")
        for name, colour in ARROWS.items()
    }
    for switch in switches.values():
        panel.on_change(switch, lambda _: put(tuple(k for k, s in switches.items() if s.value)))
    return list(switches.values())
