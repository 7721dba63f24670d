"""Balls, the surfaces that they meet, air and sand."""

import math
from functools import cache, lru_cache
from typing import Annotated, Any

import pydantic

from .. import checks
from ..checks import ABOVE_ZERO, InputError, Range, checked, one_of
from .parameters import BALLS, FLOORS, WALLS, catalogue, plain

_Share = Annotated[float, Range(0, 1)]
_Friction = Annotated[float, Range(0, 10)]
_Modulus = Annotated[float, Range(1e3, 1e13, "Pa")]
_Poisson = Annotated[float, Range(0, 0.5)]
_BORROWED: Any = None  # The default of what a ball takes from the one that it is like.
# A caller may say None outright.
_OrBorrowed = pydantic.WrapValidator(lambda value, check: None if value is None else check(value))


@checked
class Surface:
    """What happens where one ball meets one material.

    Rolling resistance is a torque N·(b0 + b1·R·|ω|). `e` is the restitution at 1 m/s, and `e_t`
    the tangential restitution. `spin_friction` scales the friction about the normal. `modulus`
    and `poisson` only size the footprint; a granular surface does without them.
    """

    name: str
    mu_s: _Friction
    mu_k: _Friction
    b0: Annotated[float, Range(0, 1, "m")]
    b1: Annotated[float, Range(0, 1, "s")]
    e: _Share
    e_t: _Share
    e_exponent: _Share
    spin_friction: Annotated[float, Range(0, 100)] = 1.0
    modulus: _Modulus = 1e9
    poisson: _Poisson = 0.0
    granular: bool = False

    def __post_init__(self) -> None:
        if self.mu_k > self.mu_s:
            raise InputError(
                f"mu_k ({self.mu_k:g}) is above mu_s ({self.mu_s:g}), but sliding friction cannot "
                "exceed static friction. Change the two together."
            )


def with_other_friction(values: dict[str, float], mu_s: float, mu_k: float) -> dict[str, float]:
    """`values` for a surface that has this μs and μk. If they set just one, the other gives way."""
    static = values.get("mu_s", max(mu_s, values.get("mu_k", mu_s)))
    return {"mu_s": static, "mu_k": min(mu_k, static)} | values


@checked
class Measurement:
    """A fitted value and its standard error, for a ball on a surface, or for the ball itself."""

    on: str  # A floor, a wall, or "" for the ball.
    quantity: str
    value: float
    error: Annotated[float, Range(0)]

    @pydantic.field_validator("on")
    @classmethod
    def _known_surface(cls, on: str) -> str:
        return on and checks.choice("surface", on, FLOORS + WALLS)

    @pydantic.field_validator("quantity")
    @classmethod
    def _known_quantity(cls, quantity: str, context: Any) -> str:
        return checks.choice("quantity", quantity, _quantities(context.data.get("on")))

    def __post_init__(self) -> None:
        checks.number(self.quantity, self.value, *_quantities(self.on)[self.quantity])


def _quantities(surface: str) -> dict[str, Range]:
    return checks.ranges(Surface if surface else Ball)


@checked
class Ball:
    """A sphere with moment of inertia k·m·R².

    What is not given or `fitted` is borrowed from the stock ball `like`. `notes` describes the
    specimen: its finish, the temperature, the grain.
    """

    name: str
    radius: Annotated[float, Range(0.0005, 1, "m")]
    mass: Annotated[float, Range(1e-9, 1e5, "kg")]
    k: Annotated[float, Range(ABOVE_ZERO, 2), _OrBorrowed] = _BORROWED
    modulus: Annotated[_Modulus, _OrBorrowed] = _BORROWED
    poisson: Annotated[_Poisson, _OrBorrowed] = _BORROWED
    like: Annotated[str, one_of("ball", BALLS)] = "steel"
    notes: str = ""
    fitted: tuple[Measurement, ...] = ()

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("A ball's name is empty. Give it one.")
        for key in [key for key, value in vars(self).items() if value is _BORROWED]:
            vars(self)[key] = self.fitted_on("").get(key, catalogue().balls[self.like][key].value)

    def fitted_on(self, surface: str) -> dict[str, float]:
        """The values that were fitted on this floor or wall, or with "", for the ball itself."""
        return {entry.quantity: entry.value for entry in self.fitted if entry.on == surface}

    @property
    def density(self) -> float:
        """Mass over the whole enclosed volume, in kg/m³."""
        return self.mass / _volume(self.radius)


@checked
class Air:
    """Drag is ½·density·drag_coefficient·πR²·v²."""

    density: Annotated[float, Range(0, 2000, "kg/m³")]
    drag_coefficient: Annotated[float, Range(0, 10)]


@checked
class Sand:
    """The ball sinks by δ = sinkage·R·(ρ/density)^exponent, at most to `depth`.

    The bed resists with density·A(δ)·(bearing·g·δ + drag·v²).
    """

    density: Annotated[float, Range(1, 20000, "kg/m³")]
    depth: Annotated[float, Range(0, 1, "m")]
    sinkage: Annotated[float, Range(0, 10)]
    exponent: Annotated[float, Range(ABOVE_ZERO, 2)]
    bearing: Annotated[float, Range(0, 100)]
    drag: Annotated[float, Range(0, 100)]


def _volume(radius: float) -> float:
    return 4 / 3 * math.pi * radius**3


@cache
def stock_ball(name: str) -> Ball:
    values: dict[str, Any] = plain(catalogue().balls[name])
    radius = values.pop("diameter") / 2
    if "density" in values:
        values["mass"] = values.pop("density") * _volume(radius)
    return Ball(name=name, radius=radius, like=name, **values)


def surface_from(surface: Any, role: str, ball: Ball) -> Surface:
    """A `Surface` as it is, or the catalogue's values for `ball` on the named floor or wall."""
    if isinstance(surface, Surface):
        return surface
    return _pair(ball, checks.choice(role, surface, FLOORS if role == "floor" else WALLS))


@lru_cache(maxsize=256)
def _pair(ball: Ball, name: str) -> Surface:
    entry = catalogue().surfaces[name]
    values = plain(catalogue().pairs[ball.like][entry.pair]) | plain(entry.elasticity)
    for key in ("b0", "b1"):
        values[key] = values.pop(f"{key}_over_radius") * ball.radius
    values |= with_other_friction(ball.fitted_on(name), values["mu_s"], values["mu_k"])
    return Surface(name=name, granular=entry.modulus is None, **values)


AIR = Air(**plain(catalogue().air))
SAND = Sand(**plain(catalogue().sand))
