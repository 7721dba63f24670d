"""Shapes' outlines as pixels, for the still part of any view."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from .camera import Camera, Floats
from .palette import Look
from .textures import Field, picture, texture

LIGHT = np.array([-0.45, -0.55, 0.70])  # Toward the lamp: right, down and up from the screen.
_FULL_LIGHT = 200  # Of 255, which leaves room for faces that are turned to the lamp.


class Raster:
    """Drawn finer than the camera's picture and then averaged, which smooths its edges.

    Only the box round what is drawn gets pixels.
    """

    def __init__(self, camera: Camera, mode: str = "L") -> None:
        self.camera, self._mode = camera, mode
        self._parts: list[tuple[Floats, Iterable[Any], float]] = []

    def _add(self, points: Floats, inks: Iterable[Any], width: float) -> "Raster":
        if len(points):
            pixels = self.camera.project(points) - (self.camera.left, self.camera.top)
            self._parts.append((pixels.clip(-1e6, 1e6), inks, width))
        return self

    def fill(self, polygons: Floats, inks: Iterable[Any] | None = None) -> "Raster":
        """Axes (polygon, corner, xyz)."""
        return self._add(polygons, inks or [255] * len(polygons), 0)

    def stroke(self, lines: Floats, width: float, ink: int = 255) -> "Raster":
        """Axes (line, point, xyz). `width` is in CSS pixels."""
        return self._add(lines, [ink] * len(lines), width)

    def drawn(self) -> tuple[Image.Image, tuple[int, int, int, int]]:
        """The pixels, and their box in the camera's picture."""
        every = [pixels.reshape(-1, 2) for pixels, _, _ in self._parts] or [np.zeros((1, 2))]
        size, points, spare = (
            np.array(self.camera.size),
            np.concatenate(every),
            4 * self.camera.pixel,
        )
        low = (points.min(axis=0) - spare).clip(0, size - 1).astype(int)
        high = (points.max(axis=0) + spare + 1).clip(low + 1, size).astype(int)
        fine = 3 if self.camera.pixel < 1.5 else 2
        image = Image.new(self._mode, tuple((fine * (high - low)).tolist()))
        pen = ImageDraw.Draw(image)
        for pixels, inks, width in self._parts:
            wide = max(round(width * self.camera.pixel * fine), 1)
            for part, ink in zip(
                (fine * (pixels - low)).reshape(len(pixels), -1).tolist(), inks, strict=True
            ):
                if not width:
                    pen.polygon(part, ink)
                    continue
                pen.line(part, ink, wide)
                for x, y in (part[:2], part[-2:]) if width > 2 else ():
                    half = wide / 2 - 0.5
                    pen.ellipse((x - half, y - half, x + half, y + half), ink)
        return image.reduce(fine), (*low.tolist(), *high.tolist())

    def cover(self) -> Field:
        """From 0 to 1, for each of the camera's pixels."""
        whole = Image.new("L", self.camera.size)
        whole.paste(*self.drawn())
        return np.asarray(whole, np.float32) / np.float32(255)

    def paint(self, image: Image.Image, colour: Any) -> None:
        mask, box = self.drawn()
        image.paste(colour, box, mask)


@lru_cache(maxsize=3)
def _textured(look: Look, size: tuple[int, int]) -> Image.Image:
    return picture(texture(look.texture, size, look.dark, look.light))


def paint_faces(
    image: Image.Image, camera: Camera, parts: Sequence[tuple[Floats, Look]], opacity: float
) -> None:
    """Lit faces in their materials' textures, the nearer over the further."""
    if not parts:
        return
    faces = np.concatenate([each for each, _ in parts])
    looks = list(dict.fromkeys(look for _, look in parts))
    kinds = np.concatenate([np.full(len(each), looks.index(look)) for each, look in parts])
    seen = faces @ camera.axes.T
    normals = np.cross(seen[:, 2] - seen[:, 0], seen[:, 3] - seen[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    lit = 0.62 + 0.62 * (normals * np.copysign(1, normals[:, 2:]) @ LIGHT).clip(-0.3)
    order = seen[..., 2].mean(axis=1).argsort(kind="stable")
    order = order[abs(normals[order, 2]) > 1e-6]
    for kind in np.unique(kinds[order]):
        # Each face's light, and its opacity. Other materials' faces wipe what is behind them.
        inks = np.column_stack([_FULL_LIGHT * lit, 255 * opacity * (kinds == kind)])[order]
        drawn, box = (
            Raster(camera, "LA")
            .fill(faces[order], list(map(tuple, inks.astype(int).tolist())))
            .drawn()
        )
        shaded = ImageChops.multiply(
            _textured(looks[kind], camera.size).crop(box), drawn.convert("RGB")
        )
        image.paste(
            shaded.point(lambda level: level * 255 // _FULL_LIGHT), box, drawn.getchannel("A")
        )
