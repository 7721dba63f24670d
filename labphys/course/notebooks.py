"""The course's files, and students' copies of them."""

from importlib.resources import files
from pathlib import Path
from typing import BinaryIO

from ..checks import InputError, choice
from ..files import in_memory

PLAY_PAGE = "play.ipynb"


def shipped(teacher: bool = False) -> dict[str, bytes]:
    """Each notebook by its path in a course folder. None has outputs."""
    root = files("labphys.notebooks")
    folders = {"": root} | ({"teacher/": root / "teacher"} if teacher else {})
    return {
        prefix + entry.name: entry.read_bytes()
        for prefix, folder in folders.items()
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name)
        if entry.name.endswith(".ipynb")
    }


def copy_to(folder: Path, teacher: bool = False) -> Path:
    """Give `folder` each notebook that it lacks. One that is there is never touched."""
    folder = folder.expanduser().resolve()
    try:
        for name, contents in shipped(teacher).items():
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with (folder / name).open("xb") as copy:
                    copy.write(contents)
    except OSError as error:
        raise InputError(
            f"Cannot put the notebooks in {folder}: {error.strerror}. Choose another with --folder."
        ) from error
    return folder


def sample(name: str) -> BinaryIO:
    """One of the simulated measurement files, open for `lp.read_track` or `lp.read_bounces`."""
    folder = files("labphys.data") / "samples"
    name = choice("sample", name, sorted(entry.name for entry in folder.iterdir()))
    return in_memory(name, (folder / name).read_bytes())
