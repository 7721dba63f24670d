"""What can be chosen by name: stock balls and materials, and the user's own with their files."""

import weakref
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from .. import checks, files
from ..checks import InputError
from .parameters import BALLS, FLOORS, WALLS
from .properties import FORMS, Ball, Material, stock_ball, surface_of

T = TypeVar("T")
MEGABYTES = 1
_BALL_FORMAT = 2
_MATERIAL_FORMAT = 1
_STOCK = {"floor": FLOORS, "wall": WALLS, "material": FLOORS + WALLS}
_BALLS: dict[str, Ball] = {}
_MATERIALS: dict[str, Material] = {}
_WATCHERS: list[weakref.WeakMethod[Callable[[], None]]] = []


@cache
def _racers() -> dict[str, Ball]:
    """Of steel, and 50 mm across. The thin hoop and the disc are 10 mm wide, the cylinder 50."""
    masses = {"hoop": 0.012, "disc": 0.155, "cylinder": 0.776}
    return {form: Ball(form, 0.025, masses[form], form=form) for form in FORMS}


def balls() -> dict[str, Ball]:
    return {name: stock_ball(name) for name in BALLS} | _racers() | _BALLS


def spheres() -> dict[str, Ball]:
    """The balls that can be steered."""
    return {name: ball for name, ball in balls().items() if ball.form == "sphere"}


def materials(role: str) -> dict[str, str | Material]:
    """The choices for a "floor", a "wall" or any "material". A user's own may be either."""
    return {**{name: name for name in _STOCK[role]}, **_MATERIALS}


def ball_from(ball: Any) -> Ball:
    if isinstance(ball, Ball):
        return ball
    known = balls()
    return known[checks.choice("ball", ball, known)]


def material_from(material: Any, role: str = "material") -> str | Material:
    if isinstance(material, Material):
        return material
    known = materials(role)
    return known[checks.choice(role, material, known)]


def watch(method: Callable[[], None]) -> None:
    """Call a bound method whenever something is added, for as long as its object lives."""
    _WATCHERS[:] = [*(watcher for watcher in _WATCHERS if watcher()), weakref.WeakMethod(method)]


def _announce() -> None:
    for watcher in _WATCHERS.copy():
        if method := watcher():
            method()


def _checked_ball(ball: Ball) -> Ball:
    checks.instance("ball", ball, Ball, 'lp.Ball("marble", radius=0.008, mass=0.0054)')
    if checks.plain_name(ball.name) in map(checks.plain_name, BALLS):
        raise InputError(f"{ball.name!r} is the name of a stock ball. Give yours another.")
    for name in _STOCK["material"]:
        surface_of(ball, name)
    return ball


def _checked_material(material: Material) -> Material:
    return checks.instance("material", material, Material, 'lp.Material("carpet", like="baize")')


def add_ball(ball: Ball) -> Ball:
    """Offer your own ball by name, in scenarios and in every picker."""
    _BALLS[_checked_ball(ball).name] = ball
    _announce()
    return ball


def add_material(material: Material) -> Material:
    """Offer your own floor or wall by name, in scenarios and in every picker."""
    _MATERIALS[_checked_material(material).name] = material
    _announce()
    return material


def save_ball(ball: Ball, path: files.Target) -> None:
    """Write your own ball as JSON, and add it to the pickers."""
    files.write_json(path, {"format": _BALL_FORMAT, **files.document(_checked_ball(ball))})
    add_ball(ball)


def save_material(material: Material, path: files.Target) -> None:
    """Write your own floor or wall as JSON, and add it to the pickers."""
    entries = files.document(_checked_material(material))
    files.write_json(path, {"format": _MATERIAL_FORMAT, **entries})
    add_material(material)


def _read(kind: type[T], source: files.Source, newest: int) -> T:
    name = files.source_name(source)
    document = files.parse_json(files.read_bytes(source, MEGABYTES), name)
    files.check_format(document, newest, name)
    return checks.from_document(kind, document, name)


def load_ball(source: files.Source) -> Ball:
    """Read a ball's JSON file, and add it to the pickers."""
    ball = _read(Ball, source, _BALL_FORMAT)
    # A saved file spells out the values that its ball borrowed, and those give way to fitted ones.
    fitted, borrowable = ball.fitted_on(""), ("k", "modulus", "poisson")
    stale = [key for key in borrowable if key in fitted and vars(ball)[key] == ball.borrowed(key)]
    return add_ball(checks.changed(ball, {key: fitted[key] for key in stale}))


def load_material(source: files.Source) -> Material:
    """Read a material's JSON file, and add it to the pickers."""
    return add_material(_read(Material, source, _MATERIAL_FORMAT))
