"""Writes requirements.txt: the newest packages that labphys accepts, for runtime.txt's Python."""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent

running = f"python-{sys.version_info.major}.{sys.version_info.minor}"
if running != (wanted := (HERE / "runtime.txt").read_text().strip()):
    sys.exit(f"Run this with {wanted}, not {running}.")
options = ["--dry-run", "--ignore-installed", "--quiet", "--report", "-"]
report = subprocess.check_output([sys.executable, "-m", "pip", "install", *options, HERE.parent])
packages = [entry["metadata"] for entry in json.loads(report)["install"] if not entry["requested"]]
pins = sorted(f"{package['name'].lower()}=={package['version']}\n" for package in packages)
(HERE / "requirements.txt").write_text("# Written by `make pins`.\n" + "".join(pins))
