"""An opened film: its frames' times, and any frame's picture."""

from array import array
from collections.abc import Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .... import checks, files
from ....checks import InputError
from ....engine.jit.memory import release_memory
from ..media import MINUTES, Media, start_of, stated_time_unit
from .arrays import Floats, Frames, Picture, Size
from .frame import Frame, Scaler, Upright, one_field

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

MOST_PIXELS, MOST_FRAMES = 4096 * 3072, 150_000
_THREADED_PIXELS = 2560 * 1440  # Each thread holds frames of its own, too many if they are larger.


class Film:
    """Only the timestamps are held in memory. Frames count from 0."""

    name: str
    size: Size  # Upright, in square pixels.
    times: Floats  # Of each frame, in seconds as the film plays.
    rate: float  # The usual number of frames in a second, as it plays.
    time_unit: float  # The true length of that second, as far as the file says.

    def __init__(self, source: files.Source) -> None:
        self._media = Media(source)
        self.name, self._strict = self._media.name, True
        if not self._media.is_recording:
            raise InputError(
                f"{self.name} is damaged, or is no film. Give an .mp4 or a .mov. For a table of "
                "positions, use lp.read_track."
            )
        with self._media.container() as container:
            stream = self._stream(container)
            self._read_timestamps(container, stream)
            self.time_unit = stated_time_unit(container, self.rate)
            aspect = float(stream.sample_aspect_ratio or 1)
        first = next(self._decoded([0]))
        if not 1 / 4 <= aspect <= 4:
            raise self._media.damaged()
        self._upright = Upright.of(first)
        width, height = round(first.width * max(aspect, 1)), round(first.height / min(aspect, 1))
        self.size = self._upright.swapped((width, height))

    def __len__(self) -> int:
        return len(self.times)

    def frame_at(self, time: float) -> int:
        """The frame that is nearest to a time, as the film plays."""
        return int(abs(self.times - time).argmin())

    def size_within(self, longest: float | None) -> Size:
        """The size of a picture that is scaled down to have no side over `longest`."""
        share = min(1, (longest or np.inf) / max(self.size))
        width, height = (max(1, round(side * share)) for side in self.size)
        return width, height

    def picture(self, frame: int, longest: float | None = None) -> Picture:
        """A frame as upright rows of RGB bytes, with no side over `longest`."""
        frame = checks.whole_number("frame", frame, 0, len(self) - 1)
        return next(self.pictures([frame], longest))

    def pictures(self, frames: Iterable[int], longest: float | None = None) -> Iterator[Picture]:
        """Several, one at a time. In rising order they come much faster than from `picture`."""
        return (frame.whole() for frame in self.frames(frames, longest))

    def frames(self, frames: Iterable[int], longest: float | None) -> Generator[Frame, None, None]:
        """The same, before they are turned into pictures."""
        scale = self.scaler(longest)
        for frame in self._decoded(frames):
            scaled = scale(one_field(frame) if frame.interlaced_frame else frame)
            del frame  # So that the decoder can use its memory for the next.
            yield scaled

    def scaler(self, longest: float | None) -> Scaler:
        return Scaler(self.size_within(longest), self._upright)

    def spread(self, frames: Frames, count: int) -> Frames:
        """Up to `count` of these frames, spread among them, and quick to seek to."""
        keys = frames[self._key_of[frames] == frames]
        frames = keys if len(keys) > count / 2 else frames
        parts = np.array_split(frames, min(count, len(frames)))
        return np.array([part[(part - self._key_of[part]).argmin()] for part in parts])

    def _stream(self, container: "InputContainer") -> Any:
        from av.stream import Disposition

        streams = [
            s for s in container.streams.video if Disposition.attached_pic not in s.disposition
        ]
        if not streams:
            raise InputError(f"{self.name} has no pictures. For a sound, use lp.read_bounces.")
        if not (decoder := streams[0].codec_context):
            raise self._media.damaged()
        if (pixels := decoder.width * decoder.height) > MOST_PIXELS:
            raise InputError(
                f"{self.name} has {decoder.width} × {decoder.height} pixels, and the limit is 4K. "
                "Save it at a smaller size."
            )
        decoder.thread_type = "AUTO" if pixels <= _THREADED_PIXELS else "SLICE"
        decoder.thread_count = 2
        if self._strict:
            decoder.options = {"err_detect": "explode"}  # Or it would paint over any damage.
        return streams[0]

    def _read_timestamps(self, container: "InputContainer", stream: Any) -> None:
        shown, keys, count, tick = array("q"), array("q"), 0, float(stream.time_base)
        listed = len(stream.index_entries)
        for packet in container.demux(stream):
            count += packet.dts is not None or packet.pts is not None
            if (
                not packet.size
                or (stamp := packet.dts if packet.pts is None else packet.pts) is None
            ):
                continue
            if packet.is_corrupt:
                raise self._media.damaged()
            if packet.is_keyframe:
                keys.append(stamp)
            elif keys and stamp < keys[-1] and stream.codec_context.name == "h264":
                self._strict = (
                    False  # It refers back past a key frame, so a seek looks like damage.
                )
            if not packet.is_discard:  # An edit list hides the frames that were trimmed away.
                shown.append(stamp)
                if (stamp - shown[0]) * tick > 60 * MINUTES:
                    raise self._media.too_long()
            if max(count, listed) > MOST_FRAMES:
                raise InputError(
                    f"{self.name} is over the limit of {MOST_FRAMES:,} frames. Trim it."
                )
        if count < listed or not keys or not shown:
            raise self._media.damaged()
        self._keys, stamps = np.unique(keys), np.unique(shown)
        self._stamps = stamps[stamps >= self._keys[0]]  # Nothing earlier can be decoded.
        if len(self._stamps) < 2:
            raise InputError(f"{self.name} is a single picture, and not a film.")
        self._keys = self._keys[self._keys.searchsorted(self._stamps, "right") - 1]
        self._key_of = self._stamps.searchsorted(self._keys)
        self.times = self._stamps * tick - start_of(container)
        steps = np.diff(self.times)
        usual = np.quantile(steps, 0.5, method="lower")
        self.rate = float(1 / steps[abs(steps - usual) < 0.4 * usual].mean())

    def _decoded(self, frames: Iterable[int]) -> Iterator["VideoFrame"]:
        release_memory()
        with self._media.container() as container:
            stream, last, is_spent = self._stream(container), -2, True
            for frame in frames:
                stamp = self._stamps[frame]
                if is_spent or not self._key_of[frame] - 1 <= last < frame:
                    container.seek(int(self._keys[frame]), stream=stream)
                    packets = container.demux(stream)
                    # A lone key frame comes sooner if the decoder is not given those after it.
                    is_spent = self._keys[frame] == stamp and frame != last + 1
                    coming = _handed_over(stream, _up_to(stamp, packets) if is_spent else packets)
                last = frame
                yield self._awaited(coming, stamp)

    def _awaited(self, coming: Iterator[Any], stamp: int) -> Any:
        found = next(filter(lambda each: each.pts is None or each.pts >= stamp, coming), None)
        if found is None or found.is_corrupt or found.pts != stamp:
            raise self._media.damaged()
        return found


def _up_to(stamp: int, packets: Iterator[Any]) -> Iterator[Any]:
    for packet in packets:
        yield packet
        if packet.pts == stamp:
            yield None  # The end, at which a decoder gives up what it holds.
            return


def _handed_over(stream: Any, packets: Iterator[Any]) -> Iterator["VideoFrame"]:
    """PyAV's own loop keeps each frame until the next is decoded, which in 4K is 25 MB."""
    for packet in packets:
        frames = stream.decode(packet)
        while frames:
            yield frames.pop(0)
