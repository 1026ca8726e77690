"""Putting a cast on the page, which is 1 by 1 here. Each object takes the best of a few places tried at random."""

import math
from collections import Counter
from collections.abc import Callable, Collection
from random import Random

from sketchyscene.components.component import Component
from sketchyscene.synthesis.pen import Road, road_across, road_forward
from sketchyscene.synthesis.props import Prop, judge
from sketchyscene.synthesis.recipe import Manner
from sketchyscene.synthesis.themes import Theme
from sketchyscene.synthesis.traits import LOOSE_PERCHES, NEEDS_HOST, PERCHES, VEHICLES, Perch, Zone, traits_of

Picker = Callable[[str, str | None], Component]
"""From a category and a form to a component."""
Spot = tuple[float, float, float]
"""The middle of an object, its bottom, and its scale."""

FRONT = 0.975
GROUND_LINE_ORDER = -2.25
ROAD_ORDER = -2.0

_SKY_FLOOR = 0.34
_FAR_SCALE = 0.58
_USUAL_SIZE = 0.17
_LONGEST_SIDE = 2.1
"""In sizes, so that a very thin drawing does not grow out of the page."""
_TRIES = 6
_MORE_TRIES = 16
"""While every place so far is a bad one."""
_FAULTLESS = 0.02
_WELL_PLACED = 0.12
_HOPELESS = 0.4
_PLENTIFUL = 20
_IN_FRONT = 1e-4
_SKY_ORDERS = {"sun": -6, "moon": -6, "star": -6, "rainbow": -5, "cloud": -4}
_ZONE_ORDERS: dict[Zone, float] = {"sky": -1, "backdrop": -2.5, "wall": -2.1, "flat": -1.5}
_MAY_OVERHANG = ("tree", "mountain", "cloud", "fence", "bush")
_MAY_SPRAWL = ("grass", "fence", "river", "mountain")
_GROW_AT_FEET = {"grass": 0.8, "bush": 0.8, "flower": 0.3, "mushroom": 0.5, "stone": 0.3}
_LOOK_ALIKE = ("grass", "flower", "star", "fence", "street lamp", "chair", "cup", "apple", "dinnerware", "window")


class Stage:
    """One scene's layout.

    Attributes:
        horizon: Where the ground meets the sky, or the floor the wall.
        loose: There is no ground or sky, and anything may be anywhere.
    """

    def __init__(self, random: Random, manner: Manner, pick: Picker, theme: Theme) -> None:
        self.random, self.manner, self.pick, self.outdoors = random, manner, pick, theme.outdoors
        self.props: list[Prop] = []
        self.road: Road | None = None
        self.loose = random.random() < manner.disorder
        self.horizon = random.uniform(0.56, 0.66)
        self.overlap = random.choice(manner.overlap)
        self.huddle = random.choice(manner.huddle)
        self.contrast = random.choice(manner.size_contrast)
        self.tree_form = theme.trees or random.choice(("leafy", "leafy", "leafy", "conifer", None))
        self.zoom = 1.0
        self.sea = 0.0

    def arrange(self, cast: Counter[str]) -> None:
        random = self.random
        if self.outdoors:
            # The fewer things stand in the foreground, the less of it there is, and the more sky.
            busy = sum(traits_of(name).size ** 2 * count for name, count in cast.items() if _takes_ground(name))
            self.horizon = max(0.7 - 0.5 * math.sqrt(busy), 0.44) + random.uniform(-0.04, 0.03)
        if "ocean" in cast:
            self.horizon, self.sea = random.uniform(0.34, 0.42), random.uniform(0.3, 0.38)
        area = sum(self._size(name) ** 2 * self._usual_scale(name) ** 2 * count for name, count in cast.items())
        largest = (1.35 if self.outdoors else 1.45) / max(self.contrast, 0.5)
        self.zoom = min(math.sqrt(random.choice(self.manner.fill) / area), largest)
        if "apple" in cast:
            self.tree_form = "leafy"
        traffic = not cast.keys().isdisjoint(VEHICLES)
        if "road" in cast and (traffic or random.random() < 0.25):
            width = random.uniform(0.14, 0.19) * min(self.zoom, 1)
            self.road = road_across(random, random.uniform(min(self.horizon + 0.19, 0.93 - width), 0.93 - width), width)
        for name in sorted(cast, key=self._turn):
            if name == "road":
                self._lay_path()
                continue
            for _ in range(cast[name]):
                self._add(name)

    def add_guests(self, usable: Collection[str], most: int) -> None:
        """Give some objects things to carry, hold or wear."""
        for host in self.props[:]:
            perches = PERCHES.get(host.category, ()) + LOOSE_PERCHES.get(host.category, ())
            if perches and host.width * host.height > 0.015 and self.random.random() < self.manner.interplay:
                perch = self.random.choice(perches)
                names = [name for name in perch.guests if name in usable]
                if not names or (host.category == "tree" and self.random.random() < 0.7):
                    continue
                name = self.random.choice(names)
                for _ in range(self.random.randint(1, min(perch.room, 5))):
                    if len(self.props) < most and host.taken.count(perch) < perch.room:
                        self._perch(name, host, perch)
                    name = name if self.random.random() < 0.4 else self.random.choice(names)

    def _turn(self, name: str) -> tuple[int, float]:
        """Hosts come before their guests, large things before small, and the sky fills what is left."""
        traits = traits_of(name)
        if name == "ocean" or traits.depths[1] < 0.25:
            return 0, -traits.size
        if name == "road" or traits.zone == "flat":
            return 1, name != "road"
        if name in ("table", "chair", "bench", "sofa"):
            return 2, -traits.size
        return 4 if traits.zone in ("sky", "air", "wall") or name in NEEDS_HOST else 3, -traits.size

    def _size(self, name: str) -> float:
        return float(_USUAL_SIZE * (traits_of(name).size / _USUAL_SIZE) ** self.contrast)

    def _usual_scale(self, name: str) -> float:
        traits = traits_of(name)
        return self._scale_at(self._ground(sum(traits.depths) / 2)) if traits.zone == "ground" else 0.9

    def _ground(self, depth: float) -> float:
        back = self.horizon + self.sea + 0.025
        return back + depth * (FRONT - back)

    def _scale_at(self, bottom: float) -> float:
        if self.loose:
            return 0.85
        far = _FAR_SCALE if self.outdoors else 0.75
        return far + (1 - far) * max(bottom - self.horizon, 0) / (FRONT - self.horizon)

    def _tidily(self) -> bool:
        """Whether to follow a convention this time."""
        return self.random.random() >= self.manner.roughness / 2

    def _kin(self, name: str) -> list[Prop]:
        return [prop for prop in self.props if prop.component.category == name and prop.host is None]

    def _lay_path(self) -> None:
        if self.road is None:
            houses = self._kin("house")
            start = (houses[0].x, houses[0].bottom - 0.01) if houses else (self.random.uniform(0.3, 0.7), self.horizon)
            self.road = road_forward(self.random, *start)

    def _component(self, name: str, form: str | None) -> Component:
        """People who compose by hand use one tuft of grass many times."""
        alike = [prop.component for prop in self.props if prop.category == name and prop.component.form in (form, None)]
        if alike and name in _LOOK_ALIKE and self.random.random() < (0.6 if name in ("flower", "grass") else 1):
            return self.random.choice(alike)
        return self.pick(name, form)

    def _extent(self, component: Component, name: str) -> tuple[float, float]:
        """Width and height at scale 1."""
        wobble = self.manner.roughness
        size = self._size(name) * self.random.lognormvariate(0, 0.08 + 0.18 * wobble)
        # The sky has as much room in an empty scene as in a full one.
        size *= min(max(self.zoom, 0.75), 1.1) if traits_of(name).zone in ("sky", "backdrop", "wall") else self.zoom
        root = math.sqrt(component.aspect * self.random.lognormvariate(0, 0.17 * wobble))
        size = min(size, min(size * _LONGEST_SIDE, 1.1) / max(root, 1 / root))
        return size * root, size / root

    def _add(self, name: str) -> None:
        random, traits = self.random, traits_of(name)
        perches = [
            (host, perch)
            for host in self.props
            for perch in PERCHES.get(host.component.category, ())
            if name in perch.guests and host.taken.count(perch) < perch.room and host.component.form != "seated"
        ]
        if perches:
            # Fruit goes to a table if there is one, and else keeps to one tree.
            host, perch = perches[0] if name in NEEDS_HOST else random.choice(perches)
            if name in NEEDS_HOST or random.random() < perch.chance:
                return self._perch(name, host, perch)
        kin = self._kin(name)
        if name == "chair" and (tables := self._kin("table")) and len(kin) < 4 and self._tidily():
            return self._seat(tables[0], len(kin))
        form = self.tree_form or random.choice(("leafy", "conifer")) if name == "tree" else traits.form
        if name == "sun" and random.random() < 0.15 * self.manner.roughness:
            form = "corner"
        component = self._component(name, form)
        width, height = self._extent(component, name)
        zone: Zone = "ground" if self.loose else traits.zone
        if component.form == "corner":
            self.props.append(Prop(component, zone, width / 2, height, width, height, 1, _SKY_ORDERS[name], False))
        elif name == "ocean":
            bottom = self.horizon + self.sea
            self.props.append(Prop(component, "flat", 0.5, bottom, 1, self.sea, 0.8, ROAD_ORDER, False))
        else:
            if name in _MAY_SPRAWL and not kin and not self._tidily() and random.random() < 0.6:
                width, height = random.uniform(0.6, 1.2), random.uniform(0.06, 0.25)
            elif name in ("fence", "window") and kin:
                width, height = kin[0].width / kin[0].scale, kin[0].height / kin[0].scale
            self._settle(component, zone, width, height, lambda: self._spot(name, zone, width, height, kin))
        return None

    def _spot(self, name: str, zone: Zone, width: float, height: float, kin: list[Prop]) -> Spot:
        random, traits = self.random, traits_of(name)
        x, scale = random.random(), 1.0
        if zone == "sky":
            scale = 1.0 if name in ("sun", "moon", "rainbow") else random.uniform(0.7, 1.15)
            spare = max(min(self.horizon - 0.16, _SKY_FLOOR) - height * scale, 0.02) * (
                0.3 if name in ("sun", "moon") else 1
            )
            bottom = self.horizon if name == "rainbow" else 0.02 + height * scale + spare * random.random() ** 1.4
            if name == "cloud" and (behind := kin or self._kin("sun")) and random.random() < 0.3:
                x = self._beside(behind[-1], width, 0.65, 0)[0]
                bottom = behind[-1].bottom + height * random.uniform(0.1, 0.5)
        elif zone == "backdrop":
            bottom = self.horizon
            x = self._beside(kin[-1], width, 0.65, 0)[0] if kin else x
        elif zone == "wall":
            x = random.uniform(0.17 + width / 2, 0.83 - width / 2)
            bottom = kin[0].bottom if kin else random.uniform(0.2, 0.26) + height / 2
        elif zone == "air":
            flowers = self._kin("flower")
            near = random.choice(flowers) if flowers else None
            x = near.x + random.uniform(-0.12, 0.12) if near else x
            bottom = near.bottom - near.height - random.uniform(0.01, 0.12) if near else random.uniform(0.35, 0.75)
        else:
            x, bottom = self._footing(name, width, kin)
            scale = self._scale_at(bottom)
            bottom = max(bottom, height * scale * (1 if traits.size < 0.3 else 0.97) + 0.01)
        half = min(width * scale * (0.25 if name in _MAY_OVERHANG else 0.5) + 0.012, 0.5)
        # Reflecting at the edge, unlike clamping, does not line things up along it.
        x = half + abs(x - half)
        return max(1 - half - abs(1 - half - x), half), bottom, scale

    def _footing(self, name: str, width: float, kin: list[Prop]) -> tuple[float, float]:
        random, traits, road = self.random, traits_of(name), self.road
        x = random.random()
        low, high = (0.2, FRONT) if self.loose else map(self._ground, traits.depths if self._tidily() else (0, 1))
        if name == "table" and not self.outdoors and self._tidily():
            x = random.uniform(0.44, 0.56)
        if road and road.runs_across and name in (*VEHICLES, "bicycle"):
            far, near = road.span(x)
            return x, far + (near - far) * random.choice((0.36, 0.86))
        if road and name == "street lamp":
            y = random.uniform(low, high + 0.1)
            return (x, road.span(x)[0] - 0.014) if road.runs_across else (road.span(y)[x > 0.5] + (x - 0.5) / 8, y)
        if name == "fence" and (anchors := kin or self._kin("house")):
            return self._beside(random.choice(anchors), width, 0.98, 0)
        if name in _GROW_AT_FEET and self.props and random.random() < _GROW_AT_FEET[name]:
            other = random.choice(self.props)
            if other.zone == "ground" and other.height > 0.1 and not other.host:
                reach = other.width * (0.15 if other.category == "tree" else 0.5)
                return other.x + random.uniform(-reach, reach), min(other.bottom + random.uniform(0.012, 0.03), FRONT)
        if kin and random.random() < traits.sociable:
            x, y = self._beside(random.choice(kin), width, random.uniform(0.5, 1.5), 0.05)
        elif self.props and random.random() < self.huddle:
            x, y = self._beside(random.choice(self.props), width, random.uniform(0.6, 1.1), 0.08)
        else:
            y = -1
        return x, y if low <= y <= high else random.uniform(low, high)

    def _beside(self, other: Prop, width: float, distance: float, slack: float) -> tuple[float, float]:
        gap = (other.width + width * other.scale) / 2 * distance
        return other.x + self.random.choice((-gap, gap)), other.bottom + self.random.uniform(-slack, slack)

    def _settle(
        self,
        component: Component,
        zone: Zone,
        width: float,
        height: float,
        propose: Callable[[], Spot],
        host: Prop | None = None,
    ) -> Prop | None:
        """Add a prop at the best of the proposed spots. A repeat for which there is no room is left out."""
        name = component.category
        fixed_order = _SKY_ORDERS.get(name, _ZONE_ORDERS.get(zone)) if zone != "ground" else None
        others = self.props
        if host:
            others = [prop for prop in others if prop.host is host or (host.zone == "flat" and prop is not host)]
        best: tuple[float, float, Prop] | None = None
        for attempt in range(_MORE_TRIES):
            x, bottom, scale = propose()
            order = fixed_order or (bottom + FRONT if zone == "air" else bottom)
            prop = Prop(component, zone, x, bottom, width * scale, height * scale, scale, order, False, [], host)
            fault, room = judge(prop, others, self.road, self.manner, self.overlap, self.loose)
            if best is None or fault - room < best[0] - best[1]:
                best = fault, room, prop
            if best[0] < _FAULTLESS and (attempt + 1 >= _TRIES or best[1] > _WELL_PLACED):
                break
        assert best is not None
        prop = best[2]
        if best[0] > _HOPELESS and traits_of(name).most < _PLENTIFUL and any(p.category == name for p in self.props):
            return None
        prop.flip = self._flips(prop)
        self.props.append(prop)
        return prop

    def _flips(self, prop: Prop) -> bool:
        """Things look into the page, traffic keeps its side, and riders look ahead."""
        facing = prop.component.facing
        if facing is None:
            return prop.category not in ("text", "clock", "calendar") and self.random.random() < 0.5
        if prop.host and prop.host.component.facing:
            looks_right = (prop.host.component.facing == "right") != prop.host.flip
        elif self.road and self.road.runs_across and prop.category in VEHICLES:
            looks_right = prop.bottom > sum(self.road.span(prop.x)) / 2
        else:
            looks_right = self.random.gauss(prop.x, 0.15) < 0.5
        return looks_right != (facing == "right")

    def _perch(self, name: str, host: Prop, perch: Perch) -> None:
        random = self.random
        component = self._component(name, perch.form)
        width, height = self._extent(component, name)
        scale = host.scale
        if name not in ("people", "balloon", "umbrella"):
            scale = min(scale, max(host.width, host.height) * (0.36 if perch.room < 5 else 0.2) / max(width, height))

        def propose() -> Spot:
            across = random.choice(perch.across) if perch.outer else random.uniform(*perch.across)
            y = host.bottom - host.height * (1 - random.uniform(*perch.down))
            x = host.x + host.width * (across - 0.5) * (-1 if host.flip else 1)
            return x, y + perch.anchor * height * scale, scale

        guest = self._settle(component, "ground", width, height, propose, host)
        if guest is None:
            return
        guest.order = host.order + _IN_FRONT * (-1 if perch.behind else 1 + guest.bottom)
        if host.zone == "flat":
            guest.order = guest.bottom
        host.taken.append(perch)

    def _seat(self, table: Prop, place: int) -> None:
        """The first two chairs face each other across the table, and the next two stand behind it."""
        side = (-1, 1)[place % 2]
        component = self._component("chair", "side" if place < 2 else "front")
        height = table.height * 1.45
        width = height * min(component.aspect, 0.8)
        x = table.x + side * (table.width / 2 + width * 0.3 if place < 2 else table.width * 0.2)
        bottom = table.bottom - table.height * (0.08 if place < 2 else 0.28)
        flip = component.facing is not None and (component.facing == "right") == (side > 0)
        self.props.append(Prop(component, "ground", x, bottom, width, height, table.scale, bottom, flip))


def _takes_ground(name: str) -> bool:
    traits = traits_of(name)
    return traits.zone == "flat" or (traits.zone == "ground" and traits.depths[1] > 0.5)
