"""Where the ball is found, in rendered films that are hard in one way each."""

import threading
from dataclasses import replace

import cv2
import numpy as np
import pytest
from studio import BLUE, SKIN, WHITE, Ball, Take, bouncing, drop, encoded, room

import labphys as lp
from labphys.measurement.reading.video import Film, Hint, cuttings
from labphys.measurement.reading.video.tracking import track_ball

pytestmark = pytest.mark.slow
RELEASED = 0.25  # s. Until then, fingers hide part of the rim.


def followed(take, hint=None, **form):
    """The trace, and each of its misses in pixels."""
    trace = track_ball(Film(take.filmed(**form)), hint)
    truth = np.array([take.actors[0].path(t) for t in take.times[trace.frames]])
    return trace, np.hypot(*(trace.pixels - truth).T)


def short(**more):
    return drop(seconds=1.1, radius=12, **more)


def with_ball(take, **changes):
    return replace(take, actors=[replace(take.actors[0], **changes), *take.actors[1:]])


def with_more(take, *actors):
    return replace(take, actors=[*take.actors, *actors])


def bare(take, wall=(150, 160, 165)):
    height, width = take.background.shape[:2]
    return replace(take, background=room((width, height), 0.93 * height, things=0, wall=wall))


def on_a_shiny_floor():
    def path(t):
        return 110 + 10 * t, 288 - 450 * bouncing(t)

    image = Ball(lambda t: (path(t)[0], 600 - path(t)[1]), 12, shadow=None, opacity=0.4)
    return Take(room((240, 440), 300), [Ball(path, 12), image], np.arange(66) / 60)


def coast(seconds):
    """From above. It stops after 1.5 s."""
    ball = Ball(lambda t: (370 - 340 * (1 - min(t / 1.5, 1)) ** 2, 80 + 5 * min(t, 1.5)), 12)
    return Take(room((400, 160), 160, things=6), [ball], np.arange(30 * seconds) / 30)


def swing(t):
    angle = 0.5 * np.cos(4.5 * t)
    return 160 + 200 * np.sin(angle), 200 * np.cos(angle)


class Thread:
    def paint(self, picture, instants):
        end = np.multiply(np.subtract(swing(instants.mean()), (160, 0)), 0.94) + np.r_[160, 0]
        cv2.line(picture, (160, 0), end.astype(int), (20, 20, 20), 1)


class Post:
    def paint(self, picture, instants):
        picture[:, 150:230] = 70, 70, 90


TAKES = {
    "a hand and a shadow": short,
    "white on black": lambda: with_ball(bare(short(), (30, 30, 30)), colour=WHITE),
    "white on grey": lambda: with_ball(short(), colour=WHITE),
    "blue, with a mark": lambda: with_ball(short(), colour=BLUE, mark=20),
    "much noise": lambda: short(noise=8),
    "blur": lambda: short(exposure=1 / 100),
    "flicker and exposure": lambda: short(light=lambda t: 1.1 + 0.12 * np.sin(130 * t) - 0.3 * t),
    "rolling bands": lambda: short(
        light=lambda t: 1 + 0.1 * np.sin(130 * t + np.arange(320) / 50)[:, None, None]
    ),
    "a shiny floor": on_a_shiny_floor,
    "a long rest": lambda: coast(4),
    "a pendulum": lambda: Take(
        room((320, 240), 235), [Ball(swing, 12), Thread()], np.arange(60) / 30
    ),
}


@pytest.mark.parametrize("name", TAKES)
def test_the_centre_is_found_to_a_fraction_of_a_pixel(name):
    trace, misses = followed(take := TAKES[name]())
    free = take.times[trace.frames] > RELEASED
    assert free.sum() >= 0.97 * (take.times > RELEASED).sum()
    assert np.sqrt(np.mean(misses[free] ** 2)) < 0.3
    assert misses.max() < 1
    assert trace.diameter == pytest.approx(24, abs=1.5 * trace.diameter_error)
    assert trace.diameter_error < 1.2
    assert trace.doubts == ()


def test_a_streak_is_placed_at_the_middle_of_the_exposure():
    trace, misses = followed(take := short(rate=30, exposure=1 / 40, hand=False))
    hits = np.array([0.519, 1.030])  # A streak that folds back has no such middle.
    whole = abs(take.times[trace.frames, None] - hits).min(axis=1) > 1 / 80
    assert len(trace.frames) >= 31
    assert misses[whole].max() < 1


def test_a_hidden_ball_has_no_position():
    trace, misses = followed(take := with_more(coast(2), Post()))
    across = np.array([take.actors[0].path(t)[0] for t in take.times])
    hidden, clear = abs(across - 190) < 40, abs(across - 190) > 55
    assert not hidden[trace.frames].any()
    assert set(np.flatnonzero(clear)) <= set(trace.frames)
    assert misses[clear[trace.frames]].max() < 0.4
    assert misses.max() < 1


def test_a_hand_is_not_taken_for_a_ball_of_its_own_colour():
    _, misses = followed(with_ball(drop(), colour=SKIN))
    assert misses.max() < 1


def test_a_ball_behind_a_rail_is_followed_all_the_way():
    class Rail:
        def paint(self, picture, instants):
            picture[89:100] = 70, 70, 90

    ball = Ball(lambda t: (30 + 300 * t, 80), 12)
    trace, misses = followed(replace(coast(1), actors=[ball, Rail()]))
    assert len(trace.frames) == 30
    assert misses.max() < 1


def test_a_ball_that_comes_late_leaves_and_returns():
    def path(t):
        return 250 * t - 60, 2207 * (t - 0.65) ** 2 - 60

    trace, misses = followed(
        take := Take(room((320, 240), 235), [Ball(path, 12)], np.arange(80) / 60)
    )
    places = np.array([path(t) for t in take.times])
    margin = np.minimum(places, (320, 240) - places).min(axis=1)
    assert set(np.flatnonzero(margin > 18)) <= set(trace.frames) <= set(np.flatnonzero(margin > 0))
    assert misses.max() < 1


def two_balls():
    other = Ball(lambda t: (195, 285.6 - 450 * bouncing(t, 0.4, 0.7, 0.3)), 12)
    return with_more(short(hand=False), other)


def test_of_two_balls_the_user_chooses():
    film = Film((take := two_balls()).filmed())
    with pytest.raises(lp.InputError, match=r"more than one ball.*hint=\(.* or hint=\("):
        track_ball(film)
    first, second = (actor.path for actor in take.actors)
    for path, hint in [(first, Hint(*first(0), 0)), (second, Hint(193, 200))]:
        trace = track_ball(film, hint)
        assert trace.pixels == pytest.approx(np.array([path(t) for t in take.times]), abs=0.6)


def wobble(t):
    matrix = cv2.getRotationMatrix2D((120, 160), 0.3 * np.sin(5 * t), 1)
    return matrix + np.array([[0, 0, 3 * np.sin(7 * t)], [0, 0, 3 * np.cos(4 * t)]])


def test_a_wobble_is_taken_out_and_mentioned():
    take = short(camera=wobble, hand=False)
    trace = track_ball(Film(take.filmed()))
    truth = np.array([take.actors[0].path(t) for t in take.times]) @ (1, 1j)
    # The steady view is that of some one frame, so it may be shifted and turned as a whole.
    steady = trace.steadied(trace.pixels, trace.frames) @ (1, 1j)
    turn, shift = np.polyfit(truth, steady, 1)
    assert abs(turn) == pytest.approx(1, abs=0.002)
    assert np.std(steady - turn * truth - shift) < 0.3
    assert "the camera moves by up to" in trace.doubts[0]


def test_an_interlaced_film_is_read_from_one_field():
    take = short(rate=30, hand=False)
    woven = list(take.pictures())
    for early, late in zip(woven, replace(take, times=take.times + 1 / 60).pictures(), strict=True):
        early[1::2] = late[1::2]
    trace = track_ball(
        Film(encoded(woven, take.times, pixels="yuv422p", options={"flags": "+ildct"}))
    )
    misses = trace.pixels - [take.actors[0].path(t) for t in take.times[trace.frames]]
    assert len(misses) >= 31
    assert abs(misses - (0, 0.5)).max() < 1  # The even rows' middles are half a pixel high.


def test_a_ball_that_comes_nearer_is_mentioned():
    class Nearing:
        def paint(self, picture, instants):
            Ball(lambda t: (30 + 300 * t, 80), 10 + 4 * instants.mean()).paint(picture, instants)

    trace = track_ball(Film(replace(coast(1), actors=[Nearing()]).filmed()))
    assert "to or from the camera" in trace.doubts[0]


def sliding(across, down):
    return lambda t: np.array([[1, 0, across * t], [0, 1, down * t]])


class Brick:
    def paint(self, picture, instants):
        top = round(270 - 450 * bouncing(instants.mean()))
        picture[top : top + 16, 100:150] = WHITE


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: short(camera=sliding(80, 0)), "the camera moves"),
        (lambda: bare(short(camera=sliding(0, -40))), "the camera moves"),
        (lambda: with_ball(short(), path=lambda t: None), "no moving ball"),
        (lambda: with_ball(short(), path=lambda t: (180, 200)), "no moving ball"),
        (lambda: replace(short(), actors=[Brick()]), "no moving ball"),
    ],
    ids=["a pan", "a tilt in a bare room", "only a hand", "a still ball", "a brick"],
)
def test_a_film_that_cannot_be_measured_says_why(make, words):
    with pytest.raises(lp.InputError, match=words):
        track_ball(Film(make().filmed()))


@pytest.mark.parametrize("room_on_disk", [0, 100_000])
def test_frames_that_could_not_be_kept_are_decoded_again(monkeypatch, room_on_disk):
    monkeypatch.setattr(cuttings, "_MOST_BYTES", room_on_disk)
    trace, misses = followed(short(hand=False))
    assert len(trace.frames) == 66
    assert misses.max() < 0.5


def test_a_search_that_is_stopped_leaves_no_thread():
    def stop(share):
        if share > 0.2:
            raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt) as stopped:
        track_ball(Film(short().filmed()), progress=stop)
    assert stopped.tb  # A notebook keeps this, and all that it refers to.
    assert threading.active_count() == before


def test_a_trim_and_the_progress():
    shares = []
    trace = track_ball(Film(short().filmed()), trim=(20, 50), progress=shares.append)
    assert trace.frames.tolist() == list(range(20, 51))
    assert (shares, shares[-1]) == (sorted(shares), 1)
