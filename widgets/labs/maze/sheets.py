"""The tables under the maze: the materials' values, and the best times."""

from labphys.game.game import Game
from labphys.plot.html import table_html
from labphys.simulation import provenance
from labphys.simulation.scenario import Scenario

from ...controls.pickers import spoken


def materials_sheet(s: Scenario) -> str:
    return table_html(provenance.HEADERS, provenance.rows(s))


def best_times_sheet(game: Game) -> str:
    if not game.best:
        return "No best time yet. Reach the goal without tuning, slow motion or the autopilot."
    rows = [
        (
            spoken(key.ball.name),
            run.scenario.floor.name,
            run.scenario.wall.name,
            key.board.name,
            f"{run.duration:.2f} s",
        )
        for key, run in game.best.items()
    ]
    return table_html(["ball", "floor", "wall", "board", "best time"], rows)
