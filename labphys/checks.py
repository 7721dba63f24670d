"""Checks on what users pass in. Each message names the value, the reason and the fix."""

import math
import reprlib
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Something that the caller can put right."""


def shown(value: object) -> str:
    """A value as it should appear in a message: short, however large it is."""
    return f"{value:g}" if isinstance(value, float) else reprlib.repr(value)


def number(
    name: str,
    value: Any,
    low: float = -math.inf,
    high: float = math.inf,
    unit: str = "",
    *,
    above: bool = False,
) -> float:
    """`value` as a finite float from `low` to `high`. With `above`, `low` itself is refused."""
    if type(value) is not float:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise InputError(f"{name} must be a number, not {shown(value)}.")
        try:
            value = float(value)
        except OverflowError:
            value = math.inf
    if not math.isfinite(value):
        raise InputError(f"{name} is {value}. Give a finite number.")
    if value < low or value > high or (above and value == low):
        limits = [f"{'above' if above else 'at least'} {low:g}"] * (low > -math.inf)
        limits += [f"at most {high:g}"] * (high < math.inf)
        unit = unit and f" {unit}"
        raise InputError(f"{name} is {value:.10g}{unit}. It must be {' and '.join(limits)}{unit}.")
    return value  # type: ignore[no-any-return]


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is {shown(value)}. Give a whole number from {low} to {high}.")
    return int(value)


def numbers(
    name: str, values: Any, counts: tuple[int, ...], limit: float = math.inf, unit: str = ""
) -> tuple[float, ...]:
    """`values` as one of `counts` floats, none larger in size than `limit`."""
    try:
        fits = not isinstance(values, str | bytes | dict | set) and len(values) in counts
    except TypeError:
        fits = False
    if not fits:
        wanted = " or ".join(map(str, counts))
        raise InputError(f"{name} must be {wanted} numbers, not {shown(values)}.")
    return tuple([number(name, value, -limit, limit, unit) for value in values])


def instance(name: str, value: Any, kind: type[T], example: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be a {kind.__name__}, as in {example}, not {shown(value)}.")
    return value


def plain_name(name: str) -> str:
    """A name without its letter case, spaces, hyphens and underscores."""
    return "".join(name.casefold().replace("-", " ").replace("_", " ").split())


def numbered(name: str, number: int) -> str:
    """What to call the first, the second and later things of one name."""
    return name if number == 1 else f"{name} ({number})"


def choice(kind: str, name: Any, known: Iterable[str]) -> str:
    """The one of `known` that `name` means."""
    known = list(known)
    if isinstance(name, str):
        if name in known:
            return name
        for candidate in known:
            if plain_name(candidate) == plain_name(name):
                return candidate
    raise InputError(unknown(kind, name, known))


def unknown(kind: str, name: Any, known: list[str]) -> str:
    near = get_close_matches(str(name)[:100].casefold(), known, n=3, cutoff=0.55)
    hint = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
    return f"Unknown {kind} {shown(name)}.{hint} Choose from {', '.join(known)}."


def settle(frozen: object, **values: Any) -> None:
    """Store checked values in a frozen dataclass that is being built."""
    frozen.__dict__.update(values)
