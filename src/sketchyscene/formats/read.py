"""Any source of drawings, as sketches. A file's content says what it is, never its name."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from PIL import Image

from sketchyscene.core.errors import InputError, LimitError, SketchySceneError
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats import pictures
from sketchyscene.formats.ink.find import WORKING_PIXELS, find_ink
from sketchyscene.formats.strokes import NoStrokesError, is_stroke3, parse_json, sketch_from_json, sketch_from_strokes

MAX_FILE_BYTES = 1_000_000_000
MAX_PAGES = 10_000
MAX_ROWS = 1_000_000
MAX_ARRAY_VALUES = 30_000_000
"""For rows in one JSON array, which is parsed whole."""

_LINE = re.compile(r"\S[^\r\n]*")
_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_JSON_SUFFIXES = frozenset({".ndjson", ".jsonl", ".json"})
PAGED_SUFFIXES = _JSON_SUFFIXES | {".pdf", ".tif", ".tiff"}
SKETCH_SUFFIXES = pictures.PICTURE_SUFFIXES | PAGED_SUFFIXES | {".svg", ".npy"}

Source: TypeAlias = (
    str | os.PathLike[str] | bytes | BinaryIO | Image.Image | np.ndarray | Sequence[Any] | Mapping[str, Any] | Sketch
)
"""A path, a file's bytes, an open file, a PIL image, an array of pixels, strokes, or a sketch."""

_Contents: TypeAlias = tuple[int, Callable[[int], Sketch]]
"""How many drawings there are, and how to read one."""


class Pages(Sequence[Sketch]):
    """The drawings of one source: its pages or rows, each read when it is asked for."""

    def __init__(self, source: Source) -> None:
        self._name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
        with _errors_about(self._name):
            self._count, self._read = _contents(source)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Sketch:  # type: ignore[override]
        index = range(self._count)[index]
        with _errors_about(self._name), _errors_about(f"page or row {index + 1}" * (self._count > 1)):
            return self._read(index)

    @property
    def is_other_data(self) -> bool:
        """It is sound JSON that holds no strokes, such as a result or settings that lie among drawings."""
        if Path(self._name).suffix.lower() not in _JSON_SUFFIXES:
            return False
        try:
            self._read(0)
        except InputError as error:
            return isinstance(error, NoStrokesError)
        return False

    def only(self, page: int | None = None) -> Sketch:
        """The one drawing, or the chosen one of several, counted from 1."""
        with _errors_about(self._name):
            if page is None and self._count > 1:
                raise InputError(f"holds {self._count:,} drawings; choose a page, from 1")
            if page is not None and not 1 <= page <= self._count:
                raise InputError(f"has no page {page}, only 1 to {self._count:,}")
        return self[(page or 1) - 1]


def read_sketches(source: Source) -> Pages:
    """Every page of a PDF or TIFF, every row of an ndjson file, or the one drawing of anything else."""
    return Pages(source)


def read_sketch(source: Source, page: int | None = None) -> Sketch:
    """The ink of one drawing. A source that holds several needs `page`, counted from 1."""
    return Pages(source).only(page)


@contextmanager
def _errors_about(name: str) -> Iterator[None]:
    try:
        yield
    except SketchySceneError as error:
        if not name:
            raise
        raise type(error)(f"{name}: {error}") from error.__cause__


def _contents(source: Source) -> _Contents:
    if isinstance(source, Sketch):
        return 1, lambda _: source
    if isinstance(source, str | os.PathLike):
        return _file_contents(_read_file(Path(source)))
    if isinstance(source, bytes | bytearray | memoryview):
        return _file_contents(bytes(source))
    if isinstance(source, Image.Image):
        return 1, lambda _: find_ink(*pictures.decoded(source))
    if isinstance(source, np.ndarray):
        return 1, lambda _: _from_array(source)
    if isinstance(source, Sequence | Mapping):
        return 1, lambda _: sketch_from_strokes(source)
    if hasattr(source, "read") and isinstance(data := source.read(MAX_FILE_BYTES + 1), bytes):
        return _file_contents(data)
    raise InputError(f"cannot read a {type(source).__name__}: give a path, bytes, a PIL image, an array or strokes")


def _read_file(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError("is a folder, not a file" if path.is_dir() else "no such file")
        _check_count(path.stat().st_size, MAX_FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})") from error


def _check_count(count: int, limit: int, unit: str) -> int:
    if count > limit:
        raise LimitError(f"{count:,} {unit} is over the limit of {limit:,}")
    return count


def _file_contents(data: bytes) -> _Contents:
    _check_count(len(data), MAX_FILE_BYTES, "bytes")
    if not data or data.isspace():
        raise InputError("the file is empty")
    with suppress(pictures.NotAPictureError):
        return _bitmap_contents(data)
    if data.startswith(b"\x93NUMPY"):
        return 1, lambda _: _from_array(_load_array(data))
    first = data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]  # past any byte-order mark and white space
    if first in (b"{", b"["):
        return _json_contents(data)
    if first == b"<":
        from sketchyscene.formats.svg import rasterise_svg

        return 1, lambda _: find_ink(rasterise_svg(data))
    if b"%PDF-" in data[:1024]:
        from sketchyscene.formats.pdf import count_pages, rasterise_page

        return _check_count(count_pages(data), MAX_PAGES, "pages"), lambda index: find_ink(rasterise_page(data, index))
    raise pictures.NotAPictureError("not a picture, PDF, SVG or strokes, or a damaged one")


def _bitmap_contents(data: bytes) -> _Contents:
    picture = pictures.open_undecoded(data)
    with pictures.decoding():
        # The later frames of other formats are animation, previews or depth maps.
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1

    def read(index: int) -> Sketch:
        page = pictures.open_undecoded(data)
        with pictures.decoding():
            page.seek(index)
        return find_ink(*pictures.decoded(page, WORKING_PIXELS // 2))

    return _check_count(count, MAX_PAGES, "pages"), read


def _json_contents(data: bytes) -> _Contents:
    text = data.decode(json.detect_encoding(data), errors="replace")  # only the numbers matter
    lines = (line[0] for line in _LINE.finditer(text))
    rows = list(islice(lines, 2))
    if len(rows) > 1 and _is_json(rows[0]):
        rows += islice(lines, MAX_ROWS)
        if len(rows) > MAX_ROWS:
            raise LimitError(f"over the limit of {MAX_ROWS:,} rows")
        return len(rows), lambda index: sketch_from_json(rows[index])
    if _ARRAY_OF_OBJECTS.match(text) and '"drawing"' in text:
        if text.count(",") > MAX_ARRAY_VALUES:
            raise LimitError(f"over the limit of {MAX_ARRAY_VALUES:,} values in one array; give each row a line")
        drawings = parse_json(text)
        return _check_count(len(drawings), MAX_ROWS, "rows"), lambda index: sketch_from_strokes(drawings[index])
    return 1, lambda _: sketch_from_json(text)


def _is_json(text: str) -> bool:
    try:
        parse_json(text)
    except InputError:
        return False
    return True


def _load_array(data: bytes) -> np.ndarray:
    try:
        array: np.ndarray = np.load(BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"not a plain array of numbers ({error})") from error
    return array


def _from_array(array: np.ndarray) -> Sketch:
    is_table = array.ndim == 2 and array.dtype.kind in "iuf"
    if array.dtype == object or (is_table and is_stroke3(array)):
        return sketch_from_strokes(array)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.dtype.kind not in "biuf" or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise InputError(
            f"an array of {array.dtype} {array.shape} is no picture: give (height, width), with 3 or 4 channels last"
        )
    pictures.check_size(array.shape[1], array.shape[0])
    if array.dtype == np.uint8 and array.max() == 1:  # a mask, not a black picture
        array = array * 255
    return find_ink(Image.fromarray(pictures.eight_bits(array)))
