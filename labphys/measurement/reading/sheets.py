"""From an exported file to sheets of cells."""

import csv
import io
import pickle
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

import chardet

from ... import files
from ...checks import InputError
from .cells import Row, filled, is_data, share, tidy

_MEGABYTES, _UNPACKED_MEGABYTES, _MOST_ROWS, _MOST_CELLS = 20, 150, 200_000, 3_000_000
_TOO_BIG = f"is over the limit of {_MOST_ROWS:,} rows or {_MOST_CELLS:,} cells. Shorten it"
_ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"
_WORD = re.compile(r'"[^"]*"|\S+(?: ?[(\[][^)\]]*[)\]])?')  # With any unit in brackets.
_ZIPPED = re.compile(r"(?!(.*/)?(meta|__MACOSX)/).*\.(csv|tsv|txt)", re.IGNORECASE)
_PROJECTS = {  # By the file's name and its first bytes.
    r"\.cmbl\n|<Document>": "a Logger Pro project. There, choose File > Export As > CSV",
    r"\.tr[kz]\n": "a Tracker project. There, choose File > Export > Data File",
    r"\.(.mbl|cap|spklab|numbers)\n|<\?xml": "a program's own file. There, export the table as CSV",
}


class Sheet(NamedTuple):
    name: str
    rows: list[Row]  # Row n is line n + 1.
    aligned: bool = True  # False if only spaces part the cells, so that an empty one is unseen.


def _split(lines: list[str], separator: str) -> list[Row]:
    if separator != " ":
        return list(map(tidy, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    rows = [tidy(word.strip('"') for word in _WORD.findall(line)) for line in lines]
    for row, one, two in zip(rows, rows[1:], rows[2:], strict=False):
        numbered = one[:1] + two[:1] in (["0", "1"], ["1", "2"])
        if numbered and len(row) + 1 == len(one) == len(two) and not share(row):
            row.insert(0, "")  # ImageJ, R and pandas give their row numbers no heading.
    return rows


def _fitness(lines: list[str], separator: str) -> tuple[int, int, int]:
    """How well a separator suits: by rows of numbers, a header as wide, and numbers with notes."""
    rows = [filled(row) for row in _split([line[:2000] for line in lines[:300]], separator)]
    digits = re.compile(r"[-+\d.,;|\seE]+").fullmatch  # If no number, it is several unparted.
    parted = [row for row in rows if share(row) and all(share([c]) for c in filter(digits, row))]
    widths = [round(share(row) * len(row)) for row in parted if is_data(row)]
    width = max(widths, default=0)
    named = any(round((1 - share(row)) * len(row)) >= width for row in rows)
    return len(widths), width * named, len(parted) * (separator != " ")  # Spaces split titles too.


def _text(data: bytes, title: str, name: str) -> Sheet:
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    if not found["encoding"]:
        raise csv.Error("it is not text")
    lines = io.StringIO(text := data.decode(found["encoding"], "replace"), None).readlines()
    separator = max("\t;|, ", key=lambda each: _fitness(lines, each))
    cells = len(text.split(separator.strip(" ") or None, _MOST_CELLS))
    if len(lines) > _MOST_ROWS or cells > _MOST_CELLS:
        raise InputError(f"{name} {_TOO_BIG}.")
    return Sheet(title, _split(lines, separator), aligned=separator != " ")


def _workbook(data: bytes, name: str) -> list[Sheet]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook.py")), str(_MOST_CELLS)]
    child = subprocess.run(command, input=data, capture_output=True)
    if child.returncode and not re.search(rb"(?i)memory|limit exceeded", child.stderr):
        raise csv.Error(child.stderr.decode(errors="replace").rpartition(": ")[2].strip())
    book = {} if child.returncode else pickle.loads(child.stdout)
    if child.returncode or any(len(rows) > _MOST_ROWS for rows in book.values()):
        raise InputError(f"{name} {_TOO_BIG}, or delete any stray cell far from the table.")
    return [Sheet(title, list(map(tidy, rows))) for title, rows in book.items()]


def read_sheets(source: files.Source, name: str) -> list[Sheet]:
    data = files.read_bytes(source, _MEGABYTES)
    for mark, advice in _PROJECTS.items():
        if re.search(mark, f"{name.lower()}\n{data[:20]!r}"):
            raise InputError(f"{name} is {advice}.")
    try:
        if not data.startswith(b"PK\x03\x04"):
            is_xls = data.startswith(b"\xd0\xcf\x11\xe0")
            return _workbook(data, name) if is_xls else [_text(data, "", name)]
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [m for m in archive.infolist() if _ZIPPED.fullmatch(m.filename)]
        limit = _MEGABYTES if members else _UNPACKED_MEGABYTES
        if sum(member.file_size for member in members or archive.infolist()) > limit * 10**6:
            raise InputError(f"{name} unpacks to over the limit of {limit} MB.")
        texts = {m.filename[:-4]: archive.open(m).read(m.file_size) for m in members}
        return [_text(text, title, name) for title, text in texts.items()] or _workbook(data, name)
    except (csv.Error, *files.ZIP_ERRORS) as error:
        raise InputError(
            f"{name} is not a table that can be read: {error}. If it is a zip file, unpack it. "
            "Otherwise save it again as xlsx or CSV, with no password."
        ) from error
