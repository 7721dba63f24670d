"""Play and pause: how much of a simulation's time has come due."""

from typing import Literal

from ..engine.tolerances import TICK_RATE

LONGEST_FRAME = 0.05  # s. After a stall the picture runs late instead of jumping.


class Clock:
    def __init__(self) -> None:
        self.speed = 1.0  # Below 1 is slow motion.
        self.reset()

    def reset(self) -> None:
        self.phase: Literal["ready", "playing", "paused"] = "ready"
        self._owed = 0.0

    def start(self) -> None:
        self.phase = "playing"

    def pause(self) -> None:
        if self.playing:
            self.phase = "paused"

    @property
    def playing(self) -> bool:
        return self.phase == "playing"

    def seconds(self, elapsed: float) -> float:
        """What passes in a frame that took `elapsed` real seconds."""
        return min(elapsed, LONGEST_FRAME) * self.speed if self.playing else 0.0

    def ticks(self, elapsed: float) -> int:
        """The same in whole ticks. The rest is carried over."""
        ticks, self._owed = divmod(self._owed + self.seconds(elapsed) * TICK_RATE, 1)
        return int(ticks)
