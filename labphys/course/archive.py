"""A student's work as one zip file, and back again."""

import io
import itertools
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from .. import files
from ..checks import InputError, shown
from ..run import Run
from .notebooks import shipped

MEGABYTES = 200
_MOST_FILES = 20_000
_WORK = re.compile(r"\.(ipynb|labphys|json|csv|tsv|txt|xlsx|py|md|png|jpg)", re.IGNORECASE)


def _work_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.is_symlink():
            continue
        if path.is_dir():
            yield from _work_in(path)
        elif _WORK.fullmatch(path.suffix):
            yield path


def _check_size(sizes: list[int], what: str) -> None:
    if len(sizes) > _MOST_FILES or sum(sizes) > MEGABYTES * 10**6:
        raise InputError(f"{what} is over the limit of {_MOST_FILES:,} files or {MEGABYTES} MB.")


def pack(folder: Path, runs: Mapping[str, Run], file: BinaryIO) -> None:
    """Zip the notebooks and data under `folder`, and the tilts of `runs`, which are in memory."""
    found = itertools.islice(_work_in(folder), _MOST_FILES + 1)
    paths = [path for path in found if path.name not in runs]  # A journal's copy may be older.
    sizes = [path.stat().st_size for path in paths] + [run.tilts.nbytes for run in runs.values()]
    _check_size(sizes, "The work in this folder, with this kernel's runs,")
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in paths:
            archive.write(path, path.relative_to(folder))
        for name, run in runs.items():
            run.save(saved := io.BytesIO(), results=False)
            archive.writestr(f"runs/{name}", saved.getvalue())


def _is_untouched(name: str, contents: bytes) -> bool:
    """Whether a file is a course notebook whose cells nobody has changed or run."""

    def cells(data: bytes) -> list[object]:
        return [
            ("".join(cell["source"]), cell.get("outputs") or [])
            for cell in json.loads(data)["cells"]
        ]

    try:
        return cells(contents) == cells(shipped(teacher=True)[name])
    except (LookupError, TypeError, ValueError):
        return False


def _members(source: files.Source, folder: Path) -> dict[str, bytes]:
    name = files.source_name(source)
    try:
        with zipfile.ZipFile(io.BytesIO(files.read_bytes(source, MEGABYTES))) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            _check_size([entry.file_size for entry in entries], f"{name}, unpacked,")
            members = {entry.filename: archive.read(entry) for entry in entries}
    except files.ZIP_ERRORS as error:
        raise InputError(
            f"{name} is damaged, or is not a zip file ({error}). Download it again."
        ) from error
    for member in members:
        if not (folder / member).resolve().is_relative_to(folder.resolve()):
            raise InputError(
                f"{name} would write {shown(member)} outside this folder. Nothing was restored."
            )
    # Hidden files are never packed. Some, such as .bashrc, would run.
    return {
        member: contents
        for member, contents in members.items()
        if not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(member).parts)
    }


def restore(source: files.Source, folder: Path) -> list[str]:
    """Unpack into `folder`, and say what became of each file. Work that is here is never replaced.

    Dates cannot tell which is newer: on a new Binder the blank notebooks are newer than any work.
    """
    report = []
    for name, contents in _members(source, folder).items():
        target = folder / name
        if target.exists() and _is_untouched(name, contents):
            continue
        for copy in itertools.count(1):
            there = target.read_bytes() if target.is_file() else None
            is_blank = copy == 1 and _is_untouched(name, there or b"")
            if not target.exists() or there == contents or is_blank:
                break
            target = (folder / name).with_stem(f"{PurePosixPath(name).stem} (restored {copy})")
        if there != contents:
            target.parent.mkdir(parents=True, exist_ok=True)
            with files.replacing(target) as file:
                file.write(contents)
            renamed = f" as {target.name}, beside the one that is here" if copy > 1 else ""
            report.append(f"{name}: restored{renamed}")
    return report
