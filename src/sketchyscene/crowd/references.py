"""Reference pictures: one stored form, no copies, and a split for each."""

from io import BytesIO
from random import Random

import numpy as np
from PIL import Image

from sketchyscene.core.scene import Split
from sketchyscene.formats.pictures import on_paper, open_picture

LONGEST_SIDE = 1500
_PAPER_COUNTS: dict[Split, int] = {"train": 5616, "val": 535, "test": 1113}
_LOOK_SIDE = 16
_SAME_LOOK = 0.15
"""Copies differ by less than this share of their own contrast."""
_LEAST_CONTRAST = 40.0


def reference_jpeg(data: bytes) -> bytes:
    """Any picture file as an upright JPEG of modest size. Its metadata, such as where it was taken, is left behind."""
    picture = Image.fromarray(on_paper(open_picture(data, enough_pixels=LONGEST_SIDE**2))).convert("RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    buffer = BytesIO()
    picture.save(buffer, "JPEG", quality=90)
    return buffer.getvalue()


class Seen:
    """Knows a picture again when it is resized, saved anew or mirrored. There is room for `capacity` pictures."""

    def __init__(self, capacity: int) -> None:
        self._looks = np.empty((capacity, 3 * _LOOK_SIDE**2), np.float32)
        self._squares = np.empty(capacity, np.float32)
        self._names: list[str] = []

    def original_of(self, jpeg: bytes, name: str) -> str | None:
        """The name of the earlier picture that this one copies. If there is none, this one is remembered."""
        small = open_picture(jpeg).resize((_LOOK_SIDE, _LOOK_SIDE), Image.Resampling.BICUBIC)
        look = np.asarray(small, np.float32) - 128
        count, square = len(self._names), np.square(look).sum()
        if count:
            both_ways = np.stack([look.ravel(), look[:, ::-1].ravel()], axis=1)
            distances = self._squares[:count] + square - 2 * (self._looks[:count] @ both_ways).max(axis=1)
            contrast = max(float(np.linalg.norm(look - look.mean(axis=(0, 1)))), _LEAST_CONTRAST)
            if distances.min() < (_SAME_LOOK * contrast) ** 2:
                return self._names[int(distances.argmin())]
        self._looks[count], self._squares[count] = look.ravel(), square
        self._names.append(name)
        return None


def assigned_splits(count: int, seed: int) -> list[Split]:
    """Shuffled, in the paper's proportions. From three pictures on, no split is empty."""
    splits: list[Split] = []
    for split in ("val", "test"):
        share = _PAPER_COUNTS[split] / sum(_PAPER_COUNTS.values())
        splits += [split] * max(round(count * share), count >= len(_PAPER_COUNTS))
    while len(splits) < count:
        splits.append("train")
    Random(seed).shuffle(splits)
    return splits
