"""One labelled scene, and the one interface to a set of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Annotated, Any, NamedTuple, overload

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Indices
from sketchyscene.core.scene import MAX_NAME_LENGTH, SPLITS, Provenance, Scene, Split
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.pictures import check_size
from sketchyscene.formats.records import Record
from sketchyscene.rendering.render import render

CategoryName = Annotated[str, Field(max_length=MAX_NAME_LENGTH, pattern=r"[^_\s]")]

_BATCHED = ("name", "split", "ink", "classes", "instances")


class Notes(Record):
    """What is known of an object beyond its mask. None is unknown.

    Attributes:
        layer: Its place in the order; 0 is the back.
        hidden: The share of its ink that nearer objects hide.
        aligned: It matches an object of the reference picture.
    """

    layer: int | None = None
    hidden: float | None = Field(default=None, ge=0, le=1)
    aligned: bool = False
    provenance: Provenance | None = None


class Address(NamedTuple):
    """What a dataset's own files call a scene, and so what predictions made from those files will call it.

    Attributes:
        stem: Of its drawing's file.
        number: The N of the authors' layout, or COCO's image id.
        categories: COCO's names by id.
    """

    stem: str
    number: int | None
    categories: Mapping[int, str] | None = None


@dataclass(frozen=True, eq=False)
class Sample(Mapping[str, Any]):
    """A scene with its labels.

    It is also a mapping, so that a PyTorch DataLoader can batch it: "name", "split", "ink" (bool), "classes" (uint8,
    the paper's ids) and "instances" (int32), each array (height, width).

    Attributes:
        notes: By object id.
        reference: The picture that it was composed from, as a JPEG file's bytes.
        template: `scene`, or a function that reads it, since that costs more than all the masks do.
        stored_classes: The file's own class map, where that is finer than one class for each object.
        repairs: Where its files disagreed with each other, and what was done about it.
    """

    name: str
    split: Split
    truth: Segmentation
    notes: Mapping[int, Notes] = field(default_factory=dict, repr=False)
    reference: bytes | None = field(default=None, repr=False)
    template: Scene | Callable[[], Scene] | None = field(default=None, repr=False)
    stored_classes: NDArray[np.uint8] | None = field(default=None, repr=False)
    repairs: tuple[str, ...] = ()
    address: Address | None = field(default=None, repr=False)

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @classmethod
    def of_scene(cls, scene: Scene, name: str, split: Split, reference: bytes | None = None) -> "Sample":
        """Render a scene, and note each object's layer, hidden share, alignment and provenance."""
        truth = render(scene)
        visible = {found.id for found in truth}
        notes = {
            layer.item.id: Notes(
                layer=layer.order,
                hidden=round(layer.hidden, 5),
                aligned=layer.item.aligned,
                provenance=layer.item.provenance,
            )
            for layer in truth.layers
            if layer.item.id in visible
        }
        return cls(name, split, truth, notes, reference, scene)

    @cached_property
    def scene(self) -> Scene | None:
        """Its editable template, where the dataset keeps them."""
        return self.template() if callable(self.template) else self.template

    @property
    def classes(self) -> NDArray[np.uint8]:
        """The paper's class map: 0 is paper, and n is `PAPER_CATEGORIES[n - 1]`."""
        return self.truth.semantic_map() if self.stored_classes is None else self.stored_classes

    def fitted(self, size: int) -> "Sample":
        """Scaled into the top left of a square page. No line breaks up, however far it shrinks."""
        if (self.truth.width, self.truth.height) == (size, size):
            return self
        instances = _fitted(self.truth.instances, size)
        truth = Segmentation(Sketch(instances > 0), instances, {found.id: found for found in self.truth})
        classes = None if self.stored_classes is None else _fitted(self.stored_classes, size).astype(np.uint8)
        return replace(self, truth=truth, stored_classes=classes, template=None)

    def __getitem__(self, key: str) -> Any:
        if key == "ink":
            return self.truth.sketch.ink
        if key == "instances":
            return self.truth.instances.astype(np.int32)
        if key in _BATCHED:
            return getattr(self, key)
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return iter(_BATCHED)

    def __len__(self) -> int:
        return len(_BATCHED)


def _fitted(labels: Indices, size: int) -> Indices:
    scale = size / max(labels.shape)
    page = np.zeros((size, size), labels.dtype)
    if scale > 1:
        height, width = (round(side * scale) for side in labels.shape)
        page[:height, :width] = cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST)
    else:
        y, x = np.nonzero(labels)
        page[(y * scale).astype(np.intp), (x * scale).astype(np.intp)] = labels[y, x]
    return page


class Entry(NamedTuple):
    """A scene that is not yet read or composed. `load` pickles, so that any process can do that."""

    split: Split
    load: Callable[[], Sample]


class Dataset(Sequence[Sample]):
    """Labelled scenes, each loaded when it is asked for. A PyTorch DataLoader takes it as it is.

    Args:
        describe: Gives the `origin`, which may be slow to work out.
        size: Fit every scene into a square of this side.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        describe: Callable[[], Mapping[str, Any] | None] | None = None,
        size: int | None = None,
    ) -> None:
        if size is not None:
            check_size(size, size)
        self.entries, self.size, self._describe = entries, size, describe

    @property
    def origin(self) -> Mapping[str, Any] | None:
        """JSON values that say what the scenes are. Writing resumes only a run with the same origin."""
        return self._describe() if self._describe else None

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> "Dataset": ...
    def __getitem__(self, index: int | slice) -> "Sample | Dataset":
        if isinstance(index, slice):
            chosen = range(len(self))[index]
            return Dataset(self.subset(chosen).entries, partial(_origin_of_slice, self._describe, chosen), self.size)
        sample = self.entries[index].load()
        return sample.fitted(self.size) if self.size else sample

    def __iter__(self) -> Iterator[Sample]:
        return (self[index] for index in range(len(self)))

    @property
    def counts(self) -> dict[Split, int]:
        """The number of scenes in each split that has any."""
        counts = Counter(entry.split for entry in self.entries)
        return {split: counts[split] for split in SPLITS if counts[split]}

    def subset(self, indices: Sequence[int]) -> "Dataset":
        """These scenes alone. It has no origin, so it pickles small."""
        return Dataset([self.entries[index] for index in indices], size=self.size)

    def chunks(self, length: int) -> Iterator["Dataset"]:
        """In pieces small enough to send to a worker."""
        return (self.subset(range(len(self))[start : start + length]) for start in range(0, len(self), length))

    def __repr__(self) -> str:
        return f"<Dataset: {', '.join(f'{count:,} {split}' for split, count in self.counts.items()) or 'empty'}>"


def _origin_of_slice(describe: Callable[[], Mapping[str, Any] | None] | None, chosen: range) -> dict[str, Any] | None:
    whole = describe and describe()
    return {"of": whole, "start": chosen.start, "step": chosen.step} if whole else None


def checked_split(name: str) -> Split:
    for split in SPLITS:
        if name == split:
            return split
    raise InputError(f"there is no split {name!r}; choose train, val or test")
