"""A result as a picture: each object in a colour of its own, with its id and name beside it."""

import cv2
import numpy as np
from PIL import Image, ImageDraw

from sketchyscene.core.geometry import Pixels
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.rendering.labels import MAX_LABELS, Label, place_labels

Colour = tuple[int, int, int]

PALETTE: tuple[Colour, ...] = (
    (25, 103, 210), (217, 48, 37), (24, 128, 56), (214, 106, 0), (132, 48, 206), (0, 131, 143), (208, 24, 132),
    (121, 85, 52), (104, 128, 0), (57, 60, 160), (160, 28, 64), (158, 118, 0),
)  # fmt: skip
"""Each is dark enough to carry white text."""
MAX_SIDE = 1600
_MIN_SIDE = 600
_TINT_SIDE = 500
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
    labels = place_labels(result.objects, owners, scale)
    for label in labels:
        ImageDraw.Draw(picture).line([label.box.centre, label.target], colours[label.found.id])
    for label in labels:
        _draw_label(picture, label, colours[label.found.id])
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
    cv2.copyTo(cv2.dilate(owners, np.ones((5, 5), np.uint8)), np.equal(owners, 0).view(np.uint8), owners)
    return owners


def _coverage(result: Segmentation, size: tuple[int, int]) -> Pixels:
    ink = result.sketch.ink.view(np.uint8) * np.uint8(255)
    if size[0] < result.width:
        return np.asarray(cv2.convertScaleAbs(cv2.resize(ink, size, interpolation=cv2.INTER_AREA), alpha=1.5))
    return np.asarray(cv2.resize(ink, size, interpolation=cv2.INTER_LINEAR))


def _tints(result: Segmentation, table: Pixels, size: tuple[int, int]) -> Pixels:
    """A pale wash inside each object's outline."""
    shrink = min(_TINT_SIDE / max(size), 1)
    owners = _owners_at(result, (max(round(size[0] * shrink), 1), max(round(size[1] * shrink), 1)))
    washed = np.zeros_like(owners)
    scale = owners.shape[1] / result.width
    for found in sorted(result, key=lambda found: -found.box.width * found.box.height)[:MAX_LABELS]:
        if found.score == 0:  # dust, or a frame round the page
            continue
        box = found.box.scaled(scale).grown(8, owners.shape[1], owners.shape[0])
        lines = cv2.dilate(np.equal(owners[box.slices], found.id).view(np.uint8), np.ones((5, 5), np.uint8))
        cv2.drawContours(lines, cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1)
        inside = cv2.erode(lines, np.ones((9, 9), np.uint8))
        np.copyto(washed[box.slices], found.id, where=inside > 0)
    return np.asarray(cv2.resize((255 - (255 - table) // 8).take(washed, axis=0), size))


def _draw_label(picture: Image.Image, label: Label, colour: Colour) -> None:
    fill, lettering = (_WHITE, colour) if label.found.unsure else (colour, _WHITE)
    fine = 3  # Pillow draws shapes without smoothing
    pill = Image.new("RGBA", (label.box.width * fine, label.box.height * fine), (*colour, 0))
    ImageDraw.Draw(pill).rounded_rectangle((0, 0, pill.width - 1, pill.height - 1), pill.height / 3, fill, colour, fine)
    pill = pill.reduce(fine)
    picture.paste(pill, label.box[:2], pill)
    ImageDraw.Draw(picture).text(label.box.centre, label.text, lettering, label.font, anchor="mm")
