"""What a student makes in a lab, kept as files beside the notebook to outlive the kernel."""

import os
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import checks, files
from ..checks import InputError
from ..runs.loading import load
from ..runs.run import Run

if TYPE_CHECKING:  # Most lessons have no game, and need not load it.
    from ..game.game import Game

RUNS_SETTING = "LABPHYS_RUNS"
UPLOADS = Path("uploads")


def _runs_folder() -> Path:
    return Path(os.environ.get(RUNS_SETTING) or "runs").expanduser().absolute()


@contextmanager
def keeping(what: str, folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"{what} could not be kept in {folder}: {error.strerror}.") from error


class AttemptSaver:
    """Keeps each of a game's attempts in a file of its own, with its results."""

    def __init__(self, game: "Game") -> None:
        self._game, self._folder = game, _runs_folder()
        self._files: list[Path] = []
        self._saved: dict[Path, Run] = {}

    def save(self) -> None:
        """Write what is new. An attempt keeps its file as it goes on."""
        for index, run in enumerate(self._game.runs):
            if index == len(self._files):
                stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
                name = f"{stamp}-{index + 1}-{secrets.token_hex(2)}.labphys"
                self._files.append(self._folder / name)
            if self._saved.get(path := self._files[index]) is not run:
                with keeping("This attempt", self._folder):
                    run.save(path, results="compact")
                self._saved[path] = run


class _Attempts(Sequence[Run]):
    """Runs that are opened only when they are asked for."""

    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths

    def __len__(self) -> int:
        return len(self._paths)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._paths[index]
        return list(map(load, chosen)) if isinstance(index, slice) else load(chosen)

    def __repr__(self) -> str:
        return f"<{len(self)} kept attempts>"


def attempts() -> Sequence[Run]:
    """Every kept attempt at the maze, oldest first: from any notebook here, or restored."""

    def day_time_and_number(path: Path) -> list[str]:
        parts = path.stem.split("-")
        return parts[:2] + [part.zfill(9) for part in parts[2:]]

    return _Attempts(sorted(_runs_folder().glob("*.labphys"), key=day_time_and_number))


class KeptPrediction:
    """The claims that a student has committed to for one question, one on each line of a file."""

    def __init__(self, question: str) -> None:
        self._path = Path("predictions", f"{question}.txt").absolute()

    def claims(self) -> list[str]:
        if not self._path.is_file():
            return []
        return self._path.read_text("utf-8", "replace").splitlines()

    def commit(self, claim: str) -> None:
        with keeping("Your prediction", self._path.parent):
            files.write_text(self._path, [f"{line}\n" for line in (*self.claims(), claim)])


class KeptFile:
    """The file that a student has uploaded for one purpose. Earlier ones stay beside it."""

    def __init__(self, purpose: str) -> None:
        self._folder = UPLOADS.absolute() / (re.sub(r"\W+", "-", purpose) or "file")
        # Dates would not survive a download and a restore.
        self._choice = self._folder.with_name(f"{self._folder.name}.chosen")

    @property
    def path(self) -> Path | None:
        if not self._choice.is_file():
            return None
        return self._folder / Path(self._choice.read_text("utf-8")).name

    def replace(self, name: str, data: bytes) -> None:
        files.write_text(self._choice, [keep_upload(name, data, self._folder).name])


def keep_upload(name: str, data: bytes, folder: Path = UPLOADS) -> Path:
    """Put a file in `folder`, beside any other of that name, and return where it is."""
    wanted = Path(folder, Path(name).name.lstrip(".") or "file").absolute()
    paths = map(wanted.with_stem, checks.numberings(wanted.stem))
    with keeping(name, wanted.parent):
        path = next(path for path in paths if not path.exists() or path.read_bytes() == data)
        with files.replacing(path) as file:
            file.write(data)
    return path
