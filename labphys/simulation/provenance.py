"""Where each of a scenario's values comes from."""

from collections.abc import Iterator
from typing import NamedTuple

from ..materials.parameters import BALLS, Value, Values, catalogue
from .scenario import NUMBERS, SURFACE_ROLES, Scenario

HEADERS = "of", "quantity", "value", "basis", "source and notes"
# The catalogue states some values in other terms.
_STATED_AS = {"radius": "diameter", "b0": "b0_over_radius", "b1": "b1_over_radius"}
_FROM_DENSITY = "From an assumed density of {:g} kg/m³."


class Entry(NamedTuple):
    part: str
    name: str  # As `Scenario.vary` knows it.
    value: float
    unit: str
    basis: str  # "reference", "derived", "assumed", "given", "fitted" or "tuned"
    source: str


def _stock_values(s: Scenario, group: str) -> tuple[str, Values]:
    book = catalogue()
    if group == "ball":
        return s.ball.name, book.balls[s.ball.like]
    if group in SURFACE_ROLES:
        surface = getattr(s, group)
        entry = book.surfaces.get(surface.like)
        return surface.name, book.pairs[s.ball.like][entry.pair] | entry.elasticity if entry else {}
    return group or "world", getattr(book, group or "world")


def _credit(value: Value) -> str:
    return ". ".join(
        filter(None, [catalogue().sources.get(value.source, "").rstrip("."), value.note])
    )


def entries(s: Scenario) -> Iterator[Entry]:
    """The values that matter to `s`, each with its basis and its source."""
    tuning, borrowed = s.tuning, s.ball.name not in BALLS
    fitted = {(entry.on, entry.quantity): entry for entry in s.ball.fitted}
    unused = {"rim"} | ({"sand"} if not s.floor.granular else set())
    for name, (_, _, unit) in NUMBERS.items():
        group, _, key = name.rpartition(".")
        part, values = _stock_values(s, group)
        stock = values.get(_STATED_AS.get(key, key))
        own = getattr(s, group).material if group in SURFACE_ROLES else None
        found = fitted.get(("" if group == "ball" else part, key))
        if name in tuning:
            basis, source = "tuned", f"The material's own value is {s.untuned().value(name):.4g}."
        elif found and found.value == s.value(name) and not found.error:
            basis, source = "given", f"Held in the fit. {s.ball.notes}"
        elif found and found.value == s.value(name):
            basis, source = "fitted", f"± {found.error:.2g}. {s.ball.notes}"
        elif own and key in own.errors:
            basis, source = "fitted", f"± {own.errors[key]:.2g}. {own.notes}"
        elif own and key in own.given:
            basis, source = "given", own.notes
        elif borrowed and group == "ball":
            basis, source = "assumed", f"Given with the ball, or borrowed. {s.ball.notes}"
        elif name == "ball.mass" and not stock:
            basis, source = "derived", _FROM_DENSITY.format(values["density"].value)
        elif not stock or group in unused:
            continue
        elif own:
            basis, source = "assumed", f"Borrowed from the {s.ball.like} ball on {own.like}."
        elif borrowed and group in SURFACE_ROLES:
            basis, source = "assumed", f"Borrowed from the {s.ball.like} ball."
        else:
            basis, source = stock.basis, _credit(stock)
        yield Entry(part, name, s.value(name), unit, basis, source)


def rows(s: Scenario) -> list[tuple[str, ...]]:
    """The entries as text, under `HEADERS`."""
    return [
        (
            entry.part.replace("table_", "table "),
            entry.name,
            f"{entry.value:.4g} {entry.unit}",
            entry.basis,
            entry.source,
        )
        for entry in entries(s)
    ]
