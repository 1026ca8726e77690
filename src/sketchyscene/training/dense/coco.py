"""COCO photographs in the three forms that the paper pre-trains on."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from pydantic import TypeAdapter

from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Pixels
from sketchyscene.datasets.coco_records import MAX_ANNOTATION_BYTES, Shape, mask_places, parse_coco
from sketchyscene.formats.pictures import open_picture
from sketchyscene.formats.records import read_limited
from sketchyscene.training.scenes import Scenes, shuffled
from sketchyscene.training.settings import Coco, CocoForm

_MOST_CLASSES = 255
_REGIONS = TypeAdapter(list[tuple[int, Shape]])
_CANNY_THRESHOLDS, _CANNY_BLUR = (50, 120), 1.2


@dataclass(frozen=True)
class Photo:
    """A picture with its objects, not yet read.

    Attributes:
        regions: JSON of each object's class and segmentation, largest first. As objects it would take far more memory.
    """

    path: Path
    regions: bytes
    form: CocoForm

    def fitted(self, size: int) -> tuple[Pixels, Pixels]:
        """The (channels, size, size) picture, in the top left corner of a white page, and its class map."""
        try:
            photo = np.asarray(open_picture(self.path).convert("RGB"))
            regions = self._class_map(*photo.shape[:2])
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None
        height, width = (max(round(side * size / max(regions.shape)), 1) for side in regions.shape)
        picture = np.asarray(cv2.resize(photo, (width, height), interpolation=cv2.INTER_AREA)).transpose(2, 0, 1)
        classes = np.asarray(cv2.resize(regions, (width, height), interpolation=cv2.INTER_NEAREST_EXACT))
        if self.form != "photos":
            colours = cv2.GaussianBlur(picture.transpose(1, 2, 0), (0, 0), _CANNY_BLUR)
            edges = cv2.dilate(cv2.Canny(colours, *_CANNY_THRESHOLDS), np.ones((2, 2), np.uint8))
            picture = 255 - edges[None]
            if self.form == "edge-masks":
                classes = classes * (edges > 0)
        margins = (0, size - height), (0, size - width)
        return np.pad(picture, ((0, 0), *margins), constant_values=255), np.pad(classes, margins)

    def _class_map(self, height: int, width: int) -> Pixels:
        by_column = np.zeros((width, height), np.uint8)
        for category, shape in _REGIONS.validate_json(self.regions):
            by_column.ravel()[mask_places(shape, height, width)] = category
        return np.ascontiguousarray(by_column.T)


def open_photos(coco: Coco, seed: int) -> Scenes[Photo]:
    text = read_limited(coco.annotations, MAX_ANNOTATION_BYTES)
    pictures, names = parse_coco(text, str(coco.annotations))
    classes = {id: number for number, id in enumerate(names, 1)}
    photos = []
    for picture, annotations in pictures:
        largest_first = sorted(annotations, key=lambda found: -(found.area or 0))
        if regions := [(classes[found.category_id], found.segmentation) for found in largest_first]:
            photos.append(Photo(coco.images / picture.file_name, _REGIONS.dump_json(regions), coco.form))
    if not photos or len(names) > _MOST_CLASSES:
        raise InputError(f"{coco.annotations}: must have some masks, and at most {_MOST_CLASSES} categories")
    if missing := next((photo.path for photo in photos if not photo.path.is_file()), None):
        raise InputError(f"{missing} is missing, though {coco.annotations.name} names it")
    digest = f"{coco.form} {hashlib.sha256(text).hexdigest()[:16]}"
    return Scenes(partial(shuffled, photos, seed), None, tuple(names.values()), digest, coco.annotations.name)
