"""`labphys play` in Voilà, on an emulated phone."""

import json
import time
import urllib.error
import urllib.request
from base64 import b64encode

import jupyter
import psutil
import pytest
from jupyter import PHONE, TOKEN, find_ball, until, wait_for_board
from playwright.sync_api import expect
from scipy.spatial.transform import Rotation

from labphys.widgets.shell.javascript import module

pytestmark = pytest.mark.slow
# As on an iPad, whose `screen.orientation` is a quarter turn from its sensor's axes.
TURN = """(value) => {
    Object.defineProperty(window, "orientation", { value });
    Object.defineProperty(screen.orientation, "angle", { value: value - 90 });
}"""


@pytest.fixture(scope="module")
def voila(browser, tmp_path_factory):
    with jupyter.play_server(tmp_path_factory.mktemp("play")) as running:
        yield running


@pytest.fixture
def open_phone(new_page, voila):
    def open_it(script="", **options):
        page = new_page(script, **PHONE | {"device_scale_factor": 3} | options)
        page.goto(f"{voila.url}?token={TOKEN}", timeout=jupyter.PATIENCE)
        wait_for_board(page)
        return page

    return open_it


def level(page):
    """Which way the level indicator leans: right, and up."""
    x, y = page.locator(".labphys-bubble").evaluate(
        "b => { const m = new DOMMatrix(getComputedStyle(b).transform); return [m.e, m.f]; }"
    )
    return (x > 1) - (x < -1), (y < -1) - (y > 1)


def test_it_listens_on_loopback_and_wants_its_token(voila):
    addresses = {
        c.laddr.ip
        for c in psutil.Process(voila.process.pid).net_connections()
        if c.status == "LISTEN"
    }
    assert addresses == {"127.0.0.1"}
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{voila.url}api/kernels/00000000-0000-0000-0000-000000000000")


@pytest.mark.parametrize("size", [(360, 640), (640, 360)], ids=str)
def test_it_fits_and_the_pad_tilts_without_scrolling(open_phone, size):
    page = open_phone(viewport={"width": size[0], "height": size[1]})
    upright, setup = size[0] < size[1], page.locator(".labphys-setup")
    for part in ("board", "pad", "tools"):
        box = page.locator(f".labphys-{part}").bounding_box()
        assert 0 <= box["x"] <= size[0] - box["width"] and 0 <= box["y"] <= size[1] - box["height"]
    start, pad = until(lambda: find_ball(page)), page.locator(".labphys-pad").bounding_box()
    x, y = pad["x"] + pad["width"] / 2, pad["y"] + pad["height"] / 2
    session = page.context.new_cdp_session(page)
    for kind, point in (("touchStart", (x, y)), ("touchMove", (x + 30, y + 20))):
        session.send(
            "Input.dispatchTouchEvent",
            {"type": kind, "touchPoints": [{"x": point[0], "y": point[1]}]},
        )
    until(lambda: level(page) == (1, -1) and (find_ball(page) or start)["x"] > start["x"] + 0.05)
    expect(setup).to_be_hidden()
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    until(lambda: level(page) == (0, 0))
    assert page.evaluate("scrollX + scrollY + visualViewport.offsetTop") == 0
    page.get_by_role("button", name="Pause").tap()
    expect(page.locator(".labphys-stage")).to_have_attribute("data-phase", "paused")
    if upright:  # It would cover the goal.
        expect(setup).to_be_hidden()
        page.get_by_role("button", name="Choose the ball").tap()
    expect(setup).to_be_in_viewport(ratio=1)


def test_phone_tilt_is_relative_remapped_and_can_be_zeroed(open_phone):
    page = open_phone()
    session = page.context.new_cdp_session(page)

    def hold(beta, gamma):
        session.send(
            "DeviceOrientation.setDeviceOrientationOverride",
            {"alpha": 0, "beta": beta, "gamma": gamma},
        )

    page.get_by_role("button", name="Choose the ball").tap()
    page.get_by_label("Board", exact=True).select_option("plane")
    hold(40, 5)
    page.get_by_role("button", name="Enable tilt").tap()
    expect(page.get_by_role("button", name="Set level")).to_be_visible()
    assert page.evaluate("Boolean(document.fullscreenElement)")
    page.get_by_role("button", name="Play").tap()
    expect(page.locator(".labphys-stage")).to_have_attribute("data-phase", "playing")
    hold(40, 15)
    until(lambda: level(page)[0] == 1)
    hold(30, 5)
    until(lambda: level(page) == (0, 1))
    page.evaluate(TURN, 90)  # The phone's top now points left.
    hold(29, 5)
    until(lambda: level(page) == (-1, 0))
    page.get_by_role("button", name="Set level").tap()
    hold(29, 5.02)
    until(lambda: level(page) == (0, 0))


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize("held", [0, 40, 85, 90, 130])
@pytest.mark.parametrize("turn", [(3, 0), (0, -10), (-12, 16)], ids=str)
def test_a_dip_reads_as_its_own_angle_however_the_phone_is_held(page, held, turn):
    """The phone turns about level axes. The browser's angles are intrinsic Z, X', Y''."""
    right, forward = turn
    zero = Rotation.from_euler("x", held, degrees=True)
    now = Rotation.from_rotvec([-forward, right, 0], degrees=True) * zero
    attitudes = [
        dict(zip(["alpha", "beta", "gamma"], each.as_euler("ZXY", degrees=True), strict=True))
        for each in (now, zero)
    ]
    source = "data:text/javascript;base64," + b64encode(module("input/phone.js").encode()).decode()
    read = "async ([source, now, zero]) => (await import(source)).screenTilt(now, zero, 0)"
    assert page.evaluate(read, [source, *attitudes]) == pytest.approx(turn, abs=1e-6)


def test_a_reload_leaves_no_kernel_behind_and_nothing_comes_from_elsewhere(open_phone, voila):
    before, page, requests = set(voila.kernels()), open_phone(), []
    page.on("request", lambda request: requests.append(request.url))
    for _ in range(2):
        page.reload()
        wait_for_board(page)
    until(lambda: len(set(voila.kernels()) - before) == 1)
    assert all(url.startswith((voila.url, "blob:", "data:")) for url in requests)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "https"),
        ("DeviceOrientationEvent.requestPermission = async () => 'denied'", "did not allow"),
    ],
    ids=["insecure", "refused"],
)
def test_without_tilt_it_says_why_and_offers_the_pad(open_phone, script, words):
    page = open_phone(script)
    page.get_by_role("button", name="Enable tilt").tap()
    expect(page.locator(".labphys-trouble")).to_contain_text(words)
    page.locator(".labphys-pad").tap()
    expect(page.locator(".labphys-stage")).to_have_attribute("data-phase", "playing")


def test_the_manifest_and_safe_areas(open_phone):
    page = open_phone()
    session = page.context.new_cdp_session(page)
    reply = session.send("Page.getAppManifest")
    manifest = json.loads(reply["data"])
    assert (reply["errors"], manifest["display"], len(manifest["icons"])) == ([], "standalone", 2)
    session.send("Emulation.setSafeAreaInsetsOverride", {"insets": {"top": 47, "bottom": 34}})
    pad = page.locator(".labphys-pad").bounding_box()
    assert (
        page.locator(".labphys-clock").bounding_box()["y"] >= 47
        and pad["y"] + pad["height"] <= 640 - 34
    )


def test_sound_waits_for_a_key_and_vibration_for_its_switch(open_phone):
    page = open_phone("""
        window.pulses = []; navigator.vibrate = () => pulses.push(performance.now());
        window.contexts = [];
        window.AudioContext = class extends AudioContext {
            constructor() { super(); contexts.push(this); }
        };
    """)
    board = page.locator(".labphys-board")
    assert page.evaluate("contexts.length") == 0
    board.focus()
    page.keyboard.down("ArrowLeft")
    time.sleep(1)
    page.keyboard.up("ArrowLeft")
    assert page.evaluate("[pulses.length, contexts.map((c) => c.state)]") == [0, ["running"]]
    page.get_by_role("button", name="Vibrate on wall hits").tap()
    page.keyboard.down("ArrowDown")
    until(lambda: page.evaluate("pulses.length") > 1)
    assert page.evaluate("Math.min(...pulses.slice(1).map((t, i) => t - pulses[i]))") >= 100
