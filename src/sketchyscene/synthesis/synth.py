"""Composed scenes as a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from os import PathLike
from typing import Any

from sketchyscene.components.library import Library
from sketchyscene.core.scene import Split
from sketchyscene.datasets.parts import check_count
from sketchyscene.datasets.sample import Dataset, Entry, Sample, checked_split
from sketchyscene.synthesis.compose import Composer
from sketchyscene.synthesis.recipe import Recipe

_OUT_OF_TRAINING: dict[int, Split] = {1: "test", 2: "val", 8: "test", 14: "test", 16: "val", 21: "test"}
_CYCLE = 27
"""Of every 27 scenes, 21 are train, 2 val and 4 test: the paper's shares, with each split among the first three."""


def synth(
    count: int,
    *,
    seed: int = 0,
    recipe: Recipe | str | PathLike[str] = "paper",
    split: str | None = None,
    library: Library | None = None,
) -> Dataset:
    """A dataset whose scenes are composed when they are asked for. `write_dataset` puts it on disk.

    Scene i depends only on i, the seed, the recipe, the split and the library: not on `count`, nor on who asks.

    Args:
        recipe: A Recipe, a preset's name ("paper", "everyday", "training") or a recipe file.
        split: Put every scene in this split. By default they are shared out as in the paper.
    """
    check_count(count)
    entries = _Composed(
        Composer(recipe, seed=seed, library=library), count, None if split is None else checked_split(split)
    )
    return Dataset(entries, entries.origin)


@dataclass(frozen=True)
class _Composed(Sequence[Entry]):
    composer: Composer
    length: int
    split: Split | None

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Entry:  # type: ignore[override]
        index = range(self.length)[index]
        split = self.split or _OUT_OF_TRAINING.get(index % _CYCLE, "train")
        return Entry(split, partial(_sample, self.composer, index, split))

    def origin(self) -> dict[str, Any]:
        return {
            "composer": version("sketchyscene"),
            "seed": self.composer.seed,
            "split": self.split,
            "library": self.composer.library.fingerprint,
            "recipe": self.composer.recipe.model_dump(mode="json"),
        }


def _sample(composer: Composer, index: int, split: Split) -> Sample:
    return Sample.of_scene(composer.compose(index, split), f"{composer.seed}-{index}", split)
