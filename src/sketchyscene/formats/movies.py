"""Looping animations as GIF, WebP, APNG and MP4."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import ExifTags, Image

from sketchyscene.core.errors import InputError, require
from sketchyscene.formats.atomic import replacing

MOVIE_SUFFIXES = (".gif", ".webp", ".png", ".apng", ".mp4")

_WEBP: dict[str, Any] = {"format": "WEBP", "quality": 85, "method": 0}
_APNG: dict[str, Any] = {"format": "PNG", "compress_level": 3}
_PALETTE_PIXELS = 60_000
_BAYER = np.array([[0, 2], [3, 1]], np.uint8)
"""Pillow matches colours in steps of 4 levels. This pattern spreads each step, which hides the bands in a sky."""


def check_movie_path(path: Path) -> None:
    """Refuse a format that cannot be written, before the frames are made."""
    if path.suffix.lower() not in MOVIE_SUFFIXES:
        raise InputError(f"{path}: cannot write an animation with that suffix; use {', '.join(MOVIE_SUFFIXES)}")
    if path.suffix.lower() == ".mp4":
        require("av", extra="video", purpose="Writing MP4")


def write_movie(path: Path, frames: Sequence[Image.Image], fps: float) -> None:
    """Write RGB frames of one size atomically, in the format that the suffix names. All but MP4 loop for ever.

    The first frame's `info["comment"]`, which credits the drawings in it, goes into the file.
    """
    check_movie_path(path)
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix == ".mp4":
            _write_mp4(draft, frames, fps)
        elif suffix == ".gif":
            _write_gif(draft, frames, fps)
        else:
            exif = Image.Exif()
            if credit := frames[0].info.get("comment"):
                exif[ExifTags.Base.Copyright] = credit
            options: dict[str, Any] = {
                "save_all": True,
                "duration": round(1000 / fps),
                "loop": 0,
                "exif": exif.tobytes() if credit else b"",
            }
            frames[0].save(draft, append_images=frames[1:], **options, **(_WEBP if suffix == ".webp" else _APNG))


def _write_gif(path: Path, frames: Sequence[Image.Image], fps: float) -> None:
    """One palette and a fixed pattern for all frames, so that what stands still does not shimmer."""
    width, height = frames[0].size
    sample = np.concatenate([np.asarray(frame).reshape(-1, 3) for frame in frames[:: len(frames) // 3 + 1]])
    sample = sample[np.random.default_rng(0).integers(len(sample), size=_PALETTE_PIXELS)]
    # Median cut serves wide gradients, and maximum coverage keeps small things such as a beak or a face true.
    halves = (
        Image.fromarray(sample[None]).quantize(127, way)
        for way in (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE)
    )
    palette = Image.new("P", (1, 1))
    palette.putpalette([value for half in halves for value in (half.getpalette() or ())[: 3 * 127]])
    pattern = np.tile(_BAYER[..., None], (height // 2 + 1, width // 2 + 1, 3))[:height, :width]
    indexed = [
        Image.fromarray(cv2.add(np.asarray(frame), pattern)).quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in frames
    ]
    duration = 10 * round(100 / fps)  # GIF counts in hundredths of a second
    indexed[0].save(
        path, save_all=True, append_images=indexed[1:], duration=duration, loop=0, comment=frames[0].info.get("comment")
    )


def _write_mp4(path: Path, frames: Sequence[Image.Image], fps: float) -> None:
    av = require("av", extra="video", purpose="Writing MP4")
    width, height = frames[0].size
    with av.open(str(path), "w", format="mp4", options={"movflags": "faststart"}) as movie:
        movie.metadata["comment"] = frames[0].info.get("comment", "")
        stream = movie.add_stream("libx264", Fraction(fps).limit_denominator(100), {"crf": "20", "preset": "veryfast"})
        # The colour format that every player reads needs even sides.
        stream.width, stream.height, stream.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
        for frame in frames:
            even = np.pad(np.asarray(frame), ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
            movie.mux(stream.encode(av.VideoFrame.from_ndarray(even, format="rgb24")))
        movie.mux(stream.encode())
