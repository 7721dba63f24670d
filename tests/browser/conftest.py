import os

import jupyter
import pytest
from playwright.sync_api import sync_playwright

OURS = "blob:", "data:", "ipycanvas", "extensions/labphys"


@pytest.fixture(scope="module")
def browser():
    if not jupyter.CHROMIUM:
        report = pytest.fail if os.environ.get("LABPHYS_REQUIRE_BROWSER") else pytest.skip
        report("The browser tests need Chromium on the PATH.")
    with sync_playwright() as playwright:
        yield jupyter.launch_chromium(playwright.chromium)


@pytest.fixture(scope="module")
def shared_server(browser, tmp_path_factory):
    with jupyter.lab_server(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def server(shared_server):
    shared_server.stop_kernels()
    return shared_server


@pytest.fixture
def new_page(browser, request):
    """Opens pages. Afterwards it keeps a screenshot, and fails on any error that a page threw."""
    pages, errors = [], []

    def open_page(script="", **options):
        context = browser.new_context(**{"viewport": {"width": 1400, "height": 900}} | options)
        context.add_init_script(script)
        pages.append(context.new_page())
        pages[-1].on("pageerror", lambda error: errors.append(error.stack or error.message))
        return pages[-1]

    yield open_page
    for page in pages:
        page.screenshot(path=jupyter.SCREENSHOTS / f"{request.node.name}.png")
        page.context.close()
    # JupyterLab has a few errors of its own.
    assert not [error for error in errors if any(ours in error for ours in OURS)]


@pytest.fixture
def page(new_page):
    return new_page()
