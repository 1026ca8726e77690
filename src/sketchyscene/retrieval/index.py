"""Making an index, and keeping it in step with its folders."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from sketchyscene.core.errors import InputError, LimitError, SketchySceneError, reason_of
from sketchyscene.jobs.workers import usable_cores
from sketchyscene.retrieval.choose import encoder_for, fitted_to, load_encoder, share_of_drawings
from sketchyscene.retrieval.encoder import Encoder
from sketchyscene.retrieval.files import (
    Stamp,
    content_of,
    files_in,
    is_gone,
    is_other_data,
    is_unchanged,
    located,
    reason_for,
)
from sketchyscene.retrieval.store import Entry, Store

MAX_FILES = 5_000_000
BATCH = 16
"""Files that are encoded and saved together: all that a kill can lose."""
_MOST_THREADS = 8
"""Each may hold a large picture."""
_DRAFT = ".rebuilding"
_PHOTOS_BELOW = 0.5

AnyPath: TypeAlias = str | PathLike[str]
Progress: TypeAlias = Callable[[Iterable[Path], int], Iterable[Path]]
"""Takes the files as they are finished, and their number, and passes them through."""


@dataclass
class Update:
    """What one run did. It stands for the index's folder wherever a path is wanted.

    Attributes:
        encoder: The kind that was used: "photos", "drawings" or "triplet".
        encoded: The number of files that were new or changed.
        reused: Files that were moved, copied or touched, and whose content was known.
        skipped: Each file or folder that could not be read, and why.
        total: The number of pictures in the index now.
        out_of_reach: Indexed files that could not be found, for whose sake the vectors are still an earlier model's.
    """

    folder: Path
    encoder: str
    encoded: int = 0
    reused: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: dict[Path, str] = field(default_factory=dict)
    total: int = 0
    out_of_reach: list[Path] = field(default_factory=list)

    def __fspath__(self) -> str:
        return str(self.folder)


class _Read(NamedTuple):
    """A file that is ready to encode; or, if it has a twin in the index, whose `content` is its vectors already."""

    path: Path
    stamp: Stamp
    digest: bytes
    content: np.ndarray
    twin: Path | None


def index(
    pictures: AnyPath | Sequence[AnyPath],
    out: AnyPath,
    *,
    encoder: AnyPath | None = None,
    force: bool = False,
    workers: int | None = None,
    progress: Progress = lambda files, total: files,
) -> Update:
    """Make an index of files and folders, or bring it up to date. Only new and changed pictures are encoded.

    Pictures that are gone from the given folders leave the index. Those from other folders stay.

    Args:
        encoder: "photos", "drawings", a triplet network's file or a segmenter's ONNX file. By default the index's
            own, or for a new index "drawings" if the pictures are line drawings and otherwise "photos".
        force: Encode everything again, and drop what cannot be found. Another kind of encoder needs this.
        workers: How many files to read at once; by default one for each core, up to 8.
    """
    given = [Path(path) for path in ([pictures] if isinstance(pictures, str | PathLike) else pictures)]
    roots, store, skipped = set(map(located, given)), Store(Path(out)), dict[Path, str]()
    store.check_writable()
    earlier = store.encoder()
    files = list(dict.fromkeys(file for root in sorted(roots) for file in files_in(root, skipped)))
    if len(files) > MAX_FILES:
        raise LimitError(f"{len(files):,} files is over the limit of {MAX_FILES:,}; split them between indexes")
    # An empty folder may be a drive that is not mounted, and must not empty the index.
    if not files:
        raise InputError(f"no pictures in {', '.join(map(str, given))}")

    chosen = Path(encoder) if isinstance(encoder, PathLike) else encoder
    model = load_encoder(chosen or (earlier.name if earlier else encoder_for(files)))
    if earlier and earlier.kind != model.record.kind and not force:
        raise InputError(f"{out}: was made with the {earlier.kind} encoder; add --force to encode everything again")
    files = [file for file in files if file.suffix.lower() in model.suffixes or file in roots]
    known = store.stamps() if earlier else {}
    if encoder is None and earlier and earlier.kind == "drawings":
        _refuse_photos([file for file in files if str(file) not in known], store.folder)

    run = _Run(roots, Update(store.folder, model.record.kind, skipped=skipped), workers, progress)
    try:
        if earlier is None:
            store.create(model.record)
            run.bring_up_to_date(store, model, files)
        elif earlier.matches(model.record) and not force:
            run.bring_up_to_date(store, model, files)
        elif force or not (away := run.out_of_reach(store, files)):
            run.rebuild(store, model, files)
        elif bridged := fitted_to(earlier, model):
            run.update.out_of_reach = away
            run.bring_up_to_date(store, bridged, files)
        else:
            raise InputError(
                f"{out}: its model has changed, and {len(away):,} of its files cannot be found to encode again, such "
                f"as {away[0]}; name the folder where they are now, or add --force to drop them"
            )
    except OSError as error:
        raise SketchySceneError(f"{out}: {reason_of(error)}; the same command will go on from here") from error
    run.update.total = len(store)
    return run.update


def _refuse_photos(new: Sequence[Path], folder: Path) -> None:
    """The segmenter would find objects in a photo too, and all of them nonsense."""
    if share_of_drawings(new) < _PHOTOS_BELOW:
        raise InputError(
            f"{folder}: holds line drawings, and the new pictures look like photos; "
            "add `--encoder photos --force` to encode all as photos, or `--encoder drawings` to go on"
        )


class _Run:
    """One call of `index`. `roots` are the files and folders that it names."""

    def __init__(self, roots: Collection[Path], update: Update, workers: int | None, progress: Progress) -> None:
        self.update, self._roots, self._progress = update, roots, progress
        self._folders = tuple(os.path.join(root, "") for root in roots)  # noqa: PTH118
        self._threads = workers or min(usable_cores(), _MOST_THREADS)

    def bring_up_to_date(self, store: Store, encoder: Encoder, files: Sequence[Path]) -> None:
        if store.encoder() != encoder.record:
            store.rename_encoder(encoder.record)
        known, twins = store.stamps(), set[str]()
        waiting = [file for file in files if not is_unchanged(file, known.get(str(file)))]
        self.update.unchanged = len(files) - len(waiting)
        for _ in self._progress(self._add(waiting, encoder, store, twins), len(waiting)):
            pass
        # Last, so that a file that moved could still take its old vector.
        unseen = known.keys() - set(map(str, files))
        gone = [path for path in unseen if self._is_deleted(path) or (path in twins and is_gone(path))]
        gone += [str(path) for path in self.update.skipped if str(path) in known]
        store.remove(gone)
        self.update.removed = len(gone)

    def out_of_reach(self, store: Store, files: Sequence[Path]) -> list[Path]:
        """The indexed files that a rebuild would lose: neither deleted from a named folder, nor moved into one."""
        missing = [path for path in store.stamps() if not os.path.isfile(path) and not self._is_deleted(path)]  # noqa: PTH113
        found = set()
        for file in files if missing else ():
            with suppress(OSError, InputError):
                found.add(content_of(file).digest)
        return [Path(path) for path in missing if store.digest_of(path) not in found]

    def rebuild(self, store: Store, encoder: Encoder, files: Sequence[Path]) -> None:
        """In a draft, which a second run takes up again. The index stays as it was until the draft is whole."""
        known, draft = store.stamps().keys(), Store(store.folder / _DRAFT)
        elsewhere = (Path(path) for path in known if os.path.isfile(path))  # noqa: PTH113
        files = list(dict.fromkeys([*files, *(file for file in elsewhere if file.suffix.lower() in encoder.suffixes)]))
        if not draft.is_whole_for(encoder.record):
            shutil.rmtree(draft.folder, ignore_errors=True)
            draft.create(encoder.record)
        self.bring_up_to_date(draft, encoder, files)
        draft.remove(draft.stamps().keys() - set(map(str, files)))
        self.update.removed = 0
        if len(draft):
            self.update.removed = len(known - draft.stamps().keys())
            store.adopt(draft)
        shutil.rmtree(draft.folder)

    def _is_deleted(self, path: str) -> bool:
        return path.startswith(self._folders) and is_gone(path)

    def _add(self, files: Sequence[Path], encoder: Encoder, store: Store, twins: set[str]) -> Iterator[Path]:
        """Encode and save the files, yielding each when it is done. The next batch is read meanwhile."""
        pool, read = ThreadPoolExecutor(self._threads), partial(self._read, encoder, store)
        try:
            upcoming = pool.map(read, files[:BATCH])
            for start in range(0, len(files), BATCH):
                current, upcoming = upcoming, pool.map(read, files[start + BATCH : start + 2 * BATCH])
                batch = [file for file in current if file is not None]
                store.put(_encoded(batch, encoder), encoder.record)
                twins.update(str(file.twin) for file in batch if file.twin)
                self.update.reused += sum(file.twin is not None for file in batch)
                self.update.encoded += sum(file.twin is None for file in batch)
                yield from files[start : start + BATCH]
        finally:
            pool.shutdown(cancel_futures=True)

    def _read(self, encoder: Encoder, store: Store, file: Path) -> _Read | None:
        try:
            stamp, digest, data = content_of(file)
        except (OSError, InputError) as error:
            self.update.skipped[file] = reason_for(error)
            return None
        if known := store.with_content(digest, encoder.record):
            return _Read(file, stamp, digest, known[1], known[0])
        try:
            return _Read(file, stamp, digest, encoder.prepare(data), None)
        except Exception as error:  # even if the fault is ours, the other files should not pay for it
            if file in self._roots or store.holds(file) or not is_other_data(file):
                self.update.skipped[file] = reason_for(error)
            return None


def _encoded(batch: Sequence[_Read], encoder: Encoder) -> list[Entry]:
    new = [file.content for file in batch if file.twin is None]
    ends = np.cumsum([len(content) for content in new])
    vectors = iter(np.split(encoder.encode(np.concatenate(new)), ends[:-1]) if new else ())
    return [Entry(file.path, file.stamp, file.digest, file.content if file.twin else next(vectors)) for file in batch]
