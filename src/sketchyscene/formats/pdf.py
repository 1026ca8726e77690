"""PDF pages to pixels."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2
from PIL import Image

from sketchyscene.core.errors import InputError
from sketchyscene.formats.pictures import check_size

DPI = 150
_POINTS_PER_INCH = 72
_LONGEST_SIDE = 4000
"""Scanners often declare a point for each pixel, which at `DPI` would only enlarge the scan."""

_pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even across documents


@contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _pdfium_lock:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            locked = "password" in str(error)
            raise InputError("the PDF needs a password" if locked else "the PDF is damaged or cut short") from error


def count_pages(data: bytes) -> int:
    with _opened(data) as document:
        return len(document)


def rasterise_page(data: bytes, index: int) -> Image.Image:
    """One page on white, with its annotations, since tablets store pen strokes as such."""
    with _opened(data) as document, closing(document[index]) as page:
        width, height = page.get_size()
        scale = min(DPI / _POINTS_PER_INCH, _LONGEST_SIDE / max(width, height, 1))
        check_size(width * scale, height * scale)
        with closing(page.render(scale=scale)) as bitmap:
            picture: Image.Image = bitmap.to_pil().copy()
    return picture
