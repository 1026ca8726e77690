"""The paper's augmentation: the same layout with other components of the same categories."""

import math
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

import numpy as np

from sketchyscene.components.component import Component
from sketchyscene.components.library import Library, default_library
from sketchyscene.core.categories import OTHERS, PEN_CATEGORIES
from sketchyscene.core.drawing import MAX_LINE_WIDTH, Strokes
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Box
from sketchyscene.core.scene import Item, Scene, Split
from sketchyscene.core.transform import Affine
from sketchyscene.datasets.sample import Dataset, Entry, Sample
from sketchyscene.rendering.place import Placed
from sketchyscene.rendering.render import Layer, render
from sketchyscene.rendering.trace import traced
from sketchyscene.synthesis.traits import traits_of

MAX_CANDIDATES = 1_000

_MOST_STRETCH = 1.25
_DRAWS = 8
"""Tries at finding a component other than the one in place."""


class Variation(NamedTuple):
    """`score` runs from 0 to 1; see `vary`."""

    scene: Scene
    score: float


def vary(
    scene: Scene,
    *,
    seed: int | str = 0,
    candidates: int = 20,
    keep: int = 4,
    split: Split | None = None,
    library: Library | None = None,
) -> list[Variation]:
    """Make `candidates` variations, and give the `keep` most plausible, best first.

    Each component is swapped for another of its category, form and split, which takes its place, size and direction.
    Pen strokes, unsure objects and categories that the library lacks stay as they are.

    A variation's score is the mean over the swapped objects of two things multiplied: the IoU of the new silhouette
    with the old, and 1 less the change in the share of it that is hidden. So it is high when things still rest on,
    hold and stand behind what they did.

    Args:
        split: Where new components come from. By default each item's own split, or else "train".
    """
    _check_counts(candidates, keep)
    library = default_library() if library is None else library
    random = Random(f"vary {seed}")
    swaps = {item.id: swap for item in scene if (swap := _Swap.of(item, library, split))}
    before = render(scene).layers
    variations = []
    for _ in range(candidates):
        # What was one component used many times, such as a fence, stays one.
        chosen: dict[object, Component] = {}
        for swap in swaps.values():
            if swap.key not in chosen:
                chosen[swap.key] = swap.pick(library, random)
        varied = scene.with_items(
            swaps[item.id].to(chosen[swaps[item.id].key]) if item.id in swaps else item for item in scene
        )
        pairs = zip(before, render(varied).layers, strict=True)
        scores = [_agreement(old, new) for old, new in pairs if old.item.id in swaps]
        variations.append(Variation(varied, sum(scores) / len(scores) if scores else 1.0))
    return sorted(variations, key=lambda variation: -variation.score)[:keep]


def _check_counts(candidates: int, keep: int) -> None:
    if not 1 <= keep <= candidates <= MAX_CANDIDATES:
        raise InputError(f"cannot keep {keep} of {candidates} variations: keep 1 to all, of at most {MAX_CANDIDATES:,}")


@dataclass(frozen=True)
class _Swap:
    """What a replacement for one item must be like."""

    item: Item
    category: str
    split: Split
    relative: Component | None
    line_width: float | None

    @classmethod
    def of(cls, item: Item, library: Library, split: Split | None) -> "_Swap | None":
        relative = library.relative_of(item.provenance.component) if item.provenance else None
        if relative and item.category not in (relative.category, OTHERS):
            relative = None  # it was renamed since
        category = relative.category if relative else item.category
        split = split or (item.provenance and item.provenance.split) or "train"
        if item.unsure or category in PEN_CATEGORIES or category not in library.categories_in(split):
            return None
        line_width = item.line_width
        if line_width is None and (isinstance(item.drawing, Strokes) or item.drawing.ink.any()):
            strokes = item.drawing if isinstance(item.drawing, Strokes) else traced(item.drawing)
            line_width = min(max(round(strokes.pen * item.transform.scale), 1), MAX_LINE_WIDTH)
        return cls(item, category, split, relative, line_width)

    @property
    def key(self) -> object:
        return (self.item.provenance.component, self.category, self.split) if self.item.provenance else self.item.id

    def pick(self, library: Library, random: Random) -> Component:
        form = (self.relative and self.relative.form) or traits_of(self.category).form
        for _ in range(_DRAWS):
            component = library.pick(self.category, random, split=self.split, form=form)
            if component.provenance != self.item.provenance:
                break
        return component

    def to(self, component: Component) -> Item:
        """The new drawing stands on the middle of the old frame's bottom edge, with the same area on the page."""
        item, old, new = self.item, self.item.drawing, component.drawing
        a, b, c, d, _, _ = item.transform
        misfit = component.aspect / (old.width * math.hypot(a, b) / (old.height * math.hypot(c, d)))
        wider = math.sqrt(misfit / min(max(misfit, 1 / _MOST_STRETCH), _MOST_STRETCH))
        turned = self.relative and {self.relative.facing, component.facing} == {"left", "right"}
        into_frame = (
            Affine()
            .moved(-new.width / 2, -new.height)
            .scaled((-1 if turned else 1) * wider * old.width / new.width, old.height / wider / new.height)
            .moved(old.width / 2, old.height)
        )
        return replace(
            item,
            drawing=new,
            transform=into_frame.then(item.transform),
            line_width=self.line_width,
            opaque=item.opaque or item.provenance is None,
            provenance=component.provenance,
        )


def _agreement(old: Layer, new: Layer) -> float:
    both = _shared_pixels(old.placed, new.placed)
    either = np.count_nonzero(old.placed.silhouette) + np.count_nonzero(new.placed.silhouette) - both
    return float(both / either if either else 1) * (1 - abs(old.hidden - new.hidden))


def _shared_pixels(one: Placed, other: Placed) -> int:
    if not one.box.overlap(other.box):
        return 0
    x0, y0 = max(one.box.x0, other.box.x0), max(one.box.y0, other.box.y0)
    x1, y1 = min(one.box.x1, other.box.x1), min(one.box.y1, other.box.y1)
    first, second = (
        placed.silhouette[Box(x0 - placed.box.x0, y0 - placed.box.y0, x1 - placed.box.x0, y1 - placed.box.y0).slices]
        for placed in (one, other)
    )
    return int(np.count_nonzero(first & second))


def vary_dataset(
    dataset: Dataset, *, seed: int = 0, candidates: int = 20, keep: int = 4, library: Library | None = None
) -> Dataset:
    """`keep` variations of each scene, in its split and with its reference picture. The scenes need templates."""
    _check_counts(candidates, keep)
    library = default_library() if library is None else library
    varier = _Varier(seed, candidates, keep, library)
    entries = [
        Entry(entry.split, partial(varier.sample, index, entry, rank))
        for index, entry in enumerate(dataset.entries)
        for rank in range(keep)
    ]
    return Dataset(entries, partial(varier.origin, dataset))


@dataclass
class _Varier:
    seed: int
    candidates: int
    keep: int
    library: Library
    _latest: tuple[int, Sample, list[Variation]] | None = field(default=None, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Varier, (self.seed, self.candidates, self.keep, self.library)

    def sample(self, index: int, entry: Entry, rank: int) -> Sample:
        """A template's variations are asked for in a row, and made once."""
        latest = self._latest
        if latest is None or latest[0] != index:
            source = entry.load()
            if source.scene is None:
                raise InputError(
                    f"{source.split} scene {source.name} has masks but no template, so it cannot be varied; "
                    "make the dataset with `synth --templates`, or give saved scenes or USketch records"
                )
            variations = vary(
                source.scene,
                seed=f"{self.seed} {index}",
                candidates=self.candidates,
                keep=self.keep,
                split=source.split,
                library=self.library,
            )
            self._latest = latest = index, source, variations
        _, source, variations = latest
        return Sample.of_scene(variations[rank].scene, f"{source.name}-v{rank + 1}", source.split, source.reference)

    def origin(self, dataset: Dataset) -> dict[str, Any] | None:
        source = dataset.origin
        settings = {"seed": self.seed, "candidates": self.candidates, "keep": self.keep}
        return {"varied": source, "library": self.library.fingerprint, **settings} if source else None
