"""How long a phone's film takes to track, and how much memory that needs."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

H264 = {"codec": "libx264"}
HEVC = {"codec": "libx265", "pixels": "yuv420p10le", "kind": "mov", "turns": 3}
FILMS = {  # The height of the picture, frames a second, seconds, Mbit/s, and the coding.
    "1080p, 60 a second, H.264": (1080, 60, 10, 24, H264),
    "the same, but longer": (1080, 60, 60, 24, H264),
    "1080p, 60 a second, 10-bit HEVC": (1080, 60, 10, 12, HEVC),
    "4K, 30 a second, 10-bit HEVC": (2160, 30, 2, 25, HEVC),
}


def render(file, height, rate, seconds, megabits, form):
    """A ball that a hand drops every 2.5 s. The film is that long, and is then repeated."""
    sys.path.append(str(Path(__file__).parents[1] / "tests/measurement/reading"))
    import studio

    size = (height * 16 // 9, height)[:: -1 if form.get("turns") else 1]
    take = studio.drop(size, 1.6 * height, rate, min(seconds, 2.5), 0.032 * height, noise=2)
    options = {"preset": "superfast", "qp": "-1", "b": f"{megabits}M", "g": str(rate)}
    Path(file).write_bytes(studio.looped(take.filmed(options=options, **form), seconds))


def track(file):
    """In a process of its own, so that its peak memory is this film's."""
    import pandas  # noqa: F401

    import labphys as lp

    lp.Scenario()
    before, began, used = (
        psutil.Process().memory_info().rss,
        time.perf_counter(),
        time.process_time(),
    )
    rows = len(lp.read_video(file, diameter=0.04))
    seconds, used = time.perf_counter() - began, time.process_time() - used
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        json.dumps([rows, f"{seconds:.1f} s", f"{used:.1f} s", f"{(peak - before) / 1e6:.0f} MB"])
    )


def decode(file):
    """The least that any tracker could take."""
    import av

    began = time.perf_counter()
    with av.open(file) as container:
        stream = container.streams.video[0]
        stream.thread_type, stream.thread_count = "AUTO", 2
        for _ in container.decode(stream):
            pass
    return f"{time.perf_counter() - began:.1f} s"


def apart(*arguments):
    return subprocess.check_output([sys.executable, __file__, *arguments])


if sys.argv[1:2] == ["render"]:
    render(sys.argv[2], *FILMS[sys.argv[3]])
elif sys.argv[1:2] == ["track"]:
    track(sys.argv[2])
else:
    from cases import print_table

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, (_, _, seconds, *_) in FILMS.items():
            apart("render", file := f"{folder}/film", name)
            rows.append([name, f"{seconds} s", decode(file), *json.loads(apart("track", file))])
    print_table(["film", "lasts", "decoding alone", "rows", "takes", "of CPU", "more memory"], rows)
