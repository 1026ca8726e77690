"""The patches of paper into which an object's own lines divide its silhouette."""

import cv2
import numpy as np

from sketchyscene.apps.shapes.lines import contours, depth_in, line_width, loose_ends
from sketchyscene.core.geometry import Indices, Mask, Points

_LONGEST_GAP = 0.09
"""Of the object's longer side: a line that stops this short of another is taken to meet it."""
_FAN = np.radians([0, -25, 25, -55, 55])


class Regions:
    """Each array has one entry for each region. Entry 0 is no region. Lengths are shares of the silhouette's box.

    Attributes:
        labels: (height, width), the region at each pixel.
        rows: The number of the silhouette's pixels in each row.
        share: Of the area of all the regions.
        solidity: The area over that of the region's box: 1 for a rectangle, and 0.79 for a disc.
        aspect: Width over height, in pixels.
        inner: It does not reach the outline.
    """

    def __init__(self, ink: Mask, silhouette: Mask) -> None:
        pen = line_width(ink)
        paper = silhouette & ~_with_gaps_shut(ink, pen)
        count, labels, stats, centres = cv2.connectedComponentsWithStats(paper.view(np.uint8), connectivity=4)
        height, width = ink.shape
        self.silhouette = silhouette
        self.rows: Indices = np.count_nonzero(silhouette, axis=1)
        stats[0], centres[0] = (0, 0, 1, 1, 0), 0
        x, y, across, down, area = stats.T
        self.real: Mask = area > 0
        self.share: Points = area / max(area.sum(), 1)
        self.x0, self.x1, self.cx, self.width = np.array([x, x + across, centres[:, 0], across]) / width
        self.y0, self.y1, self.cy, self.height = np.array([y, y + down, centres[:, 1], down]) / height
        self.solidity: Points = area / (across * down)
        self.aspect: Points = across / down
        on_outline = np.bincount(labels[depth_in(silhouette) <= 1.5 * pen + 1.5], minlength=count)
        self.inner: Mask = self.real & (on_outline <= 0.08 * (across + down))
        self.outer: Mask = self.real & ~self.inner
        self.largest = int(area.argmax())
        # Paint goes on under the edges of the lines, and across the gaps that were shut.
        spread = cv2.dilate(labels.astype(np.float32), np.ones((5, 5), np.uint8)).astype(labels.dtype)
        self.labels: Indices = np.where(paper, labels, spread)
        self._paper = paper

    def __len__(self) -> int:
        return len(self.share)

    def only(self, region: int) -> Mask:
        return self.real & np.equal(np.arange(len(self)), region)

    def best(self, among: Mask, score: Points) -> int:
        """The region with the highest score, or 0."""
        return int(np.where(among, score, -np.inf).argmax()) if among.any() else 0

    def within(self, x0: float, y0: float, x1: float, y1: float) -> Mask:
        return np.asarray(self.real & (self.x0 >= x0) & (self.y0 >= y0) & (self.x1 <= x1) & (self.y1 <= y1))

    def inside(self, region: int, margin: float = 0.01) -> Mask:
        """A region and those within its box. None for region 0."""
        x0, y0, x1, y1 = (edge[region] for edge in (self.x0, self.y0, self.x1, self.y1))
        return self.within(x0 - margin, y0 - margin, x1 + margin, y1 + margin) & bool(region)

    def islands(self, region: int) -> int:
        """The number of separate marks that lie in a region, as eyes do in a face."""
        return len(contours(self._paper & (self.labels == region), cv2.RETR_LIST)) - 1

    def slenderness(self) -> Points:
        """Each region's area over the square of its greatest thickness: 1 for a square, and 5 for five in a row."""
        labels, deepest = self.labels[self._paper], np.ones(len(self), np.float32)
        np.maximum.at(deepest, labels, depth_in(self._paper)[self._paper])
        return np.bincount(labels, minlength=len(self)) / (2 * deepest) ** 2

    def share_below(self, level: float) -> Points:
        """How much of each region is below a share of the height."""
        row = round(level * len(self.rows))
        below = np.bincount(self.labels[row:][self._paper[row:]], minlength=len(self))
        return below / np.maximum(np.bincount(self.labels[self._paper], minlength=len(self)), 1)

    def painted(self, *layers: tuple[Mask, int]) -> Indices:
        """(height, width) part numbers: 0, then each set of regions in turn with its part."""
        parts = np.zeros(len(self), np.uint8)
        for chosen, part in layers:
            parts[chosen & self.real] = part
        return parts[self.labels]

    def cut(self, parts: Indices, region: int, top: float, bottom: float, part: int) -> None:
        """Give a part the rows of one region between two levels, where the line between two parts is not drawn."""
        rows = slice(round(top * len(self.rows)), round(bottom * len(self.rows)))
        parts[rows][self.labels[rows] == region] = part


def _with_gaps_shut(ink: Mask, pen: float) -> Mask:
    """The ink, with each loose end carried on to a line that is close ahead."""
    ends, directions = loose_ends(contours(ink, cv2.RETR_LIST), pen)
    steps = np.arange(np.ceil(pen / 2) + 1, max(_LONGEST_GAP * max(ink.shape), 2 * pen + 3))
    if not len(ends):
        return ink
    angles = np.arctan2(directions[:, 1], directions[:, 0])[:, None] + _FAN
    rays = np.stack([np.cos(angles), np.sin(angles)], axis=-1)[:, :, None] * steps[:, None]
    points = np.rint(ends[:, None, None] + rays).astype(np.int32).clip(0, np.array(ink.shape[::-1]) - 1)
    hits = ink[points[..., 1], points[..., 0]]
    reach = np.where(hits.any(axis=2), hits.argmax(axis=2) * (1 + np.abs(_FAN)), np.inf)
    walls = ink.astype(np.uint8)
    for end, ray in enumerate(reach.argmin(axis=1)):
        if reach[end, ray] < len(steps):
            cv2.line(walls, ends[end].tolist(), points[end, ray, hits[end, ray].argmax()].tolist(), 1)
    return walls.view(np.bool_)
