"""Annotated classes that name the fields of numpy records, for compiled code to read by name."""

import typing
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, ClassVar, Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Matrix = NDArray[np.float64]

_LANES = 32  # bytes
_SCALARS = {float: np.float64, int: np.int64, bool: np.bool_}


class Record:
    """A field is a float, an int, a bool, a named tuple of floats or another record.

    One that is `padded` leaves room for a fourth number after each vector, which compiled code can
    then move in one instruction. numpy drops the room when it joins arrays, so join none of these.
    """

    dtype: ClassVar[np.dtype[np.void]]
    is_padded: ClassVar[bool]
    _in_order: ClassVar[Any]

    def __init__(self, row: Any) -> None:
        self._row = row

    def __init_subclass__(cls, padded: bool = False) -> None:
        cls.dtype, cls.is_padded = _record_dtype(cls.__annotations__, padded), padded
        cls._in_order = itemgetter(*cls.__annotations__)
        for name, hint in cls.__annotations__.items():
            setattr(cls, name, _field(name, hint))

    @classmethod
    def zeros(cls, count: int) -> Any:
        """From plain bytes, which numpy clears far sooner than it does records."""
        memory = np.zeros(count * cls.dtype.itemsize + _LANES, np.uint8)
        start = -memory.__array_interface__["data"][0] % _LANES
        return np.ndarray(count, cls.dtype, memory.data, start)

    @classmethod
    def row(cls, **values: Any) -> tuple[Any, ...]:
        """Every field's value, in the order that numpy takes them."""
        return cls._in_order(values)  # type: ignore[no-any-return]

    @classmethod
    def offset(cls, name: str) -> int:
        assert cls.dtype.fields
        return cls.dtype.fields[name][1]


R = TypeVar("R", bound=Record)


class Rows(Generic[R]):
    """The annotation for a contiguous array of records, and plain Python's view of one."""

    def __init__(self, record: type[R], array: Any) -> None:
        self._record, self._array = record, array

    def __len__(self) -> int:
        return len(self._array)

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> "Rows[R]": ...
    def __getitem__(self, index: int | slice) -> "R | Rows[R]":
        part = self._array[index]
        return Rows(self._record, part) if part.ndim else self._record(part)

    def __iter__(self) -> Iterator[R]:
        return map(self._record, self._array)


def view(hint: Any, value: Any) -> Any:
    """What compiled code sees of `value`, for plain Python. Writing to it changes `value`."""
    if isinstance(value, Rows):
        return value
    if not isinstance(hint, type):
        return Rows(typing.get_args(hint)[0], value) if typing.get_origin(hint) is Rows else value
    make: Any = hint
    is_tuple = issubclass(hint, tuple)
    return make(*map(view, hint.__annotations__.values(), value)) if is_tuple else make(value)


def _field(name: str, hint: Any) -> property:
    def write(record: Record, value: Any) -> None:
        record._row[name] = value._row if isinstance(value, Record) else value

    if issubclass(hint, tuple):
        return property(lambda record: hint(*record._row[name].tolist()), write)
    return property(lambda record: hint(record._row[name]), write)


def _field_dtype(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    return hint.dtype if issubclass(hint, Record) else (np.float64, len(hint._fields))


def is_vector(hint: Any) -> bool:
    return getattr(hint, "_fields", ()) == ("x", "y", "z")


def _record_dtype(hints: dict[str, Any], padded: bool) -> Any:
    """With padding, each vector has four numbers' room, and lies within one line of the cache."""
    formats, offsets, end = [np.dtype(_field_dtype(hint)) for hint in hints.values()], [], 0
    for hint, kind in zip(hints.values(), formats, strict=True):
        is_wide = padded and (is_vector(hint) or getattr(hint, "is_padded", False))
        offsets.append(end + -end % (_LANES if is_wide else kind.alignment))
        end = offsets[-1] + max(kind.itemsize, _LANES * is_wide)
    size = end + -end % (_LANES if padded else 8)
    layout: Any = {"names": list(hints), "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype(layout, align=True)
