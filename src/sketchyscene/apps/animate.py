"""A looping animation of a drawing. Each item is painted once and then bent, so its colours cannot flicker."""

import math
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sketchyscene.apps.editing.mending import mended
from sketchyscene.apps.moving.choreography import Rig, rigs
from sketchyscene.apps.moving.directing import direct
from sketchyscene.apps.moving.gaits import BENDS
from sketchyscene.apps.painting.colours import WHITE, Palette
from sketchyscene.apps.painting.sprites import INK, SHADOW, Look, Painter, lay, line_cover, shrunk
from sketchyscene.apps.painting.styles import Style
from sketchyscene.apps.shapes.boxes import BoxIndex, seen_through, shared_slices
from sketchyscene.apps.to_scene import Drawn, to_scene
from sketchyscene.apps.upright import upright
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Box, Mask, Pixels
from sketchyscene.core.scene import Item, Scene
from sketchyscene.formats.movies import write_movie
from sketchyscene.formats.pictures import credited

FRAMES = (2, 600)
FPS = (1, 50)
SIZES = (16, 2048)
MAX_PIXELS = 400_000_000
"""Of all the frames together."""

_MESH = 40
"""A bend is worked out at about this many points along a drawing's longer side, and is smooth between them."""
_REACH = 0.25
"""No bend of strength 1 moves a point by more than this share of its drawing's longer side."""


@dataclass(frozen=True)
class Animation:
    """RGB frames of one loop."""

    frames: tuple[Image.Image, ...]
    fps: float

    def save(self, path: str | PathLike[str]) -> None:
        """As .gif, .webp, .png or .apng, or as .mp4 with the `video` extra."""
        write_movie(Path(path), self.frames, self.fps)

    def __repr__(self) -> str:
        return f"<Animation {self.frames[0].width}x{self.frames[0].height}, {len(self.frames)} frames>"


@dataclass(frozen=True)
class _Sprite:
    """RGBA pixels, with the colour already multiplied by the alpha, that lie at `box` when at rest."""

    pixels: Pixels
    box: Box
    rig: Rig
    is_shadow: bool = False


def animate(
    source: Drawn,
    instructions: str = "",
    *,
    frames: int = 48,
    fps: float = 12.5,
    size: int = 1000,
    colour: bool = True,
    palette: Palette = "bright",
    style: Style = "soft",
    seed: int = 0,
) -> Animation:
    """Set the upright sheet moving. The last frame leads back into the first.

    Args:
        instructions: Such as "the chicken crosses the road". Those of `colorize` work too.
        size: A page whose longer side is more than this many pixels is scaled down to it.
        colour: False keeps the lines alone, on white.
    """
    check_timing(frames, fps, size)
    look = Look(palette, style, "auto" if colour else "white", seed)
    scene = shrunk(direct(upright(to_scene(source)), instructions), size)
    if frames * scene.width * scene.height > MAX_PIXELS:
        raise LimitError(f"the frames may have {MAX_PIXELS:,} pixels in all; ask for fewer, or for a smaller size")
    painter = Painter(scene, look)
    moves = rigs(painter.scene, painter.placed)
    painter = Painter(_mended_behind(painter.scene, moves), look)
    sprites = _sprites(painter, moves, colour)
    stage = np.asarray(cv2.cvtColor(painter.backdrop(), cv2.COLOR_RGB2RGBA), np.uint8)
    while sprites and sprites[0].rig.is_still:
        _draw(stage, sprites.pop(0), 0)
    pictures, credit = [], scene.credit
    for frame in range(frames):
        picture = stage.copy()
        for sprite in sprites:
            _draw(picture, sprite, frame / frames)
        pictures.append(credited(Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_RGBA2RGB)), credit))
    return Animation(tuple(pictures), fps)


def check_timing(frames: int, fps: float, size: int) -> None:
    for name, value, (least, most) in (("frames", frames, FRAMES), ("fps", fps, FPS), ("size", size, SIZES)):
        if not least <= value <= most:
            raise InputError(f"an animation's {name} must be from {least} to {most}, not {value}")


def _mended_behind(scene: Scene, moves: dict[int, Rig]) -> Scene:
    """With the lines carried on behind each item that leaves its place."""
    leaving = [key for key, rig in moves.items() if rig.stroll or rig.lap or rig.motion.keyframes]
    scene, index = mended(scene, set(leaving)), BoxIndex(leaving, lambda key: moves[key].box)
    for key in leaving:  # they hide one another too
        if any(other != key and moves[key].box.overlap(moves[other].box) for other in index.touching(moves[key].box)):
            scene = mended(scene, [key])
    return scene


def _sprites(painter: Painter, moves: dict[int, Rig], colour: bool) -> list[_Sprite]:
    page = Box(0, 0, painter.scene.width, painter.scene.height)
    # Lines that were drawn through a thing stay in sight for as long as neither moves.
    at_rest = np.zeros((page.height, page.width), np.bool_)
    sprites = []
    for item in painter.scene:
        rig, placed = moves[item.id], painter.placed[item.id]
        if (shadow := painter.shadow(item)) and rig.gait not in {"flap", "spin"}:
            sprites.append(
                _Sprite(
                    _premultiplied(np.full((*shadow[1].shape, 3), SHADOW, np.uint8), shadow[1]), shadow[0], rig, True
                )
            )
        ink = placed.ink
        if rig.is_still and placed.box.overlap(page):
            here, there = shared_slices(placed.box, page)
            if item.opaque:
                at_rest[there] &= ~placed.silhouette[here]
            ink = ink | (seen_through(at_rest, page, placed.box) & placed.silhouette)
            at_rest[there] |= placed.ink[here]
        sprites.append(_cut_out(painter, item, ink, rig, colour))
    return sprites


def _cut_out(painter: Painter, item: Item, ink: Mask, rig: Rig, colour: bool) -> _Sprite:
    box, area = painter.placed[item.id].box, painter.area(item)
    paint = painter.paint(item) if colour else np.full((*ink.shape, 3), WHITE, np.uint8)
    lines = line_cover(ink)
    paint[~area] = INK
    lay(paint, INK, lines)
    return _Sprite(_premultiplied(paint, np.maximum(area * np.uint8(255), lines)), box, rig)


def _premultiplied(colours: Pixels, alpha: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(np.dstack([colours, alpha]), cv2.COLOR_RGBA2mRGBA), np.uint8)


def _draw(picture: Pixels, sprite: _Sprite, time: float) -> None:
    page = Box(0, 0, picture.shape[1], picture.shape[0])
    pixels, box = (sprite.pixels, sprite.box) if sprite.rig.is_still else _bent(sprite, time, page)
    if box.overlap(page):
        here, there = shared_slices(box, page)
        over, under = pixels[here], picture[there]
        through = cv2.cvtColor(255 - cv2.extractChannel(over, 3), cv2.COLOR_GRAY2RGBA)
        cv2.add(cv2.multiply(under, through, scale=1 / 255), over, dst=under)


def _bent(sprite: _Sprite, time: float, page: Box) -> tuple[Pixels, Box]:
    """A sprite at one moment, and where it then lies."""
    rig, rest = sprite.rig, sprite.box
    pose, strength = rig.pose(time), 0 if sprite.is_shadow else rig.motion.strength
    margin = 2 + _REACH * strength * max(rig.box.width, rig.box.height) * (1 if rig.gait in {"flap", "hop"} else 0.5)
    xs, ys = zip(
        *(pose.point(x, y) for x in (rest.x0 - margin, rest.x1 + margin) for y in (rest.y0 - margin, rest.y1 + margin)),
        strict=True,
    )
    step = max(math.ceil(max(rig.box.width, rig.box.height) / _MESH), 2)
    box = Box(math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys)))
    if not box.overlap(page):
        return sprite.pixels, Box(0, 0, 0, 0)
    x0, y0 = max(box.x0, -step), max(box.y0, -step)
    columns, rows = (
        math.ceil((min(far, limit + step) - near) / step)
        for near, far, limit in ((x0, box.x1, page.x1), (y0, box.y1, page.y1))
    )
    # Go backwards, from each point of the frame to the point of the sprite that lands there.
    (a, c, e), (b, d, f) = np.linalg.inv(pose.matrix)[:2].tolist()
    across = x0 + step * (np.arange(columns, dtype=np.float32) + 0.5)
    down = y0 + step * (np.arange(rows, dtype=np.float32)[:, None] + 0.5)
    x, y = a * across + c * down + e, b * across + d * down + f
    if strength:
        u, v = (x - rig.box.x0) / rig.box.width, (y - rig.box.y0) / rig.box.height
        du, dv = BENDS[rig.gait].shift(u, v, rig.beat(time), rig.body)
        x, y = x - du * strength * rig.box.width, y - dv * strength * rig.box.height
    x, y = x - rest.x0 - 0.5, y - rest.y0 - 0.5
    pixels = sprite.pixels
    if rig.gait == "fall":
        pixels = np.roll(pixels, round(rig.beat(time) / (2 * math.pi) * rest.height), axis=0)
    from_x, from_y = (cv2.resize(mesh.astype(np.float32), (columns * step, rows * step)) for mesh in (x, y))
    bent = np.asarray(cv2.remap(pixels, from_x, from_y, cv2.INTER_LINEAR), np.uint8)
    return bent, Box(x0, y0, x0 + columns * step, y0 + rows * step)
