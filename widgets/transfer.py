"""Buttons that move a file between the kernel and the user's own computer."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from .javascript import module


class _FileButton(anywidget.AnyWidget):
    _esm = module("transfer.js")
    description = traitlets.Unicode().tag(sync=True)


class Download(_FileButton):
    """When clicked, calls `fetch`, which should pass a file to `offer`."""

    needs_saved_files = traitlets.Bool().tag(sync=True)

    def __init__(self, description: str, fetch: Callable[[], object]) -> None:
        super().__init__(description=description)
        self.on_msg(lambda *_: fetch())

    def offer(self, name: str, data: bytes) -> None:
        self.send({"name": name}, [data])


class Upload(_FileButton):
    """Passes a chosen file's name and bytes to `receive`. It travels in pieces, because a message
    over 10 MB would close the kernel's connection. Of a file past the limit, one byte more than the
    limit is sent, which is enough for its reader to refuse it.
    """

    accept = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int().tag(sync=True)

    def __init__(
        self, description: str, accept: str, megabytes: int, receive: Callable[[str, bytes], object]
    ) -> None:
        super().__init__(description=description)
        self.accept, self.limit = accept, megabytes * 10**6
        self._receive, self._pieces = receive, bytearray()
        self.on_msg(self._take_piece)

    def _take_piece(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._pieces[message["offset"] :] = buffers[0] if buffers else b""
        if message["last"]:
            data, self._pieces = bytes(self._pieces), bytearray()
            self._receive(message["name"], data)
