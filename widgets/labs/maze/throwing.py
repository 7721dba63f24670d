"""Picking the ball up, carrying it, and throwing it."""

from contextlib import suppress

from labphys.building.release import put_down
from labphys.building.view import View
from labphys.checks import InputError
from labphys.game.game import Game
from labphys.simulation.state import State

from ...drawing.camera import Camera
from ...shell.stage import Pointer

_TREMBLE = 40.0  # CSS pixels a second. A slower hand only puts the ball down.


class Hand:
    """`seen` has each camera that shows the ball, with the ball's x, y and radius in it."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.seen: list[tuple[Camera, tuple[float, float, float]]] = []
        self._camera: Camera | None = None
        self._moved: Pointer | None = None

    @property
    def is_holding(self) -> bool:
        return self._camera is not None

    def point(self, pointer: Pointer) -> None:
        if pointer.phase == "down" and self._game.allows_throws:
            for camera, (x, y, radius) in self.seen:
                reach = radius + pointer.reach * camera.pixel
                if abs(pointer.at - complex(x, y)) < reach:
                    self._camera = camera
                    self._game.pause()
        elif self._camera:
            self._moved = pointer
            if pointer.phase != "move":
                self.carry()
                self.let_go()
            if pointer.phase == "up":
                self._game.start()

    def let_go(self) -> None:
        self._camera = self._moved = None

    def carry(self) -> None:
        """Bring the ball to the pointer, with the pointer's velocity if that has let go."""
        camera, pointer, self._moved = self._camera, self._moved, None
        if not (camera and pointer):
            return
        across, up = abs(camera.axes[:2]).argmax(axis=1).tolist()
        view = View(self._game.scenario, (across, up), camera.pixel / camera.scale, 0.0)
        here = camera.under(pointer.at)
        is_thrown = pointer.phase == "up" and abs(pointer.velocity) > _TREMBLE * camera.pixel
        velocity = (camera.under(pointer.at + pointer.velocity) - here) * is_thrown
        with suppress(InputError):  # It cannot go there, and stays where it was.
            centre = put_down(self._game.attempt.now["body"]["position"], view.flat(here), view)
            self._game.put(
                State(tuple(centre), tuple(velocity if view.is_upright else velocity[:2]))
            )
