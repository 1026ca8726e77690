"""Which items of a scene a phrase means."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product

from sketchyscene.apps.kinds import FLAT, is_dust, standard
from sketchyscene.apps.language.english import (
    GROUPS,
    categories_called,
    counted,
    listed,
    plural,
    singular,
    singular_forms,
)
from sketchyscene.apps.language.phrases import SIZES, Reference, Relation, parse_phrase
from sketchyscene.apps.setting import is_aloft
from sketchyscene.apps.shapes.boxes import gap, third, union
from sketchyscene.apps.upright import upright
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Box
from sketchyscene.core.scene import Item, Scene

MAX_LISTED = 12
_RUNNER_UP_FROM = 0.15

_ANYTHING = {"object": False, "thing": False, "one": False, "item": False, "everything": True, "ones": True}
_UNCOUNTED = {"grass", "rain", "furniture", "food", "fruit", "water", "cattle", "writing", "text", "road", "river"}

_KEYS: dict[str, Callable[[Box], float]] = {
    "left": lambda box: box.centre[0],
    "right": lambda box: -box.centre[0],
    "top": lambda box: box.centre[1],
    "bottom": lambda box: -box.centre[1],
    "front": lambda box: -box.y1,
    "back": lambda box: box.y1,
    "big": lambda box: -math.sqrt(box.width * box.height),
    "small": lambda box: math.sqrt(box.width * box.height),
    "tall": lambda box: -box.height,
    "short": lambda box: box.height,
}


class SelectionError(InputError):
    """A phrase matches nothing, or more than it says. `candidates` has the ids that it might mean."""

    def __init__(self, message: str, candidates: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)


def select(scene: Scene, phrase: str) -> tuple[Item, ...]:
    """The items that a phrase such as "the cow on the left of the tree" means."""
    return tuple(scene.item(item.id) for item in Finder(upright(scene)).find(parse_phrase(phrase)))


def inventory(scene: Scene) -> str:
    """What is in a scene, as a sentence for an error message."""
    counts = Counter(item.category for item in scene if not is_dust(item))
    return f"The drawing has {listed([counted(*entry) for entry in counts.most_common()]) or 'no objects'}."


class Finder:
    """Resolves references in an upright scene. "It" and "them" mean the items whose ids are `last`."""

    def __init__(self, scene: Scene, last: Sequence[int] = ()) -> None:
        self.scene = scene
        self.last = last
        self.boxes = {item.id: item.box for item in scene}

    def find(self, references: Sequence[Reference], *, lenient: bool = False) -> list[Item]:
        """With `lenient`, a singular that fits several items gives them all."""
        return list({item.id: item for one in references for item in self._find(one, lenient)}.values())

    def _find(self, reference: Reference, lenient: bool) -> list[Item]:
        items, several = self._named(reference)
        excepted = {item.id for item in self.find(reference.excepted)}
        items = [item for item in items if item.id not in excepted]
        if reference.region:
            items = [item for item in items if is_aloft(item, self.scene) == (reference.region == "sky")]
        wanted = reference.count or (None if several or reference.every else 1)
        for relation in reference.relations:
            items = self._related(items, relation, wanted, ordered=bool(reference.orders or reference.rank))
        if reference.orders or reference.rank:
            items = self._ordered(items, reference, wanted)
        if len(items) < (wanted or 1):
            found = f"only {len(items)} of the objects" if items else "nothing"
            raise SelectionError(f'"{reference.text}" matches {found}. {inventory(self.scene)}')
        if wanted and len(items) > wanted and not lenient:
            choices = [f"#{item.id} {self._whereabouts(item)}" for item in items[:MAX_LISTED]]
            choices += ["others"] * (len(items) > MAX_LISTED)
            raise SelectionError(
                f'"{reference.text}" is ambiguous: it could be {listed(choices, "or")}. Say which, as in "the leftmost '
                f'{singular(items[0].category)}", "#{items[0].id}" or "all the {plural(singular(items[0].category))}". '
                + inventory(self.scene),
                [item.id for item in items],
            )
        return items

    def _named(self, reference: Reference) -> tuple[list[Item], bool]:
        """The items that the noun covers, and whether it speaks of several."""
        noun, everything = reference.noun, [item for item in self.scene if not is_dust(item)]
        if not noun:
            ids = self.last if reference.item_id is None else [reference.item_id]
            return [item for item in self.scene if item.id in ids], True
        if reference.item_id is not None:
            everything = [item for item in everything if item.id == reference.item_id]
        if noun in _ANYTHING or noun[:-1] in _ANYTHING:
            return everything, _ANYTHING.get(noun, True)
        # The user can see the drawing, so a name that the model nearly gave will do where it gave that name to none.
        for names_of, form in product((_own_name, _runners_up), (noun, *singular_forms(noun))):
            if categories := categories_called(form, {name for item in everything for name in names_of(item)}):
                # "The sheep" is the flock, and "the sheep on the left" is one of it.
                either = (noun in _UNCOUNTED or plural(noun) == noun) and not reference.orders
                either &= all(relation.kind != "near" for relation in reference.relations)
                several = form != noun or noun == "people" or either
                return [item for item in everything if categories & names_of(item)], several
        return [], False

    def _related(self, items: list[Item], relation: Relation, wanted: int | None, *, ordered: bool) -> list[Item]:
        groups = [self.find([anchor], lenient=True) for anchor in relation.anchors]
        anchors = [anchor for group in groups for anchor in group]
        # In "the tree behind the tree", either may be the anchor.
        items = [item for item in items if any(anchor is not item for anchor in anchors)]
        if not items:
            return []
        if relation.kind in {"near", "around"}:
            return self._nearest(items, anchors, None if ordered else wanted, relation.kind)
        whole = union([self.boxes[anchor.id] for anchor in anchors])
        as_one = relation.kind in {"among", "between"} or self._named(relation.anchors[0])[1]

        def fit(item: Item) -> int:
            box = self.boxes[item.id]
            each = max(_fit(relation.kind, box, self.boxes[a.id], a) for a in anchors if a is not item)
            return max(_fit(relation.kind, box, whole, anchors[0]), min(each, 1)) if as_one else each

        fits = [fit(item) for item in items]
        # Keep the best fits that are enough. An order, as in "the left tree behind it", needs some to choose from.
        tiers = (3, 2, 1) if wanted and not ordered else (2, 1)
        choices = [[item for item, fit in zip(items, fits, strict=True) if fit >= least] for least in tiers]
        return next((chosen for chosen in choices if len(chosen) >= (wanted or 1)), choices[-1])

    def _nearest(self, items: list[Item], anchors: list[Item], wanted: int | None, kind: str) -> list[Item]:
        def distance(item: Item) -> float:
            box = self.boxes[item.id]
            others = (self.boxes[anchor.id] for anchor in anchors if anchor is not item)
            # The centres break ties among things that touch the anchor.
            return min(gap(box, other) + 0.1 * math.dist(box.centre, other.centre) for other in others)

        side = max(self.scene.width, self.scene.height)
        items = [item for item in sorted(items, key=distance) if distance(item) < side / 2]
        if wanted or not items:
            return items[:wanted]
        reach = distance(items[0]) + side * (0.25 if kind == "around" else 0.1)
        return [item for item in items if distance(item) <= reach]

    def _ordered(self, items: list[Item], reference: Reference, wanted: int | None) -> list[Item]:
        orders = reference.orders or ("left",)
        sizes, sides = ([order for order in orders if (order in SIZES) == is_size] for is_size in (True, False))
        if sizes and sides:  # "the big tree on the left" is the biggest of those on the left
            on_that_side = self._leading(self._sorted(items, sides), sides)
            items = on_that_side if len(on_that_side) >= (wanted or 1) else items
        orders = tuple(sizes or sides)
        items = self._sorted(items, orders)
        if reference.rank:
            return items[reference.rank - 1 :][: wanted or 1]
        return items[:wanted] if wanted else self._leading(items, orders)

    def _key(self, item: Item, orders: Sequence[str], middle: float) -> float:
        box = self.boxes[item.id]
        return sum(abs(box.centre[0] - middle) if order == "middle" else _KEYS[order](box) for order in orders)

    def _sorted(self, items: list[Item], orders: Sequence[str]) -> list[Item]:
        middle = self.scene.width / 2
        if list(orders) == ["middle"] and len(items) > 2:
            # The middle one of a row has as many on each side, wherever the row is.
            row = sorted(items, key=lambda item: self.boxes[item.id].centre[0])
            places = {item.id: abs(place - (len(row) - 1) / 2) for place, item in enumerate(row)}
            return sorted(row, key=lambda item: (places[item.id], self._key(item, orders, middle)))
        return sorted(items, key=lambda item: self._key(item, orders, middle))

    def _leading(self, items: list[Item], orders: Sequence[str]) -> list[Item]:
        """Of sorted items, those on that side of the page; failing that, those before the widest gap."""
        width, height = self.scene.width, self.scene.height
        limits = {"left": width / 2, "right": -width / 2, "top": height / 2, "bottom": -height / 2, "middle": width / 6}
        keys = [self._key(item, orders, width / 2) for item in items]
        if all(order in limits for order in orders):
            inside = [item for item in items if all(self._key(item, [o], width / 2) < limits[o] for o in orders)]
            if inside:
                return inside
        return items[: max(range(1, len(items)), key=lambda end: keys[end] - keys[end - 1], default=1)]

    def _whereabouts(self, item: Item) -> str:
        x, y = self.boxes[item.id].centre
        across = ("left", "middle", "right")[third(x, self.scene.width)]
        down = ("top ", "", "bottom ")[third(y, self.scene.height)]
        return f"({singular(item.category)}, {down}{across})"


def _own_name(item: Item) -> set[str]:
    return {item.category}


def _runners_up(item: Item) -> set[str]:
    """Its other likely names, and the second choice if that only narrows the first, as chicken narrows bird."""
    narrower = GROUPS.get(item.category, ())
    return {
        name
        for rank, (name, score) in enumerate(item.alternatives)
        if score >= _RUNNER_UP_FROM or (rank == 0 and name in narrower)
    }


def _fit(kind: str, box: Box, anchor: Box, anchor_item: Item) -> int:
    """2 or 3 if a relation clearly holds, 1 if it holds loosely, and 0 if it does not."""
    x, y = box.centre
    in_line = anchor.x0 <= x <= anchor.x1
    roughly_in_line = abs(x - anchor.centre[0]) <= anchor.width + box.width / 2
    match kind.split():
        case ["left"]:
            return (x < anchor.centre[0]) + (x < anchor.x0)
        case ["right"]:
            return (x > anchor.centre[0]) + (x > anchor.x1)
        case [side, depth]:
            holds = _fit(side, box, anchor, anchor_item) and _fit(depth, box, anchor, anchor_item)
            return 2 + (gap(box, anchor) < anchor.width) if holds else 0
        case ["front"]:
            return (box.y1 > anchor.y1) * (1 + roughly_in_line + in_line)
        case ["behind"]:
            return (box.y1 < anchor.y1) * (1 + roughly_in_line + in_line)
        case ["above"]:
            return (y < anchor.centre[1]) * (1 + (in_line and y < anchor.y0))
        case ["below"]:
            return (y > anchor.centre[1]) * (1 + in_line)
        case ["on"]:
            top = anchor.height * (1 if standard(anchor_item.category) in FLAT else 0.7)
            rests = anchor.y0 - box.height / 3 <= box.y1 <= anchor.y0 + top
            return in_line * (2 if rests else box.overlap(anchor) > 0)
        case ["in"]:
            share = box.overlap(anchor) / (box.width * box.height)
            return (share > 0.3) + (share > 0.7)
        case _:  # among, between
            return in_line * (1 + (gap(box, anchor) < box.height))
