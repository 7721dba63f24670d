"""A Jupyter server extension that sends the kernel's messages at once.

Tornado leaves Nagle's algorithm on for websockets, which holds small messages back and delivers
the game's frames in late bursts.
"""

from functools import wraps
from typing import Any


def send_without_delay() -> None:
    from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

    handler: Any = KernelWebsocketHandler
    original = handler.open

    @wraps(original)
    def open_without_delay(self: Any, *arguments: Any, **keywords: Any) -> Any:
        self.set_nodelay(True)
        return original(self, *arguments, **keywords)

    handler.open = open_without_delay


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(_: Any) -> None:
    send_without_delay()
