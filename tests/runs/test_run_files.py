import copy
import io
import json
import os
import pickle
import threading
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import labphys as lp
from labphys.runs import migrations, run_file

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


def test_format_1_gains_the_split_of_each_impacts_loss():
    run = lp.load(STORED / "format-1-oblique.labphys")
    parts = run.impacts[["loss_normal", "loss_friction"]]
    assert (parts > 0).all(axis=None)
    assert parts.sum(axis=None) == pytest.approx(run.energy.loss_impact.iloc[-1], rel=1e-9)


@pytest.mark.parametrize("name", ["format-1", "format-1-oblique"])
def test_format_1_gains_the_acceleration_and_the_work_of_moving_floors(name):
    run = lp.load(STORED / f"{name}.labphys")
    now = run.replay()
    assert list(run.samples) == list(now.samples) and list(run.energy) == list(now.energy)
    found, expected = (each.samples[["ax", "ay", "az"]].to_numpy() for each in (run, now))
    assert found == pytest.approx(expected, abs=1e-6) and abs(found).max() > 9
    assert set(run.energy.drive_work) == {0}


def test_format_1_gains_the_acceleration_that_sand_and_walls_give():
    run = lp.simulate(lp.Scenario(floor="sand", board=lp.boards.single_wall()), (20, 15), 0.5)
    tables = {table: run.columns(table) for table in ("samples", "energy", "impacts")}
    found = migrations.tables_of_format_1(tables, run.scenario)["samples"]
    assert np.median(abs(found["ay"] / run.samples.ay - 1)) < 0.01


def test_a_stock_value_that_has_changed_since_does_not_make_a_run_tuned():
    run = lp.load(STORED / "format-1-oblique.labphys")
    assert run.scenario.floor.e == 0.85 != lp.Scenario("table_tennis").floor.e
    assert not run.tuned and not lp.load(saved(run)).tuned
    assert lp.load(STORED / "format-1-tilts.labphys").scenario.tuning == {"floor.e": 0.3}


def test_files_of_format_2_keep_opening():
    exact, compact = (lp.load(STORED / f"format-2{kind}.labphys") for kind in ("", "-compact"))
    assert exact.impacts.t[0] == pytest.approx((2 * 0.05 / 9.81) ** 0.5, rel=1e-3)
    assert exact.scenario.tuning == compact.scenario.tuning == {"floor.e": 0.3}
    assert list(compact.samples.z) == pytest.approx(list(exact.samples.z), abs=1e-7)


def test_compact_results_are_right_to_a_millionth_and_far_smaller():
    run = lp.simulate(lp.Scenario("rubber"), lp.Autopilot())
    run.save(file := io.BytesIO(), "compact")
    kept = lp.load(file.getvalue())
    assert 3 * len(file.getvalue()) < len(saved(run))
    for table in ("samples", "energy"):
        exact, rounded = (getattr(each, table).select_dtypes("number") for each in (run, kept))
        assert ((exact - rounded).abs() <= 1e-6 * exact.abs().max()).all(axis=None)
    assert kept.samples[["t", "regime"]].equals(run.samples[["t", "regime"]])
    assert kept.replay().samples.equals(run.samples)


def test_tilts_alone_keep_their_outcome_and_say_if_the_replay_ends_otherwise():
    lp.simulate(lp.Scenario(), lp.Autopilot()).save(file := io.BytesIO(), results=False)
    assert lp.load(file.getvalue()).note == ""
    steeper = rewritten(file.getvalue(), "tilts", lambda old: (3 * np.frombuffer(old)).tobytes())
    with pytest.warns(UserWarning, match="as goal after .* which gives (hole|timeout)"):
        run = lp.load(steeper)
    with pytest.warns(UserWarning, match="as goal after"):
        assert lp.load(saved(run)).samples.equals(run.samples)
    assert run.outcome == "goal" and run.note in repr(run)


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))]
)
def test_a_copy_replays_as_the_run_does(run, copied):
    twin = copied(run)
    assert twin.replay().samples.equals(run.samples)
    assert lp.simulate(twin.scenario, copied(run.tilts), start=twin.start).samples.equals(
        run.samples
    )


def test_a_read_only_file_and_a_pipe_stay_what_they_are(run):
    Path("lap").write_text("mine")
    Path("lap").chmod(0o444)
    with pytest.raises(ValueError, match="read-only"):
        run.save("lap")
    os.mkfifo("pipe")
    heard = []
    listener = threading.Thread(target=lambda: heard.append(Path("pipe").read_text()), daemon=True)
    listener.start()
    run.to_csv("pipe")
    listener.join(10)
    run.to_csv(text := io.StringIO())
    assert (
        heard == [text.getvalue()] and Path("pipe").is_fifo() and Path("lap").read_text() == "mine"
    )
    with pytest.raises(ValueError, match="'wb'"):
        run.save(io.StringIO())


def test_no_damage_gives_a_raw_error():
    data, chance = saved(lp.simulate(lp.Scenario(), duration=0)), np.random.default_rng(0)
    refused = 0
    for _ in range(300):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[chance.integers(len(data), size=3)] = chance.integers(256, size=3)
        try:
            lp.load(damaged.tobytes())
        except lp.InputError:
            refused += 1
    assert refused > 200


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
        (header(format=3), "Upgrade labphys"),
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
