"""A game's attempts as small files, so that they outlive its kernel."""

import os
import secrets
import time
from pathlib import Path
from weakref import WeakSet

from ..game import Game
from ..run import Run

FOLDER_SETTING = "LABPHYS_RUNS"
_BRIEFEST = 1.0  # s. Dragging a tuning slider ends dozens of attempts a second.
_JOURNALS: WeakSet["Journal"] = WeakSet()


class Journal:
    def __init__(self, game: Game) -> None:
        self._game, self._name = game, f"{time.strftime('%Y%m%d-%H%M')}-{secrets.token_hex(2)}"
        self._written: dict[str, Run] = {}
        _JOURNALS.add(self)

    def runs(self) -> dict[str, Run]:
        """By file name. An attempt keeps its name as it goes on."""
        numbered = enumerate(self._game.runs, 1)
        return {
            f"{self._name}-{n}.labphys": run for n, run in numbered if run.duration >= _BRIEFEST
        }

    def write(self) -> None:
        """Save what is new, if the environment names a folder for it."""
        if not (folder := os.environ.get(FOLDER_SETTING)):
            return
        for name, run in self.runs().items():
            if self._written.get(name) is not run:
                Path(folder).mkdir(parents=True, exist_ok=True)
                run.save(Path(folder, name), results=False)
                self._written[name] = run


def played() -> dict[str, Run]:
    """The attempts of every game in this kernel."""
    return {name: run for journal in list(_JOURNALS) for name, run in journal.runs().items()}
