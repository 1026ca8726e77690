"""Bitmap files, in and out."""

import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BytesIO
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from sketchyscene.core.errors import InputError, LimitError, require
from sketchyscene.core.geometry import Indices, Pixels
from sketchyscene.core.scene import MAX_SIDE
from sketchyscene.formats.atomic import replacing, write_bytes

MAX_PIXELS = 150_000_000
PICTURE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".avif", ".heic", ".heif"}
)
WRITTEN_SUFFIXES = PICTURE_SUFFIXES - {".heic", ".heif"} | {".pdf"}
_OPAQUE_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".bmp"}
# Pillow knows many more, and hands some, such as EPS, to outside programs.
_DECODERS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")
_HEIF_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")
_SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    ".png": {"compress_level": 3},
    ".jpg": {"quality": 92},
    ".jpeg": {"quality": 92},
    ".webp": {"quality": 92},
}
_TO_OPENCV = {"L": None, "I;16": None, "RGB": cv2.COLOR_RGB2BGR, "RGBA": cv2.COLOR_RGBA2BGRA}

_warning_filters = threading.Lock()  # all threads share them


class NotAPictureError(InputError):
    """The data is in no bitmap format that is read here."""


def check_size(width: float, height: float) -> None:
    if not (width >= 1 and height >= 1):
        raise InputError("the picture has no width or no height")
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise LimitError(
            f"{width:,.0f} x {height:,.0f} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels "
            f"and {MAX_SIDE:,} a side; scale the picture down"
        )


@contextmanager
def decoding() -> Iterator[None]:
    """Turn Pillow's many complaints about a file into one clear error."""
    try:
        yield
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise NotAPictureError("not a picture, or a damaged one") from error
    except Image.DecompressionBombError as error:
        raise LimitError(f"over the limit of {MAX_PIXELS // 10**6} megapixels; scale the picture down") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, struct.error) as error:
        raise InputError(f"the picture is damaged or cut short ({error})") from error


def open_undecoded(data: bytes) -> Image.Image:
    """Read a picture's header alone."""
    decoders: tuple[str, ...] = _DECODERS
    if data[4:12] in _HEIF_BRANDS:
        require("pillow_heif", extra="heic", purpose="Reading HEIC").register_heif_opener()
        decoders += ("HEIF",)
    with decoding(), _without_size_warning():
        return Image.open(BytesIO(data), formats=decoders)


@contextmanager
def _without_size_warning() -> Iterator[None]:
    """Pillow warns from 89 megapixels, but `check_size` rules on that. Its setting is the program's, and is left be."""
    with _warning_filters, warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        yield


def decoded(picture: Image.Image, enough_pixels: int | None = None) -> tuple[Image.Image, tuple[int, int]]:
    """The upright picture, and its full size.

    With `enough_pixels`, a JPEG that is not yet loaded may be decoded at a fraction of its size that has that many.
    """
    width, height = picture.size
    check_size(width, height)
    with decoding():
        if enough_pixels:
            shrink = max((width * height / enough_pixels) ** 0.5, 1)
            picture.draft(None, (max(int(width / shrink), 1), max(int(height / shrink), 1)))
        with _without_size_warning() if width * height > (Image.MAX_IMAGE_PIXELS or MAX_PIXELS) else nullcontext():
            picture.load()
        orientation = picture.getexif().get(ExifTags.Base.Orientation, 1)
        if orientation != 1:
            picture = ImageOps.exif_transpose(picture)
    if (picture.width > picture.height) != (width > height):
        width, height = height, width
    return picture, (width, height)


def open_picture(source: Path | bytes, enough_pixels: int | None = None) -> Image.Image:
    """A bitmap file's first frame, upright. See `decoded` for `enough_pixels`."""
    return decoded(open_undecoded(source if isinstance(source, bytes) else source.read_bytes()), enough_pixels)[0]


def read_label_picture(path: Path) -> Indices:
    """The numbers in a grey or palette picture."""
    try:
        labels = np.array(open_picture(path))
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    if labels.ndim != 2 or labels.dtype.kind == "f":
        raise InputError(f"{path}: labels must be whole numbers in a grey or palette picture, not colours")
    return labels.view(np.uint8).clip(0, 1) if labels.dtype == np.bool_ else labels


def eight_bits(values: np.ndarray) -> Pixels:
    """Stretched to 0..255, since such data fills anything from 0..1 to 0..65535 and only contrast matters."""
    if values.dtype == np.uint8:
        return values
    values = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    values -= min(values.min(), 0)
    values *= 255 / (values.max() or 1)
    return values.round(out=values).astype(np.uint8)


def on_paper(picture: Image.Image) -> Pixels:
    """Any mode as opaque 8-bit grey or RGB. What is transparent becomes white, or black behind a white pen."""
    if picture.mode in ("I", "F") or picture.mode.startswith("I;16"):
        return eight_bits(np.asarray(picture))
    opaque_mode = "L" if picture.mode in ("1", "L", "LA", "La") else "RGB"
    if not picture.has_transparency_data:
        return np.asarray(picture if picture.mode == opaque_mode else picture.convert(opaque_mode))
    picture = picture.convert(opaque_mode + "A")
    paper = Image.new(opaque_mode, picture.size, "black" if _has_white_pen(picture) else "white")
    paper.paste(picture, mask=picture)
    return np.asarray(paper)


def _has_white_pen(picture: Image.Image) -> bool:
    """Whether a mostly transparent picture would all but vanish on white."""
    step = max(round((picture.width * picture.height) ** 0.5 / 1000), 1)
    sample = np.asarray(picture)[::step, ::step]
    visible = sample[sample[..., -1] > 127, :-1]
    if not 0 < len(visible) < sample[..., -1].size / 2:
        return False
    return bool((visible.min(axis=1) < 215).mean() < 0.01)


def credited(picture: Image.Image, credit: str) -> Image.Image:
    """The picture with a credit, if there is one, as its comment. The writers here keep that."""
    if credit:
        picture.info["comment"] = credit
    return picture


def check_picture_path(path: Path, *, transparent: bool = False) -> None:
    """Refuse a format that cannot be written, before the picture is made."""
    suffix = path.suffix.lower()
    if suffix not in WRITTEN_SUFFIXES:
        raise InputError(f"{path}: cannot write a picture with that suffix; use .png, .jpg, .webp, .tif or .pdf")
    if transparent and suffix in _OPAQUE_SUFFIXES:
        raise InputError(f"{path}: that format has no transparency; use .png or .webp")


def write_picture(path: Path, picture: Image.Image | np.ndarray, credit: str = "") -> None:
    """Write atomically, in the format that the suffix names, with this credit or the picture's own."""
    image = credited(Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture, credit)
    check_picture_path(path, transparent=image.has_transparency_data)
    suffix = path.suffix.lower()
    if suffix == ".png" and image.mode in _TO_OPENCV and not image.info:
        # OpenCV writes no metadata, but is twice as fast: Pillow tries every filter on each row.
        pixels, order = np.asarray(picture), _TO_OPENCV[image.mode]
        write_bytes(path, cv2.imencode(".png", pixels if order is None else cv2.cvtColor(pixels, order))[1].tobytes())
        return
    with replacing(path) as draft:
        image.save(draft, **_SAVE_OPTIONS.get(suffix, {}), **_credit_options(image, suffix))


def _credit_options(image: Image.Image, suffix: str) -> dict[str, Any]:
    """Keeps the credit in `info["comment"]`, which Pillow does by itself only for JPEG and GIF."""
    credit = image.info.get("comment")
    if not isinstance(credit, str):
        return {}
    text, exif = PngImagePlugin.PngInfo(), Image.Exif()
    text.add_text("Comment", credit)
    exif[ExifTags.Base.Copyright] = credit
    return {"pnginfo": text} if suffix == ".png" else {"subject": credit} if suffix == ".pdf" else {"exif": exif}
