"""Phrases and captions: python -m benchmarks.apps_language PHRASES.txt

Both checks read the English with regular expressions of their own, and share no table with the package.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

from sketchyscene.apps.caption import caption
from sketchyscene.apps.language.phrases import parse_phrase
from sketchyscene.apps.language.selection import select
from sketchyscene.components.library import default_library
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Scene
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.compose import compose

PAGE = 750
NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split()  # noqa: E501, SIM905  # fmt: skip
PHRASE = re.compile(
    r"(?P<all>all |both )?the (?P<count>two |three |four |five )?(?P<side>(?:left|right|middle|top|bottom)(?:most)? )?"
    r"(?P<second>second )?(?P<noun>\w+)(?: (?:on|in) the (?P<later_side>\w+)\b(?! front| back| of))?"
    r"(?: (?:on the |in )?(?P<relation>(?:left|right)(?: front| back)? of|front of|behind|near|around|among)"
    r" the (?P<anchor_side>left |right )?(?P<anchor>\w+))?"
)
# Where a thing stands, as ranges of pixels from the anchor's foot: first to fit a relation, then to fail it.
ZONES = {
    "left of": (((-300, -110), (-40, 40)), ((110, 300), (-60, 60))),
    "right of": (((110, 300), (-40, 40)), ((-300, -110), (-60, 60))),
    "front of": (((-110, 110), (50, 220)), ((-300, 300), (-200, -60))),
    "behind": (((-110, 110), (-200, -50)), ((-300, 300), (60, 220))),
    "left front of": (((-220, -60), (50, 200)), ((60, 300), (-200, 200))),
    "right front of": (((60, 220), (50, 200)), ((-300, -60), (-200, 200))),
    "left back of": (((-220, -60), (-180, -50)), ((-300, 300), (60, 200))),
    "right back of": (((60, 220), (-180, -50)), ((-300, 300), (60, 200))),
    "near": (((-120, 120), (-130, 40)), ((-330, 330), (280, 320))),
    "around": (((-150, 150), (-60, 60)), ((-330, 330), (290, 320))),
    "among": (((-50, 50), (-30, 30)), ((-330, 330), (200, 320))),
}


def category_of(noun: str) -> tuple[str, bool]:
    """The category, and whether the noun is plainly plural."""
    special = {"person": ("people", False), "people": ("people", True), "buses": ("bus", True)}
    special |= {"butterflies": ("butterfly", True), "bus": ("bus", False), "grass": ("grass", False)}
    return special.get(noun, (noun.removesuffix("s"), noun.endswith("s")))


def staged(phrase: str, random: Random) -> tuple[Scene, set[int]]:
    """A scene of library drawings in which the phrase has one right answer, among others of the same name."""
    said = PHRASE.fullmatch(" ".join(phrase.split()))
    assert said, phrase
    category, is_plural = category_of(said["noun"])
    count = NUMBERS.index(said["count"].strip()) + 1 if said["count"] else 2 if said["all"] == "both " else None
    is_open = count is None and (is_plural or said["all"])
    count = count or (random.randint(2, 4) if is_open else 1)
    side = (said["side"] or said["later_side"] or "").strip().removesuffix("most").replace("sky", "")
    spots: list[tuple[str, float, float, float]] = []
    x, y, zone = PAGE / 2, 420, ((-320, 320), (-250, 280))
    if said["anchor"]:
        name, are_several = category_of(said["anchor"])
        x += {"left ": -60, "right ": 60, None: 0}[said["anchor_side"]]
        spots += [(name, x + dx, y, 120) for dx in ((-45, 45) if are_several else (0,))]
        if said["anchor_side"]:
            spots.append((name, 690 if x < PAGE / 2 else 60, y, 110))
        zone, elsewhere = ZONES[said["relation"]]
        spots += [
            (category, x + random.uniform(*elsewhere[0]), y + random.uniform(*elsewhere[1]), 60) for _ in range(2)
        ]
    if said["later_side"] == "sky":
        zone = (zone[0], (-340, -280))
    others = 2 if side else 0
    places = [(x + random.uniform(*zone[0]), y + random.uniform(*zone[1])) for _ in range(count + others)]
    if side and is_open:  # "the trees on the left" are those in the left half
        sign = 1 if side == "right" else -1
        places = [(x + (sign if k < count else -sign) * random.uniform(60, 320), at[1]) for k, at in enumerate(places)]
    places.sort(key=lambda at: at[side in ("top", "bottom")], reverse=side in ("right", "bottom"))
    first = len(spots) + 1 + (side == "middle" or bool(said["second"]))
    spots += [(category, *at, random.uniform(55, 70)) for at in places]
    spots += [("fence", random.uniform(60, 690), random.uniform(300, 740), 60) for _ in range(3)]
    items = [
        default_library().pick(name, random).item(number, (x - size / 2, y - size, x + size / 2, y))
        for number, (name, x, y, size) in enumerate(spots, 1)
    ]
    return Scene(PAGE, PAGE, tuple(sorted(items, key=lambda item: item.box.y1))), set(range(first, first + count))


def phrases(path: Path, scenes_each: int = 10) -> None:
    lines = path.read_text().splitlines()
    parsed = right = refused = 0
    for number, line in enumerate(lines):
        try:
            (reference,) = parse_phrase(line)
        except InputError:
            continue
        parsed += " " not in reference.noun  # a word that was not understood would have joined the noun
        for attempt in range(scenes_each):
            scene, answer = staged(line, Random(number * scenes_each + attempt))
            try:
                right += {item.id for item in select(scene, line)} == answer
            except InputError:
                refused += 1
    total = len(lines) * scenes_each
    print(f"phrases: {parsed} of {len(lines)} parsed with every word used")
    print(f"selections: {right / total:.1%} right, {refused / total:.1%} refused, in {total:,} scenes")


def read_back(text: str, names: set[str]) -> tuple[set[str], list[tuple[str, int]]]:
    """The categories that a caption mentions, and each count that it states."""
    spoken = {"person": "people", "dish": "dinnerware", "sea": "ocean", "seesaw": "see saw", "teddy bear": "teddy-bear"}
    nouns = {name.lower(): name for name in names} | spoken
    irregular = {"mice": "mouse", "knives": "knife", "leaves": "leaf", "cacti": "cactus", "snowmen": "snowman"}
    nouns |= {noun + end: name for noun, name in nouns.items() for end in ("s", "es")} | irregular
    nouns |= {noun[:-1] + "ies": name for noun, name in nouns.items() if noun.endswith("y")}
    noun = "|".join(sorted(map(re.escape, nouns), key=len, reverse=True))
    found = re.findall(
        rf"\b(?:(an?|{'|'.join(NUMBERS)}|\d+) (?:(?:bunch|pair|loa|head|bolt)\w* of )?)?({noun})\b", text.lower()
    )
    values = {"a": 1, "an": 1} | {word: value for value, word in enumerate(NUMBERS, 1)}
    return {nouns[word] for _, word in found}, [(nouns[word], values.get(n) or int(n)) for n, word in found if n]


def captions(count: int = 1000) -> None:
    names = set(default_library().categories) - {"others"}
    objects = mentioned = invented = stated = wrong = 0
    for index in range(count):
        scene = compose(index, seed=5, recipe=("paper", "everyday")[index % 2])
        truth = Counter(found.category for found in render(scene) if found.category != "others")
        said, counts = read_back(caption(scene), names)
        objects += truth.total()
        mentioned += sum(truth[name] for name in said)
        invented += len(said - truth.keys())
        stated += len(counts)
        wrong += sum(truth[name] != number for name, number in counts)
    print(f"captions: {mentioned / objects:.1%} of {objects:,} objects mentioned, {invented} invented,")
    print(f"  {wrong} of {stated:,} counts wrong, in {count:,} scenes")


if __name__ == "__main__":
    phrases(Path(sys.argv[1]))
    captions()
