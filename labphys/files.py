"""Reading users' files within a size limit, and writing files whole or not at all."""

import io
import json
import lzma
import os
import secrets
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from .checks import InputError, shown

PathLike = str | os.PathLike[str]
Target = PathLike | BinaryIO
Source = PathLike | bytes | memoryview | BinaryIO

# zipfile passes on whatever its parts raise for a damaged file.
ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)
DRAFT = ".labphys-draft"  # The ending of a file that is still being written.
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def _unwrapped(source: Any) -> Any:
    """The file in an ipywidgets FileUpload, given the widget, its value or one entry of that."""
    chosen = getattr(source, "value", source)
    if isinstance(chosen, tuple) and all(isinstance(entry, Mapping) for entry in chosen):
        if len(chosen) != 1:
            raise InputError(f"The upload holds {len(chosen)} files. Choose one file first.")
        chosen = chosen[0]
    if isinstance(chosen, Mapping) and "content" in chosen:
        return in_memory(chosen.get("name", "The file"), bytes(chosen["content"]))
    return source


def in_memory(name: str, data: bytes) -> BinaryIO:
    file = io.BytesIO(data)
    file.name = name
    return file


def source_name(source: Source) -> str:
    source = _unwrapped(source)
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(name).name if isinstance(name, str | os.PathLike) else "The file"


def read_bytes(source: Source, megabytes: int) -> bytes:
    """The contents of a path, an upload or an open binary file."""
    source, limit = _unwrapped(source), megabytes * 10**6
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                data = file.read(limit + 1)
        except OSError as error:
            raise InputError(f"Cannot open {source}: {error.strerror}. Check the path.") from error
    elif isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source[: limit + 1])
    elif not (hasattr(source, "read") and isinstance(data := source.read(limit + 1), bytes)):
        raise InputError(f"Give a path, bytes or a file opened with 'rb', not {shown(source)}.")
    if len(data) > limit:
        raise InputError(f"{source_name(source)} is over the limit of {megabytes} MB.")
    return data


def parse_json(data: bytes, name: str) -> Any:
    try:
        return json.loads(data, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON: {error}.") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise ValueError(f"{shown(key)} appears twice in one entry")
        entries[key] = value
    return entries


def check_format(document: Any, newest: int, name: str) -> int:
    """Take the version number off a document. One typed without it is of the first version."""
    version = document.pop("format", 1) if isinstance(document, dict) else 1
    if type(version) not in (int, float) or version < 1:
        raise InputError(f'{name}: "format" is {shown(version)}. Write "format": {newest}.')
    if version > newest:
        raise InputError(
            f"{name} has format {version}, and this labphys reads up to format {newest}. "
            "Upgrade labphys to open it."
        )
    return int(version)


def checked_target(path: PathLike) -> Path:
    """Where `path` leads, if a file can be saved there."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise InputError(f"Cannot save {path}: it is a folder. Add a file name.")
    if target.exists():
        # The mode as well, because the administrator has access to everything.
        if not (os.access(target, os.W_OK) and target.stat().st_mode & _WRITABLE):
            raise InputError(f"Cannot save {path}: it is read-only. Choose another name.")
        if not target.is_file():
            return target
    target = target.resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot save {path}: its folder does not exist. Make the folder first.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Cannot save {path}: its folder is read-only. Choose another folder.")
    return target


@contextmanager
def replacing(path: Target) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is complete.

    An open file, a pipe or a device is written to as it is.
    """
    if not isinstance(path, str | os.PathLike):
        if not hasattr(path, "write") or isinstance(path, io.TextIOBase):
            raise InputError(f"Give a path or a file opened with 'wb', not {shown(path)}.")
        yield path
        return
    target = checked_target(path)
    if target.exists() and not target.is_file():
        with target.open("wb") as file:
            yield file
        return
    draft = target.with_name(f".{secrets.token_hex(6)}{DRAFT}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Target | TextIO, pieces: Iterable[str]) -> None:
    """Write to a path or to an open file of either kind."""
    if isinstance(path, io.TextIOBase):
        path.writelines(pieces)
        return
    with replacing(cast("Target", path)) as file:
        file.writelines(piece.encode() for piece in pieces)


def document(value: Any) -> Any:
    """A dataclass as the lists and dictionaries of a file, without the entries that it lacks."""
    value = getattr(value, "parts", value)
    if is_dataclass(value):
        entries = {each.name: getattr(value, each.name) for each in fields(value)}
        given = {key: document(part) for key, part in entries.items() if part is not None}
        return {"kind": value.kind, **given} if hasattr(value, "kind") else given
    if isinstance(value, dict):
        return {key: document(part) for key, part in value.items()}
    return [document(part) for part in value] if isinstance(value, list | tuple) else value


def write_json(path: Target, entries: dict[str, Any]) -> None:
    """Write a document with one line for each entry of a list, so that it is easy to edit."""

    def lines(value: Any) -> str:
        if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {lines(entry)}" for entry in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    body = ",\n".join(f'  "{key}": {lines(value)}' for key, value in document(entries).items())
    write_text(path, [f"{{\n{body}\n}}\n"])
