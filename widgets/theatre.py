"""Finished runs on a stage, with a scrubber that is tied to a chart."""

from typing import Any

from labphys.plot import style
from labphys.run import Run

from .art.camera import Viewport
from .art.palette import floor_look
from .art.pose import Track
from .art.race_view import RaceView
from .art.screen import Screen
from .art.side_view import SKY, SideView, heading_of
from .chart import Chart
from .lab import Panel, row
from .pickers import dropdown
from .seeing import SPEEDS, arrow_switches
from .stage import Show, Stage

MOST_SHOWN = 8
_LABEL = "Replay. Space pauses, R goes back to the start, and the full stop steps."
_REPORT_EVERY = 0.06  # s
_BRIEFEST = 2.0  # s. A shorter run is slowed down to be seen.


class Theatre(Show):
    def __init__(self, panel: Panel, arrows: tuple[str, ...] = ()) -> None:
        self.stage, self.chart = Stage(self, _LABEL, ["scrubber"]), Chart(self._hear_click)
        self.desk = row(self.stage, row(self.chart, kind="side"), kind="desk")
        self.tracks: dict[str, Track] = {}
        self.time = self.duration = self._since_report = 0.0
        self.playing, self._arrows = False, arrows
        self._timed = self._seen = False
        self._speed = dropdown("Speed", [("auto", 0.0), *SPEEDS])
        self.angle = dropdown("View", ["auto", "side", "top"])
        panel.on_change(self.angle, lambda _: self.stage.refresh(everything=True))
        self.controls = row(
            self.angle, self._speed, *arrow_switches(panel, self._set_arrows, arrows)
        )

    def _hear_click(self, x: float) -> None:
        if self._timed:
            self._go_to(x)

    def present(self, runs: dict[str, Run], figure: Any) -> None:
        """Play `runs` from the start. The cursor shows if the figure's first axis is time."""
        self.tracks = {name: Track(run) for name, run in list(runs.items())[:MOST_SHOWN]}
        self.duration = max(track.run.duration for track in self.tracks.values())
        self.time, self.playing = 0.0, True
        self.plot(figure)
        self.stage.refresh(everything=True)

    def plot(self, figure: Any) -> None:
        spec = figure if isinstance(figure, dict) else figure.to_dict()
        # Beside the stage there is no room for a legend at the side.
        legend = {"orientation": "h", "yanchor": "top", "y": -0.2, "font": {"size": 12}}
        self.chart.show(spec | {"layout": spec["layout"] | {"height": 410, "legend": legend}})
        title = self.chart.figure["layout"].get("xaxis", {}).get("title", {})
        self._timed = title.get("text") == style.TIME
        self.stage.refresh()

    def _set_arrows(self, names: tuple[str, ...]) -> None:
        self._arrows = names
        self.stage.refresh()

    def _go_to(self, time: float) -> None:
        self.time, self.playing = min(max(time, 0.0), self.duration), False
        self.stage.refresh()

    def leave(self) -> None:
        """Its frames stop by themselves, and it plays on when it is seen again."""

    def seek(self, share: float) -> None:
        self._go_to(share * self.duration)

    def command(self, name: str) -> None:
        if name == "step":
            self._go_to(self.time + 1 / 240)
        elif name == "restart":
            self.time = 0.0
        else:
            self.playing = name == "start" or (name == "toggle" and not self.playing)
            if self.playing and self.time >= self.duration:
                self.time = 0.0

    def set_up(self, screen: Screen, viewport: Viewport) -> None:
        tracks = list(self.tracks.values())
        walls = max(len(track.run.scenario.board.walls) for track in tracks)
        straight = heading_of(tracks)[1] < 1 and walls <= 1
        side = self.angle.value == "side" or (self.angle.value == "auto" and straight)
        kind = SideView if side else RaceView
        self._view: SideView | RaceView = kind(screen, self.tracks, viewport)
        self._surround = SKY if side else floor_look(tracks[0].run.scenario.floor).surround

    def frame(self, elapsed: float) -> bool:
        speed = self._speed.value or min(1.0, self.duration / _BRIEFEST) or 1.0
        if self.playing:
            self.time = min(self.time + min(elapsed, 0.05) * speed, self.duration)
            self.playing = self.time < self.duration
        poses = [track.pose(self.time) for track in self.tracks.values()]
        self._view.draw(poses, self.time, self._arrows)
        self._since_report += elapsed
        if self._since_report >= _REPORT_EVERY or not (self.playing and self._seen):
            self._since_report, self._seen = 0.0, self.playing
            notes = [f"{speed:.2g}× speed"] * (speed != 1)
            notes += ["balls enlarged"] * self._view.enlarged
            self.chart.cursor = self.time if self._timed else None
            self.stage.report(
                phase="playing" if self.playing else "paused",
                clock=f"{self.time:.2f} s",
                note=", ".join(notes),
                badge=poses[0].regime if len(poses) == 1 else "",
                progress=self.time / (self.duration or 1),
                surround=self._surround,
                shape=self._view.shape,
            )
        return self.playing

    def layout(self, *above: Any) -> Any:
        """The stage beside the chart, under some controls."""
        return row(*above, self.desk, self.controls, kind="theatre")
