"""numba's cache, on a copy of the compiler with a two-file engine of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import labphys.engine

CALLEE = "from .compiler import inlined\n@inlined\ndef value(x): return x + {}\n"
ENTRY = """
from .callee import value
from .compiler import entry
@entry
def answer(x: float) -> float: return value(x)
"""


@pytest.fixture
def engine(tmp_path):
    folder = tmp_path / "engine"
    folder.mkdir()
    for name in ("__init__.py", "compiler.py", "records.py"):
        shutil.copy(Path(labphys.engine.__file__).with_name(name), folder)
    (folder / "callee.py").write_text(CALLEE.format(1))
    (folder / "main.py").write_text(ENTRY)
    return folder


def call(engine, **settings):
    """The answer, and whether it had to be compiled."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")} | settings
    command = [sys.executable, "-B", "-c", "from engine.main import answer; print(answer(1.0))"]
    done = subprocess.run(
        command, cwd=engine.parent, env=environment, capture_output=True, text=True, check=True
    )
    return float(done.stdout), "compiling" in done.stderr


def test_the_cache_follows_contents_and_not_dates(engine):
    assert call(engine) == (2, True)
    os.utime(engine / "main.py", (0, 0))
    assert call(engine) == (2, False)
    (engine / "callee.py").write_text(CALLEE.format(2))
    assert call(engine) == (3, True)


def test_code_for_one_cpu_is_not_used_on_another(engine):
    generic = {"NUMBA_CPU_NAME": "generic"}
    assert [call(engine)[1], call(engine, **generic)[1], call(engine, **generic)[1]] == [
        True,
        True,
        False,
    ]


def test_it_runs_with_nowhere_to_write(engine):
    (engine / "__pycache__").write_text("A file here stops even root from making the folder.")
    assert call(engine, XDG_CACHE_HOME=str(engine / "__pycache__")) == (2, True)
