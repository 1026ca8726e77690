"""What sort of thing each category is. A name that is in no table is a plain `thing`."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

from sketchyscene.core.categories import canonical, words
from sketchyscene.core.scene import Item

Value = TypeVar("Value")


def by_name(table: Mapping[Value, str]) -> dict[str, Value]:
    """Turn `{value: "name name ..."}` into `{name: value}`."""
    return {name: value for value, names in table.items() for name in words(names)}


_FAMILIES = by_name(
    {
        "person": "people angel",
        "animal": "bear camel cat cow crocodile dog dragon elephant frog giraffe hedgehog horse kangaroo lion monkey "
        "mouse panda pig rabbit raccoon rhinoceros sheep snail snake squirrel tiger zebra ant spider scorpion",
        "bird": "bird chicken duck flamingo owl parrot penguin swan",
        "flier": "bee butterfly mosquito bat",
        "sea life": "crab dolphin fish lobster mermaid octopus sea_turtle shark whale submarine",
        "vehicle": "ambulance bicycle bulldozer bus car motorbike tractor train truck van",
        "boat": "aircraft_carrier canoe cruise_ship sailboat speedboat",
        "aircraft": "airplane balloon flying_saucer helicopter hot_air_balloon kite parachute",
        "building": "barn castle church hospital house jail lighthouse skyscraper tent windmill The_Eiffel_Tower",
        "plant": "bush cactus flower grass mushroom tree",
        "sky": "cloud lightning moon rain rainbow snowflake star sun",
        "water": "ocean pond pool river",
        "land": "mountain road picnic_rug",
        "outdoor": "bench bridge campfire diving_board fence fire_hydrant garden_hose mailbox roller_coaster see_saw "
        "snowman stone stop_sign street_lamp swing_set tornado traffic_light waterslide",
        "furniture": "bathtub bed chair dishwasher dresser fireplace floor_lamp oven piano sink sofa stove table "
        "toilet washing_machine",
        "fitting": "calendar ceiling_fan chandelier clock door light_bulb picture_frame power_outlet window",
        "household": "alarm_clock book bottle calculator candle computer cup dinnerware fan fork frying_pan "
        "house_plant keyboard knife laptop microwave pillow radio remote_control spoon stereo teapot teddy-bear "
        "telephone television toaster toothbrush toothpaste vase wine_glass",
        "fruit": "apple banana blackberry blueberry grape pear pineapple strawberry watermelon",
        "food": "asparagus bread broccoli cake carrot cookie donut hamburger hot_dog ice_cream lollipop onion peanut "
        "peas pizza popsicle potato sandwich steak string_bean",
        "mark": "others text",
    }
)

CREATURES = frozenset({"person", "animal", "bird", "flier", "sea life"})
OUTDOORS = frozenset({"vehicle", "boat", "aircraft", "building", "plant", "sky", "water", "land", "outdoor"})
INDOORS = frozenset({"furniture", "fitting", "household"})

FLAT = frozenset(words("road river ocean pond pool picnic_rug"))
"""These lie on the ground, so all else is in front of them or on them."""


@lru_cache(maxsize=4096)
def standard(category: str) -> str:
    """The spelling that the tables use."""
    name = canonical(category)
    return name if name in _FAMILIES else canonical(name.lower())


def family(category: str) -> str:
    return _FAMILIES.get(standard(category), "thing")


def is_dust(item: Item) -> bool:
    """Specks and page frames have a score of 0. Their ink is kept, but they are never painted, moved or named."""
    return item.score == 0


def members(*families: str) -> frozenset[str]:
    """The categories of some families, or of all."""
    return frozenset(name for name, its in _FAMILIES.items() if its in families or not families)


def look_up(table: Mapping[str, Value], category: str, default: Value) -> Value:
    """A category's entry, or else its family's, which the table writes as `@family`."""
    return table.get(standard(category), table.get("@" + family(category), default))
