"""The course as static HTML, for when no kernel can be had."""

import html
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import mistune
import nbformat
from jupyter_client.manager import AsyncKernelManager
from latex2mathml.converter import convert
from nbclient import NotebookClient
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .. import files, pages
from .notebooks import PLAY_PAGE, shipped

_STILLS = "import labphys.widgets.lab; labphys.widgets.lab.Lab.shows_stills = True"
_SCRIPT = "plotly.min.js"
_PLOT = "application/vnd.plotly.v1+json"


def _page_name(notebook: str) -> str:
    return "index.html" if notebook.startswith("00") else notebook.replace(".ipynb", ".html")


class _Prose(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return str(convert(text))

    def block_math(self, text: str) -> str:
        return str(convert(text, display="block"))

    def link(self, text: str, url: str, title: str | None = None) -> str:
        is_lesson = re.fullmatch(r"[\w-]+\.ipynb", url)
        return super().link(text, _page_name(url) if is_lesson else url, title)


def _output(output: Any) -> str:
    data = output.get("data", {})
    if _PLOT in data:
        return pages.figure_html(data[_PLOT])
    if "text/html" in data:
        return str(data["text/html"])
    if "application/vnd.jupyter.widget-view+json" in data:
        return "<p><em>This control needs the live notebook.</em></p>"
    return f"<pre>{html.escape(output.get('text') or data.get('text/plain', ''))}</pre>"


def _cell(cell: Any) -> str:
    if cell.cell_type == "markdown":
        render = mistune.create_markdown(renderer=_Prose(), plugins=["math", "table"])
        return str(render(cell.source))
    outputs = [_output(output) for output in cell.outputs if output.get("name") != "stderr"]
    return str(highlight(cell.source, PythonLexer(), HtmlFormatter())) + "".join(outputs)


def _executed(contents: bytes, folder: str) -> Any:
    notebook = nbformat.reads(contents.decode(), as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(_STILLS))
    # Where there are local sockets, no other user of the computer can listen to the kernel.
    private = {"transport": "ipc", "ip": f"{folder}/kernel"} if os.name == "posix" else {}
    manager = AsyncKernelManager(**private)
    assert manager.kernel_spec
    manager.kernel_spec.argv[0] = sys.executable
    client = NotebookClient(
        notebook, km=manager, store_widget_state=False, resources={"metadata": {"path": folder}}
    )
    return client.execute(cleanup_kc=True).cells[1:]


def export(folder: Path) -> None:
    """Run every lesson, and write its page into `folder`. index.html links them."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _SCRIPT).write_bytes(pages.plotly_js())
    style = HtmlFormatter().get_style_defs(".highlight")
    for name, contents in shipped().items():
        if name == PLAY_PAGE:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            cells = _executed(contents, scratch)
        title = cells[0].source.splitlines()[0].lstrip("# ")
        with files.replacing(folder / _page_name(name)) as file:
            file.write(pages.page(title, "".join(map(_cell, cells)), _SCRIPT, style))
        print(f"Wrote {folder / _page_name(name)}")
