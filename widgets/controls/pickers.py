"""Choosing the materials and the board."""

import itertools
from collections.abc import Callable
from typing import Any

import ipywidgets as w

from labphys import boards, checks
from labphys.boards.board import BOARD_MEGABYTES, Board, load_board
from labphys.materials import registry
from labphys.materials.parameters import FLOORS, WALLS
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


class Pickers:
    """`get` reads the scenario and `put` changes it."""

    def __init__(
        self, panel: Panel, get: Callable[[], Scenario], put: Callable[[Scenario], None]
    ) -> None:
        self._get, self._put = get, put
        self._balls = dict(registry.balls())
        self._boards = {spoken(name): make() for name, make in boards.READY_MADE.items()}
        self._chosen = "maze"
        self.ball = panel.on_change(
            dropdown("Ball", []), lambda name: self._vary("ball", self._balls[name])
        )
        self.floor = panel.on_change(dropdown("Floor", []), lambda name: self._vary("floor", name))
        self.wall = panel.on_change(dropdown("Wall", []), lambda name: self._vary("wall", name))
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
            registry.BALL_MEGABYTES,
            lambda file: self._vary("ball", registry.load_ball(file)),
        )
        self.main = row(self.ball, self.floor, self.wall, self.board)
        self.more = row(seed.add_class("labphys-picker"), board, ball)

    def _vary(self, key: str, value: Any) -> None:
        self._put(self._get().vary({key: value}))

    def _choose_board(self, label: str) -> None:
        board = self._boards[label]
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
        labels = (checks.numbered(f"yours: {board.name}", n) for n in itertools.count(1))
        return next(label for label in labels if self._boards.setdefault(label, board) == board)

    def _find(self, board: Board) -> tuple[str, bool]:
        """The label of a board, and whether it is the listed one without its outer walls."""
        for label in (self._chosen, *self._boards):
            listed = self._boards[label]
            if board.base == listed.base:
                return label, self.open_edges.value and listed.opened() == listed
            if board.base == listed.base.opened():
                return label, True
        return self._list(board), False

    def sync(self) -> None:
        s = self._get()
        self._balls = {**self._balls, s.ball.name: s.untuned().ball, **registry.balls()}
        offer(self.ball, named(dict.fromkeys([*registry.balls(), *self._balls])), s.ball.name)
        offer(self.floor, named(dict.fromkeys([*FLOORS, s.floor.name])), s.floor.name)
        offer(self.wall, named(dict.fromkeys([*WALLS, s.wall.name])), s.wall.name)
        self._chosen, self.open_edges.value = self._find(s.board)
        offer(self.board, [(label, label) for label in self._boards], self._chosen)
