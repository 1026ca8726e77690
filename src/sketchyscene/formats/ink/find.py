"""From any picture of a drawing to its ink."""

import math

import cv2
import numpy as np
from PIL import Image

from sketchyscene.core.geometry import Mask, Pixels
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.ink.filters import border, brightest, resized, shrunk
from sketchyscene.formats.ink.marks import mark_strength
from sketchyscene.formats.ink.sheet import find_sheet
from sketchyscene.formats.pictures import on_paper

WORKING_PIXELS = 5_000_000
"""A larger picture with shades is examined at a half, a third and so on of its size."""
_OVERVIEW_SIDE = 480
_FAINTEST_TONE = 8


def find_ink(picture: Image.Image, size: tuple[int, int] | None = None) -> Sketch:
    """The marks of an upright picture, at `size` (width, height) if it was decoded smaller than that."""
    size = size or picture.size
    if picture.mode == "1":
        return Sketch(_ink_of_two_tones(np.asarray(picture).view(np.uint8) == 0))
    pixels = on_paper(picture)
    if picture.size == size and (dark := _darker_of_two_tones(pixels)) is not None:
        return Sketch(_ink_of_two_tones(dark))

    reduction = math.ceil(math.sqrt(picture.width * picture.height / WORKING_PIXELS))
    pixels = shrunk(pixels, max(picture.size) // reduction)
    overview = shrunk(pixels, _OVERVIEW_SIDE)
    flat = _is_flat(pixels)
    sheet = find_sheet(overview, flat)
    if _is_light_on_dark(overview, sheet.mask(overview.shape) if sheet else None):
        pixels = 255 - pixels
    strength = mark_strength(pixels, sheet.mask(pixels.shape) if sheet else None, flat)
    return Sketch(resized(strength, size[::-1]) > 127, page=sheet.page(*size) if sheet else None)


def _darker_of_two_tones(pixels: Pixels) -> Mask | None:
    """Where the darker tone is, if the picture has just two; nowhere, if it has one."""
    tones = Image.fromarray(pixels).getcolors(2)
    if tones is None:
        return None
    darker, lighter = (np.atleast_1d(pick((tone for _, tone in tones), key=np.sum)) for pick in (min, max))
    channel = np.abs(lighter - darker).argmax()
    if abs(lighter[channel] - darker[channel]) < _FAINTEST_TONE:
        return np.zeros(pixels.shape[:2], np.bool_)
    return np.asarray(np.atleast_3d(pixels)[..., channel] == darker[channel], np.bool_)


def _ink_of_two_tones(dark: Mask) -> Mask:
    """Dark is ink, even solid, unless it fills nearly all of the picture, or most of it and of its border."""
    share = np.count_nonzero(dark) / dark.size
    return ~dark if share > 0.85 or (share > 0.65 and border(dark).mean() > 0.5) else dark


def _is_flat(pixels: Pixels) -> bool:
    """Whether one exact colour fills much of the picture, as in a drawing made on a computer or a bleached scan."""
    step = max(max(pixels.shape) // 100, 1)
    sample = np.atleast_3d(pixels[::step, ::step]).astype(np.int32)
    colours = sample @ (256 ** np.arange(sample.shape[2]))
    return bool(np.unique(colours, return_counts=True)[1].max() > 0.3 * colours.size)


def _is_light_on_dark(overview: Pixels, sheet: Pixels | None) -> bool:
    """Whether thin things are lighter than what is round them, on a ground that is not itself white."""
    grey = overview if overview.ndim == 2 else cv2.cvtColor(overview, cv2.COLOR_RGB2GRAY)
    inside = np.ones(grey.shape, np.bool_) if sheet is None else sheet > 0
    if np.median(grey[inside]) > 215 or (
        sheet is None and np.median(border(brightest(overview))) > 250 > grey.mean() + 60
    ):
        return False
    standing_out = grey.astype(np.float32) - cv2.medianBlur(grey, 11)
    return bool((standing_out[inside] ** 3).sum() > 0)
