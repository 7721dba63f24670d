"""The balls that pickers offer: the stock ones, and the user's own."""

from .materials import Ball, stock_ball
from .parameters import BALLS

_OWN: dict[str, Ball] = {}


def balls() -> dict[str, Ball]:
    return {name: stock_ball(name) for name in BALLS} | _OWN
