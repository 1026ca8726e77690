"""The editable document, which is also the paper's scene template."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias, get_args

from sketchyscene.core.drawing import MAX_LINE_WIDTH, Drawing
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Box
from sketchyscene.core.motion import Motion
from sketchyscene.core.segmentation import MAX_OBJECTS, Guess, Naming
from sketchyscene.core.sketch import Page
from sketchyscene.core.transform import Affine, Warp

MAX_ITEMS = 5_000
MAX_SIDE = 32_000
MAX_PIXELS = 200_000_000
MAX_COVERED_PIXELS = 4 * MAX_PIXELS
"""For the bitmaps together, and for the items' boxes on the page together: a small file must not ask for gigabytes."""
MAX_NAME_LENGTH = 200
MAX_TRANSFORM = 1e6

Split: TypeAlias = Literal["train", "val", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)

_HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")


@dataclass(frozen=True)
class Provenance:
    """Where an item's drawing came from.

    Attributes:
        component: Its id in a component library.
        source: Whom to credit.
        split: The only split in which that component may appear.
    """

    component: str
    source: str
    licence: str
    split: Split | None = None


@dataclass(frozen=True, kw_only=True)
class Item:
    """One object of a Scene. Change it with `dataclasses.replace`.

    Attributes:
        id: From 1, and kept through edits. It is the item's value in the rendered instance map.
        category: With `score`, `unsure` and `alternatives`, as in `Naming`.
        transform: From the drawing's frame to the page, after `warp`.
        line_width: Redraw the lines this many page pixels wide, whatever the scale. None keeps them as drawn.
        opaque: Its silhouette hides the ink behind it. False for pen strokes, and for a layer lifted from a finished
            drawing, where all that was hidden is gone already. The silhouette is still there to be coloured.
        aligned: It matches an object of the scene's reference picture.
        colours: Part name to "#rrggbb".
    """

    id: int
    category: str
    drawing: Drawing
    transform: Affine = Affine()  # noqa: RUF009
    warp: Warp | None = None
    line_width: float | None = None
    opaque: bool = True
    score: float = 1.0
    unsure: bool = False
    alternatives: tuple[Guess, ...] = ()
    provenance: Provenance | None = None
    aligned: bool = False
    colours: Mapping[str, str] = field(default_factory=dict, hash=False)
    motion: Motion | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.id <= MAX_OBJECTS:
            raise InputError(f"an item's id must be from 1 to {MAX_OBJECTS:,}, not {self.id}")
        if not 0 < len(self.category) <= MAX_NAME_LENGTH:
            raise InputError(f"item {self.id} needs a category of 1 to {MAX_NAME_LENGTH} characters")
        if not (sum(map(abs, self.transform)) <= MAX_TRANSFORM and self.transform.determinant):
            raise InputError(f"item {self.id} has a transform that is flat, too large or not a number")
        if self.line_width is not None and not 0 < self.line_width <= MAX_LINE_WIDTH:
            raise InputError(f"item {self.id} needs a line width above 0 and up to {MAX_LINE_WIDTH:g}")
        _check_colours(self.colours)

    @property
    def naming(self) -> Naming:
        return Naming(self.category, self.score, self.unsure, self.alternatives)

    @cached_property
    def box(self) -> Box:
        """The box round its frame on the page, which it may overhang. Ignores the warp and the pen's width."""
        width, height = self.drawing.width, self.drawing.height
        xs, ys = zip(*(self.transform.point(x, y) for x in (0, width) for y in (0, height)), strict=True)
        x0, y0, x1, y1 = (round(edge, 6) for edge in (min(xs), min(ys), max(xs), max(ys)))
        return Box(math.floor(x0), math.floor(y0), math.ceil(x1), math.ceil(y1))


@dataclass(frozen=True)
class Scene:
    """Items on a page. Iterating gives them from back to front. Every change makes a new Scene.

    Attributes:
        colours: "#rrggbb" for what is no item, such as "sky" or "ground".
        page: How the sheet lies in the picture, for a scene lifted from a photo taken at an angle.
    """

    width: int
    height: int
    items: tuple[Item, ...] = ()
    colours: Mapping[str, str] = field(default_factory=dict, hash=False)
    page: Page | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.width < 1 or self.height < 1:
            raise InputError(f"a scene cannot be {self.width}x{self.height} pixels")
        if max(self.width, self.height) > MAX_SIDE or self.width * self.height > MAX_PIXELS:
            raise LimitError(f"a scene has at most {MAX_SIDE:,} pixels a side and {MAX_PIXELS:,} in all")
        if len(self.items) > MAX_ITEMS:
            raise LimitError(f"a scene has at most {MAX_ITEMS:,} items, not {len(self.items):,}")
        if len(self._layers) != len(self.items):
            raise InputError("two items of the scene have the same id")
        _check_colours(self.colours)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    @property
    def next_id(self) -> int:
        return max((item.id for item in self.items), default=0) + 1

    @property
    def credit(self) -> str:
        """The sources and licences of its library drawings, for whatever is made of it. Empty if it has none."""
        sources = {f"{item.provenance.source} ({item.provenance.licence})" for item in self if item.provenance}
        return "Contains drawings from " + "; ".join(sorted(sources)) if sources else ""

    def check_cover(self) -> None:
        """Refuse a scene whose items are too many and too large to draw."""
        boxes = (item.box.grown(0, self.width, self.height) for item in self)
        if sum(max(box.width, 0) * max(box.height, 0) for box in boxes) > MAX_COVERED_PIXELS:
            raise LimitError(f"the scene's items cover more than {MAX_COVERED_PIXELS:,} pixels in all")

    def layer(self, item_id: int) -> int:
        """An item's place in the order; 0 is the back."""
        if item_id not in self._layers:
            raise InputError(f"the scene has no item {item_id}")
        return self._layers[item_id]

    @cached_property
    def _layers(self) -> dict[int, int]:
        return {item.id: layer for layer, item in enumerate(self.items)}

    def item(self, item_id: int) -> Item:
        return self.items[self.layer(item_id)]

    def with_items(self, items: Iterable[Item]) -> "Scene":
        return replace(self, items=tuple(items))

    def added(self, item: Item, layer: int | None = None) -> "Scene":
        """With one more item: in front, or at the given layer."""
        layer = len(self.items) if layer is None else layer
        return self.with_items((*self.items[:layer], item, *self.items[layer:]))

    def removed(self, *item_ids: int) -> "Scene":
        layers = set(map(self.layer, item_ids))
        return self.with_items(item for layer, item in enumerate(self.items) if layer not in layers)

    def updated(self, *items: Item) -> "Scene":
        """With each of these in the place of the item that has its id."""
        changed = list(self.items)
        for item in items:
            changed[self.layer(item.id)] = item
        return self.with_items(changed)

    def __repr__(self) -> str:
        names = ", ".join(item.category for item in self.items[:12])
        return f"<Scene {self.width}x{self.height}, {len(self)} items: {names}{', ...' * (len(self) > 12)}>"


def _check_colours(colours: Mapping[str, str]) -> None:
    for part, colour in colours.items():
        if not (isinstance(colour, str) and _HEX_COLOUR.fullmatch(colour)):
            raise InputError(f"the colour of {part!r} must look like #rrggbb, not {colour!r}")
