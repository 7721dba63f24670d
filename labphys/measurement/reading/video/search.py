"""The first pass: finding what moves in small pictures, and which of it is the ball."""

from collections.abc import Callable

import numpy as np

from ....checks import InputError
from . import choice
from .arrays import Floats, Frames
from .blobs import blobs
from .choice import Route
from .closeup import Closeup
from .film import Film
from .frame import Frame
from .reel import Reel
from .scene import SMALL, Scene, moving_camera
from .trace import Hint
from .trails import Trail, Trails

_MOST_TRIED = 4  # trails
_MOST_WHOLES = 16  # frames, that are kept for the backdrop.


class Search:
    def __init__(
        self, film: Film, frames: Frames, hint: Hint | None, progress: Callable[[float], object]
    ) -> None:
        self._film, self._frames, self._hint = film, frames, hint
        self._scene, self.reel = Scene(film, frames), Reel(film)
        trails, key = Trails(max(film.size)), self._clicked_colour()
        due = 0.0
        for count, fine in enumerate(self.reel.frames(frames)):
            frame, view = int(frames[count]), self._scene.view_of(fine)
            self.reel.shaken[frame] = view is None
            if view:
                self.reel.poses[frame], self.reel.gains[frame] = view.pose, view.gain
                trails.add(frame, float(film.times[frame]), blobs(view, self._scene, key))
                if trails.leader:
                    self._keep(frame, fine, trails.leader)
                    if count >= due and trails.leader.last_move == frame:
                        self.reel.keep_whole(frame, fine, view.change)
                        due = count + len(frames) / _MOST_WHOLES
            progress((count + 1) / len(frames))
        self.trails = trails.finished()

    def _clicked_colour(self) -> Floats | None:
        if self._hint is None or self._hint.frame is None:
            return None
        picture = self._film.picture(self._hint.frame, SMALL)
        column, row = (self._hint[:2] / self._scene.pixel).astype(int)
        spot = picture[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        return np.asarray(np.median(spot, axis=(0, 1)))

    def _keep(self, frame: int, picture: Frame, trail: Trail) -> None:
        """Where it has no blob, it is at a bounce, in a hand or at rest, and may be further off."""
        blob, step = trail.blob, abs(trail.velocity or 0) / self._film.rate
        reach = 2 * blob.radius + 0.6 * abs(blob.streak) + 8
        if trail.frame == frame:
            reach += 0.15 * step
        else:
            reach += blob.radius + step * (frame - trail.frame) * (frame - trail.frame < 6)
        self.reel.keep(frame, picture, blob.place, reach)

    def no_ball(self) -> InputError:
        if self.reel.shaken[self._frames].mean() > 0.1:
            return moving_camera(self._film)
        hint, least = self._hint, max(6, 4 * self._scene.pixel[0])
        where = f" near the hint at ({hint.x:.0f}, {hint.y:.0f})" if hint else ""
        return InputError(
            f"{self._film.name}: no moving ball was found{where}. It must be round, at least "
            f"{least:.0f} pixels wide, and unlike what is behind it. If it is there, say where it "
            "is at one time, with hint=(x, y, t)."
        )

    def ball(self) -> tuple[Trail, Route, Closeup]:
        """The likeliest trail that proves to have a round rim."""
        hint = self._hint
        if hint and hint.frame is not None:
            turn, shift = self.reel.poses[hint.frame]
            steady = (complex(hint.x, hint.y) - shift) / turn
            hint = Hint(steady.real, steady.imag, hint.frame)
        likely = choice.candidates(self.trails, hint)
        for rank, ball in enumerate(likely[:_MOST_TRIED]):
            route = choice.route(ball, self.trails, self._film)
            if not (closeup := Closeup(self.reel, self._scene, route)).is_ball:
                continue
            for rival in [] if hint else choice.rivals(ball, likely[rank + 1 :])[:_MOST_TRIED]:
                if Closeup(self.reel, self._scene, choice.route(rival, [], self._film)).is_ball:
                    raise InputError(
                        f"{self._film.name}: more than one ball moves in it. Choose one, with "
                        f"{self._hint_at(ball)} or {self._hint_at(rival)}."
                    )
            return ball, route, closeup
        raise self.no_ball()

    def _hint_at(self, trail: Trail) -> str:
        row = len(trail.frames) // 3
        turn, shift = self.reel.poses[trail.frames[row]]
        place, time = trail.places[row] * turn + shift, self._film.times[trail.frames[row]]
        return f"hint=({place.real:.0f}, {place.imag:.0f}, {time:.3f})"
