"""The `labphys` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import launch
from .checks import InputError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="labphys", description="A lab for rolling-contact physics.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser("lab", help="open the course in JupyterLab", allow_abbrev=False)
    lab.description = "Other options, such as --port=8890, go to JupyterLab."
    lab.add_argument(
        "--folder",
        type=Path,
        default=Path("labphys-notebooks"),
        help="where your copies of the notebooks live (default: ./%(default)s)",
    )
    play = commands.add_parser("play", help="open the maze alone, with no notebook")
    play.description = "Other options, such as --port=8890, go to Voilà."
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options, extra = _parser().parse_known_args(arguments)
    try:
        if options.command == "lab":
            launch.lab(options.folder, extra)
        else:
            launch.play(extra)
    except InputError as error:
        sys.exit(f"labphys: {error}")
