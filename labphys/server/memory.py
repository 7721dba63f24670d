"""Stopping one kernel when memory is nearly gone. Running out would stop the whole server."""

import os
from contextlib import suppress
from typing import Any

import psutil
from jupyter_core.utils import ensure_async
from tornado.ioloop import IOLoop, PeriodicCallback
from traitlets import TraitError

LIMIT_SETTING = "MEM_LIMIT"  # In bytes. JupyterHub and Binder set it to the container's limit.
_RESERVE = 100e6  # bytes. More than a starting kernel takes between two looks.
_LOOK_EVERY = 250  # ms


def used_bytes() -> int:
    """The memory of the server and its kernels, without pages that can be read again from disk."""
    server, total = psutil.Process(), 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error):
            memory = process.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total


def least_needed(kernels: list[dict[str, Any]]) -> str | None:
    """The idle kernel that was used longest ago, unless it is also the one used last."""
    older = sorted(kernels, key=lambda kernel: kernel["last_activity"])[:-1]
    return next((kernel["id"] for kernel in older if kernel["execution_state"] == "idle"), None)


def watch(manager: Any, log: Any) -> None:
    if not (limit := os.environ.get(LIMIT_SETTING)):
        return

    async def look() -> None:
        try:
            kernel = least_needed(manager.list_kernels())
        except TraitError:  # For a moment, a kernel that is starting has no last activity.
            return
        if kernel and used_bytes() > float(limit) - _RESERVE:
            log.warning("Memory is nearly full, so kernel %s is being stopped.", kernel)
            await ensure_async(manager.shutdown_kernel(kernel))

    IOLoop.current().add_callback(PeriodicCallback(look, _LOOK_EVERY).start)
