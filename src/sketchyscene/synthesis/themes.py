"""Kinds of scene, each a choice among the paper's three super-classes: weather, field and object."""

from dataclasses import dataclass

from sketchyscene.core.categories import words

WEATHER: dict[tuple[str, ...], float] = {
    ("sun", "cloud"): 5,
    ("cloud",): 2,
    ("sun",): 2,
    ("moon", "star"): 1,
    ("moon", "cloud"): 0.2,
    ("cloud", "rainbow"): 0.4,
    ("rain",): 0.2,
}


@dataclass(frozen=True)
class Theme:
    """A name that is listed twice is twice as likely.

    Attributes:
        core: Always there.
        field: The surroundings.
        objects: Who and what is in them.
        filler: What a crowded scene has more of.
        scarce: At most two of each.
        trees: The form of the trees, if the place decides it.
    """

    outdoors: bool
    core: tuple[str, ...]
    field: tuple[str, ...]
    objects: tuple[str, ...]
    filler: tuple[str, ...]
    scarce: tuple[str, ...] = ()
    trees: str | None = None


def _outdoors(
    core: str,
    field: str,
    objects: str,
    filler: str = "grass flower tree",
    scarce: str = "chair",
    trees: str | None = None,
) -> Theme:
    return Theme(True, words(core), words(field), words(objects), words(filler), words(scarce), trees)


def _indoors(core: str, field: str, objects: str, scarce: str = "chair") -> Theme:
    return Theme(False, words(core), words(field), words(objects), (), words(scarce))


THEMES: dict[str, Theme] = {
    "garden": _outdoors(
        "house",
        "tree tree tree mountain flower flower fence fence road grass bush table",
        "people people people dog dog cat cat rabbit butterfly butterfly bee bird bucket chicken apple bicycle "
        "bench snail mailbox soccer_ball",
    ),
    "farm": _outdoors(
        "",
        "house house house fence fence fence tree tree mountain grass barn barn windmill pond bucket",
        "cow cow cow horse horse sheep sheep sheep pig pig chicken chicken chicken duck duck dog people tractor",
    ),
    "park": _outdoors(
        "tree",
        "bench bench bench mountain street_lamp road flower grass fence pond bush swing_set see_saw",
        "people people people people people dog dog bird bird balloon balloon bicycle duck cat umbrella butterfly kite "
        "squirrel soccer_ball",
    ),
    "picnic": _outdoors(
        "picnic_rug tree basket",
        "mountain grass flower",
        "people people people apple apple banana grape bottle cup dinnerware dog cake sandwich watermelon",
    ),
    "street": _outdoors(
        "road house",
        "tree tree tree street_lamp street_lamp fence mountain skyscraper church hospital traffic_light stop_sign",
        "car car car car bus bus truck truck people people bicycle dog airplane umbrella van ambulance motorbike "
        "fire_hydrant helicopter",
        "tree grass flower",
    ),
    "countryside": _outdoors(
        "",
        "mountain mountain mountain tree tree tree tree house road grass flower stone pond tent castle",
        "rabbit rabbit bird bird horse sheep cow duck people people airplane butterfly bee apple balloon "
        "hot_air_balloon "
        "campfire mushroom hedgehog owl",
    ),
    "dining room": _indoors(
        "table chair dinnerware window",
        "picture_frame clock house_plant dresser stove sink",
        "people people people cup cup dinnerware dinnerware dinnerware bottle apple banana grape cat dog cake teapot "
        "bread vase pizza candle fork spoon wine_glass",
        scarce="",
    ),
    "living room": _indoors(
        "sofa",
        "window window picture_frame clock table table chair television floor_lamp house_plant door fireplace",
        "people people people cat cat dog dog cup apple bottle basket pillow book teddy-bear vase laptop guitar",
    ),
    "bedroom": _indoors(
        "bed",
        "window picture_frame clock dresser door floor_lamp chair table ceiling_fan",
        "people people pillow pillow teddy-bear cat book backpack alarm_clock shoe",
    ),
    "seaside": _outdoors(
        "ocean",
        "tree stone stone lighthouse",
        "sailboat sailboat sailboat fish fish whale dolphin shark octopus sea_turtle crab people people bird bucket "
        "canoe speedboat cruise_ship submarine umbrella",
        "stone fish",
        scarce="tree",
        trees="palm",
    ),
    "safari": _outdoors(
        "tree",
        "mountain mountain grass bush stone cactus pond river",
        "elephant giraffe zebra tiger camel rhinoceros kangaroo monkey crocodile flamingo snake parrot people",
        "grass stone tree",
        scarce="people",
        trees="leafy",
    ),
    "study": _indoors(
        "table",
        "chair chair window clock calendar floor_lamp door map power_outlet",
        "people people computer laptop keyboard mouse book book pencil cup cell_phone telephone scissors eyeglasses "
        "headphones calculator crayon envelope paintbrush piano guitar violin drums microphone trumpet",
    ),
    "bathroom": _indoors(
        "",
        "bathtub toilet sink washing_machine window door",
        "people toothbrush toothpaste bucket broom basket t-shirt pants sock shoe jacket shorts hat",
    ),
    "playground": _outdoors(
        "people",
        "swing_set see_saw pool waterslide roller_coaster tree fence bench",
        "soccer_ball basketball baseball baseball_bat tennis_racquet skateboard rollerskates kite balloon snowman dog "
        "hammer axe shovel rake ladder bulldozer",
    ),
}
