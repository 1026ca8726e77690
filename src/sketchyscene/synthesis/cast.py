"""Choosing what a scene holds, and how many of each."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from sketchyscene.components.library import Library
from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Split
from sketchyscene.synthesis.recipe import Manner
from sketchyscene.synthesis.themes import THEMES, WEATHER, Theme
from sketchyscene.synthesis.traits import NEEDS_HOST, PERCHES, WALL_DECOR, traits_of

_COUNT_SPREAD = 0.645
"""The standard deviation of the logarithm of a scene's object count."""
_FILLER_FROM = (9, 20, 36)
"""Scenes with this many objects have one, two and three kinds of filler."""
_NEWCOMERS = 0.3
"""The share of scenes with one of the user's own categories, if there are any that no theme lists."""
_ATTEMPTS = 30


class Vocabulary(NamedTuple):
    """The categories that may appear; those that may do so out of place; and added ones that no theme knows."""

    usable: frozenset[str]
    strays: tuple[str, ...]
    newcomers: tuple[str, ...]


@lru_cache(maxsize=16)
def vocabulary_of(library: Library, split: Split | None, paper_only: bool) -> Vocabulary:
    names = [name for name in library.categories_in(split) if not paper_only or name in PAPER_CATEGORIES + WALL_DECOR]
    strays = tuple(name for name in names if name != "road")
    if not strays:
        wanted = " of the paper's categories (the 'everyday' preset takes any)" * paper_only
        raise InputError(f"the library's {split} split has no components{wanted}")
    themed = {name for theme in THEMES.values() for name in theme.core + theme.field + theme.objects}
    unknown = library.added_categories - themed - {*PAPER_CATEGORIES, *(name for sky in WEATHER for name in sky)}
    return Vocabulary(frozenset((*names, "road")), strays, tuple(name for name in names if name in unknown))


def object_count(random: Random, manner: Manner) -> int:
    fewest, median, most = manner.objects
    return min(max(round(random.lognormvariate(math.log(median), _COUNT_SPREAD)), fewest), most)


def choose_cast(random: Random, manner: Manner, theme: Theme, count: int, vocabulary: Vocabulary) -> Counter[str]:
    """Up to `count` objects. A theme with little to repeat gives fewer."""
    usable, strays, newcomers = vocabulary
    classes = min(max(round(random.gauss(manner.variety * math.sqrt(count), 0.8)), 3), count)
    stray = random.choice(manner.stray)
    cast: Counter[str] = Counter()

    def most(name: str) -> int:
        return 2 if name in theme.scarce else traits_of(name).most

    def enlist(name: str) -> None:
        if random.random() < stray:
            cast[random.choice(strays)] = 1
        elif name in usable and (name not in NEEDS_HOST or _room_for(name, cast)) and len(cast) < count:
            cast[name] = 1

    def enlist_one(names: Sequence[str]) -> None:
        before = len(cast)
        for _ in range(_ATTEMPTS):
            if names and len(cast) == before < count:
                enlist(random.choice(names))

    for name in theme.core[: max(count - 1, 0)]:
        enlist(name)
    enlist_one(newcomers if newcomers and random.random() < _NEWCOMERS else theme.objects)
    for _ in range(0 if theme.core else 1 + (count > 5)):
        enlist_one(theme.field)
    if theme.outdoors and stray < 1 and random.random() < manner.scenery:
        skies = [sky for sky in WEATHER if all(name in usable for name in sky)]
        sky = random.choices(skies, [WEATHER[sky] for sky in skies])[0] if skies else ()
        cast.update(name for name in sky[: count - len(cast)] if name not in cast)
    for kinds, crowd in enumerate(_FILLER_FROM, 1):
        if count >= crowd and random.random() >= manner.roughness and len(cast.keys() & theme.filler) < kinds:
            enlist_one(theme.filler)
    for _ in range(classes - len(cast)):
        enlist_one(theme.objects if random.random() < 0.55 else theme.field)
    if not cast:
        cast[random.choice(strays)] = 1
    contrast = max(1 - manner.roughness, 0)  # a rough scene repeats anything, and not mostly grass
    while cast.total() < count:
        if open_to := [name for name in cast if cast[name] < most(name) and _may_repeat(name, cast)]:
            # Each repeat makes the next less likely, so that no one class takes over.
            weights = [traits_of(name).plenty ** contrast * (1 - cast[name] / most(name)) for name in open_to]
            cast[random.choices(open_to, weights)[0]] += 1
        elif spare := [name for name in theme.filler if name in usable and name not in cast]:
            cast[spare[0]] = 1
        else:
            break
    return cast


def _may_repeat(name: str, cast: Counter[str]) -> bool:
    return name not in NEEDS_HOST or _room_for(name, cast)


def _room_for(guest: str, cast: Counter[str]) -> bool:
    return any(
        sum(cast[name] for name in perch.guests) < perch.room * cast[host]
        for host in cast
        for perch in PERCHES.get(host, ())
        if guest in perch.guests
    )
