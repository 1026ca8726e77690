"""What the composer knows about each kind of thing: its size, where it belongs, and what it rests on."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias, TypeVar

from sketchyscene.core.categories import words

Value = TypeVar("Value")
Zone: TypeAlias = Literal["ground", "flat", "backdrop", "sky", "air", "wall"]
"""Standing; lying, so that nothing stands on it by chance; on the horizon; high; low in the air; hanging."""


@dataclass(frozen=True)
class Traits:
    """How one category is placed.

    Attributes:
        size: The square root of its box's area, as a share of the page's side, when it stands at the front.
        depths: How far forward it may stand, from 0 at the horizon to 1 at the front.
        most: How many one scene may have.
        plenty: How readily it is repeated.
        sociable: The chance that a repeat keeps close to its kind.
        form: The form of component to ask for when it stands alone.
    """

    size: float
    zone: Zone
    depths: tuple[float, float]
    most: int
    plenty: float
    sociable: float
    form: str | None


@dataclass(frozen=True, eq=False)
class Perch:
    """A place on a host, in shares of the host's box.

    Attributes:
        across: Where a guest's middle may be.
        down: Where a guest's `anchor` may be.
        anchor: The point of the guest that rests there, from its bottom (0) to its top (1).
        chance: That a guest takes it, if it could also stand alone.
        room: How many guests fit.
        outer: Only the two ends of `across`, as for a person's hands.
    """

    guests: tuple[str, ...]
    across: tuple[float, float]
    down: tuple[float, float]
    anchor: float = 0
    chance: float = 1
    room: int = 1
    form: str | None = None
    outer: bool = False
    behind: bool = False


_SIZES = {
    0.043: "apple star bee ant mosquito strawberry blackberry blueberry cookie key peanut snowflake baseball pear",
    0.055: "cup banana grape bottle butterfly fork knife spoon donut carrot onion potato cell_phone pencil "
    "candle snail "
    "spider mouse leaf wine_glass sandwich hamburger crayon marker eraser toothbrush eyeglasses scissors dinnerware",
    0.065: "grass mushroom stone book bread teapot soccer_ball basketball frog crab hat pizza vase camera bird",
    0.085: "flower bucket basket cake fish squirrel hedgehog pillow laptop keyboard teddy-bear owl parrot clock "
    "backpack",
    0.105: "duck rabbit chicken cat moon balloon fire_hydrant mailbox campfire kite swan penguin picture_frame",
    0.135: "dog bush airplane helicopter umbrella house_plant television computer hot_air_balloon parachute cloud",
    0.16: "kangaroo flamingo crocodile guitar sheep pig sun street_lamp traffic_light stop_sign bicycle "
    "motorbike window snowman cactus floor_lamp",
    0.195: "people fence bench chair car van ambulance toilet stove oven dresser tiger sailboat canoe see_saw sink",
    0.24: "cow horse zebra camel table door tractor tent bathtub piano fireplace truck whale",
    0.29: "picnic_rug pond pool bus sofa bed elephant giraffe rhinoceros swing_set train rainbow mountain "
    "stairs river waterslide cruise_ship",
    0.4: "tree windmill lighthouse bridge roller_coaster ocean",
    0.46: "house barn castle church hospital skyscraper The_Eiffel_Tower",
}
_ZONES: dict[Zone, str] = {
    "sky": "sun moon star cloud airplane helicopter hot_air_balloon rainbow rain lightning parachute "
    "flying_saucer bird "
    "balloon kite snowflake bat",
    "air": "bee butterfly mosquito",
    "backdrop": "mountain",
    "flat": "picnic_rug pond pool river ocean road",
    "wall": "window picture_frame clock calendar chandelier ceiling_fan light_bulb power_outlet map",
}
_DEPTHS = {
    (0.0, 0.05): "door fireplace dresser stove oven stairs sink washing_machine piano ocean",
    (0.02, 0.22): "house barn castle church hospital skyscraper windmill lighthouse The_Eiffel_Tower bridge",
    (0.0, 0.42): "tree",
    (0.08, 0.38): "fence sofa bed television floor_lamp tent swing_set",
    (0.25, 0.6): "street_lamp traffic_light stop_sign bench bush",
    (0.6, 0.85): "table picnic_rug pond pool",
    (0.12, 1.0): "grass stone",
    (0.45, 1.0): "flower chicken duck rabbit cat mushroom",
}
_REPEATS = {
    (45, 5.0): "grass",
    (30, 4.0): "flower",
    (14, 3.0): "star",
    (14, 2.2): "tree",
    (7, 1.8): "apple bird fish",
    (6, 1.3): "people sheep chicken duck",
    (4, 1.2): "cloud mountain fence chair cup dinnerware cow pig rabbit butterfly bee street_lamp bush stone mushroom",
    (3, 0.7): "house car horse balloon skyscraper pillow book sailboat",
    (1, 0.0): "sun moon rainbow road ocean pond river pool picnic_rug table sofa bed door barn castle church airplane "
    "tractor train tent campfire lighthouse television clock basket bus truck picture_frame dresser stove sink "
    "fireplace floor_lamp house_plant vase teapot cake",
}
_SOCIABLE = {0.7: "flower chicken duck sheep people", 0.45: "cow pig horse rabbit tree mushroom bird", 0.5: "grass"}
_FORMS = {"people": "standing", "duck": "standing", "bird": "flying", "sun": "whole", "chair": "front"}

FRUIT = words("apple banana grape pear strawberry")
_FOOD = FRUIT + words("bread cake cookie donut pizza sandwich hamburger carrot onion potato steak watermelon")
_TABLEWARE = words("cup dinnerware bottle teapot wine_glass fork knife spoon")
_ON_DESKS = words(
    "book laptop computer keyboard pencil cell_phone vase candle camera eyeglasses scissors telephone radio"
)
VEHICLES = words("car bus truck van ambulance motorbike")
_SEA_LIFE = words("fish shark whale dolphin octopus sea_turtle submarine")
_BOATS = words("sailboat canoe speedboat cruise_ship")
_PEOPLE = ("people",)
_SEAT = 0.26
"""How far up a seated person the seat is."""

PERCHES: dict[str, tuple[Perch, ...]] = {
    "table": (Perch((*_FOOD, *_TABLEWARE, *_ON_DESKS, "basket"), (0.16, 0.84), (0.08, 0.22), room=9),),
    "picnic rug": (Perch((*_FOOD, *_TABLEWARE, "basket"), (0.22, 0.78), (0.25, 0.82), room=10),),
    "tree": (
        Perch(("apple",), (0.25, 0.75), (0.17, 0.48), anchor=0.5, room=6),
        Perch(("bird", "owl", "parrot", "monkey"), (0.35, 0.65), (0.04, 0.08), chance=0.12, form="perched"),
    ),
    "fence": (Perch(("bird", "chicken", "cat"), (0.2, 0.8), (0.03, 0.05), chance=0.15, form="perched"),),
    "pond": (Perch(("duck", "swan", "fish", "frog"), (0.25, 0.75), (0.45, 0.75), room=3, form="swimming"),),
    "ocean": (
        Perch(_BOATS, (0.15, 0.85), (0.05, 0.4), room=4),
        Perch(_SEA_LIFE, (0.1, 0.9), (0.45, 0.85), anchor=0.5, room=9),
    ),
    "bench": (Perch(_PEOPLE, (0.25, 0.75), (0.54, 0.54), _SEAT, chance=0.5, room=2, form="seated"),),
    "chair": (Perch(_PEOPLE, (0.55, 0.6), (0.56, 0.56), _SEAT, chance=0.85, form="seated"),),
    "sofa": (
        Perch(_PEOPLE, (0.28, 0.72), (0.58, 0.58), _SEAT, chance=0.6, room=2, form="seated"),
        Perch(words("pillow cat dog teddy-bear book"), (0.27, 0.73), (0.55, 0.58), chance=0.6, room=2),
    ),
    "bed": (Perch(words("pillow cat teddy-bear book"), (0.2, 0.8), (0.4, 0.55), chance=0.8, room=3),),
    "horse": (Perch(_PEOPLE, (0.45, 0.5), (0.38, 0.38), _SEAT, chance=0.2, form="seated"),),
    "people": (
        Perch(("balloon",), (0.06, 0.94), (0.55, 0.6), chance=0.85, outer=True, behind=True),
        Perch(("umbrella",), (0.2, 0.8), (0.36, 0.42), chance=0.9, outer=True, behind=True),
    ),
}
"""Where things rest in a tidy scene."""

_HELD = words(
    "book umbrella balloon cell_phone camera flower cup backpack purse suitcase baseball_bat tennis_racquet guitar "
    "soccer_ball basketball sword ice_cream broom skateboard microphone kite"
)
_CONTENTS = Perch((*_FOOD, "fish", "fork", "spoon"), (0.25, 0.75), (0.4, 0.8), room=4)
_RIDER = Perch(_PEOPLE, (0.3, 0.7), (0.3, 0.7), anchor=0.2, form="seated")
LOOSE_PERCHES: dict[str, tuple[Perch, ...]] = {
    **dict.fromkeys(words("basket dinnerware frying_pan"), (_CONTENTS,)),
    **dict.fromkeys(
        words("bicycle motorbike camel canoe sailboat skateboard toilet swing_set ladder stairs"), (_RIDER,)
    ),
    **dict.fromkeys(
        words("picture_frame television window jail"),
        (Perch(words("people face flower tree house mountain sun cat"), (0.35, 0.65), (0.4, 0.6), anchor=0.5),),
    ),
    **dict.fromkeys(words("pool bathtub"), (Perch(words("people duck fish"), (0.25, 0.75), (0.4, 0.8), room=2),)),
    **dict.fromkeys(
        words("dresser stove"), (Perch((*_ON_DESKS, *_TABLEWARE, "frying pan"), (0.2, 0.8), (0, 0.15), room=3),)
    ),
    "vase": (Perch(("flower",), (0.35, 0.65), (0.05, 0.15), room=3),),
    "bed": (_RIDER,),
    "people": (
        Perch(_HELD, (0, 1), (0.3, 0.6), anchor=0.5, outer=True),
        Perch(words("hat helmet crown"), (0.45, 0.55), (0.02, 0.08), anchor=0.15),
    ),
}
"""More places, where a guest fits only roughly. Good for training, and not for looking at."""

WALL_DECOR = ("window", "picture frame", "clock")
"""A room needs these even when only the paper's names are wanted. They are then labelled `others`."""
NEEDS_HOST = frozenset((*_FOOD, *_TABLEWARE, *_ON_DESKS, *_SEA_LIFE, *_BOATS, "pillow", "umbrella", "swan"))
TURNABLE = frozenset(
    words(
        "fork knife spoon pencil crayon marker toothbrush baseball_bat tennis_racquet sword banana carrot leaf "
        "book guitar "
        "broom hammer axe key scissors paintbrush screwdriver golf_club hockey_stick feather butterfly star kite"
    )
)


@cache
def traits_of(category: str) -> Traits:
    """A name that the tables lack is a middling thing that stands on the ground."""

    def look_up(table: dict[Value, str], default: Value) -> Value:
        return next((value for value, names in table.items() if category in words(names)), default)

    return Traits(
        look_up(_SIZES, 0.11),
        look_up(_ZONES, "ground"),
        look_up(_DEPTHS, (0.35, 0.97)),
        *look_up(_REPEATS, (2, 0.4)),
        look_up(_SOCIABLE, 0.0),
        _FORMS.get(category),
    )
