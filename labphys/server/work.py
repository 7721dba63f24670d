"""The server's half of downloading and restoring a student's work. It needs no kernel."""

import asyncio
import tempfile
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import web

from ..checks import InputError
from ..course import archive

_LARGEST = 1.01e6 * archive.MEGABYTES  # A zip of films is a little larger than they are.
_NO_WORK = {"binder"}  # Binder's own start-up script.


class WorkHandler(JupyterHandler):
    """No APIHandler, whose requests would count as a student's activity and keep Binder awake."""

    auth_resource = "contents"
    _uploads: ClassVar[dict[str, BinaryIO]] = {}

    def _folders(self) -> tuple[Path, Path]:
        """The server's root, and the folder of work under it."""
        root = Path(self.contents_manager.root_dir).resolve()
        folder = root / self.get_argument("folder", strip=False)
        if ".." in folder.parts or not (folder.is_relative_to(root) and folder.is_dir()):
            raise web.HTTPError(404)
        return root, folder

    @web.authenticated
    @authorized
    async def get(self) -> None:
        root, folder = self._folders()
        found, left_out = await asyncio.to_thread(archive.inventory, folder)
        for path in root.glob("[!.]*"):
            if not (folder == root or folder.is_relative_to(path) or path.name in _NO_WORK):
                left_out[f"/{path.name}"] = "it is outside this notebook's folder"
        self.set_header("Cache-Control", "no-store")
        await self.finish({"files": found, "leftOut": left_out})

    @web.authenticated
    @authorized
    async def post(self) -> None:
        """Take a piece of a zip, since proxies limit a request's size. The last restores it."""
        try:
            file = self._take_piece()
            if self.get_argument("last") != "true":
                await self.finish({})
                return
            name, unsaved = self.get_argument("name"), self.get_arguments("unsaved")
            with self._uploads.pop(self.get_argument("upload")):
                folder = self._folders()[1]
                done = await asyncio.to_thread(archive.restore, file, name, folder, unsaved)
            await self.finish(done._asdict())
        except InputError as error:
            await self.finish({"refusal": str(error)})

    def _take_piece(self) -> BinaryIO:
        upload = self.get_argument("upload")
        if self.get_argument("first") == "true":
            self._uploads.clear()  # Those were given up.
            self._uploads[upload] = tempfile.TemporaryFile()  # noqa: SIM115
        if upload not in self._uploads:
            raise InputError("Another restore began meanwhile. Try again when it has ended.")
        file = self._uploads[upload]
        if max(int(self.get_argument("size")), file.tell()) > _LARGEST:
            raise InputError(f"That file is over the limit of {archive.MEGABYTES} MB.")
        file.write(self.request.body)
        return file


def routes(base_url: str) -> list[Any]:
    return [(url_path_join(base_url, "labphys/work"), WorkHandler)]
