"""Shapes' outlines as pixels, for the still part of any view."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from .camera import Camera, Floats
from .palette import Look
from .textures import Field, texture

LIGHT = np.array([-0.45, -0.55, 0.70])  # Toward the lamp: right, down and up from the screen.
_MOST_PIXELS = 12e6


class Raster:
    """Drawn finer than the camera's picture and then averaged, which smooths its edges."""

    def __init__(self, camera: Camera, mode: str = "L") -> None:
        self.camera, (width, height) = camera, camera.size
        self._fine = 3 if 9 * width * height < _MOST_PIXELS else 2
        self._image = Image.new(mode, (self._fine * width, self._fine * height))
        self._pen = ImageDraw.Draw(self._image)

    def _flat(self, points: Floats) -> Any:
        pixels = self._fine * (self.camera.project(points) - (self.camera.left, self.camera.top))
        return pixels.clip(-1e6, 1e6).reshape(len(points), 2 * points.shape[1]).tolist()

    def fill(self, polygons: Floats, inks: Iterable[Any] | None = None) -> "Raster":
        """Axes (polygon, corner, xyz)."""
        for corners, ink in zip(self._flat(polygons), inks or [255] * len(polygons), strict=True):
            self._pen.polygon(corners, ink)
        return self

    def stroke(self, lines: Floats, width: float, ink: Any = 255) -> "Raster":
        """Axes (line, point, xyz). `width` is in CSS pixels."""
        wide = max(round(width * self.camera.pixel * self._fine), 1)
        for points in self._flat(lines):
            self._pen.line(points, ink, wide, "curve" if width > 2 else None)
            for end in (points[:2], points[-2:]) if width > 2 else ():
                self._pen.circle(end, wide / 2 - 0.5, ink)
        return self

    def cover(self) -> Field:
        """From 0 to 1, for each of the camera's pixels."""
        return np.asarray(self._image.reduce(self._fine), np.float32) / np.float32(255)


def blend(image: Field, colour: Field, cover: Field) -> None:
    covered = cover > 0
    over = colour[covered] if colour.ndim == 3 else colour
    image[covered] += cover[covered, None] * (over - image[covered])


def paint_faces(
    image: Field, camera: Camera, parts: Sequence[tuple[Floats, Look]], opacity: float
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
    for kind, look in enumerate(looks):
        # One channel holds the light, and one the cover. Other materials' faces wipe both.
        own = kinds[order] == kind
        inks = [
            (int(200 * a) * b, 255 * b, 0)
            for a, b in zip(lit[order].tolist(), own.tolist(), strict=True)
        ]
        light, cover, _ = Raster(camera, "RGB").fill(faces[order], inks).cover().transpose(2, 0, 1)
        shade = (255 / 200 * light / cover.clip(1e-3))[..., None]
        blend(
            image,
            shade * texture(look.texture, camera.size, look.dark, look.light),
            opacity * cover,
        )
