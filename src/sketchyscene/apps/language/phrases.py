"""The grammar of phrases that point at objects, such as "the two cows on the left of the tree".

Parsing needs no scene: whatever stands where a noun belongs is the noun. `selection` finds what a phrase means.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sketchyscene.apps.kinds import by_name
from sketchyscene.apps.language.english import NUMBERS, plain
from sketchyscene.core.categories import words
from sketchyscene.core.errors import InputError, LimitError

MAX_CHARACTERS = 4000
MAX_WORDS = 60
"""In one phrase or instruction."""

_TYPOGRAPHY = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}\N{MINUS SIGN}\N{EN DASH}", "'--")
_TOKEN = re.compile(r"#\w+|(?:(?<!\w)-)?(?:(?<!\w)\.)?\d+(?:\.\d+)?(?:st|nd|rd|th|%|x)?(?![^\W\d])|\w+(?:'\w+)?|,")
_LABEL = re.compile(r"([^#]+ )?#(\d{1,9})(?(1)|( [^#]+)?)")
"""An id with or without its name, as an overlay shows them."""
_ORDINALS = words("first second third fourth fifth sixth seventh eighth ninth tenth")
_ARTICLES = ("the", "a", "an", "this", "that", "these", "those", "my", "our", "some")
_EVERY = ("all of", "all", "every", "each of", "each", "both of", "both")
_PRONOUNS = ("it", "them", "him", "her", "they", "he", "she")

ORDERS = by_name(
    {
        "left": "left leftmost left_most far_left left_hand",
        "right": "right rightmost right_most far_right right_hand last",
        "top": "top topmost top_most upper uppermost highest higher",
        "bottom": "bottom bottommost bottom_most lower lowest",
        "middle": "middle centre center central",
        "front": "front frontmost foreground nearest closest nearer",
        "back": "back background distance farthest furthest distant",
        "big": "big bigger biggest large larger largest huge",
        "small": "small smaller smallest little tiny",
        "tall": "tall taller tallest",
        "short": "short shorter shortest",
    }
)
SIZES = frozenset({"big", "small", "tall", "short"})


def _with_sides(template: str) -> str:
    return " ".join(template.replace("*", lead) for lead in ("on_the_", "to_the_", "at_the_", "in_the_", ""))


_RELATIONS = by_name(
    {
        "left": _with_sides("*left_of *left_side_of"),
        "right": _with_sides("*right_of *right_side_of"),
        "left front": _with_sides("*left_front_of *front_left_of"),
        "right front": _with_sides("*right_front_of *front_right_of"),
        "left behind": _with_sides("*left_back_of *back_left_of"),
        "right behind": _with_sides("*right_back_of *back_right_of"),
        "front": "in_front_of in_the_front_of before",
        "behind": "behind at_the_back_of in_back_of",
        "above": "above over",
        "below": "below under underneath beneath",
        "on": "on onto on_top_of on_the_top_of upon",
        "in": "in into inside in_the_middle_of",
        "near": "near near_to next_to beside by close_to closest_to nearest nearest_to at",
        "around": "around round",
        "among": "among amongst",
        "between": "between",
    }
)
_REGIONS = {"sky": "sky", "air": "sky", "ground": "ground", "floor": "ground"}
_PAGE = ("of the picture", "of the page", "of the drawing", "of the scene", "of the image")
_LINKS = ("that is", "that are", "which is", "which are", "who is", "who are", "standing", "sitting")
_NOT_NOUNS = {name.split()[0] for name in (*_RELATIONS, *_LINKS, *_EVERY, *_ARTICLES, *_PRONOUNS)} | {
    *words(", and or to from with is are except but for as up down toward towards across off"),
}


@dataclass(frozen=True)
class Relation:
    """Where something is with respect to other objects. `kind` may be two words, as in "left front"."""

    kind: str
    anchors: tuple["Reference", ...]


@dataclass(frozen=True)
class Reference:
    """A parsed phrase.

    Attributes:
        noun: As written. Empty for a pronoun, or for an id alone.
        every: It says "all", "both" or "every".
        orders: Values of `ORDERS`, each of which sorts the candidates.
        rank: Which in that order; 1 is the first.
        region: "sky" or "ground".
        item_id: From "#3" or "object 3".
    """

    text: str = ""
    noun: str = ""
    count: int | None = None
    every: bool = False
    orders: tuple[str, ...] = ()
    rank: int | None = None
    region: str | None = None
    relations: tuple[Relation, ...] = ()
    item_id: int | None = None
    excepted: tuple["Reference", ...] = ()


def tokenize(text: str) -> list[str]:
    check_length(text)
    tokens = _TOKEN.findall(plain(text).translate(_TYPOGRAPHY))
    if len(tokens) > MAX_WORDS:
        raise LimitError(f"a phrase has at most {MAX_WORDS} words; write several, with a full stop after each")
    return tokens


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"instructions have at most {MAX_CHARACTERS:,} characters")


def number(word: str) -> int | None:
    if word.isdecimal() and len(word) < 10:
        return int(word)
    return NUMBERS.index(word) if word in NUMBERS else None


def parse_phrase(text: str) -> tuple[Reference, ...]:
    """One reference for each part of a phrase such as "the cow and the two pigs". Every word must be used."""
    reader = Reader(tokenize(text))
    references = reader.references()
    if not references or reader.rest:
        stuck = f' from "{reader.rest}" on' if references else ""
        raise InputError(f'cannot read "{text}"{stuck}; name objects as in "the two cows on the left of the tree"')
    return references


def leading_phrases(text: str) -> Iterator[tuple[tuple[Reference, ...], str]]:
    """Each way to read the start of a text as a phrase, longest first, with the words that are left."""
    tokens = tokenize(text)
    for end in range(len(tokens), 0, -1):
        reader = Reader(tokens[:end])
        if (references := reader.references()) and not reader.rest:
            yield references, " ".join(tokens[end:])


def parse_place(text: str) -> Reference | None:
    """A place alone, such as "in the top left corner" or "behind the house". The result has no noun."""
    reader = Reader(tokenize(text))
    place = reader.places(Reference(text), is_goal=True)
    return place if reader.at and not reader.rest else None


class Reader:
    """A recursive-descent parser over words. A method that finds nothing leaves the position as it was."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = tokens
        self.at = 0

    @property
    def rest(self) -> str:
        return " ".join(self.tokens[self.at :])

    @property
    def word(self) -> str:
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def take(self, *options: str) -> str | None:
        """Move past the longest of the options that comes next."""
        ahead = self.rest + " "
        taken = max((option for option in options if ahead.startswith(option + " ")), key=len, default=None)
        self.at += len(taken.split()) if taken else 0
        return taken

    def references(self) -> tuple[Reference, ...]:
        found: list[Reference] = []
        end = self.at
        while reference := self.reference():
            found.append(reference)
            end = self.at
            if not self.take("and", ",", ", and"):
                break
        self.at = end
        return tuple(found)

    def reference(self) -> Reference | None:
        start = self.at
        found = self._numbered() or (Reference() if self.take(*_PRONOUNS) else self._described())
        if found is None:
            self.at = start
            return None
        end = self.at
        if self.take("except", "except for", "but", "apart from") and (excepted := self.references()):
            found = replace(found, excepted=excepted)
        else:
            self.at = end
        return replace(found, text=" ".join(self.tokens[start : self.at]))

    def _numbered(self) -> Reference | None:
        start = self.at
        labelled = self.take("object", "item", "number", "object number")
        if labelled and (item_id := number(self.word.removeprefix("#"))) is not None:
            self.at += 1
            return Reference(item_id=item_id)
        self.at = start
        return None

    def _described(self) -> Reference | None:
        quantifier = self.take(*_EVERY) or ""
        self.take(*_ARTICLES)
        found = Reference(every=bool(quantifier), count=2 if quantifier.startswith("both") else None)
        while self.at + 1 < len(self.tokens) and (longer := self._adjective(found)):
            found = longer
        start = self.at
        while self.word and (self.word not in _NOT_NOUNS or self.tokens[self.at - 1 : self.at] == ["of"]):
            self.at += 1
        noun = " ".join(self.tokens[start : self.at])
        if label := _LABEL.fullmatch(noun):
            return Reference(noun=(label[1] or label[3] or "").strip(), item_id=int(label[2]))
        return self.places(replace(found, noun=noun)) if noun else None

    def _adjective(self, found: Reference) -> Reference | None:
        if order := self.take(*ORDERS):
            return replace(found, orders=(*found.orders, ORDERS[order]))
        word = self.word
        if word in _ORDINALS or re.fullmatch(r"[1-9]\d{0,3}(st|nd|rd|th)", word):
            self.at += 1
            return replace(found, rank=_ORDINALS.index(word) + 1 if word in _ORDINALS else int(word[:-2]))
        # In "the left one" and "the one on the left", "one" is the noun.
        if (count := number(word)) and (word != "one" or self.tokens[self.at + 1] not in _NOT_NOUNS):
            self.at += 1
            return replace(found, count=count)
        return None

    def places(self, found: Reference, *, is_goal: bool = False) -> Reference:
        while True:
            start = self.at
            self.take(*_LINKS)
            linked = self.at
            longer = self._side(found, is_goal)
            if longer is None:
                self.at = linked
                longer = self._relation(found)
            if longer is None:
                self.at = start
                return found
            found = longer

    def _side(self, found: Reference, is_goal: bool) -> Reference | None:
        """Such as "on the left", "in the top right corner" or "in the sky"."""
        # In "move the moon to the top right", "to the top" must not be taken to say which moon.
        if not self.take("on", "in", "at", *(("to", "into", "onto") if is_goal else ("from",))):
            return None
        self.take("the")
        if region := self.take(*_REGIONS):
            return replace(found, region=_REGIONS[region])
        sides = []
        while side := self.take(*(word for word, order in ORDERS.items() if order not in SIZES)):
            sides.append(ORDERS[side])
        edge = self.take("side", "corner", "edge")
        # "On the left of the tree" and "on the left tree" go on to name an object.
        if not sides or not (
            self.take(*_PAGE) or self.word in _NOT_NOUNS or not self.word or (edge and self.word != "of")
        ):
            return None
        return replace(found, orders=(*found.orders, *sides))

    def _relation(self, found: Reference) -> Reference | None:
        kind = _RELATIONS.get(self.take(*_RELATIONS) or "")
        if not kind or not (anchor := self.reference()):
            return None
        anchors = [anchor]
        end = self.at
        if kind == "between" and self.take("and") and (second := self.reference()):
            anchors.append(second)
        else:
            self.at = end
        return replace(found, relations=(*found.relations, Relation(kind, tuple(anchors))))
