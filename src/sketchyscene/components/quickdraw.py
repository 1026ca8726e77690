"""Rows of strokes in Quick, Draw!'s form, from a file or from Google's public bucket."""

from collections.abc import Iterator, Sequence
from functools import partial
from http.client import HTTPException
from typing import IO
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

import numpy as np

from sketchyscene.components.component import Source, category_named, split_of
from sketchyscene.components.pack import QUICK_DRAW, Lines, Packed
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Points
from sketchyscene.formats.strokes import parse_json, parse_strokes

QUICK_DRAW_URL = "https://storage.googleapis.com/quickdraw_dataset/full/simplified"
MAX_ROW_BYTES = 4 << 20
MAX_BAD_ROWS = 100
"""After this many, the rest of a file is given up."""

_TIMEOUT_SECONDS = 30
_SIDE = 255


def download(word: str, url: str, limit: int, errors: list[str]) -> Iterator[Packed]:
    """Reads only as far as it needs, since a word's file can be hundreds of megabytes."""
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{url}: is not a web address")
    address = f"{url.rstrip('/')}/{quote(word, safe='')}.ndjson"
    try:
        with urlopen(address, timeout=_TIMEOUT_SECONDS) as rows:
            yield from read_rows(rows, address, word, QUICK_DRAW, limit, errors)
    except HTTPError as error:
        hint = f"; Quick, Draw! has no word {word!r}" * (error.code == 404)
        raise InputError(f"{address}: answered {error.code}{hint}") from None
    except InputError:
        raise
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{address}: could not be downloaded ({error})") from None


def read_rows(
    rows: IO[bytes], where: str, word: str, source: Source, limit: int | None, errors: list[str]
) -> Iterator[Packed]:
    """Up to `limit` drawings. `word` is the category of rows that state none. Bad rows are added to `errors`."""
    taken = bad = 0
    for number, line in enumerate(iter(partial(rows.readline, MAX_ROW_BYTES + 1), b""), 1):
        if len(line) > MAX_ROW_BYTES:
            raise LimitError(f"{where}: line {number} is longer than {MAX_ROW_BYTES >> 20} MB")
        if not line.strip():
            continue
        try:
            row = parse_json(line)
            lines = _in_a_byte_square(parse_strokes(row))
            details = row if isinstance(row, dict) else {}
            name = category_named(details.get("word", word))
        except InputError as error:
            errors.append(f"{where}, line {number}: {error}")
            if (bad := bad + 1) >= MAX_BAD_ROWS:
                raise LimitError(f"{where}: has {bad} bad rows by line {number:,}, so the rest is not read") from None
            continue
        if details.get("recognized") is not False:
            drawing = Packed(name, source, "train", lines)
            yield drawing._replace(split=split_of(drawing.key.encode()))
            taken += 1
        if taken == limit:
            return
    if not taken + bad:
        raise InputError(f"{where}: has no drawings, or none that the game recognised")


def _in_a_byte_square(strokes: Sequence[Points]) -> Lines:
    """Simplified Quick, Draw! rows are like this already, and stay as they are."""
    if not (strokes := [stroke for stroke in strokes if len(stroke)]):
        raise InputError("the drawing is empty")
    points = np.concatenate(strokes)
    corner, extent = points.min(axis=0), np.ptp(points, axis=0).max()
    if corner.min() >= 0 and (_SIDE + 1) / 2 <= points.max() <= _SIDE:
        corner, extent = np.zeros(2), _SIDE
    return [((stroke - corner) * (_SIDE / (extent or 1))).round().astype(np.uint8) for stroke in strokes]
