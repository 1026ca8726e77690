"""The objects of a sketch. Exact labels and predictions share this type."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.categories import PAPER_CATEGORIES, paper_category
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Box, Indices, Mask, between_pixel_centres, project
from sketchyscene.core.sketch import Sketch

MAX_OBJECTS = 65_535

InstanceMap: TypeAlias = NDArray[np.uint8] | NDArray[np.uint16]


class Guess(NamedTuple):
    category: str
    score: float


@dataclass(frozen=True)
class Naming:
    """What an object is taken to be. The defaults describe ground truth.

    Attributes:
        category: Always the best guess, even when unsure.
        score: The probability of that guess, from 0 to 1.
        unsure: The guess is more likely wrong than right; do not assert it.
        alternatives: The next likeliest names, best first.
        features: The model's description of the object, for comparing objects.
    """

    category: str
    score: float = 1.0
    unsure: bool = False
    alternatives: tuple[Guess, ...] = ()
    features: NDArray[np.float32] | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class SketchObject(Naming):
    """One object: its naming, and where its ink is.

    Attributes:
        id: Its value in the instance map.
        box: The tightest box round its ink.
        area: Its number of ink pixels.
        strokes: Indices into `Sketch.strokes`, for input that had strokes.
    """

    id: int
    box: Box
    area: int
    strokes: tuple[int, ...] | None = None
    _instances: InstanceMap = field(repr=False, compare=False)

    @property
    def mask(self) -> Mask:
        """Its ink, at the sketch's size. Made on each use; `cropped_mask` is cheaper."""
        mask = np.zeros(self._instances.shape, np.bool_)
        mask[self.box.slices] = self.cropped_mask
        return mask

    @property
    def cropped_mask(self) -> Mask:
        """Its ink inside `box`."""
        return np.equal(self._instances[self.box.slices], self.id)


class Segmentation(Sequence[SketchObject]):
    """A sketch in which every ink pixel has exactly one owner. Iterating gives the objects, by rising id.

    Args:
        sketch: The drawing.
        instances: (height, width) object ids, 0 exactly where there is no ink. Ids may have gaps.
        namings: What each id is. Those without ink are left out.
    """

    def __init__(self, sketch: Sketch, instances: Indices, namings: Mapping[int, Naming]) -> None:
        owners = _checked_owners(sketch, instances, namings)
        self.sketch = sketch
        self.instances: InstanceMap = (
            instances.astype(np.uint8, copy=False) if owners.max(initial=0) < 256 else instances.astype(np.uint16)
        )
        strokes = _strokes_by_owner(sketch, self.instances)
        self.objects = tuple(
            SketchObject(
                **{name: getattr(namings[owner], name) for name in Naming.__dataclass_fields__},
                id=owner,
                box=box,
                area=area,
                strokes=None if strokes is None else tuple(strokes.get(owner, ())),
                _instances=self.instances,
            )
            for owner, box, area in _extents(sketch, owners)
        )

    @property
    def width(self) -> int:
        return self.sketch.width

    @property
    def height(self) -> int:
        return self.sketch.height

    @property
    def credit(self) -> str:
        """For the library drawings in it, which only the rendering of a Scene knows of."""
        return ""

    def __len__(self) -> int:
        return len(self.objects)

    def __iter__(self) -> Iterator[SketchObject]:
        return iter(self.objects)

    def __getitem__(self, index: int) -> SketchObject:  # type: ignore[override]
        return self.objects[index]

    def semantic_map(self) -> NDArray[np.uint8]:
        """The paper's (height, width) class map: 0 is paper, and n is `PAPER_CATEGORIES[n - 1]`."""
        classes = np.zeros(max((found.id for found in self), default=0) + 1, np.uint8)
        for found in self:
            classes[found.id] = PAPER_CATEGORIES.index(paper_category(found.category)) + 1
        semantic = np.zeros(self.instances.shape, np.uint8)
        semantic.ravel()[self.sketch.ink_indices] = classes[self.instances.ravel()[self.sketch.ink_indices]]
        return semantic

    def flattened(self) -> "Segmentation":
        """The same objects on the flat, upright sheet. Itself, unless the sheet was at an angle or on its side."""
        page = self.sketch.page
        if page is None:
            return self
        instances = np.zeros((page.height, page.width), self.instances.dtype)
        matrix = between_pixel_centres(page.flatten)
        cv2.warpPerspective(self.instances, matrix, (page.width, page.height), instances, cv2.INTER_NEAREST)
        strokes = self.sketch.strokes and tuple(project(page.flatten, stroke) for stroke in self.sketch.strokes)
        return Segmentation(Sketch(instances > 0, strokes), instances, {found.id: found for found in self})

    def __repr__(self) -> str:
        names = ", ".join(found.category + "?" * found.unsure for found in self.objects[:12])
        return f"<Segmentation {self.width}x{self.height}, {len(self)} objects: {names}{', ...' * (len(self) > 12)}>"

    def _repr_png_(self) -> bytes:
        from sketchyscene.rendering.overlay import overlay

        buffer = BytesIO()
        overlay(self).save(buffer, "PNG")
        return buffer.getvalue()


def _checked_owners(sketch: Sketch, instances: Indices, namings: Mapping[int, Naming]) -> Indices:
    """The id at each of the sketch's ink pixels."""
    if instances.shape != sketch.ink.shape or instances.dtype.kind not in "iu":
        raise InputError(
            f"the instance map must be integers of shape {sketch.ink.shape}, not {instances.dtype} {instances.shape}"
        )
    owners = instances.ravel()[sketch.ink_indices]
    if owners.min(initial=1) < 1 or np.count_nonzero(instances) != len(owners):
        raise InputError("the instance map must be positive on ink and 0 on paper")
    if owners.max(initial=0) > MAX_OBJECTS:
        raise LimitError(f"object ids go up to {MAX_OBJECTS:,}")
    if unnamed := set(np.flatnonzero(np.bincount(owners)).tolist()) - namings.keys():
        raise InputError(f"object {min(unnamed)} of the instance map has no category")
    return owners


def _extents(sketch: Sketch, owners: Indices) -> Iterator[tuple[int, Box, int]]:
    """Each id with its box and area."""
    if not len(owners):
        return
    # Runs along a row are far fewer than pixels, and a box depends only on their ends.
    indices = sketch.ink_indices
    row_starts = np.searchsorted(indices, np.arange(sketch.height) * sketch.width)
    is_first = np.concatenate([[True], owners[1:] != owners[:-1], [True]])
    is_first[row_starts] = True
    bounds = np.flatnonzero(is_first)
    ids = owners[bounds[:-1]].astype(np.intp)
    y, left = np.divmod(indices[bounds[:-1]], sketch.width)
    right = indices[bounds[1:] - 1] - y * sketch.width
    areas = np.bincount(ids, np.diff(bounds))
    boxes = np.zeros((4, len(areas)), y.dtype)
    boxes[:2] = max(sketch.ink.shape)
    np.minimum.at(boxes[0], ids, left)
    np.minimum.at(boxes[1], ids, y)
    np.maximum.at(boxes[2], ids, right + 1)
    np.maximum.at(boxes[3], ids, y + 1)
    for owner in np.flatnonzero(areas).tolist():
        yield owner, Box(*boxes[:, owner].tolist()), int(areas[owner])


def majority_owners(groups: Indices, owners: Indices) -> Indices:
    """For each group from 0 to the highest, such as the strokes of some pixels: its commonest owner, or 0."""
    pairs, votes = np.unique(groups.astype(np.int64) * (MAX_OBJECTS + 1) + owners, return_counts=True)
    group, owner = np.divmod(pairs[np.argsort(votes, kind="stable")], MAX_OBJECTS + 1)
    winners = np.zeros(int(groups.max(initial=0)) + 1, owners.dtype)
    winners[group] = owner  # the last to be written, with the most votes, stays
    return winners


def _strokes_by_owner(sketch: Sketch, instances: InstanceMap) -> dict[int, list[int]] | None:
    """A stroke belongs to the object that owns most of its points."""
    if sketch.strokes is None:
        return None
    points = np.concatenate([np.empty((0, 2)), *sketch.strokes])
    numbers = np.arange(len(sketch.strokes)).repeat([len(stroke) for stroke in sketch.strokes])
    # Points along each step outvote the two ends, which often lie on another object's line.
    steps = np.flatnonzero(numbers[1:] == numbers[:-1])
    start, stop = points[steps], points[steps + 1]
    points = np.concatenate([points, (start + stop) / 2, (start + 3 * stop) / 4])
    numbers = np.concatenate([numbers, numbers[steps], numbers[steps]])
    x, y = points.astype(np.intp).clip(0, (sketch.width - 1, sketch.height - 1)).T
    owners = instances[y, x]
    strokes: dict[int, list[int]] = {}
    for number, owner in enumerate(majority_owners(numbers[owners > 0], owners[owners > 0]).tolist()):
        strokes.setdefault(owner, []).append(number)
    return strokes
