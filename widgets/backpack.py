"""Taking work home from a server that keeps nothing, and bringing it back."""

from pathlib import Path
from typing import BinaryIO

import ipywidgets as w

from labphys.course import archive, journal
from labphys.pages import table_html

from .lab import Lab, Panel, row


class BackpackPanel(Panel):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder, self._report = folder, w.HTML()
        download = self.download("Download my work", "labphys-work.zip", self._pack)
        download.needs_saved_files = True
        upload = self.upload("Restore my work", ".zip", archive.MEGABYTES, self._restore)
        self.root = w.VBox([row(download, upload), self.notice, self._report])

    def _pack(self, file: BinaryIO) -> None:
        archive.pack(self._folder, journal.played(), file)

    def _restore(self, file: BinaryIO) -> None:
        lines = archive.restore(file, self._folder) or ["Everything in the file is here already."]
        heading = "If one of these is open, use File > Reload Notebook from Disk."
        self._report.value = table_html([heading], [[line] for line in lines])


class Backpack(Lab[BackpackPanel]):
    """Downloads this folder's notebooks and data, with the runs played in this notebook."""

    def __init__(self) -> None:
        self._folder = Path.cwd()
        super().__init__()

    def _make_panel(self) -> BackpackPanel:
        return BackpackPanel(self._folder)
