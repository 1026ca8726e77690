"""Search results as a list, as JSON lines, or as a page of thumbnails."""

import json
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from sketchyscene.core.errors import InputError, SketchySceneError
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.html import data_url, write_page
from sketchyscene.formats.read import MAX_FILE_BYTES, read_sketch
from sketchyscene.formats.records import read_limited
from sketchyscene.retrieval.store import Hit
from sketchyscene.retrieval.views import PHOTO_SUFFIXES, decode_picture

VERSION = 1
OUT_SUFFIXES = ".html", ".json", ".jsonl", ".txt"
_THUMBNAIL = 256

_STYLE = """
h2 { font-size: 1.1rem } h2, figcaption { overflow-wrap: anywhere }
.hits { display: grid; grid-template-columns: repeat(auto-fill, minmax(175px, 1fr)); gap: 0 1rem }
.hits img, .missing { display: grid; place-items: center; aspect-ratio: 4 / 3; object-fit: contain; background: #eee }
.query img { outline: 3px solid #2563eb; background: #fff } figcaption { margin-top: .3rem }
"""


class Result(NamedTuple):
    """One sketch, and what it found. `page` is None unless its file holds several."""

    query: Path
    hits: Sequence[Hit]
    page: int | None = None
    words: str = ""


def as_list(results: Iterable[Result]) -> Iterator[str]:
    for result in results:
        yield _title(result) + "\n"
        for rank, hit in enumerate(result.hits, 1):
            yield f"{rank:4}  {hit.score:6.3f}  {_label(str(hit.path), hit.page)}\n"


def as_json_lines(results: Iterable[Result]) -> Iterator[str]:
    for result in results:
        hits = [{"path": str(hit.path), "score": round(hit.score, 5), **_page_field(hit.page)} for hit in result.hits]
        line = {"version": VERSION, "query": str(result.query), **_page_field(result.page), "hits": hits}
        yield json.dumps(line) + "\n"


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in OUT_SUFFIXES:
        raise InputError(f"{path}: results are written as one of {', '.join(OUT_SUFFIXES)}")


def write_results(path: Path, results: Iterable[Result]) -> None:
    """In the form that the suffix names. An HTML page holds its own thumbnails."""
    check_suffix(path)
    if path.suffix.lower() == ".html":
        write_page(path, "Search results", "".join(_sections(results)), _STYLE)
    else:
        lines = as_list(results) if path.suffix.lower() == ".txt" else as_json_lines(results)
        write_bytes(path, "".join(lines).encode())


def _sections(results: Iterable[Result]) -> Iterator[str]:
    for result in results:
        yield f'<h2>{escape(_title(result))}</h2>\n<div class="hits">\n'
        yield f'<figure class="query">{_image_tag(result.query, result.page)}<figcaption>Sketch</figcaption></figure>\n'
        for rank, hit in enumerate(result.hits, 1):
            link = f'<a href="{escape(hit.path.as_uri())}">{escape(_label(hit.path.name, hit.page))}</a>'
            caption = f"{rank}. {link} <small>{hit.score:.3f}</small>"
            yield f"<figure>{_image_tag(hit.path, hit.page)}<figcaption>{caption}</figcaption></figure>\n"
        yield "</div>\n"


def _page_field(page: int | None) -> dict[str, int]:
    return {} if page is None else {"page": page}


def _title(result: Result) -> str:
    return _label(str(result.query), result.page) + (f' + "{_label(result.words, None)}"' if result.words else "")


def _label(text: str, page: int | None) -> str:
    """Control codes and bytes that are no text, both of which a file's name may hold, are shown as escapes."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    return shown if page is None else f"{shown} (page {page})"


def _image_tag(path: Path, page: int | None) -> str:
    if (jpeg := thumbnail(path, page)) is None:
        return '<div class="missing">Moved or unreadable</div>'
    source = data_url(jpeg, "image/jpeg")
    return f'<img alt="" src="{source}">'


def thumbnail(path: Path, page: int | None = None) -> bytes | None:
    """A small JPEG of a picture or drawing, or None if its file is gone or unreadable."""
    try:
        if page is None and path.suffix.lower() in PHOTO_SUFFIXES:
            picture = decode_picture(read_limited(path, MAX_FILE_BYTES), _THUMBNAIL)
        else:
            picture = Image.fromarray(~read_sketch(path, page).ink).convert("L")
    except (SketchySceneError, OSError):
        return None
    picture.thumbnail((_THUMBNAIL, _THUMBNAIL))
    buffer = BytesIO()
    picture.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
