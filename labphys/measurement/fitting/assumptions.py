"""How well the values that a fit holds are known, and how to measure each."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from ...materials.parameters import FLOORS, WALLS
from ...materials.properties import Measurement
from ...simulation import provenance
from ...simulation.scenario import Scenario


class Assumption(NamedTuple):
    """The standard uncertainty of a guess: a share of its value, but no less than `least`."""

    share: float
    least: float
    remedy: str


_SAND = Assumption(0.5, 0.0, 'fit a slow and a fast "coast" together')
_FRICTION = Assumption(0.2, 0.0, 'fit a "slide"')
# Judgements, from how widely these values range among ordinary balls and surfaces.
_ASSUMPTIONS = {
    "k": Assumption(0.0, 0.13, 'fit a "slope" and a "coast" together'),
    "b0": Assumption(1.0, 0.0005, 'fit a "coast"'),
    "b1": Assumption(1.0, 0.0005, 'fit a slow and a fast "coast" together'),
    "mu_k": _FRICTION,
    "mu_s": _FRICTION,
    "e": Assumption(0.0, 0.15, 'fit a "drop"'),
    "e_t": Assumption(0.0, 0.2, 'fit a steep "rebound"'),
    "e_exponent": Assumption(0.0, 0.1, 'fit a low and a high "drop" together'),
    "drag_coefficient": Assumption(0.15, 0.0, 'fit a long "drop"'),
    "bearing": _SAND,
    "drag": _SAND,
}


def place_of(name: str, s: Scenario) -> tuple[str, str] | None:
    """Where a ball keeps this value: the surface's name or "", and the quantity."""
    group, _, quantity = name.partition(".")
    if group not in ("ball", "floor", "wall"):
        return None
    return "" if group == "ball" else getattr(s, group).name, quantity


def measurement(place: tuple[str, str], value: float, error: float) -> Measurement:
    return Measurement(*place, value, error, is_own=place[0] not in ("", *FLOORS, *WALLS))


def spreads(names: Iterable[str], s: Scenario) -> dict[str, float]:
    """The uncertainty of each of these values that is assumed, or that an earlier fit found."""
    assumed = {entry.name for entry in provenance.entries(s) if entry.basis == "assumed"}
    if s.ball.k != s.ball.borrowed("k"):  # It was given, and not borrowed.
        assumed.discard("ball.k")
    earlier = {(entry.on, entry.quantity): entry for entry in s.ball.fitted}
    found = {}
    for name in names:
        value, key = s.value(name), name.rpartition(".")[2]
        entry = earlier.get(place_of(name, s) or ("", ""))
        own = getattr(getattr(s, name.partition(".")[0]), "material", None)
        if entry and entry.value == value:
            found[name] = entry.error
        elif own and own.given.get(key) == value:
            found[name] = own.errors.get(key, 0.0)
        elif name in assumed:
            share, least, _ = _ASSUMPTIONS[key]
            found[name] = max(share * value, least * (s.ball.radius if key in ("b0", "b1") else 1))
    return {name: spread for name, spread in found.items() if spread}


def unevenness(assumed: Container[str]) -> float:
    """The share by which bounces are taken to differ, unless the law of impact is exact."""
    return 0.005 if "floor.e_exponent" in assumed else 0.0


def remedy(name: str) -> str:
    return f"To pin it down, {_ASSUMPTIONS[name.rpartition('.')[2]].remedy}, with {name} free."
