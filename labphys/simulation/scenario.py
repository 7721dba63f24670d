"""Everything that decides how a ball moves, apart from its start and the tilt."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .. import boards, checks
from ..boards.board import Board
from ..checks import InputError, Range
from ..materials.parameters import BALLS, FLOORS, WALLS, catalogue, plain
from ..materials.properties import AIR, SAND, Air, Ball, Sand, Surface, surface_from
from ..materials.registry import ball_from

SURFACE_ROLES = ("floor", "wall", "rim")
_RIM = "hardwood"
_GROUPS: dict[str, Any] = {"ball": Ball, **dict.fromkeys(SURFACE_ROLES, Surface)}
_GROUPS |= {"air": Air, "sand": Sand}
_WORLD = {"gravity": Range(0, 1000, "m/s²"), "bounce_cutoff": Range(1e-6, 100, "m/s")}
_PARTS = (*_GROUPS, *_WORLD)
_MATERIALS = {"ball": BALLS, "floor": FLOORS, "wall": WALLS}
_WHOLE = (*_MATERIALS, "board")
NUMBERS = {
    f"{g}.{key}": limits
    for g, kind in _GROUPS.items()
    for key, limits in checks.ranges(kind).items()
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
    # The parts before any was tuned. Kept here, so that no later change to a material alters them.
    _own: dict[str, Any] = field(compare=False)

    def __init__(
        self,
        ball: str | Ball = "steel",
        floor: str | Surface = "wood",
        wall: str | Surface = "hardwood",
        board: Board | None = None,
    ) -> None:
        world = {"air": AIR, "sand": SAND, **plain(catalogue().world)}
        chosen = {"ball": ball, "floor": floor, "wall": wall}
        board = boards.maze() if board is None else board
        self._assemble(**_loaded(world, chosen), board=board, _own=_loaded(world, _stock(chosen)))
        self.board.check_goal(self.ball.radius)

    def _assemble(self, **parts: Any) -> None:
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
        vars(self).update(parts, board=board.fitted(radius))

    @classmethod
    def from_parts(cls, **parts: Any) -> "Scenario":
        """A scenario from all its fields."""
        scenario = object.__new__(cls)
        scenario._assemble(**parts)
        return scenario

    def tuned_from(self, own_values: Mapping[str, float]) -> "Scenario":
        """The same scenario, whose materials' own values are its present ones but for these."""
        own = _changed({key: getattr(self, key) for key in _PARTS}, own_values)
        return self.from_parts(**self.__dict__ | {"_own": own})

    def vary(self, changes: Mapping[str, Any]) -> "Scenario":
        """A checked copy with the named values changed, such as `{"floor.mu_s": 0.5}`.

        "ball", "floor" and "wall" take a name, and load that material before the numbers apply.
        """
        checks.instance("The changes", changes, Mapping, '{"floor.mu_s": 0.5}')  # type: ignore[type-abstract]
        parts = dict(self.__dict__)
        if chosen := {name: changes[name] for name in _MATERIALS if name in changes}:
            parts = _loaded(parts, chosen) | {"_own": _loaded(self._own, _stock(chosen))}
        parts["board"] = changes.get("board", self.board)
        numbers = {name: value for name, value in changes.items() if name not in _WHOLE}
        varied = self.from_parts(**_changed(parts, numbers))
        if varied.board is not self.board or varied.ball.radius != self.ball.radius:
            varied.board.check_goal(varied.ball.radius)
        return varied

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
        own = object.__new__(Scenario)  # Unchecked: the ball's own size may not suit this board.
        vars(own).update(self._own, board=self.board, _own=self._own)
        return own

    @property
    def tuning(self) -> dict[str, float]:
        """The numbers that differ from the materials' own."""
        own = self.untuned()
        if own == self:
            return {}
        return {name: self.value(name) for name in NUMBERS if self.value(name) != own.value(name)}

    @property
    def tuned(self) -> bool:
        return bool(self.tuning)

    @property
    def label(self) -> str:
        """Such as "steel on wood"."""
        return f"{self.ball.name} on {self.floor.name}".replace("table_tennis", "table tennis")

    def __repr__(self) -> str:
        names = ", ".join(repr(part.name) for part in (self.ball, self.floor, self.wall))
        text = f"Scenario({names}, {self.board})"
        return f"{text}.vary({self.tuning})" if self.tuned else text


def _loaded(parts: dict[str, Any], chosen: dict[str, Any]) -> dict[str, Any]:
    """`parts` with other materials. Another ball has its own values on every surface."""
    parts = dict(parts)
    if "ball" in chosen:
        parts["ball"] = ball_from(chosen["ball"])
        parts["rim"] = surface_from(_RIM, "wall", parts["ball"])
    for role in ("floor", "wall"):
        if role in chosen or "ball" in chosen:
            surface = chosen[role] if role in chosen else parts[role].name
            parts[role] = surface_from(surface, role, parts["ball"])
    return parts


def _stock(chosen: dict[str, Any]) -> dict[str, Any]:
    """The materials, with the stock one in place of any that bears its name."""
    return {
        role: given.name if getattr(given, "name", None) in _MATERIALS[role] else given
        for role, given in chosen.items()
    }


def _changed(parts: dict[str, Any], numbers: Mapping[str, Any]) -> dict[str, Any]:
    groups: dict[str, dict[str, Any]] = {}
    for name, value in numbers.items():
        if name not in NUMBERS:
            raise InputError(checks.unknown("setting", name, [*_WHOLE, *NUMBERS]))
        group, _, key = name.rpartition(".")
        groups.setdefault(group, {})[key] = value
    parts = parts | groups.pop("", {})
    for group, values in groups.items():
        try:
            parts[group] = checks.changed(parts[group], values)
        except InputError as error:
            raise InputError(f"{group}.{error}") from None
    return parts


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
