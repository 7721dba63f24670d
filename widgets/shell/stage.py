"""The shell round a live picture: it hears the browser, and runs the picture's frames.

Each visible view sends a heartbeat, so a closed tab leaves no frame loop behind.
"""

import threading
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import traitlets
from ipywidgets import Widget, widget_serialization

from labphys.checks import choice, number, numbers
from labphys.game.clock import Clock
from labphys.simulation.tilts import PLAYER_TILT, limited

from ..drawing.camera import Viewport
from ..drawing.screen import Screen
from .frame_loop import FrameLoop, Pace
from .javascript import Scripted, module

# Some JupyterLab versions deliver widgets' messages on a second thread.
LOCK = threading.RLock()
_COMMANDS = "start", "pause", "toggle", "restart", "step"
_PHASES = "hover", "down", "move", "up", "cancel"
_REPORT_EVERY = 0.06  # s


class Pointer(NamedTuple):
    """The mouse or a finger, in the canvas's pixels: across + i·down."""

    phase: str
    at: complex
    velocity: complex = 0j  # For each second, as it is let go.
    is_finger: bool = False

    @property
    def reach(self) -> float:
        """How near to a thing it must be to take hold of it, in CSS pixels."""
        return 22.0 if self.is_finger else 11.0


class Show:
    """What a stage shows. Subclasses override what they need."""

    clock: Clock

    def set_up(self, screen: Screen, viewport: Viewport) -> None:
        """Draw what stays still, on a screen that is new or has changed size."""

    def frame(self, elapsed: float) -> bool:
        """Move on, and draw. Returns whether more frames are wanted."""
        return False

    def steer(self, keys: tuple[float, float], stick: tuple[float, float], pressed: bool) -> None:
        """The player's input has changed. `pressed` tells an act from a sensor's drift."""

    def point(self, pointer: Pointer) -> None:
        """Moves can come faster than frames, so leave slow work to `frame`."""

    def key(self, name: str, shift: bool) -> None:
        """One of an editor's keys, in lower case, or "undo" or "redo"."""

    def leave(self) -> None:
        """Nobody is looking any more."""
        self.pause()

    def seek(self, share: float) -> None:
        """The scrubber has moved to this share of its length."""

    def start(self) -> None:
        self.clock.start()

    def pause(self) -> None:
        self.clock.pause()

    def toggle(self) -> None:
        self.pause() if self.clock.playing else self.start()

    def restart(self) -> None:
        raise NotImplementedError

    def step(self) -> None:
        """Pause, and move on by one tick."""
        raise NotImplementedError


class Stage(Scripted):
    _esm = module("stage/stage.js")
    canvas = traitlets.Instance(Widget).tag(sync=True, **widget_serialization)
    label = traitlets.Unicode().tag(sync=True)
    # Any of "steering", "tilt", "bars", "sound", "scrubber", "page", "pointing" and "editing".
    # The last is pointing with hovers and keys too.
    features = traitlets.List(traitlets.Unicode()).tag(sync=True)
    full_tilt = traitlets.Float(PLAYER_TILT).tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)

    def __init__(self, show: Show, label: str, features: list[str]) -> None:
        self._screen = Screen()
        super().__init__(canvas=self._screen.widget, label=label, features=features)
        self._show = show
        self._views: dict[str, Viewport] = {}
        self._needs_set_up = True
        self._reports, self._reported_phase = Pace(_REPORT_EVERY), ""
        self._loop = FrameLoop(self._frame, self._deserted)
        self.add_class("labphys-holder")
        self.on_msg(self._hear)

    def refresh(self, everything: bool = False) -> None:
        """Draw a frame soon; with `everything`, the still layers too."""
        self._needs_set_up |= everything
        if self._views:
            self._loop.wake()

    def report(
        self, phase: str, status: Callable[[], dict[str, Any]], at_once: bool = False
    ) -> None:
        """Update the words, gauges and sounds round the picture: now and then, during play."""
        if self._reports.allows(at_once or phase != "playing" or phase != self._reported_phase):
            self._reported_phase = phase
            self.send({"type": "status", "phase": phase, **status()})

    def _hear(self, _: Any, message: dict[str, Any], __: Any) -> None:
        with LOCK:
            if message["type"] == "here":
                self._see(message)
                return
            if message["type"] == "gone":
                self._views.pop(message["view"], None)
                self._show.leave()
                self._needs_set_up = True
            elif message["type"] == "input":
                across, up = numbers("keys", message["keys"], (2,), 1)
                stick = limited(*numbers("stick", message["stick"], (2,)))
                self._show.steer((across, up), stick, bool(message["pressed"]))
            elif message["type"] == "point":
                phase = choice("phase", message["phase"], _PHASES)
                at, velocity = (complex(*numbers(k, message[k], (2,))) for k in ("at", "velocity"))
                if self._views:
                    self._show.point(Pointer(phase, at, velocity, bool(message["touch"])))
            elif message["type"] == "key":
                self._show.key(str(message["name"]), bool(message["shift"]))
            elif message["type"] == "seek":
                self._show.seek(number("share", message["share"], 0, 1))
            else:
                getattr(self._show, choice("command", message["name"], _COMMANDS))()
            self.refresh()

    def _see(self, message: dict[str, Any]) -> None:
        self._loop.heartbeat()
        size = (min(max(number("size", side), 40), 8000) for side in message["size"])
        viewport = Viewport(next(size), next(size), number("ratio", message["ratio"], 0.1))
        if self._views.get(message["view"]) != viewport:
            # The canvas is drawn for the view that changed last. Others scale it to fit.
            self._views.pop(message["view"], None)
            self._views[message["view"]] = viewport
            self.refresh(everything=True)
        elif message["quiet"]:
            self.send({"type": "alive"})

    def _frame(self, elapsed: float) -> bool:
        with LOCK:
            if not self._views:
                return False
            try:
                with self._screen.frame():
                    if self._needs_set_up:
                        self._show.set_up(self._screen, next(reversed(self._views.values())))
                        self._needs_set_up, self._reported_phase = False, ""
                    more = self._show.frame(elapsed)
            except Exception:  # Nobody awaits this task, so the picture must say what happened.
                self.error = traceback.format_exc(limit=-3)
                self._show.pause()
                return False
            self.error = ""
            return more

    def _deserted(self) -> None:
        with LOCK:
            self._views.clear()
            self._show.leave()

    def close(self) -> None:
        if self.comm is not None:
            self._views.clear()
            self._screen.close()
        super().close()
