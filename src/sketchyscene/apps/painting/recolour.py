"""Instructions that choose colours, such as "the bus is orange with grey windows"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from sketchyscene.apps.kinds import by_name
from sketchyscene.apps.language.english import listed, singular
from sketchyscene.apps.language.instructions import Step, follow, understood
from sketchyscene.apps.language.phrases import Reference, leading_phrases
from sketchyscene.apps.language.selection import Finder, SelectionError, inventory
from sketchyscene.apps.painting.backdrop import DAY_SKY, NIGHT_SKY, SUNSET_SKY, SURFACES
from sketchyscene.apps.painting.colours import named, to_hex
from sketchyscene.apps.painting.schemes import PARTS, scheme_of
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Item, Scene

Coats: TypeAlias = list[tuple[str, str]]
"""A part as the user wrote it, or "" for the main one, with its "#rrggbb"."""

EXAMPLES = '"the bus is orange with grey windows", "paint the roof of the house blue", "it is night"'

_TIMES = by_name({NIGHT_SKY: "night nighttime dark", DAY_SKY: "day daytime", SUNSET_SKY: "sunset evening dusk dawn"})
_SECOND = "second colour"
_LONGEST_COLOUR = 3
_SURFACES = {name: name for name in SURFACES} | {"walls": "wall", "grass": "ground", "sea": "water", "land": "ground"}
_OTHER_NAMES = {
    "leaves": ("crown", "top"), "leaf": ("leaves", "crown", "top"), "top": ("crown", "shirt", "roof"),
    "stem": ("leaves", "bottom", "top"), "pants": ("trousers",), "skirt": ("trousers",), "jeans": ("trousers",),
    "shorts": ("trousers",), "dress": ("shirt",), "jacket": ("shirt",), "clothes": ("shirt",), "face": ("skin",),
    "head": ("face", "skin"), "tyres": ("wheels",), "tires": ("wheels",), "center": ("centre",), "apples": ("fruit",),
    "patches": ("spots",), "stripes": ("second", "spots"), "cap": ("top",), "flame": ("top",), "wool": ("body",),
    "body": ("walls", "hull", "shirt"), "doors": ("door",),
}  # fmt: skip
_PART_WORDS = {form for parts in (*PARTS.values(), _OTHER_NAMES) for part in parts for form in (part, part.rstrip("s"))}


def recolour(scene: Scene, instructions: str) -> Scene:
    """The scene with colours chosen for its items and its backdrop, which `colorize` and `animate` then use."""
    return follow(scene, instructions, readings, EXAMPLES)


def check_instructions(instructions: str) -> None:
    """Refuse what `recolour` would not understand of any drawing."""
    understood(instructions, readings, EXAMPLES)


def readings(clause: str) -> Iterator[Step]:
    time = re.fullmatch(r"(?:it is |it's |make it |at |by )?(\w+)", clause)
    if time and time[1] in _TIMES:
        yield partial(_paint_surface, "sky", _TIMES[time[1]])
    clause = re.sub(r"^(?:make|paint|colou?r|turn|give) ", "", clause)
    if owned := re.fullmatch(r"(.+)'s (\w+) (.+)", clause):
        clause = f"{owned[2]} of {owned[1]} {owned[3]}"
    for colour, thing in leading_colours(re.sub(r"^an? ", "", clause)):  # "a red car with black windows"
        head, joint, more = thing.partition(" with ")
        if head not in _PART_WORDS:  # after "and", these are the windows of the thing before, and not all windows
            yield from _statements(f"{head} is {colour}{joint}{more}")
    yield from _statements(clause)


def _statements(clause: str) -> Iterator[Step]:
    part_of = re.fullmatch(r"(?:the )?(\w+) of (.+)", clause)
    part, subject = (part_of[1], part_of[2]) if part_of and part_of[1] in _PART_WORDS else ("", clause)
    # Shortest first, so that "dark" goes with the colour in "the bus dark green".
    for references, rest in reversed(list(leading_phrases(subject))):
        coats = _coats(re.sub(r"^(?:(?:is|are|should be|has|have|wears?|in|with) )+", "", rest), part)
        if not coats:
            continue
        yield partial(_paint_items, references, coats)
        if len(references) == 1 and references[0] == Reference(references[0].text, references[0].noun):
            noun, (first_part, colour) = references[0].noun, coats[0]
            if noun in _SURFACES and len(coats) == 1 and not first_part:
                yield partial(_paint_bare_noun, noun, colour)
            elif noun in _PART_WORDS and len(coats) == 1 and not first_part:
                yield partial(_paint_every, noun, colour)


def leading_colours(text: str) -> Iterator[tuple[str, str]]:
    """Each way to read a text as a colour, in the form "#rrggbb", and the words after it."""
    words = text.split()
    for end in range(min(len(words) - 1, _LONGEST_COLOUR), 0, -1):
        if colour := named(" ".join(words[:end])):
            yield to_hex(colour), " ".join(words[end:])


def _coats(text: str, first_part: str) -> Coats | None:
    """Read "orange with grey windows and a red door"."""
    coats = []
    for index, piece in enumerate(re.split(r" (?:, and|with|and|,) ", text)):
        piece = re.sub(r"^an? ", "", piece)
        shade, _, part = piece.rpartition(" ")
        if not index and (colour := named(piece)):
            coats.append((first_part, to_hex(colour)))
        elif index == 1 and (colour := named(piece)):  # "red and white"
            coats.append((_SECOND, to_hex(colour)))
        elif colour := named(shade):
            coats.append((part, to_hex(colour)))
        else:
            return None
    return coats


def _part_of(item: Item, word: str) -> str | None:
    parts = scheme_of(item.category).parts
    if word == _SECOND:
        return parts[1]
    names = (word, word + "s", *_OTHER_NAMES.get(word, ()), *_OTHER_NAMES.get(word + "s", ())) if word else parts
    return next((name for name in names if name in parts), None)


def coated(item: Item, coats: Coats) -> Item:
    """The item with these colours."""
    colours = dict(item.colours)
    for word, colour in coats:
        part = _part_of(item, word)
        if part is None:
            parts = listed(scheme_of(item.category).parts)
            raise InputError(f'the {singular(item.category)} has no "{word}" to paint; its parts are {parts}')
        colours[part] = colour
    return replace(item, colours=colours)


def _paint_items(references: Sequence[Reference], coats: Coats, finder: Finder) -> tuple[Scene, list[int]]:
    items = finder.find(references)
    return finder.scene.updated(*(coated(item, coats) for item in items)), [item.id for item in items]


def _paint_surface(surface: str, colour: str, finder: Finder) -> tuple[Scene, list[int]]:
    return replace(finder.scene, colours={**finder.scene.colours, surface: colour}), []


def _paint_bare_noun(noun: str, colour: str, finder: Finder) -> tuple[Scene, list[int]]:
    """ "The walls" are a house's if there is one, and otherwise the room's."""
    if noun in _PART_WORDS and any(_part_of(item, noun) for item in finder.scene):
        return _paint_every(noun, colour, finder)
    return _paint_surface(_SURFACES[noun], colour, finder)


def _paint_every(part: str, colour: str, finder: Finder) -> tuple[Scene, list[int]]:
    items = [coated(item, [(part, colour)]) for item in finder.scene if _part_of(item, part)]
    if not items:
        raise SelectionError(f'nothing has a "{part}". {inventory(finder.scene)}')
    return finder.scene.updated(*items), [item.id for item in items]
