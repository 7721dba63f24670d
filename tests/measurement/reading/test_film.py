"""A film's times and pictures, however it is stored."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from studio import encoded, looped

import labphys as lp
from labphys.measurement.reading.video import Film

TIMES = np.arange(40) / 30
HEVC = {"codec": "libx265", "pixels": "yuv420p10le", "kind": "mov"}
HDR = {"colorspace": "bt2020nc", "color_primaries": "bt2020", "color_trc": "arib-std-b67"}


def card(number, width=96, height=64):
    """Red at the top left, blue below it, and two greys that tell its number."""
    picture = np.full((height, width, 3), 30 + 30 * (number % 7), np.uint8)
    picture[32:] = 30 + 30 * (number // 7)
    picture[:16, :32], picture[-16:, :32] = (220, 30, 30), (30, 30, 220)
    return picture


def cards(stamps=TIMES, **form):
    return encoded(map(card, range(len(stamps))), stamps, **form)


def streamed():
    """With its index at the front, so that it opens even if its end is missing."""
    return Path(cards(layout="faststart", file="streamed.mp4")).read_bytes()


def number_of(picture):
    ones, sevens = (round(picture[row, 70].mean() / 30) - 1 for row in (12, 52))
    return 7 * sevens + ones


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"turns": 1},
        {"turns": 2, "kind": "mov"},
        {"turns": 3, **HEVC},
        {"mirrored": True},
        {"turns": 1, "mirrored": True},
        {"aspect": Fraction(4, 3)},
        {"aspect": Fraction(4, 3), "turns": 1},
        {"pixels": "yuv420p10le"},
        {"kind": "matroska"},
        {"kind": "avi", "codec": "mjpeg", "pixels": "yuvj420p", "options": {"qmax": "2"}},
        {"options": {"g": "12", "x264-params": "open-gop=1:scenecut=0:b-adapt=0"}},
        {"options": {"g": "12"}, **HEVC},
    ],
    ids=str,
)
def test_every_frame_is_found_upright_at_its_time(form):
    film = Film(cards(**form))
    assert film.size == (96, 64)
    assert film.times == pytest.approx(TIMES, abs=1e-3)
    order = [39, 0, 23, 24, 11, 12, 35, 35]
    assert [number_of(picture) for picture in film.pictures(order)] == order
    picture = film.picture(13)
    assert picture[[6, -6], 24] == pytest.approx(card(13)[[6, -6], 24].astype(float), abs=12)
    assert film.picture(13, 48).shape == (32, 48, 3)


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"turns": 1},
        {"turns": 2, "mirrored": True},
        {"turns": 3, "options": HDR, **HEVC},
        {"options": {"colorspace": "bt709", "color_range": "pc"}},
        {"pixels": "yuv444p"},
    ],
    ids=str,
)
@pytest.mark.parametrize("longest", [None, 131])
def test_a_cutting_is_that_part_of_the_whole_picture(form, longest):
    speckles = np.random.default_rng(1).integers(0, 256, (6, 70, 150, 3), np.uint8)
    frame = next(Film(encoded(speckles, TIMES[:6], **form)).frames([1], longest))
    whole = frame.whole().astype(float)
    for box in np.s_[:, :], np.s_[33:65, 31:97], np.s_[59:90, 120:400], np.s_[80:90, 5:9]:
        assert frame[box] == pytest.approx(whole[box], abs=0)


def test_times_are_the_frames_own():
    stamps = np.cumsum([0, *[1 / 60] * 20, 3 / 60, *[1 / 24] * 8])
    film = Film(cards(stamps))
    assert film.times == pytest.approx(stamps, abs=1e-4)
    assert film.rate == pytest.approx(60)


def test_frames_that_an_edit_list_hides_are_absent():
    film = Film(cards(TIMES - 7 / 30))
    assert film.times == pytest.approx(TIMES[:-7], abs=1e-4)
    assert [number_of(film.picture(frame)) for frame in (0, 32)] == [7, 39]


@pytest.mark.parametrize(
    ("noted", "played", "unit"),
    [("240.000000", 30, 1 / 8), ("120", 120, 1), ("60", 30, 1), ("fast", 30, 1), ("nan", 30, 1)],
)
def test_slow_motion_is_known_from_androids_note(noted, played, unit):
    film = Film(cards(np.arange(8) / played, notes={"com.android.capture.fps": noted}))
    assert film.time_unit == pytest.approx(unit)


def test_a_path_an_open_file_and_an_upload(tmp_path):
    (path := tmp_path / "one.MOV").write_bytes(data := cards())
    with path.open("rb") as file:
        films = [Film(each) for each in (str(path), file, {"name": "one.MOV", "content": data})]
    assert {(film.name, number_of(film.picture(31))) for film in films} == {("one.MOV", 31)}


def overwritten(data):
    return data[:-400] + bytes(200) + data[-200:]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b"", "is damaged"),
        (lambda: b"t,x,y\n0,1,2\n", "lp.read_track"),
        (lambda: cards()[:1500], "is damaged"),
        (lambda: streamed()[:-300], "is damaged"),
        (lambda: overwritten(streamed()), "is damaged"),
        (lambda: cards(np.array([0, 300, 601]) + 0.0, kind="matroska"), "10 minutes"),
        (lambda: looped(cards(), 604), "10 minutes"),
        (lambda: encoded([card(0, 4400, 3000)] * 2, TIMES[:2], options={"preset": "0"}), "4K"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_used_says_why(make, words):
    with pytest.raises(lp.InputError, match=words):
        film = Film(make())
        list(film.pictures(range(len(film))))


def test_a_large_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "large.mp4").open("wb") as file:
        file.write(cards())
        file.truncate(500 * 10**6 + 1)
    with pytest.raises(lp.InputError, match=r"large\.mp4 is over the limit of 500 MB"):
        lp.read_video(path, 0.04)
