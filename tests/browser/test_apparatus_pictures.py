import jupyter
import pytest
from jupyter import find_ball, find_pixels, open_maze, until

import labphys as lp
from labphys.plot import html

pytestmark = pytest.mark.slow
ON_BAIZE = "r > 110 && g > r + 8 && g > b + 8"  # Pale marks on green, and no ball's.


def replay(page, server, scenario):
    return open_maze(page, server, f"Replay(lp.simulate({scenario}))")


def test_the_ball_is_seen_at_the_top_of_the_loop(page, server):
    notebook = replay(page, server, 'lp.Scenario("rubber", board=lp.boards.loop(0.1, 0.45))')

    def seen_at(row):
        setup = f"(run,) = lab.runs.values(); s = run.samples; t = s.t[{row}]"
        notebook.evaluate("lab.panel.player.seek(t / run.duration)", setup)
        page.wait_for_timeout(500)
        return find_pixels(page, "b > 190 && r < 60 && g < 140")

    start, top, foot = map(seen_at, ["0", "s.vx.idxmin()", "s.vx.idxmax()"])
    assert (foot["y"] - top["y"]) / (foot["y"] - start["y"]) == pytest.approx(0.15 / 0.45, abs=0.08)


def test_a_turntable_is_seen_to_turn_under_a_playing_ball(page, server):
    notebook = open_maze(
        page, server, 'MazeLab(lp.Scenario("rubber", "baize", board=lp.boards.turntable()))'
    )
    marks = until(lambda: find_pixels(page, ON_BAIZE))
    page.locator(".labphys-board").click()
    page.keyboard.press("Space")
    until(lambda: notebook.evaluate("lab.run.duration") > 0.3)
    assert marks["count"] > 100 and find_pixels(page, ON_BAIZE) != marks and find_ball(page)
    jupyter.expect(page.locator(".labphys-bar-name").last).to_have_text("driven")


def test_a_scene_opens_in_an_exported_page(page, tmp_path):
    run = lp.simulate(lp.Scenario(board=lp.boards.bowl()))
    path = tmp_path / "bowl.html"
    path.write_bytes(html.page("Bowl", html.figure_html(lp.plot.scene(run))))
    page.goto(path.as_uri(), timeout=jupyter.PATIENCE)
    page.locator(".gl-container canvas").first.wait_for()
    assert not page.locator(".no-webgl").count()
