"""The balls that can be chosen by name: the stock ones, and the user's own, with their files."""

import weakref
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from .. import checks, files
from ..checks import InputError
from .parameters import BALLS, FLOORS, WALLS
from .properties import Ball, stock_ball, surface_from

BALL_MEGABYTES = 1
_FORMAT = 1
_OWN: dict[str, Ball] = {}
_WATCHERS: list[weakref.WeakMethod[Callable[[], None]]] = []


def balls() -> dict[str, Ball]:
    return {name: stock_ball(name) for name in BALLS} | _OWN


def ball_from(ball: Any) -> Ball:
    return ball if isinstance(ball, Ball) else balls()[checks.choice("ball", ball, [*BALLS, *_OWN])]


def watch(method: Callable[[], None]) -> None:
    """Call a bound method whenever a ball is added, for as long as its object lives."""
    _WATCHERS[:] = [*(watcher for watcher in _WATCHERS if watcher()), weakref.WeakMethod(method)]


def _checked(ball: Ball) -> Ball:
    checks.instance("ball", ball, Ball, 'lp.Ball("marble", radius=0.008, mass=0.0054)')
    if checks.plain_name(ball.name) in map(checks.plain_name, BALLS):
        raise InputError(f"{ball.name!r} is the name of a stock ball. Give yours another.")
    for role, names in (("floor", FLOORS), ("wall", WALLS)):
        for name in names:
            surface_from(name, role, ball)
    return ball


def add_ball(ball: Ball) -> Ball:
    """Offer your own ball by name, in scenarios and in every picker."""
    ball = _checked(ball)
    _OWN[ball.name] = ball
    for watcher in _WATCHERS.copy():
        if method := watcher():
            method()
    return ball


def save_ball(ball: Ball, path: files.Target) -> None:
    """Write your own ball as JSON, and add it to the pickers."""
    files.write_json(path, {"format": _FORMAT, **asdict(_checked(ball))})
    add_ball(ball)


def load_ball(source: files.Source) -> Ball:
    """Read a ball's JSON file, and add it to the pickers."""
    name = files.source_name(source)
    document = files.parse_json(files.read_bytes(source, BALL_MEGABYTES), name)
    files.check_format(document, _FORMAT, name)
    ball = checks.from_document(Ball, document, name)
    # A saved file spells out the values that its ball borrowed, and those give way to fitted ones.
    lender = vars(stock_ball(ball.like))
    borrowed = {
        key: fit for key, fit in ball.fitted_on("").items() if vars(ball)[key] == lender[key]
    }
    return add_ball(checks.changed(ball, borrowed))
