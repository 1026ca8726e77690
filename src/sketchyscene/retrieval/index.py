"""Making an index, and keeping it in step with its folders."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from sketchyscene.core.errors import InputError, LimitError, SketchySceneError
from sketchyscene.formats.read import MAX_FILE_BYTES, SKETCH_SUFFIXES
from sketchyscene.jobs.inputs import RESULT_ENDINGS
from sketchyscene.jobs.workers import usable_cores
from sketchyscene.retrieval.choose import encoder_for, load_encoder, share_of_drawings
from sketchyscene.retrieval.encoder import Encoder
from sketchyscene.retrieval.store import Entry, Stamp, Store

MAX_FILES = 5_000_000
BATCH = 16
"""Files that are encoded and saved together: all that a kill can lose."""
_MOST_THREADS = 8
"""Each may hold a large picture."""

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
    """

    folder: Path
    encoder: str
    encoded: int = 0
    reused: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: dict[Path, str] = field(default_factory=dict)
    total: int = 0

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
    progress: Progress = lambda files, total: files,
) -> Update:
    """Make an index of files and folders, or bring it up to date. Only new and changed pictures are encoded.

    Pictures that are gone from the given folders leave the index. Those from other folders stay.

    Args:
        encoder: "photos", "drawings", a triplet network's file or a segmenter's ONNX file. By default the index's
            own, or for a new index "drawings" if the pictures are line drawings and otherwise "photos".
        force: Encode everything again. Changing to another kind of encoder needs this.
    """
    roots = [_located(Path(path)) for path in ([pictures] if isinstance(pictures, str | PathLike) else pictures)]
    store, skipped = Store(Path(out)), dict[Path, str]()
    store.check_writable()
    earlier = store.encoder()
    files = list(dict.fromkeys(file for root in roots for file in _files_in(root, skipped)))
    if len(files) > MAX_FILES:
        raise LimitError(f"{len(files):,} files is over the limit of {MAX_FILES:,}; split them between indexes")
    # An empty folder may be a drive that is not mounted, and must not empty the index.
    if not files:
        raise InputError(f"no pictures in {', '.join(map(str, roots))}")

    model = load_encoder(_chosen(encoder) or (earlier and (earlier.file or earlier.kind)) or encoder_for(files))
    if earlier and earlier.kind != model.record.kind and not force:
        raise InputError(f"{out}: was made with the {earlier.kind} encoder; add --force to encode everything again")
    listed = set(roots)
    files = [file for file in files if file.suffix.lower() in model.suffixes or file in listed]
    known = store.stamps() if earlier else {}
    if encoder is None and earlier and earlier.kind == "drawings":
        _refuse_photos([file for file in files if str(file) not in known], store.folder)
    if force or not (earlier and earlier.matches(model.record)):
        files = list(dict.fromkeys([*files, *(Path(path) for path in known if Path(path).is_file())]))
        known = {}
        store.reset(model.record)
    elif earlier != model.record:
        store.rename_encoder(model.record)

    update = Update(store.folder, model.record.kind, skipped=skipped)
    waiting = [file for file in files if not _is_unchanged(file, known.get(str(file)))]
    update.unchanged = len(files) - len(waiting)
    twins: set[str] = set()
    for _ in progress(_add(waiting, model, store, update, twins), len(waiting)):
        pass

    # Last, so that a file that moved could still take its old vector.
    folders = tuple(os.path.join(root, "") for root in roots)  # noqa: PTH118
    unseen = known.keys() - set(map(str, files))
    gone = [path for path in unseen if (path.startswith(folders) or path in twins) and _is_gone(path)]
    gone += [str(path) for path in skipped if str(path) in known]
    store.remove(gone)
    update.removed, update.total = len(gone), len(store)
    return update


def _chosen(encoder: AnyPath | None) -> str | Path | None:
    return encoder if encoder is None or isinstance(encoder, str) else Path(encoder)


def _refuse_photos(new: Sequence[Path], folder: Path) -> None:
    """The segmenter would find objects in a photo too, and all of them nonsense."""
    if share_of_drawings(new) < 0.5:
        raise InputError(
            f"{folder}: holds line drawings, and the new pictures look like photos; "
            "add `--encoder photos --force` to encode all as photos, or `--encoder drawings` to go on"
        )


def _located(path: Path) -> Path:
    """One spelling for each place. A link to a file keeps its own name."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _files_in(root: Path, skipped: dict[Path, str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        skipped[Path(error.filename)] = _reason(error)

    if not root.is_dir():
        yield root
        return
    for parent, subfolders, names in os.walk(root, onerror=note):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        folder = Path(parent)
        visible = (folder / name for name in sorted(names) if not name.startswith("."))
        drawn = (file for file in visible if not file.name.endswith(RESULT_ENDINGS))
        yield from (file for file in drawn if file.suffix.lower() in SKETCH_SUFFIXES)


def _stamp(file: Path) -> Stamp:
    status = file.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError("not a regular file")
    return Stamp(status.st_size, status.st_mtime_ns)


def _is_unchanged(file: Path, known: Stamp | None) -> bool:
    try:
        return known is not None and _stamp(file) == known
    except (OSError, InputError):
        return False


def _is_gone(path: str) -> bool:
    try:
        Path(path).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _reason(error: Exception) -> str:
    if isinstance(error, SketchySceneError):
        return str(error)
    if isinstance(error, OSError):
        return f"cannot be read ({error.strerror})"
    return f"unexpected {type(error).__name__}: {error}"


def _add(files: Sequence[Path], encoder: Encoder, store: Store, update: Update, twins: set[str]) -> Iterator[Path]:
    """Encode and save the files, yielding each when it is done. The next batch is read meanwhile."""

    def read(file: Path) -> _Read | None:
        try:
            stamp = _stamp(file)  # before reading, in case the file changes during it
            if stamp.size > MAX_FILE_BYTES:
                raise LimitError(f"over the limit of {MAX_FILE_BYTES // 10**6:,} MB")
            data = file.read_bytes()
        except (OSError, InputError) as error:
            update.skipped[file] = _reason(error)
            return None
        digest = hashlib.sha256(data).digest()[:16]
        if known := store.with_content(digest, encoder.record):
            return _Read(file, stamp, digest, known[1], known[0])
        try:
            return _Read(file, stamp, digest, encoder.prepare(data), None)
        except Exception as error:  # even if the fault is ours, the other files should not pay for it
            update.skipped[file] = _reason(error)
            return None

    pool = ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS))
    try:
        upcoming = pool.map(read, files[:BATCH])
        for start in range(0, len(files), BATCH):
            current, upcoming = upcoming, pool.map(read, files[start + BATCH : start + 2 * BATCH])
            batch = [file for file in current if file is not None]
            store.put(_encoded(batch, encoder), encoder.record)
            twins.update(str(file.twin) for file in batch if file.twin)
            update.reused += sum(file.twin is not None for file in batch)
            update.encoded += sum(file.twin is None for file in batch)
            yield from files[start : start + BATCH]
    finally:
        pool.shutdown(cancel_futures=True)


def _encoded(batch: Sequence[_Read], encoder: Encoder) -> list[Entry]:
    new = [file.content for file in batch if file.twin is None]
    ends = np.cumsum([len(content) for content in new])
    vectors = iter(np.split(encoder.encode(np.concatenate(new)), ends[:-1]) if new else ())
    return [Entry(file.path, file.stamp, file.digest, file.content if file.twin else next(vectors)) for file in batch]
