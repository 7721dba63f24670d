"""A bench on a stage: the pointer and the keys edit it, and its try plays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labphys.building.bench import Bench
from labphys.building.draft import RELEASE, TABLE
from labphys.building.picking import picked
from labphys.building.view import View, Z
from labphys.runs.run import Run

from ...controls.playback import Playback
from ...drawing.camera import Viewport
from ...drawing.markup import CHOSEN
from ...drawing.pose import Pose, Track
from ...drawing.screen import Screen
from ...shell.stage import Pointer, Stage
from . import probe
from .energy import Energies
from .framing import Framing
from .picture import Picture

_LABEL = (
    "Board editor. N selects the next thing, and P its next handle. Arrow keys move it. Enter adds "
    "a point, or uses the chosen tool. Delete removes. Space plays."
)
_DIRECTIONS = {"arrowleft": -1, "arrowright": 1, "arrowup": 1j, "arrowdown": -1j}
_ZOOMS = {"+": 1.5, "=": 1.5, "-": 1 / 1.5}
_HINTS = {
    "select": "Drag the ball, or anything else",
    "measure": "Drag along the path, or between two places",
    "start": "Click where the ball starts",
}


class BuildShow(Playback):
    """`act` does an edit and brings the controls up to date. `play` takes over a maze."""

    def __init__(
        self,
        bench: Bench,
        framing: Framing,
        act: Callable[[Callable[[], object]], None],
        play: Callable[[], None],
    ) -> None:
        super().__init__()
        self.bench, self.framing, self._act, self._play = bench, framing, act, play
        self.stage = Stage(self, _LABEL, ["editing", "scrubber", "bars"])
        self.arrows: tuple[str, ...] = ()
        self.snaps = self.shows_ghost = True
        self._viewport = Viewport(600, 400, 1)
        self.picture: Picture | None = None
        self._tracks: dict[Run | None, Track] = {}
        self._moves: list[complex] = []  # Canvas pixels that no frame has dealt with.
        self._gesture, self._pressed, self._cursor = "", 0j, ""
        self._tape: list[complex] = []
        self._ball = 0j, 0.0

    @property
    def view(self) -> View:
        return self.framing.view(self.bench.scenario, self._viewport, self.snaps)

    def fit(self) -> None:
        heights = (item.wanted.extents[Z][1] for item in self.bench.draft.items)
        self.framing.fit(self.bench.scenario.board, max(heights))
        self._tape = []
        self.stage.refresh(everything=True)

    def zoom(self, factor: float) -> None:
        view, (item, grip), thing = self.view, self.bench.selection, self.bench.thing
        about = thing.handles(view).get(grip) if grip else complex(thing.outline(view).mean())
        self.framing.zoom(factor, None if item == TABLE else about, self._viewport)
        self.stage.refresh(everything=True)

    def start(self) -> None:
        if self.bench.scenario.board.goal and not self.bench.run.assisted:
            self._act(self._play)
        else:
            self._follow()
            super().start()

    def leave(self) -> None:
        self.bench.release()
        self._gesture = ""

    def _follow(self) -> tuple[Track, Track | None]:
        """The tracks of the present try and the last. A new try is at its start."""
        run, ghost = self.bench.run, self.bench.ghost if self.shows_ghost else None
        if run is not next(iter(self._tracks), None):
            self.time, self.duration = 0.0, run.duration
            self.clock.reset()
            self._energies = Energies(run)
        self._tracks = {r: self._tracks.get(r) or Track(r) for r in (run, ghost) if r}
        return self._tracks[run], self._tracks.get(ghost)

    def _in_plane(self, pixel: complex) -> complex:
        assert self.picture
        return self.view.flat(self.picture.camera.under(pixel).tolist())

    def point(self, pointer: Pointer) -> None:
        if not self.picture:
            return
        if pointer.phase == "down":
            self._act(lambda: self._press(pointer))
        elif pointer.phase == "hover":
            self._hover(pointer)
        elif self._gesture:
            self._moves.append(pointer.at)
            if pointer.phase != "move":
                self._act(self.bench.cancel if pointer.phase == "cancel" else self._release)
                self._gesture, self._moves = "", []

    def _is_on_ball(self, at: complex, reach: float) -> bool:
        assert self.picture
        place, radius = self._ball
        return self.time > 0 and abs(at - place) < radius + reach / 2 * self.picture.camera.pixel

    def _hover(self, pointer: Pointer) -> None:
        bench, view = self.bench, self.view
        if bench.tool != "select":
            self._cursor = "crosshair"
            return
        point, reach = self._in_plane(pointer.at), pointer.reach
        item, grip = picked(bench.draft, bench.selection.item, point, reach * view.pixel, view)
        holds = grip or self._is_on_ball(pointer.at, reach)
        self._cursor = "grab" if holds else "" if item == TABLE else "move"

    def _press(self, pointer: Pointer) -> None:
        assert self.picture
        bench, view, reach = self.bench, self.view, pointer.reach
        self._pressed, self._moves, point = pointer.at, [pointer.at], self._in_plane(pointer.at)
        if bench.tool == "measure":
            places = self.picture.over.places_of(self._follow()[0])[1]
            is_on_path = abs(places - pointer.at).min() < reach * self.picture.camera.pixel
            self._gesture = "probe" if is_on_path else "tape"
            self._tape = [] if is_on_path else [view.snapped(point)]
            return
        under = picked(bench.draft, bench.selection.item, point, reach * view.pixel, view)
        holds_ball = (
            bench.tool == "select" and not under.grip and self._is_on_ball(pointer.at, reach)
        )
        bench.press(point, reach * view.pixel, view, holds_ball)
        self._gesture = (
            "pan" if bench.tool == "select" and bench.selection.item == TABLE else "edit"
        )

    def _catch_up(self) -> None:
        """Deal with the pointer's moves since the last frame."""
        moves, self._moves = self._moves, []
        if not (moves and self.picture):
            return
        if self._gesture == "edit":
            self.bench.drag(list(map(self._in_plane, moves)), self.view)
        elif self._gesture == "tape":
            self._tape[1:] = [self.view.snapped(self._in_plane(moves[-1]))]
        elif self._gesture == "probe":
            self._probe(moves[-1])
        elif moves[-1] != self._pressed:
            if self.framing.pan(self._in_plane(self._pressed) - self._in_plane(moves[-1])):
                self.stage.refresh(everything=True)
            self._pressed = moves[-1]

    def _probe(self, at: complex) -> None:
        """Go to the nearest sample. Where the ball passes twice, keep to the pass it is on."""
        assert self.picture
        track, camera = self._follow()[0], self.picture.camera
        centres = np.column_stack([track.columns[axis] for axis in "xyz"])
        misses = abs(camera.project(centres) @ (1, 1j) - at) / camera.pixel
        self.go_to(float(track.t[(misses + 2 * abs(track.t - self.time).clip(max=2)).argmin()]))

    def _release(self) -> None:
        self._catch_up()
        lets_go = self._gesture == "edit" and self.bench.selection.item == RELEASE
        self.bench.release()
        if lets_go and not self.bench.scenario.board.goal:
            self.restart()
            self.start()

    def key(self, name: str, shift: bool) -> None:
        bench, view, step = self.bench, self.view, -1 if shift else 1
        actions: dict[str, Callable[[], object]] = {
            "undo": bench.undo,
            "redo": bench.redo,
            "delete": bench.delete,
            "backspace": bench.delete,
            "enter": bench.add_point if bench.tool in ("select", "measure") else self._use_tool,
            "n": lambda: bench.select_next(step),
            "p": lambda: bench.select_next_handle(step, view),
            "0": self.fit,
        }
        if name in _DIRECTIONS:
            self._act(lambda: bench.nudge(_DIRECTIONS[name] * (10 if shift else 1), view))
        elif name in _ZOOMS:
            self.zoom(_ZOOMS[name])
        elif name in actions:
            self._act(actions[name])

    def _use_tool(self) -> None:
        """In the middle of the picture, for those who have no pointer."""
        assert self.picture
        self.bench.press(self.view.flat(self.picture.camera.centre.tolist()), 0.0, self.view)
        self.bench.release()
        self.bench.tool = "select"

    def set_up(self, screen: Screen, viewport: Viewport) -> None:
        self._viewport = viewport
        self.picture = Picture(self.bench, screen, viewport, self.framing.camera(viewport))

    def frame(self, elapsed: float) -> bool:
        assert self.picture
        self._catch_up()
        picture, view, (track, ghost) = self.picture, self.view, self._follow()
        self.advance(elapsed)
        pose = track.pose(self.time)
        picture.prepare(view, track, ghost)
        self._ball = picture.draw(view, self.time, pose, ghost, self.arrows)
        if self.bench.tool == "measure" and self._tape:
            ends = picture.pixels([self._tape[0], self._tape[-1]])
            picture.over.line(ends, CHOSEN, 2)
            picture.over.note(probe.tape(self._tape[0], self._tape[-1], view.is_upright), ends[1])
        elif self.bench.tool == "measure":
            picture.over.note(probe.reading(pose, track.run.scenario), self._ball[0])
        self.stage.report(self.clock.phase, lambda: self._status(pose))
        return self.clock.playing or self._gesture == "pan"

    def _status(self, pose: Pose) -> dict[str, Any]:
        assert self.picture
        bench, speed = self.bench, self.clock.speed
        hint = _HINTS.get(bench.tool, f"Drag to draw a {bench.tool}")
        return {
            "clock": f"{self.time:.2f} s",
            "note": f"{speed:.2g}× speed" if self.clock.playing and speed != 1 else hint,
            "badge": pose.regime,
            "progress": self.time / (self.duration or 1),
            "surround": self.picture.board.surround,
            "cursor": "grabbing" if bench.is_dragging and bench.tool == "select" else self._cursor,
            "spoken": f"Selected: {bench.draft.labels[bench.selection.item]}",
            "bars": self._energies.bars(self.time),
        }
