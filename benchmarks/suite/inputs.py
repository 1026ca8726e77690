"""Inputs, made afresh from a job's seed."""

import json
from dataclasses import replace

import numpy as np
from PIL import Image

import sketchyscene
from benchmarks.suite.feature import Job
from sketchyscene import Recipe, Scene
from sketchyscene.formats.pictures import write_picture
from sketchyscene.synthesis.recipe import Manner
from tests.crowd.examples import picture
from tests.photographs import photograph

SIDE, OBJECTS = 750, 16
USUAL = Recipe(size=SIDE, manners=(Manner(objects=(OBJECTS, OBJECTS, OBJECTS)),))
"""The paper's page and its mean number of objects, so that ten scenes are ten times the work of one."""
SCENES_ACROSS = 5
PHOTO_PIXELS = 1_200_000
PICTURE_SIZE = 800, 600
PDF_DPI = 150


def scenes(job: Job) -> list[Scene]:
    return [sketchyscene.compose(index, seed=job.seed, recipe=USUAL) for index in range(job.count)]


def page(job: Job) -> Scene:
    """The job's scenes side by side, in rows."""
    items = []
    for index, scene in enumerate(scenes(job)):
        row, column = divmod(index, SCENES_ACROSS)
        for item in scene:
            items.append(replace(item, id=len(items) + 1, transform=item.transform.moved(column * SIDE, row * SIDE)))
    return Scene(SIDE * min(job.count, SCENES_ACROSS), SIDE * -(-job.count // SCENES_ACROSS), tuple(items))


def page_picture(job: Job) -> None:
    write_picture(job.source, sketchyscene.line_drawing(page(job)))


def page_scene(job: Job) -> None:
    """With bitmap items, as a segmented drawing has."""
    sketchyscene.save_scene(sketchyscene.to_scene(sketchyscene.render(page(job))), job.source)


def page_template(job: Job) -> None:
    sketchyscene.save_scene(page(job), job.source)


def one_scene(job: Job) -> None:
    page_scene(replace(job, count=1))


def phone_photo(job: Job) -> None:
    height = round((job.count * PHOTO_PIXELS * 3 / 4) ** 0.5)
    ink = sketchyscene.render(page(replace(job, count=1))).sketch.ink
    job.source.write_bytes(photograph(ink, job.seed, (height * 4 // 3, height))[0])


def pdf(job: Job) -> None:
    first, *others = (sketchyscene.line_drawing(scene).convert("L") for scene in scenes(job))
    first.save(job.source, save_all=True, append_images=others, resolution=PDF_DPI)


def drawings(job: Job) -> None:
    for number, scene in enumerate(scenes(job)):
        write_picture(job.source / f"{number}.png", sketchyscene.line_drawing(scene))


def colour_pictures(job: Job) -> None:
    job.source.mkdir()
    for number in range(job.count):
        picture([job.seed, number]).resize(PICTURE_SIZE).save(job.source / f"{number}.jpg")


def single_objects(job: Job) -> None:
    """Houses, each alone and with a shape of its own."""
    random, library = np.random.default_rng(job.seed), sketchyscene.default_library()
    for number in range(job.count):
        box = (10, 10, *random.integers(200, 390, 2).tolist())
        item = library.pick("house", job.seed + number).item(1, box, line_width=2)
        write_picture(job.source / f"{number}.png", sketchyscene.line_drawing(Scene(400, 400, (item,))))


def dataset(job: Job, split: str = "test") -> None:
    composed = sketchyscene.synth(job.count, seed=job.seed, recipe=USUAL, split=split)
    sketchyscene.write_dataset(composed, job.source, templates=True, workers=1)


def pairs(job: Job) -> None:
    drawings(replace(job, source=job.source / "sketches"))
    colour_pictures(replace(job, source=job.source / "photos"))
    names = {str(number): sorted({item.category for item in scene}) for number, scene in enumerate(scenes(job))}
    (job.source / "labels.json").write_text(json.dumps({"version": 1, "sketches": names, "photos": names}))


def decoded(job: Job) -> list[Image.Image]:
    return [Image.open(file).copy() for file in sorted(job.source.iterdir())]
