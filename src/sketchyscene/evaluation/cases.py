"""The labelled scenes to score: any dataset, or a folder of pictures with their truth in `segment`'s format."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sketchyscene.core.errors import InputError
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.sample import Dataset, Sample, checked_split
from sketchyscene.formats.read import SKETCH_SUFFIXES
from sketchyscene.formats.result import beside, read_result

IMAGES, TRUTH = "images", "truth"


class Case(NamedTuple):
    """One scene, not yet read. It pickles."""

    load: Callable[[], Sample]
    number: int
    """Its place in its split, from 1."""
    picture: Path | None = None
    """What a model is shown, where that is more than the labelled ink."""


def list_cases(source: Path | Dataset, split: str | None) -> tuple[list[Case], str]:
    """The scenes, and their split's name. By default that is test, or else val, or else train."""
    if isinstance(source, Path) and (source / IMAGES).is_dir() and (source / TRUTH).is_dir():
        if split not in (None, "test"):
            raise InputError(
                f"{source}: has no {split} scenes, since a folder of {IMAGES}/ and {TRUTH}/ is one test split"
            )
        return list(_folder_cases(source)), "test"
    dataset = open_dataset(source, split) if isinstance(source, Path) else source
    wanted = checked_split(split) if split else next(reversed(dataset.counts), "test")
    chosen = [index for index, entry in enumerate(dataset.entries) if entry.split == wanted]
    if not chosen:
        raise InputError(f"the dataset has no {wanted} scenes")
    loaders = (partial(dataset.subset([index]).__getitem__, 0) for index in chosen)
    return [Case(load, number) for number, load in enumerate(loaders, 1)], wanted


def _folder_cases(folder: Path) -> Iterator[Case]:
    files = sorted((folder / IMAGES).iterdir())
    pictures = [path for path in files if path.suffix.lower() in SKETCH_SUFFIXES and not path.name.startswith(".")]
    if not pictures:
        raise InputError(f"{folder / IMAGES}: holds no drawings")
    stems = Counter(path.stem for path in pictures)
    for number, path in enumerate(pictures, 1):
        stem = folder / TRUTH / (path.stem if stems[path.stem] == 1 else path.name)
        for ending in (".json", ".instances.png"):
            if not beside(stem, ending).is_file():
                raise InputError(f"{beside(stem, ending)} is missing")
        yield Case(partial(_load_truth, stem), number, path)


def _load_truth(stem: Path) -> Sample:
    return Sample(stem.name, "test", read_result(stem))
