import dataclasses
import json
import math
import pickle

import pytest
from pytest import approx

import labphys as lp
from labphys import checks
from labphys.materials import parameters
from labphys.simulation import provenance


def test_the_defaults():
    s = lp.Scenario()
    assert (s.ball.name, s.floor.name, s.wall.name, s.rim.name) == (
        "steel",
        "wood",
        "hardwood",
        "hardwood",
    )
    assert s.ball.mass == approx(7900 * 4 / 3 * math.pi * 0.0075**3)
    assert (s.floor.mu_s, s.floor.mu_k, s.floor.b0, s.floor.e) == (
        0.35,
        0.25,
        approx(8.025e-6),
        0.55,
    )
    assert s.board.size == approx((0.3, 0.3 * 19 / 9))
    assert not s.tuned
    with pytest.raises(dataclasses.FrozenInstanceError):
        s.floor.e = 1


def test_there_are_forty_different_combinations():
    assert len(set(lp.combinations())) == 40


@pytest.mark.parametrize("name", ["Table Tennis", "table-tennis", "TABLE_TENNIS", " tabletennis "])
def test_names_ignore_case_spaces_and_hyphens(name):
    assert lp.Scenario(name) == lp.Scenario("table_tennis")


def test_vary_changes_only_what_it_names():
    s = lp.Scenario()
    bigger = s.vary({"ball.radius": 0.015})
    assert (bigger.ball.mass, bigger.floor, bigger.tuning) == (
        s.ball.mass,
        s.floor,
        {"ball.radius": 0.015},
    )
    assert bigger.board.size[0] == approx(0.6)
    assert s == lp.Scenario()


def test_vary_checks_the_result_whatever_the_order():
    changes = {"floor.mu_k": 0.8, "floor.mu_s": 0.9, "floor": "ice"}
    one, other = lp.Scenario().vary(changes), lp.Scenario().vary(dict(reversed(changes.items())))
    assert one == other and (one.floor.mu_k, one.floor.e) == (0.8, 0.45)


def test_another_ball_reloads_every_pair():
    assert lp.Scenario().ideal().vary({"ball": "cork"}).rim == lp.Scenario("cork").rim


def test_resized_keeps_density_and_the_rolling_ratios():
    s = lp.Scenario("rubber").resized(0.03)
    assert (s.ball.density, s.floor.b0 / 0.03, s.wall.b1 / 0.03) == approx((1100, 0.01, 0.006))


def test_without_sets_values_that_vary_can_override():
    s = lp.Scenario().ideal()
    assert (s.rim.e, s.wall.b0, s.air.density, s.bounce_cutoff, s.floor.mu_s) == (
        1,
        0,
        0,
        1e-6,
        0.35,
    )
    assert s.vary({"floor.e": 0.5}).floor.e == 0.5


def test_a_maze_is_never_scaled_twice():
    there_and_back = lp.Scenario("billiard").vary({"ball": "table_tennis"}).vary({"ball": "steel"})
    assert there_and_back.board == lp.boards.maze()
    assert lp.Scenario("cork", board=lp.Scenario("billiard").board).board == lp.boards.maze()


def test_a_users_board_is_never_scaled():
    board = lp.Board((2, 1), holes=[lp.Hole((0.5, 0.5), 0.016)], goal=lp.Goal((1.8, 0.5), 0.05))
    assert lp.Scenario("billiard", board=board).board == board


def test_a_scenario_survives_pickling():
    s = lp.Scenario("billiard").ideal()
    assert pickle.loads(pickle.dumps(s)) == s


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ball": "stell"}, "Did you mean 'steel'"),
        ({"floor": "bumper"}, "Unknown floor"),
        ({"floor.mu": 0.1}, "floor.mu_s"),
        ({"floor.mu_k": 0.5}, r"floor.mu_k \(0.5\) is above mu_s \(0.35\)"),
        ({"wall.e": 1.2}, "wall.e is 1.2. It must be at least 0 and at most 1"),
        ({"ball.k": 0}, "above 0 and at most 2"),
        ({"ball.mass": math.nan}, "ball.mass is nan"),
        ({"gravity": "9.81"}, "must be a number"),
        ({"floor.e": True}, "must be a number"),
        ({"floor.b0": 0.01}, "b0 is a length"),
        ({"board": "maze"}, "must be a Board"),
        ({"board": lp.boards.dip(0.02, 0.008), "ball": "billiard"}, "tighter than the ball"),
    ],
)
def test_refusals_name_the_cause(changes, words):
    with pytest.raises(ValueError, match=words):
        lp.Scenario().vary(changes)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda book: book["pairs"]["cork"]["ice"].pop("e"), "cork on ice must have"),
        (lambda book: book["balls"]["cork"]["diameter"].update(unit="mm"), "must be in m"),
        (lambda book: book["air"]["density"].update(basis="reference"), "needs a source"),
        (lambda book: book["air"]["density"].pop("basis"), "air.density.basis is missing"),
    ],
)
def test_the_ledger_is_validated(damage, words):
    book = json.loads(parameters.catalogue_bytes())
    damage(book)
    with pytest.raises(ValueError, match=words):
        checks.from_document(parameters.Catalogue, book, "The catalogue")


def test_each_value_has_its_basis():
    s = lp.Scenario("billiard", "baize").vary({"floor.e": 0.3})
    basis = {entry.name: entry.basis for entry in provenance.entries(s)}
    names = ["floor.mu_k", "floor.b0", "floor.mu_s", "floor.e"]
    assert [basis[name] for name in names] == ["reference", "derived", "assumed", "tuned"]


def test_tuning_does_not_depend_on_which_balls_have_been_added():
    marble = lp.Ball("marble", 0.008, 0.005)
    plain, tuned = lp.Scenario(marble), lp.Scenario(marble).vary({"ball.k": 0.5})
    for other in (marble, lp.Ball("marble", 0.01, 0.02, k=0.5)):
        assert (plain.tuning, tuned.tuning) == ({}, {"ball.k": 0.5})
        lp.add_ball(other)
    assert not plain.tuned and tuned.untuned() == plain


@pytest.mark.parametrize("stated", [{}, {"k": 0.4}], ids=["typed", "saved"])
def test_a_ball_files_fitted_k_is_used(stated):
    fitted = [{"on": "", "quantity": "k", "value": 0.6, "error": 0.01}]
    document = {"name": "mine", "radius": 0.01, "mass": 0.01, "fitted": fitted} | stated
    s = lp.Scenario(lp.load_ball(json.dumps(document).encode()))
    assert ("ball.k", 0.6, "fitted") in [(e.name, e.value, e.basis) for e in provenance.entries(s)]


def test_the_catalogue_answers_to_the_name_in_students_copies_of_lesson_12():
    assert "steel on wood" in lp.parameters.ledger().groups()
