"""Composing one vignette: a few groups side by side, each a thing with its company, or a row of like things."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from sketchyscene.components.library import Library
from sketchyscene.core.categories import OTHERS
from sketchyscene.core.drawing import Drawing, Strokes
from sketchyscene.core.geometry import Box, Points
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.transform import Affine
from sketchyscene.rendering.place import place
from sketchyscene.synthesis.roughen import roughened, shaded
from sketchyscene.synthesis.traits import TURNABLE, traits_of
from sketchyscene.synthesis.vignettes.company import COMPANY, IN_ROWS, LADEN, LIE_FLAT, RIDDEN, SPRAWLING, Company
from sketchyscene.synthesis.vignettes.drawings import GENERATORS, drawing_of
from sketchyscene.synthesis.vignettes.places import OTHER_ROOMS, OUTDOORS, PLACES

_PAGE, _MARGIN = 700, 20
_USUAL_SIDE, _USUAL_SIZE = 170, 0.17
"""A thing of that size in `traits_of` has this longer side, before the vignette is fitted to the page."""
_PLACE_WEIGHTS = [0.3 if name in OTHER_ROOMS else 1 for name in PLACES]
_OPEN_TO_STRAYS = ("on", "held")
_TRIES = 8
_SMALLEST_HOST, _SMALL_SIDE = 45, 70


def vignette(library: Library, seed: int, index: int) -> Scene:
    """A scene of the library's train split, which depends only on these."""
    return _Hand(library, Random(f"vignette {seed} {index}")).scene()


class _Hand:
    """One person's way of drawing. Items lie on an endless sheet whose ground is at y = 0, until they are fitted."""

    def __init__(self, library: Library, random: Random) -> None:
        self.library, self.random = library, random
        self.rng = np.random.default_rng(random.getrandbits(64))
        self.known = {*library.categories_in("train"), *GENERATORS}
        self.contrast, self.roughness = random.uniform(0.35, 0.8), random.uniform(0.7, 1.8)
        self.opaque = random.choice((0, 0, 0.5, 1))
        self.stray = random.choice((0, 0.15, 0.3, 0.6))
        self.small = [name for name in library.categories_in("train") if _is_small(name)] or sorted(self.known)
        self.place = random.choices(list(PLACES), _PLACE_WEIGHTS)[0]

    def scene(self) -> Scene:
        random, items = self.random, list[Item]()
        cast = self._cast()
        for name in sorted(cast, key=lambda name: name in SPRAWLING):
            group = self._group(name, _extent(items).width if items else 0, alone=len(cast) == 1)
            items = self._joined(items, group, name) if items else group
        if len(cast) > 1 and OTHERS in self.known and random.random() < 0.12:
            items.insert(0, self._ground_line(_extent(items)))
        box = _extent(items)
        scale = (_PAGE - 2 * _MARGIN) / max(box.width, box.height)
        fitted = _moved(items, Affine().moved(-box.x0, -box.y0).scaled(scale).moved(_MARGIN, _MARGIN))
        pen = random.choice((2, 3, 3, 3, 4, 4, 5))
        inked = (replace(item, id=id, line_width=pen) for id, item in enumerate(fitted, 1))
        filled = random.choice((0, 0, 0, 0, 0.2))
        return Scene(
            _PAGE, _PAGE, tuple(shaded(item, self.rng) if random.random() < filled else item for item in inked)
        )

    def _cast(self) -> list[str]:
        random, expected = self.random, PLACES[self.place]
        usual = [name for name in expected if name in self.known and name != OTHERS]
        cast = [
            random.choices(usual, [expected[name] for name in usual])[0]
            if usual and random.random() >= self.stray
            else random.choice(self.library.categories_in("train"))
            for _ in range(random.choice((1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8)))
        ]
        if (hosts := [name for name in usual if name in LADEN]) and random.random() < 0.6:
            cast[0] = random.choices(hosts, [expected[name] for name in hosts])[0]
        if len(cast) > 2 and (ridden := RIDDEN & self.known) and random.random() < 0.15:
            cast[1] = random.choice(sorted(ridden))
        return sorted(dict.fromkeys(cast), key=lambda name: -traits_of(name).size)

    def _drawing(self, name: str, form: str | None) -> Drawing:
        return drawing_of(name, self.library, self.random, form)

    def _item(self, name: str, drawing: Drawing, side: float, shape: Affine = Affine()) -> Item:  # noqa: B008
        """With the middle of its foot at the origin."""
        random = self.random
        if isinstance(drawing, Strokes):
            drawing = roughened(drawing, self.rng, self.roughness, smooth=random.random() < 0.6)
        scale, stretch = side / max(drawing.width, drawing.height), random.lognormvariate(0, 0.12)
        tilt = random.uniform(-180, 180) if name in TURNABLE and random.random() < 0.35 else random.gauss(0, 3)
        mirror = 1 if name == "text" else random.choice((-1, 1))
        transform = Affine().scaled(mirror * scale * stretch, scale / stretch).rotated(tilt).then(shape)
        item = Item(id=1, category=name, drawing=drawing, transform=transform, opaque=random.random() < self.opaque)
        return _moved([item], Affine().moved(-item.box.centre[0], -item.box.y1))[0]

    def _group(self, name: str, page_width: float, alone: bool) -> list[Item]:
        random = self.random
        side = _USUAL_SIDE * (traits_of(name).size / _USUAL_SIZE) ** self.contrast * random.lognormvariate(0, 0.22)
        drawing = self._drawing(name, traits_of(name).form)
        if name in SPRAWLING and drawing.width > 1.3 * drawing.height and random.random() < 0.7:
            side = max(side, page_width * random.uniform(0.6, 1.2))
        elif name in IN_ROWS and random.random() < 0.4:
            return self._row(name, drawing, side)
        if alone or (name in LADEN and random.random() < 0.6):
            side *= 1.7
        return self._with_company(self._item(name, drawing, side))

    def _row(self, name: str, drawing: Drawing, side: float) -> list[Item]:
        random, row, x = self.random, list[Item](), 0.0
        count, spacing = random.choice((2, 2, 2, 3, 3, 4, 6)), random.choice((0.85, 1, 1.15, 1.5, 2))
        scatter, repeats = random.choice((0.03, 0.15, 0.5)), random.random() < 0.6
        for _ in range(count):
            drawing = drawing if repeats else self._drawing(name, traits_of(name).form)
            item = self._item(name, drawing, side * random.lognormvariate(0, 0.15) / count**0.2)
            x += item.box.width * spacing / 2
            row += self._with_company(_moved([item], Affine().moved(x, random.gauss(0, scatter) * side))[0])
            x += item.box.width * spacing / 2
        return sorted(row, key=lambda item: item.category != name)

    def _with_company(self, host: Item) -> list[Item]:
        random, guests = self.random, list[Item]()
        side = max(host.box.width, host.box.height)
        for company in COMPANY.get(host.category, ()) if side > _SMALLEST_HOST else ():
            names = [name for name in company.names if name in self.known]
            if not names or random.random() >= company.chance:
                continue
            spots, name = _spots(host, company), random.choice(names)
            for _ in range(random.randint(1, company.most)):
                if company.relation in _OPEN_TO_STRAYS and random.random() < self.stray / 2:
                    name = random.choice(self.small)
                guest = self._guest(name, company, host, side * random.uniform(*company.size))
                tries = (_moved([guest], self._towards(guest, host, company, spots)) for _ in range(_TRIES))
                best = min(tries, key=lambda tried: _crowding(tried, guests))
                if _crowding(best, guests) < (0.5 if company.relation == "in" else 0.2):
                    guests += self._with_company(best[0])
                name = name if random.random() < 0.4 else random.choice(names)
        return [host, *guests]

    def _guest(self, name: str, company: Company, host: Item, side: float) -> Item:
        random, shape = self.random, Affine()
        if company.relation == "on" and name in LIE_FLAT and random.random() < 0.4:
            shape = Affine(c=random.uniform(-0.5, 0.5)).scaled(1, random.uniform(0.55, 0.85))
        form = "seated" if company.relation == "astride" else "swimming" if host.category == "pond" else None
        if name == "mouse":
            form = "device" if company.relation == "beside" else None
        # A hand leaves out the details of what it draws small.
        drawings = (self._drawing(name, form) for _ in range(3 if side < _SMALL_SIDE else 1))
        return self._item(name, min(drawings, key=_intricacy), side, shape)

    def _towards(self, guest: Item, host: Item, company: Company, spots: Points) -> Affine:
        random, box, (width, height) = self.random, host.box, (guest.box.width, guest.box.height)
        x, y = spots[random.randrange(len(spots))]
        outwards = math.copysign(width, x - box.centre[0])
        match company.relation:
            case "on":
                y += min(height, box.height) * random.uniform(0, 0.25)
            case "in":
                y += height / 2
            case "atop":
                y += height * random.uniform(0, 0.4 if host.category == "people" else 0.08)
            case "astride":
                x, y = box.x0 + box.width * random.uniform(0.3, 0.7), box.y1 - box.height * random.uniform(0, 0.45)
            case "held":
                x, y = x + outwards * random.uniform(0, 0.45), y + height * random.uniform(0, 0.7)
            case "beside":
                x = (box.x1 if outwards > 0 else box.x0) + outwards * random.uniform(0.35, 0.9)
                y = box.y1 + box.height * random.uniform(-0.2, 0.1)
            case "below":
                spare = max(box.width - width, 0.4 * width) / 2
                x = box.centre[0] + random.uniform(-spare, spare)
                y = box.y1 + height * random.uniform(1, 3 if company.most > 1 else 1.3)
        return Affine().moved(x, y)

    def _joined(self, items: list[Item], group: list[Item], name: str) -> list[Item]:
        """The group, at the best of a few places: near the rest, and not much over it."""
        random, box, own, zone = self.random, _extent(items), _extent(group), traits_of(name).zone
        lifted = zone in ("sky", "air", "wall") or (zone == "backdrop" and random.random() < 0.7)
        depth, allowed = random.choice((0.05, 0.25, 0.5)), random.choice((0, 0, 0.1, 0.3))

        def somewhere() -> list[Item]:
            reach = 0.1 * box.width if own.width > 0.6 * box.width and name in SPRAWLING else box.width / 2 + own.width
            x = box.centre[0] - own.centre[0] + random.uniform(-reach, reach)
            y = random.gauss(0, depth) * box.height
            if lifted:
                y = box.y0 + box.height * random.uniform(-0.2, 0.3)
            elif name in SPRAWLING:
                y = box.y1 + own.height * random.uniform(0, 1.1)
            return _moved(group, Affine().moved(x, y))

        def fault(tried: list[Item]) -> float:
            whole = _extent(items + tried)
            return max(_crowding(tried, items) - allowed, 0) * 4 + max(whole.width, whole.height) / (3 * box.width)

        best = min((somewhere() for _ in range(_TRIES)), key=fault)
        return best + items if lifted or name in SPRAWLING else items + best

    def _ground_line(self, box: Box) -> Item:
        swell = box.height * (0.05 if self.place in OUTDOORS else 0.005)
        x = np.linspace(box.x0 - 30, box.x1 + 30, 30)
        y = (
            box.y1
            - box.height * self.random.uniform(0, 0.5)
            + swell * np.sin(x / box.width * self.random.uniform(2, 7))
        )
        drawing, corner = Strokes.framed([np.stack([x, y], axis=1)])
        return Item(id=1, category=OTHERS, drawing=drawing, transform=Affine().moved(*corner), opaque=False)


def _intricacy(drawing: Drawing) -> float:
    """The length of its lines, in longer sides."""
    if not isinstance(drawing, Strokes):
        return math.inf
    length = sum(float(np.hypot(*np.diff(line, axis=0).T).sum()) for line in drawing.lines)
    return length / max(drawing.width, drawing.height)


def _is_small(name: str) -> bool:
    return traits_of(name).size < _USUAL_SIZE * 0.7 and traits_of(name).zone == "ground"


def _spots(host: Item, company: Company) -> Points:
    """The points of the host at which a guest may be."""
    placed = place(replace(host, line_width=2))
    ink = placed.ink
    rows = np.arange(len(ink))[:, None] / len(ink)
    chosen = ink
    if company.relation in ("on", "in"):
        chosen = _widest_area(ink, placed.silhouette, upper=company.relation == "on")
    elif company.relation == "held":
        columns = np.flatnonzero((waist := ink & (rows > 0.25) & (rows < 0.65)).any(axis=0))
        chosen = waist & np.isin(np.arange(ink.shape[1]), [*columns[:2], *columns[-2:]])
    if company.relation == "atop" or not chosen.any():
        chosen = ink & (rows <= rows[ink.any(axis=1).argmax()] + 0.06)
    return np.asarray(np.argwhere(chosen)[:, ::-1] + placed.box[:2], np.float64)


def _widest_area(ink: np.ndarray, silhouette: np.ndarray, upper: bool) -> np.ndarray:
    """The middle of the largest area that the lines enclose, such as a table's top or a plate's well."""
    closed = cv2.dilate(ink.view(np.uint8), np.ones((5, 5), np.uint8))
    _, areas, stats, centres = cv2.connectedComponentsWithStats(
        np.pad(1 - closed, 1, constant_values=1), connectivity=4
    )
    sizes = stats[:, cv2.CC_STAT_AREA] * (1.3 - centres[:, 1] / len(ink) if upper else 1)
    sizes[:2] = 0  # the ink, and the paper round it
    area = areas[1:-1, 1:-1] == sizes.argmax() if sizes.max() > 0.03 * ink.size else silhouette
    depth = cv2.distanceTransform(np.pad(area.view(np.uint8), 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    middle: np.ndarray = depth > 0.35 * depth.max()
    return middle


def _moved(items: Sequence[Item], change: Affine) -> list[Item]:
    return [replace(item, transform=item.transform.then(change)) for item in items]


def _extent(items: Sequence[Item]) -> Box:
    x0, y0, x1, y1 = zip(*(item.box for item in items), strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def _crowding(group: Sequence[Item], others: Sequence[Item]) -> float:
    """The most that the group's box shares with another's, as a share of the smaller."""
    own, worst = _extent(group), 0.0
    for box in (other.box for other in others):
        smaller = min(own.width * own.height, box.width * box.height)
        worst = max(worst, own.overlap(box) / max(smaller, 1))
    return worst
