"""Where one lab's work is kept.

measurements/NAME/ has the settings, the marked track and one picture, and goes in a student's
download. A film does not: it is under .labphys/, which a download passes over.
"""

import hashlib
import re
import shutil
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from labphys import checks, files
from labphys.checks import InputError
from labphys.course.autosave import keep_upload, keeping
from labphys.measurement.reading.video import Trace

from .recordings import Footage, Recording, Search, Still, opened
from .settings import Settings

_FORMAT = 1
_SMALL = 20  # MB. A table or a sound up to this size goes in the download.
_TRACED = [each.name for each in fields(Trace) if each.name != "film"]
_HEADINGS = {"t": "t (s)", "x": "x (m)", "y": "y (m)", "z": "z (m)", "angle": "angle (rad)"}


def file_name(name: str) -> str:
    """A user's words, as the name of a file in one folder."""
    safe = re.sub(r'[\0-\37/\\:*?"<>|]', "-", name).strip(". ")
    return safe.encode()[-150:].decode(errors="ignore").lstrip(". ") or "file"


class Folder:
    def __init__(self, name: str) -> None:
        self.home = Path.cwd()
        self.path = self.home / "measurements" / file_name(name)
        self.films = self.home / ".labphys" / "films" / file_name(name)
        self._settings, self._trace = self.path / "settings.json", self.path / "trace.npz"
        self._kept_trace: Trace | None = None

    def version(self) -> bytes:
        return self._settings.read_bytes() if self._settings.is_file() else b""

    def save(self, settings: Settings, given: str) -> None:
        """`given` stands for the lab's arguments."""
        with keeping("Your work", self.path):
            entries = {"format": _FORMAT, "given": given, **files.document(settings)}
            files.write_json(self._settings, entries)

    def load(self) -> tuple[Settings, str] | None:
        if not self._settings.is_file():
            return None
        name = str(self._settings.relative_to(self.home))
        document = files.parse_json(files.read_bytes(self._settings, _SMALL), name)
        files.check_format(document, _FORMAT, name)
        given = str(document.pop("given", "")) if isinstance(document, dict) else ""
        return checks.from_document(Settings, document, name), given

    def take(self, name: str, draft: Path) -> tuple[str, Recording]:
        """Move an upload to its place, if it can be opened. The same file gets the same place."""
        with keeping(name, self.films), draft.open("rb") as file:
            digest = hashlib.sha256(file.read(10**6) + str(draft.stat().st_size).encode())
            place = self.films / digest.hexdigest()[:8] / file_name(name)
            place.parent.mkdir(exist_ok=True)
        draft.replace(place)
        try:
            recording = opened(lambda: place)
            if recording.kind == "table":
                files.read_bytes(place, _SMALL)
        except InputError:
            shutil.rmtree(place.parent)
            raise
        if recording.kind == "film" or place.stat().st_size > _SMALL * 10**6:
            return place.relative_to(self.home).as_posix(), recording
        kept = keep_upload(place.name, place.read_bytes(), self.path / "uploads")
        shutil.rmtree(place.parent)
        return kept.relative_to(self.home).as_posix(), opened(lambda: kept)

    def drop_films_but(self, *wanted: str) -> None:
        folders = {(self.home / each).parent for each in wanted}
        for folder in self.films.glob("*/"):
            if folder.is_dir() and folder not in folders:
                shutil.rmtree(folder, ignore_errors=True)

    def reopen(self, file: str) -> Recording:
        path = self.home / file
        if path.is_file():
            return opened(lambda: path)
        if still := self._stored(file):
            return Footage(still[0], lambda: path)
        raise InputError(f"{path.name} is not on this server. Upload it again.")

    def keep_table(self, file: str, table: pd.DataFrame) -> None:
        """The track as it is fitted, for `lp.read_track`. Each recording's stays."""
        name = Path(file_name(Path(file).name)).stem
        if (self.home / file).is_relative_to(self.films):  # A phone may give two films one name.
            name += f" {Path(file).parent.name[:4]}"
        with keeping("Your track", self.path):
            text = table.rename(columns=_HEADINGS).to_csv(index=False, float_format="%.9g")
            files.write_text(self.path / f"{name} (marked).csv", [text])

    def keep_trace(self, identity: str, footage: Footage) -> None:
        if not (latest := footage.latest) or latest[1] is self._kept_trace:
            return
        search, trace = latest
        still = footage.still(int(trace.frames[len(trace.frames) // 2]))
        arrays = {f"trace_{key}": getattr(trace, key) for key in _TRACED}
        arrays |= vars(still) | {"jpeg": np.frombuffer(still.jpeg, np.uint8)}
        arrays |= {"identity": identity, "hint": search.hint or (), "searched": search[1:]}
        with keeping("Your track", self.path), files.replacing(self._trace) as file:
            np.savez_compressed(file, **arrays)
        self._kept_trace = trace

    def recall_trace(self, identity: str, footage: Footage) -> None:
        if stored := self._stored(identity):
            _, search, parts = stored
            footage.traces[search] = self._kept_trace = Trace(footage.film, **parts)

    def _stored(self, identity: str) -> tuple[Still, Search, dict[str, Any]] | None:
        """None if the file is missing or damaged, or is of another film: tracking mends that."""
        try:
            with np.load(self._trace) as file:
                kept = {k: v.item() if v.ndim == 0 else v for k, v in file.items()}
            kept |= {"jpeg": kept["jpeg"].tobytes(), "size": tuple(kept["size"].tolist())}
            parts = {key: kept[f"trace_{key}"] for key in _TRACED}
            parts["doubts"] = tuple(parts["doubts"].tolist())
            search = Search(tuple(kept["hint"].tolist()) or None, *kept["searched"].tolist())
            still = Still(*(kept[each.name] for each in fields(Still)))
            return (still, search, parts) if kept["identity"] == identity else None
        except files.ZIP_ERRORS:
            return None
