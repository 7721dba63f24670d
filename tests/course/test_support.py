import io
import json
import zipfile

import pytest

import labphys as lp
from labphys.course import Mystery, archive, diagnosis, journal, notebooks
from labphys.course.mystery import reveal
from labphys.widgets.prediction import questions

LESSON = "02-slope-race.ipynb"


def test_each_prediction_has_one_right_option():
    assert {
        sum(option.right for option in question.options) for question in questions().values()
    } == {1}


@pytest.mark.parametrize("group", [1, 2, "Team Blue"])
def test_a_mystery_ball_hides_its_values_and_can_be_identified(group):
    mystery, truth = Mystery(group), reveal(group)
    assert mystery.scenario.tuning == {} and truth != reveal(group, key="spring")
    assert mystery.coast().equals(Mystery(group).coast()) and not mystery.coast().equals(
        mystery.coast()
    )
    rolling = lp.fit(
        [mystery.slope(4), mystery.slope(25)], mystery.scenario, "slope", ["ball.k", "floor.b0"]
    )
    for fit in (rolling, lp.fit(mystery.drop(), rolling.scenario, "drop")):
        assert all(
            abs(value - truth[key]) < 4 * fit.errors[key] for key, value in fit.values.items()
        )


def test_the_self_check_names_what_is_wrong(monkeypatch, capsys):
    monkeypatch.setattr(diagnosis, "_LIBRARIES", ["no_such_library"])
    assert not diagnosis.report()
    assert "FAILED  The libraries are installed. no_such_library" in capsys.readouterr().out


def edit(path, words):
    notebook = json.loads(path.read_text())
    notebook["cells"][0]["source"] = words
    path.write_text(json.dumps(notebook))


@pytest.fixture
def taken_home(tmp_path):
    folder = notebooks.copy_to(tmp_path / "monday")
    edit(folder / LESSON, "Monday's work")
    (folder / ".secret.json").write_text("{}")
    archive.pack(
        folder, {"lap.labphys": lp.simulate(lp.Scenario(), (3, 0), 0.5)}, file := io.BytesIO()
    )
    return file.getvalue()


def test_work_is_restored_over_blank_notebooks(taken_home, tmp_path):
    folder = notebooks.copy_to(tmp_path / "tuesday")
    assert len(archive.restore(taken_home, folder)) == 2
    assert (
        "Monday's work" in (folder / LESSON).read_text() and not (folder / ".secret.json").exists()
    )
    assert [lp.load(path).duration for path in folder.glob("runs/*")] == [0.5]


def test_a_journal_keeps_paused_and_finished_attempts_once_each(tmp_path, monkeypatch):
    game = lp.Game(lp.Scenario(board=lp.boards.plane()))
    book = journal.Journal(game)

    def play(seconds):
        game.start()
        game.hand.keys = (1, 0)
        for _ in range(20 * seconds):
            game.advance(0.05)
        game.pause()
        book.write()

    monkeypatch.chdir(tmp_path)
    play(2)
    assert not list(tmp_path.iterdir())
    monkeypatch.setenv("LABPHYS_RUNS", str(tmp_path / "runs"))
    play(1)
    play(1)
    game.restart()
    play(2)
    kept = [lp.load(path) for path in sorted(tmp_path.glob("runs/*"))]
    assert [run.duration for run in kept] == [4, 2]
    assert kept[0].samples.equals(game.runs[0].samples)
    archive.pack(tmp_path, book.runs(), file := io.BytesIO())
    assert len(zipfile.ZipFile(file).namelist()) == 2
    assert archive.restore(file.getvalue(), tmp_path) == []


def test_newer_work_is_never_overwritten(taken_home, tmp_path):
    folder = notebooks.copy_to(tmp_path / "tuesday")
    for name in (LESSON, "06-bounces.ipynb"):
        edit(folder / name, "Tuesday's work")
    archive.restore(taken_home, folder)
    assert archive.restore(taken_home, folder) == []
    assert all(
        "Tuesday's work" in (folder / name).read_text() for name in (LESSON, "06-bounces.ipynb")
    )
    assert ["Monday's work" in path.read_text() for path in folder.glob("*restored*")] == [True]


@pytest.mark.parametrize("name", ["../outside.txt", "runs/../../outside.txt"])
def test_a_zip_cannot_write_outside_the_folder(name, tmp_path):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        zipped.writestr("fine.txt", "a")
        zipped.writestr(name, "b")
    with pytest.raises(ValueError, match="outside this folder"):
        archive.restore(file.getvalue(), tmp_path / "work")
    assert not list(tmp_path.rglob("*.txt"))
