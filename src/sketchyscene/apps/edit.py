"""Changing a drawing by instructions such as "replace the chicken with a duck"."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import TypeAlias

import numpy as np
from PIL import Image

from sketchyscene.apps.editing import corrections, operations
from sketchyscene.apps.editing.arranging import Destination, destination
from sketchyscene.apps.kinds import by_name
from sketchyscene.apps.language.english import categories_called, listed, singular_forms
from sketchyscene.apps.language.instructions import Step, follow, paraphrased, understood
from sketchyscene.apps.language.phrases import SIZES, Reference, leading_phrases, number, parse_phrase, parse_place
from sketchyscene.apps.language.selection import Finder
from sketchyscene.apps.painting import recolour
from sketchyscene.apps.painting.schemes import KNOWN_CATEGORIES
from sketchyscene.apps.to_scene import Drawn, to_scene
from sketchyscene.components.library import Library, default_library
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.transform import Affine
from sketchyscene.formats.pictures import credited
from sketchyscene.rendering.render import render

Change: TypeAlias = Callable[[Finder, list[Item]], Scene]
"""What a clause does to the items that its phrase means."""

EXAMPLES = (
    '"replace the chicken with a duck", "remove the clouds", "add two birds above the house", "move the dog left", '
    '"make the sun bigger", "flip the car", "copy the tree", "put the cat behind the fence", "the sheep is a dog"'
)
MAX_ADDED = 100
MAX_CHANGED = 500
"""For the changes that go object by object, each of which looks at the whole scene."""

_VERBS = by_name(
    {
        "replace": "replace swap change substitute turn",
        "remove": "remove delete erase take_away take_out rub_out get_rid_of",
        "exchange": "exchange",
        "add": "add draw insert",
        "move": "move put place shift bring send",
        "resize": "make resize scale enlarge shrink grow",
        "flip": "flip mirror",
        "rotate": "rotate tilt",
        "copy": "copy duplicate clone",
        "rename": "rename call relabel",
        "merge": "merge join combine",
        "split": "split separate divide",
    }
)
_VERB = re.compile(f"({'|'.join(sorted(_VERBS, key=len, reverse=True))}) (.+)")
_PARAPHRASES = (
    (r"^take (.+) (?:away|out)$", r"remove \1"),
    (r"^make (.+?) (?:into )?(an? \w+)$", r"replace \1 with \2"),
    (r"^(?:put|place) (?=(?:an?|some|another|\d+|two|three|four|five) )", "add "),
    (r"^double (?:the size of )?(.+)", r"make \1 twice as big"),
    (r"^halve (?:the size of )?(.+)", r"make \1 half the size"),
    (r"^(merge|join|combine) (.+) with ", r"\1 \2 and "),
    (r"^(?:swap|switch|exchange) (.+) (?:and|with) (the .+|#\d+)$", r"exchange \1 and \2"),
    (r"^(copy|duplicate|clone) (.+) twice$", r"\1 \2 2 times"),
    (r" (?:is not|isn't) an? [\w ]+? (?:, )?(?:but|it is|it's) (an? )", r" is \1"),
    (r" should be (an? )", r" is \1"),
    (r"^(.+) is (?:a )?(?:part|piece) of (.+)", r"merge \1 and \2"),
    (r"\b(?:closer|nearer) to\b", "close to"),
    (r"\bon the roof of\b", "on"),
    (r"\bon the roof$", "on the house"),
)
_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1), "higher": (0, -1), "lower": (0, 1)}
_NUDGE = 0.15
"""Of the page, for "move it left"."""
_GROWTH = 1.5
_STRETCHES = {"taller": (1, 1.35), "shorter": (1, 0.75), "wider": (1.35, 1), "longer": (1.35, 1), "thinner": (0.75, 1)}
_DEGREES = {"a little": 0.4, "a bit": 0.4, "slightly": 0.4, "much": 1.8, "a lot": 1.8, "far": 1.8}
_DEGREE = "|".join(_DEGREES)
_AMOUNT = r"\d{1,6}(?:\.\d+)?|\.\d+"


def edit(source: Drawn, instructions: str, *, library: Library | None = None, seed: int = 0) -> Scene:
    """The Scene after some instructions, at the input's size. `line_drawing` shows it.

    Args:
        library: Where new drawings come from; by default the built-in one.
        seed: Picks among the library's drawings.
    """
    check_instructions(instructions)
    return follow(to_scene(source), instructions, _Editor(library, seed).readings, EXAMPLES)


def check_instructions(instructions: str) -> None:
    """Refuse what `edit` would not understand of any drawing."""
    if not understood(instructions, _Editor(None, 0).readings, EXAMPLES):
        raise InputError(f"say what to change, for example: {EXAMPLES}")


def line_drawing(scene: Scene) -> Image.Image:
    """A scene's ink, black on white."""
    return credited(Image.fromarray(~render(scene).sketch.ink * np.uint8(255)), scene.credit)


@dataclass(frozen=True)
class _Editor:
    library: Library | None
    seed: int

    def readings(self, clause: str) -> Iterator[Step]:
        reworded = paraphrased(clause, _PARAPHRASES)
        word, rest = said.groups() if (said := _VERB.fullmatch(reworded)) else ("", reworded)
        if _VERBS.get(word) == "add":
            yield from self._additions(rest)
            return
        for references, tail in leading_phrases(rest):
            if change := self._change(word, tail):
                yield partial(_apply, references, change)
        yield from recolour.readings(clause)

    def _change(self, word: str, tail: str) -> Change | None:
        match _VERBS.get(word):
            case "replace" if new := re.fullmatch(r"(?:with|by|for|into|to) (?:another )?([\w ]+)", tail):
                return partial(self._replace, new[1])
            case "replace" | "flip" if tail in {"around", "round"}:
                return _flipping("")
            case "remove" if re.fullmatch(r"(from the (picture|drawing|scene|page))?", tail):
                return lambda finder, items: operations.remove(finder.scene, [item.id for item in items])
            case "exchange" if not tail:
                return _exchange
            case "move" if point := re.fullmatch(r"to (\d{1,6}) (?:, )?(\d{1,6})", tail):
                x, y = int(point[1]), int(point[2])
                return _transforming(lambda _, item: _shift(item.box.centre, (x, y)))
            case "copy" if (times := re.fullmatch(r"(\w+) times", tail)) and (count := number(times[1])):
                _check_count(count)
                return partial(_copy, count)
            case "move":
                return _reordering(tail) or _nudging(tail) or _placing(operations.move_to, tail)
            case "resize":
                return _resizing(word, tail)
            case "flip":
                return _flipping(tail)
            case "rotate" | "replace":
                return _rotating(tail)
            case "copy":
                return _placing(operations.copy, tail or None)
        return _correction(_VERBS.get(word), tail)

    def _drawable(self, noun: str) -> tuple[Library, str, str | None]:
        """The library, its category for a noun, and the colour that comes before the noun, as in "red car"."""
        library = self.library or default_library()
        for colour, name in ((None, noun), *recolour.leading_colours(noun)):
            if category := _category(name, library.categories):
                return library, category, colour
        similar = get_close_matches(noun, library.categories, cutoff=0.7)
        hint = (
            f"Did you mean {listed(similar, 'or')}?"
            if similar
            else "`sketchyscene components list` shows what there is."
        )
        raise InputError(f'the library has no drawing of "{noun}". {hint}')

    def _replace(self, phrase: str, finder: Finder, items: list[Item]) -> Scene:
        wanted = parse_phrase(phrase)
        if len(wanted) > 1 or _has_place(wanted[0]) or wanted[0].count not in (None, len(items)):
            raise InputError(f'each object is replaced by one other, in its place, so not by "{phrase}"')
        library, category, colour = self._drawable(wanted[0].noun)
        scale = _scale(wanted[0])

        def one(scene: Scene, item: Item) -> Scene:
            scene = _painted(operations.substitute(scene, item.id, category, library, self.seed), item.id, colour)
            return scene if scale == 1 else operations.resize(scene, item.id, scale, scale)

        return _each(one)(finder, items)

    def _additions(self, text: str) -> Iterator[Step]:
        text = re.sub(r"\b(another|more) | to the (picture|drawing|scene|page)$", "", text)
        text = re.sub(r"\b(to|into)\b(?<!next to)(?<!close to)(?<!near to)", "in", text)  # "add a bird to the sky"
        for references, tail in leading_phrases(text):
            if not tail and all(reference.noun for reference in references):
                yield partial(self._add, references)

    def _add(self, references: Sequence[Reference], finder: Finder) -> tuple[Scene, list[int]]:
        scene = finder.scene
        for reference in references:
            library, category, colour = self._drawable(reference.noun)
            last_word = reference.noun.split()[-1]
            is_plural = last_word.endswith("s") and not category.endswith("s") and " of " not in reference.noun
            count = reference.count or (3 if is_plural else 1)
            _check_count(count)
            # In "a cat and a dog on the left", the place is for both.
            place = reference if _has_place(reference) else references[-1]
            where = destination(place, Finder(scene, finder.last))
            for _ in range(count):
                added = operations.add(scene, category, where, library, self.seed, _scale(reference))
                scene = _painted(added, scene.next_id, colour)
        return scene, list(range(finder.scene.next_id, scene.next_id))


def _apply(references: Sequence[Reference], change: Change, finder: Finder) -> tuple[Scene, list[int]]:
    items = finder.find(references)
    scene = change(finder, items)
    return scene, list(range(finder.scene.next_id, scene.next_id)) or [item.id for item in items]


def _each(operation: Callable[[Scene, Item], Scene]) -> Change:
    def change(finder: Finder, items: list[Item]) -> Scene:
        if len(items) > MAX_CHANGED:
            raise LimitError(f"one instruction changes at most {MAX_CHANGED} objects in that way")
        scene = finder.scene
        for item in items:
            scene = operation(scene, item)
        return scene

    return change


def _copy(times: int, finder: Finder, items: list[Item]) -> Scene:
    _check_count(times * len(items))
    return _each(lambda scene, item: operations.copy(scene, item.id, Destination()))(finder, items * times)


def _transforming(step: Callable[[Scene, Item], Affine]) -> Change:
    return _each(lambda scene, item: operations.transform(scene, item.id, step(scene, item)))


def _category(noun: str, among: Sequence[str]) -> str | None:
    return next(
        (min(found) for form in (noun, *singular_forms(noun)) if (found := categories_called(form, among))), None
    )


def _check_count(count: int) -> None:
    if count > MAX_ADDED:
        raise LimitError(f"one instruction adds at most {MAX_ADDED} objects")


def _scale(new: Reference) -> float:
    """For "a big dog" or "a little duck"."""
    return math.prod(_GROWTH if order in {"big", "tall"} else 1 / _GROWTH for order in new.orders if order in SIZES)


def _painted(scene: Scene, item_id: int, colour: str | None) -> Scene:
    return scene.updated(recolour.coated(scene.item(item_id), [("", colour)])) if colour else scene


def _shift(start: tuple[float, float], stop: tuple[float, float]) -> Affine:
    return Affine(e=round(stop[0] - start[0]), f=round(stop[1] - start[1]))


def _exchange(finder: Finder, items: list[Item]) -> Scene:
    if len(items) != 2:
        raise InputError("only two objects can change places")
    feet = {item.id: (item.box.centre[0], item.box.y1) for item in items}
    total = np.sum(list(feet.values()), axis=0)
    return _transforming(lambda _, item: _shift(feet[item.id], tuple(total - feet[item.id])))(finder, items)


def _has_place(reference: Reference) -> bool:
    return bool(reference.relations or reference.region or set(reference.orders) - SIZES)


def _placing(operation: Callable[[Scene, int, Destination], Scene], tail: str | None) -> Change | None:
    place = Reference() if tail is None else parse_place(tail) or parse_place(re.sub(r"^(to|towards?) ", "near ", tail))
    if place is None:
        return None

    def change(finder: Finder, items: list[Item]) -> Scene:
        where = destination(place, finder, items if operation is operations.move_to else ())
        return _each(lambda scene, item: operation(scene, item.id, where))(finder, items)

    return change


def _nudging(tail: str) -> Change | None:
    """Such as "left", "a little to the right", "up by 20 pixels" or "10% down"."""
    amount = rf"(?:by )?(?:({_AMOUNT}) ?(%|px|pixels?)?|({_DEGREE}))"
    way = rf"(?:to the |further )?({'|'.join(_DIRECTIONS)})"
    said = re.fullmatch(rf"(?:{amount} )?{way}(?: {amount})?", tail)
    if not said:
        return None
    length, unit, degree = said.group(1, 2, 3) if said[1] or said[3] else said.group(5, 6, 7)
    direction = _DIRECTIONS[said[4]]

    def step(scene: Scene, item: Item) -> Affine:
        axis, box = int(direction[1] != 0), item.box
        page = (scene.width, scene.height)[axis]
        if length:
            distance = float(length) * (page / 100 if unit == "%" else 1)
        else:  # with no distance given, it stops at the edge of the page
            room = box[axis] if sum(direction) < 0 else page - box[axis + 2]
            distance = min(_NUDGE * _DEGREES.get(degree, 1) * page, max(room, 0))
        return Affine(e=round(distance * direction[0]), f=round(distance * direction[1]))

    return _transforming(step)


def _reordering(tail: str) -> Change | None:
    if said := re.fullmatch(
        r"(?:to the |in |at the )?(front|back|forward|backward|behind everything|in front of everything)", tail
    ):
        forward = "front" in said[1] or said[1] == "forward"
        return _each(lambda scene, item: operations.reorder(scene, item.id, (len(scene) - 1) * forward))
    place = parse_place(tail)
    if not place or [relation.kind for relation in place.relations] not in (["front"], ["behind"]):
        return None

    def change(finder: Finder, items: list[Item]) -> Scene:
        where = destination(place, finder, items)

        def one(scene: Scene, item: Item) -> Scene:
            if not any(item.box.overlap(anchor.box) for anchor in where.anchors):
                return operations.move_to(scene, item.id, where)
            layers = [scene.removed(item.id).layer(anchor.id) for anchor in where.anchors]
            return operations.reorder(scene, item.id, max(layers) + 1 if where.relation == "front" else min(layers))

        return _each(one)(finder, items)

    return change


def _resizing(word: str, tail: str) -> Change | None:
    stretch = _STRETCHES.get(tail)
    factor = None if stretch else _factor(word, tail)
    across, down = stretch or (factor, factor)
    if across is None or down is None:
        return None
    return _each(lambda scene, item: operations.resize(scene, item.id, across, down))


def _factor(word: str, tail: str) -> float | None:
    tail = re.sub(
        r"^twice", "2 times", re.sub(r"^(?:to |by )?half(?: (?:as \w+|(?:the |its |their )?size))?$", "to 50%", tail)
    )
    tail = re.sub(r"^(\w+)(?= times)", lambda said: str(number(said[1]) or said[1]), tail)
    said = re.fullmatch(
        rf"(?:(by |to )?({_AMOUNT})(%|x| times)?|({_DEGREE}))? ?"
        r"(?:(bigger|larger|big|large|as big|as large|(?:the|its) size)|(smaller|small|tiny|as small))?",
        tail,
    )
    if not said:
        return None
    preposition, amount, unit, degree, bigger, smaller = said.groups()
    sign = -1 if smaller or word == "shrink" else 1 if bigger or word in {"enlarge", "grow"} else 0
    if not amount:
        return float(_GROWTH ** (sign * _DEGREES.get(degree, 1))) if sign else None
    if unit == "%":
        return float(amount) / 100 if preposition == "to " or not sign else max(1 + sign * float(amount) / 100, 0)
    return 1 / float(amount) if sign < 0 and float(amount) > 1 else float(amount)


def _flipping(tail: str) -> Change | None:
    if tail not in {"", "horizontally", "left to right", "over", "vertically", "upside down"}:
        return None
    x, y = (1, -1) if tail in {"vertically", "upside down"} else (-1, 1)
    return _transforming(lambda _, item: Affine().scaled(x, y, about=item.box.centre))


def _rotating(tail: str) -> Change | None:
    said = re.fullmatch(
        rf"(?:by )?(-?(?:{_AMOUNT}))(?: degrees)?( clockwise| (?:anti|counter) ?clockwise)?|upside down", tail
    )
    if not said:
        return None
    degrees = float(said[1] or 180) * (1 if said[2] in (None, " clockwise") else -1)
    return _transforming(lambda _, item: Affine().rotated(degrees, about=item.box.centre))


def _correction(verb: str | None, tail: str) -> Change | None:
    def name(noun: str) -> str:
        return _category(noun, KNOWN_CATEGORIES) or noun

    renaming = (
        r"(?:to |as )?(?:an? )?([\w ]+)" if verb else r"(?:(?:is|are) (?:really|actually)(?: an?)?|is an?) ([\w ]+)"
    )
    if verb in {"rename", None} and (said := re.fullmatch(renaming, tail)):
        category = name(said[1])
        return _each(lambda scene, item: corrections.rename(scene, item.id, category))
    if verb == "merge" and (said := re.fullmatch(r"(?:together|into one|(?:into|as) (?:an?|one) ([\w ]+))?", tail)):
        merged = name(said[1]) if said[1] else None
        return lambda finder, items: corrections.merge(finder.scene, [item.id for item in items], merged)
    if verb == "split" and (said := re.fullmatch(r"(?:(?:in|into) (\w+)(?: \w+)?)?", tail)):
        pieces = 2 if said[1] in (None, "half") else number(said[1])
        return None if pieces is None else _each(lambda scene, item: corrections.split(scene, item.id, pieces))
    return None
