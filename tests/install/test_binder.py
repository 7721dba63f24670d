"""What Binder does with binder/, without Docker."""

import re
import sys
import zipfile
from pathlib import Path

import jupyter
import pytest

PREFIX = "/user/student/"


def test_repo2docker_accepts_it(machine):
    command = (
        Path(sys.executable).with_name("jupyter-repo2docker"),
        "--no-build",
        machine.repository,
    )
    dockerfile = machine.run(*command).stdout
    for step in ("py-2d3-2e11", "binder/requirements.txt", "binder/postBuild", "binder/start"):
        assert step in dockerfile


@pytest.fixture(scope="module")
def built(machine):
    """How to run a command in the image."""
    machine.run("cp", "-r", machine.repository, machine.home)
    environment = machine.hand_over(machine.folder / "environment")
    how = machine.as_user(machine.hand_over(machine.home), environment / "bin")
    machine.run(machine.python, "-m", "venv", environment, **how)
    machine.run("pip", "install", "--no-deps", "--requirement", "binder/requirements.txt", **how)
    how["env"]["REPO_DIR"] = str(machine.home)
    machine.run("binder/postBuild", **how)
    return how


def test_every_package_is_pinned_by_name_and_version(machine, built):
    machine.run("pip", "check", **built)
    lines = (machine.repository / "binder/requirements.txt").read_text().splitlines()[1:]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)


def test_the_solutions_are_nowhere_in_the_image(machine, built):
    assert sorted(path.name for path in machine.home.glob("[!.]*")) == ["binder", "course"]
    assert not (machine.home / ".git").exists()
    for folder in (machine.home, machine.folder / "environment"):
        assert not list(folder.rglob("solutions.ipynb"))


def test_the_cache_hits_on_another_processor(machine, built):
    elsewhere = (
        "import llvmlite.binding as llvm\n"
        "llvm.get_host_cpu_name = lambda: 'another'\n"
        "llvm.get_host_cpu_features = llvm.FeatureMap\n"
        "import labphys as lp\n"
        "lp.simulate(lp.Scenario(), lp.Autopilot())"
    )
    assert "compiling" not in machine.run("binder/start", "python", "-c", elsewhere, **built).stderr


def test_both_links_play_under_a_prefix_and_work_goes_home(machine, built, page):
    links = machine.run(
        "make", "-s", "links", "BINDER_REPO=gh/a/b/main", cwd=machine.repository
    ).stdout
    course, maze = re.findall(r"gh/a/b/main\?urlpath=(\S+)\)", links)
    port = jupyter.free_port()
    options = [f"--ServerApp.base_url={PREFIX}", *jupyter.lab_options(port)]
    command = ["binder/start", "jupyter", "lab", *options]
    with jupyter.serving(command, machine.folder, port, machine.home, PREFIX, **built) as server:
        page.goto(f"{server.url}{maze}?token={jupyter.TOKEN}", timeout=jupyter.PATIENCE)
        jupyter.wait_for_board(page)
        jupyter.roll_right(page)
        jupyter.until(lambda: float(page.text_content(".labphys-clock")[:-2]) > 1)
        page.keyboard.press("Space")
        jupyter.until(lambda: list(machine.home.glob("course/runs/*")))

        jupyter.open_maze(page, server)
        jupyter.roll_right(page)
        notebook = jupyter.Notebook(page, server.url, course.removeprefix("lab/tree/"))
        notebook.command("notebook:run-all-cells")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download my work").click()
        assert page.get_by_text("FAILED").count() == 0
        names = zipfile.ZipFile(download.value.path()).namelist()
    assert "01-play-the-maze.ipynb" in names and any(name.startswith("runs/") for name in names)
    assert (
        "labphys.server | extension was successfully loaded"
        in (machine.folder / "server.log").read_text()
    )
