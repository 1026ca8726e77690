"""Where a run's scenes come from: a dataset, or the composer."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random
from typing import Generic, TypeVar

import numpy as np

from sketchyscene.components.library import open_library
from sketchyscene.core.categories import PEN_CATEGORIES, canonical
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Indices
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.sample import Dataset, Sample
from sketchyscene.jobs.workers import parallel_map
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.compose import Composer
from sketchyscene.synthesis.recipe import load_recipe
from sketchyscene.synthesis.synth import synth
from sketchyscene.synthesis.vignettes.compose import vignette
from sketchyscene.synthesis.vignettes.drawings import GENERATORS
from sketchyscene.training.settings import Settings

Item = TypeVar("Item")

_SURVEY_CHUNK, _SURVEY_ALONE = 50, 1_000
_VALIDATION_SEED = 0
"""Not the run's, so that runs are scored on the same scenes."""


@dataclass(frozen=True)
class Scenes(Generic[Item]):
    """A run's data.

    Attributes:
        draw: From any whole number to a training item. It pickles.
        categories: Every name that may occur.
        digest: Changes when the training data does.
    """

    draw: Callable[[int], Item]
    validation: Dataset | None
    categories: tuple[str, ...]
    digest: str
    credits: str


def shuffled(items: Sequence[Item], seed: int, index: int) -> Item:
    """Item `index` of endless passes, each in an order of its own."""
    epoch, place = divmod(index, len(items))
    return items[int(_order(len(items), seed, epoch)[place])]


@lru_cache(maxsize=2)
def _order(count: int, seed: int, epoch: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(count)


def open_scenes(settings: Settings, validation_count: int, workers: int) -> Scenes[Sample]:
    if settings.dataset is None:
        return _composed(settings, validation_count)
    everything = open_dataset(settings.dataset)
    learned, held_out = (
        [index for index, entry in enumerate(everything.entries) if entry.split == split] for split in ("train", "val")
    )
    if not (training := everything.subset(learned)):
        raise InputError(f"{settings.dataset}: has no train scenes; put them in a folder named train")
    digest, names = hashlib.sha256(), set()
    # Reading every scene once also finds a damaged file now, and not hours into the run.
    workers = max(workers, 1) if len(training) > _SURVEY_ALONE else 1
    for part, found in parallel_map(_survey, training.chunks(_SURVEY_CHUNK), workers=workers):
        digest.update(part)
        names |= found
    return Scenes(
        partial(shuffled, training, settings.seed),
        everything.subset(held_out[:validation_count]) or None,
        tuple(sorted(names)),
        digest.hexdigest()[:16],
        f"the dataset {settings.dataset.absolute().name}",
    )


def _survey(chunk: Dataset) -> tuple[bytes, set[str]]:
    digest, names = hashlib.sha256(), set()
    for sample in chunk:
        truth, ink = sample.truth, sample.truth.sketch.ink_indices
        labels = [canonical(found.category) for found in truth]
        digest.update(json.dumps([truth.width, truth.height, labels]).encode())
        for values in (ink, truth.instances.ravel()[ink], sample.classes.ravel()[ink]):
            digest.update(values.astype("<u4").tobytes())
        names.update(labels)
    return digest.digest(), names


def _composed(settings: Settings, validation_count: int) -> Scenes[Sample]:
    library = open_library(*settings.libraries, builtin=settings.builtin)
    recipe = load_recipe(settings.recipe or "paper")
    identity = json.dumps([library.fingerprint, recipe.model_dump(mode="json")])
    validation = None
    if validation_count and library.categories_in("val"):
        validation = synth(validation_count, seed=_VALIDATION_SEED, recipe=recipe, split="val", library=library)
    return Scenes(
        partial(_compose, Composer(recipe, seed=settings.seed, library=library), settings.vignettes),
        validation,
        tuple(sorted({*library.categories, *PEN_CATEGORIES, *(GENERATORS if settings.vignettes else ())})),
        hashlib.sha256(identity.encode()).hexdigest()[:16],
        "; ".join(dict.fromkeys(f"{source.credit} ({source.licence})" for source in library.sources)),
    )


def _compose(composer: Composer, vignette_share: float, index: int) -> Sample:
    is_vignette = Random(index).random() < vignette_share
    scene = vignette(composer.library, composer.seed, index) if is_vignette else composer.compose(index)
    return Sample(str(index), "train", render(scene))
