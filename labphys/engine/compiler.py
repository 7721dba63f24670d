"""How the engine is compiled and cached."""

import hashlib
import sys
import threading
import typing
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from .records import numba_type

P = ParamSpec("P")
T = TypeVar("T")

# No fastmath: a replay must give the same bits. The engine allocates nothing, so it can do without
# numba's reference counts.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def compiled(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a function that only other engine functions call."""
    return cast("Callable[P, T]", numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """Like `compiled`, for a function whose call would cost more than its work."""
    options = {"no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
    return cast("Callable[P, T]", numba.njit(**options)(function))


def entry(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a function that Python calls, on first use, for its annotated types alone.

    Arguments are not checked against those types, which saves microseconds on every call.
    """
    lock = threading.Lock()

    @cache
    def machine_code() -> Any:
        hints = typing.get_type_hints(function, include_extras=True)
        signature = tuple(numba_type(hint) for name, hint in hints.items() if name != "return")
        dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(function)
        with suppress(RuntimeError):  # No folder is writable: compile in every process.
            dispatcher._cache = _EngineCache(function)
        with lock, event.install_listener("numba:compile", _NOTICE):
            return dispatcher.compile(signature)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return machine_code()(*arguments)

    return cast("Callable[P, T]", call)


class _EngineCache(FunctionCache):  # type: ignore[misc]
    """numba goes by the date of a function's own file, which misses a changed callee and does not
    survive being copied into an image. This cache goes by the contents of the whole engine.
    """

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
        self._cache_file._source_stamp = hashlib.sha256(sources).hexdigest()

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return codegen.magic_tuple()  # The CPU. An entry point has one signature.


class _Notice(event.Listener):  # type: ignore[misc]
    shown = False

    def on_start(self, _: Any) -> None:
        if not self.shown:
            self.shown = True
            print("labphys: compiling the engine. This takes a few seconds, once.", file=sys.stderr)

    def on_end(self, _: Any) -> None:
        pass


_NOTICE = _Notice()
