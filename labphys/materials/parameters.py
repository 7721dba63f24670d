"""The catalogue: every stock value, with its unit and where it comes from."""

from functools import cache
from importlib.resources import files as package_files
from typing import Literal, Self

import pydantic

from .. import checks, files

UNITS = {
    "diameter": "m",
    "depth": "m",
    "density": "kg/m³",
    "mass": "kg",
    "modulus": "Pa",
    "gravity": "m/s²",
    "bounce_cutoff": "m/s",
    "b1_over_radius": "s/m",
}
PAIR_KEYS = ("mu_s", "mu_k", "b0_over_radius", "b1_over_radius", "e", "e_t", "e_exponent")


class _Entry(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, **checks.CONFIG)


class Value(_Entry):
    value: float = pydantic.Field(ge=0)
    unit: str
    basis: Literal["reference", "derived", "assumed"]
    source: str = ""
    note: str = ""


Values = dict[str, Value]


class SurfaceEntry(_Entry):
    role: Literal["floor", "wall"]
    pair: str  # Hardwood walls share the wood floor's contact values.
    modulus: Value | None = None  # None for a granular bed.
    poisson: Value | None = None

    @property
    def elasticity(self) -> Values:
        return {key: value for key, value in self if isinstance(value, Value)}


class Catalogue(_Entry):
    format: Literal[1]
    sources: dict[str, str]
    world: Values
    air: Values
    sand: Values
    balls: dict[str, Values]
    surfaces: dict[str, SurfaceEntry]
    pairs: dict[str, dict[str, Values]]

    def groups(self) -> dict[str, Values]:
        """Every value, under the name of the thing that it describes."""
        return {
            "world": self.world,
            "air": self.air,
            "sand bed": self.sand,
            **self.balls,
            **{name: surface.elasticity for name, surface in self.surfaces.items()},
            **{f"{b} on {s}": pair for b, row in self.pairs.items() for s, pair in row.items()},
        }

    @pydantic.model_validator(mode="after")
    def _is_complete(self) -> Self:
        for ball in self.balls:
            for surface in self.surfaces.values():
                pair = self.pairs.get(ball, {}).get(surface.pair, {})
                if set(pair) != set(PAIR_KEYS):
                    raise ValueError(f"{ball} on {surface.pair} must have {', '.join(PAIR_KEYS)}.")
        for group, values in self.groups().items():
            for key, value in values.items():
                if value.unit != UNITS.get(key, "1"):
                    raise ValueError(f"{group}: {key} must be in {UNITS.get(key, '1')}.")
                needs_source = value.source or value.basis == "reference"
                if needs_source and value.source not in self.sources:
                    raise ValueError(f"{group}: {key} needs a source that is listed.")
        return self


def catalogue_bytes() -> bytes:
    """The catalogue's JSON file."""
    return (package_files("labphys.data") / "parameters.json").read_bytes()


@cache
def catalogue() -> Catalogue:
    return checks.from_document(
        Catalogue, files.parse_json(catalogue_bytes(), "The catalogue"), "The catalogue"
    )


ledger = catalogue  # What lesson 12 calls it in the copies that students already hold.


def plain(values: Values) -> dict[str, float]:
    return {key: entry.value for key, entry in values.items()}


BALLS = tuple(catalogue().balls)
FLOORS = tuple(name for name, entry in catalogue().surfaces.items() if entry.role == "floor")
WALLS = tuple(name for name, entry in catalogue().surfaces.items() if entry.role == "wall")
