"""Taking work home from a server that keeps nothing, and bringing it back."""

from typing import Any

import ipywidgets as w

# labphys's JupyterLab extension shows these buttons and answers them, so they need no kernel.
_BUTTONS = """<div class="labphys-backpack">
<div hidden>
<button class="labphys-download-work">Download my work</button>
<button class="labphys-restore-work">Restore my work</button>
On Binder nothing is kept, so download before you leave.
</div>
<div>To download and restore your work, install labphys where JupyterLab is, and start that again.
</div></div>"""


class Backpack(w.HTML):  # type: ignore[misc]
    """Buttons that download everything in this notebook's folder, and restore such a download."""

    def __init__(self) -> None:
        super().__init__(_BUTTONS)

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return {"text/html": _BUTTONS, "text/plain": "Backpack()"}
