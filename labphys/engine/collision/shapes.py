"""Each kind of solid feature answers one question: which of its points is nearest to the ball.

It also numbers the face, edge or corner that holds the point, for where that changes, so does the
curvature of the ball's path. A new kind is a function here, and a line in `measure`.
"""

import math

from .. import tolerances
from ..jit.compiler import compiled, inlined
from ..jit.records import Matrix
from ..jit.vector import UP, Vec, clamp, dot, length, squared
from ..types import BOX, EXTRUDED, FENCE, SPLINE, Contact, Feature, Manifold
from .profiles import nearest_on_profile

SEATS = 4
_BEARINGS = (1.0, 0.0, -1.0, 0.0, 1.0)  # Seat n lies toward (_BEARINGS[n], _BEARINGS[n - 1]).


@inlined
def _side(value: float, low: float, high: float) -> int:
    return 1 if value < low else 2 if value > high else 0


@inlined
def _on_box(box: Feature, centre: Vec) -> tuple[Vec, int]:
    """A box has no underside, so it also stands in dips and holes."""
    x, y = clamp(centre.x, box.left, box.right), clamp(centre.y, box.bottom, box.top)
    face = _side(centre.x, box.left, box.right) + 3 * _side(centre.y, box.bottom, box.top)
    return Vec(x, y, min(centre.z, box.height)), face + 9 * (centre.z > box.height)


@inlined
def _into_plane(feature: Feature, centre: Vec, seat: int) -> tuple[Vec, Vec]:
    """The centre in the plane of a feature's profile, and that plane's first axis."""
    if feature.kind == FENCE:
        return Vec(centre.x, centre.y, 0.0), feature.axis
    if feature.kind == EXTRUDED:
        return Vec(dot(centre, feature.axis), centre.z, 0.0), feature.axis
    offset = Vec(centre.x - feature.centre.x, centre.y - feature.centre.y, 0.0)
    if seat > 0:
        outward = Vec(_BEARINGS[seat], _BEARINGS[seat - 1], 0.0)
        return Vec(dot(offset, outward), centre.z, 0.0), outward
    r = length(offset)
    return Vec(r, centre.z, 0.0), offset / r if r > 0.0 else feature.axis


@inlined
def _on_extruded(sheet: Feature, centre: Vec, foot: Vec) -> tuple[Vec, int]:
    if sheet.axis.x == 1.0:
        y = clamp(centre.y, sheet.bottom, sheet.top)
        return Vec(foot.x, y, foot.y), _side(centre.y, sheet.bottom, sheet.top)
    x = clamp(centre.x, sheet.left, sheet.right)
    return Vec(x, foot.x, foot.y), _side(centre.x, sheet.left, sheet.right)


@inlined
def _on_fence(fence: Feature, centre: Vec, foot: Vec) -> tuple[Vec, int]:
    """Like a box, it has no underside."""
    offset, z = Vec(centre.x, centre.y, 0.0) - foot, min(centre.z, fence.height)
    aside = length(offset)
    if aside <= fence.radius:
        return Vec(centre.x, centre.y, z), 0
    return foot + (fence.radius / aside) * offset + z * UP, 1 + (centre.z > fence.height)


@inlined
def _on_revolved(sheet: Feature, foot: Vec, outward: Vec) -> tuple[Vec, int]:
    return sheet.centre + foot.x * outward + foot.y * UP, 0


@inlined
def _is_seated(sheet: Feature, centre: Vec, foot: Vec, radius: float) -> bool:
    """On the axis of a narrow ring, all of the ring is nearest. Its seats answer for it there."""
    off_axis = squared(centre.x - sheet.centre.x) + squared(centre.y - sheet.centre.y)
    return off_axis < squared(tolerances.SEATED * radius) and foot.x > tolerances.RING * radius


@compiled
def _on_swept_profile(
    feature: Feature, cubics: Matrix, contact: Contact, centre: Vec, radius: float
) -> tuple[Vec, int, bool]:
    """The nearest point, its face, and whether other contacts answer for this one."""
    flat, axis = _into_plane(feature, centre, contact.seat)
    guess = contact.cursor + contact.pace  # Then one step of Newton's method mostly does.
    foot, where, found = nearest_on_profile(feature.profile, cubics, flat, guess, radius)
    if feature.profile.kind == SPLINE:
        contact.cursor, contact.pace = found, found - contact.cursor
    if feature.kind == EXTRUDED:
        point, side = _on_extruded(feature, centre, foot)
    elif feature.kind == FENCE:
        point, side = _on_fence(feature, centre, foot)
    else:
        point, side = _on_revolved(feature, foot, axis)
    seated = feature.has_seats and _is_seated(feature, centre, foot, radius)
    return point, where + 3 * side, seated != (contact.seat > 0)


@inlined
def measure(
    found: Manifold, feature: Feature, cubics: Matrix, contact: Contact, centre: Vec, radius: float
) -> None:
    """Fill in the gap and the normal between a feature and a ball at `centre`."""
    if feature.kind == BOX:
        (point, face), found.hidden = _on_box(feature, centre), False
    else:
        point, face, found.hidden = _on_swept_profile(feature, cubics, contact, centre, radius)
    found.feature, found.face, found.is_floor = feature.index, face, feature.is_floor
    offset = centre - point
    x, y, z = offset.x, offset.y, offset.z
    if z == 0.0 and (x == 0.0) != (y == 0.0):  # The side of a box: the usual case.
        side = math.copysign(1.0, x + y)
        found.gap = abs(x + y) - radius
        found.normal = Vec(side, 0.0, 0.0) if y == 0.0 else Vec(0.0, side, 0.0)
        return
    distance = length(offset)
    found.gap = distance - radius
    # Dividing makes a top's normal exactly up.
    found.normal = offset / distance if distance > 0.0 else UP
