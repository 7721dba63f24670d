"""Starting JupyterLab and Voilà on the notebooks."""

import os
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from .checks import InputError
from .server import send_without_delay

FIRST_NOTEBOOK = "01-play-the-maze.ipynb"
PLAY_PAGE = "play.ipynb"


def copy_notebooks(folder: Path) -> None:
    """Give `folder` each notebook that it lacks. One that is there is never touched."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in files("labphys.notebooks").iterdir():
            if notebook.name.endswith(".ipynb") and not (folder / notebook.name).exists():
                with (folder / notebook.name).open("xb") as copy:
                    copy.write(notebook.read_bytes())
    except OSError as error:
        raise InputError(
            f"Cannot put the notebooks in {folder}: {error.strerror}. Choose another with --folder."
        ) from error


def _use_this_python() -> None:
    # The default kernel is whichever `python` is first on the PATH.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"


def lab(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    folder = folder.expanduser().resolve()
    copy_notebooks(folder)
    _use_this_python()
    send_without_delay()  # An editable install has no config file to load the extension.
    LabApp.launch_instance(
        [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}", *options]
    )


def play(options: list[str]) -> None:
    from voila.app import Voila

    _use_this_python()
    send_without_delay()
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, PLAY_PAGE)
        page.write_bytes((files("labphys.notebooks") / PLAY_PAGE).read_bytes())
        Voila.launch_instance([str(page), "--Voila.ip=127.0.0.1", "--token", *options])
