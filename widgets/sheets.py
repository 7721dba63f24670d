"""The tables under the maze: the materials' values, and the best times."""

from labphys import provenance
from labphys.game import Game
from labphys.pages import table_html
from labphys.scenario import Scenario

from .pickers import spoken


def materials_sheet(s: Scenario) -> str:
    return table_html(provenance.HEADERS, provenance.rows(s))


def best_times_sheet(game: Game) -> str:
    if not game.best:
        return "No best time yet. Reach the goal without tuning, slow motion or the autopilot."
    rows = [
        (spoken(key.ball.name), key.floor, key.wall, key.board.name, f"{run.duration:.2f} s")
        for key, run in game.best.items()
    ]
    return table_html(["ball", "floor", "wall", "board", "best time"], rows)
