"""A library of components: the built-in ones, and any packs that the user added."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any

from sketchyscene.components.component import Component, Shelf, Source, Style
from sketchyscene.components.generators.catalogue import generated_shelves
from sketchyscene.components.openmoji import openmoji_shelves
from sketchyscene.components.pack import Pack, pack_files
from sketchyscene.core.categories import canonical
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Split

NEAT_STYLES: Mapping[Style, float] = {"generated": 1, "clip art": 1.3, "sketch": 1, "doodle": 0.5, "scribble": 0}
"""How often each style is picked by default. A style of weight 0 is picked only if there is no other."""

_CACHED_STROKES, _CACHED_BITMAPS = 8_000, 1_000
_FULL_SHELF = 400
"""A shelf's share of the picks grows with the square root of its count, up to this count."""


class Library:
    """Components by category and split. Get one from `open_library`. It pickles as its paths.

    Attributes:
        categories: In alphabetical order.
        added_categories: Those that the packs have.
        fingerprint: Changes when its contents do.
    """

    def __init__(self, paths: tuple[Path, ...], builtin: bool) -> None:
        self._paths, self._builtin = paths, builtin
        packs = [Pack.load(file) for path in paths for file in pack_files(path)]
        added = [shelf for pack in packs for shelf in pack.shelves()]
        self.shelves = (*generated_shelves(), *openmoji_shelves(), *added) if builtin else tuple(added)
        self.added_categories = frozenset(shelf.category for shelf in added)
        self._by_category: dict[str, list[Shelf]] = defaultdict(list)
        for shelf in self.shelves:
            self._by_category[shelf.category].append(shelf)
        self._by_name = {shelf.name: shelf for shelf in self.shelves}
        self.categories = tuple(sorted(self._by_category))
        contents = [(shelf.name, shelf.split, shelf.count) for shelf in self.shelves], [pack.digest for pack in packs]
        self.fingerprint = hashlib.blake2b(repr(contents).encode(), digest_size=8).hexdigest()
        self._caches = [lru_cache(size)(Shelf.component) for size in (_CACHED_STROKES, _CACHED_BITMAPS)]
        self._choices = lru_cache(maxsize=None)(self._weigh)
        self.categories_in = lru_cache(maxsize=None)(self._categories_in)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (self._paths, self._builtin, self.fingerprint)

    def __len__(self) -> int:
        return sum(shelf.count for shelf in self.shelves)

    def __repr__(self) -> str:
        return f"<Library of {len(self):,} components in {len(self.categories)} categories>"

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(dict.fromkeys(shelf.source for shelf in self.shelves))

    def counts(self, category: str) -> Counter[Split]:
        counts: Counter[Split] = Counter()
        for shelf in self._shelves(category, None):
            counts[shelf.split] += shelf.count
        return counts

    def components(self, category: str, split: Split | None = None) -> Iterator[Component]:
        for shelf in self._shelves(category, split):
            yield from (self._component(shelf, position) for position in range(shelf.count))

    def pick(
        self,
        category: str,
        seed: int | Random = 0,
        *,
        split: Split | None = None,
        form: str | None = None,
        styles: Mapping[Style, float] = NEAT_STYLES,
    ) -> Component:
        """A component at random.

        Args:
            split: Take it from this split only.
            form: Pass over components known to have another form, if there is a choice.
            styles: The weight of each style.
        """
        random = seed if isinstance(seed, Random) else Random(seed)
        shelves, weights = self._choices(category, split, form, tuple(styles.items()))
        shelf = random.choices(shelves, cum_weights=weights)[0]
        return self._component(shelf, random.randrange(shelf.count))

    def relative_of(self, component_id: str) -> Component | None:
        """A component of the same source, category and form, if this library has one. It faces the same way."""
        shelf = self._by_name.get(component_id.rpartition("/")[0])
        return self._component(shelf, 0) if shelf else None

    def _component(self, shelf: Shelf, position: int) -> Component:
        return self._caches[shelf.bitmaps](shelf, position)

    def _categories_in(self, split: Split | None) -> tuple[str, ...]:
        return tuple(sorted({shelf.category for shelf in self.shelves if split in (None, shelf.split)}))

    def _shelves(self, category: str, split: Split | None) -> list[Shelf]:
        shelves = self._by_category.get(category) or self._by_category.get(canonical(category), [])
        if found := [shelf for shelf in shelves if split in (None, shelf.split)]:
            return found
        where = f" in its {split} split" if shelves else ""
        raise InputError(f"the library has no drawing of {category!r}{where}; `sketchyscene components list` shows all")

    def _weigh(
        self, category: str, split: Split | None, form: str | None, styles: tuple[tuple[Style, float], ...]
    ) -> tuple[list[Shelf], list[float]]:
        weight = dict(styles)
        shelves = self._shelves(category, split)
        shelves = [shelf for shelf in shelves if weight.get(shelf.source.style)] or shelves
        shelves = [shelf for shelf in shelves if form is None or shelf.form in (None, form)] or shelves
        # A style gets its share as a whole, however many sources it is spread over.
        sizes: Counter[Style] = Counter()
        for shelf in shelves:
            sizes[shelf.source.style] += shelf.count
        shares = {
            style: (weight.get(style) or 1) * min(size, _FULL_SHELF) ** 0.5 / size for style, size in sizes.items()
        }
        return shelves, list(accumulate(shares[shelf.source.style] * shelf.count for shelf in shelves))


def open_library(*paths: str | PathLike[str], builtin: bool = True) -> Library:
    """The built-in components, and those in library folders or `.npz` packs. With no paths, it needs no files."""
    resolved = tuple(dict.fromkeys(Path(path).resolve() for path in paths))
    if not resolved and not builtin:
        raise InputError("without the built-in components, name at least one library")
    stamps = tuple((file.name, file.stat().st_mtime_ns) for path in paths for file in pack_files(Path(path)))
    return _cached(resolved, builtin, stamps)


def default_library() -> Library:
    """The built-in components: offline, fit for children, and covering all of the paper's categories."""
    return open_library()


@lru_cache(maxsize=4)
def _cached(paths: tuple[Path, ...], builtin: bool, stamps: tuple[object, ...]) -> Library:
    return Library(paths, builtin)


def _reopened(paths: tuple[Path, ...], builtin: bool, fingerprint: str) -> Library:
    library = open_library(*paths, builtin=builtin)
    if library.fingerprint != fingerprint:
        raise InputError("a worker sees another component library: it changed during the run, or the installs differ")
    return library
