"""Keeping a student's work as files, and restoring it. tests/browser has the download."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import labphys as lp
from labphys.course import archive, attempts, autosave, notebooks

LESSON = "02-slope-race.ipynb"
STORED = Path(__file__).parent / "stored"


def edit(path, words):
    notebook = json.loads(path.read_text())
    notebook["cells"][0]["source"] = words
    path.write_text(json.dumps(notebook))


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zip_file:
        for name, data in members.items():
            zip_file.writestr(name, data)
    return file.getvalue()


def restore(data, folder, **more):
    return archive.restore(io.BytesIO(data), "work.zip", folder, **more)


@pytest.fixture
def taken_home(tmp_path):
    folder = notebooks.copy_to(tmp_path / "monday")
    edit(folder / LESSON, "Monday's work")
    return zipped({name: (folder / name).read_bytes() for name in archive.inventory(folder).files})


@pytest.fixture
def folder(tmp_path):
    return notebooks.copy_to(tmp_path / "tuesday")


def test_every_kind_of_file_is_taken_and_the_rest_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MEGABYTES", 1)
    sizes = {"a.ipynb": 9, "b.jpeg": 9, "c/d.trk": 9, "Makefile": 0, "film.mp4": 10**6, ".env": 1}
    for name, size in (sizes | {"__pycache__/e.pyc": 1}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(bytes(size))
    Path("link").symlink_to("a.ipynb")
    found, left_out = archive.inventory(tmp_path)
    assert set(found) == {"a.ipynb", "b.jpeg", "c/d.trk", "Makefile"}
    assert set(left_out) == {"film.mp4", ".env", "link"}


def test_work_is_restored_over_blank_notebooks(taken_home, folder):
    assert restore(taken_home, folder) == ([LESSON], [f"{LESSON}: restored"])
    assert "Monday's work" in (folder / LESSON).read_text()


def test_a_notebook_with_unsaved_edits_is_not_blank(taken_home, folder):
    assert restore(taken_home, folder, unsaved=[LESSON]).replaced == []
    assert ["Monday's work" in path.read_text() for path in folder.glob("*restored*")] == [True]


def test_newer_work_is_never_overwritten_even_in_the_installed_notebooks(
    taken_home, folder, monkeypatch
):
    for name in (LESSON, "06-bounces.ipynb"):
        edit(folder / name, "Tuesday's work")
    monkeypatch.setattr(
        notebooks, "shipped", lambda teacher=False: {LESSON: (folder / LESSON).read_bytes()}
    )
    restore(taken_home, folder)
    assert restore(taken_home, folder) == ([], [])
    assert all(
        "Tuesday's work" in (folder / name).read_text() for name in (LESSON, "06-bounces.ipynb")
    )
    assert ["Monday's work" in path.read_text() for path in folder.glob("*restored*")] == [True]


def test_a_zip_of_the_first_release_brings_back_its_work_and_not_its_blank_lessons(
    folder, monkeypatch
):
    lines = restore((STORED / "labphys-work-0.1.0.zip").read_bytes(), folder).lines
    assert sorted(lines) == [f"{LESSON}: restored", "runs/20270101-0900-ab12-1.labphys: restored"]
    monkeypatch.chdir(folder)
    assert [(run.outcome, len(run.samples)) for run in attempts()] == [("stopped", 241)]


@pytest.mark.parametrize("name", ["../outside.txt", "runs/../../outside.txt"])
def test_a_zip_cannot_write_outside_the_folder(name, tmp_path):
    with pytest.raises(ValueError, match="outside this folder"):
        restore(zipped({"fine.txt": "a", name: "b"}), tmp_path / "work")
    assert not list(tmp_path.rglob("*.txt"))


def test_no_damage_gives_a_raw_error(tmp_path):
    data, chance = zipped({"ü.txt": "a" * 99, "b/c.txt": "d"}), np.random.default_rng(0)
    refused = 0
    for trial in range(400):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[chance.integers(len(data), size=2)] = chance.integers(256, size=2)
        try:
            restore(damaged.tobytes(), tmp_path / str(trial))
        except lp.InputError:
            refused += 1
    assert refused > 200


def test_paused_and_finished_attempts_are_kept_once_each_with_their_results():
    game = lp.Game(lp.Scenario(board=lp.boards.plane()))
    saver = autosave.AttemptSaver(game)
    for restarts, seconds in [(False, 2), (False, 1), *11 * [(True, 0.5)], (True, 2)]:
        if restarts:
            game.restart()
        game.start()
        game.tilt_input.keys = (1, 0)
        for _ in range(int(20 * seconds)):
            game.advance(0.05)
        game.pause()
        saver.save()
    assert [run.duration for run in attempts()] == [3, *11 * [0.5], 2]
    assert all("samples/x" in zipfile.ZipFile(path).namelist() for path in Path("runs").iterdir())
    assert list(attempts()[0].samples.x) == pytest.approx(list(game.runs[0].samples.x), abs=1e-5)


def test_an_upload_never_replaces_another():
    paths = [autosave.keep_upload("../a.csv", data) for data in (b"1", b"2", b"1")]
    assert [path.relative_to(Path.cwd()).as_posix() for path in paths] == [
        "uploads/a.csv",
        "uploads/a (2).csv",
        "uploads/a.csv",
    ]
