"""Tornado leaves Nagle's algorithm on for websockets, which delivers frames in late bursts."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def send_without_delay(settings: dict[str, Any]) -> None:
    """A server that is set up with a connection class of its own keeps it."""
    if settings["kernel_websocket_connection_class"] is ZMQChannelsWebsocketConnection:
        settings["kernel_websocket_connection_class"] = PromptConnection
