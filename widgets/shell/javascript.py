"""The browser's half of the widgets: plain ES modules in browser/, with no build step."""

import posixpath
import re
from base64 import b64encode
from functools import cache
from importlib.resources import files


def asset(name: str) -> str:
    return (files("labphys.widgets") / "browser" / name).read_text(encoding="utf-8")


@cache
def module(name: str) -> str:
    """A module's source. anywidget serves just one file, so its imports become data URLs."""

    def embedded(found: re.Match[str]) -> str:
        source = module(posixpath.normpath(posixpath.join(posixpath.dirname(name), found[1])))
        return f'from "data:text/javascript;base64,{b64encode(source.encode()).decode()}"'

    return re.sub(r'from "(\.[\w./]+)"', embedded, asset(name))
