"""Which region of an object is which part. Each rule gives (height, width) indices into its layout's `PARTS`."""

from collections.abc import Callable

import numpy as np

from sketchyscene.apps.painting.regions import Regions
from sketchyscene.apps.shapes.lines import runs_of
from sketchyscene.core.geometry import Indices, Mask

_EYE = 0.012
"""The largest share of an object that is taken for an eye."""
_LIMB = 1.7
"""The least slenderness of an arm."""


def _details(regions: Regions) -> Mask:
    return regions.inner & (regions.share < 0.2) & ~regions.only(regions.largest)


def _compact(regions: Regions, longest: float = 2.0) -> Mask:
    return np.asarray((regions.solidity > 0.5) & (regions.aspect > 1 / longest) & (regions.aspect < longest))


def _eyes(regions: Regions) -> Mask:
    return np.asarray(regions.inner & (regions.share < _EYE) & _compact(regions) & (regions.cy < 0.55))


def _plain(regions: Regions) -> Indices:
    return regions.painted((_details(regions), 1))


def _animal(regions: Regions) -> Indices:
    rest = regions.share < 0.5 * regions.share.max()
    return regions.painted((rest, 3), (_details(regions) & (regions.share < 0.12), 1), (_eyes(regions), 2))


def _bird(regions: Regions) -> Indices:
    small = regions.outer & (regions.share < 0.06)
    tips = small & ((regions.x0 < 0.06) | (regions.x1 > 0.94)) & (regions.cy < 0.55)
    beak = regions.best(tips, -regions.cy)
    wings = (regions.share > 0.03) & (regions.share < 0.6 * regions.share.max()) & (regions.inner | (regions.cy > 0.3))
    feet = small & (regions.y0 > 0.78)
    comb = small & (regions.y0 < 0.06)
    return regions.painted((wings, 1), (comb, 4), (regions.only(beak) | feet, 2), (_eyes(regions), 3))


def _person(regions: Regions) -> Indices:
    shirt, trousers, skin, hair, shoes, eyes = range(6)
    heads = regions.real & (regions.cy < 0.4) & (regions.y0 < 0.3) & (regions.y1 < 0.62) & (regions.aspect > 0.45)
    # Hair is a ragged crescent, and a face is round.
    score = np.sqrt(regions.share) * regions.solidity**2 * (1 - 3 * regions.y0)
    for region in np.flatnonzero(heads & (regions.share > 0.04)).tolist():
        score[region] *= 1 + min(regions.islands(region), 2)
    face = regions.best(heads, score)
    if face and regions.share[face] < 0.04:
        face = 0
    if (
        regions.share[regions.largest] > 0.6
        and regions.cy[regions.largest] < 0.4
        and _compact(regions)[regions.largest]
    ):
        face = regions.largest  # a stick figure
    neck = regions.y1[face] if face else 0.24
    waist = neck + 0.48 * (1 - neck)
    head = regions.cy < neck
    layers = [(regions.cy > waist, trousers), ((regions.y0 > 0.86) & (regions.share < 0.08), shoes), (head, skin)]
    if face:
        beside = np.abs(regions.cx - regions.cx[face]) < 0.8 * regions.width[face]
        features = regions.inside(face) & regions.inner
        layers += [(head & (regions.share > 0.03), shirt), (_arms(regions, neck, waist), skin), (head & beside, hair)]
        # If the hair was taken for the face, the true face is below it and still too high to be a shirt.
        layers += [(beside & ~head & (regions.cy < 0.27) & (regions.y1 < 0.38), skin)]
        long_hair = beside & ~head & (regions.y0 < regions.cy[face]) & (regions.share < 0.15)
        # A wide smile cuts the chin off from the face.
        chin = regions.within(regions.x0[face], regions.cy[face], regions.x1[face], neck + 0.3 * regions.height[face])
        layers += [(long_hair, hair), (chin, skin)]
        layers += [(features | regions.only(face), skin), (features & _eyes(regions), eyes)]
    parts = regions.painted(*layers)
    largest = regions.largest
    if largest != face and regions.height[largest] > 0.55:
        regions.cut(parts, largest, 0, waist, shirt)
        regions.cut(parts, largest, waist, 1, trousers)
        regions.cut(parts, largest, 0, neck * (not face), skin)
    return parts


def _arms(regions: Regions, neck: float, waist: float) -> Mask:
    """Hands, and slender regions to the side of the chest. A short sleeve is stubby, and lies at the shoulder."""
    hands = regions.outer & (regions.share < 0.03) & (np.abs(regions.cx - 0.5) > 0.3) & (regions.cy < 0.75)
    chest = regions.best(regions.real & (regions.cy > neck) & (regions.cy < waist), regions.share)
    if not chest:
        return np.asarray(hands)
    apart = np.maximum(regions.x0[chest] - regions.x1, regions.x0 - regions.x1[chest])
    at_shoulder = (apart < 0.05) & (np.abs(regions.y0 - regions.y0[chest]) < 0.04)
    aside = (regions.cx < regions.x0[chest]) | (regions.cx > regions.x1[chest])
    aside &= np.abs(regions.cx - regions.cx @ regions.share) > 0.2  # not the other half of a jacket
    limbs = regions.outer & aside & (regions.y0 < waist - 0.05) & (regions.y1 < 0.85) & (regions.share < 0.12)
    return np.asarray((hands & ~at_shoulder) | (limbs & (regions.slenderness() > _LIMB)))


def _waist(regions: Regions) -> float | None:
    """The level at which a wide top narrows to a stem, if it does."""
    rows = regions.rows
    widest = np.maximum.accumulate(rows)
    narrow = (rows < 0.5 * widest) & (widest > 0.6 * rows.max())
    narrow[round(0.97 * len(rows)) :] = False
    if not narrow.any():
        return None
    # The tiers of a fir narrow too, but the stem is the longest stretch that does.
    stretches = runs_of(narrow)
    start, stop = stretches[np.diff(stretches).argmax()]
    stem = rows[start:stop]
    return float(start + np.argmax(stem <= 1.35 * np.median(stem))) / len(rows)


def _tree(regions: Regions) -> Indices:
    fruit = regions.inner & _compact(regions, 1.4) & (regions.solidity > 0.68) & (regions.share > 0.004)
    fruit &= regions.share < 0.04
    waist = _waist(regions)
    if waist is None:  # a stout trunk shows only by the line above it
        stout = (regions.y0 > 0.3) & (regions.y1 > 0.9) & (regions.aspect < 0.7) & (regions.share > 0.1)
        return regions.painted((fruit, 2), (stout, 1))
    reaches_down = regions.y1 > waist + 0.4 * (1 - waist)
    trunk = (regions.share_below(waist) > 0.5) | (reaches_down & (regions.share < 0.4) & (regions.width < 0.55))
    trunk &= (regions.y0 > 0.1) | (regions.share < 0.6)  # not a crown and trunk in one outline
    parts = regions.painted((fruit, 2), (trunk, 1))
    for region in np.flatnonzero(reaches_down & ~trunk).tolist():
        regions.cut(parts, region, waist, 1, 1)
    return parts


def _flower(regions: Regions) -> Indices:
    rows = regions.rows
    widest = np.maximum.accumulate(rows)
    narrow = (rows < 0.3 * widest) & (widest > 0.45 * rows.max()) & (np.arange(len(rows)) > 0.2 * len(rows))
    neck = narrow.argmax() / len(rows) if narrow.any() else 1.0
    head = regions.real & (regions.cy < (0.65 if neck > 0.9 and len(rows) > 1.25 * regions.labels.shape[1] else neck))
    centre = 0
    if np.count_nonzero(head) > 3:
        x, y = (np.average(along[head], weights=regions.share[head]) for along in (regions.cx, regions.cy))
        away = np.hypot(regions.cx - x, regions.cy - y)
        centre = regions.best(head & (away < 0.15) & (regions.share > 0.01) & _compact(regions), -away)
    pot = ~head & (regions.share > 0.25) & (regions.y1 > 0.9) & (regions.solidity > 0.68)
    return regions.painted((~head, 2), (regions.only(centre), 1), (pot, 3))


def _house(regions: Regions) -> Indices:
    walls, roof, windows, door, trim = range(5)
    upper = regions.rows[: round(0.7 * len(regions.rows)) + 1]
    eaves = float(np.argmax(upper >= 0.94 * upper.max())) / len(regions.rows)
    above = regions.share_below(eaves + 0.03) < 0.45
    lid = regions.outer & (regions.y1 < 0.45) & (regions.y0 < 0.1) & (regions.width > 0.4)
    small = regions.real & (regions.share < 0.2) & (regions.width < 0.45) & ~regions.only(regions.largest)
    panes = small & regions.inner & _compact(regions, 3.2)
    tiles = small & (regions.cy < eaves + 0.06) & (regions.solidity < 0.88)
    if np.count_nonzero(tiles) > 6:
        above |= tiles
    if np.count_nonzero(small & above) > 6:
        panes &= ~above
    doors = small & ~above & (regions.y1 > 0.84) & (regions.aspect < 1.15) & (regions.height > 0.12)
    doors &= (regions.x0 > 0.08) & (regions.x1 < 0.92) & (regions.solidity > 0.55)
    entrance = regions.best(doors, regions.share * (1 - np.abs(regions.cx - 0.5)))
    parts = regions.painted(
        (small & regions.inner & (regions.solidity < 0.5), trim),
        (above | lid, roof),
        (panes, windows),
        (regions.inside(entrance), door),
    )
    largest = regions.largest
    if (
        eaves > 0.15
        and regions.y0[largest] < eaves / 3
        and regions.y1[largest] > 0.8
        and not regions.share[above].sum() > 0.1
    ):
        regions.cut(parts, largest, 0, eaves, roof)
        regions.cut(parts, largest, eaves, 1, walls)
    return parts


def _vehicle(regions: Regions) -> Indices:
    windows, wheels, hubs, lights = range(1, 5)
    height, width = regions.labels.shape
    rest = regions.real & ~regions.only(regions.largest)
    tyres, centres = np.zeros((2, len(regions)), np.bool_)
    low = rest & (regions.y1 > 0.8) & (regions.cy > 0.62) & (regions.width < 0.36) & (regions.aspect < 2.6)
    for tyre in np.flatnonzero(low & (regions.width > 0.05)).tolist():
        # The body's line often cuts a wheel in two, so take the whole square that stands on the lower piece.
        top = min(regions.y1[tyre] - 1.15 * regions.width[tyre] * width / height, regions.y0[tyre]) - 0.02
        tyres |= rest & regions.within(regions.x0[tyre] - 0.03, top, regions.x1[tyre] + 0.03, regions.y1[tyre] + 0.05)
        if regions.solidity[tyre] < 0.62:
            centres |= regions.inside(tyre, -0.005)
    high = rest & ~tyres & (regions.cy < 0.5) & (regions.y1 < 0.68) & (regions.solidity > 0.45)
    glass = high & regions.inner & (regions.share > 0.004) & (regions.share < 0.25)
    if regions.share[glass].sum() < 0.02:  # the whole cabin is drawn as glass
        glass = high & (regions.share < 0.35)
    lamps = rest & ~tyres & (regions.share < 0.02) & (np.abs(regions.cx - 0.5) > 0.38) & _compact(regions)
    return regions.painted((lamps, lights), (glass, windows), (tyres, wheels), (centres, hubs))


def _boat(regions: Regions) -> Indices:
    hull = regions.best(regions.real & (regions.y1 > 0.75), regions.share * regions.width * regions.cy)
    return regions.painted((regions.cy < regions.y0[hull], 1), (_details(regions) & (regions.share < 0.05), 2))


def _sun(regions: Regions) -> Indices:
    disc = regions.best(regions.real, regions.share * regions.solidity**2)
    return regions.painted((~regions.inside(disc), 1))


def _mountain(regions: Regions) -> Indices:
    return regions.painted((regions.outer & (regions.y1 < 0.6) & (regions.share < 0.2) & (regions.aspect < 3), 1))


def _screen(regions: Regions) -> Indices:
    large = regions.real & (regions.share > 0.15) & (regions.solidity > 0.5)
    screen = regions.best(large, regions.share * (1 + regions.inner) * (1.2 - regions.cy))
    return regions.painted((regions.inside(screen), 1))


def _topped(regions: Regions) -> Indices:
    return regions.painted((regions.outer & (regions.cy < 0.3) & (regions.share < 0.4 * regions.share.max()), 1))


def _capped(regions: Regions) -> Indices:
    top = regions.best(regions.real & (regions.y0 < 0.3), regions.share)
    level = min(regions.y1[top], 0.6) if top else 0.0
    parts = regions.painted(
        ((regions.cy > level) & ~regions.only(top), 1), (_details(regions) & (regions.cy < level), 2)
    )
    if top and regions.y1[top] > 0.85:
        regions.cut(parts, top, _waist(regions) or 1.0, 1, 1)
    return parts


def _striped(regions: Regions) -> Indices:
    stripes = np.flatnonzero(regions.share > 0.02)
    across = len(stripes) > 1 and np.ptp(regions.cx[stripes]) > 1.5 * np.ptp(regions.y0[stripes])
    ordered = stripes[np.argsort((regions.cx if across else regions.y0)[stripes])]
    return regions.painted(*((regions.only(region), rank % 6) for rank, region in enumerate(ordered.tolist())))


_RULES: dict[str, Callable[[Regions], Indices]] = {
    "plain": _plain, "animal": _animal, "bird": _bird, "person": _person, "tree": _tree, "flower": _flower,
    "house": _house, "vehicle": _vehicle, "boat": _boat, "sun": _sun, "mountain": _mountain, "screen": _screen,
    "topped": _topped, "capped": _capped, "striped": _striped,
}  # fmt: skip


def part_map(ink: Mask, silhouette: Mask, layout: str) -> Indices:
    """The part at each pixel of an object whose masks have no margin."""
    return _RULES[layout](Regions(ink, silhouette))
