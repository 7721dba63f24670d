"""The real audio graph, rendered offline."""

import numpy as np
import pytest

from labphys.widgets.shell.javascript import module

pytestmark = pytest.mark.slow
RATE = 32_000
RENDER = """async ([source, events]) => {
    const file = new Blob([source], { type: "text/javascript" });
    const { Sound } = await import(URL.createObjectURL(file));
    const context = new OfflineAudioContext(1, 32000, 32000);
    const sound = new Sound(context);
    for (const [time, method, ...args] of events) {
        context.suspend(time).then(() => (sound[method](...args), context.resume()));
    }
    return [...(await context.startRendering()).getChannelData(0)];
}"""


@pytest.fixture
def render(page):
    return lambda *events: np.array(
        page.evaluate(RENDER, [module("audio/sound.js"), list(map(list, events))])
    )


def part(samples, start, stop):
    return samples[round(start * RATE) : round(stop * RATE)]


def loudness(samples, start, stop):
    return np.sqrt(np.mean(part(samples, start, stop) ** 2))


def pitch(samples, start, stop):
    return abs(np.fft.rfft(part(samples, start, stop), RATE)).argmax()


def roll(floor, speed, slip=0):
    return 0.1, "roll", {"floor": floor, "speed": speed, "slip": slip}


def hit(time, ball="steel", material="hardwood", impulse=1):
    return time, "hit", ball, {"material": material, "impulse": impulse}


def test_rolling_grows_with_speed_and_fades_without_news(render):
    slow, fast = render(roll("wood", 0.05)), render(roll("wood", 0.5))
    assert loudness(fast, 0, 0.09) == 0
    assert loudness(fast, 0.2, 0.5) > 3 * loudness(slow, 0.2, 0.5) > 0
    assert loudness(fast, 0.9, 1) < 1e-5


def test_ice_is_silent_unless_the_ball_slips(render):
    assert not render(roll("ice", 1)).any()
    assert loudness(render(roll("ice", 1, slip=0.3)), 0.2, 0.5) > 0.01


def test_hits_follow_the_materials_and_the_impulse(render):
    pitches = [pitch(render(hit(0.1)), 0.1, 0.24) for _ in range(6)]
    assert pitches == pytest.approx(6 * [2100], rel=0.031) and len(set(pitches)) > 1
    assert pitch(render(hit(0.1, material="bumper")), 0.1, 0.3) < 700
    assert loudness(render(hit(0.1)), 0.1, 0.2) > 5 * loudness(
        render(hit(0.1, impulse=0.1)), 0.1, 0.2
    )


@pytest.mark.parametrize(("gap", "heard"), [(0.048, False), (0.06, True)])
def test_hits_are_at_least_55_ms_apart(render, gap, heard):
    samples = render(hit(0.1, impulse=1e-4), hit(0.1 + gap))
    assert (abs(samples).max() > 0.1) == heard


def test_there_are_at_most_six_voices(render):
    silent = [(0.1 + 0.008 * index, "voice", "sine", 100, 100, 0, 0.8) for index in range(6)]
    assert render(*silent[:5], hit(0.3)).any() and not render(*silent, hit(0.3)).any()


def test_capture_falls_and_a_pause_stops_everything(render):
    falling = render((0.1, "capture"))
    assert pitch(falling, 0.1, 0.2) > 1.5 * pitch(falling, 0.4, 0.5)
    assert loudness(render(roll("sand", 1), (0.12, "capture"), (0.2, "stop")), 0.3, 1) < 1e-6
