import math

import numpy as np
import pytest
from pytest import approx
from results import agrees, within
from scenes import BALLS, LOSSES, G, end, frictionless, on_plane
from scipy.integrate import solve_ivp
from scipy.optimize import bisect
from scipy.spatial.transform import Rotation

import labphys as lp


@pytest.mark.parametrize(("ball", "share"), [("steel", 5 / 7), ("table_tennis", 3 / 5)])
@pytest.mark.parametrize("heading", [0, 0.7, 4])
def test_rolling_down_a_slope(ball, share, heading):
    along = np.array([math.cos(heading), math.sin(heading)])
    s = on_plane(ball).ideal()
    last = end(lp.simulate(s, tilt=10 * along, duration=2.001))
    a = share * G * math.sin(math.radians(10))
    assert last.t == 2.001
    claim = "Rolling down a slope: a = g sin θ/(1 + k)"
    agrees(claim, [last.vx, last.vy], a * 2.001 * along, 1e-9)
    agrees(claim, [last.x, last.y], a * 2.001**2 / 2 * along, 1e-9)
    assert last.normal_force == approx(s.ball.mass * G * math.cos(math.radians(10)), rel=1e-9)
    assert math.hypot(last.friction_x, last.friction_y) == approx(s.ball.k * s.ball.mass * a, 1e-9)


def test_static_friction_does_no_work():
    run = lp.simulate(on_plane().ideal(), tilt=(10, 0), duration=2)
    assert run.energy[LOSSES].to_numpy().max() < 1e-20


def test_the_slip_threshold_by_bisection():
    def slides(degrees):
        return lp.simulate(on_plane(floor="ice").ideal(), (degrees, 0), 1).samples.slip.max() > 0

    miss = bisect(lambda degrees: slides(degrees) - 0.5, 1, 20) - math.degrees(math.atan(0.105))
    within("Steel slips on ice above tan θ = μs(1 + k)/k", miss, 0.01, "degrees")


@pytest.mark.parametrize(("offset", "regime"), [(-0.01, "rolling"), (0.01, "sliding")])
def test_slip_threshold(offset, regime):
    threshold = math.degrees(math.atan(0.03 * 1.4 / 0.4))
    run = lp.simulate(on_plane(floor="ice").ideal(), tilt=(threshold + offset, 0), duration=1)
    assert set(run.samples.regime[1:]) == {regime}


@pytest.mark.parametrize("degrees", [6.1, 20, 89])
def test_sliding_down_a_slope(degrees):
    s, angle = on_plane(floor="ice").ideal(), math.radians(degrees)
    run = lp.simulate(s, tilt=(0, degrees), duration=1)
    a, spin_up = G * (math.sin(angle) - 0.025 * math.cos(angle)), 0.025 * G * math.cos(angle) / 0.4
    claim = "Sliding down a slope: a = g(sin θ − μk cos θ)"
    agrees(claim, [end(run).vy, end(run).y], [a, a / 2], 1e-9)
    heat = 0.025 * s.ball.mass * G * math.cos(angle) * (a - spin_up) / 2
    assert run.energy.loss_slip.iloc[-1] == approx(heat, rel=1e-9)


@pytest.mark.parametrize("ball", ["steel", "table_tennis"])
@pytest.mark.parametrize("mu", [0.1, 0.35, 2])
@pytest.mark.parametrize("surface_speed", [0, 0.4, 3, -4])
def test_slide_to_roll(ball, mu, surface_speed):
    s = on_plane(ball).ideal().vary({"floor.mu_s": mu, "floor.mu_k": mu})
    start = lp.State(velocity=(1, 0), spin=(0, surface_speed / s.ball.radius, 0))
    last = end(lp.simulate(s, start=start, duration=3))
    rolling = (1 + s.ball.k * surface_speed) / (1 + s.ball.k)
    agrees("Slide to roll: v = (v₀ + kRω₀)/(1 + k)", last.vx, rolling, 1e-9)
    assert last.regime == "rolling"


# From pooltool 0.3.3: one billiard ball on open cloth, without air. For each shot: the velocity,
# the spin, the time and place at which it starts to roll, and the time and place at which it stops.
POOLTOOL = {
    "stun": ((2, 0), (0, 0, 0), 0.291248, (0.499282, 0), 14.853648, (10.900996, 0)),
    "draw": ((0.6, 0), (0, -104.986877, 0), 0.524246, (0.044935, 0), 4.892966, (-0.891219, 0)),
    "swerve": (
        *((1.5, 0), (34.995626, 17.497813, -27.9965)),
        *(0.205943, (0.279495, -0.029420), 12.922012, (7.999965, -1.846002)),
    ),
    "masse": (
        *((0.8, 0), (-87.489064, -69.991251, 34.995626)),
        *(0.546624, (0.218649, 0.195223), 7.827824, (0.218649, 2.795651)),
    ),
}


@pytest.mark.parametrize("shot", POOLTOOL)
def test_billiard_shots_agree_with_pooltool(shot):
    velocity, spin, rolls_at, rolls_from, stops_at, stops_on = POOLTOOL[shot]
    s = on_plane("billiard", "baize").without("air")
    start = lp.State(velocity=velocity, spin=spin)
    a = end(lp.simulate(s.without("rolling"), start=start, duration=rolls_at))
    claim = "Stun, draw, swerve and massé shots end where pooltool 0.3.3 puts them"
    miss = math.dist((a.x, a.y), rolls_from) / (0.1 + math.hypot(*rolls_from))
    within(claim, miss, 1e-3, "of 0.1 m plus the distance")
    assert a.wz == approx(math.copysign(max(abs(spin[2]) - 10.9 * rolls_at, 0), spin[2]), rel=1e-3)
    onward = lp.State((a.x, a.y), (a.vx, a.vy), (a.wx, a.wy, a.wz))
    rest = lp.simulate(s, start=onward, duration=20).samples.query("speed == 0").iloc[0]
    miss = math.dist((rest.x, rest.y), stops_on) / (0.1 + math.hypot(*stops_on))
    within(claim, miss, 1e-3, "of 0.1 m plus the distance")
    assert rolls_at + rest.t == approx(stops_at, abs=1 / 240)


@pytest.mark.parametrize("heading", [0, 0.3, math.pi / 4, 2, 5.5])
def test_baize_coast_down(heading):
    along = np.array([math.cos(heading), math.sin(heading)])
    start = lp.State(velocity=0.5 * along, spin="rolling")
    run = lp.simulate(on_plane("billiard", "baize").without("air"), start=start, duration=8)
    t = np.minimum(run.samples.t.to_numpy(), 0.5 / (0.01 * G))
    assert run.samples.speed.to_numpy() == approx(0.5 - 0.01 * G * t, abs=1e-9)
    path = np.outer(0.5 * t - 0.01 * G * t**2 / 2, along)
    agrees("Coasting on baize: a = −0.01 g, to a stop", run.samples[["x", "y"]], path, 1e-6)
    assert (end(run).speed, end(run).regime) == (0, "rest")


def test_rolling_resistance_that_grows_with_speed():
    s = on_plane("rubber").without("air")
    run = lp.simulate(s, start=lp.State(velocity=(2, 0), spin="rolling"), duration=5)
    speed = (2 + 0.010 / 0.006) * math.exp(-G * 0.006 * 5 / 1.4) - 0.010 / 0.006
    assert end(run).vx == approx(speed, rel=1e-8)


def test_holding_on_a_slope():
    held = lp.simulate(on_plane(), tilt=(0.03, 0.04), duration=60)
    within("Steel holds on wood at 0.05° for 60 s", held.samples[["x", "y", "speed"]], 0, "m")
    assert not held.energy[LOSSES].to_numpy().any()
    angle = math.radians(0.08)
    rolls = lp.simulate(
        on_plane().without("air").vary({"floor.b1": 0}), tilt=(0.08, 0), duration=60
    )
    assert end(rolls).vx == approx(60 * G * (math.sin(angle) - 0.00107 * math.cos(angle)) / 1.4)


def test_a_slow_ball_is_not_stopped_for_being_slow():
    start = lp.State(velocity=(1e-6, 0), spin="rolling")
    assert end(lp.simulate(on_plane().ideal(), start=start, duration=10)).x == approx(1e-5, 1e-9)


def test_spin_in_place():
    s, radius = on_plane(), 0.0075
    load, stiffness = s.ball.mass * G, 1 / ((1 - 0.3**2) / 200e9 + (1 - 0.4**2) / 1.1e9)
    torque = 3 * math.pi / 16 * 0.25 * load * (3 * load * radius / (4 * stiffness)) ** (1 / 3)
    samples = lp.simulate(s, start=lp.State(spin=(0, 0, 20)), duration=5).samples
    expected = np.maximum(20 - torque / (0.4 * s.ball.mass * radius**2) * samples.t.to_numpy(), 0)
    assert expected[-1] == 0
    agrees("Spin in place: a constant Hertz torque, to a stop", samples.wz, expected, 1e-6)
    assert samples.wz.min() == 0


TABLE_TENNIS_DRAG = 0.5 * 1.2 * 0.47 * math.pi * 0.02**2 / 0.0027


@pytest.mark.parametrize("height", [0.02, 1.0])
def test_drag_alone(height):
    s = frictionless(on_plane("table_tennis").without("rolling"))
    s = s if height == 0.02 else s.vary({"gravity": 0})
    last = end(lp.simulate(s, start=lp.State((0, 0, height), (3, 4)), duration=4))
    agrees("Drag alone: v = v₀/(1 + c v₀ t)", last.speed, 5 / (1 + TABLE_TENNIS_DRAG * 20), 1e-9)


def test_terminal_speed_without_false_slip():
    run = lp.simulate(on_plane("table_tennis").without("rolling"), tilt=(10, 0), duration=30)
    agrees("Table tennis tends to 3.60 m/s at 10°", end(run).speed, 3.60, 0.005)
    assert end(run).speed ** 2 == approx(G * math.sin(math.radians(10)) / TABLE_TENNIS_DRAG, 1e-6)
    assert run.samples.slip.max() == 0


def sand_law(ball, load):
    radius = ball.radius
    density = ball.mass / (4 / 3 * math.pi * radius**3) * load / G
    depth = min(0.005, radius, 0.46 * radius * (density / 1600) ** 0.75)
    footprint = math.sqrt(2 * radius * depth - depth**2)
    area = radius**2 * math.acos(1 - depth / radius) - (radius - depth) * footprint
    return 1600 * area * 3 * G * depth / ball.mass, 1600 * area / ball.mass, footprint


@pytest.mark.parametrize("ball", BALLS)
def test_coasting_through_sand(ball):
    s = on_plane(ball, "sand").without("air")
    bearing, drag, _ = sand_law(s.ball, G)
    steady = bearing + G * s.floor.b0 / s.ball.radius
    run = lp.simulate(s, start=lp.State(velocity=(0.3, 0.4), spin="rolling"), duration=3)
    distance = (1 + s.ball.k) / (2 * drag) * math.log(1 + drag * 0.25 / steady)
    agrees("The stopping distance in sand", math.hypot(end(run).x, end(run).y), distance, 1e-5)
    assert (end(run).speed, run.samples.slip.max()) == (0, 0)


@pytest.mark.parametrize("ball", BALLS)
def test_sand_holds_a_ball_up_to_its_bearing_force(ball):
    s = on_plane(ball, "sand")
    angle = 0.1
    for _ in range(20):
        load = G * math.cos(angle)
        angle = math.asin((sand_law(s.ball, load)[0] + load * s.floor.b0 / s.ball.radius) / G)
    assert end(lp.simulate(s, tilt=(math.degrees(angle) - 0.01, 0))).x == 0
    assert end(lp.simulate(s, tilt=(math.degrees(angle) + 0.01, 0))).x > 1e-3


def test_spin_in_sand_uses_the_buried_footprint():
    s = on_plane("cork", "sand")
    slowing = 3 * math.pi / 16 * 0.55 * G * sand_law(s.ball, G)[2] / (0.4 * 0.0075**2)
    last = end(lp.simulate(s, start=lp.State(spin=(0, 0, 100)), duration=0.1))
    assert last.wz == approx(100 - 0.1 * slowing, rel=1e-6)


def test_flight_with_drag_matches_an_ode_solver():
    def motion(_, y):
        return [*y[3:], *(np.array([0, 0, -G]) - TABLE_TENNIS_DRAG * np.linalg.norm(y[3:]) * y[3:])]

    exact = solve_ivp(motion, (0, 1), [0, 0, 5, 6, 2, 3], rtol=1e-12, atol=1e-12).y[:, -1]
    run = lp.simulate(on_plane("table_tennis"), start=lp.State((0, 0, 5), (6, 2, 3)), duration=1)
    miss = end(run)[["x", "y", "z", "vx", "vy", "vz"]] - exact
    within("Flight with drag agrees with scipy's ODE solver", miss, 1e-5, "m, m/s")
    assert set(run.samples.regime) == {"airborne"}


@pytest.mark.parametrize("spin", [(3, -4, 12), (300, 900, -50)])
def test_orientation_follows_the_spin(spin):
    last = end(lp.simulate(on_plane(), start=lp.State((0, 0, 10), spin=spin), duration=1))
    turned = Rotation.from_quat([last.qx, last.qy, last.qz, last.qw])
    assert (turned * Rotation.from_rotvec(spin).inv()).magnitude() < 1e-9
