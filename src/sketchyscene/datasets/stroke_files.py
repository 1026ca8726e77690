"""Free-hand scenes as FrISS and CBSC publish them: one JSON file of strokes for each."""

from functools import partial
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from sketchyscene.core.categories import canonical
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Split
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.datasets.archives import Member
from sketchyscene.datasets.sample import CategoryName, Entry, Sample
from sketchyscene.formats.records import Listed, parse_record
from sketchyscene.formats.strokes import MAX_STROKES, sketch_from_strokes, stroke_numbers

MARK = "object_divisions"
"""What tells such a file from other JSON."""


class _StrokeScene(BaseModel):
    scene_strokes: Listed[tuple[float, float, float]]
    object_divisions: Listed[Annotated[int, Field(ge=0, le=MAX_STROKES)]]
    gt_class_names: Listed[CategoryName] = Field(min_length=1)
    img_w: float | None = None
    img_h: float | None = None


def entry(member: Member, split: Split) -> Entry:
    return Entry(split, partial(_load, member, split))


def _load(member: Member, split: Split) -> Sample:
    scene = parse_record(_StrokeScene, member.read(), str(member))
    try:
        sketch = sketch_from_strokes(dict(scene))
    except InputError as error:
        raise type(error)(f"{member}: {error}") from None
    strokes = sketch.strokes or ()
    sizes = np.diff(scene.object_divisions)
    if len(sizes) != len(scene.gt_class_names) or sizes.min() < 0 or sizes.sum() != len(strokes):
        raise InputError(f"{member}: object_divisions does not share its {len(strokes)} strokes among its names")
    numbers = stroke_numbers(strokes, sketch.width, sketch.height)
    owners = np.concatenate([[0], np.arange(1, len(sizes) + 1).repeat(sizes)])
    namings = {id: Naming(canonical(name)) for id, name in enumerate(scene.gt_class_names, 1)}
    truth = Segmentation(Sketch(numbers > 0, strokes), owners[numbers], namings)
    return Sample(member.stem, split, truth)
