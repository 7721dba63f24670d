"""Annotated classes that name the fields of numpy records, for compiled code to read by name."""

import typing
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar

import numpy as np
from numba.core import types
from numba.core.datamodel import models
from numba.extending import register_model
from numpy.typing import NDArray

Integers = Annotated[NDArray[np.int64], types.int64[::1]]
Matrix = Annotated[NDArray[np.float64], types.float64[:, ::1]]

_SCALARS = {float: np.float64, int: np.int64, bool: np.bool_}


class Record:
    """A field is a float, an int, a bool, a named tuple of floats or another record."""

    dtype: ClassVar[np.dtype[np.void]]
    _in_order: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        fields = [(name, _field_dtype(hint)) for name, hint in cls.__annotations__.items()]
        cls.dtype = np.dtype(fields, align=True)
        cls._in_order = itemgetter(*cls.__annotations__)

    @classmethod
    def zeros(cls, count: int) -> Any:
        return np.zeros(count, cls.dtype)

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
    """The annotation for a contiguous array of records."""

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __getitem__(self, index: int) -> R: ...
        def __setitem__(self, index: int, row: R) -> None: ...


class _RecordType(types.Record):  # type: ignore[misc]
    """numba's record type, except that a field which numpy sees as an array reads as a tuple."""

    def __init__(self, record: type[Record]) -> None:
        self._dtype = record.dtype
        fields = [
            (name, {"type": numba_type(hint), "offset": record.offset(name)})
            for name, hint in record.__annotations__.items()
        ]
        super().__init__(fields, record.dtype.itemsize, aligned=True)
        self.name = record.__name__

    @property
    def dtype(self) -> np.dtype[np.void]:
        return self._dtype


register_model(_RecordType)(models.RecordModel)


def numba_type(hint: Any) -> Any:
    """The numba type for an annotation."""
    if hint in _SCALARS:
        return {float: types.float64, int: types.int64, bool: types.boolean}[hint]
    if typing.get_origin(hint) is Annotated:
        return typing.get_args(hint)[1]
    if typing.get_origin(hint) is Rows:
        return types.Array(numba_type(typing.get_args(hint)[0]), 1, "C")
    if issubclass(hint, Record):
        return _RecordType(hint)
    members = [numba_type(member) for member in hint.__annotations__.values()]
    return types.BaseTuple.from_types(members, hint)


def _field_dtype(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    return hint.dtype if issubclass(hint, Record) else (np.float64, len(hint._fields))
