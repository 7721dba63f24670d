import json
import re

import pandas as pd
import pytest

import labphys as lp
from labphys.cli.main import main


def test_run_writes_a_table_a_run_and_a_report(tmp_path):
    job = "--board plane --without air rolling --set ball.k=1 --tilt -30 0 --duration 2"
    main(f"run {job}".split())
    assert pd.read_csv("run.csv")["vx (m/s)"].iloc[-1] == pytest.approx(-9.81 / 2)
    assert lp.load("run.labphys").scenario.ball.k == 1
    report = (tmp_path / "run.html").read_text()
    assert report.count('class="plotly-graph-div"') == 4
    assert not re.search(r"<(script|link)[^>]* (src|href)=", report.split("</script><body>")[1])


def test_sweep_keeps_settings_across_materials_and_names_as_text(tmp_path):
    (tmp_path / "ball.json").write_text(
        json.dumps({"name": "=1+<b>1", "radius": 0.01, "mass": 0.01})
    )
    job = "--board plane --without air rolling --tilt 30 0 --duration 1"
    main(f"sweep {job} --vary ball=ball.json,rubber --vary gravity=7:14:2".split())
    table = pd.read_csv("sweep.csv")
    assert list(table.ball) == 2 * ["'=1+<b>1"] + 2 * ["rubber"]
    assert list(table["final_speed (m/s)"]) == pytest.approx(2 * [2.5, 5])
    assert "1+<b>" not in (tmp_path / "sweep.html").read_text()


def test_a_setting_holds_for_every_floor_even_if_it_is_the_first_floors_own():
    wood = lp.Scenario().floor
    friction = f"--set floor.mu_s={wood.mu_s} --set floor.mu_k={wood.mu_k}"
    job = "--board plane --without air rolling --tilt 30 0 --duration 1"
    main(f"sweep {job} {friction} --vary floor=wood,ice".split())
    speeds = pd.read_csv("sweep.csv")["final_speed (m/s)"]
    assert list(speeds) == pytest.approx(2 * [5 / 7 * 9.81 / 2])


def test_a_sweep_varies_the_tilt_and_checks_settings_together_with_the_grid():
    job = "--board plane --without air rolling --duration 1 --set floor.mu_k=0.5"
    main(f"sweep {job} --vary floor.mu_s=0.6 --vary tilt_y=0,-30".split())
    table = pd.read_csv("sweep.csv")
    assert list(table["tilt_y (deg)"]) == [0, -30]
    assert list(table["final_speed (m/s)"]) == pytest.approx([0, 5 / 7 * 9.81 / 2])


def test_nothing_is_overwritten_unasked(tmp_path):
    (tmp_path / "run.html").write_text("mine")
    with pytest.raises(SystemExit, match="--force"):
        main(["run"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_in_the_home_folder_is_not_overwritten_either(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "lap.csv").write_text("mine")
    with pytest.raises(SystemExit, match="--force"):
        main(["run", "--out=~/lap"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("sweep --out nodir/x --vary ball=stel", "folder does not exist"),
        ("run --ball stel", "steel"),
        ("run --set floor.e", "NAME=VALUE"),
        ("sweep --vary floor.e=a,b", "a number"),
        ("sweep --vary ball=cork --vary ball=steel", "twice"),
        ("sweep --vary tilt=1,2", "tilt_x"),
        ("sweep --autopilot --vary tilt_x=1,2", "autopilot"),
    ],
)
def test_mistakes_get_one_line(arguments, words):
    with pytest.raises(SystemExit, match=words):
        main(arguments.split())


def test_copying_the_course_keeps_edits_and_leaves_out_the_solutions(tmp_path):
    main(["copy", "--folder", "mine"])
    lesson = tmp_path / "mine/02-slope-race.ipynb"
    lesson.write_text("edited")
    main(["copy", "--folder", "mine"])
    assert lesson.read_text() == "edited" and not (tmp_path / "mine/teacher").exists()
    main(["copy", "--folder", "mine", "--teacher"])
    assert (tmp_path / "mine/teacher/solutions.ipynb").exists()
