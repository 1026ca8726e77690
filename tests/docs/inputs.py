"""The files that the examples take for granted. Each is made only for a page that names it."""

import re
from functools import cache

import numpy as np
from PIL import Image

import sketchyscene
from sketchyscene.apps.demo import demo_scene
from sketchyscene.crowd.work import Desk
from sketchyscene.formats.pictures import write_picture
from sketchyscene.rendering.strokes import draw_strokes
from sketchyscene.synthesis.recipe import Manner
from tests.crowd.examples import hand_in, new_campaign, picture
from tests.drawings import loop, path
from tests.photographs import photograph
from tests.retrieval.examples import drawing, write_pairs

SMALL_SCENES = sketchyscene.Recipe(size=128, manners=(Manner(objects=(2, 3, 4), line_widths=(1,)),))
NEIGHBOURS = (("house", "tree"), ("car", "sun"), ("flower", "cat"))


@cache
def street_picture():
    return sketchyscene.line_drawing(demo_scene()).convert("L")


def street(file):
    street_picture().save(file)


def pages(file):
    first, second = (Image.fromarray(drawing(*names)).convert("L") for names in NEIGHBOURS[:2])
    first.save(file, save_all=True, append_images=[second], resolution=150)


def drawings(folder, seed=0):
    for number, names in enumerate(NEIGHBOURS, 1):
        write_picture(folder / f"{number}.png", drawing(*names, seed))


def phone_photos(folder):
    folder.mkdir()
    for seed, name in enumerate(("Zoé 1.jpg", "Noah 2.jpg")):
        (folder / name).write_bytes(photograph(np.asarray(street_picture()) < 128, seed, (2000, 1500))[0])


def colour_pictures(folder):
    for number in range(3):
        write_picture(folder / f"{number}.jpg", picture(number))


def finished_campaign(file):
    (work := file.with_suffix(".parts")).mkdir()
    campaign = new_campaign(work, 2)
    desk = Desk(campaign, campaign.invite("w01"))
    hand_in(desk), hand_in(desk)
    campaign.database.path.rename(file)


def pairs(folder):
    drawings(folder / "sketches")
    drawings(folder / "photos", seed=1)


def rockets(folder):
    for number in range(5):
        half = 30 + 4 * number
        left, right = 150 - half, 150 + half
        strokes = [
            path(left, 240, left, 100, 150, 20, right, 100, right, 240, left, 240),
            path(left, 190, left - 35, 270, left, 240),
            path(right, 190, right + 35, 270, right, 240),
            loop(150, 130, 16, 16),
        ]
        write_picture(folder / f"{number}.png", draw_strokes(strokes, 300, 300, 2) == 0)


def dataset(folder):
    sketchyscene.write_dataset(sketchyscene.synth(27, recipe=SMALL_SCENES), folder, templates=True, workers=1)


def pack(file):
    work = file.with_suffix(".parts")
    rockets(work / "rocket")
    sketchyscene.add_components(work / "library", [work / "rocket"], licence="MIT", workers=1)
    next((work / "library").glob("*.npz")).rename(file)


INPUTS = {
    **dict.fromkeys(("drawing.jpg", "drawing.png", "page.jpg", "page.png", "sketch.png"), street),
    **dict.fromkeys(("drawings", "scans", "Pictures"), drawings),
    **dict.fromkeys(("DATASET", "SketchyScene-7k.7z"), dataset),
    "more.pdf": pages,
    "photos": phone_photos,
    "pictures": colour_pictures,
    "pairs": pairs,
    "many-pairs": lambda folder: write_pairs(folder, 8),
    "finished.campaign": finished_campaign,
    "rockets": rockets,
    "objects.npz": pack,
}


def make_inputs(examples, folder):
    for name, make in INPUTS.items():
        if re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", examples):
            make(folder / name)
