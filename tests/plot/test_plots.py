import numpy as np
import pandas as pd
import pytest

import labphys as lp

PLOTS = [lp.plot.energy, lp.plot.slip, lp.plot.restitution, lp.plot.path, lp.plot.series]
TRAY = lp.Board(lp.boards.maze().size, lp.boards.maze().walls, start=lp.boards.maze().start)


def stirred(s, seconds):
    turn = np.arange(240 * seconds) / 150
    return lp.simulate(s.vary({"board": TRAY}), 25 * np.column_stack([np.cos(turn), np.sin(turn)]))


@pytest.fixture(scope="module")
def long_run():
    return stirred(lp.Scenario("rubber", wall="bumper"), 600)


@pytest.mark.parametrize("plot", PLOTS)
def test_axes_have_units_for_one_run_several_or_one_row(plot):
    runs = [stirred(lp.Scenario(ball), 2) for ball in ("steel", "cork")]
    for subject in (runs[0], runs, lp.simulate(lp.Scenario(), duration=0)):
        layout = plot(subject).layout
        assert all(axis.title.text.endswith(")") for axis in (layout.xaxis, layout.yaxis))
    assert any("cork on wood" in trace.name for trace in plot(runs).data)


@pytest.mark.parametrize("plot", PLOTS)
def test_ten_minutes_stay_under_a_megabyte(plot, long_run):
    assert len(plot(long_run).to_json()) < 1e6


def test_thinning_keeps_peaks_and_impacts(long_run):
    assert lp.plot.slip(long_run).data[0].y.max() == np.float32(long_run.samples.slip.max())
    assert lp.plot.energy(long_run).data[0].y.max() == np.float32(long_run.energy.translation.max())
    points = sum(
        len(trace.x) for trace in lp.plot.restitution(long_run).data if trace.mode == "markers"
    )
    assert points == len(long_run.impacts) > 1000


def test_impacts_lie_on_the_law_and_the_cutoff_is_marked():
    run = lp.simulate(lp.Scenario(board=lp.boards.plane()), start=lp.State((0, 0, 0.5)))
    figure = lp.plot.restitution(run)
    law, hits = figure.data
    assert np.interp(hits.x, law.x, law.y) == pytest.approx(hits.y, abs=1e-3)
    assert figure.layout.shapes[0].x1 == 0.08


def test_names_stay_text():
    run = lp.simulate(lp.Scenario(lp.Ball("<a href='x'>$1$</a>", 0.008, 0.005)), duration=0.1)
    assert lp.plot.slip(run).layout.title.text.startswith("&lt;a href='x'&gt;&#36;1&#36;")


@pytest.mark.parametrize(
    ("vary", "kind"),
    [
        ({"ball": ["steel", "cork"]}, "bar"),
        ({"ball.k": [0.4, 0.6], "floor": ["wood", "ice"]}, "scatter"),
        ({"ball": ["steel", "cork"], "floor": ["wood", "ice"]}, "heatmap"),
        ({"ball.k": [0.4, 0.6], "gravity": [1, 5, 9]}, "heatmap"),
    ],
)
def test_compare_suits_the_sweep(vary, kind):
    table = lp.sweep(lp.Scenario(board=lp.boards.plane()), vary, tilt=(5, 0), duration=1)
    figure = lp.plot.compare(table)
    assert figure.data[0].type == kind and not figure.layout.title.text
    if kind == "heatmap":
        assert np.ravel(figure.data[0].z) == pytest.approx(list(table.distance))


def test_compare_says_that_the_maze_grows():
    table = lp.sweep(lp.combinations(), tilt=lp.Autopilot())
    assert "maze grows with the ball" in lp.plot.compare(table).layout.title.text


def test_the_regime_map_follows_the_thresholds():
    cells = lp.plot.regimes(lp.Scenario().ideal()).data[0]
    needed, mu = np.tan(np.radians(cells.x)) * 2 / 7, np.array(cells.y)[:, None]
    clear = abs(needed - mu) > 1e-3
    assert (cells.z == np.where(needed == 0, 0, np.where(needed > mu, 2, 1)))[clear].all()


@pytest.mark.parametrize("subject", [[], "run", [1]])
def test_what_is_no_run_is_refused(subject):
    with pytest.raises(ValueError, match=r"[Rr]un"):
        lp.plot.energy(subject)


@pytest.mark.parametrize("count", [1, 3, 60])
@pytest.mark.parametrize("floors", [["wood"], ["wood", "baize"]], ids=len)
def test_only_a_goal_is_drawn_as_a_finishing_time(count, floors):
    boards = [
        lp.Board((1, 1), goal=lp.Goal((0.5 + n % 2 / 4, 0.5), 0.1), name=str(n))
        for n in range(2 * count)
    ]
    table = lp.sweep(lp.Scenario(), {"board": boards, "floor": floors}, duration=3.5)
    for rows, finished in ((table, count * len(floors)), (table[table.outcome != "goal"], 0)):
        figure = lp.plot.compare(rows, "time")
        drawn = np.ravel(figure.data[0].z if figure.data[0].type == "heatmap" else figure.data[0].y)
        assert list(drawn[~np.isnan(drawn)]) == finished * [3]
        assert "missed the goal" in figure.layout.title.text


def test_things_that_share_a_name_stay_apart():
    balls = [lp.Ball("marble", 0.01, 0.01, k=k) for k in (0.4, 1)]
    plane = lp.Scenario(board=lp.boards.plane())
    varied = lp.sweep(plane, {"ball": balls}, (9, 0), 1)
    listed = lp.sweep([plane.vary({"ball": ball}) for ball in balls], tilt=(9, 0), duration=1)
    assert list(varied.ball) == list(listed.ball) == ["marble", "marble (2)"]
    trays = lp.sweep(plane, {"board": [lp.Board((1, 1)), lp.Board((2, 2))]}, (9, 0), 2)
    assert len(set(lp.plot.compare(trays).data[0].x)) == 2
    joined = lp.plot.compare(pd.concat([varied, listed]), "distance").data[0]
    assert sorted(np.ravel(joined.z)) == pytest.approx(sorted(2 * list(varied.distance)))


def test_each_path_lies_over_its_own_board():
    boards = lp.boards.easy_maze(), lp.boards.hard_maze()
    figure = lp.plot.path([lp.simulate(lp.Scenario(board=board), duration=0.1) for board in boards])
    axes = {(trace.name, trace.xaxis): trace for trace in figure.data}
    for board, axis in zip(boards, ("x", "x2"), strict=True):
        assert np.isnan(axes["holes", axis].x).sum() == len(board.holes)
        assert (f"steel on wood, {board.name}", axis) in axes
