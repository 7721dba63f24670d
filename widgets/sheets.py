"""The tables under the maze: the materials' values, and the best times."""

import html
from collections.abc import Iterable, Sequence

from labphys import provenance
from labphys.game import Game
from labphys.scenario import Scenario

from .pickers import spoken


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", cells) for cells in rows)
    # MathJax passes over this class, so a $ in a user's words stays a $.
    return f'<table class="labphys-table mathjax_ignore">{line("th", headers)}{body}</table>'


def materials_sheet(s: Scenario) -> str:
    rows = [
        (spoken(entry.part), entry.name, f"{entry.value:.4g} {entry.unit}", entry.basis, entry.source)
        for entry in provenance.entries(s)
    ]
    return table(["of", "quantity", "value", "basis", "source and notes"], rows)


def best_times_sheet(game: Game) -> str:
    if not game.best:
        return "No best time yet. Reach the goal without tuning, slow motion or the autopilot."
    rows = [
        (spoken(key.ball), key.floor, key.wall, key.board.name, f"{run.duration:.2f} s")
        for key, run in game.best.items()
    ]
    return table(["ball", "floor", "wall", "board", "best time"], rows)
