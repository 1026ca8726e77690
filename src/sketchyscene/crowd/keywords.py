"""The paper's three kinds of keyword, from which queries for reference pictures are made."""

import re
from itertools import product

from sketchyscene.core.categories import OTHERS, PAPER_CATEGORIES, canonical, words

# The paper names the three kinds and one member of each. The rest of the sorting is this package's.
WEATHER = words("sun cloud moon star")
FIELDS = words("mountain grass road tree house fence flower street_lamp picnic_rug table")
OBJECTS = tuple(name for name in PAPER_CATEGORIES if name not in {*WEATHER, *FIELDS, OTHERS})


def keyword_combinations() -> list[tuple[str, str, str]]:
    """Every (weather, object, field). The paper added "cartoon" to each to search for pictures."""
    return list(product(WEATHER, OBJECTS, FIELDS))


def keywords_in(name: str) -> tuple[str, ...]:
    """The paper's categories that a path such as `sun_rabbit_street-lamp/012` mentions, in its order."""
    parts = re.findall("[a-z]+", name.lower())
    phrases = (canonical(" ".join(parts[start : start + length])) for start in range(len(parts)) for length in (1, 2))
    return tuple(dict.fromkeys(phrase for phrase in phrases if phrase in PAPER_CATEGORIES and phrase != OTHERS))
