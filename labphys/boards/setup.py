"""How a piece of apparatus is meant to be used."""

from typing import Annotated, Literal

from ..checks import ABOVE_ZERO, Range, changed, checked, several
from .lengths import Extent

_Number = Annotated[float, Range()]


@checked
class Setup:
    """What `simulate` does on a board unless it is told otherwise.

    The ball starts at the board's start, with its centre at `height` if that is given. `velocity`
    and `spin` are as in a `State`.
    """

    tilt: Annotated[tuple[_Number, _Number], several((2,))] = (0.0, 0.0)
    duration: Annotated[float, Range(ABOVE_ZERO, unit="s")] = 10.0
    height: Extent | None = None
    velocity: Annotated[tuple[_Number, ...], several((2, 3))] = (0.0, 0.0)
    spin: Literal["rolling"] | Annotated[tuple[_Number, ...], several((3,))] = (0.0, 0.0, 0.0)

    def scaled(self, factor: float, growth: float = 1.0) -> "Setup":
        slower = growth**0.5
        spin = self.spin if self.spin == "rolling" else [part / slower for part in self.spin]
        velocity = [part * factor / slower for part in self.velocity]
        sizes = {"duration": self.duration * slower, "height": self.height and self.height * factor}
        return changed(self, {"velocity": velocity, "spin": spin, **sizes})
