"""How often a search finds the very picture that a sketch was drawn from."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Protocol

from sketchyscene.core.errors import InputError
from sketchyscene.formats.pictures import PICTURE_SUFFIXES
from sketchyscene.formats.read import SKETCH_SUFFIXES, read_sketch

SKETCHES, PHOTOS = "sketches", "photos"
LAYOUT = f"{SKETCHES}/ and {PHOTOS}/, in which a sketch and its picture share a name"
_DEEPEST_RANK = 10


class Pair(NamedTuple):
    name: str
    """The path below either folder, without its suffix."""
    sketch: Path
    photo: Path


class Found(Protocol):
    @property
    def path(self) -> Path: ...


class Searchable(Protocol):
    """An `Index`, or any other method to compare with it."""

    def __len__(self) -> int: ...
    def search(self, sketch: Path, *, top: int) -> Sequence[Found]: ...


@dataclass(frozen=True)
class RetrievalScores:
    """The paper's two figures, in percent.

    Attributes:
        pictures: How many there were to choose from.
        ranks: For each sketch's name, its picture's place from 1, or None if that is not among the first ten.
    """

    acc1: float
    acc10: float
    pictures: int
    ranks: dict[str, int | None]

    @classmethod
    def of_ranks(cls, ranks: dict[str, int | None], pictures: int) -> "RetrievalScores":
        found = [rank for rank in ranks.values() if rank is not None and rank <= _DEEPEST_RANK]
        return cls(100 * found.count(1) / len(ranks), 100 * len(found) / len(ranks), pictures, ranks)


def is_pairs_folder(folder: str | PathLike[str]) -> bool:
    return Path(folder, SKETCHES).is_dir() and Path(folder, PHOTOS).is_dir()


def find_pairs(folder: str | PathLike[str]) -> list[Pair]:
    """Every sketch with its picture, by name. A picture may lack a sketch, but not the other way round."""
    if not is_pairs_folder(folder):
        raise InputError(f"{folder}: not a folder of pairs, which holds {LAYOUT}")
    sketches = _by_name(Path(folder, SKETCHES), SKETCH_SUFFIXES)
    photos = _by_name(Path(folder, PHOTOS), PICTURE_SUFFIXES | {".svg"})
    if not sketches:
        raise InputError(f"no sketches in {Path(folder, SKETCHES)}")
    if lone := sorted(sketches.keys() - photos.keys()):
        more = f" (nor have {len(lone) - 1:,} more)" * (len(lone) > 1)
        raise InputError(f"{sketches[lone[0]]}: has no picture of that name in {Path(folder, PHOTOS)}{more}")
    return [Pair(name, sketches[name], photos[name]) for name in sorted(sketches)]


def _by_name(folder: Path, suffixes: Collection[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if path.suffix.lower() in suffixes and not any(part.startswith(".") for part in relative.parts):
            other = files.setdefault(relative.with_suffix("").as_posix(), path)
            if other != path:
                raise InputError(f"{other} and {path.name} share a name, so it is unclear which belongs to the pair")
    return files


def evaluate_pairs(
    folder: str | PathLike[str],
    index: Searchable,
    *,
    progress: Callable[[Iterable[Pair], int], Iterable[Pair]] = lambda pairs, total: pairs,
) -> RetrievalScores:
    """Search with each sketch of a folder of pairs, one at a time. A blank sketch finds nothing.

    Args:
        index: Holds the folder's pictures, and any others that should compete with them.
    """
    pairs = find_pairs(folder)
    ranks: dict[str, int | None] = {}
    for pair in progress(pairs, len(pairs)):
        hits = index.search(pair.sketch, top=_DEEPEST_RANK) if read_sketch(pair.sketch).ink.any() else ()
        places = (place for place, hit in enumerate(hits, 1) if hit.path.resolve() == pair.photo.resolve())
        ranks[pair.name] = next(places, None)
    return RetrievalScores.of_ranks(ranks, len(index))
