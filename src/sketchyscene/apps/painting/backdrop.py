"""What is painted where nothing is drawn: sky and ground, wall and floor, or the deep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sketchyscene.apps.kinds import FLAT, family, is_dust, standard
from sketchyscene.apps.painting.colours import Colour, Palette, in_palette, lightness, mixed, paint_of, shaded
from sketchyscene.apps.setting import Place, is_aloft, setting_of, standing
from sketchyscene.apps.shapes import terrain
from sketchyscene.apps.shapes.lines import contours, levelled
from sketchyscene.apps.shapes.silhouettes import is_bare
from sketchyscene.core.geometry import Points
from sketchyscene.core.scene import Item, Scene
from sketchyscene.rendering.place import Placed

DAY_SKY, NIGHT_SKY, SUNSET_SKY = "#8fd0f5", "#3f5199", "#f6a98a"
SURFACES = {
    "sky": DAY_SKY, "ground": "#9bd46e", "water": "water", "wall": "#d3ebe6", "floor": "#ecd3ae",
    "background": "#fdf3df",
}  # fmt: skip
"""The names that `Scene.colours` may hold, with their defaults."""

_GROUNDS = {"autumn": "#d3cc7a", "winter": "#eef5fb"}
_GLOW: Colour = (255, 252, 226)
_MOONLIGHT: Colour = (52, 70, 140)


@dataclass(frozen=True)
class Light:
    """What is done to every default colour."""

    palette: Palette
    is_night: bool

    def on(self, colour: Colour, *, foliage: bool = False, turn: float = 0.5, glows: bool = False) -> Colour:
        colour = in_palette(colour, self.palette, foliage=foliage, turn=turn)
        return mixed(colour, _MOONLIGHT, 0.26) if self.is_night and not glows else colour


def is_night(scene: Scene) -> bool:
    """A sky that has been given a colour decides. Otherwise the moon and stars do."""
    sky = scene.colours.get("sky")
    return lightness(paint_of(sky)) < 0.42 if sky else setting_of(scene).is_night


def place_of(scene: Scene) -> Place:
    """A scene that has been given a sky is outdoors, and one with walls indoors, whatever its objects are."""
    place = setting_of(scene).place
    outside, inside = ({*names} & scene.colours.keys() for names in (("sky", "ground"), ("wall", "floor")))
    return "outdoors" if outside and not inside else "indoors" if inside and not outside else place


def is_open_sea(item: Item, scene: Scene) -> bool:
    return standard(item.category) == "ocean" and item.box.width >= terrain.OPEN_SEA * scene.width


class Backdrop:
    """Paints the page of an upright scene as `picture`. `placed` has each item's pixels, by id."""

    def __init__(self, scene: Scene, placed: Mapping[int, Placed], light: Light) -> None:
        self.scene, self.placed, self.light = scene, dict(placed), light
        for item in scene:
            if item.opaque and is_open_sea(item, scene):  # a library's sea has no area between its waves
                self.placed[item.id] = terrain.sea(placed[item.id], scene.width, scene.height)
        self.picture = np.empty((scene.height, scene.width, 3), np.uint8)
        grounded = standing(scene)
        self.standing = [item for item in grounded if not item.unsure] or grounded
        self.place = place_of(scene)
        {"outdoors": self._land, "indoors": self._room, "underwater": self._deep, "nowhere": self._wash}[self.place]()

    def _colour(self, surface: str, default: str | None = None, *, glows: bool = False) -> Colour:
        if given := self.scene.colours.get(surface):
            return paint_of(given)
        return self.light.on(paint_of(default or SURFACES[surface]), glows=glows)

    def _below(self, edge: Points | float, first: Colour, last: Colour, until: float | None = None) -> None:
        """Paint all that is under an edge, from one colour there to another at the bottom or at `until`."""
        height, width, _ = self.picture.shape
        edge = np.broadcast_to(np.clip(edge, 0, height), (width,))
        top, solid = int(edge.min()), int(np.ceil(edge.max()))
        rows = np.arange(top, height)
        blend = ((rows - top) / max((until or height) - top, 1)).clip(0, 1)[:, None]
        colours = np.rint(np.add(first, blend * np.subtract(last, first))).astype(np.uint8)[:, None]
        cover = (rows[: solid - top, None] + 1 - edge).clip(0, 1).astype(np.float32)[..., None]
        self.picture[top:solid] = colours[: solid - top] * cover + self.picture[top:solid] * (1 - cover) + 0.5
        if solid < height:
            self.picture[solid:] = cv2.resize(
                colours[solid - top :], (width, height - solid), interpolation=cv2.INTER_NEAREST
            )

    def _wash(self) -> None:
        colour = self._colour("background")
        self._below(0, shaded(colour, 0.4), colour)

    def _deep(self) -> None:
        water = self._colour("water")
        self._below(0, shaded(water, 0.55), water)
        sand = self._colour("ground", "sand")
        self._below(self.scene.height * (0.95 - 0.04 * self._swell(1.7, 0.1)), sand, shaded(sand, -0.08))

    def _room(self) -> None:
        height = self.scene.height
        things = self.standing or [item for item in self.scene if family(item.category) not in {"fitting", "mark"}]
        level = min([0.78 * height, *(item.box.y1 - 0.3 * item.box.height for item in things)])
        line = self._drawn_horizon()
        level = max(level, 0.2 * height) if line is None else float(line.mean())
        edge = level if line is None else line
        wall, floor = self._colour("wall"), self._colour("floor")
        self._below(0, shaded(wall, 0.35), wall, level)
        self._below(edge - 0.025 * height, shaded(wall, 0.75), shaded(wall, 0.75))
        self._below(edge, floor, shaded(floor, 0.4))

    def _swell(self, waves: float, phase: float) -> Points:
        """A gentle rise and fall across the page, from 0 to 1."""
        across = np.linspace(0, 2 * np.pi * waves, self.scene.width) + 2 * np.pi * phase
        return (1.35 + np.sin(across) + 0.35 * np.sin(2.3 * across + 1)) / 2.7

    def _land(self) -> None:
        scene, height = self.scene, self.scene.height
        names = {standard(item.category) for item in scene if not item.unsure}
        usual = NIGHT_SKY if self.light.is_night else "#b4c6d6" if names & {"rain", "lightning"} else DAY_SKY
        sky = self._colour("sky", usual, glows=self.light.is_night)
        bare = "#eef5fb" if names & {"snowman", "snowflake"} else "sand" if names & {"cactus", "camel"} else None
        ground = self._colour("ground", _GROUNDS.get(self.light.palette, bare))
        seas = [item for item in scene if is_open_sea(item, scene)]
        shore = min((self._profile(sea, of_ink=False) for sea in seas), key=np.mean, default=None)
        level = self._horizon()
        if shore is None and not self.standing and any(family(name) == "boat" for name in names):
            boats = [item.box for item in scene if family(item.category) == "boat"]
            shore = min(box.y1 - 0.2 * box.height for box in boats) - 0.012 * height * self._swell(6, 0)
        self._below(0, sky, shaded(sky, 0.3 if self.light.is_night else 0.68), level if shore is None else shore.max())
        self._glow()
        if shore is None or any(item.box.y1 < shore.min() for item in self.standing):
            line = self._drawn_horizon()
            if line is None and "mountain" not in names:
                far = mixed(ground, shaded(sky, 0.3), 0.45)
                self._below(level - 0.065 * height * self._swell(1.1, 0.45), far, far)
            edge = level - 0.03 * height * self._swell(0.8, 0.05) if line is None else line
            self._below(edge, shaded(ground, 0.3), ground)
        if shore is not None:
            self._sea(shore, seas)

    def _sea(self, top: Points, seas: Sequence[Item]) -> None:
        water = self._colour("water", seas[0].colours.get("body") if seas else None)
        self._below(top, water, shaded(water, 0.35))
        bottom = max((self._profile(sea, of_ink=False, side=1) for sea in seas), key=np.mean, default=None)
        if bottom is not None and any(item.box.y1 > bottom.mean() for item in self.standing):
            sand = self._colour("ground", "sand")
            self._below(bottom, shaded(sand, 0.2), sand)

    def _profile(self, item: Item, *, of_ink: bool, side: int = 0) -> Points:
        placed = self.placed[item.id]
        points = np.concatenate(contours(placed.ink if of_ink else placed.silhouette))
        return terrain.profiles(points, placed.box.x0, self.scene.width)[side] + placed.box.y0

    def _horizon(self) -> float:
        """Above every foot, and below the things of the sky if there is room."""
        scene, height = self.scene, self.scene.height
        feet = [item.box.y1 - max(0.15 * item.box.height, 0.02 * height) for item in self.standing]
        feet += [item.box.y0 for item in scene if standard(item.category) in FLAT and not item.unsure]
        feet += [item.box.y1 - 0.03 * item.box.height for item in scene if standard(item.category) == "mountain"]
        lowest_aloft = max((item.box.y1 for item in scene if is_aloft(item, scene)), default=0)
        usual = max(0.7 * height, min(lowest_aloft + 0.1 * height, 0.93 * height))
        return max(min([*feet, usual]), 0.1 * height)

    def _drawn_horizon(self) -> Points | None:
        """A long bare line that hardly anything stands above."""
        for item in sorted(self.scene, key=lambda item: item.box.y0):
            placed, box = self.placed[item.id], item.box
            if box.width < 0.6 * self.scene.width or is_dust(item) or family(item.category) in {"sky", "furniture"}:
                continue
            if placed.ink.any() and is_bare(placed.ink, placed.silhouette):
                line = self._profile(item, of_ink=True) + 1
                # Where something hides the line, the highest ink in a column is another mark far below.
                smooth = levelled(line, cv2.MORPH_OPEN, self.scene.width // 5 + 1)
                line = np.where(line - smooth > 0.1 * self.scene.height, smooth, line)
                above = [other for other in self.standing if other.box.y1 < box.y0 - 0.03 * self.scene.height]
                if len(above) <= 0.2 * len(self.standing) and np.ptp(line) < 0.3 * box.width:
                    return line
        return None

    def _glow(self) -> None:
        """Warm the sky round the sun and the moon."""
        for item in self.scene:
            if standard(item.category) in {"sun", "moon"} and not item.unsure:
                (x, y), radius = item.box.centre, 0.55 * max(item.box.width, item.box.height)
                box = item.box.grown(round(2 * radius), self.scene.width, self.scene.height)
                rows, columns = np.ogrid[box.slices]
                glow = (
                    0.6 * np.exp(-(((rows - y) / radius) ** 2) / 1.6) * np.exp(-(((columns - x) / radius) ** 2) / 1.6)
                )
                window = self.picture[box.slices]
                window[:] = window + glow.astype(np.float32)[..., None] * (np.array(_GLOW, np.float32) - window) + 0.5
