"""What every lab shares: clear errors, and giving its widgets back when its cell is run again."""

import html
import io
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, Generic, TypeVar

import ipywidgets as w
from IPython.core.getipython import get_ipython

from labphys import shelf
from labphys.checks import InputError
from labphys.files import in_memory
from labphys.pages import figure_html

from .chart import Chart
from .stage import LOCK
from .transfer import Download, Upload


class Panel:
    """The widgets of a lab, under `root`."""

    root: Any

    def __init__(self) -> None:
        self.notice = w.HTML().add_class("labphys-notice")
        self._busy = False

    def sync(self) -> None:
        """Make the controls show the lab's state."""

    def still(self) -> str:
        """HTML that stands in for the lab on a page without a kernel."""
        charts = [
            widget.figure for widget in widgets_within(self.root) if isinstance(widget, Chart)
        ]
        return "".join(map(figure_html, charts))

    def act(self, action: Callable[[], object]) -> None:
        """Do what a control asks. If that is refused, say why and put the control back."""
        with LOCK:
            if self._busy:  # `sync` is setting the control.
                return
            self._busy = True
            try:
                action()
                self.notice.value = ""
            except InputError as error:
                self.notice.value = f'<div role="alert">{html.escape(str(error))}</div>'
            finally:
                try:
                    self.sync()
                finally:
                    self._busy = False

    def on_change(self, control: Any, action: Callable[[Any], object]) -> Any:
        control.observe(lambda change: self.act(lambda: action(change["new"])), "value")
        return control

    def button(
        self, words: str, action: Callable[[], object], tooltip: str = "", **more: Any
    ) -> Any:
        button = w.Button(description=words, tooltip=tooltip or words, **more)
        button.on_click(lambda _: self.act(action))
        return button

    def upload(
        self, words: str, accept: str, megabytes: int, action: Callable[[BinaryIO], object]
    ) -> Upload:
        return Upload(
            words, accept, megabytes, lambda *file: self.act(lambda: action(in_memory(*file)))
        )

    def download(self, words: str, name: str, write: Callable[[BinaryIO], object]) -> Download:
        def fetch() -> None:
            write(file := io.BytesIO())
            button.offer(name, file.getvalue())

        button = Download(words, lambda: self.act(fetch))
        return button

    def refresh(self) -> None:
        """Bring the controls up to date with a change that did not come from them."""
        if self.root.comm is not None:
            self.act(lambda: None)


P = TypeVar("P", bound=Panel)
_SHOWN: dict[str, tuple[str, list["Lab[Any]"]]] = {}  # By cell: the run of it, and its labs.


class Lab(w.VBox, Generic[P]):  # type: ignore[misc]
    """Notebooks keep every output alive. So when a cell is run again, the lab that it showed keeps
    its data but closes its widgets, and makes new ones if it is ever shown again.
    """

    shows_stills = False  # For a page that will have no kernel behind it.

    def __init__(self) -> None:
        super().__init__()
        self.add_class("labphys-lab")
        self._panel: P | None = None
        _ = self.panel

    def _make_panel(self) -> P:
        raise NotImplementedError

    @property
    def panel(self) -> P:
        if self._panel is None:
            self._panel = self._make_panel()
            self._panel.refresh()
            shelf.watch(self._panel.refresh)
            self.children = [self._panel.root]
        return self._panel

    def _release(self) -> None:
        with LOCK:
            widgets = list(widgets_within(self._panel.root)) if self._panel else []
            self._panel, self.children = None, []
            for widget in widgets:
                widget.close()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if Lab.shows_stills:
            return {"text/html": self.panel.still()}
        _ = self.panel
        request = getattr(get_ipython(), "parent_header", None) or {}
        if cell := request.get("metadata", {}).get("cellId"):
            self._note_shown(cell, request["header"]["msg_id"])
        return super()._repr_mimebundle_(**options)

    def _note_shown(self, cell: str, execution: str) -> None:
        earlier, labs = _SHOWN.get(cell, ("", []))
        _SHOWN[cell] = execution, [*labs, self] if earlier == execution else [self]
        for lab in labs:
            if not any(lab in shown for _, shown in _SHOWN.values()):
                lab._release()

    def close(self) -> None:
        if self.comm is not None:
            self._release()
        super().close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def widgets_within(widget: Any) -> Iterator[Any]:
    yield widget
    for key in widget.keys:
        value = getattr(widget, key)
        for part in value if isinstance(value, list | tuple) else [value]:
            if isinstance(part, w.Widget):
                yield from widgets_within(part)


def row(*children: Any, kind: str = "row") -> Any:
    """A box that stage.css lays out by its kind."""
    return w.Box(children).add_class(f"labphys-{kind}")
