"""A ball whose marks turn with it, and its shadow."""

import math
from functools import cache

import numpy as np

from .camera import Floats
from .palette import BallLook
from .screen import Screen
from .wheel import draw_wheel

SMALLEST = 6.0  # CSS pixels of radius. A ball that would be smaller is drawn enlarged.
_CORNERS = np.linspace(0, 2 * np.pi, 12, endpoint=False)[:, None]
_SHADOW = (0.0, "rgba(0, 0, 0, 0.75)"), (0.55, "rgba(0, 0, 0, 0.55)"), (1.0, "rgba(0, 0, 0, 0)")


def _patch(centre: Floats, length: float, width: float) -> Floats:
    """The outline of an oval on the unit sphere, long in the direction of the equator."""
    centre = centre / np.linalg.norm(centre)
    along = np.cross((0.0, 0.0, 1.0) if abs(centre[2]) < 0.9 else (1.0, 0.0, 0.0), centre)
    along /= np.linalg.norm(along)
    across = np.cross(centre, along)
    outline = centre + length * np.cos(_CORNERS) * along + width * np.sin(_CORNERS) * across
    return outline / np.linalg.norm(outline, axis=1, keepdims=True)  # type: ignore[no-any-return]


@cache
def _marks(pattern: str) -> Floats:
    poles = np.concatenate([np.eye(3), -np.eye(3)])
    if pattern == "seam":
        turns = np.linspace(0, 2 * np.pi, 14, endpoint=False)
        seam = [_patch(np.array([math.cos(a), math.sin(a), 0]), 0.36, 0.07) for a in turns]
        return np.array([*seam, _patch(poles[2], 0.3, 0.3)])[..., [0, 2, 1]] @ _LEANING
    if pattern == "flecks":
        centres = np.random.default_rng(3).normal(size=(26, 3))
        return np.array([_patch(c, 0.12 + 0.04 * (i % 4), 0.1) for i, c in enumerate(centres)])
    size = 0.3 if pattern == "spots" else 0.22
    return np.array([_patch(pole, size, size) for pole in poles]) @ _LEANING


def rotation(orientation: Floats) -> Floats:
    w, x, y, z = orientation.tolist()
    size = 2 / (w * w + x * x + y * y + z * z or 1)
    half = [
        [-y * y - z * z, x * y - w * z, x * z + w * y],
        [x * y + w * z, -x * x - z * z, y * z - w * x],
        [x * z - w * y, y * z + w * x, -x * x - y * y],
    ]
    return np.eye(3) + float(size) * np.array(half, np.float64)


# No mark starts on an axis, where rolling straight would leave it standing still.
_LEANING = rotation(np.array([0.9, 0.3, 0.2, 0.25]))


def draw_shadow(
    screen: Screen, x: float, y: float, radius: float, strength: float, width: complex = 1
) -> None:
    """`width` is its half width on the screen, in radii, for a wheel's along the axle."""
    canvas, across, along = screen.live, radius * width, radius * 1j * width / abs(width)
    canvas.set_transform(across.real, across.imag, along.real, along.imag, x, y)
    canvas.global_alpha = strength
    canvas.fill_style = screen.radial(0, 0, 0, 0, 0, 1, stops=_SHADOW)
    canvas.fill_circle(0, 0, 1)
    canvas.global_alpha = 1.0
    canvas.reset_transform()


def draw_ball(
    screen: Screen,
    look: BallLook,
    place: tuple[float, float, float],
    turned: Floats,
    opacity: float = 1.0,
    squash: tuple[float, float] = (1.0, 1.0),
    axle: Floats | None = None,
) -> None:
    """`place` is x, y and the radius in pixels. `turned` takes the ball's axes to the screen's.

    A hoop, a disc or a cylinder needs its `axle`, in the screen's axes.
    """
    canvas, (x, y, radius) = screen.live, place
    canvas.set_transform(radius * squash[0], 0, 0, radius * squash[1], x, y)
    canvas.global_alpha, line = opacity, min(0.09, 3 / radius)
    if look.form == "sphere" or axle is None:
        _draw_sphere(screen, look, turned, line)
    else:
        draw_wheel(canvas, look, turned, axle, line)
    canvas.global_alpha = 1.0
    canvas.reset_transform()


def _draw_sphere(screen: Screen, look: BallLook, turned: Floats, line: float) -> None:
    canvas = screen.live
    canvas.fill_style = look.body
    canvas.fill_circle(0, 0, 1)

    marks = _marks(look.pattern) @ turned.T
    marks = marks[marks[..., 2].max(axis=1) > 0]
    # The far part of a mark that straddles the limb is folded onto the limb.
    spread = np.where(marks[..., 2] < 0, np.hypot(marks[..., 0], marks[..., 1]), 1)
    canvas.fill_style = look.marks
    canvas.fill_polygons((marks[..., :2] / spread[..., None]).astype(np.float32))

    red, green, blue = bytes.fromhex(look.highlight[1:])
    stops = (
        (0.0, f"rgba({red}, {green}, {blue}, {0.6 + 0.4 * look.gloss:.2f})"),
        (0.5 - 0.2 * look.gloss, f"rgba({red}, {green}, {blue}, 0.08)"),
        (0.6, "rgba(0, 0, 0, 0.04)"),
        (1.0, f"rgba(0, 0, 0, {0.3 + 0.25 * look.gloss:.2f})"),
    )
    canvas.fill_style = screen.radial(-0.35, -0.42, 0.1, 0, 0, 1.05, stops=stops)
    canvas.fill_circle(0, 0, 1)
    canvas.stroke_style, canvas.line_width = look.outline, line
    canvas.stroke_circle(0, 0, 1)
