"""How the engine is compiled and cached. This file and `lanes.py` use numba's internals."""

import hashlib
import inspect
import os
import pickle
import sys
import typing
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import llvmlite.binding
import numba
from numba.core import cgutils, config, serialize, types
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.core.typing.templates import infer_global, make_concrete_template
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)
from numba.misc.appdirs import AppDirs
from numba.np.arrayobj import record_getattr, record_setattr

from . import lanes
from .memory import release_memory
from .records import Integers, Matrix, Record, Rows, is_vector, view

P = ParamSpec("P")
T = TypeVar("T")

_ENGINE = Path(__file__).parents[1]
_NOTICE = "labphys: compiling the engine. This takes about twenty seconds, and only the first time."
_print_once = cache(print)
# No fastmath: a replay must give the same bits. The engine allocates nothing, so it can do without
# numba's reference counts.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_TYPES: dict[Any, Any] = {float: types.float64, int: types.int64, bool: types.boolean}
_TYPES |= {Integers: types.int64[::1], Matrix: types.float64[:, ::1]}


def compiled(function: Callable[P, T], *, inline: bool = False) -> Callable[P, T]:
    """Let compiled code call a function. Called from Python, it is still plain Python."""
    if not config.DISABLE_JIT:
        dispatcher = numba.njit(no_cpython_wrapper=True, forceinline=inline, **_OPTIONS)(function)
        vars(function)["dispatcher"] = dispatcher  # numba's reference is a weak one.
        infer_global(function, types.Dispatcher(dispatcher))
    return function


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """Like `compiled`, for a function whose call would cost more than its work."""
    return compiled(function, inline=True)


def spliced(function: Callable[P, T]) -> Callable[P, T]:
    """For a large function with one caller. Otherwise each level of calls compiles it again."""
    return cast("Callable[P, T]", numba.njit(inline="always")(function))


def entry(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a function that Python calls, on first use, for its annotated types alone.

    Arguments are not checked against those types, which saves microseconds on every call. With
    NUMBA_DISABLE_JIT=1 nothing is compiled, and a debugger can step through the engine.

    An entry may call those that its module has imported, which are not compiled again for that.
    """
    hints = [hint for name, hint in function.__annotations__.items() if name != "return"]
    symbol = f"{function.__module__}.{function.__name__}"
    imported = [each for each in function.__globals__.values() if _is_entry(each)]

    @cache
    def machine_code() -> Any:
        for callee in imported:
            callee.machine_code()
        result = _load_or_compile(function, hints)
        address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
        llvmlite.binding.add_symbol(symbol, address)
        release_memory()
        return result

    def call(*arguments: Any) -> Any:
        return machine_code().entry_point(*arguments)

    def interpret(*arguments: Any) -> Any:
        return cast("Any", function)(*map(view, hints, arguments))

    if config.DISABLE_JIT:
        return cast("Callable[P, T]", wraps(function)(interpret))
    vars(wraps(function)(call))["machine_code"] = machine_code
    _link(call, symbol, _numba_type(function.__annotations__["return"])(*map(_numba_type, hints)))
    return cast("Callable[P, T]", call)


def bare(function: Callable[P, T]) -> Callable[P, T]:
    """An `entry` without the Python round it, for a caller that counts microseconds."""
    return vars(function)["machine_code"]().entry_point if _is_entry(function) else function


def _is_entry(thing: Any) -> bool:
    return inspect.isfunction(thing) and hasattr(thing, "machine_code")


def _link(call: Any, symbol: str, signature: Any) -> None:
    """Compile `call(…)` as a jump to `symbol`. numba would copy its code, and optimise it again."""
    infer_global(call, types.Function(make_concrete_template(symbol, call, [signature])))

    @lower_builtin(call, *signature.args)  # type: ignore[untyped-decorator]
    def jump(context: Any, builder: Any, _: Any, given: Any) -> Any:
        kinds = signature.return_type, signature.args
        kind = context.call_conv.get_function_type(*kinds)
        callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
        status, result = context.call_conv.call_function(builder, callee, *kinds, given)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result


def _shorten(_: Any, rows: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        array = context.make_array(rows)(context, builder, given[0])
        array.nitems, array.shape = given[1], cgutils.pack_array(builder, given[1:])
        return array._getvalue()

    return rows(rows, count), emit


# rows[:count], without the checks of a slice, which would add a tenth to a step.
leading: Any = (lambda rows, count: rows[:count]) if config.DISABLE_JIT else intrinsic(_shorten)


def _copy_bytes(_: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, given: Any) -> None:
        cgutils.raw_memcpy(builder, *given, context.get_constant(types.intp, target.size), 1, 8)

    return (types.none(target, source), emit) if target == source else None


def _copy_fields(target: Record, source: Record) -> None:
    for name in target.dtype.names or ():
        setattr(target, name, getattr(source, name))


# copy(target, source), for records. numba would assign one a byte at a time.
copy: Any = _copy_fields if config.DISABLE_JIT else intrinsic(_copy_bytes)


class _RecordType(types.Record):  # type: ignore[misc]
    """numba's record type, except that a field which numpy sees as an array reads as a tuple."""

    dtype = property(lambda self: self._dtype)

    def __init__(self, record: type[Record]) -> None:
        self._dtype, self.is_padded = record.dtype, record.is_padded
        fields = [
            (name, {"type": _numba_type(hint), "offset": record.offset(name)})
            for name, hint in record.__annotations__.items()
        ]
        super().__init__(fields, record.dtype.itemsize, aligned=True)
        self.name = record.__name__


def _read_field(context: Any, builder: Any, kind: Any, record: Any, name: str) -> Any:
    if kind.typeof(name) != lanes.VECTOR:
        return record_getattr(context, builder, kind, record, name)
    return lanes.read(builder, record, kind.offset(name), kind.is_padded)


def _write_field(context: Any, builder: Any, signature: Any, given: Any, name: str) -> Any:
    kind = signature.args[0]
    if kind.typeof(name) != lanes.VECTOR:
        return record_setattr(context, builder, signature, given, name)
    return lanes.write(builder, given[0], kind.offset(name), kind.is_padded, given[1])


register_model(_RecordType)(models.RecordModel)
lower_getattr_generic(_RecordType)(_read_field)
lower_setattr_generic(_RecordType)(_write_field)


def _numba_type(hint: Any) -> Any:
    if hint in _TYPES:
        return _TYPES[hint]
    if typing.get_origin(hint) is Rows:
        return types.Array(_numba_type(typing.get_args(hint)[0]), 1, "C")
    if is_vector(hint):
        return lanes.VECTOR
    if issubclass(hint, Record):
        return _RecordType(hint)
    return types.BaseTuple.from_types(list(map(_numba_type, hint.__annotations__.values())), hint)


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _load_or_compile(function: Any, hints: list[Any]) -> Any:
    """numba's own cache misses a change in a callee, and ignores a folder that it cannot write to.

    This one goes by the contents of the whole engine. It reads the installation's folder or the
    user's, so one compilation by the owner serves everyone, and writes to the first that it can.
    """
    own = f"labphys-{_digest(str(_ENGINE))}"
    shared = Path(config.CACHE_DIR, own) if config.CACHE_DIR else _ENGINE / "__pycache__"
    folders = shared, Path(AppDirs("numba", False).user_cache_dir, own)
    contents = _digest(numba.__version__, *map(Path.read_bytes, sorted(_ENGINE.rglob("*.py"))))
    with global_compiler_lock:
        dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(function)
        context = dispatcher.targetctx
        # Loading needs only this part of `context.refresh()`. The rest takes half a second.
        rtsys.initialize(context)
        processor = _digest(context.codegen().magic_tuple())
        stem = f"{function.__name__}.{sys.implementation.cache_tag}.{processor}"
        paths = [folder / f"{stem}.{contents}.nbc" for folder in folders]
        if result := _load(context, paths):
            return result
        with _notice(), _turn_to_compile(folders):
            if result := _load(context, paths):  # Another process has just compiled it.
                return result
            with _plain_loops(context.codegen()):
                dispatcher.compile(tuple(map(_numba_type, hints)))
            (result,) = dispatcher.overloads.values()
            for folder in folders:
                with suppress(OSError):
                    _save(folder, stem, contents, serialize.dumps(result._reduce()))
                    break
            return result


@contextmanager
def _plain_loops(codegen: Any) -> Iterator[None]:
    """The engine's loops turn two or three times. Unrolled, they are slower to compile and run."""

    def pass_builder(opt: int = config.OPT, **_: Any) -> Any:
        tuning = llvmlite.binding.create_pipeline_tuning_options(opt)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        return llvmlite.binding.create_pass_builder(codegen._tm, tuning)

    codegen._pass_builder = pass_builder
    try:
        yield
    finally:
        del codegen._pass_builder


def _load(context: Any, paths: list[Path]) -> Any:
    for path in paths:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            result = CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))
            result.library._shared_module = None  # 4 MB that numba keeps for inlining an entry.
            return result
    return None


@contextmanager
def _turn_to_compile(folders: tuple[Path, ...]) -> Iterator[None]:
    """Wait for any process that is compiling into the same folder, where the system can lock one.

    The lock goes with its process, so one that is killed holds nobody up.
    """
    with ExitStack() as held:
        for folder in folders:
            with suppress(OSError, ImportError):
                import fcntl

                folder.mkdir(parents=True, exist_ok=True)
                if os.access(folder, os.W_OK):
                    held.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                    fcntl.flock(handle, fcntl.LOCK_EX)
                    break
        yield


def _save(folder: Path, stem: str, contents: str, code: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for outdated in folder.glob(f"{stem}.*.nbc"):
        outdated.unlink(missing_ok=True)
    unfinished = folder / f"{stem}.{uuid.uuid4().hex}.tmp"  # Another process may be reading.
    unfinished.write_bytes(code)
    unfinished.replace(folder / f"{stem}.{contents}.nbc")


@contextmanager
def _notice() -> Iterator[None]:
    """Explain the wait. In a notebook the line is gone when the wait is over."""
    ipython, shown = sys.modules.get("IPython"), None
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        html = {"text/html": f"<i>{_NOTICE}</i>"}
        shown = ipython.display.display(html, raw=True, display_id=True)
    else:
        _print_once(_NOTICE, file=sys.stderr)
    try:
        yield
    finally:
        if shown:
            shown.update({"text/html": ""}, raw=True)
