"""What the ink says about its own lines: how wide they are, and where they end."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from sketchyscene.core.geometry import Indices, Mask, Points

_MIN_REACH = 5


class Ends(NamedTuple):
    """Loose ends of lines: (n, 2) pixels on the edge of the ink, and the unit directions in which they point."""

    points: Indices
    directions: Points


def contours(mask: Mask, mode: int = cv2.RETR_EXTERNAL) -> list[Indices]:
    """Every pixel along each edge of a mask, as (n, 2) arrays of x and y."""
    found, _ = cv2.findContours(mask.view(np.uint8), mode, cv2.CHAIN_APPROX_NONE)
    return [np.asarray(contour[:, 0], np.int32) for contour in found]


def filled(edges: Sequence[Indices], shape: tuple[int, ...]) -> Mask:
    area = np.zeros(shape, np.uint8)
    cv2.drawContours(area, list(edges), -1, 1, cv2.FILLED)
    return area.view(np.bool_)


def hull(mask: Mask) -> Mask:
    """The smallest convex area round a mask that is not empty."""
    return mask | filled([np.asarray(cv2.convexHull(np.concatenate(contours(mask))), np.int32)], mask.shape)


def grown(mask: Mask, radius: float) -> Mask:
    """With all that is within `radius` of it."""
    if radius < 1:
        return mask
    if radius > 6:  # a distance transform costs the same at any radius
        return np.less_equal(distance_to(mask), radius)
    side = 2 * round(radius) + 1
    return cv2.dilate(mask.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))) > 0


def distance_to(mask: Mask) -> Points:
    """(height, width), 0 on the mask."""
    return np.asarray(cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 5), np.float32)


def depth_in(mask: Mask) -> Points:
    """(height, width) distances to the outside of a mask, which begins at the array's edge too."""
    return distance_to(np.pad(~mask, 1, constant_values=True))[1:-1, 1:-1]


def runs_of(row: Mask) -> Indices:
    """(n, 2): where each stretch of true values starts and stops."""
    return np.flatnonzero(np.diff(row, prepend=False, append=False)).reshape(-1, 2)


def levelled(values: Points, operation: int, length: int) -> Points:
    """A profile without its peaks (`cv2.MORPH_OPEN`) or its dips (`cv2.MORPH_CLOSE`) that are shorter than this."""
    return np.asarray(cv2.morphologyEx(values[None], operation, np.ones((1, length | 1), np.uint8))[0], np.float64)


def line_width(ink: Mask) -> float:
    """The usual width of the lines. Solid patches, such as eyes and tyres, hardly count."""
    runs = []
    for rows in (ink[::3], ink.T[::3]):
        steps = np.flatnonzero(np.diff(rows, axis=1, prepend=False, append=False))
        runs.append(steps[1::2] - steps[::2])
    lengths = np.concatenate(runs)
    if not len(lengths):
        return 1.0
    # A row crosses most lines at a slant, so the shorter crossings are the true ones.
    return float(np.sort(lengths)[: len(lengths) * 2 // 3 + 1].mean())


def loose_ends(edges: Sequence[Indices], pen: float) -> Ends:
    """Where the edge of the ink turns right round, as it does at the end of a line `pen` pixels wide."""
    reach = max(round(2.5 * pen), _MIN_REACH)
    points: list[Indices] = [np.zeros((0, 2), np.int32)]
    directions = [np.zeros((0, 2))]
    for edge in edges:
        if len(edge) < 3 * reach:
            continue
        around = np.concatenate([edge[-reach:], edge, edge[:reach]])
        before, after = around[: -2 * reach] - edge, around[2 * reach :] - edge
        spread = np.hypot(*(after - before).T)
        length = np.hypot(*(after + before).T) / 2
        # The edge also turns round in a narrow crack, but the other way.
        convex = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0] >= 0
        sharp = np.flatnonzero(convex & (spread <= 1.4 * pen + 1) & (length > 0.55 * reach))
        if not len(sharp):
            continue
        breaks = np.flatnonzero(np.diff(sharp) > 2) + 1
        tips = [run[length[run].argmax()] for run in np.split(sharp, breaks)]
        if len(tips) > 1 and tips[0] + len(edge) - tips[-1] < reach:  # one end, seen at both ends of the contour
            tips.pop()
        behind = min(3 * reach, len(edge) // 3)
        tails = (edge[np.subtract(tips, behind)] + edge[np.add(tips, behind) % len(edge)]) / 2
        # Look further back for a steadier direction, unless the two sides have parted by then.
        parted = np.hypot(*(edge[np.subtract(tips, behind)] - tails).T) > pen + 1
        heading = np.where(parted[:, None], -(after + before)[tips] / 2, edge[tips] - tails)
        points.append(edge[tips])
        directions.append(heading / np.maximum(np.hypot(*heading.T), 1e-6)[:, None])
    return Ends(np.concatenate(points), np.concatenate(directions))


def facing_pairs(ends: Ends, longest: float, least_cosine: float) -> list[tuple[int, int]]:
    """Ends that point at each other, and so are one line with a piece missing. Each end is in one pair at most."""
    steps = ends.points[None] - ends.points[:, None]
    lengths = np.maximum(np.hypot(steps[..., 0], steps[..., 1]), 1e-6)
    aim = np.einsum("ijk,ik->ij", steps, ends.directions) / lengths
    aim = np.minimum(aim, aim.T)
    first, second = np.nonzero(np.triu((aim >= least_cosine) & (lengths <= longest), 1))
    order = (lengths * (1.1 - aim))[first, second].argsort()
    pairs, used = [], set[int]()
    for pair in zip(first[order].tolist(), second[order].tolist(), strict=True):
        if used.isdisjoint(pair):
            used.update(pair)
            pairs.append(pair)
    return pairs
