"""Pixels and places of the two views. Where things should be comes from the shapes' own sizes."""

import io
from unittest.mock import MagicMock

import numpy as np
import pytest
from PIL import Image

import labphys as lp
from labphys.boards.survey import survey_of
from labphys.widgets.drawing import scenery
from labphys.widgets.drawing.arrows import FORCES
from labphys.widgets.drawing.belts import Belt
from labphys.widgets.drawing.camera import Viewport
from labphys.widgets.drawing.marks import Marks
from labphys.widgets.drawing.pose import Track
from labphys.widgets.drawing.race_view import RaceView
from labphys.widgets.drawing.side_view import SideView

VIEWPORT = Viewport(390, 330, 1)
GREEN = {"material": "baize"}


def tracked(board, ball="steel", floor="wood", **how):
    return Track(lp.simulate(lp.Scenario(ball, floor, board=board), **how))


def side_view(*tracks, arrows=()):
    named = {f"table tennis on wood {n}": track for n, track in enumerate(tracks)}
    return SideView(MagicMock(), named, VIEWPORT, arrows)


def is_green(image, place):
    red, green, _ = np.asarray(image, float)[int(place[1]), int(place[0])]
    return green > red + 25


@pytest.mark.parametrize(
    ("shape", "on", "off"),
    [
        (lp.Patch((0.1, 0.3), (0.6, 0.9), **GREEN), (0.29, 0.61), (0.31, 0.61)),
        (lp.Turntable((0.3, 0.7), 0.2, 1, **GREEN), (0.43, 0.83), (0.45, 0.85)),
        (lp.Bump((0.3, 0.7), (0.2, 0.1), 0.005, **GREEN), (0.49, 0.7), (0.3, 0.81)),
        (lp.Wall((0.1, 0.3), (0.6, 0.7), 0.1, **GREEN), (0.29, 0.69), (0.29, 0.71)),
        (
            lp.Fence(lp.Curve.arc((0.3, 0.7), 0.2, 0, 360), 0.1, 0.02, **GREEN),
            (0.5, 0.7),
            (0.48, 0.7),
        ),
        (
            lp.Extruded(lp.Curve([(0.1, 0), (0.3, 0.1)]), y=(0.6, 0.9), **GREEN),
            (0.29, 0.89),
            (0.31, 0.89),
        ),
        (
            lp.Extruded(lp.Curve([(0.1, 0), (0.3, 0.1)]), x=(0.6, 0.9), **GREEN),
            (0.89, 0.29),
            (0.89, 0.31),
        ),
        (
            lp.Revolved(lp.Curve([(0.1, 0), (0.2, 0.1)]), (0.3, 0.7), **GREEN),
            (0.3, 0.81),
            (0.3, 0.79),
        ),
    ],
    ids=lambda each: getattr(each, "kind", ""),
)
def test_from_above_each_shape_is_where_it_is_in_its_own_material(shape, on, off):
    s, viewport = (
        lp.Scenario(board=lp.Board((1, 1), shapes=[shape], start=(0.5, 0.1))),
        Viewport(500, 500, 1),
    )
    image = Image.open(io.BytesIO(scenery.scenery(s.board, scenery.looks_of(s), viewport)))
    camera = scenery.board_camera(s.board, viewport)
    assert is_green(image, camera.at(*on)) and not is_green(image, camera.at(*off))


@pytest.mark.parametrize(
    ("shape", "on", "off"),
    [
        (lp.Patch((0.1, 0.3), (0, 1), **GREEN), (0.28, -0.003), (0.32, -0.003)),
        (lp.Fence(lp.Curve([(0, 0), (0.4, 1)]), 0.1, 0.02, **GREEN), (0.2, 0.09), (0.2, 0.11)),
        (
            lp.Extruded(lp.Curve.arc((0.2, 0.2), 0.1, 0, 360), y=(0, 1), **GREEN),
            (0.2, 0.3),
            (0.2, 0.28),
        ),
        (
            lp.Revolved(lp.Curve([(0.1, 0.1), (0.2, 0.2)]), (0.2, 0.5), **GREEN),
            (0.35, 0.15),
            (0.37, 0.15),
        ),
    ],
    ids=lambda each: getattr(each, "kind", ""),
)
def test_from_the_side_each_shape_is_where_it_is_in_its_own_material(shape, on, off):
    board = lp.Board((1, 1), shapes=[shape], start=(0.6, 0.5))
    lanes = side_view(tracked(board, duration=0.1)).lanes
    image, camera = lanes.image(), lanes.cameras[0]
    assert is_green(image, camera.at(on[0], 0.5, on[1]))
    assert not is_green(image, camera.at(off[0], 0.5, off[1]))


def test_an_enlarged_ball_touches_the_inside_of_the_loop_all_the_way_round():
    track = tracked(board := lp.boards.loop(0.1))
    lanes = side_view(track).lanes
    camera, centre = lanes.cameras[0], board.shapes[0].curve.parts[3].center
    middle = camera.at(centre[0], 0.1, centre[1])
    samples = track.run.samples.query(f"abs(x - {centre[0]}) < 0.1 and z > 0.02")
    assert samples.z.max() > 0.19 and lanes.radius(0) > 3 * 0.0075 * camera.scale
    for t in samples.t:
        *place, radius = lanes.place(0, track.pose(t))
        assert 0.1 * camera.scale - np.hypot(*np.subtract(place, middle)) - radius == pytest.approx(
            1.7, abs=0.3
        )


def test_an_enlarged_ball_in_flight_stays_between_the_floor_and_the_table():
    track = tracked(lp.boards.under_the_table(0.4), "rubber")
    lanes = side_view(track).lanes
    floor, table = (lanes.cameras[0].at(0, 0, z)[1] for z in (0, 0.4))
    poses = map(track.pose, np.linspace(0, track.run.duration, 2000))
    edge = track.run.scenario.board.shapes[0].bounds[0]
    _, y, radius = np.transpose([lanes.place(0, p) for p in poses if p.position[0] > edge])
    assert 0 < (y - radius - table).min() < 5 and 0 < (floor - y - radius).min() < 5


def test_eight_lanes_on_a_steep_slope_are_long_and_no_ball_is_left_of_its_label():
    track = tracked(lp.boards.plane(), tilt=(45, 0), duration=1)
    view = side_view(*[track] * 8)
    start, end = (np.array(view.lanes.place(0, track.pose(t))[:2]) for t in (0, 1))
    assert np.linalg.norm(end - start) > 0.5 * VIEWPORT.height
    labels = [
        call.args for call in view.screen.base.fill_text.call_args_list if "on wood" in call.args[0]
    ]
    balls = np.array(
        [view.lanes.place(n, track.pose(t)) for n in range(8) for t in np.linspace(0, 1, 50)]
    )
    assert len(labels) == 8
    for _, right, base, room in labels:
        nearest = balls[:, :2].clip((right - room, base - 9), (right, base + 2))
        assert right - room >= 0 and (np.hypot(*(balls[:, :2] - nearest).T) > balls[:, 2]).all()


def test_the_labels_of_eight_upright_lanes_are_in_the_picture():
    track = tracked(lp.boards.plane(), start=lp.State((0, 0, 0.3)), duration=1)
    calls = side_view(*[track] * 8).screen.base.fill_text.call_args_list
    labels = np.array([call.args[1:] for call in calls if not call.args[0].endswith(" m")])
    x, y, room = labels.T  # They are centred.
    assert len(x) == 16 and (x > room / 2).all() and (x + room / 2 < 390).all() and y.max() < 330


@pytest.mark.parametrize(
    ("board", "how"),
    [
        (lp.boards.plane(), {"tilt": (30, 0), "duration": 1}),
        (lp.boards.plane(), {"tilt": (-5, 0), "duration": 1}),
        (lp.boards.loop(), {"duration": 1.2}),
    ],
)
def test_force_arrows_stay_in_the_picture(board, how):
    track = tracked(board, **how)
    view = side_view(track, arrows=list(FORCES))
    for t in np.linspace(0, track.run.duration, 60):
        view.draw([track.pose(t)], t, list(FORCES))
    tips = np.array([call.args for call in view.screen.live.line_to.call_args_list])
    assert (tips > 0).all() and (tips < VIEWPORT[:2]).all()


@pytest.mark.parametrize(
    ("shape", "moved"),
    [
        (lp.Patch((0, 1), (0, 1), velocity=(0.1, 0.2)), lambda z: z + 0.01 + 0.02j),
        (lp.Turntable((0.5, 0.5), 0.4, 2), lambda z: 0.5 + 0.5j + (z - 0.5 - 0.5j) * np.exp(0.2j)),
    ],
)
def test_marks_on_a_moving_floor_go_with_it(shape, moved):
    s = lp.Scenario(board=lp.Board((1, 1), shapes=[shape]))
    belt = Belt(s, 0, scenery.board_camera(s.board, VIEWPORT))
    before, after = (belt.chevrons(t, 0.01)[:, 1] @ (1, 1j, 0) for t in (0, 0.1))
    assert len(after) > 30 and abs(after[:, None] - moved(before)).min(axis=1) == pytest.approx(
        0, abs=1e-9
    )


def test_marks_and_sound_come_from_the_surface_that_carries_the_ball():
    sand, bridge = lp.Patch((0.2, 0.4), (0, 1), "sand"), lp.Curve([(0.1, 0.1), (0.9, 0.1)])
    board = lp.Board((1, 1), shapes=[sand, lp.Extruded(bridge, y=(0.6, 0.9), material="ice")])
    for y, met, marked in ((0.3, {None, sand}, [0.2, 0.4]), (0.7, {board.shapes[1]}, None)):
        track = tracked(board, start=lp.State((0.12, y), (2, 0), "rolling"), duration=0.3)
        s, marks, canvas = track.run.scenario, Marks(), MagicMock()
        poses = [track.pose(t) for t in track.t]
        assert {pose.touched(s) for pose in poses if pose.regime != "airborne"} == met
        for pose in poses:
            marks.follow(s, pose, pose.touched(s))
        marks.draw(canvas, camera := scenery.board_camera(board, VIEWPORT), s, everything=True)
        assert canvas.stroke_line_segments.called == bool(marked)
        if marked:
            x = canvas.stroke_line_segments.call_args.args[0][..., 0]
            assert [x.min(), x.max()] == pytest.approx(
                [camera.at(end, 0)[0] for end in marked], abs=4
            )


def test_a_shadow_falls_on_what_is_under_the_ball():
    survey = survey_of(lp.boards.under_the_table(0.4))
    assert [survey.height_under(np.array([0.8, 0.1, z])) for z in (0.3, 0.5)] == pytest.approx(
        [0, 0.4]
    )


@pytest.mark.parametrize("kind", [SideView, RaceView])
def test_a_ball_and_the_three_wheels_are_all_drawn_differently(kind):
    drawn = set()
    for ball in ("steel", "hoop", "disc", "cylinder"):
        s = lp.Scenario(ball, board=lp.boards.plane()).resized(0.02)
        track, screen = Track(lp.simulate(s, duration=0.1)), MagicMock()
        kind(screen, {"one": track}, VIEWPORT).draw([track.pose(0)], 0, ())
        drawn.add(
            str(
                [
                    (name, args)
                    for name, args, _ in screen.live.method_calls
                    if "stroke" in name or "arc" in name
                ]
            )
        )
    assert len(drawn) == 4
