"""Finding a sheet of paper in a photo."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from sketchyscene.core.geometry import Pixels, Points
from sketchyscene.core.sketch import Page
from sketchyscene.formats.ink.filters import border, brightest, darkest, morphed

_SMALLEST_SHEET = 0.12
"""As a share of the picture."""
_TRIM = 0.008
"""How much of the sheet's rim is left out, as a share of the picture's longer side."""
_FOCAL_LENGTH = 0.8
"""A phone's main camera, in longer sides."""
_REACH, _SNAP = 30, 7
"""How far from a side, in the overview's pixels, colours are compared, and how far the true edge is sought."""
_FEWEST_POINTS = 8


@dataclass(frozen=True)
class Sheet:
    """Coordinates run from 0 to 1 across the picture and down it."""

    outline: Points
    corners: Points | None
    """Clockwise from the top left, if all four sides show."""

    def mask(self, shape: tuple[int, ...]) -> Pixels:
        """255 on the sheet, short of its rim."""
        mask = np.zeros(shape[:2], np.uint8)
        cv2.fillConvexPoly(mask, (self.outline * (shape[1], shape[0])).round().astype(np.int32), (255,))
        return morphed(mask, cv2.MORPH_ERODE, round(2 * _TRIM * max(shape)))

    def page(self, width: int, height: int) -> Page | None:
        """The way to see the sheet from straight above, in a picture of this size."""
        if self.corners is None:
            return None
        corners = (self.corners * (width, height)).astype(np.float32)
        square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
        focal = _FOCAL_LENGTH * max(width, height)
        camera = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        # Undoing the camera leaves the sheet's two edges as vectors in space, and so its true proportions.
        edges = np.linalg.norm(np.linalg.solve(camera, cv2.getPerspectiveTransform(square, corners))[:, :2], axis=0)
        size = (edges * np.sqrt(cv2.contourArea(corners) / edges.prod())).round().clip(1, 2 * max(width, height))
        flatten = cv2.getPerspectiveTransform(corners, (square * size).astype(np.float32))
        return Page(np.asarray(flatten, np.float64), int(size[0]), int(size[1]))


class _Beyond(Enum):
    """What lies on the other side of one edge of a region."""

    PICTURE_ENDS = auto()
    DARKER_MATERIAL = auto()
    SHADOW_PERHAPS = auto()
    SOMETHING_LIGHTER = auto()
    MORE_OF_THE_SAME = auto()


def find_sheet(overview: Pixels, flat: bool) -> Sheet | None:
    """The largest straight-edged region that differs from what is round it. `flat`: the picture has no lighting."""
    blank = np.asarray(cv2.medianBlur(morphed(overview, cv2.MORPH_CLOSE, 3), 5), np.uint8)
    if min(blank.shape[:2]) < 60 or (flat and np.median(border(blank)) > 245):
        return None
    for hull in sorted(_candidates(blank), key=cv2.contourArea, reverse=True):
        if sheet := _as_sheet(hull, blank, flat):
            return sheet
    return None


def _candidates(blank: Pixels) -> Iterator[np.ndarray]:
    """Convex outlines of large regions, cut out in several ways, since no one way suits every table."""
    channels = np.atleast_3d(blank)
    light, dark = brightest(blank), darkest(blank)
    whiteness = cv2.divide(dark, light, scale=255)
    steps = cv2.divide(brightest(morphed(blank, cv2.MORPH_GRADIENT, 3)), np.maximum(light, 50), scale=255)
    tones = (dark, whiteness) if channels.shape[2] > 1 else (dark,)
    regions = [cv2.threshold(tone, 0, 1, cv2.THRESH_OTSU)[1] for tone in tones]
    regions += [(steps < step).view(np.uint8) for step in (6, 12, 28)]
    height, width = light.shape
    for region in regions:
        contours, tree = cv2.findContours(
            morphed(np.asarray(region), cv2.MORPH_OPEN, 3), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
        )
        large = [c for n, c in enumerate(contours) if tree[0, n, 3] < 0 and cv2.contourArea(c) > 0.03 * light.size]
        # A hard shadow or a thick line can cut the sheet into pieces.
        inner = [c for c in large if c.min() > 0 and (c.max(axis=0) < (width - 1, height - 1)).all()]
        for contour in large + ([np.concatenate(inner)] if len(inner) > 1 else []):
            hull = cv2.convexHull(contour)
            if _SMALLEST_SHEET < cv2.contourArea(hull) / light.size < 0.975:
                yield hull


def _as_sheet(hull: np.ndarray, blank: Pixels, flat: bool) -> Sheet | None:
    size = np.array(blank.shape[1::-1])
    if (corners := _corners(hull, blank)) is not None:
        beyond = {_beyond(start, end, blank) for start, end in _sides(corners)}
        # A small rectangle that is dark, or made on a computer, is more likely a wall in the drawing.
        may_be_drawn = (flat or _Beyond.SOMETHING_LIGHTER in beyond) and cv2.contourArea(hull) < 0.3 * size.prod()
        if not may_be_drawn and not beyond & {_Beyond.PICTURE_ENDS, _Beyond.MORE_OF_THE_SAME}:
            return Sheet((corners + 0.5) / size, (corners + 0.5) / size)
    if flat:
        return None

    # The picture cuts the sheet off. With fewer sides to go by, it takes more proof that they are not shadows.
    polygon = cv2.approxPolyDP(hull, 0.008 * size.max(), closed=True)[:, 0].astype(np.float64)
    long_sides = [(start, end) for start, end in _sides(polygon) if np.hypot(*(end - start)) > 0.08 * size.max()]
    seen = [kind for side in long_sides if (kind := _beyond(*side, blank)) is not _Beyond.PICTURE_ENDS]
    doubtful = {_Beyond.MORE_OF_THE_SAME, _Beyond.SOMETHING_LIGHTER}
    if not seen or doubtful & set(seen) or (len(seen) < 3 and _Beyond.SHADOW_PERHAPS in seen):
        return None
    return Sheet((hull[:, 0] + (hull[:, 0] == size - 1)) / size, None)


def _sides(polygon: Points) -> Iterator[tuple[Points, Points]]:
    return zip(polygon, np.roll(polygon, -1, axis=0), strict=True)


def _profiles(start: Points, end: Points, blank: Pixels) -> tuple[Points, Points, np.ndarray]:
    """Points along a side of a clockwise outline, its outward direction, and the log colours across it at each.

    The colours are (points, 2 * _REACH + 1, channels), from inside to outside. The picture's edge has no points.
    """
    last = np.array(blank.shape[1::-1]) - 1
    outward = (end - start)[::-1] * (1, -1) / max(np.hypot(*(end - start)), 1)
    along = start + np.linspace(0.08, 0.92, 32)[:, None] * (end - start)
    along = along[((along + 5 * outward >= 0) & (along + 5 * outward <= last)).all(axis=1)]
    spots = along[:, None] + np.arange(-_REACH, _REACH + 1)[:, None] * outward
    x, y = np.moveaxis(spots.round().astype(np.intp).clip(0, last), -1, 0)
    return along, outward, np.log(np.atleast_3d(blank)[y, x] + 8.0)


def _beyond(start: Points, end: Points, blank: Pixels) -> _Beyond:
    along, _, colours = _profiles(start, end, blank)
    if len(along) < _FEWEST_POINTS:
        return _Beyond.PICTURE_ENDS

    def between(first: int, last: int) -> np.ndarray:
        return np.asarray(np.median(colours[:, _REACH + first : _REACH + last + 1], axis=1))

    # A shadow's edge is still changing further out, and beyond a drawn line the paper comes back.
    near, far = between(3, 8) - between(-6, -3), between(8, _REACH) - between(-18, -7)
    near_step, far_step = np.abs(near).max(axis=1), np.abs(far).max(axis=1)
    if np.quantile(np.minimum(near_step, far_step), 0.25) < 0.035 or np.median(near_step) < 0.6 * np.median(far_step):
        return _Beyond.MORE_OF_THE_SAME
    change = np.median(far, axis=0)
    if change.mean() > 0:
        return _Beyond.SOMETHING_LIGHTER
    return _Beyond.DARKER_MATERIAL if np.ptp(change) > 0.2 or change.mean() < -0.9 else _Beyond.SHADOW_PERHAPS


def _corners(hull: np.ndarray, blank: Pixels) -> Points | None:
    """Of the four-sided figure round the outline, if it fits well. They may lie outside the picture."""
    if len(hull) < 4:
        return None
    rough = np.asarray(cv2.approxPolyN(hull.astype(np.float32), 4), np.float32).reshape(-1, 2)
    if len(rough) != 4 or cv2.contourArea(hull) < 0.92 * cv2.contourArea(rough):
        return None
    rough = rough[np.argsort(np.arctan2(*(rough - rough.mean(axis=0)).T[::-1]))]
    lines = np.array([_nearest_edge(start, end, blank) for start, end in _sides(rough)])
    crossings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(crossings[:, 2]).min() < 0.3:  # the sine of the corner's angle
        return None
    corners: Points = crossings[:, :2] / crossings[:, 2:]
    # The top side is the one that runs most nearly to the right.
    sides = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -int(np.abs(np.arctan2(sides[:, 1], sides[:, 0])).argmin()), axis=0)


def _nearest_edge(start: Points, end: Points, blank: Pixels) -> tuple[float, float, float]:
    """The straight line ax + by + c = 0 through the sharpest steps near a side."""
    along, outward, colours = _profiles(start, end, blank)
    points = np.array([start, end])
    if len(along) >= _FEWEST_POINTS:
        near = colours[:, _REACH - _SNAP - 1 : _REACH + _SNAP + 2]
        steps = np.abs(near[:, 2:] - near[:, :-2]).max(axis=2)
        points = along + (steps.argmax(axis=1)[:, None] - _SNAP) * outward
    across, down, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_WELSCH, 1, 0.01, 0.01).ravel().tolist()
    return down, -across, across * y - down * x
