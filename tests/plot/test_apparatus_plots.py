import numpy as np
import pytest

import labphys as lp
from labphys.cli.main import main
from labphys.plot.viewpoint import best_view

FROM_ABOVE = {"funnel", "turntable", "galton"}


def shown(board, ball="steel", **how):
    return lp.simulate(lp.Scenario(ball, board=board), **how)


def points(figure, name, axes="xy"):
    found = np.concatenate(
        [np.column_stack([t[a] for a in axes]) for t in figure.data if t.name == name]
    )
    return found[np.isfinite(found).all(axis=1)]


@pytest.mark.parametrize("make", lp.boards.apparatus.ALL)
def test_auto_picks_the_view_that_shows_the_motion(make):
    assert best_view([shown(make())]) == ("top" if make.__name__ in FROM_ABOVE else "side")


def test_an_orbit_in_a_bowl_and_a_ball_at_rest_on_a_turntable_are_seen_from_above():
    orbit = shown(lp.boards.bowl(), start=lp.State(velocity=(0, 0.7), spin="rolling"))
    still = shown(lp.boards.turntable(), start=lp.State(spin="rolling"), duration=0.1)
    assert best_view([orbit]) == best_view([still]) == "top"


def test_a_bare_board_has_each_shape_where_it_is():
    shapes = [
        lp.Fence(lp.Curve.arc((0.5, 0.5), 0.3, 0, 90), thickness=0.02),
        lp.Turntable((0.2, 0.3), 0.1, 5, "ice"),
        lp.Extruded(lp.Curve([(0.1, 0), (0.2, 0.1)]), x=(0.6, 0.9)),
    ]
    figure = lp.plot.path(lp.Board((1, 1), shapes=shapes))
    fence = points(figure, "walls")
    assert [shapes[0].curve.distance_to(p) for p in fence] == pytest.approx(
        [0.01] * len(fence), abs=1e-4
    )
    assert np.hypot(*(points(figure, "floors") - (0.2, 0.3)).T) == pytest.approx(0.1, abs=1e-6)
    sheet = points(figure, "surfaces")
    assert [*sheet.min(axis=0), *sheet.max(axis=0)] == pytest.approx([0.6, 0.1, 0.9, 0.2])
    tail, tip = points(figure, "motion")[:2] - (0.2, 0.3)
    assert tail[0] * tip[1] - tail[1] * tip[0] > 0  # Anticlockwise.


def test_from_the_side_the_path_keeps_one_radius_from_the_bowl():
    figure = lp.plot.path(shown(lp.boards.bowl(0.2), duration=1), "side")
    cut = points(figure, "surfaces")
    assert np.hypot(*(cut[cut[:, 1] > 0] - (0.25, 0.2)).T) == pytest.approx(0.2, abs=3e-4)
    assert np.hypot(*(points(figure, "steel on wood") - (0.25, 0.2)).T) == pytest.approx(
        0.1925, abs=1e-5
    )


def test_a_scene_is_to_true_scale_and_holds_the_apparatus_and_the_path():
    run = shown(lp.boards.sphere_top(0.15))
    figure = lp.plot.scene(run)
    assert np.linalg.norm(
        points(figure, "sheet", "xyz") - (*run.scenario.board.shapes[0].center, 0), axis=1
    ) == pytest.approx(0.15, abs=1e-6)
    assert points(figure, "steel on wood", "xyz")[:, 2].max() == pytest.approx(run.samples.z.max())
    scene = figure.layout.scene
    scales = [scene.aspectratio[key] / np.ptp(scene[f"{key}axis"].range) for key in "xyz"]
    assert scales == pytest.approx([scales[0]] * 3)


@pytest.mark.parametrize("make", lp.boards.READY_MADE.values())
def test_every_board_can_be_plotted_alone_or_with_a_run(make):
    for subject in (make(), shown(make(), duration=0.1)):
        figures = lp.plot.path(subject), lp.plot.path(subject, "side"), lp.plot.scene(subject)
        assert all(figure.data and len(figure.to_json()) < 1e6 for figure in figures)


def test_the_work_of_a_moving_floor_is_a_line_of_its_own_and_no_loss():
    run = shown(lp.boards.tablecloth())
    for runs, mass in ((run, 1), ([run, run], run.scenario.ball.mass)):
        line = next(t for t in lp.plot.energy(runs).data if "moving floors" in t.name)
        assert line.y.max() == pytest.approx(run.energy.drive_work.max() / mass)
    assert not any("moving" in t.name for t in lp.plot.energy(shown(lp.boards.ramp())).data)


@pytest.mark.parametrize(("board", "in_space"), [("loop", True), ("turntable", False)])
def test_the_shells_report_suits_the_apparatus(board, in_space, tmp_path):
    main(["run", "--board", board, "--out", str(tmp_path / "run")])
    body = (tmp_path / "run.html").read_text().split("<body>")[-1]
    assert ("mesh3d" in body) == ('"z (m)"' in body) == in_space
