"""Balls, the surfaces that they meet, air and sand."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar

from . import checks
from .checks import InputError
from .files import STRICT
from .parameters import BALLS, FLOORS, WALLS, ledger, plain

Range = tuple[float, float, str]


class Coefficients:
    """A frozen group of numbers, each with its allowed range and its unit."""

    __pydantic_config__ = STRICT
    RANGES: ClassVar[dict[str, Range]]
    POSITIVE: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        self._check(self.RANGES)

    def _check(self, keys: Any) -> None:
        values = self.__dict__
        for key in keys:
            values[key] = checks.number(
                key, values[key], *self.RANGES[key], above=key in self.POSITIVE
            )

    def changed(self, values: dict[str, Any]) -> Any:
        """A checked copy. Sweeps make many, so only what changes is checked again."""
        copy = object.__new__(type(self))
        copy.__dict__.update(self.__dict__, **values)
        copy._check(values)
        return copy


@dataclass(frozen=True)
class Surface(Coefficients):
    """What happens where one ball meets one material.

    Rolling resistance is a torque N·(b0 + b1·R·|ω|). `e` is the restitution at 1 m/s, and `e_t`
    the tangential restitution. `spin_friction` scales the friction about the normal. `modulus`
    and `poisson` only size the footprint; a granular surface does without them.
    """

    name: str
    mu_s: float
    mu_k: float
    b0: float
    b1: float
    e: float
    e_t: float
    e_exponent: float
    spin_friction: float = 1.0
    modulus: float = 1e9
    poisson: float = 0.0
    granular: bool = False

    RANGES: ClassVar[dict[str, Range]] = {
        "mu_s": (0, 10, ""),
        "mu_k": (0, 10, ""),
        "b0": (0, 1, "m"),
        "b1": (0, 1, "s"),
        "e": (0, 1, ""),
        "e_t": (0, 1, ""),
        "e_exponent": (0, 1, ""),
        "spin_friction": (0, 100, ""),
        "modulus": (1e3, 1e13, "Pa"),
        "poisson": (0, 0.5, ""),
    }

    def _check(self, keys: Any) -> None:
        super()._check(keys)
        if self.mu_k > self.mu_s:
            raise InputError(
                f"mu_k ({self.mu_k:g}) is above mu_s ({self.mu_s:g}), but sliding friction cannot "
                "exceed static friction. Change the two together."
            )


@dataclass(frozen=True)
class Measurement:
    """A fitted value and its standard error, for a ball on a surface, or for the ball itself."""

    __pydantic_config__ = STRICT
    on: str  # A floor, a wall, or "" for the ball.
    quantity: str
    value: float
    error: float

    def __post_init__(self) -> None:
        on = self.on and checks.choice("surface", self.on, FLOORS + WALLS)
        ranges = (Surface if on else Ball).RANGES
        quantity = checks.choice("quantity", self.quantity, ranges)
        value = checks.number(quantity, self.value, *ranges[quantity])
        error = checks.number("error", self.error, 0)
        checks.settle(self, on=on, quantity=quantity, value=value, error=error)


@dataclass(frozen=True)
class Ball(Coefficients):
    """A sphere with moment of inertia k·m·R².

    What is not given or `fitted` is borrowed from the stock ball `like`. `notes` describes the
    specimen: its finish, the temperature, the grain.
    """

    name: str
    radius: float
    mass: float
    k: float = None  # type: ignore[assignment]
    modulus: float = None  # type: ignore[assignment]
    poisson: float = None  # type: ignore[assignment]
    like: str = "steel"
    notes: str = ""
    fitted: tuple[Measurement, ...] = ()

    RANGES: ClassVar[dict[str, Range]] = {
        "radius": (0.0005, 1, "m"),
        "mass": (1e-9, 1e5, "kg"),
        "k": (0, 2, ""),
        "modulus": Surface.RANGES["modulus"],
        "poisson": Surface.RANGES["poisson"],
    }
    POSITIVE: ClassVar[tuple[str, ...]] = ("k",)

    def __post_init__(self) -> None:
        if not checks.instance("A ball's name", self.name, str, '"marble"').strip():
            raise InputError("A ball's name is empty. Give it one.")
        checks.instance("notes", self.notes, str, '"polished glass, 21 °C"')
        like = checks.choice("ball", self.like, BALLS)
        unknown = [key for key in ("k", "modulus", "poisson") if getattr(self, key) is None]
        checks.settle(self, like=like, fitted=tuple(self.fitted))
        known = plain(ledger().balls[like]) | self.fitted_on("")
        checks.settle(self, **{key: known[key] for key in unknown})
        super().__post_init__()

    def fitted_on(self, surface: str) -> dict[str, float]:
        """The values that were fitted on this floor or wall, or with "", for the ball itself."""
        return {entry.quantity: entry.value for entry in self.fitted if entry.on == surface}

    @property
    def density(self) -> float:
        """Mass over the whole enclosed volume, in kg/m³."""
        return self.mass / _volume(self.radius)


@dataclass(frozen=True)
class Air(Coefficients):
    """Drag is ½·density·drag_coefficient·πR²·v²."""

    density: float
    drag_coefficient: float

    RANGES: ClassVar[dict[str, Range]] = {
        "density": (0, 2000, "kg/m³"),
        "drag_coefficient": (0, 10, ""),
    }


@dataclass(frozen=True)
class Sand(Coefficients):
    """The ball sinks by δ = sinkage·R·(ρ/density)^exponent, at most to `depth`.

    The bed resists with density·A(δ)·(bearing·g·δ + drag·v²).
    """

    density: float
    depth: float
    sinkage: float
    exponent: float
    bearing: float
    drag: float

    RANGES: ClassVar[dict[str, Range]] = {
        "density": (1, 20000, "kg/m³"),
        "depth": (0, 1, "m"),
        "sinkage": (0, 10, ""),
        "exponent": (0, 2, ""),
        "bearing": (0, 100, ""),
        "drag": (0, 100, ""),
    }
    POSITIVE: ClassVar[tuple[str, ...]] = ("exponent",)


def _volume(radius: float) -> float:
    return 4 / 3 * math.pi * radius**3


@cache
def stock_ball(name: str) -> Ball:
    values: dict[str, Any] = plain(ledger().balls[name])
    radius = values.pop("diameter") / 2
    if "density" in values:
        values["mass"] = values.pop("density") * _volume(radius)
    return Ball(name=name, radius=radius, like=name, **values)


def surface_from(surface: Any, role: str, ball: Ball) -> Surface:
    """A `Surface` as it is, or the ledger's values for `ball` on the named floor or wall."""
    if isinstance(surface, Surface):
        return surface
    return _pair(ball, checks.choice(role, surface, FLOORS if role == "floor" else WALLS))


@lru_cache(maxsize=256)
def _pair(ball: Ball, name: str) -> Surface:
    entry = ledger().surfaces[name]
    values = plain(ledger().pairs[ball.like][entry.pair]) | plain(entry.elasticity)
    for key in ("b0", "b1"):
        values[key] = values.pop(f"{key}_over_radius") * ball.radius
    fitted = ball.fitted_on(name)
    values |= fitted
    # A borrowed μ gives way to a fitted one.
    if "mu_s" not in fitted:
        values["mu_s"] = max(values["mu_s"], values["mu_k"])
    elif "mu_k" not in fitted:
        values["mu_k"] = min(values["mu_s"], values["mu_k"])
    return Surface(name=name, granular=entry.modulus is None, **values)


AIR = Air(**plain(ledger().air))
SAND = Sand(**plain(ledger().sand))
