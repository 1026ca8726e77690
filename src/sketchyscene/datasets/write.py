"""Writing a dataset on every core or a cluster, in shards, so that a killed run resumes."""

import json
import shutil
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import cast

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import SPLITS, Split
from sketchyscene.datasets import authors, coco, shards
from sketchyscene.datasets.archives import is_archive, pack_folder, require_archiver
from sketchyscene.datasets.parts import MANIFEST, VERSION, Format, Layout, Manifest, Shard, check_count, shards_of
from sketchyscene.datasets.read import list_dataset
from sketchyscene.datasets.sample import Dataset, Sample
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.records import parse_record
from sketchyscene.jobs.workers import parallel_map, usable_cores

CREDITS = "CREDITS.txt"

_LAYOUTS: dict[str, Layout] = {"sketchyscene": authors.LAYOUT, "coco": coco.LAYOUT, "webdataset": shards.LAYOUT}
_RECEIPTS = ".receipts"
_SCENES_PER_WORKER = 60
"""A process takes about as long to start as this many scenes take."""

Progress = Callable[[Iterable[None], int], Iterable[None]]
"""Passes the finished shards through, given how many there will be."""


def write_dataset(
    dataset: Dataset,
    out: str | PathLike[str],
    format: str = "sketchyscene",
    *,
    templates: bool = True,
    shard_size: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = lambda done, total: done,
) -> None:
    """Write scenes to a folder, or to a .zip, .tar, .tar.gz or .7z. They are numbered from 1 in each split.

    Repeating a call resumes it. It never replaces other files, nor another dataset.

    Args:
        format: "sketchyscene" (the authors' layout), "coco" or "webdataset".
        templates: Also save each scene's editable scene, where it has one.
        shard_size: Scenes in each WebDataset shard, or in each unit of work.
        cluster: A Dask scheduler's address. Its workers must see the same files.
    """
    out = Path(out)
    if format not in _LAYOUTS:
        raise InputError(f"there is no format {format!r}; choose {', '.join(_LAYOUTS)}")
    if shard_size is not None and shard_size < 1:
        raise InputError(f"a shard cannot have {shard_size} scenes")
    check_count(len(dataset))
    folder = _work_folder(out, format) if is_archive(out) else out
    indices: dict[Split, array[int]] = defaultdict(lambda: array("I"))
    for index, entry in enumerate(dataset.entries):
        indices[entry.split].append(index)
    for split in indices:
        dataset[indices[split][0]]  # a split that cannot be loaded at all should fail before anything is written
    manifest = Manifest(
        version=VERSION,
        format=cast(Format, format),
        complete=False,
        counts={split: len(indices[split]) for split in SPLITS if split in indices},
        shard_size=shard_size or _LAYOUTS[format].shard_size,
        templates=templates,
        origin=json.loads(json.dumps(dataset.origin)),
    )
    if _begin(folder, manifest):
        waiting = [shard for shard in shards_of(manifest) if not _receipt(folder, shard).exists()]
        job = partial(_Job, folder.absolute(), format, templates)
        jobs = (job(shard, dataset.subset([indices[shard.split][n - 1] for n in shard.numbers])) for shard in waiting)
        worth_starting = sum(len(shard.numbers) for shard in waiting) // _SCENES_PER_WORKER
        workers = workers or max(min(usable_cores(), worth_starting), 1)
        for _ in progress(parallel_map(_Job.run, jobs, workers=workers, cluster=cluster), len(waiting)):
            pass
        _finish(folder, manifest)
    shutil.rmtree(folder / _RECEIPTS, ignore_errors=True)
    if folder != out:
        packed = folder / f".{out.name}"  # in the folder, so that a killed attempt is removed with it
        pack_folder(folder, packed)
        packed.replace(out)
        shutil.rmtree(folder)


def _work_folder(archive: Path, format: str) -> Path:
    if format == "webdataset":
        raise InputError("WebDataset shards are archives already; give a folder for them")
    if archive.exists():
        raise InputError(f"{archive}: exists already; remove it, or choose another name")
    require_archiver(archive)
    return archive.with_name(f".{archive.name}.unpacked")


def _begin(folder: Path, manifest: Manifest) -> bool:
    """Make sure that the folder is free or holds an earlier run of this job. Gives whether there is work to do."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file, and the output must be a folder or a new archive")
    if not (folder / MANIFEST).exists():
        for pattern in (CREDITS, *_LAYOUTS[manifest.format].claims):
            if taken := next(folder.glob(pattern), None):
                raise InputError(f"{taken}: is in the way; choose an empty folder")
    else:
        earlier = parse_record(Manifest, (folder / MANIFEST).read_bytes(), str(folder / MANIFEST), version=VERSION)
        same_job = earlier.model_copy(update={"complete": False, "counts": manifest.counts}) == manifest
        if not (same_job and manifest.origin) or any(manifest.counts.get(s, 0) < n for s, n in earlier.counts.items()):
            raise InputError(f"{folder}: holds another dataset, or a larger one; remove it, or choose another folder")
        # What a killed run was in the middle of writing.
        for draft in list(folder.rglob(f".{'[0-9a-f]' * 12}.part*")):
            draft.unlink()
        if earlier.complete and earlier.counts == manifest.counts and not list_dataset(folder)[0].faults:
            return False
        if earlier.complete:
            shutil.rmtree(folder / _RECEIPTS, ignore_errors=True)
    _save(folder, manifest)
    return True


def _save(folder: Path, manifest: Manifest) -> None:
    write_bytes(folder / MANIFEST, manifest.model_dump_json(indent=1).encode())


def _receipt(folder: Path, shard: Shard) -> Path:
    """Written once a shard is whole. Its first line is the shard's credits, and the rest is for the layout."""
    return folder / _RECEIPTS / f"{shard.split}-{shard.numbers.start}-{shard.numbers.stop}"


@dataclass(frozen=True)
class _Job:
    folder: Path
    format: str
    templates: bool
    shard: Shard
    scenes: Dataset

    def run(self) -> None:
        credits: set[str] = set()

        def samples() -> Iterator[tuple[int, Sample]]:
            for number, sample in zip(self.shard.numbers, self.scenes, strict=True):
                sources = (notes.provenance for notes in sample.notes.values() if notes.provenance)
                credits.update(f"{source.source}: {source.licence}" for source in sources)
                yield number, sample if self.templates else replace(sample, template=None)

        lines = _LAYOUTS[self.format].write_shard(self.folder, self.shard, samples())
        write_bytes(_receipt(self.folder, self.shard), "\n".join([json.dumps(sorted(credits)), *lines]).encode())


@dataclass(frozen=True)
class _Lines:
    """The layout's lines in some receipts, read afresh each time that they are iterated."""

    receipts: list[Path]

    def __iter__(self) -> Iterator[str]:
        return (line for receipt in self.receipts for line in receipt.read_text().split("\n")[1:])


def _finish(folder: Path, manifest: Manifest) -> None:
    receipts: dict[Split, list[Path]] = defaultdict(list)
    credits: set[str] = set()
    for shard in shards_of(manifest):
        receipt = _receipt(folder, shard)
        if not receipt.exists():
            raise InputError(f"the workers wrote where this machine cannot see; {folder} must be shared with them")
        with receipt.open() as file:
            credits.update(json.loads(file.readline()))
        receipts[shard.split].append(receipt)
    _LAYOUTS[manifest.format].finish(
        folder, {split: _Lines(paths) for split, paths in receipts.items()}, sorted(credits)
    )
    if credits:
        heading = "The scenes are made of drawings from these sources. Their licences apply to the scenes too.\n"
        write_bytes(folder / CREDITS, "\n".join([heading, *sorted(credits), ""]).encode())
    _save(folder, manifest.model_copy(update={"complete": True}))
