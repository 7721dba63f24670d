"""Every track here comes from a closed form, not from the engine."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import labphys as lp
from labphys.simulation import provenance

pytestmark = pytest.mark.filterwarnings("ignore::labphys.MeasurementWarning")
G, R = 9.81, 0.0075
BARE = lp.Scenario().without("air", "rolling").vary({"floor.e_exponent": 0, "wall.e_exponent": 0})


def frames(seconds, rate=60):
    return np.arange(round(seconds * rate)) / rate


def filmed(chance, t, x, y, noise=0.001, **more):
    return pd.DataFrame(
        {
            "t": t + 2,
            "x": x + chance.normal(0, noise, len(t)),
            "y": y + chance.normal(0, noise, len(t)),
            **more,
        }
    )


def coast(chance, speed=0.5, seconds=3):
    t, a = frames(seconds, 30), G * 0.02 / 1.4
    moving = np.minimum(t, speed / a)
    distance = speed * moving - a * moving**2 / 2
    return filmed(chance, t, 1 - 0.6 * distance, 0.8 * distance)


def slope(chance, degrees=15, held=0.0, resistance=0.0):
    t, angle = frames(1.2), math.radians(degrees)
    a = G * (math.sin(angle) - resistance * math.cos(angle)) / 1.55
    distance = a * (t - held).clip(0) ** 2 / 2 + (0 if held else 0.2 * t)
    return filmed(chance, t, -distance * math.cos(angle), 1 - distance * math.sin(angle))


def slide(chance):
    t, rolls_at = frames(0.8, 120), 2 * 2 / (7 * 0.18 * G)
    sliding = np.minimum(t, rolls_at)
    return filmed(
        chance, t, 2 * sliding - 0.18 * G * sliding**2 / 2 + 10 / 7 * (t - sliding), 0 * t
    )


def bounce_times(count, e=0.8):
    first = math.sqrt(2 / G)
    return first + np.append(0, np.cumsum(2 * first * e ** np.arange(1, count)))


def drop(chance, held=0.0):
    t, hits = frames(2.2), bounce_times(9) + held
    n = hits.searchsorted(t)
    flying = G * (t - hits[n - 1]) * (hits[n] - t) / 2
    return filmed(
        chance, t, 0 * t, 0.3 + np.where(n == 0, 1 - G * (t - held).clip(0) ** 2 / 2, flying)
    )


def bounces(chance):
    return pd.DataFrame({"t": bounce_times(14) + chance.normal(0, 0.001, 14)})


def rebound(chance, spin=None):
    """It lands at t = 0.2 with (1, −3) m/s, and grips with e = 0.7 and e_t = 0.3."""
    t = frames(0.5, 240)
    before, after = np.minimum(t - 0.2, 0), (t - 0.2).clip(0)
    impulse = 1.3 * 2 / 7 * (1 + R * (spin or 0))
    x, y = before + (1 - impulse) * after, -3 * before + 2.1 * after - G * (t - 0.2) ** 2 / 2
    angle = (spin or 0) * t - impulse / (0.4 * R) * after + chance.normal(0, 0.02, len(t))
    return filmed(
        chance, t, x, y, 0.0005, **({} if spin is None else {"angle": angle % (2 * math.pi)})
    )


CASES = {
    "coast": (coast, BARE, "coast", {"floor.b0": 0.02 * R}),
    "coast to a stop": (lambda c: coast(c, 0.4, 10), BARE, "coast", {"floor.b0": 0.02 * R}),
    "slope": (slope, BARE, "slope", {"ball.k": 0.55}),
    "slope, held": (lambda c: slope(c, held=0.3), BARE, "slope", {"ball.k": 0.55}),
    "slide": (slide, BARE, "coast", {"floor.mu_k": 0.18}),
    "drop": (drop, BARE, "drop", {"floor.e": 0.8}),
    "drop, held": (lambda c: drop(c, 0.4), BARE, "drop", {"floor.e": 0.8}),
    "bounces": (bounces, BARE, "bounces", {"floor.e": 0.8}),
    "rebound": (rebound, BARE, "rebound", {"floor.e": 0.7, "floor.e_t": 0.3}),
    "rebound with spin": (
        lambda c: rebound(c, 80),
        BARE,
        "rebound",
        {"floor.e": 0.7, "floor.e_t": 0.3},
    ),
}


def misses_in_errors(case, seeds):
    make, s, experiment, truth = CASES[case]
    fits = [lp.fit(make(np.random.default_rng(seed)), s, experiment, list(truth)) for seed in seeds]
    assert all(fit.errors[key] < 0.1 * truth[key] for fit in fits for key in truth)
    return np.array(
        [(fit.values[key] - truth[key]) / fit.errors[key] for fit in fits for key in truth]
    )


def test_error_bars_cover_the_truth_as_often_as_they_claim():
    each = [abs(misses_in_errors(case, range(12 * n, 12 * n + 12))) for n, case in enumerate(CASES)]
    misses = np.concatenate(each)
    # Three binomial standard deviations round 68.3% and 95.4%, for 144 values.
    assert 0.567 < (misses < 1).mean() < 0.799
    assert (misses < 2).mean() > 0.902
    # And χ² with 12 degrees of freedom stays within these for 999 cases in 1000.
    assert all(0.16 < np.mean(part**2) < 2.9 for part in each)


@pytest.mark.parametrize("case", CASES)
def test_a_good_track_raises_no_doubts(case):
    make, s, experiment, truth = CASES[case]
    fit = lp.fit(make(np.random.default_rng(0)), s, experiment, list(truth))
    assert fit.warnings == [] and fit.rms < 0.0015
    assert all(fit.scenario.value(key) == value for key, value in fit.values.items())
    assert len(fit.plot().data) == 3 * fit.residuals.axis.nunique() + (len(fit.left_out) > 0)


def test_the_slope_comes_from_the_track_or_from_the_caller():
    track = slope(np.random.default_rng(0))
    assert lp.fit(track, BARE, "slope").measured["slope"] == approx(15, abs=0.1)
    along = pd.DataFrame({"t": track.t, "x": track.x / math.cos(math.radians(15))})
    assert lp.fit(along, BARE, "slope", slope=15).values["ball.k"] == approx(0.55, abs=0.01)
    with pytest.raises(ValueError, match="pass slope="):
        lp.fit(along, BARE, "slope")


def test_sliding_down_a_slope():
    t, angle = frames(1), math.radians(30)
    distance = G * (math.sin(angle) - 0.1 * math.cos(angle)) * t**2 / 2
    track = filmed(
        np.random.default_rng(0), t, distance * math.cos(angle), -distance * math.sin(angle)
    )
    assert lp.fit(track, BARE, "slope", ["floor.mu_k"]).values["floor.mu_k"] == approx(
        0.1, abs=0.003
    )


def test_a_rebound_from_a_wall():
    t = frames(0.6, 120)
    s = BARE.vary({f"{on}.{mu}": 0 for on in ("floor", "wall") for mu in ("mu_s", "mu_k")})
    track = filmed(
        np.random.default_rng(0), t, 0.3 * t, np.where(t < 0.3, 0.3 - t, 0.65 * (t - 0.3))
    )
    assert lp.fit(track, s, "rebound", ["wall.e"]).values["wall.e"] == approx(0.65, abs=0.01)


def test_bounce_times_allow_for_air():
    c, times, speed = 0.5 * 1.2 * 0.47 * math.pi * 0.02**2 / 0.0027, [0.0], 3.0
    terminal = math.sqrt(G / c)
    for _ in range(15):
        landing = speed / math.hypot(1, speed / terminal)
        times.append(
            times[-1]
            + terminal / G * (math.atan(speed / terminal) + math.atanh(landing / terminal))
        )
        speed = 0.95 * landing
    s = lp.Scenario("table_tennis").vary({"floor.e_exponent": 0})
    fit = lp.fit(pd.DataFrame({"t": [*times, times[-1] + 0.02]}), s, "bounces")
    assert fit.values["floor.e"] == approx(0.95, abs=1e-5)
    assert "last 1 bounce times were left out" in fit.warnings[0]


def test_one_slope_cannot_separate_two_values_but_two_can():
    chance, free = np.random.default_rng(0), ["ball.k", "floor.b0"]
    tracks = [slope(chance, degrees, resistance=0.02) for degrees in (4, 12, 25)]
    assert (
        "cannot separate ball.k from floor.b0" in lp.fit(tracks[0], BARE, "slope", free).warnings[0]
    )
    fit = lp.fit(tracks, BARE, "slope", free, hold_out=[1])
    assert fit.warnings == [] and fit.validation_rms < 0.0012
    assert [fit.values[key] for key in free] == approx([0.55, 0.02 * R], rel=0.08)
    assert set(fit.residuals.query("held_out").track) == {1} and fit.runs[1].tilts[0, 0] == approx(
        12, abs=0.2
    )


def test_a_held_out_track_exposes_another_floor():
    chance = np.random.default_rng(0)
    fit = lp.fit([slope(chance), slope(chance, resistance=0.15)], BARE, "slope", hold_out=[1])
    assert fit.values["ball.k"] == approx(0.55, abs=0.01) and fit.validation_rms > 10 * fit.rms


@pytest.mark.parametrize(
    ("change", "experiment", "free", "words"),
    [
        (lambda c: coast(c), "coast", ["wall.e"], "say nothing about wall.e"),
        (lambda c: coast(c).assign(t=lambda d: -d.t)[::-1], "coast", None, "sits on its bound"),
        (lambda c: drop(c)[:25].assign(t=lambda d: 4 * d.t), "drop", None, "no free fall.*0.25"),
        (lambda c: slope(c) * np.array([1, 100, 100]), "slope", None, "implausible"),
        (lambda c: drop(c), "coast", None, "does not follow"),
    ],
)
def test_doubts_are_raised(change, experiment, free, words):
    with pytest.warns(lp.MeasurementWarning, match=words):
        lp.fit(change(np.random.default_rng(0)), BARE, experiment, free)


@pytest.mark.parametrize(
    ("change", "arguments", "words"),
    [
        (lambda d: d[:3], {}, "at least 4"),
        (lambda d: d[::-1], {}, "must increase"),
        (lambda d: d * np.array([1, 0, 0]), {}, "never moves"),
        (lambda d: d * np.array([1, 1e4, 1e4]), {}, "implausible"),
        (lambda d: d, {"experiment": "cost"}, "'coast'"),
        (lambda d: d, {"experiment": "bounces"}, "times alone"),
        (lambda d: d, {"free": ["b0"]}, "Unknown setting"),
        (lambda d: d, {"hold_out": [0]}, "no track to fit"),
    ],
)
def test_refusals(change, arguments, words):
    with pytest.raises(ValueError, match=words):
        lp.fit(change(coast(np.random.default_rng(0))), BARE, **{"experiment": "coast"} | arguments)


def test_a_fitted_ball_is_saved_marked_and_chosen_by_name(tmp_path):
    marble = lp.Ball("marble", R, 0.004, like="billiard")
    fit = lp.fit(drop(np.random.default_rng(0)), lp.Scenario(marble).without("air"), "drop")
    lp.save_ball(fit.ball("My Marble", notes="polished, 21 °C"), tmp_path / "ball.json")
    assert json.loads((tmp_path / "ball.json").read_text())["fitted"][0]["on"] == "wood"
    s = lp.Scenario("my marble")
    assert s.ball == lp.load_ball(tmp_path / "ball.json")
    assert (s.floor.e, s.wall.e, s.floor.mu_k, s.tuned) == (fit.values["floor.e"], 0.6, 0.2, False)
    entries = {entry.name: entry for entry in provenance.entries(s)}
    assert (entries["floor.e"].basis, entries["wall.e"].basis) == ("fitted", "assumed")
    assert "21 °C" in entries["floor.e"].source


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"name": "Steel"}, "stock ball"),
        ({"radius": 8}, "at most 1 m"),
        (
            {"fitted": [{"on": "wood", "quantity": "e", "value": 2, "error": 0}]},
            r"fitted\[0\]: e is 2",
        ),
        ({"format": 9}, "Upgrade"),
    ],
)
def test_bad_ball_files(change, words):
    with pytest.raises(ValueError, match=words):
        lp.load_ball(json.dumps({"name": "mine", "radius": 0.01, "mass": 0.01} | change).encode())
