"""How the engine is compiled and cached."""

import hashlib
import pickle
import sys
import threading
import typing
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import config, event
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.misc.appdirs import AppDirs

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
        dispatcher._cache = _EngineCache(function)
        with lock, _NOTICE.while_compiling():
            return dispatcher.compile(signature)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return machine_code()(*arguments)

    return cast("Callable[P, T]", call)


class _EngineCache(NullCache):  # type: ignore[misc]
    """numba's own cache misses a change in a callee, and ignores a folder that it cannot write to.

    This one goes by the contents of the whole engine. It reads the installation's folder or the
    user's, so one compilation by the owner serves everyone, and writes to the first that it can.
    """

    def __init__(self, function: Any) -> None:
        engine = Path(__file__).parent
        sources = b"".join(path.read_bytes() for path in sorted(engine.glob("*.py")))
        self._contents = _digest(sources, numba.__version__)
        self._name = f"{function.__name__}.{sys.implementation.cache_tag}"
        own = f"labphys-{_digest(str(engine))}"
        shared = Path(config.CACHE_DIR, own) if config.CACHE_DIR else engine / "__pycache__"
        self._folders = shared, Path(AppDirs("numba", False).user_cache_dir, own)

    def _stem(self, codegen: Any) -> str:
        return f"{self._name}.{_digest(codegen.magic_tuple())}"  # Each CPU has its own code.

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        for folder in self._folders:
            path = folder / f"{self._stem(context.codegen())}.{self._contents}.nbc"
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        stem = self._stem(result.codegen)
        for folder in self._folders:
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                for outdated in folder.glob(f"{stem}.*.nbc"):
                    outdated.unlink(missing_ok=True)
                unfinished = folder / f"{stem}.{uuid.uuid4().hex}.tmp"
                unfinished.write_bytes(dumps(result._reduce()))
                unfinished.replace(folder / f"{stem}.{self._contents}.nbc")
                return


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, if there is one. In a notebook it is gone when the wait is over."""

    _TEXT = "labphys: compiling the engine. This takes a few seconds, once."
    _printed = False
    _display: Any = None

    def on_start(self, _: Any) -> None:
        ipython = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            if self._display is None:
                html = {"text/html": f"<i>{self._TEXT}</i>"}
                self._display = ipython.display.display(html, raw=True, display_id=True)
        elif not self._printed:
            self._printed = True
            print(self._TEXT, file=sys.stderr)

    def on_end(self, _: Any) -> None:
        pass

    @contextmanager
    def while_compiling(self) -> Iterator[None]:
        try:
            with event.install_listener("numba:compile", self):
                yield
        finally:
            if self._display is not None:
                self._display.update({"text/html": ""}, raw=True)
                self._display = None


_NOTICE = _Notice()
