"""Choosing the materials and the board."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import ipywidgets as w

from labphys import boards, checks
from labphys.boards.board import BOARD_MEGABYTES, Board, load_board
from labphys.materials import registry
from labphys.simulation.scenario import Scenario

from ..shell.lab import Panel, row


def spoken(name: str) -> str:
    return name.replace("_", " ")


def dropdown(description: str, options: Any, **more: Any) -> Any:
    return w.Dropdown(description=description, options=options, **more).add_class("labphys-picker")


def named(names: Any) -> list[tuple[str, str]]:
    return [(spoken(name), name) for name in names]


def offer(picker: Any, options: list[tuple[str, Any]], value: Any) -> None:
    if list(picker.options) != options:
        picker.options = options
    picker.value = value


# Made when first chosen: all of them together take half a second.
_READY_MADE = {spoken(name): cache(make) for name, make in boards.READY_MADE.items()}


class Pickers:
    """`get` reads the scenario and `put` changes it."""

    def __init__(
        self, panel: Panel, get: Callable[[], Scenario], put: Callable[[Scenario], None]
    ) -> None:
        self._get, self._put = get, put
        self._balls = registry.spheres()
        self._boards: dict[str, Board] = {}
        self._chosen = "maze"
        self.ball = panel.on_change(
            dropdown("Ball", []), lambda name: self._vary("ball", self._balls[name])
        )
        self._materials: dict[str, dict[str, Any]] = {"floor": {}, "wall": {}}
        self.floor, self.wall = (
            panel.on_change(dropdown(role.title(), []), partial(self._choose_material, role))
            for role in self._materials
        )
        self.board = panel.on_change(dropdown("Board", []), self._choose_board)
        self.open_edges = w.Checkbox(description="Open edges", indent=False)
        panel.on_change(self.open_edges, lambda _: self._choose_board(self._chosen))
        seed = panel.on_change(
            w.BoundedIntText(0, max=999_999, description="Random maze"), self._generate
        )
        board = panel.upload(
            "Open a board (JSON)",
            ".json",
            BOARD_MEGABYTES,
            lambda file: self._add(load_board(file)),
        )
        ball = panel.upload(
            "Open a ball (JSON)",
            ".json",
            registry.MEGABYTES,
            lambda file: self._vary("ball", registry.load_ball(file)),
        )
        floor = panel.upload(
            "Open a floor (JSON)",
            ".json",
            registry.MEGABYTES,
            lambda file: self._vary("floor", registry.load_material(file)),
        )
        self.main = row(self.ball, self.floor, self.wall, self.board)
        self.more = row(seed.add_class("labphys-picker"), board, ball, floor)

    def _vary(self, key: str, value: Any) -> None:
        self._put(self._get().vary({key: value}))

    def _choose_material(self, role: str, name: str) -> None:
        self._vary(role, self._materials[role][name])

    def _board(self, label: str) -> Board:
        return self._boards.get(label) or _READY_MADE[label]()

    def _choose_board(self, label: str) -> None:
        board = self._board(label)
        self._vary("board", board.opened() if self.open_edges.value else board)
        self._chosen = label

    def _generate(self, seed: int) -> None:
        self._boards["random maze"] = boards.random_maze(seed)
        self._choose_board("random maze")

    def _add(self, board: Board) -> None:
        self._get().vary({"board": board})  # A board that does not suit the ball is not listed.
        self._choose_board(self._list(board))

    def _list(self, board: Board) -> str:
        """The label of a user's board, which leaves any other of that name in the list."""
        labels = checks.numberings(f"yours: {board.name}")
        return next(label for label in labels if self._boards.setdefault(label, board) == board)

    def _find(self, board: Board) -> tuple[str, bool]:
        """The label of a board, and whether it is the listed one without its outer walls."""
        namesakes = [label for label in _READY_MADE if board.name.startswith(label)]
        for label in (self._chosen, *namesakes, *self._boards):
            listed = self._board(label)
            if board.base == listed.base:
                return label, self.open_edges.value and listed.opened() == listed
            if board.base == listed.base.opened():
                return label, True
        return self._list(board), False

    def sync(self) -> None:
        s = self._get()
        self._balls = {**self._balls, s.ball.name: s.untuned().ball, **registry.spheres()}
        offer(self.ball, named(dict.fromkeys([*registry.spheres(), *self._balls])), s.ball.name)
        for role, picker in (("floor", self.floor), ("wall", self.wall)):
            surface, known = getattr(s.untuned(), role), registry.materials(role)
            earlier = {**known, **self._materials[role]}
            self._materials[role] = {**earlier, surface.name: surface.material or surface, **known}
            offer(picker, named(self._materials[role]), surface.name)
        self._chosen, self.open_edges.value = self._find(s.board)
        labels = _READY_MADE | self._boards
        offer(self.board, [(label, label) for label in labels], self._chosen)
