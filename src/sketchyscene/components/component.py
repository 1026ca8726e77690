"""One reusable drawing of an object, and the shelves on which a library keeps many."""

import hashlib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from sketchyscene.core.categories import PAPER_CATEGORIES, canonical
from sketchyscene.core.drawing import Drawing
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import MAX_NAME_LENGTH, Item, Provenance, Split
from sketchyscene.core.transform import Affine

Facing: TypeAlias = Literal["left", "right"]
Style: TypeAlias = Literal["generated", "scribble", "clip art", "doodle", "sketch"]
"""Neat shapes from this package; childlike ones from it; line art; quick strokes; careful strokes."""

_SPLIT_BY_TENTH: tuple[Split, ...] = (
    "train", "test", "val", "train", "train", "train", "test", "train", "train", "train",
)  # fmt: skip


@dataclass(frozen=True)
class Source:
    """Where components come from.

    Attributes:
        name: A short name, which starts their ids.
        credit: Whom to credit.
    """

    name: str
    credit: str
    licence: str
    style: Style


@dataclass(frozen=True, eq=False)
class Shelf:
    """The components of one source, category, form and split. They are made only when asked for.

    Attributes:
        load: From a position on the shelf to a key that names the drawing, the drawing, and the way it faces.
        form: A kind within the category that suits some places and not others, such as a bird's "flying".
        bitmaps: Its drawings are bitmaps, which take far more memory than strokes.
    """

    source: Source
    category: str
    split: Split
    count: int
    load: Callable[[int], tuple[str, Drawing, Facing | None]]
    form: str | None = None
    bitmaps: bool = False

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.source.name, self.category, self.form)))

    def component(self, position: int) -> "Component":
        key, drawing, facing = self.load(position)
        return Component(f"{self.name}/{key}", self.category, drawing, self.source, self.split, facing, self.form)


@dataclass(frozen=True)
class Component:
    """A drawing of one object. `split` is the only split in which it may appear; `facing` is None if unknown."""

    id: str
    category: str
    drawing: Drawing
    source: Source
    split: Split
    facing: Facing | None = None
    form: str | None = None

    @property
    def aspect(self) -> float:
        """Width over height."""
        return self.drawing.width / self.drawing.height

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(self.id, self.source.credit, self.source.licence, self.split)

    def item(
        self, id: int, box: tuple[float, float, float, float], *, line_width: float | None = None, flip: bool = False
    ) -> Item:
        """An item as large as fits the box `(x0, y0, x1, y1)` without stretching, standing on its bottom edge."""
        x0, y0, x1, y1 = box
        scale = min((x1 - x0) / self.drawing.width, (y1 - y0) / self.drawing.height)
        transform = Affine().moved(-self.drawing.width / 2, -self.drawing.height)
        return Item(
            id=id,
            category=self.category,
            drawing=self.drawing,
            transform=transform.scaled(-scale if flip else scale, scale).moved((x0 + x1) / 2, y1),
            line_width=line_width,
            provenance=self.provenance,
        )


def category_named(name: object) -> str:
    """The category that a folder's name or a row's word stands for. Cats and CAT are the paper's `cat`."""
    name = " ".join(unicodedata.normalize("NFC", name).split()) if isinstance(name, str) else ""
    if not (canonical(name) and len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise InputError(f"its category is not a name of 1 to {MAX_NAME_LENGTH} characters")
    folded = canonical(name.lower())
    singular = canonical(folded.removesuffix("s"))
    return next((known for known in (folded, singular) if known in PAPER_CATEGORIES), canonical(name))


def split_of(key: int | bytes) -> Split:
    """The fixed split of a component, from its number or its content: 70% train, 10% val and 20% test."""
    number = key if isinstance(key, int) else int.from_bytes(hashlib.blake2b(key, digest_size=8).digest())
    return _SPLIT_BY_TENTH[number % len(_SPLIT_BY_TENTH)]
