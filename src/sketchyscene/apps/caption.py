"""Describing a scene in English. All that is said is read from the Scene, and unsure objects are never named."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sketchyscene.apps.kinds import CREATURES, FLAT, by_name, family, is_dust, look_up, standard
from sketchyscene.apps.language.english import counted, listed, plural, singular
from sketchyscene.apps.setting import STANDING, holders, is_aloft, setting_of
from sketchyscene.apps.shapes.boxes import gap, third, union
from sketchyscene.apps.to_scene import Drawn, to_scene
from sketchyscene.apps.upright import upright
from sketchyscene.core.categories import OTHERS, words
from sketchyscene.core.geometry import Box
from sketchyscene.core.scene import Item, Scene
from sketchyscene.rendering.place import place
from sketchyscene.rendering.render import render

ALT_LENGTH = 125
"""Screen readers suit alt text of about this many characters. Objects are left out to keep within it."""

_MAX_COMPANY = 2
_BY_A_THING = {"to the left of": "to its left", "to the right of": "to its right", "near": "nearby"}
_BY_A_PERSON = {
    "to the left of": "to the left",
    "to the right of": "to the right",
    "above": "overhead",
    "behind": "behind",
}
_MASSES = {"grass": "some grass", "rain": "rain", "ocean": "the sea", "text": "some writing"}
"""How many pieces of these the drawing has says nothing."""
_STRETCHES = frozenset(words("road river fence"))
_SURFACES = frozenset(words("table bed sofa bench chair dresser picnic_rug road bridge dinnerware stove mountain"))
_CONTAINERS = frozenset(words("pond pool river ocean basket vase bucket bathtub sink tree"))
_LANDMARKS = {"building", "furniture", "water", "land", "vehicle", "boat", "outdoor"}
_INTEREST = by_name(
    {3: "@person @building", 2: "@animal @bird @sea_life @vehicle @boat @furniture", 0.2: "@sky @mark grass"}
)
_VERBS = by_name({"stand": "@building tree street_lamp", "grow": "flower bush cactus mushroom", "rise": "mountain"})
_FARM = frozenset(words("cow pig sheep chicken horse barn tractor"))
_ROOMS = by_name(
    {
        "a bedroom": "bed",
        "a bathroom": "bathtub toilet",
        "a kitchen": "stove oven dishwasher microwave toaster",
        "a living room": "sofa fireplace",
        "a study": "computer laptop",
    }
)


@dataclass(frozen=True, eq=False)
class _Group:
    """All the items of one category, which are always mentioned together, so that their number is said once."""

    category: str
    items: Sequence[Item]
    boxes: Sequence[Box]

    @property
    def name(self) -> str:
        return standard(self.category)

    @property
    def is_plural(self) -> bool:
        return len(self.items) > 1 and self.name not in _MASSES

    @property
    def introduced(self) -> str:
        if self.name in _STRETCHES and self.is_plural:
            return f"stretches of {self.name}"
        if self.name == "The Eiffel Tower" and not self.is_plural:
            return self.known
        return _MASSES.get(self.name) or counted(self.category, len(self.items))

    @property
    def known(self) -> str:
        noun = self.name if self.name in {"grass", "rain"} else singular(self.category)
        return "the " + (plural(noun) if self.is_plural and self.name not in _STRETCHES else noun)

    @property
    def size(self) -> int:
        return max(box.width * box.height for box in self.boxes)


class _Place(NamedTuple):
    words: str
    anchor: _Group | None = None

    def __str__(self) -> str:
        return f"{self.words} {self.anchor.known}" if self.anchor else self.words

    @property
    def by_pronoun(self) -> str:
        if self.anchor and self.anchor.is_plural:
            return f"{self.words} them"
        if self.anchor and family(self.anchor.category) == "person":
            return _BY_A_PERSON.get(self.words, "nearby")
        return _BY_A_THING.get(self.words, f"{self.words} it")


def caption(source: Drawn, *, alt: bool = False) -> str:
    """A paragraph on the weather or time, the kind of scene, and what is where. With `alt`, one short line."""
    scene = upright(to_scene(source))
    page = Box(0, 0, scene.width, scene.height)
    seen = [item for item in scene if item.box.overlap(page) and not is_dust(item)]
    if any(item.opaque for item in seen):  # which may hide another wholly
        in_sight = {found.id for found in render(scene)}
        seen = [item for item in seen if item.id in in_sight]
    sure = scene.with_items(item for item in seen if not item.unsure and standard(item.category) != OTHERS)
    if not sure.items:
        return "A drawing in which nothing can be made out for certain." if seen else "An empty page."
    by_category = defaultdict(list)
    for item in sure:
        by_category[standard(item.category)].append(item)
    groups = [
        _Group(items[0].category, items, [item.box.grown(0, scene.width, scene.height) for item in items])
        for items in by_category.values()
    ]
    groups.sort(key=lambda group: -group.size * look_up(_INTEREST, group.category, 1))
    if alt:
        return _alt_text(sure, groups)
    doubtful = sum(item.unsure for item in seen)
    if len(sure) == 1:
        sentences = [f"this is a drawing of {groups[0].introduced}"]
    else:
        aloft = [group for group in groups if _is_in_the_air(group, sure)]
        if setting_of(sure).place != "outdoors":
            aloft = []
        sentences = [_opening(sure), *_sky(sure, aloft), *_ground(sure, [g for g in groups if g not in aloft])]
    if doubtful:
        sentences.append(("something else is" if doubtful == 1 else "some other things are") + " hard to make out")
    return " ".join(sentence[0].upper() + sentence[1:] + "." for sentence in sentences if sentence)


def _is_in_the_air(group: _Group, scene: Scene) -> bool:
    """A bird in a tree is high on the page, but it is not flying."""
    if not all(is_aloft(item, scene) for item in group.items):
        return False
    if family(group.category) != "bird":
        return True
    held = holders(scene)
    return not any(item.id in held and family(held[item.id].category) != "sky" for item in group.items)


def _weather(scene: Scene) -> str | None:
    names, setting = Counter(standard(item.category) for item in scene), setting_of(scene)
    if setting.place != "outdoors":
        return None
    kinds = {"lightning": "stormy", "rain": "rainy", "snowflake": "snowy", "snowman": "winter"}
    kinds |= {"star": "starry", "moon": "moonlit"} if setting.is_night else {"sun": "sunny", "cloud": "cloudy"}
    if names["cloud"] == 1:  # which does not make a cloudy day
        del names["cloud"]
    word = next((word for name, word in kinds.items() if name in names), None)
    return word and f"a {word} {'night' if setting.is_night else 'day'}"


def _kind(scene: Scene) -> tuple[str, str] | None:
    """The kind of scene as a noun, and as a place if that says anything."""
    names, setting = [standard(item.category) for item in scene], setting_of(scene)
    has, families = set(names), {family(name) for name in names}
    if not setting.is_clear:
        return None
    if setting.place == "underwater":
        return "an underwater scene", "under water"
    if setting.place == "indoors":
        rooms = {_ROOMS[name] for name in has if name in _ROOMS}
        is_meal = {"table", "chair"} <= has and bool(families & {"food", "fruit"} or "dinnerware" in has)
        room = rooms.pop() if len(rooms) == 1 else "a dining room" if is_meal and not rooms else None
        return (room, f"in {room}") if room else ("an indoor scene", "")
    rules = (
        ("picnic rug" in has, "a picnic", "at a picnic"),
        ({"tent", "campfire"} <= has or {"tent", "tree"} <= has, "a campsite", "at a campsite"),
        ("ocean" in has, "a seaside scene", "at the seaside"),
        (len(has & _FARM) > 1 and has & {"house", "barn", "fence", "tractor"}, "a farm", "on the farm"),
        ("road" in has and {"vehicle", "building"} <= families, "a town", "in town"),
        (
            has & {"bench", "swing set", "see saw"} and "plant" in families and "house" not in has,
            "a park",
            "in the park",
        ),
        ("house" in has and has & {"flower", "fence"}, "a garden", "in the garden"),
        (has & (_FARM | {"mountain", "river"}) or names.count("tree") > 3, "the countryside", "in the countryside"),
    )
    return next(((noun, place) for holds, noun, place in rules if holds), ("an outdoor scene", ""))


def _opening(scene: Scene) -> str:
    weather, kind = _weather(scene), _kind(scene)
    if weather:
        return f"it is {weather}" + (f" {kind[1]}" if kind and kind[1] else "")
    return f"this {'is' if 'scene' in kind[0] else 'drawing shows'} {kind[0]}" if kind else ""


def _alt_text(scene: Scene, groups: list[_Group]) -> str:
    weather, kind = _weather(scene), _kind(scene)
    setting = [kind[1]] if kind and kind[1] and len(scene) > 1 else []
    subjects = [group for group in groups if family(group.category) != "sky"]
    if weather and subjects:
        setting.append(f"on {weather}")
    things = [group.introduced for group in (subjects if weather and subjects else groups)]
    for shown in range(len(things), 0, -1):
        line = " ".join(["A drawing of", listed(things[:shown] + ["more"] * (shown < len(things))), *setting]) + "."
        if len(line) <= ALT_LENGTH:
            break
    return line


def _sky(scene: Scene, groups: list[_Group]) -> list[str]:
    lights = [group for group in groups if group.name in {"sun", "moon"} and not group.is_plural]
    fliers = [group for group in groups if family(group.category) != "sky"]
    rain = [group for group in groups if group.name == "rain"]
    rest = [group for group in groups if group not in (*lights, *fliers, *rain)]
    clauses = [f"the {group.name} is shining {_in_the_sky(group.boxes[0], scene)}" for group in lights]
    if rest:
        clauses.append(f"there {_be(rest[:1])} {_names(rest)} in the sky")
    later = ["rain is falling"] * len(rain) + ([f"{_names(fliers)} {_be(fliers)} flying overhead"] if fliers else [])
    return [", and ".join(part) for part in (clauses, later) if part]


def _in_the_sky(box: Box, scene: Scene) -> str:
    side = _third(box, scene)
    if box.centre[1] > scene.height / 3:
        return f"in the {side}" if side == "middle" else f"on the {side}"
    return "high up" if side == "middle" else f"at the top {side}"


def _third(box: Box, scene: Scene) -> str:
    return ("left", "middle", "right")[third(box.centre[0], scene.width)]


def _ground(scene: Scene, groups: list[_Group]) -> list[str]:
    """Landmarks come first, so that the rest can be placed by them."""
    groups = sorted(groups, key=lambda group: (not _is_landmark(group), -group.size * _is_landmark(group)))
    places: dict[_Place, list[_Group]] = defaultdict(list)
    anchors: list[_Group] = []
    is_outdoors = setting_of(scene).place == "outdoors"
    for group in groups:
        places[_relative(group, anchors, scene) or _Place(_absolute(group, scene, is_outdoors))].append(group)
        if _is_landmark(group) or family(group.category) in CREATURES or group.name in _SURFACES | _CONTAINERS:
            anchors.append(group)
    sentences: list[str] = []
    while places:
        place = next(iter(places))  # its anchor came before it, and so has been told
        subjects = places.pop(place)
        sentence = _clause(str(place), subjects, len(sentences))
        # What is placed by this sentence's one subject is told with it, which reads less like a list.
        company = [other for other in places if [other.anchor] == subjects and not other.words.endswith("one of")]
        parts = [f"{_names(places.pop(other))} {other.by_pronoun}" for other in company[:_MAX_COMPANY]]
        joint = ", and " if any(" and " in part for part in parts) else " and "
        sentences.append(sentence + (f", with {joint.join(parts)}" if parts else ""))
    return sentences


def _is_landmark(group: _Group) -> bool:
    return family(group.category) in _LANDMARKS or group.name == "tree"


def _clause(place: str, groups: list[_Group], turn: int) -> str:
    verbs = {look_up(_VERBS, group.category, "") for group in groups}
    names, is_one = _names(groups), _be(groups) == "is"
    if groups[0].name == "ocean" and len(groups) == 1:
        return "the sea spreads across the picture" if place in {"", "across the picture"} else f"the sea lies {place}"
    if not place:
        return f"there {_be(groups[:1])} {'also ' * (turn > 0)}{names}"
    if place.startswith("across") and all(group.name in _STRETCHES for group in groups):
        return f"{names} run{'s' * is_one} {place}"
    if len(verbs) == 1 and (verb := verbs.pop()):
        return f"{names} {verb}{'s' * is_one} {place}"
    if place in {"side by side", "here and there"} or (turn % 3 == 2 and len(groups) == 1):
        return f"there {_be(groups[:1])} {names} {place}"
    return f"{names} {_be(groups)} {place}" if turn % 3 == 1 else f"{place} {_be(groups)} {names}"


def _names(groups: Sequence[_Group]) -> str:
    return listed([group.introduced for group in groups])


def _be(groups: Sequence[_Group]) -> str:
    return "are" if len(groups) > 1 or groups[0].is_plural else "is"


def _relative(group: _Group, anchors: list[_Group], scene: Scene) -> _Place | None:
    """A relation that holds for every item of a group. Resting on something says the most, so it is tried first."""
    if group.name in FLAT | {"mountain"}:
        return None
    for anchor in sorted(anchors, key=lambda anchor: anchor.size):
        if all(any(_rests(box, on, anchor) for on in anchor.boxes) for box in group.boxes):
            words = "on" if family(group.category) == "boat" or anchor.name in _SURFACES else "in"
            words = "at" if (group.name, anchor.name) in {("people", "table"), ("chair", "table")} else words
            if anchor.name != "tree" or family(group.category) in {"bird", "fruit"}:
                is_one_of = len(group.items) == 1 and anchor.is_plural and anchor.name not in _STRETCHES
                return _Place(words + " one of" * is_one_of, anchor)
    whole, reach = union(group.boxes), 0.15 * max(scene.width, scene.height)
    near = [anchor for anchor in anchors if len(anchor.items) == 1 and anchor.name not in FLAT | _MASSES.keys()]
    for anchor in sorted(near, key=lambda anchor: (not _is_landmark(anchor), gap(whole, anchor.boxes[0]))):
        if anchor.size > group.size / 2 and all(gap(box, anchor.boxes[0]) < reach for box in group.boxes):
            sides = {_side(box, anchor.boxes[0]) for box in group.boxes}
            if sides == {"above"}:
                sides = {_higher_up(group, anchor, scene)}
            if sides == {"to the left of", "to the right of"}:
                return _Place("on either side of" if len(group.items) == 2 else "around", anchor)
            is_clear = len(sides) == 1 and (_is_landmark(anchor) or not whole.overlap(anchor.boxes[0]))
            return _Place(sides.pop() if is_clear else "near", anchor)
    return None


def _rests(box: Box, on: Box, anchor: _Group) -> bool:
    if anchor.name not in _SURFACES | _CONTAINERS or not on.x0 <= box.centre[0] <= on.x1 or box.width > on.width:
        return False
    if anchor.name == "ocean" and all(item.opaque for item in anchor.items):  # it has no area between its waves
        return on.y0 <= box.y1 - 0.1 * box.height <= on.y1
    if anchor.name in FLAT:
        return any(_covers(item, box.centre[0], box.y1 - 0.1 * box.height) for item in anchor.items)
    return on.y0 - 0.1 * box.height <= box.y1 <= on.y0 + 0.7 * on.height


def _covers(item: Item, x: float, y: float) -> bool:
    """A road that bends or narrows fills little of its box, so ask its silhouette."""
    placed = place(item)
    box = placed.box
    return box.x0 <= x < box.x1 and box.y0 <= y < box.y1 and bool(placed.silhouette[int(y - box.y0), int(x - box.x0)])


def _side(box: Box, anchor: Box) -> str:
    x = box.centre[0]
    if anchor.x0 <= x <= anchor.x1:
        return "above" if box.y1 <= anchor.y0 else "in front of" if box.y1 > anchor.y1 else "near"
    is_level = box.y1 > anchor.y0 and box.y0 < anchor.y1
    return "near" if not is_level else "to the left of" if x < anchor.x0 else "to the right of"


def _higher_up(group: _Group, anchor: _Group, scene: Scene) -> str:
    """What stands on the ground is further back when it is higher on the page, and not in the air."""
    stands = family(group.category) in STANDING and not any(is_aloft(item, scene) for item in group.items)
    is_cut_flower = family(group.category) == "plant" and setting_of(scene).place != "outdoors"
    if is_cut_flower or not stands:
        return "above"
    # Feet that meet its top may be on it, as a cat's are on a roof.
    top = anchor.boxes[0].y0
    return "near" if any(top - box.y1 < 0.1 * box.height for box in group.boxes) else "behind"


def _absolute(group: _Group, scene: Scene, is_outdoors: bool) -> str:
    """A part of the page that holds every item of a group, or "" if they are all over it."""
    whole = union(group.boxes)
    if group.name in _STRETCHES and whole.width > 0.75 * scene.width and whole.width > 2 * whole.height:
        return "across the picture"
    if group.name == "ocean" and whole.width > 0.75 * scene.width:
        return "across the picture"
    thirds = {_third(box, scene) for box in group.boxes}
    if len(thirds) == 1 and whole.width < 0.7 * scene.width:
        return "in the middle" if thirds == {"middle"} else f"on the {thirds.pop()}"
    if is_outdoors:
        if all(box.y1 > 0.75 * scene.height for box in group.boxes) and whole.y0 > 0.4 * scene.height:
            return "in the foreground"
        if all(box.y1 < 0.62 * scene.height for box in group.boxes) and _is_landmark(group):
            return "in the distance"
    if len(group.boxes) == 2 and gap(*group.boxes) < group.boxes[0].width / 2 and _is_level(*group.boxes):
        return "side by side"
    if thirds == {"left", "right"}:
        return "to the left and right"
    return "here and there" if len(group.boxes) > 2 and whole.width > scene.width / 2 else ""


def _is_level(one: Box, other: Box) -> bool:
    return abs(one.y1 - other.y1) < min(one.height, other.height) / 3
