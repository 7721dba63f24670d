"""Buttons that move a file between the kernel and the user's own computer.

A file travels in pieces, each asked for when the last has come. One large message would hold up
the connection's pings until it was closed.
"""

import io
from collections.abc import Callable
from typing import Any, BinaryIO

import anywidget
import traitlets

from .javascript import module

PIECE = 2**18  # bytes
Reply = tuple[dict[str, Any], bytes]


class _FileButton(anywidget.AnyWidget):
    _esm = module("transfer.js")
    description = traitlets.Unicode().tag(sync=True)
    piece = traitlets.Int(PIECE).tag(sync=True)

    def __init__(self, description: str, **traits: Any) -> None:
        super().__init__(description=description, **traits)
        self.on_msg(self._answer)

    def _answer(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        reply: Reply = {"problem": "That failed. The log console has the reason."}, b""
        try:
            reply = self._reply(message, buffers[0] if buffers else memoryview(b""))
        finally:
            self.send({"request": message["request"], **reply[0]}, [reply[1]] if reply[1] else [])

    def _reply(self, message: dict[str, Any], data: memoryview) -> Reply:
        raise NotImplementedError


class Download(_FileButton):
    """`write` fills a file with what is to be saved as `name`, or returns why it cannot."""

    def __init__(self, description: str, name: str, write: Callable[[BinaryIO], str]) -> None:
        super().__init__(description)
        self._name, self._write, self._files = name, write, dict[str, io.BytesIO]()

    def _reply(self, message: dict[str, Any], data: memoryview) -> Reply:
        if message["offset"] == 0:
            self._files = {message["transfer"]: io.BytesIO()}
            if problem := self._write(self._files[message["transfer"]]):
                return {"problem": problem}, b""
        if message["transfer"] not in self._files:
            return {"problem": "Another download of this began meanwhile."}, b""
        contents, end = self._files[message["transfer"]].getbuffer(), message["offset"] + PIECE
        if end >= len(contents):
            self._files = {}
        return {"name": self._name, "size": len(contents)}, bytes(contents[end - PIECE : end])


class Upload(_FileButton):
    """`receive` takes a chosen file's name and bytes, or returns why it cannot."""

    accept = traitlets.Unicode().tag(sync=True)
    megabytes = traitlets.Int().tag(sync=True)

    def __init__(
        self, description: str, accept: str, megabytes: int, receive: Callable[[str, bytes], str]
    ) -> None:
        super().__init__(description, accept=accept, megabytes=megabytes)
        self._receive, self._pieces = receive, bytearray()

    def _reply(self, message: dict[str, Any], data: memoryview) -> Reply:
        self._pieces[message["offset"] :] = data
        if not message["last"]:
            return {}, b""
        whole, self._pieces = bytes(self._pieces), bytearray()
        return {"problem": self._receive(message["name"], whole)}, b""
