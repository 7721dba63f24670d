"""The ball and the floor that a student describes, and keeping them once they are fitted."""

import itertools
import math
from dataclasses import replace
from pathlib import Path

from labphys import checks
from labphys.checks import InputError
from labphys.materials import registry
from labphys.materials.properties import Ball, Material, stock_ball
from labphys.measurement.fitting import Fit
from labphys.simulation.scenario import Scenario

from .folder import file_name
from .recordings import caught_doubts
from .settings import INSIDES, Settings


def described(s: Scenario) -> dict[str, object]:
    """The settings that say the same as a scenario."""
    ball = s.ball
    sizes = {"diameter": round(2e3 * ball.radius, 9), "mass": round(1e3 * ball.mass, 9)}
    return sizes | {"like": ball.like, "floor": s.floor.name}


def _is_same(a: Ball, b: Ball) -> bool:
    sizes = zip((a.radius, a.mass), (b.radius, b.mass), strict=True)
    return a.like == b.like and all(itertools.starmap(math.isclose, sizes))


def _file(home: Path, name: str) -> Path:
    return home / f"{file_name(name)}.json"


def _kept_ball(home: Path, ball: Ball) -> tuple[str, Ball | None]:
    """The name under which this specimen is or will be kept, beside others of its name."""
    for name in checks.numberings(ball.name):
        if not _file(home, name).exists():
            break
        try:
            if _is_same(earlier := registry.load_ball(_file(home, name)), ball):
                return name, earlier
        except InputError:
            pass  # It is some other file, which must stay as it is.
    return name, None


def scenario_of(settings: Settings, given: Scenario | None, home: Path) -> Scenario:
    """What was measured of this ball before comes along, so that a drop and a coast add up."""
    assert settings.diameter
    radius = settings.diameter / 2e3
    typical = stock_ball(settings.like).density * 4 / 3 * math.pi * radius**3
    mass = settings.mass / 1e3 if settings.mass else typical
    ball = Ball(settings.ball_name, radius, mass, like=settings.like)
    earlier = _kept_ball(home, ball)[1]
    if given and _is_same(given.ball, ball) and not earlier:
        s = given
    else:
        s = Scenario(earlier or ball, given.floor.material or given.floor.name if given else "wood")
        tuning = given.tuning.items() if given else ()
        s = s.vary({key: value for key, value in tuning if not key.startswith("ball.")})
    if settings.floor != s.floor.name:
        if settings.floor not in registry.materials("floor"):
            registry.load_material(_file(home, settings.floor))
        s = s.vary({"floor": settings.floor})
    k = INSIDES[settings.inside]
    return s.vary({"ball.k": k}) if k else s


def keep_ball(fit: Fit, name: str, home: Path, notes: str) -> tuple[Ball, list[str]]:
    """The ball as it was kept, and what it could not keep."""
    with caught_doubts() as doubts:
        ball = fit.ball(name, notes)
    ball = replace(ball, name=_kept_ball(home, ball)[0])
    registry.save_ball(ball, _file(home, ball.name))
    return ball, doubts


def keep_floor(fit: Fit, name: str, home: Path) -> Material:
    """Values that were kept under this name before stay, unless this fit found them again."""
    material = fit.material(name)
    if _file(home, name).exists():
        earlier = registry.load_material(_file(home, name))
        if earlier.like != material.like:
            raise InputError(f"{name} is already a floor like {earlier.like}. Give another name.")
        stale = {"mu_s", "mu_k"} if "mu_k" in material.given else set(material.given)
        values = {key: value for key, value in earlier.given.items() if key not in stale}
        errors = {key: error for key, error in earlier.errors.items() if key in values}
        material = replace(material, **values, errors=errors | material.errors)  # type: ignore[arg-type]
    registry.save_material(material, _file(home, name))
    return material
