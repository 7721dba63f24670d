"""An installed copy, which its user can no more write to than to their home."""

import sys
import urllib.error
import urllib.request
import zipfile

import jupyter
import pytest


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if ".dist-info" not in name}


@pytest.fixture(scope="module")
def wheel(machine):
    """Built from a source distribution, so that both are checked."""
    out = machine.folder / "dist"
    machine.run(sys.executable, "-m", "build", "--outdir", out, machine.repository)
    return next(out.glob("*.whl"))


@pytest.fixture(scope="module")
def labphys(machine, wheel):
    environment = machine.folder / "environment"
    machine.run(machine.python, "-m", "venv", environment)
    machine.run(environment / "bin/pip", "install", wheel)
    machine.home.mkdir()
    machine.run("chmod", "-R", "a-w", environment, machine.home)
    return environment / "bin/labphys"


def test_a_git_address_gives_the_same_files(machine, wheel):
    git = "git", "-C", machine.repository, "-c", "user.name=test", "-c", "user.email=test@localhost"
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
        machine.run(*git, *arguments)
    out, address = machine.folder / "from-git", f"git+{machine.repository.as_uri()}"
    machine.run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", out, address)
    assert contents(next(out.glob("*.whl"))) == contents(wheel)


def test_the_shell_commands(machine, labphys):
    work = machine.hand_over(machine.folder / "shell")
    assert "FAILED" not in machine.run(labphys, "check", **machine.as_user(work)).stdout
    assert "goal" in machine.run(labphys, "run", "--autopilot", **machine.as_user(work)).stdout
    machine.run(
        labphys, "sweep", "--vary", "floor=all", "--tilt", "9", "0", **machine.as_user(work)
    )
    assert len((work / "sweep.csv").read_text().splitlines()) == 1 + 4


def test_the_lab_plays_keeps_edits_wants_its_token_and_needs_no_network(machine, labphys, page):
    work, port, requests = machine.hand_over(machine.folder / "work"), jupyter.free_port(), []
    folder = machine.hand_over(work / "labphys-notebooks")
    (folder / "02-slope-race.ipynb").write_text("mine")
    page.on("request", lambda request: requests.append(request.url))
    command = [labphys, "lab", *jupyter.lab_options(port)]
    with jupyter.serving(command, machine.folder, port, folder, **machine.as_user(work)) as server:
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(f"{server.url}api/contents")
        page.goto(f"{server.url}?token={jupyter.TOKEN}")
        page.get_by_role("link", name="Play the maze").wait_for(timeout=jupyter.PATIENCE)
        jupyter.open_maze(page, server)
        jupyter.roll_right(page)
    assert (folder / "02-slope-race.ipynb").read_text() == "mine"
    assert not (folder / "teacher").exists()
    assert all(url.startswith((server.url, "blob:", "data:")) for url in requests)
