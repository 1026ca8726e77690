"""The area that an object covers, from lines that seldom close.

Separate strokes are first joined by the shortest links, which gives one outline. Each loose end then looks along it for
the bay that it nearly closes. A straight line shuts the bay if its area is large for the width of its mouth. That test
has no unit, so it treats a large drawing and a small one alike, and an outline without loose ends stays as it is.
"""

import math

import cv2
import numpy as np

from sketchyscene.apps.kinds import by_name, look_up, standard
from sketchyscene.apps.shapes.lines import Ends, contours, facing_pairs, filled, loose_ends, runs_of
from sketchyscene.core.geometry import Indices, Mask, Points
from sketchyscene.rendering.trace import enclosed

_LOOSE, _STRICT = 0.3, 4.0
_BAY_RATIOS = by_name(
    {
        # Often drawn without a base.
        _LOOSE: "@building bush cloud stone pond pool picnic_rug mushroom moon rainbow cup vase "
        "basket hat snowman pillow sofa bed face cactus",
        0.7: "tree @vehicle @boat @fruit @food",
        # The space between two legs or two rays is a bay too, and must stay open.
        _STRICT: "@person @animal @bird @furniture bench sun flower fence bicycle motorbike swing_set ladder "
        "@mark street_lamp bridge",
        math.inf: "grass rain",
    }
)
"""The least area of a bay that is shut, over the square of its mouth. A half circle has 0.39."""
_USUAL_BAY_RATIO = 1.5
_ONE_LOOSE_END = 1.0
"""Added to the ratio when the other side of the mouth is not a loose end."""
_CUT_SHORT = 0.45
"""Multiplies the ratio when both ends stop at something else, which probably hides the rest."""
_DOUBLING_BACK = 3.0
"""Adds to the ratio as the mouth turns back against the way that the line was going."""
_OFF_THE_PAGE = 0.1
_STRAIGHT = 0.93
"""The cosine within which two ends continue one line behind another object."""
_WIDEST_BLUNT_GAP = 0.15
_WIDEST_KERNEL = 41
_SHORTEST_TRUNK, _WIDEST_TRUNK = 0.12, 0.75
"""As shares of a tree's height, and of its crown's width."""

_FREE, _AT_AN_OBJECT, _AT_THE_RIM = 1, 2, 3
"""Where a line ends. 0 is no end."""
_STUB = 0.08
_MAX_PIECES = 48
_MAX_ENDS = 80
_SAMPLES = 320
_LONGEST_LINK = 0.4
"""Of the object's longer side. A solid thing may have half as much again."""


def silhouette(ink: Mask, category: str, pen: float, hiding: Mask | None = None, rim: Mask | None = None) -> Mask:
    """The ink and what it surrounds.

    Args:
        ink: One object's lines.
        pen: Their width.
        hiding: Where a line's end touches another object.
        rim: Where it touches the edge of the page.
    """
    ratio = look_up(_BAY_RATIOS, category, _USUAL_BAY_RATIO)
    rim = rim if is_solid(category) or standard(category) == "sun" else None
    area, cut_short = _shut(ink, ratio, pen, hiding, rim)
    if ratio < _STRICT and cut_short < 0.5 and _undrawn_share(ink, area) > (0.45 if ratio < 1 else 0.3):
        area, _ = _shut(ink, _STRICT, pen, None, rim)  # too much was guessed; these lines are not one outline
    if is_solid(category) and is_bare(ink, area):  # it must have an inside, so try harder
        area, _ = _shut(ink, _LOOSE, pen, hiding, rim)
    if is_solid(category) and is_bare(ink, area):
        area = _sealed(area, min(round(_WIDEST_BLUNT_GAP * min(ink.shape)), _WIDEST_KERNEL))
    return _with_trunk(area, pen) if standard(category) == "tree" else area


def _with_trunk(area: Mask, pen: float) -> Mask:
    """With the space between the two bare sides of a trunk. Roots splay, so their ends shut no bay."""
    runs = np.count_nonzero(np.diff(area, axis=1, prepend=False, append=False), axis=1) // 2
    left, right = area.argmax(axis=1), area.shape[1] - area[:, ::-1].argmax(axis=1)
    widths = np.count_nonzero(area, axis=1)
    is_open = (runs == 2) & (2 * widths < right - left) & (np.arange(len(area)) > widths.argmax())
    if not is_open.any():
        return area
    stretches = runs_of(is_open)
    top, foot = stretches[np.diff(stretches).argmax()]
    is_stout = np.median((right - left)[top:foot]) > _WIDEST_TRUNK * widths.max()
    has_inside = np.quantile(widths[top:foot], 0.25) > 3 * pen + 2  # more than two lines' worth
    if foot - top < _SHORTEST_TRUNK * np.count_nonzero(runs) or is_stout or has_inside:
        return area
    across, whole = np.arange(area.shape[1]), area.copy()
    whole[top:foot] = (across >= left[top:foot, None]) & (across < right[top:foot, None])
    return filled(contours(whole), area.shape)


def _sealed(area: Mask, gap: int) -> Mask:
    """With the spaces that open only by gaps up to this wide, but not the notches that are as narrow."""
    added = enclosed(area, gap) & ~area
    roomy = cv2.erode(added.view(np.uint8), np.ones((gap + 1, gap + 1), np.uint8)) > 0
    if not roomy.any():
        return area
    count, labels = cv2.connectedComponents(added.view(np.uint8), connectivity=4)
    return area | np.take(np.bincount(labels[roomy], minlength=count) > 0, np.asarray(labels, np.intp))


def _undrawn_share(ink: Mask, area: Mask) -> float:
    """How much of an area's outline is not ink."""
    outline = np.concatenate(contours(area))
    return 1 - float(ink[outline[:, 1], outline[:, 0]].mean())


def is_solid(category: str) -> bool:
    """Whether a thing is sure to have an inside, unlike a stick figure or a tuft of grass."""
    return look_up(_BAY_RATIOS, category, _USUAL_BAY_RATIO) < 1


def is_bare(ink: Mask, area: Mask) -> bool:
    """Whether a silhouette is little more than its lines."""
    return bool(np.count_nonzero(area) < 1.5 * np.count_nonzero(ink))


def _shut(ink: Mask, ratio: float, pen: float, hiding: Mask | None, rim: Mask | None) -> tuple[Mask, float]:
    """The area, and the share of the loose ends that stop at another object or at the edge of the page."""
    closed = _sealed(filled(contours(ink), ink.shape), min(round(1.5 * pen) + 1, _WIDEST_KERNEL))
    edges = contours(closed)
    ends, directions = loose_ends(edges, pen)
    if not len(ends) or ratio == math.inf:
        return closed, 0
    linked = closed.astype(np.uint8)
    if hiding is not None:
        hidden = np.flatnonzero(hiding[ends[:, 1], ends[:, 0]])[:_MAX_ENDS]
        for pair in facing_pairs(Ends(ends[hidden], directions[hidden]), max(ink.shape), _STRAIGHT):
            cv2.polylines(linked, [ends[hidden[list(pair)]]], False, 1)
    for start, stop in _links(edges, ends, _LONGEST_LINK * (1.5 if ratio < 1 else 1) * max(ink.shape)):
        cv2.line(linked, start, stop, 1)
    kinds = np.zeros(ink.shape, np.uint8)
    at = ends[:, 1], ends[:, 0]
    kinds[at] = _FREE if hiding is None else np.where(hiding[at], _AT_AN_OBJECT, _FREE)
    if rim is not None:
        kinds[at] = np.where(rim[at], _AT_THE_RIM, kinds[at])
    cut_short = float(np.mean(kinds[at] > _FREE))
    # A stub is more likely a stray piece of a neighbour than an outline that was cut.
    least = _STUB * max(map(len, edges))
    for x, y in (edge.T for edge in edges if len(edge) < least):
        kinds[y, x] = kinds[y, x] > 0
    headings = dict(zip(map(tuple, ends.tolist()), directions, strict=True))
    for edge in contours(linked.view(np.bool_)):
        cv2.polylines(linked, _mouths(edge, kinds, headings, ratio, rim), False, 1)
    area = filled(contours(linked.view(np.bool_)), ink.shape)
    # Links that enclosed nothing are one pixel wide.
    solid = cv2.morphologyEx(area.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
    return closed | solid, cut_short


def _links(edges: list[Indices], ends: Indices, longest: float) -> list[tuple[list[int], list[int]]]:
    """The shortest lines that join the pieces up: a minimum spanning forest, by Kruskal's method."""
    pieces = sorted(edges, key=len, reverse=True)[:_MAX_PIECES]
    if len(pieces) < 2:
        return []
    step = sum(map(len, pieces)) // _SAMPLES + 1
    is_end = np.zeros(np.concatenate(edges).max(axis=0) + 1, np.bool_)
    is_end[*ends[:_MAX_ENDS].T] = True
    samples = [piece[is_end[*piece.T] | (np.arange(len(piece)) % step == 0)] for piece in pieces]
    starts = np.cumsum([0, *map(len, samples)])
    x, y = np.concatenate(samples, dtype=np.float32).T
    distances = np.sqrt((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2)
    apart = np.minimum.reduceat(np.minimum.reduceat(distances, starts[:-1], axis=0), starts[:-1], axis=1)
    first, second = np.nonzero(np.triu(apart <= longest, 1))
    order = apart[first, second].argsort()
    group, links = list(range(len(pieces))), []
    for one, other in zip(first[order].tolist(), second[order].tolist(), strict=True):
        if group[one] != group[other]:
            group = [group[one] if its == group[other] else its for its in group]
            block = distances[starts[one] : starts[one + 1], starts[other] : starts[other + 1]]
            here, there = divmod(int(block.argmin()), block.shape[1])
            links.append((samples[one][here].tolist(), samples[other][there].tolist()))
    return links


def _mouths(
    edge: Indices, kinds: Indices, headings: dict[tuple[int, ...], Points], ratio: float, rim: Mask | None
) -> list[Indices]:
    """For each loose end on an outline, the line that shuts its best bay, if it has one."""
    kind = kinds[edge[:, 1], edge[:, 0]]
    if not kind.any():
        return []
    x, y = edge.T.astype(np.float64)
    # The shoelace sum up to each point gives the area between any stretch of the outline and its chord.
    swept = np.concatenate([[0], np.cumsum(x * np.roll(y, -1) - np.roll(x, -1) * y)])
    ends = np.flatnonzero(kind)
    ends = ends[:: len(ends) // _MAX_ENDS + 1, None]
    others = np.union1d(ends, np.arange(0, len(edge), len(edge) // _SAMPLES + 1))
    onward = swept[others] - swept[ends] + swept[-1] * (others < ends) + x[others] * y[ends] - x[ends] * y[others]
    # OpenCV goes round an object anticlockwise, so a bay has a positive area and the object a negative one.
    bay = np.maximum(onward, swept[-1] - onward) / 2
    dx, dy = x[others] - x[ends], y[others] - y[ends]
    mouth = dx**2 + dy**2
    heading = np.array([headings[tuple(point)] for point in edge[ends[:, 0]].tolist()])
    backwards = -(dx * heading[:, :1] + dy * heading[:, 1:]) / np.sqrt(mouth + 1)
    needed = np.array([min(ratio + _ONE_LOOSE_END, 2.5 * ratio), ratio, ratio * _CUT_SHORT, _OFF_THE_PAGE])
    pairs = np.minimum(kind[ends], kind[others])
    gain = bay - (needed[pairs] + _DOUBLING_BACK * (backwards - 0.35).clip(0) * (pairs < _AT_THE_RIM)) * mouth
    best = gain.argmax(axis=1)
    mouths, shut = [], list[tuple[int, int, float]]()
    for row in np.argsort(-gain.max(axis=1)).tolist():
        column = best[row]
        start, stop = int(ends[row, 0]), int(others[column])
        if onward[row, column] < swept[-1] / 2:
            start, stop = stop, start
        length = (stop - start) % len(edge)
        # A wider mouth further out must earn its length by what it adds to the bays that are shut already.
        within = [area for first, its_length, area in shut if (first - start) % len(edge) + its_length <= length]
        if gain[row, column] - max(within, default=0) > 1:
            shut.append((start, length, bay[row, column]))
            mouths.append(_mouth(edge[start], edge[stop], kinds, rim))
    return mouths


def _mouth(start: Indices, stop: Indices, kinds: Indices, rim: Mask | None) -> Indices:
    """A straight line, or the way round the corner of the page for a sun that is drawn in it."""
    if rim is not None and kinds[start[1], start[0]] == kinds[stop[1], stop[0]] == _AT_THE_RIM:
        for x, y in ((start[0], stop[1]), (stop[0], start[1])):
            if rim[y, x]:
                return np.array([start, (x, y), stop], np.int32)
    return np.array([start, stop], np.int32)
