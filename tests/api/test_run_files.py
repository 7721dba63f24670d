import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import labphys as lp
from labphys import run_file

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def run():
    s = lp.Scenario("billiard", "sand", "bumper").vary({"wall.e": 0.7, "gravity": 9.8})
    return lp.simulate(s, (20, -15), 2.003, lp.State(velocity=(0.3, 0), spin="rolling"), substeps=5)


def saved(run):
    run.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(data, member, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize("results", [True, False])
def test_a_run_comes_back_whole_and_replays(run, tmp_path, results):
    run.save(tmp_path / "lap.labphys", results)
    assert ("samples/x" in zipfile.ZipFile(tmp_path / "lap.labphys").namelist()) == results
    loaded = lp.load(tmp_path / "lap.labphys")
    again = lp.simulate(loaded.scenario, loaded.tilts, start=loaded.start)
    assert (loaded.scenario, loaded.start) == (run.scenario, run.start)
    assert (loaded.outcome, loaded.substeps) == ("timeout", 5)
    assert len(run.impacts)
    for table in ("samples", "energy", "impacts"):
        assert getattr(run, table).equals(getattr(loaded, table))
        assert getattr(run, table).equals(getattr(again, table))


def test_a_loaded_run_shows_its_stored_results(run):
    data = rewritten(saved(run), "samples/x", lambda old: np.full(len(old) // 8, 7.0).tobytes())
    assert set(lp.load(data).samples.x) == {7}


def test_files_of_format_1_keep_opening():
    run = lp.load(STORED / "format-1.labphys")
    assert (run.scenario.ball.name, run.scenario.floor.e) == ("marble", 0.72)
    assert (run.duration, len(run.samples)) == (0.2, 49)
    assert run.impacts.t[0] == pytest.approx((2 * 0.05 / 9.81) ** 0.5, rel=1e-3)
    assert lp.load_board(STORED / "format-1-board.json") == run.scenario.board
    assert lp.load_ball(STORED / "format-1-ball.json") == run.scenario.ball


def test_a_failed_save_leaves_the_earlier_file(run, tmp_path, monkeypatch):
    path = tmp_path / "lap.labphys"
    path.write_bytes(b"earlier")

    def fill_the_disk(file, *_):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(run_file, "write", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        run.save(path)
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [
        ("lap.labphys", b"earlier")
    ]


def header(**changes):
    return lambda data: rewritten(
        data, "run.json", lambda old: json.dumps(json.loads(old) | changes)
    )


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:9000] + bytes(50) + data[9050:], "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: rewritten(data, "energy/residual", lambda old: old[:-8]), "wrong length"),
        (
            lambda data: rewritten(data, "samples/regime", lambda old: b"\x09" * len(old)),
            "impossible",
        ),
        (header(format=2), "Upgrade labphys"),
        (header(ticks=10**12), "ticks"),
    ],
)
def test_damaged_and_newer_files(run, damage, words):
    with pytest.raises(ValueError, match=words):
        lp.load(damage(saved(run)))


def number_or_word(cell):
    return cell if cell.isalpha() else float(cell)


def test_csv_has_units_and_every_digit(run, tmp_path):
    run.to_csv(tmp_path / "lap.csv")
    table = pd.read_csv(tmp_path / "lap.csv", dtype=str).map(number_or_word)
    assert {"t (s)", "wz (rad/s)", "normal_force (N)", "loss_sand (J)", "regime"} <= set(table)
    assert (
        list(table["x (m)"]) == list(run.samples.x) == list(lp.read_track(tmp_path / "lap.csv").x)
    )


def test_a_missing_folder_or_file_is_named(run, tmp_path):
    with pytest.raises(ValueError, match="folder does not exist"):
        run.save(tmp_path / "nowhere/lap.labphys")
    with pytest.raises(ValueError, match="Cannot open"):
        lp.load(tmp_path / "lap.labphys")
