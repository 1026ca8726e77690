"""Scenes and settings small enough to train on in a test."""

from sketchyscene.datasets.write import write_dataset
from sketchyscene.synthesis.recipe import Manner, Recipe
from sketchyscene.synthesis.synth import synth

SIDE = 64
RECIPE = Recipe(size=SIDE, manners=(Manner(objects=(2, 2, 3), line_widths=(1,)),))
TINY = {"architecture": "deeplab-v2", "backbone": "test_resnet", "start": "random", "size": SIDE, "batch": 2}


def tiny_dataset(folder, seed=0):
    write_dataset(synth(8, seed=seed, recipe=RECIPE), folder, templates=False, workers=1)
    return folder


def options(**settings):
    return [text for name, value in settings.items() for text in (f"--{name.replace('_', '-')}", str(value))]
