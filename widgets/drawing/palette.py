"""The colours of floors, walls and balls."""

from typing import NamedTuple

from labphys.materials.properties import Ball, Surface


class FloorLook(NamedTuple):
    texture: str
    dark: str  # The texture runs between these two.
    light: str
    frame: str
    surround: str
    ink: str  # For the ring, the start and ruler lines.
    mark: str = ""  # Grooves or skid marks, where the floor takes them.


class BallLook(NamedTuple):
    body: str
    outline: str
    highlight: str
    marks: str
    pattern: str
    gloss: float  # From matte, 0, to a mirror, 1.


FLOORS = {
    "wood": FloorLook("grain", "#cfa063", "#ecc98f", "#7a4a24", "#2b1d13", "#4a2c12"),
    "sand": FloorLook("speckle", "#cdb582", "#eee0b8", "#96703f", "#33291a", "#56411e", "#7d6334"),
    "ice": FloorLook("streaks", "#a5cde3", "#e4f4fb", "#5c7789", "#13232f", "#1d4760", "#ffffff"),
    "baize": FloorLook("felt", "#14603c", "#1d7a4e", "#5a2a1c", "#0f1d16", "#f0ead0"),
}
BALLS = {
    "steel": BallLook("#9aa3ad", "#1c2126", "#ffffff", "#39424c", "dots", 1.0),
    "rubber": BallLook("#1f6fe0", "#0a1f4a", "#d8e9ff", "#eaf2ff", "dots", 0.35),
    "cork": BallLook("#b9803f", "#3a220b", "#fbe6c2", "#5e3a14", "flecks", 0.1),
    "table_tennis": BallLook("#fbfbf7", "#33363a", "#ffffff", "#e06a10", "seam", 0.25),
    "billiard": BallLook("#f6edd2", "#33291a", "#ffffff", "#c1272d", "spots", 0.8),
}
HARDWOOD = "#8a5427", "#ad7239"
BUMPER = "#24262b", "#d8452f"  # The rubber, and its stripe.


def floor_look(floor: Surface) -> FloorLook:
    return FLOORS.get(floor.like, FLOORS["sand" if floor.granular else "wood"])


def ball_look(ball: Ball) -> BallLook:
    return BALLS[ball.like]
