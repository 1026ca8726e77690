"""A scene as paint: its backdrop, and one cut-out for each item. Still pictures and animations are made of these."""

import zlib
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

import cv2
import numpy as np

from sketchyscene.apps.kinds import family, standard
from sketchyscene.apps.painting.backdrop import Backdrop, Light, is_night, is_open_sea, place_of
from sketchyscene.apps.painting.colours import Colour, Palette, paint_of, shaded
from sketchyscene.apps.painting.parts import part_map
from sketchyscene.apps.painting.schemes import scheme_of
from sketchyscene.apps.painting.styles import Style, textured
from sketchyscene.apps.setting import standing
from sketchyscene.apps.shapes.boxes import trimmed
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Box, Mask, Pixels
from sketchyscene.core.scene import Item, Scene
from sketchyscene.rendering.place import place

Background: TypeAlias = Literal["auto", "white", "none"]

INK: Colour = (34, 30, 42)
SHADOW: Colour = (20, 40, 50)
_SHADES = {"+": 0.45, "-": -0.1, "=": 0.0}
_LIT_AT_NIGHT = {"windows", "lights"}
_SHADOW_COVER = 0.16


@dataclass(frozen=True)
class Look:
    """The choices that `colorize` and `animate` share."""

    palette: Palette = "bright"
    style: Style = "soft"
    background: Background = "auto"
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in (("palette", Palette), ("style", Style), ("background", Background)):
            if getattr(self, name) not in get_args(kind):
                raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, not {getattr(self, name)!r}")
        if self.seed < 0:
            raise InputError(f"the seed must be 0 or more, not {self.seed}")


def shrunk(scene: Scene, longest: int) -> Scene:
    """An upright scene with no side longer than this."""
    factor = longest / max(scene.width, scene.height)
    if factor >= 1:
        return scene
    items = tuple(_shrunk_item(item, factor) for item in scene)
    return Scene(max(round(scene.width * factor), 1), max(round(scene.height * factor), 1), items, scene.colours)


def _shrunk_item(item: Item, factor: float) -> Item:
    motion = item.motion
    if motion:
        keys = tuple(key.model_copy(update={"dx": key.dx * factor, "dy": key.dy * factor}) for key in motion.keyframes)
        motion = motion.model_copy(update={"keyframes": keys})
    pen = item.line_width and item.line_width * factor
    return replace(item, transform=item.transform.scaled(factor), line_width=pen, motion=motion)


class Painter:
    """Paints an upright scene. `placed` has the pixels of the items that are on the page, by id."""

    def __init__(self, scene: Scene, look: Look) -> None:
        page = Box(0, 0, scene.width, scene.height)
        # Whole, so that parts are found rightly in an item that overhangs the page, unless it is mostly off it.
        shown = {item.id: item.box.overlap(page) / (item.box.width * item.box.height or 1) for item in scene}
        placed = {item.id: place(item, None if shown[item.id] > 0.1 else page[2:]) for item in scene}
        self.placed = {key: trimmed(pixels) for key, pixels in placed.items() if pixels.silhouette.any()}
        self.scene = scene.with_items(item for item in scene if item.id in self.placed)
        self.look = look
        self.light = Light(look.palette, is_night(scene))
        self.unit = max(scene.width, scene.height) / 1000
        self.has_backdrop = look.background == "auto"
        self.place = place_of(scene)
        has_shadows = self.has_backdrop and look.style != "flat" and self.place != "underwater"
        self.casting = {item.id for item in standing(self.scene) if has_shadows and not item.unsure}

    def backdrop(self) -> Pixels:
        """(height, width, 3)."""
        if not self.has_backdrop:
            return np.full((self.scene.height, self.scene.width, 3), 255, np.uint8)
        flat = Backdrop(self.scene, self.placed, self.light).picture
        return textured(flat, None, self.look.style, self.unit, np.random.default_rng(self.look.seed))

    def area(self, item: Item) -> Mask:
        """Where an item has paint. The open sea has none of its own, because the backdrop carries it on."""
        placed = self.placed[item.id]
        is_water = standard(item.category) == "ocean" and self.place == "underwater"
        in_backdrop = is_water or (is_open_sea(item, self.scene) and self.place == "outdoors")
        return placed.ink if self.has_backdrop and in_backdrop else placed.silhouette

    def paint(self, item: Item) -> Pixels:
        """(height, width, 3) over the item's whole box, without its lines."""
        placed = self.placed[item.id]
        scheme = scheme_of(item.category)
        colours = np.array(self.colours(item), np.uint8)
        if len(np.unique(colours, axis=0)) == 1:
            flat = np.tile(colours[0], (*placed.ink.shape, 1))
        else:
            flat = np.take(colours, part_map(placed.ink, placed.silhouette, scheme.layout), axis=0)
        solid = None if standard(item.category) == "road" else placed.silhouette
        return textured(flat, solid, self.look.style, self.unit, np.random.default_rng([self.look.seed, item.id]))

    def colours(self, item: Item) -> list[Colour]:
        """For each part. They depend on the item's id and not its place, so they survive edits."""
        scheme, name = scheme_of(item.category), standard(item.category)
        colours: list[Colour] = []
        for index, (part, choices) in enumerate(zip(scheme.parts, scheme.colours, strict=True)):
            draw = item.id + self.look.seed * (index + 1) + zlib.crc32(f"{name} {part}".encode())
            choice = choices[draw % len(choices)]
            given = item.colours.get(part) or (
                self.scene.colours.get("water") if family(name) == "water" and not index else None
            )
            if given:
                colours.append(paint_of(given))
            elif choice in _SHADES:
                colours.append(shaded(colours[0], _SHADES[choice]))
            elif self.light.is_night and part in _LIT_AT_NIGHT:
                colours.append(paint_of("light yellow"))
            else:
                foliage, glows = family(name) == "plant", name in {"moon", "star", "sun", "lightning", "campfire"}
                colours.append(self.light.on(paint_of(choice), foliage=foliage, turn=draw * 0.382 % 1, glows=glows))
        return colours

    def shadow(self, item: Item) -> tuple[Box, Pixels] | None:
        """The soft patch under an item that stands: its box, and its cover from 0 to 255."""
        box = self.placed[item.id].box
        if item.id not in self.casting or standard(item.category) in {"fence", "grass", "bridge"}:
            return None
        across = 0.42 if family(item.category) == "plant" else 0.6
        wide, tall = max(round(across * box.width), 2), max(round(0.09 * min(box.width, 1.2 * box.height)), 2)
        rows, columns = np.ogrid[-1 : 1 : 2j * tall, -1 : 1 : 2j * wide]
        cover = (255 * _SHADOW_COVER * (2.2 * (1 - rows**2 - columns**2)).clip(0, 1)).astype(np.uint8)
        x, y = round(box.centre[0]), box.y1 - tall // 2
        return Box(x - wide, y - tall, x + wide, y + tall), cover


def line_cover(ink: Mask) -> Pixels:
    """Ink as cover from 0 to 255: solid on every ink pixel, with the stair steps beside it softened."""
    solid = ink * np.uint8(255)
    # Only a pixel in the corner of a step has enough ink round it to outlast the subtraction.
    soft = (cv2.GaussianBlur(solid, (3, 3), 0).clip(48, 207) - 48) * np.float32(1.6)
    return np.where(ink, solid, soft.astype(np.uint8))


def lay(picture: Pixels, colours: Pixels | Colour, cover: Pixels) -> None:
    """Put colour over a picture in place, as far as `cover` says."""
    rows, columns = np.nonzero(cover)
    share = cover[rows, columns, None].astype(np.float32) / 255
    over = colours[rows, columns] if isinstance(colours, np.ndarray) else np.array(colours, np.float32)
    picture[rows, columns] = over * share + picture[rows, columns] * (1 - share) + 0.5
