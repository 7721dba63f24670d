"""Three ipycanvas layers, drawn one message a frame. All use of ipycanvas's internals is here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ipycanvas import Canvas, MultiCanvas
from ipycanvas.canvas import COMMANDS, _CanvasManager


class _Pen:
    """A canvas whose styles skip traitlets' checks, which took half of each frame's time."""

    def __init__(self, canvas: Any, manager: Any) -> None:
        canvas._canvas_manager = manager
        self.__dict__.update(canvas=canvas, _manager=manager)

    def __getattr__(self, name: str) -> Any:
        return self.__dict__.setdefault(name, getattr(self.canvas, name))

    def __setattr__(self, name: str, value: Any) -> None:
        value = value if isinstance(value, str | float | int) else f"IPY_MODEL_{value.model_id}"
        self._manager.send_command(self.canvas, [COMMANDS["set"], [Canvas.ATTRS[name], value]])


class Screen:
    """`base` holds the scenery, `marks` what the ball leaves behind, and `live` all that moves."""

    def __init__(self) -> None:
        # A manager of its own: an error in the browser stops every canvas that shares one.
        self._manager = _CanvasManager(caching=True)
        self.widget = MultiCanvas(3, width=8, height=8, _canvas_manager=self._manager)
        pens: list[Any] = [_Pen(self.widget[index], self._manager) for index in range(3)]
        self.base, self.marks, self.live = pens
        self._gradients: dict[Any, Any] = {}

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Send what is drawn inside as one message, or nothing if drawing fails."""
        manager = self._manager
        manager._current_canvas = None  # A reloaded page does not know which canvas was in use.
        try:
            yield
            manager.flush()
        finally:
            manager._commands_cache, manager._buffers_cache = [], []

    def resize(self, size: tuple[int, int]) -> None:
        """Set the canvas's size, and wipe it."""
        self.widget.width, self.widget.height = size
        for layer in (self.base, self.marks, self.live):
            self.wipe(layer)

    def wipe(self, layer: Any) -> None:
        # `clear` would blank the visible canvas before the frame is ready.
        layer.clear_rect(0, 0, self.widget.width, self.widget.height)

    def put_scenery(self, jpeg: bytes, left: int = 0, top: int = 0) -> None:
        # `put_image_data` would compress the picture again, more coarsely, on every call.
        command = COMMANDS["putImageData"]
        self._manager.send_draw_command(self.base.canvas, command, [left, top], [jpeg])

    def radial(self, *circles: float, stops: tuple[tuple[float, str], ...]) -> Any:
        """A radial gradient. Each is a widget, so it is made once."""
        if (circles, stops) not in self._gradients:
            self._gradients[circles, stops] = self.live.create_radial_gradient(
                *circles, list(stops)
            )
        return self._gradients[circles, stops]

    def close(self) -> None:
        for widget in (self._manager, *self._gradients.values()):
            widget.close()
