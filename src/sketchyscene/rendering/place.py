"""Putting one item on the page: its warp, its transform and its line width."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.drawing import MAX_LINE_WIDTH, Bitmap, Strokes
from sketchyscene.core.errors import LimitError
from sketchyscene.core.geometry import Box, Mask, Pixels, Points, between_pixel_centres
from sketchyscene.core.scene import MAX_PIXELS, Item
from sketchyscene.core.transform import Affine, Warp
from sketchyscene.rendering.trace import disc, subdivided, traced

WARP_STEPS = 16
"""Before a warp, strokes are cut into pieces no longer than the frame's longer side over this."""

_LARGEST_WARPED_BITMAP = 4096
_WIDEST_STAMPED_PEN = 12
_FAR = 1 << 24
"""OpenCV draws with 32-bit coordinates."""

_traces: WeakKeyDictionary[Bitmap, Strokes] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Placed:
    """An item's pixels on the page, before anything hides them. Treat the arrays as read-only.

    Attributes:
        box: Where the two masks lie. It may have a margin of paper, and is empty for an item wholly off the page.
        ink: (box.height, box.width).
        silhouette: The area that the item covers, with its ink.
    """

    box: Box
    ink: Mask
    silhouette: Mask


_NOWHERE = Placed(Box(0, 0, 0, 0), np.zeros((0, 0), np.bool_), np.zeros((0, 0), np.bool_))


def place(item: Item, page: tuple[int, int] | None = None) -> Placed:
    """Draw one item, cut to a page of (width, height). Without a page it is whole, and its box may start below 0.

    A bitmap that is only moved by whole pixels, or mirrored, comes out pixel for pixel.
    """
    drawing = item.drawing
    if isinstance(drawing, Strokes):
        return _place_strokes(item, drawing, page)
    if item.line_width is not None and drawing.ink.any():
        if drawing not in _traces:
            _traces[drawing] = traced(drawing)
        return _place_strokes(item, _traces[drawing], page)
    if item.warp is not None:
        return _place_warped_bitmap(item, drawing, page)
    return _place_bitmap(item, drawing, page)


def _window(whole: Box, page: tuple[int, int] | None) -> Box | None:
    box = whole.grown(0, *page) if page else whole
    if box.width <= 0 or box.height <= 0:
        return None
    if box.width * box.height > MAX_PIXELS:
        raise LimitError(f"an item of {box.width:,}x{box.height:,} pixels is too large to draw")
    return box


def _place_strokes(item: Item, strokes: Strokes, page: tuple[int, int] | None) -> Placed:
    pen = max(round(item.line_width or min(strokes.pen * item.transform.scale, MAX_LINE_WIDTH)), 1)
    points, spans = _warped(strokes, item.warp) if item.warp else (strokes.points, strokes.spans)
    # A tip of even width has its centre on a pixel's corner, and dilation grows it to the right and down.
    nudge = 0.0 if pen % 2 else -0.5
    pixels = np.floor(item.transform.moved(nudge, nudge).apply(points)).clip(-_FAR, _FAR).astype(np.int32)
    x, y, width, height = cv2.boundingRect(pixels)
    margin = pen // 2 + 1
    whole = Box(x - margin, y - margin, x + width + margin, y + height + margin)
    box = _window(whole, page)
    if box is None:
        return _NOWHERE
    # Lines just off the page still reach onto it, so draw with the margin and cut it off afterwards.
    pad = 0 if box == whole else margin
    pixels -= np.array([box.x0 - pad, box.y0 - pad], np.int32)
    lines, outline, solids = strokes.grouped([pixels[span] for span in spans])
    shape = (box.height + 2 * pad, box.width + 2 * pad)
    ink = _drawn(lines, shape, pen)
    if solids:
        cv2.fillPoly(ink, solids, 1)
    silhouette = ink.copy()
    if outline:
        cv2.fillPoly(silhouette, outline, 1)
    inside = np.s_[pad : pad + box.height, pad : pad + box.width]
    return Placed(box, ink.view(np.bool_)[inside], silhouette.view(np.bool_)[inside])


def _drawn(lines: list[NDArray[np.int32]], shape: tuple[int, int], pen: int) -> Pixels:
    ink = np.zeros(shape, np.uint8)
    lines = [line if len(line) > 1 else line.repeat(2, axis=0) for line in lines]
    if pen > _WIDEST_STAMPED_PEN:
        cv2.polylines(ink, lines, False, 1, pen - 1)
        return ink
    # OpenCV's own thick lines come only in odd widths, and are slower.
    cv2.polylines(ink, lines, False, 1)
    return cv2.dilate(ink, disc(pen), dst=ink) if pen > 1 else ink  # type: ignore[return-value]


def _warped(strokes: Strokes, warp: Warp) -> tuple[Points, list[slice]]:
    """Points are added first, so that straight lines bend too."""
    polygons = [np.concatenate([polygon, polygon[:1]]) for polygon in strokes.silhouette + strokes.solids]
    longest = max(strokes.width, strokes.height) / WARP_STEPS
    points, owners = subdivided([*strokes.lines, *polygons], longest, 2 * WARP_STEPS)
    ends = np.searchsorted(owners, np.arange(len(strokes.paths) + 1)).tolist()
    return warp.apply(points, strokes.width, strokes.height), [slice(*span) for span in pairwise(ends)]


def _place_bitmap(item: Item, bitmap: Bitmap, page: tuple[int, int] | None) -> Placed:
    whole = item.box
    box = _window(whole, page)
    if box is None:
        return _NOWHERE
    a, b, c, d, e, f = item.transform
    if (abs(a), b, c, abs(d), e % 1, f % 1) == (1, 0, 0, 1, 0, 0):
        inside = np.s_[box.y0 - whole.y0 : box.y1 - whole.y0, box.x0 - whole.x0 : box.x1 - whole.x0]
        ink, silhouette = (mask[:: int(d), :: int(a)][inside] for mask in (bitmap.ink, bitmap.silhouette))
        return Placed(box, np.ascontiguousarray(ink), ink | silhouette)
    small, to_frame = _resampled(bitmap, item.transform, largest_scale=1)
    matrix = between_pixel_centres(to_frame.then(item.transform).moved(-box.x0, -box.y0).matrix)[:2]
    ink_cover, cover = (cv2.warpAffine(cover, matrix, (box.width, box.height)) for cover in small)
    ink = ink_cover >= _ink_threshold(item.transform)
    return Placed(box, ink, ink | (cover >= 128))


def _place_warped_bitmap(item: Item, bitmap: Bitmap, page: tuple[int, int] | None) -> Placed:
    """Moves the edges of the ink and fills them again, which needs no inverse and so allows folds."""
    assert item.warp is not None
    largest_scale = max(_LARGEST_WARPED_BITMAP / max(bitmap.width, bitmap.height), 1)
    covers, to_frame = _resampled(bitmap, item.transform, largest_scale)
    ink, silhouette = (
        tuple(
            item.warp.apply(to_frame.apply(contour[:, 0] + 0.5), bitmap.width, bitmap.height)
            for contour in cv2.findContours((cover >= level).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        )
        for cover, level in zip(covers, (_ink_threshold(item.transform), 128), strict=True)
    )
    if not ink + silhouette:
        return _NOWHERE
    shapes = Strokes(bitmap.width, bitmap.height, (), silhouette, ink)
    return _place_strokes(replace(item, warp=None, line_width=1), shapes, page)


def _resampled(bitmap: Bitmap, transform: Affine, largest_scale: float) -> tuple[list[Pixels], Affine]:
    """The cover (0 to 255) of ink and silhouette at about the page's resolution, and the way back to the frame."""
    a, b, c, d, _, _ = transform
    width = max(round(bitmap.width * min(math.hypot(a, b), largest_scale)), 1)
    height = max(round(bitmap.height * min(math.hypot(c, d), largest_scale)), 1)
    method = cv2.INTER_AREA if width * height < bitmap.ink.size else cv2.INTER_LINEAR
    covers = [
        np.asarray(cv2.resize(mask * np.uint8(255), (width, height), interpolation=method), np.uint8)
        for mask in (bitmap.ink, bitmap.silhouette)
    ]
    return covers, Affine(bitmap.width / width, 0, 0, bitmap.height / height)


def _ink_threshold(transform: Affine) -> int:
    """Shrinking makes thin lines faint. They must not break up."""
    return round(120 * min(max(transform.scale, 0.35), 1))
