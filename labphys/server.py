"""The Jupyter server extension: prompt frames, and an optional limit on kernels."""

import os
from functools import wraps
from typing import Any

from .checks import whole_number

KERNELS_SETTING = "LABPHYS_KERNELS"


def send_without_delay() -> None:
    """Tornado leaves Nagle's algorithm on for websockets, which delivers frames in late bursts."""
    from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

    handler: Any = KernelWebsocketHandler
    original = handler.open

    @wraps(original)
    def open_without_delay(self: Any, *arguments: Any, **keywords: Any) -> Any:
        self.set_nodelay(True)
        return original(self, *arguments, **keywords)

    handler.open = open_without_delay


def limit_kernels(manager: Any, most: int) -> None:
    """Before a kernel starts, stop those used longest ago. Running out of memory would stop all."""
    original = manager.start_kernel

    @wraps(original)
    async def start_within_limit(*arguments: Any, **keywords: Any) -> Any:
        kernels = sorted(manager.list_kernels(), key=lambda k: k["last_activity"], reverse=True)
        for kernel in kernels[most - 1 :]:
            if kernel["execution_state"] != "busy" and kernel["id"] in manager:
                await manager.shutdown_kernel(kernel["id"])
        return await original(*arguments, **keywords)

    manager.start_kernel = start_within_limit


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    send_without_delay()
    if most := os.environ.get(KERNELS_SETTING):
        limit_kernels(server.kernel_manager, whole_number(KERNELS_SETTING, int(most), 1, 1000))
