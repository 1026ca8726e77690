"""A result as a picture: each object in a colour of its own, with its name beside it."""

from collections.abc import Iterator, Sequence
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sketchyscene.core.geometry import Box, Pixels
from sketchyscene.core.segmentation import Segmentation, SketchObject

Colour = tuple[int, int, int]

PALETTE: tuple[Colour, ...] = (
    (25, 103, 210), (217, 48, 37), (24, 128, 56), (214, 106, 0), (132, 48, 206), (0, 131, 143), (208, 24, 132),
    (121, 85, 52), (104, 128, 0), (57, 60, 160), (160, 28, 64), (158, 118, 0),
)  # fmt: skip
"""Each is dark enough to carry white text."""
MAX_SIDE = 1600
_MIN_SIDE = 600
_MAX_LABELS = 300
_SURVEY_SIDE = 320
"""Tints, and the search for free places, work at this size."""
_WHITE = (255, 255, 255)


def overlay(result: Segmentation) -> Image.Image:
    """An RGB picture, at the input's size if that is between 600 and 1,600 pixels. A hollow label is unsure."""
    longest = max(result.width, result.height)
    scale = min(max(longest, _MIN_SIDE), MAX_SIDE) / longest
    size = max(round(result.width * scale), 1), max(round(result.height * scale), 1)
    colours = object_colours(result)
    owners = _owners_at(result, size)
    table = np.full((max(colours, default=0) + 1, 3), 255, np.uint8)
    for owner, colour in colours.items():
        table[owner] = colour

    canvas = _tints(result, table, size)
    coverage = _coverage(result, size)
    marked = np.flatnonzero(coverage)
    share = coverage.ravel()[marked, None] / np.float32(255)
    pixels = canvas.reshape(-1, 3)
    pixels[marked] = pixels[marked] * (1 - share) + table[owners.ravel()[marked]] * share
    picture = Image.fromarray(canvas)
    _draw_labels(picture, result, owners, colours, scale)
    return picture


def object_colours(result: Segmentation) -> dict[int, Colour]:
    """A colour for each id: the one whose other users are furthest away."""
    boxes = np.array([found.box for found in result], np.float64).reshape(-1, 4)
    chosen = np.zeros(len(boxes), np.intp)
    for index, box in enumerate(boxes):
        apart = np.maximum(np.maximum(boxes[:index, :2] - box[2:], box[:2] - boxes[:index, 2:]), 0).max(axis=1)
        chosen[index] = np.bincount(chosen[:index], 1 / (apart + 10), len(PALETTE)).argmin()
    return {found.id: PALETTE[index] for found, index in zip(result, chosen.tolist(), strict=True)}


def _owners_at(result: Segmentation, size: tuple[int, int]) -> np.ndarray:
    """The instance map at another size, with an owner wherever the resized ink shows at all."""
    if size == (result.width, result.height):
        return result.instances
    owners = np.zeros(size[::-1], result.instances.dtype)
    if size[0] > result.width:
        cv2.resize(result.instances, size, owners, interpolation=cv2.INTER_NEAREST_EXACT)
    else:
        y, x = np.divmod(result.sketch.ink_indices, result.width)
        owners[y * size[1] // result.height, x * size[0] // result.width] = result.instances[y, x]
    return np.where(owners > 0, owners, cv2.dilate(owners, np.ones((5, 5), np.uint8)))


def _coverage(result: Segmentation, size: tuple[int, int]) -> Pixels:
    ink = result.sketch.ink.view(np.uint8) * np.uint8(255)
    if size[0] < result.width:
        return np.asarray(cv2.convertScaleAbs(cv2.resize(ink, size, interpolation=cv2.INTER_AREA), alpha=1.5))
    return np.asarray(cv2.resize(ink, size, interpolation=cv2.INTER_LINEAR))


def _tints(result: Segmentation, table: Pixels, size: tuple[int, int]) -> Pixels:
    """A pale wash inside each object's outline."""
    shrink = min(2 * _SURVEY_SIDE / max(size), 1)
    owners = _owners_at(result, (max(round(size[0] * shrink), 1), max(round(size[1] * shrink), 1)))
    wash = np.full((*owners.shape, 3), 255, np.uint8)
    scale = owners.shape[1] / result.width
    for found in sorted(result, key=lambda found: -found.box.width * found.box.height)[:_MAX_LABELS]:
        if found.score == 0:  # dust, or a frame round the page
            continue
        box = _scaled(found.box, scale).grown(8, owners.shape[1], owners.shape[0])
        lines = cv2.dilate(np.equal(owners[box.slices], found.id).view(np.uint8), np.ones((5, 5), np.uint8))
        cv2.drawContours(lines, cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1)
        inside = cv2.erode(lines, np.ones((9, 9) if shrink < 1 or size[0] != result.width else (5, 5), np.uint8))
        wash[box.slices][inside > 0] = 255 - (255 - table[found.id]) // 8
    return np.asarray(cv2.resize(wash, size))


def _scaled(box: Box, scale: float) -> Box:
    return Box(*(round(side * scale) for side in box))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _draw_labels(
    picture: Image.Image, result: Segmentation, owners: np.ndarray, colours: dict[int, Colour], scale: float
) -> None:
    crowding = min((25 / max(len(result), 1)) ** 0.35, 1)
    _, _, width, height = cv2.boundingRect((owners > 0).view(np.uint8))
    extent = (width * height * picture.width * picture.height) ** 0.25  # between the drawing's size and the picture's
    text_size = max(round(extent / 44 * crowding), 12)
    font, draw = _font(text_size), ImageDraw.Draw(picture)
    ink_above_left = cv2.integral((owners > 0).view(np.uint8))
    # Small objects have the fewest good places, so they choose first.
    labelled = sorted(result, key=lambda found: found.area)[-_MAX_LABELS:]
    placed: list[tuple[SketchObject, str, Box]] = []
    for found in labelled:
        text = found.category + "?" * found.unsure
        label_size = round(font.getlength(text) + text_size), round(text_size * 1.45)
        box = _scaled(found.box, scale)
        own = np.argwhere(owners[box.slices] == found.id)[:, ::-1] + box[:2]
        own = own[:: len(own) // 150 + 1]
        if len(own) and (place := _free_place(own, label_size, ink_above_left, [taken for *_, taken in placed])):
            placed.append((found, text, place))
            nearest = own[np.hypot(*(own - place.centre).T).argmin()]
            draw.line([place.centre, tuple(nearest.tolist())], colours[found.id], 1)
    for found, text, place in placed:
        colour = colours[found.id]
        fill, lettering = (_WHITE, colour) if found.unsure else (colour, _WHITE)
        _draw_pill(picture, place, fill, colour)
        draw.text(place.centre, text, lettering, font, anchor="mm")


def _draw_pill(picture: Image.Image, place: Box, fill: Colour, outline: Colour) -> None:
    fine = 3  # Pillow draws shapes without smoothing
    pill = Image.new("RGBA", (place.width * fine, place.height * fine), (*outline, 0))
    ImageDraw.Draw(pill).rounded_rectangle(
        (0, 0, pill.width - 1, pill.height - 1), pill.height / 3, fill, outline, fine
    )
    pill = pill.reduce(fine)
    picture.paste(pill, place[:2], pill)


def _free_place(own: np.ndarray, size: tuple[int, int], ink_above_left: np.ndarray, taken: Sequence[Box]) -> Box | None:
    """The place near an object's points that hides least ink and touches no other label."""
    width, height = size
    limit = np.array(ink_above_left.shape[::-1]) - 1 - size
    if limit.min() < 0:
        return None
    corners = (np.concatenate(list(_centres_round(own, size))) - np.array(size) / 2).clip(0, limit).astype(np.intp)
    x, y = corners.T
    total = ink_above_left
    hidden = total[y + height, x + width] - total[y, x + width] - total[y + height, x] + total[y, x]
    centres = corners + np.array(size) / 2
    gap = np.maximum(np.abs(centres[:, None] - own) - np.array(size) / 2, 0).max(axis=2).min(axis=1)
    from_top = np.hypot(*(centres - (own[:, 0].mean(), own[:, 1].min())).T)
    cost = 12 * hidden / (width * height) + gap / height + 0.12 * from_top / height
    for box in taken:
        cost[(x < box.x1 + 2) & (x + width + 2 > box.x0) & (y < box.y1 + 2) & (y + height + 2 > box.y0)] = np.inf
    left, top = corners[cost.argmin()].tolist()
    return Box(left, top, left + width, top + height) if np.isfinite(cost.min()) else None


def _centres_round(own: np.ndarray, size: tuple[int, int]) -> Iterator[np.ndarray]:
    width, height = size
    top = (own[:, 0].min() + own[:, 0].max()) / 2, own[:, 1].min()
    anchors = np.concatenate([[top], own[:: len(own) // 24 + 1]])
    for gap in (0.25 * height, 1.3 * height, 2.5 * height):
        across, down = width / 2 + gap, height / 2 + gap
        for offset in ((0, -down), (0, down), (-across, 0), (across, 0)):
            yield anchors + offset
