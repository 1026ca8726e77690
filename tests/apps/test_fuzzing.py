"""Any words give a result or a clear error."""

import os
from contextlib import suppress
from random import Random

import pytest

from sketchyscene.apps.animate import animate
from sketchyscene.apps.edit import edit, line_drawing
from sketchyscene.apps.language.selection import select
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.errors import InputError
from sketchyscene.formats.scene import scene_from_json, scene_to_json
from tests.apps.pages import STREET, drawn, on_its_side, street

ROUNDS = int(os.environ.get("SKETCHYSCENE_FUZZ_ROUNDS", 60))
SCENES = street(), to_scene(on_its_side(drawn(*STREET.items())))

THINGS = [f"the {name}" for name in STREET] + [
    "it", "them", "everything", "#4", "#0", "the things on the left", "the 2nd thing from the top", "a red duck",
    "the car on the road", "the sun and the tree", "everything except the road", "the sky", "the thing near it",
]  # fmt: skip
AMOUNTS = ["0", "1", "2", "three", "0.001", "19", "40", "999999", "9" * 400, "\N{SUPERSCRIPT TWO}", "٣", "1e9"]
PLACES = ["on", "in", "behind", "in front of", "above", "under", "next to", "around", "between", "to", "over", "along"]
NOISE = [
    "and",
    ",",
    ".",
    "the",
    "of",
    "with",
    "is",
    "#",
    "'s",
    "-",
    "%",
    "é",
    "猫",
    "\0",
    "\ud800",
    "one",
    "only",
    "not",
]
EDITS = [
    "replace T with T", "remove T", "add N cats P T", "add a big bird P T", "move T P T", "move T N pixels left",
    "move T to N, N", "move T N% up", "make T N times bigger", "shrink T by N%", "make T taller", "rotate T by N",
    "copy T P T", "copy T N times", "swap T and T", "flip T", "bring T to the front", "T is a road", "T is a sea",
    "rename T to N", "merge T and T", "split T into N", "T is dark red with blue windows", "the roof of T is #N",
]  # fmt: skip
MOVES = ["T crosses T", "T flies P T", "T jumps P T", "T runs left", "only T spins quickly", "T sets", "T chases T"]


def said(templates, random):
    slots = {"T": THINGS, "N": AMOUNTS, "P": PLACES}
    text = ". ".join(random.choices(templates, k=random.randint(1, 2)))
    words = "".join(random.choice(slots[letter]) if letter in slots else letter for letter in text).split()
    while random.random() < 0.25:
        at = random.randrange(len(words))
        words[at : at + random.randrange(2)] = [random.choice(NOISE + words)]
    return " ".join(words)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("templates", "follow"),
    [
        (["T", "T P T", "N trees P T P T"], select),
        (EDITS, lambda scene, words: line_drawing(scene_from_json(scene_to_json(edit(scene, words))))),
        (MOVES, lambda scene, words: animate(scene, words, frames=2, size=64)),
    ],
    ids=["phrases", "edits", "motions"],
)
def test_words(templates, follow):
    followed = 0
    for seed in range(ROUNDS):
        with suppress(InputError):
            follow(SCENES[seed % 2], said(templates, Random(seed)))
            followed += 1
    assert followed > ROUNDS / 20
