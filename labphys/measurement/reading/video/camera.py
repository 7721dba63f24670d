"""How the camera has moved, from the corners of things in the room."""

from typing import NamedTuple

import cv2
import numpy as np

from .arrays import Floats, Picture, Size, as_points, middle_of

_MOST_CORNERS, _FEWEST_CORNERS = 80, 6
_FAINTEST_CORNER = 1.5 * (2 / 255) ** 2  # A squared slope in grey levels, in OpenCV's measure.
_FAINTEST_EDGE, _CELL = 5, 16  # In grey levels, and the side of the squares that it is sought in.
_GREY = np.array([0.299, 0.587, 0.114], np.float32)
_WIDE = 0.35  # of each side. Corners that span less may all be on one person.
# In pixels of the small picture. The corners agree less well the farther the camera has moved.
_UNSEEN, _UNMOVED, _AGREE = 0.06, 0.25, (0.25, 0.75, 2.0)
_FARTHEST = 0.05  # of the longer side. Further off, near and far things shift too differently.


class Pose(NamedTuple):
    """The steady view's z = x + iy shows in a frame at turn × z + shift, in the film's pixels."""

    turn: complex = 1
    shift: complex = 0

    def reach(self, size: Size) -> float:
        """How far it moves a corner of the picture, at most."""
        corners = 0, size[0], 1j * size[1], complex(*size)
        return max(abs((self.turn - 1) * corner + self.shift) for corner in corners)

    def matrix(self, size: Size, picture: Picture) -> Floats:
        """The same in OpenCV's terms, for a picture that is scaled from the film's `size`."""
        (a, b), zoom = self, np.divide(picture.shape[1::-1], size)
        turn = np.array([[a.real, -a.imag], [a.imag, a.real]]) * zoom[:, None] / zoom
        return np.column_stack([turn, zoom * (b.real, b.imag) + (turn.sum(axis=1) - 1) / 2])

    def undone(self, size: Size, picture: Picture) -> Picture:
        """A frame as the steady view would show it."""
        if self == STILL:
            return picture
        matrix, flags = self.matrix(size, picture), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            picture, matrix, picture.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE
        )


STILL = Pose()


def _detail(picture: Picture) -> Picture:
    """Grey, without the broad changes that flicker and exposure make."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    gain = 110 / max(cv2.mean(grey)[0], 60)
    return cv2.addWeighted(cv2.blur(grey, (3, 3)), gain, cv2.blur(grey, (15, 15)), -gain, 128)


def _spans(points: Picture, shape: tuple[int, ...]) -> Floats:
    """The shares of the width and the height that points span. One alone may be on the ball."""
    if len(points) < _FEWEST_CORNERS:
        return np.zeros(2)
    low, high = np.sort(points, axis=0)[[1, -2]]
    return np.asarray((high - low) / shape[::-1])


def _in_cells(picture: Picture) -> Picture:
    height, width = picture.shape
    size = max(width // _CELL, 1), max(height // _CELL, 1)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


class Camera:
    """Compares small pictures with one of the steady view. In a blank room it seems still."""

    def __init__(self, view: Picture, size: Size) -> None:
        self._view, self._size = _detail(view), size
        self._pixel = np.divide(size, view.shape[1::-1])
        self._edges = _in_cells(cv2.absdiff(self._view, np.full_like(self._view, 128)))
        slopes = np.sort(cv2.cornerEigenValsAndVecs(self._view, 5, 3)[8:-8, 8:-8, :2])
        clear = np.zeros_like(self._view)
        clear[8:-8, 8:-8] = slopes[..., 0] > np.maximum(_FAINTEST_CORNER, 0.15 * slopes[..., 1])
        found = cv2.goodFeaturesToTrack(
            self._view, _MOST_CORNERS, 1e-3, max(view.shape) / 30, mask=clear, blockSize=5
        )
        self._corners = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        self._has_corners = self._are_wide(self._corners)
        x, y = self._corners.T.astype(int)[..., None] + np.mgrid[-4:5, -4:5].reshape(2, 1, -1)
        self._around = y * view.shape[1] + x
        self._patches = self._patches_of(view)
        grey = cv2.cvtColor(view, cv2.COLOR_RGB2GRAY).astype(float)
        slopes = np.stack([each[y, x] for each in np.gradient(grey)], axis=-1)
        self._shift_of_change = np.linalg.pinv(slopes - slopes.mean(axis=1, keepdims=True))

    def _patches_of(self, picture: Picture) -> Picture:
        return np.asarray(picture.reshape(-1, 3).take(self._around, axis=0) @ _GREY)

    def _are_wide(self, corners: Picture) -> bool:
        return bool((_spans(corners, self._view.shape) > _WIDE).all())

    def pose(self, picture: Picture) -> Pose | None:
        """None if the camera has moved too far, or there is no telling how far."""
        if self._has_corners and self._is_plainly_still(picture):
            return STILL
        detail, before = _detail(picture), self._corners
        if not self._has_corners:
            return STILL if self._edges_hold(detail) else None
        after, found, _ = cv2.calcOpticalFlowPyrLK(
            self._view, detail, before, before.copy(), winSize=(15, 15), maxLevel=3
        )
        before, after = before[found.ravel() > 0], after[found.ravel() > 0]
        if len(before) < _FEWEST_CORNERS:
            return None
        unmoved = abs(as_points(after - before)) < _UNMOVED
        if self._are_wide(before[unmoved]):  # Then whatever has moved is not the room.
            before, after = before[unmoved], after[unmoved]
        if (pose := self._shared_motion(before, after)) is None:
            return STILL if unmoved.sum() >= 2 and self._edges_hold(detail) else None
        reach = pose.reach(self._size)
        if reach < 2 * _UNSEEN * self._pixel[0]:
            return STILL
        return pose if reach < _FARTHEST * max(self._size) else None

    def _is_plainly_still(self, picture: Picture) -> bool:
        """A first-order look at the corners, which spares most frames the rest."""
        patches = self._patches_of(picture)
        change = patches * (self._patches.sum() / (patches.sum() + 1)) - self._patches
        shifts = (self._shift_of_change @ change[..., None])[..., 0]
        middle, usual = middle_of(shifts), middle_of(np.hypot(*shifts.T))
        return bool(np.hypot(*middle) < _UNSEEN / 2 and usual < _UNMOVED / 2)

    def _edges_hold(self, detail: Picture) -> bool:
        """A bare edge, such as the floor's, shows that the camera has moved, though not how."""
        edges = self._edges > _FAINTEST_EDGE
        held = edges & (_in_cells(cv2.absdiff(detail, self._view)) < 0.5 * self._edges)
        whole, kept = (_spans(np.argwhere(each.T), each.shape).max() for each in (edges, held))
        return bool(whole < 0.75 or kept > 0.4)

    def _shared_motion(self, before: Picture, after: Picture) -> Pose | None:
        start, end = ((each + 0.5) * self._pixel for each in (before, after))
        for tolerance in _AGREE:
            matrix, agree = cv2.estimateAffinePartial2D(
                start, end, ransacReprojThreshold=tolerance * self._pixel[0], maxIters=200
            )
            if agree.mean() > 0.5 and self._are_wide(before[agree.ravel() > 0]):
                return Pose(complex(*matrix[:, 0]), complex(*matrix[:, 2]))
        return None
