"""Checks on what users pass in. Each message names the value, the reason and the fix.

What a value may be is stated once, as an annotation. pydantic enforces it in the same way for a
constructor, a function's argument and an entry in a file.
"""

import dataclasses
import itertools
import math
import reprlib
import typing
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache, wraps
from numbers import Integral, Real
from typing import Annotated, Any, NamedTuple, TypeVar, cast, dataclass_transform

import pydantic
from pydantic_core import core_schema

T = TypeVar("T")
ABOVE_ZERO = math.ulp(0.0)
# A misspelt key must not be passed over.
CONFIG = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)
_ERRORS_SHOWN = 5


class InputError(ValueError):
    """Something that the caller can put right."""


def shown(value: object) -> str:
    """A value as it should appear in a message: short, however large it is."""
    return f"{value:g}" if isinstance(value, float) else reprlib.repr(value)


class Range(NamedTuple):
    """The annotation for a finite number, as in `Annotated[float, Range(0, 1, "m")]`."""

    low: float = -math.inf
    high: float = math.inf
    unit: str = ""

    def __get_pydantic_core_schema__(self, *_: Any) -> Any:
        number = core_schema.float_schema(
            strict=True, allow_inf_nan=False, ge=self.low, le=self.high
        )
        return core_schema.custom_error_schema(
            number, "range", custom_error_message="", custom_error_context=self._asdict()
        )

    def objection(self, value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, Real):
            return f"must be a number, not {shown(value)}."
        if not abs(cast("float", value)) < 1e308:
            return f"is {shown(value)}. Give a finite number."
        limits = []
        if self.low > -math.inf:
            limits.append("above 0" if self.low == ABOVE_ZERO else f"at least {self.low:g}")
        if self.high < math.inf:
            limits.append(f"at most {self.high:g}")
        unit = self.unit and f" {self.unit}"
        return f"is {float(value):.10g}{unit}. It must be {' and '.join(limits)}{unit}."


def several(counts: tuple[int, ...]) -> Any:
    """The annotation for a tuple of one of these lengths, from any list or array."""

    def counted(values: Any) -> Any:
        try:
            if not isinstance(values, str | bytes | dict | set) and len(values) in counts:
                return values
        except TypeError:
            pass
        raise InputError(f"must be {' or '.join(map(str, counts))} numbers, not {shown(values)}.")

    return pydantic.BeforeValidator(counted)


def one_of(kind: str, known: Iterable[str]) -> Any:
    """The annotation for a name from a list."""
    return pydantic.BeforeValidator(lambda name: choice(kind, name, known))


def by_kind(*kinds: Any) -> Any:
    """The annotation for one of these classes. In a file, an entry's "kind" says which."""
    named = {each.kind: each for each in kinds}

    def made(given: Any) -> Any:
        if isinstance(given, kinds):
            return given
        if not isinstance(given, dict):
            names = ", ".join(each.__name__ for each in kinds)
            raise InputError(f"must be one of {names}, not {shown(given)}.")
        entries = {key: value for key, value in given.items() if key != "kind"}
        kind = named[choice("kind", given.get("kind"), named)]
        return _adapter(kind).validate_python(entries, strict=False)

    return pydantic.PlainValidator(made)


def _describe(problem: Any, names: Sequence[str]) -> str:
    """`names` are for the arguments that were given by position."""
    path = list(problem["loc"])
    if path and isinstance(path[0], int) and names:
        path[0] = names[min(path[0], len(names) - 1)]
    where = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in path).lstrip(".")
    if problem["type"] == "range":
        return f"{where or 'it'} {Range(**problem['ctx']).objection(problem['input'])}"
    if problem["type"] in ("unexpected_keyword_argument", "extra_forbidden"):
        return f"{where} is not a known key. Check its spelling."
    if problem["type"] == "missing":
        return f"{where} is missing."
    if problem["type"] == "value_error":
        reason = str(problem["ctx"]["error"])
    else:
        reason = f"{problem['msg']}, not {shown(problem['input'])}."
    return f"{where}{' ' if reason.startswith('must') else ': '}{reason}" if where else reason


def _refusal(error: pydantic.ValidationError, names: Sequence[str] = ()) -> str:
    # A default that depends on a refused value adds nothing.
    problems = [each for each in error.errors() if each["type"] != "default_factory_not_called"]
    return "\n".join(_describe(problem, names) for problem in problems[:_ERRORS_SHOWN])


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def checked(cls: type[T]) -> type[T]:
    """Make a frozen dataclass whose fields are checked against their annotations."""
    made: Any = pydantic.dataclasses.dataclass(cls, frozen=True, config=CONFIG)
    validate, names = made.__init__, [entry.name for entry in dataclasses.fields(made)]

    @wraps(validate)
    def init(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        try:
            validate(self, *arguments, **keywords)
        except pydantic.ValidationError as error:
            raise InputError(_refusal(error, names)) from None

    made.__init__ = init
    return made  # type: ignore[no-any-return]


def changed(original: T, values: dict[str, Any]) -> T:
    """A checked copy of a dataclass, with these fields changed."""
    return type(original)(**vars(original) | values)


@cache
def ranges(cls: type) -> dict[str, Range]:
    """The numeric fields of a class."""
    hints = typing.get_type_hints(cls, include_extras=True).items()
    marks = ((name, mark) for name, hint in hints for mark in getattr(hint, "__metadata__", ()))
    return {name: mark for name, mark in marks if isinstance(mark, Range)}


@cache
def _adapter(kind: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind)


def from_document(kind: type[T], document: Any, name: str) -> T:
    """Make a `kind` from a file's parsed JSON, in which a number may stand in quotes."""
    try:
        return _adapter(kind).validate_python(document, strict=False)  # type: ignore[arg-type, no-any-return]
    except pydantic.ValidationError as error:
        raise InputError(f"{name}: {_refusal(error)}") from None


@lru_cache(maxsize=256)
def _validator(counts: tuple[int, ...], *limits: Any) -> Callable[[Any], Any]:
    kind: Any = Annotated[float, Range(*limits)]
    kind = Annotated[tuple[kind, ...], several(counts)] if counts else kind
    return pydantic.TypeAdapter(kind).validator.validate_python


def _argument(name: str, value: Any, counts: tuple[int, ...], *limits: Any) -> Any:
    try:
        return _validator(counts, *limits)(value)
    except pydantic.ValidationError as error:
        raise InputError(_describe(error.errors()[0] | {"loc": [name]}, ())) from None


def number(
    name: str, value: Any, low: float = -math.inf, high: float = math.inf, unit: str = ""
) -> float:
    """An argument as a finite float from `low` to `high`."""
    return _argument(name, value, (), low, high, unit)  # type: ignore[no-any-return]


def numbers(
    name: str, values: Any, counts: tuple[int, ...], limit: float = math.inf, unit: str = ""
) -> tuple[float, ...]:
    """An argument as one of `counts` floats, none larger in size than `limit`."""
    return _argument(name, values, counts, -limit, limit, unit)  # type: ignore[no-any-return]


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is {shown(value)}. Give a whole number from {low} to {high}.")
    return int(value)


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


def numberings(name: str) -> Iterator[str]:
    """The names to try in turn, until one is free."""
    return (numbered(name, number) for number in itertools.count(1))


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
