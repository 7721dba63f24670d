import json
from urllib.request import urlopen

from websockets.sync.client import connect


class BarePage:
    """JupyterLab's tab in a Chromium, over the DevTools protocol alone."""

    def __init__(self, port):
        with urlopen(f"http://127.0.0.1:{port}/json") as reply:
            (tab,) = [tab for tab in json.load(reply) if "/lab" in tab["url"]]
        self._address = tab["webSocketDebuggerUrl"]

    def _send(self, method, **params):
        with connect(self._address, proxy=None) as socket:
            socket.send(json.dumps({"id": 1, "method": method, "params": params}))
            return json.loads(socket.recv(30))["result"]

    def evaluate(self, function, argument=None):
        call = f"({function})({json.dumps(argument)})"
        options = {"awaitPromise": True, "returnByValue": True}
        reply = self._send("Runtime.evaluate", expression=call, **options)
        return reply["result"]["value"]

    def minimise(self):
        window = self._send("Browser.getWindowForTarget")["windowId"]
        self._send("Browser.setWindowBounds", windowId=window, bounds={"windowState": "minimized"})
