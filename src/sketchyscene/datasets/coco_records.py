"""COCO's JSON and its masks, for datasets, predictions and photographs alike."""

from typing import Annotated, TypeAlias

import numpy as np
from pycocotools import mask as coco_mask
from pydantic import BaseModel, Field

from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Indices
from sketchyscene.core.segmentation import MAX_OBJECTS
from sketchyscene.datasets.sample import CategoryName, Notes
from sketchyscene.formats.pictures import MAX_PIXELS
from sketchyscene.formats.records import Listed, parse_record

MAX_ANNOTATION_BYTES = 4 << 30
MAX_OUTLINE = 1_000_000
"""The length of one mask's polygons, in pixels."""

_FIRST_CHARACTER, _DIGIT_BITS, _MOST_DIGITS = ord("0"), 5, 7
_MORE, _SIGN = 1 << _DIGIT_BITS, 1 << _DIGIT_BITS - 1


class RunLengths(BaseModel):
    size: tuple[int, int]
    counts: str | Listed[Annotated[int, Field(ge=0, le=MAX_PIXELS)]]


Shape: TypeAlias = RunLengths | Listed[Listed[float]]


class Picture(BaseModel):
    id: int
    file_name: str
    name: str | None = None
    reference_file: str | None = None
    scene_file: str | None = None


class Annotation(BaseModel):
    image_id: int
    category_id: int
    segmentation: Shape
    area: float | None = None
    instance_id: int | None = Field(default=None, ge=1, le=MAX_OBJECTS)
    notes: Notes | None = None


class _Category(BaseModel):
    id: int
    name: CategoryName


class _Document(BaseModel):
    images: Listed[Picture]
    annotations: Listed[Annotation]
    categories: Listed[_Category]


def parse_coco(text: bytes, name: str) -> tuple[list[tuple[Picture, list[Annotation]]], dict[int, str]]:
    """Each picture with its annotations, and the categories' names by id."""
    document = parse_record(_Document, text, name)
    categories = {category.id: category.name for category in document.categories}
    objects: dict[int, list[Annotation]] = {picture.id: [] for picture in document.images}
    if len(objects) < len(document.images):
        raise InputError(f"{name}: two images have the same id")
    for annotation in document.annotations:
        if annotation.category_id not in categories:
            raise InputError(f"{name}: uses category {annotation.category_id}, which it does not list")
        objects.get(annotation.image_id, []).append(annotation)
    return [(picture, objects[picture.id]) for picture in document.images], categories


def mask_places(shape: Shape, height: int, width: int) -> Indices:
    """A mask's pixels, counted down the columns. It costs nothing for the rest of the picture.

    pycocotools' decoder is not used: it trusts its input, and reads stray memory where a mask is cut short.
    """
    if isinstance(shape, list):
        counts: str | list[int] = _polygon_counts(shape, height, width)
    elif shape.size != (height, width):
        raise InputError(f"the mask is {shape.size[1]} x {shape.size[0]}, but the picture is {width} x {height}")
    else:
        counts = shape.counts
    runs = _expanded(counts) if isinstance(counts, str) else np.array(counts, np.int64)
    if not len(runs) or not 0 <= runs.min() <= runs.max() <= runs.sum() == height * width:
        raise InputError("the mask's runs do not add up to the picture")
    gaps, lengths = runs[0::2], runs[1::2]
    places: Indices = np.arange(lengths.sum()) + gaps.cumsum()[: len(lengths)].repeat(lengths)
    return places


def _polygon_counts(polygons: list[list[float]], height: int, width: int) -> str | list[int]:
    # COCO itself has a few polygons of two corners, which pycocotools would take for boxes.
    if not (polygons := [polygon for polygon in polygons if len(polygon) >= 6]):
        return [height * width]
    if any(len(polygon) % 2 or not np.abs(polygon).max() < 2 * (height + width) for polygon in polygons):
        raise InputError("a polygon is not pairs of x and y, or lies far outside the picture")
    corners = (np.reshape(polygon, (-1, 2)) for polygon in polygons)
    if sum(np.abs(ring - np.roll(ring, 1, axis=0)).sum() for ring in corners) > MAX_OUTLINE:
        raise InputError(f"a mask's outline is over the limit of {MAX_OUTLINE:,} pixels")
    return str(coco_mask.merge(coco_mask.frPyObjects(polygons, height, width))["counts"].decode())


def _expanded(text: str) -> Indices:
    """Compressed counts: signed numbers of five bits a character, each relative to the one before last."""
    digits = np.frombuffer(text.encode(), np.uint8).astype(np.int64) - _FIRST_CHARACTER
    ends = np.flatnonzero(digits < _MORE) + 1
    sizes = np.diff(ends, prepend=0)
    if not len(ends) or ends[-1] != len(digits) or (digits // (2 * _MORE)).any() or sizes.max() > _MOST_DIGITS:
        raise InputError("the mask is damaged")
    shifts = _DIGIT_BITS * (np.arange(len(digits)) - (ends - sizes).repeat(sizes))
    runs: Indices = np.add.reduceat(digits % _MORE << shifts, ends - sizes)
    runs -= (digits[ends - 1] // _SIGN) << _DIGIT_BITS * sizes
    runs[1::2], runs[2::2] = runs[1::2].cumsum(), runs[2::2].cumsum()
    return runs
