"""Sheets, fences and patches: their sides, joints, passes, materials and starts."""

import math
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from results import within
from scenes import G, deepest_overlap, end, energy_scale, gripping, law_of_restitution

import labphys as lp

R = 0.0075
CIRCLE = lp.Curve.arc((1, 0.1), 0.1, -90, 270)
LOOP = lp.Extruded(lp.Curve([(0, 0), (1, 0)]) + CIRCLE + lp.Curve([(1, 0), (2, 0)]), y=(0, 1))


def on(*shapes, ball="steel", **board):
    return lp.Scenario(ball, board=lp.Board((2, 1), shapes=shapes, start=(0.01, 0.01), **board))


def shelf(z, x=(0.5, 1.5), **more):
    return lp.Extruded(lp.Curve([(x[0], z), (x[1], z)]), y=(0.2, 0.8), **more)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["lines", "smooth", "arc"])
def test_twenty_metres_a_second_never_gets_through_a_thin_sheet(kind, seed):
    chance = np.random.default_rng(seed)
    angles = np.linspace(-np.pi / 2, np.pi / 2, chance.integers(4, 40))
    points = 0.1 * np.column_stack([np.cos(angles).round(12), 2 + np.sin(angles)])
    curves = {"lines": lp.Curve(points), "smooth": lp.Curve.smooth(points)}
    shell = lp.Revolved(curves.get(kind) or lp.Curve.arc((0, 0.2), 0.1, -90, 90), (1, 0.5))
    heading = chance.normal(size=3)
    start = lp.State((1.02, 0.51, 0.19), 20 * heading / np.linalg.norm(heading))
    run = lp.simulate(on(shell, ball="rubber").ideal(), start=start, duration=0.3)
    assert len(run.impacts) > 3
    assert np.linalg.norm(run.samples[["x", "y", "z"]] - [1, 0.5, 0.2], axis=1).max() < 0.105
    overlap = max(deepest_overlap(run), 0) / R
    within("At 20 m/s, no overlap with a thin shell", overlap, 1e-3, "radii")


@pytest.mark.parametrize("side", [1, -1], ids=["above", "below"])
def test_a_sheet_is_met_from_either_side_and_is_of_its_own_material(side):
    s = on(shelf(0.3, material="baize")).without("air")
    start = lp.State((1, 0.5, 0.3 + side * 0.02), (0, 0, -side * 3))
    hit = lp.simulate(s, start=start, duration=0.01).impacts.iloc[0]
    assert (hit.surface, hit.normal_z, hit.z) == ("baize", side, approx(0.3 + side * R))
    assert hit.restitution == approx(law_of_restitution(s.surfaces["baize"], hit.speed_in))


@pytest.mark.parametrize("place, normal", [((1.5, 0.5), (0.6, 0)), ((1, 0.8), (0, 0.6))])
def test_a_sheets_end_and_its_edge_are_sharp(place, normal):
    start = lp.State((*np.add(place, R * np.array(normal)), 0.4))
    hit = lp.simulate(on(shelf(0.3)), start=start, duration=0.2).impacts.iloc[0]
    assert [hit.normal_x, hit.normal_y, hit.normal_z] == approx([*normal, 0.8], abs=1e-5)


def test_walls_holes_and_bumps_have_their_own_materials():
    s = on(
        lp.Wall((0.2, 0.3), (0.4, 0.6), 0.05, "bumper"),
        lp.Hole((0.6, 0.5), 0.004, "baize"),
        lp.Bump((1, 0.5), (0.1, 0.1), 0.01, material="sand"),
        lp.Patch((1.05, 1.3), (0, 1), "ice"),
        lp.Patch((1.2, 1.4), (0, 1), "baize"),
    )
    expected = {
        0.25: "bumper",
        0.6: "baize",
        0.92: "sand",
        1.07: "ice",
        1.25: "baize",
        1.5: "floor",
    }
    drops = {x: lp.simulate(s, start=lp.State((x, 0.5, 0.1)), duration=0.2) for x in expected}
    assert {x: run.impacts.surface[0] for x, run in drops.items()} == expected


def test_a_hole_is_open_under_a_patch():
    s = on(lp.Hole((1, 0.5), 0.02), lp.Patch((0.5, 1.5), (0, 1), "ice", (0.3, 0)))
    assert lp.simulate(s, (2, 0), start=lp.State((0.9, 0.5))).outcome == "hole"


@pytest.mark.parametrize(
    "floor", [lp.Patch((1.05, 1.5), (0, 1), velocity=(1, 0)), lp.Turntable((1.3, 0.5), 0.25, 3)]
)
def test_a_moving_floor_over_a_bump_is_refused(floor):
    with pytest.raises(lp.InputError, match=r"shapes\[0\] moves.*bumps\[0\]"):
        on(floor, bumps=[lp.Bump((1, 0.5), (0.1, 0.1), 0.01)])
    on(floor, lp.Patch((0.9, 1.1), (0, 1)), bumps=[lp.Bump((1, 0.5), (0.1, 0.1), 0.01)])


def test_a_sheet_that_lies_on_the_floor_is_a_patch():
    mats = shelf(0, material="baize"), lp.Patch((0.5, 1.5), (0.2, 0.8), "baize")
    start = lp.State((0.4, 0.5), (0.8, 0), "rolling")
    sheet, patch = (lp.simulate(on(mat), start=start, duration=2.2) for mat in mats)
    assert sheet.impacts.empty and end(sheet).x > 1.55
    within(
        "A sheet on the floor gives a patch's path", sheet.samples.x - patch.samples.x, 1e-6, "m"
    )


def test_seams_between_unlike_walls_are_not_felt():
    spans = pairwise(np.linspace(0, 1, 60))
    walls = [lp.Wall((1, 1.1), span, 0.02 + n % 2 / 100) for n, span in enumerate(spans)]
    start = lp.State((1 - R, 0.05))
    split, whole = (
        lp.simulate(on(*each), (15, 8), 1.4, start)
        for each in (walls, [lp.Wall((1, 2), (0, 1), 1)])
    )
    assert split.impacts.empty and end(split).y > 0.7
    within(
        "Seams between walls of two heights are not felt", end(split).y - end(whole).y, 1e-6, "m"
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_joint_with_one_tangent_is_not_felt(seed):
    chance = np.random.default_rng(seed)
    radius, lean = chance.uniform(0.03, 0.4), chance.uniform(10, 60)
    left, right = (lp.Curve.arc((1, radius), radius, 270, 270 + way * lean) for way in (-1, 1))
    rise = np.array([math.cos(math.radians(lean)), math.sin(math.radians(lean))])
    spline = lp.Curve.smooth([right.end, right.end + rise * (0.1, 0.12)], start=lean)
    line = lp.Curve([left.end, left.end + rise * (-0.1, 0.1)])
    s = on(lp.Extruded(left + line, y=(0, 1)), lp.Extruded(right + spline, y=(0, 1))).ideal()
    s = s.vary({"floor.mu_s": 5})
    run = lp.simulate(s, start=lp.State((left.end[0] - 0.06 * rise[0], 0.5)), duration=5)
    assert run.impacts.empty and run.samples.x.max() > right.end[0]
    assert abs(run.energy.residual).max() < 1e-4 * energy_scale(run)


@pytest.mark.parametrize("kind", [lp.Extruded, lp.Revolved])
@pytest.mark.parametrize("share", [0.3, 0.9])
def test_a_hollow_tighter_than_the_ball_is_bridged(kind, share):
    cup = lp.Curve.arc((1 if kind is lp.Extruded else 0, 0.1), share * R, 270, 360)
    if kind is lp.Extruded:
        shape = lp.Extruded(lp.Curve.arc((1, 0.1), share * R, 180, 270) + cup, y=(0, 1))
    else:
        shape = lp.Revolved(cup, (1, 0.5))
    seat = 0.1 + R * math.sqrt(1 - share**2)
    run = lp.simulate(on(shape), start=lp.State((1 + R / 50, 0.5, seat + R / 10)), duration=5)
    assert (end(run).regime, end(run).z) == ("rest", approx(seat, abs=1e-6))


def test_a_ball_rests_on_both_sides_of_a_tight_spline():
    x, focus = np.linspace(-0.02, 0.02, 201), R / 8
    valley = lp.Curve.smooth(np.column_stack([1 + x, 0.1 + x**2 / (4 * focus)]))
    run = lp.simulate(on(lp.Extruded(valley, y=(0, 1))), start=lp.State((1.004, 0.5)), duration=5)
    assert (end(run).regime, end(run).z) == ("rest", approx(0.1 + focus + R**2 / (4 * focus)))
    assert end(run).side_force > 0


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("height", np.linspace(0.11, 0.24, 14))
def test_a_ball_that_falls_off_a_loop_lands_inside_it_and_rolls_out(way, height):
    start = lp.State((1 - way * 0.2, 0.5, R), (way * math.sqrt(G * height / 0.7), 0), "rolling")
    run = lp.simulate(on(LOOP), start=start, duration=30)
    above = run.samples.query("z > 0.05")
    assert np.hypot(above.x - 1, above.z - 0.1).max() < 0.1 - 0.999 * R
    assert len(run.impacts) and abs(end(run).x - 1) > 0.15 and end(run).z < 1.01 * R
    assert abs(run.energy.residual).max() < 1e-3 * energy_scale(run)


def test_a_ball_stays_on_its_pass_where_a_spline_crosses_itself():
    t = np.linspace(-1.5 * np.pi, 1.5 * np.pi, 80)
    curl = lp.Curve.smooth(
        np.column_stack([1 + 0.04 * t - 0.1 * np.sin(t), 0.15 + 0.1 * np.cos(t)])
    )
    start = lp.State((1 - 0.04 * np.pi, 0.5, 0.05 + R), (3, 0, 0), "rolling")
    run = lp.simulate(on(lp.Extruded(curl, y=(0, 1))).ideal(), start=start, duration=0.2)
    assert run.samples.z.max() == approx(0.25 - R, abs=1e-3)
    assert run.impacts.query("speed_in > 0.01").empty and end(run).x > 1.05


def test_a_closed_curve_has_no_way_out():
    start = lp.State((1, 0.5, R), (3, 0), "rolling")
    run = lp.simulate(on(lp.Extruded(CIRCLE, y=(0, 1))).ideal(), start=start, duration=2)
    assert np.hypot(run.samples.x - 1, run.samples.z - 0.1).to_numpy() == approx(0.1 - R)


@pytest.mark.parametrize("stop", np.arange(1, 120, 3) / 240)
def test_a_runs_end_starts_the_next_anywhere_on_a_loop(stop):
    s, start = on(LOOP), lp.State((0.9, 0.5, R), (2.3, 0), "rolling")
    rest = lp.simulate(s, start=lp.simulate(s, start=start, duration=stop).end, duration=0.5 - stop)
    whole = lp.simulate(s, start=start, duration=0.5)
    assert rest.end.position == approx(whole.end.position, abs=1e-6)


@pytest.mark.parametrize(
    "place, z",
    [
        ((1, 0.5), 0.3 + R),
        ((0.45, 0.5), 0.1 + R),
        ((1.5 + 0.6 * R, 0.5), 0.3 + 0.8 * R),
        ((1.8, 0.5), R),
    ],
)
def test_a_start_rests_on_the_highest_surface(place, z):
    run = lp.simulate(on(shelf(0.3), shelf(0.1, (0.4, 1.2))), start=lp.State(place), duration=0)
    assert run.samples.z[0] == approx(z, abs=1e-12)


@pytest.mark.parametrize(
    "position, entry",
    [
        ((1, 0.5, 0.302), r"shapes\[0\]"),
        ((0.2, 0.5), r"shapes\[1\]"),
        ((0.205, 0.5), r"shapes\[1\]"),
        ((1.75, 0.7), r"walls\[1\]"),
    ],
)
def test_a_start_inside_a_shape_names_it(position, entry):
    walls = [lp.Wall((1.7, 1.8), y, 0.02) for y in ((0, 0.5), (0.5, 1))]
    s = on(shelf(0.3), lp.Fence(lp.Curve([(0.2, 0.2), (0.2, 0.8)])), walls=walls)
    with pytest.raises(lp.InputError, match=f"inside {entry}"):
        lp.simulate(s, start=lp.State(position))


def test_the_goal_can_be_in_a_bowl():
    bowl = lp.Revolved(lp.Curve.arc((0, 0.3), 0.2, 270, 330), (1, 0.5), "baize")
    s = on(bowl, goal=lp.Goal((1, 0.5), 0.03))
    assert lp.simulate(s, start=lp.State((1.1, 0.5)), duration=30).outcome == "goal"


def test_a_bounce_on_a_belt_is_a_bounce_in_the_belts_frame():
    def bounce(belt, speed):
        s = on(lp.Patch((0, 2), (0, 1), velocity=(belt, 0)), ball="rubber").without("air")
        return lp.simulate(s, start=lp.State((1, 0.5, 0.1), (speed, 0, 0)), duration=0.2)

    moving, still = bounce(0.7, 0), bounce(0, -0.7)
    columns = ["slip_in", "slip_out", "tangential_impulse", "loss_normal", "loss_friction"]
    assert moving.impacts[columns].to_numpy() == approx(still.impacts[columns].to_numpy())
    books = moving.energy.iloc[-1]
    assert books.drive_work == approx(0.7 * moving.scenario.ball.mass * end(moving).vx)
    assert abs(books.residual) < 1e-9 * energy_scale(moving)


def test_a_ball_that_a_turntable_carries_round_is_at_rest_on_it():
    s = on(lp.Turntable((1, 0.5), 0.4, 1, "sand")).without("air")
    run = lp.simulate(s, start=lp.State((1.02, 0.5), (0, 0.02), (0, 0, 1)), duration=10)
    assert set(run.samples.regime) == {"rest"}
    assert run.end.position[:2] == approx((1 + 0.02 * math.cos(10), 0.5 + 0.02 * math.sin(10)))


def test_a_belt_that_drags_the_ball_into_a_wedge_slips():
    roof = lp.Extruded(lp.Curve([(0.9, 0.03), (1.1, 0)]), y=(0, 1))
    s = on(roof, lp.Patch((0, 2), (0, 1), velocity=(1, 0)), ball="rubber")
    run = lp.simulate(s, start=lp.State((0.8, 0.5)), duration=2)
    assert end(run).speed < 1e-3 and deepest_overlap(run) < R / 1000
    assert abs(run.energy.residual).max() < 1e-3 * energy_scale(run)


@pytest.mark.parametrize("seed", range(20))
def test_a_collision_is_booked_however_strong_the_friction(seed):
    chance = np.random.default_rng(seed)
    cone = lp.Revolved(lp.Curve([(0.001, 0.02), (0.015, 0)]), (1, 0.5), "bumper")
    s = gripping(
        on(lp.Turntable((1.03, 0.55), 0.2, chance.normal(0, 10)), cone, ball="rubber"), 1.5
    )
    start = lp.State((1.0192, 0.5), (-0.07, chance.normal(0, 0.03)), chance.normal(0, 30, 3))
    run = lp.simulate(s, start=start, duration=0.03)
    assert abs(run.energy.residual).max() < 1e-3 * energy_scale(run)


def test_the_acceleration_is_the_rate_of_change_of_the_velocity():
    s = on(
        lp.Revolved(lp.Curve.arc((0, 0.2), 0.2, 270, 360), (1, 0.5), "sand"), ball="table_tennis"
    )
    samples = lp.simulate(s, (3, 1), 0.3, lp.State((1.1, 0.5), (0, 1), "rolling")).samples
    change = np.gradient(samples[["vx", "vy", "vz"]], samples.t, axis=0)
    error = (samples[["ax", "ay", "az"]] - change)[2:-1] / G
    within("`ax ay az` is the velocity's rate of change, in a bowl of sand", error, 2e-3, "of g")


def test_a_curve_that_crosses_itself_too_often_is_refused():
    scribble = lp.Curve(np.random.default_rng(0).uniform(0, 1, (10_000, 2)))
    with pytest.raises(lp.InputError, match=r"shapes\[0\].*crosses itself too often"):
        lp.simulate(on(lp.Extruded(scribble, y=(0.5, 1))))


@pytest.mark.parametrize("heading", [1, -1, 1j, -1j])
def test_a_ball_leaves_a_long_flat_sheet_exactly_at_its_edge(heading):
    """No surface is measured on the way there. It is too fast to follow the edge round."""
    sheet = lp.Extruded(lp.Curve([(0.7, 0.2), (1.3, 0.2)]), y=(0.7, 1.3))
    s = lp.Scenario(board=lp.Board((2, 2), shapes=[sheet], start=(1, 1))).ideal()
    start = lp.State(velocity=(0.6 * heading.real, 0.6 * heading.imag), spin="rolling")
    landing = lp.simulate(s, duration=0.75, start=start).impacts.iloc[0]
    assert landing.t == approx(0.3 / 0.6 + math.sqrt(2 * 0.2 / G), abs=1e-6)
