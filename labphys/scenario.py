"""Everything that decides how a ball moves, apart from its start and the tilt."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import boards, checks
from .board import Board
from .checks import InputError
from .materials import AIR, SAND, Air, Ball, Sand, Surface, surface_from
from .parameters import BALLS, FLOORS, WALLS, ledger
from .shelf import ball_from, balls

SURFACE_ROLES = ("floor", "wall", "rim")
_RIM = "hardwood"
_GROUPS: dict[str, Any] = {"ball": Ball, **dict.fromkeys(SURFACE_ROLES, Surface)}
_GROUPS |= {"air": Air, "sand": Sand}
_WORLD = {"gravity": (0, 1000, "m/s²"), "bounce_cutoff": (1e-6, 100, "m/s")}
_WHOLE = ("ball", "floor", "wall", "board")
NUMBERS = {
    f"{g}.{key}": limits for g, kind in _GROUPS.items() for key, limits in kind.RANGES.items()
}
NUMBERS |= _WORLD


def _on_every_surface(**values: float) -> dict[str, float]:
    return {f"{role}.{key}": value for role in SURFACE_ROLES for key, value in values.items()}


_LOSSLESS = {
    "air": {"air.density": 0.0},
    "rolling": _on_every_surface(b0=0.0, b1=0.0),
    "spin": _on_every_surface(spin_friction=0.0),
    "sand": {"sand.bearing": 0.0, "sand.drag": 0.0},
    "impact": {**_on_every_surface(e=1.0), "bounce_cutoff": 1e-6},
}


def lossless_values(*losses: str) -> dict[str, float]:
    """The values that switch these losses off."""
    values: dict[str, float] = {}
    for loss in losses:
        values |= _LOSSLESS[checks.choice("loss", loss, _LOSSLESS)]
    return values


@dataclass(frozen=True, init=False, repr=False)
class Scenario:
    """A ball, a floor and walls on a board. It never changes: `vary` makes a changed copy.

    `floor`, `wall` and `rim` hold the values for this ball on that material. Rims of holes and
    the board's edge are always hardwood. `board` is the board as scaled for this ball.
    """

    ball: Ball
    floor: Surface
    wall: Surface
    rim: Surface
    board: Board
    air: Air
    sand: Sand
    gravity: float
    bounce_cutoff: float

    def __init__(
        self,
        ball: str | Ball = "steel",
        floor: str | Surface = "wood",
        wall: str | Surface = "hardwood",
        board: Board | None = None,
    ) -> None:
        sphere = ball_from(ball)
        self._settle(
            ball=sphere,
            floor=surface_from(floor, "floor", sphere),
            wall=surface_from(wall, "wall", sphere),
            rim=surface_from(_RIM, "wall", sphere),
            board=boards.maze() if board is None else board,
            air=AIR,
            sand=SAND,
            **{key: entry.value for key, entry in ledger().world.items()},
        )

    def _settle(self, **parts: Any) -> None:
        radius = parts["ball"].radius
        board = checks.instance("board", parts["board"], Board, "lp.boards.maze()")
        for key, limits in _WORLD.items():
            parts[key] = checks.number(key, parts[key], *limits)
        for role in SURFACE_ROLES:
            if parts[role].b0 > radius:
                raise InputError(
                    f"{role}.b0 is {parts[role].b0:g} m, more than the ball's radius of "
                    f"{radius:g} m. b0 is a length: multiply b0/R by the radius."
                )
        checks.settle(self, **parts | {"board": board.fitted(radius)})

    @classmethod
    def from_parts(cls, **parts: Any) -> "Scenario":
        """A scenario from all nine of its fields."""
        scenario = object.__new__(cls)
        scenario._settle(**parts)
        return scenario

    def vary(self, changes: Mapping[str, Any]) -> "Scenario":
        """A checked copy with the named values changed, such as `{"floor.mu_s": 0.5}`.

        "ball", "floor" and "wall" take a name, and load that material before the numbers apply.
        """
        checks.instance("The changes", changes, Mapping, '{"floor.mu_s": 0.5}')  # type: ignore[type-abstract]
        parts = dict(self.__dict__)
        numbers: dict[str, dict[str, Any]] = {}
        for name, value in changes.items():
            if name in _WORLD or name == "board":
                parts[name] = value
            elif name in NUMBERS:
                group, key = name.split(".")
                numbers.setdefault(group, {})[key] = value
            elif name not in _WHOLE:
                raise InputError(checks.unknown("setting", name, [*_WHOLE, *NUMBERS]))
        if "ball" in changes:
            parts["ball"] = ball_from(changes["ball"])
            parts["rim"] = surface_from(_RIM, "wall", parts["ball"])
        for role in ("floor", "wall"):
            if role in changes or "ball" in changes:
                surface = changes.get(role, parts[role].name)
                parts[role] = surface_from(surface, role, parts["ball"])
        for group, values in numbers.items():
            try:
                parts[group] = parts[group].changed(values)
            except InputError as error:
                raise InputError(f"{group}.{error}") from None
        return self.from_parts(**parts)

    def value(self, name: str) -> float:
        """The number that `vary` knows by this name."""
        if name not in NUMBERS:
            raise InputError(checks.unknown("setting", name, list(NUMBERS)))
        group, _, key = name.rpartition(".")
        return getattr(getattr(self, group) if group else self, key)  # type: ignore[no-any-return]

    def resized(self, radius: float) -> "Scenario":
        """The same materials at another radius: density, b0/R and b1/R are kept."""
        ratio = checks.number("radius", radius, *NUMBERS["ball.radius"]) / self.ball.radius
        lengths = {name: self.value(name) * ratio for name in _LOSSLESS["rolling"]}
        return self.vary({"ball.radius": radius, "ball.mass": self.ball.mass * ratio**3, **lengths})

    def without(self, *losses: str) -> "Scenario":
        """A copy without some of "air", "rolling", "spin", "sand" and "impact"."""
        return self.vary(lossless_values(*losses))

    def ideal(self) -> "Scenario":
        """A copy without all five. Friction stays, so the ball still rolls."""
        return self.without(*_LOSSLESS)

    def untuned(self) -> "Scenario":
        """The same materials and board with their own values."""
        ball = balls().get(self.ball.name, self.ball)
        floor = self.floor.name if self.floor.name in FLOORS else self.floor
        wall = self.wall.name if self.wall.name in WALLS else self.wall
        plain = Scenario(ball, floor, wall, boards.plane())
        checks.settle(plain, board=self.board)  # The ball's own size may not suit this board.
        return plain

    @property
    def tuning(self) -> dict[str, float]:
        """The numbers that differ from the materials' own."""
        plain = self.untuned()
        if plain == self:
            return {}
        return {name: self.value(name) for name in NUMBERS if self.value(name) != plain.value(name)}

    @property
    def tuned(self) -> bool:
        return self.untuned() != self

    @property
    def label(self) -> str:
        """Such as "steel on wood"."""
        return f"{self.ball.name} on {self.floor.name}".replace("table_tennis", "table tennis")

    def __repr__(self) -> str:
        names = ", ".join(repr(part.name) for part in (self.ball, self.floor, self.wall))
        text = f"Scenario({names}, {self.board})"
        return f"{text}.vary({self.tuning})" if self.tuned else text


def checked_scenario(scenario: Any) -> Scenario:
    return checks.instance("scenario", scenario, Scenario, "lp.Scenario()")


def differing_values(scenarios: Sequence[Scenario]) -> list[str]:
    """The names of the numbers that are not tuned alike in all of `scenarios`."""
    tunings = [s.tuning for s in scenarios]
    tuned = [name for name in NUMBERS if any(name in tuning for tuning in tunings)]
    return [name for name in tuned if len({tuning.get(name) for tuning in tunings}) > 1]


def combinations(board: Board | None = None) -> list[Scenario]:
    """The 40 scenarios: five balls on four floors, with each of two walls."""
    return [Scenario(*names, board=board) for names in itertools.product(BALLS, FLOORS, WALLS)]
