"""The closed forms for rolling on apparatus, for a solid ball, a shell and a hoop's k."""

import math

import numpy as np
import pytest
from pytest import approx
from results import agrees, within
from scenes import ENERGY_SCALE, G, end, energy_scale, gripping
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq
from scipy.special import ellipk

import labphys as lp

R = 0.0075
pytestmark = pytest.mark.parametrize("k", [2 / 5, 2 / 3, 1], ids=["2/5", "2/3", "1"])


def on(shapes, k, size=(3, 3), **values):
    board = shapes if isinstance(shapes, lp.Board) else lp.Board(size, shapes=shapes)
    everywhere = {f"{role}.{key}": values[key] for role in ("floor", "wall") for key in values}
    return gripping(lp.Scenario(board=board).ideal()).vary({"ball.k": k} | everywhere)


def zeros(t, values):
    return CubicSpline(t, values).roots(extrapolate=False)


@pytest.mark.parametrize("flat", ["the floor", "a sheet", "a second shape"])
@pytest.mark.parametrize("radius", [0.1, 0.5])
@pytest.mark.parametrize("slope", [15, 40])
def test_a_ramp_into_an_arc(k, flat, radius, slope):
    level = 0 if flat == "the floor" else 0.05
    bend = lp.Curve.arc((1.5, level + radius), radius, 270 - slope, 270)
    top = bend.start[0] - 0.2 / math.tan(math.radians(slope)), bend.start[1] + 0.2
    ramp, runout = lp.Curve([top, bend.start]) + bend, lp.Curve([bend.end, (9, level)])
    curves = {"the floor": [ramp], "a sheet": [ramp + runout], "a second shape": [runout, ramp]}
    s = on([lp.Extruded(curve, y=(0, 1)) for curve in curves[flat]], k, (9, 1))
    run = lp.simulate(s, start=lp.State((top[0] + 0.02, 0.5)), duration=2)
    drop = run.samples.z[0] - level - R
    assert end(run).x > 1.6
    agrees(
        "Down a ramp and an arc: v² = 2gΔh/(1 + k)", end(run).vx ** 2, 2 * G * drop / (1 + k), 1e-6
    )
    assert run.impacts.empty and set(run.samples.regime[1:]) == {"rolling"}
    assert end(run).z == approx(level + R, abs=1e-9)


@pytest.mark.parametrize("level", [0, 0.05], ids=["the floor", "a sheet"])
@pytest.mark.parametrize("slope", [0.1, 1, 10, 35])
def test_a_slope_meets_the_flat_at_a_corner(k, level, slope):
    angle = math.radians(slope)
    points = [(0, level + math.tan(angle)), (1, level), (30, level)][: 3 if level else 2]
    s = on([lp.Extruded(lp.Curve(points), y=(0, 1))], k, (30, 1), e=0, e_t=0)
    run = lp.simulate(s, start=lp.State((0.9, 0.5), (0.4, 0), "rolling"), duration=1)
    first = run.samples.iloc[0]
    speed = math.sqrt(first.speed**2 + 2 * G * (first.z - level - R) / (1 + k))
    after = speed * (math.cos(angle) + k) / (1 + k)
    agrees("A corner: v′ = v(cos θ + k)/(1 + k)", end(run).vx, after, 1e-6)
    assert end(run).x > 1.01 and abs(run.energy.residual).max() < 1e-6 * energy_scale(run)


@pytest.mark.parametrize("release", [2, 40, 80])
@pytest.mark.parametrize("heading", [0, 2])
def test_the_period_in_a_bowl(k, release, heading):
    rho, angle = 0.2 - R, math.radians(release)
    s = on([lp.Revolved(lp.Curve.arc((0, 0.2), 0.2, 270, 360), (1, 1))], k)
    along = np.array([math.cos(heading), math.sin(heading)])
    run = lp.simulate(s, start=lp.State(1 + rho * math.sin(angle) * along), duration=4)
    times = zeros(run.samples.t, (run.samples[["x", "y"]] - 1) @ along)
    period = 4 * math.sqrt((1 + k) * rho / G) * ellipk(math.sin(angle / 2) ** 2)
    agrees("The period in a bowl, from 2° to 80°", times[2] - times[0], period, 1e-5)
    assert run.impacts.empty


@pytest.mark.parametrize("offset", [0.02, 0.15, 0.3])
def test_a_cycloid_takes_the_same_time_from_any_height(k, offset):
    board = lp.boards.cycloid(radius=0.1)
    middle = board.size[0] / 2
    samples = lp.simulate(on(board, k), start=lp.State((middle - offset, 0.1))).samples
    time = math.pi * math.sqrt((1 + k) * 0.1 / G)
    agrees("A cycloid: t = π√((1 + k)a/g)", zeros(samples.t, samples.x - middle)[0], time, 1e-4)


def round_the_loop(k, height, way):
    """The samples in its upper half, and the run. `height` is above the centre's lowest place."""
    circle = lp.Curve.arc((1, 0.1), 0.1, -90, 270)
    curve = lp.Curve([(0, 0), (1, 0)]) + circle + lp.Curve([(1, 0), (2, 0)])
    speed = way * math.sqrt(2 * G * height / (1 + k))
    s = on([lp.Extruded(curve, y=(0, 1))], k, (2, 1))
    run = lp.simulate(s, start=lp.State((1 - way * 0.3, 0.5, R), (speed, 0), "rolling"))
    return run.samples.query("z > 0.1"), run


@pytest.mark.parametrize("way", [1, -1])
def test_a_loop(k, way):
    rho = 0.1 - R
    upper, run = round_the_loop(k, 4 * rho, way)
    top = zeros(upper.t, upper.x - 1)[0]
    load = run.scenario.ball.mass * G * (2 * (4 - 2) / (1 + k) - 1)
    found = np.interp(top, upper.t, upper.normal_force)
    agrees("At the top of a loop, N = m(v²/ρ − g)", found, load, 5e-3)
    assert run.impacts.empty and way * (end(run).x - 1) > 1

    def stays_on(height):
        return "airborne" not in set(round_the_loop(k, height, way)[0].regime)

    low, high = 2 * rho, 4 * rho
    for _ in range(12):
        low, high = (low, middle) if stays_on(middle := (low + high) / 2) else (middle, high)
    agrees("The least height for a loop is ρ(5 + k)/2", high, rho * (5 + k) / 2, 5e-3)


def angle_on_dome(k, mu, regime):
    """The angle from the top, in degrees, at which this regime starts."""
    rho = 0.3 + R
    s = on([lp.Revolved(lp.Curve.arc((0, 0), 0.3, 90, 0), (1, 1))], k, mu_s=mu, mu_k=mu)

    def until(duration):
        return lp.simulate(s, start=lp.State((1.0001, 1)), duration=duration).samples

    samples = until(4)
    before = samples.t[(samples.regime == regime).idxmax() - 1]
    for time in before + np.arange(1, 60) / 9600:  # A tick is too coarse.
        if (last := until(time).iloc[-1]).regime == regime:
            break
    return math.degrees(math.asin((last.x - 1) / rho))


@pytest.mark.parametrize("mu", [0.1, 0.5, 1])
def test_where_a_ball_slips_on_a_dome(k, mu):
    slips = brentq(lambda a: k * math.sin(a) - mu * ((3 + k) * math.cos(a) - 2), 0, 1.5)
    error = angle_on_dome(k, mu, "sliding") - math.degrees(slips)
    within("On a dome it slips at k sin θ = μs((3 + k) cos θ − 2)", error, 0.1, "degrees")


def test_where_a_ball_leaves_a_dome(k):
    smooth, rough, rougher = (angle_on_dome(k, mu, "airborne") for mu in (0, 5, 10))
    found = smooth, 2 * rougher - rough  # It slips first, over an angle that goes as 1/μ.
    error = found - np.degrees(np.arccos([2 / 3, 2 / (3 + k)]))
    within("It flies at cos θ = 2/3 with μ = 0, and toward 2/(3 + k)", error, 0.1, "degrees")


@pytest.mark.parametrize("lean", [5, 30, 45, 65])
@pytest.mark.parametrize("kind", ["groove", "rails"])
def test_rolling_on_two_lines(k, kind, lean):
    gap = 2 * R * math.sin(math.radians(lean))
    board = lp.boards.groove(lean) if kind == "groove" else lp.boards.rails(gap)
    run = lp.simulate(on(board, k), (5, 0), 1, lp.State(None, (0.1, 0), "rolling"))
    expected = G * math.sin(math.radians(5)) / (1 + k / math.cos(math.radians(lean)) ** 2)
    agrees("In a groove or on rails: a = g sin θ/(1 + k/cos²β)", end(run).vx - 0.1, expected, 1e-6)
    assert run.samples.ax.to_numpy() == approx(expected, rel=1e-3)
    assert run.samples.slip.max() == run.samples.side_slip.max() == 0


@pytest.mark.parametrize("rate", [20, 35])
def test_inside_a_tube(k, rate):
    s = on([lp.Revolved(lp.Curve([(0.1, 0), (0.1, 1)]), (1, 1))], k)
    start = lp.State((1.1 - R, 1, 0.8), (0, rate * (0.1 - R), 0), "rolling")
    samples = lp.simulate(s, start=start, duration=2).samples
    turns = zeros(samples.t[1:], samples.vz[1:])
    swing = 0.8 - CubicSpline(samples.t, samples.z)(turns[0])
    expected = rate * math.sqrt(k / (1 + k)), 2 * G / (k * rate**2)
    found = 2 * math.pi / (turns[2] - turns[0]), swing
    agrees("In a tube the height swings at Ω√(k/(1 + k)), by 2g/(kΩ²)", found, expected, 1e-3)


@pytest.mark.parametrize("spin", [10, -25])
@pytest.mark.parametrize("velocity", [(0, 0.3), (-0.4, 0.1)])
@pytest.mark.parametrize("slope", [0, 2])
def test_on_a_turntable(k, spin, velocity, slope):
    s = on([lp.Turntable((1.5, 1.5), 1.5, spin)], k)
    run = lp.simulate(s, (slope, 0), 3, lp.State((1.6, 1.45), velocity, "rolling"))
    t, found = run.samples.t.to_numpy(), run.samples[["vx", "vy"]].to_numpy() @ (1, 1j)
    drift = 1j * G * math.sin(math.radians(slope)) / (k * spin)
    rate = np.unwrap(np.angle((found - drift) / (found[0] - drift)))[-1] / t[-1]
    agrees("On a turntable it circles at Ωk/(1 + k)", rate, spin * k / (1 + k), 1e-4)
    if slope:
        path = CubicSpline(t, run.samples[["x", "y"]].to_numpy() @ (1, 1j))
        period = 2 * math.pi / abs(rate)
        error = abs((path(period) - path(0)) / period / drift - 1)
        within("On a leaning one it drifts across at g sin θ/(kΩ)", error, 1e-4)
    assert set(run.samples.regime) == {"rolling"} and run.energy.loss_slip.max() < 1e-12
    balance = run.energy.residual / energy_scale(run)
    within("The ledger balances on a turntable", balance, 1e-4, ENERGY_SCALE)


@pytest.mark.parametrize("speed", [0.3, 1.5])
def test_a_belt_and_the_still_floor_beyond(k, speed):
    s = on([lp.Patch((0, 1), (0, 1), velocity=(speed, 0))], k, mu_s=0.4, mu_k=0.3)
    run = lp.simulate(s, start=lp.State((0.5, 0.5)), duration=8)
    last_on_belt = run.samples.query("x < 1").iloc[-1]
    agrees("A belt brings a ball to uk/(1 + k)", last_on_belt.vx, speed * k / (1 + k), 1e-6)
    within("Beyond the belt it stops dead", end(run).speed / speed, 1e-6, "of the belt's speed")
    assert (last_on_belt.regime, last_on_belt.slip, end(run).regime) == ("rolling", 0, "rest")
    assert run.samples.slip[0] == approx(speed)
    work, books = run.scenario.ball.mass * speed**2 * k / (1 + k), run.energy.iloc[-1]
    assert books.drive_work == approx(work) and books.loss_slip == approx(work, rel=1e-4)


@pytest.mark.parametrize("border", [0.2, 0.31415, 0.77])
@pytest.mark.parametrize("spin", [0, -0.5, 2])
def test_sliding_from_ice_onto_wood(k, border, spin):
    s = on([lp.Patch((0, border), (0, 1), "ice")], k, (9, 1), mu_s=0.35, mu_k=0.25)
    start = lp.State((0.1, 0.5), (1.5, 0), (0, 1.5 * spin / R, 0))
    run = lp.simulate(s, start=start, duration=2)
    final = 1.5 * (1 + k * spin) / (1 + k)
    agrees("From ice onto wood: v = (v₀ + kRω₀)/(1 + k)", end(run).vx, final, 1e-6)
    # How fast it is a moment after the border tells when it crossed.
    on_ice, on_wood = (math.copysign(mu * G, spin - 1) for mu in (s.surfaces["ice"].mu_k, 0.25))
    arrival = math.sqrt(1.5**2 + 2 * on_ice * (border - 0.1))
    after = run.samples.query(f"x > {border}").iloc[0]
    crossed = after.t - (after.vx - arrival) / on_wood
    within("It meets the wood at the exact time", crossed - (arrival - 1.5) / on_ice, 1e-8, "s")


def test_floor_ceiling_floor(k):
    s = on([lp.Extruded(lp.Curve([(0, 0.3), (3, 0.3)]), y=(0, 3))], k, e=1, e_t=1)
    run = lp.simulate(s, start=lp.State((1.5, 1.5, 0.1), (1, 0, -5)), duration=0.2)
    speeds = [run.samples.query(f"t > {t}").vx.iloc[0] for t in run.impacts.t[:3]]
    turn = math.acos((1 - k) / (1 + k))  # Each bounce turns (v, √k·Rω) by this, and reflects it.
    expected = [3 / 7, -31 / 49, -333 / 343] if k == 2 / 5 else np.cos(turn * np.arange(1, 4))
    within("Floor, ceiling, floor: 3/7, −31/49, −333/343", np.subtract(speeds, expected), 1e-9)


@pytest.mark.parametrize("angle", [0, 0.5, 2.2])
@pytest.mark.parametrize("offset", [0, 0.05], ids=["along it", "bouncing off it"])
def test_a_slanted_wall_is_an_upright_one_turned(k, angle, offset):
    def path(wall, turn):
        def turned(x, y, origin=0):
            point = origin * (1 + 1j) + turn * complex(x, y)
            return point.real, point.imag

        s = lp.Scenario("rubber", board=lp.Board((4, 4), shapes=[wall(turned)]))
        start = lp.State(turned(0.19 - R - offset, -1, 2), turned(5 * offset, 0.2), "rolling")
        samples = lp.simulate(s.vary({"ball.k": k}), turned(12, 5), 1.5, start).samples
        return (samples[["x", "y"]].to_numpy() @ (1, 1j) - (2 + 2j)) / turn, samples.z

    upright = path(lambda _: lp.Wall((2.19, 2.21), (0.5, 3.5), 0.1), 1)
    slanted = path(
        lambda turned: lp.Fence(lp.Curve([turned(0.2, -1.5, 2), turned(0.2, 1.5, 2)]), 0.1, 0.02),
        np.exp(1j * angle),
    )
    error = abs(np.subtract(slanted, upright))
    within("A slanted fence gives an upright wall's path, turned", error, 1e-6, "m")


@pytest.mark.parametrize("kind", ["rails", "ring", "cone", "hole"])
def test_a_centred_drop(k, kind):
    shapes = {
        "rails": [lp.Extruded(lp.Curve([(x, 0), (x, 0.1)]), y=(0, 2)) for x in (0.995, 1.005)],
        "ring": [lp.Revolved(lp.Curve([(0.005, 0), (0.005, 0.1)]), (1, 1))],
        "cone": [lp.Revolved(lp.Curve([(0, 0.05), (0.05, 0.1)]), (1, 1))],
        "hole": [lp.Hole((1, 1), 0.005)],
    }
    s = lp.Scenario(board=lp.Board((3, 3), shapes=shapes[kind])).vary({"ball.k": k})
    run = lp.simulate(s, start=lp.State((1, 1, 0.2)), duration=3)
    aside = run.samples[["vx", "vy", "wx", "wy", "wz"]] * [1, 1, R, R, R]
    within("A centred drop on two edges or a narrow hole goes straight up", aside, 1e-9, "m/s")
    over_edges = math.sqrt(R**2 - 0.005**2)
    seat = {"hole": over_edges, "cone": 0.05 + R * math.sqrt(2)}.get(kind, 0.1 + over_edges)
    assert run.samples.vz.max() > 0.3
    assert (end(run).regime, end(run).z) == ("rest", approx(seat, abs=1e-7))
