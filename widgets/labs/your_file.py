"""A place for one of a student's own files."""

import html
from pathlib import Path

import ipywidgets as w

from labphys import checks
from labphys.course.autosave import KeptFile

from ..shell.lab import Lab, Panel, row
from ..shell.transfer import Upload

_MEGABYTES = 200


class YourFilePanel(Panel):
    def __init__(self, what: str, kept: KeptFile) -> None:
        super().__init__()
        self._kept, self._status = kept, w.HTML()

        def receive(name: str, data: bytes) -> str:
            return self.try_to(lambda: kept.replace(name, data))

        self.root = row(Upload(f"Upload your {what}", "", _MEGABYTES, receive), self._status)

    def sync(self) -> None:
        path = self._kept.path
        words = f"Using {path.name}. Run the cells below again." if path else "No file yet."
        self._status.value = f'<span class="mathjax_ignore">{html.escape(words)}</span>'


class YourFile(Lab[YourFilePanel]):
    """A button that uploads a file, and keeps it under uploads/. `what` names its purpose."""

    def __init__(self, what: str) -> None:
        self._what = checks.instance("what", what, str, '"drop"')
        self._kept = KeptFile(what)
        super().__init__()

    def _make_panel(self) -> YourFilePanel:
        return YourFilePanel(self._what, self._kept)

    @property
    def path(self) -> Path | None:
        """The latest file for this purpose, also from before a restart. None if there is none."""
        return self._kept.path
