import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jupyter
import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
NOBODY = 65534


class Machine:
    """A folder outside the checkout, with a copy of the repository and an ordinary user."""

    def __init__(self, folder):
        self.folder, self.home, self.repository = folder, folder / "home", folder / "repository"
        self.is_root = os.geteuid() == 0
        # Another user may not be able to read root's own Python.
        self.python = "/usr/bin/python3" if self.is_root else sys.executable
        listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT)
        for name in listed.decode().splitlines():
            (self.repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.repository / name)

    def hand_over(self, path):
        """Let the ordinary user write under `path`."""
        path.mkdir(exist_ok=True)
        if self.is_root:
            subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", path], check=True)
        return path

    def as_user(self, cwd, path=""):
        """Arguments for `subprocess`."""
        kept = {
            k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "NUMBA", "XDG"))
        }
        own = {"HOME": str(self.home), "PATH": f"{path}:/usr/bin:/bin".lstrip(":")}
        who = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if self.is_root else {}
        return {"cwd": cwd, "env": kept | own, **who}

    def run(self, *command, **how):
        done = subprocess.run(command, capture_output=True, text=True, **how)
        assert done.returncode == 0, done.stdout + done.stderr
        return done


@pytest.fixture(scope="module")
def machine():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Machine(Path(folder))


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = jupyter.launch_chromium(playwright.chromium)
        yield browser.new_page(viewport={"width": 1400, "height": 900})
