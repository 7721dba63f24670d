import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import labphys as lp
from labphys.cli.main import main
from labphys.simulation import provenance
from labphys.widgets import CompareLab, MazeLab

CARPET = lp.Material("carpet", like="baize", mu_s=0.05, mu_k=0.04)
PLANE = lp.boards.plane()
SLIDING = 9.81 * (math.sin(math.radians(30)) - 0.04 * math.cos(math.radians(30)))  # m/s²


def test_the_rest_is_borrowed_ball_by_ball_and_marked():
    s = lp.Scenario("steel", CARPET).vary({"ball": "rubber"})
    assert (s.floor.name, s.floor.mu_k, s.floor.e) == (
        "carpet",
        0.04,
        lp.Scenario("rubber", "baize").floor.e,
    )
    basis = {
        entry.name: entry.basis for entry in provenance.entries(lp.Scenario("billiard", CARPET))
    }
    assert (basis["floor.mu_k"], basis["floor.b0"]) == ("given", "assumed")
    assert not s.tuned and s.vary({"floor.e": 0.1}).untuned() == s


def test_it_works_in_sweeps_files_and_the_shell():
    s = lp.Scenario(board=PLANE)
    table = lp.sweep(s, {"floor": ["wood", CARPET], "air.density": [0]}, (30, 0), 1)
    assert list(table.floor) == ["wood", "carpet"] and table.final_speed[1] == approx(SLIDING)
    lp.save_material(CARPET, "carpet.json")
    assert lp.load_material("carpet.json") == lp.Scenario(wall="Carpet").wall.material == CARPET
    main(
        [
            "run",
            "--floor",
            "carpet.json",
            "--board",
            "plane",
            "--without",
            "air",
            "--tilt",
            "30",
            "0",
            "--duration",
            "1",
        ]
    )
    assert pd.read_csv("run.csv")["vx (m/s)"].iloc[-1] == approx(SLIDING)
    assert lp.load("run.labphys").scenario.vary({"ball": "cork"}).floor.material == CARPET


def test_it_joins_the_pickers_and_the_comparison():
    lab, compare = MazeLab(), CompareLab(balls="steel", floors=["wood", CARPET])
    lab.panel.pickers.floor.value = "carpet"
    assert lab.scenario == lp.Scenario(floor=CARPET)
    assert [run.scenario.floor.name for run in compare.runs] == ["wood", "carpet"]
    lp.add_material(lp.Material("carpet", mu_s=0.9))
    assert compare.runs[1].scenario.floor.mu_s == 0.9 and "carpet" in set(compare.table.floor)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_switching_losses_off_reaches_every_material_on_the_board(order):
    board = lp.Board((1, 1), shapes=[lp.Patch((0, 1), (0, 0.5), CARPET)])
    steps, s = [lambda s: s.ideal(), lambda s: s.vary({"board": board})], lp.Scenario()
    for step in order:
        s = steps[step](s)
    assert {(each.e, each.b0) for each in s.surfaces.values()} == {(1, 0)}
    assert s.surfaces["carpet"].mu_k == 0.04


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"name": "Ice"}, "name of its own"),
        ({"name": "a", "like": "felt"}, "Unknown floor or wall"),
        ({"name": "a", "mu_s": 0.1, "mu_k": 0.2}, "is above mu_s"),
        ({"name": "a", "e": 2}, "e is 2"),
        ({"name": "a", "mu": 2}, "mu is not a known key"),
    ],
)
def test_refusals(entries, words):
    with pytest.raises(lp.InputError, match=words):
        lp.Material(**entries)


@pytest.mark.parametrize("floor", ["baize", lp.Material("rug", like="baize", b1=0)], ids=str)
def test_a_fit_is_kept_as_a_material_or_with_the_ball(floor):
    """A coast at a steady g·(b0/R)/(1 + k), for b0 = 0.3 mm."""
    t = np.arange(0, 2, 1 / 60)
    x = 0.8 * t - 9.81 * 0.04 / 1.4 * t**2 / 2 + np.random.default_rng(0).normal(0, 2e-4, len(t))
    s = lp.Scenario("steel", floor).without("air").vary({"floor.b1": 0})
    fit = lp.fit(pd.DataFrame({"t": t, "x": x}), s, "coast")
    lp.save_material(fit.material("carpet"), "carpet.json")
    again = lp.Scenario("cork", lp.load_material("carpet.json"))
    assert (again.floor.b0, again.floor.b1, again.floor.like) == (
        approx(3e-4, rel=0.01),
        0,
        "baize",
    )
    assert ("floor.b0", "fitted") in [(e.name, e.basis) for e in provenance.entries(again)]
    with pytest.warns(lp.MeasurementWarning, match="air.density"):
        lp.save_ball(fit.ball("mine"), "mine.json")
    assert lp.Scenario(lp.load_ball("mine.json"), floor).floor.b0 == again.floor.b0
