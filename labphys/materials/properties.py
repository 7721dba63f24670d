"""Balls, the surfaces that they meet, air and sand."""

import math
from dataclasses import field
from functools import cache, lru_cache
from typing import Annotated, Any

import pydantic

from .. import checks
from ..checks import ABOVE_ZERO, InputError, Range, checked, one_of
from .parameters import BALLS, FLOORS, WALLS, catalogue, plain

_Share = Annotated[float, Range(0, 1)]
_Friction = Annotated[float, Range(0, 10)]
_Lever = Annotated[float, Range(0, 1, "m")]
_Lag = Annotated[float, Range(0, 1, "s")]
_SpinFriction = Annotated[float, Range(0, 100)]
_Modulus = Annotated[float, Range(1e3, 1e13, "Pa")]
_Poisson = Annotated[float, Range(0, 0.5)]
FORMS = {"hoop": 1.0, "disc": 0.5, "cylinder": 0.5}  # And the k of each.
_BORROWED: Any = None  # The default of what a ball takes from the one that it is like.
# A caller may say None outright.
_OrBorrowed = pydantic.WrapValidator(lambda value, check: None if value is None else check(value))


@checked
class Material:
    """A floor or a wall of your own, for any ball. Its numbers are those of a `Surface`.

    What is not given is borrowed, ball by ball, from the stock floor or wall `like`. `errors` has
    the standard errors of the values that were fitted.
    """

    name: str
    like: Annotated[str, one_of("floor or wall", FLOORS + WALLS)] = "wood"
    mu_s: _Friction | None = None
    mu_k: _Friction | None = None
    b0: _Lever | None = None
    b1: _Lag | None = None
    e: _Share | None = None
    e_t: _Share | None = None
    e_exponent: _Share | None = None
    spin_friction: _SpinFriction | None = None
    modulus: _Modulus | None = None
    poisson: _Poisson | None = None
    notes: str = ""
    errors: dict[str, Annotated[float, Range(0)]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        taken = ("", *FLOORS, *WALLS, "floor", "wall", "rim")
        if checks.plain_name(self.name) in taken:
            raise InputError(
                f"A material cannot be called {self.name!r}. Give it a name of its own."
            )
        if self.mu_s is not None and self.mu_k is not None:
            _check_friction(self.mu_s, self.mu_k)
        for key in self.errors.keys() - self.given.keys():
            raise InputError(f"errors has {checks.shown(key)}, which is none of the given values.")

    @property
    def given(self) -> dict[str, float]:
        values = {key: getattr(self, key) for key in checks.ranges(Surface)}
        return {key: value for key, value in values.items() if value is not None}


def _check_friction(mu_s: float, mu_k: float) -> None:
    if mu_k > mu_s:
        raise InputError(
            f"mu_k ({mu_k:g}) is above mu_s ({mu_s:g}), but sliding friction cannot exceed static "
            "friction. Change the two together."
        )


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
    b0: _Lever
    b1: _Lag
    e: _Share
    e_t: _Share
    e_exponent: _Share
    spin_friction: _SpinFriction = 1.0
    modulus: _Modulus = 1e9
    poisson: _Poisson = 0.0
    granular: bool = False
    material: Material | None = None  # The user's own, if these values come from one.

    def __post_init__(self) -> None:
        _check_friction(self.mu_s, self.mu_k)

    @property
    def like(self) -> str:
        """The stock floor or wall that it looks and sounds like."""
        return self.material.like if self.material else self.name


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
    is_own: bool = False  # `on` names a user's own material, and so is no misspelt stock one.

    @pydantic.field_validator("on")
    @classmethod
    def _known_surface(cls, on: str) -> str:
        return checks.plain_name(on) if checks.plain_name(on) in FLOORS + WALLS else on

    @pydantic.field_validator("quantity")
    @classmethod
    def _known_quantity(cls, quantity: str, context: Any) -> str:
        return checks.choice("quantity", quantity, _quantities(context.data.get("on")))

    def __post_init__(self) -> None:
        if self.on and not self.is_own:
            checks.choice("surface", self.on, FLOORS + WALLS)
        checks.number(self.quantity, self.value, *_quantities(self.on)[self.quantity])


def _quantities(surface: str) -> dict[str, Range]:
    return checks.ranges(Surface if surface else Ball)


@checked
class Ball:
    """A sphere with moment of inertia k·m·R². `form` may also be "hoop", "disc" or "cylinder":
    while one moves in an upright plane, it is exactly a sphere with its k.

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
    form: Annotated[str, one_of("form", ["sphere", *FORMS])] = "sphere"

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("A ball's name is empty. Give it one.")
        for key in [key for key, value in vars(self).items() if value is _BORROWED]:
            vars(self)[key] = self.fitted_on("").get(key, self.borrowed(key))

    def borrowed(self, key: str) -> float:
        """What `k`, `modulus` or `poisson` is if it is neither given nor fitted."""
        if key == "k" and self.form in FORMS:
            return FORMS[self.form]
        return catalogue().balls[self.like][key].value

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


@lru_cache(maxsize=256)
def surface_of(ball: Ball, material: str | Material) -> Surface:
    """The values for `ball` on a stock floor or wall, or on the user's own material."""
    own = material if isinstance(material, Material) else None
    name, like = (own.name, own.like) if own else (str(material), str(material))
    entry = catalogue().surfaces[like]
    values = plain(catalogue().pairs[ball.like][entry.pair]) | plain(entry.elasticity)
    for key in ("b0", "b1"):
        values[key] = values.pop(f"{key}_over_radius") * ball.radius
    for better in (own.given if own else {}, ball.fitted_on(name)):
        values |= with_other_friction(better, values["mu_s"], values["mu_k"])
    return Surface(name=name, granular=entry.modulus is None, material=own, **values)


AIR = Air(**plain(catalogue().air))
SAND = Sand(**plain(catalogue().sand))
