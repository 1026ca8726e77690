"""What people tend to draw together. It is written from general knowledge, and counted from no real scene."""

from collections import Counter

from sketchyscene.core.categories import words

_WEIGHTS = 8, 3, 1


def _place(*tiers: str) -> Counter[str]:
    """From the names that are usual there, those that are frequent, and those that are possible."""
    return Counter({name: weight for weight, tier in zip(_WEIGHTS, tiers, strict=True) for name in words(tier)})


_ANYWHERE = Counter({"people": 20, "others": 2})
_SKY = _place("cloud sun", "bird", "moon star airplane rain rainbow") + Counter({"cloud": 4})
_ROOM = _place("table", "chair window door cup book", "clock picture_frame cat dog vase flower light_bulb house_plant")

OUTDOORS = {
    "garden": _place(
        "house tree flower grass",
        "fence dog cat bush car butterfly mountain bench bicycle table leaf",
        "bee rabbit apple ladder mailbox garden_hose rake shovel bucket snail snowman snowflake pool chair mushroom "
        "ant spider swing_set road hat broom",
    ),
    "park": _place(
        "tree bench grass dog",
        "flower bicycle pond kite balloon umbrella bush street_lamp duck fence cat hat",
        "swing_set see_saw squirrel skateboard swan bridge leaf backpack soccer_ball ice_cream fish frog camera book "
        "rollerskates waterslide roller_coaster purse eyeglasses butterfly",
    ),
    "picnic": _place(
        "tree basket",
        "picnic_rug table apple grass banana bread bottle cup sandwich flower",
        "cake grape watermelon dinnerware cooler bench hot_dog hamburger pizza umbrella dog ant",
    ),
    "farm": _place(
        "tree grass fence house",
        "cow horse sheep barn pig chicken dog mountain duck flower",
        "tractor windmill pond bucket cat rabbit carrot bush truck hat river apple",
    ),
    "street": _place(
        "car house road tree",
        "bus truck bicycle traffic_light street_lamp skyscraper motorbike stop_sign train",
        "fire_hydrant van ambulance hospital church bench dog umbrella bridge skateboard helmet helicopter suitcase "
        "backpack mailbox bulldozer The_Eiffel_Tower clock fence",
    ),
    "hills": _place(
        "mountain tree grass",
        "river tent house bush flower bridge stone campfire",
        "backpack bear horse sheep castle hot_air_balloon helicopter parachute train car road pond canoe fish owl "
        "mushroom rabbit sleeping_bag lantern flashlight axe snake lightning tornado hedgehog raccoon squirrel bat",
    ),
    "zoo": _place(
        "tree grass",
        "giraffe elephant zebra bear fence bush monkey lion",
        "tiger panda camel kangaroo rhinoceros crocodile flamingo snake parrot penguin cactus pond river stone "
        "mountain horse leaf banana scorpion",
    ),
    "sea": _place(
        "ocean fish sailboat",
        "umbrella tree canoe whale shark crab",
        "dolphin octopus sea_turtle lighthouse cruise_ship speedboat submarine stone chair bucket kite castle snorkel "
        "mountain bridge mermaid lobster flip_flops hat",
    ),
    "sport": _place(
        "",
        "soccer_ball baseball baseball_bat tennis_racquet basketball skateboard grass hat tree",
        "fence bench helmet golf_club hockey_stick hockey_puck dog kite bicycle pool diving_board dumbbell shoe",
    ),
}
INDOORS = {
    "kitchen": _place(
        "dinnerware",
        "stove oven sink microwave bottle knife apple frying_pan",
        "toaster dishwasher teapot dresser spoon fork banana bread carrot onion potato broccoli basket pizza cake",
    ),
    "meal": _place(
        "dinnerware cup table",
        "fork knife spoon pizza cake apple banana bottle bread sandwich wine_glass candle basket",
        "donut cookie hamburger hot_dog carrot broccoli grape pear strawberry pineapple watermelon steak teapot "
        "ice_cream mushroom onion potato peas string_bean asparagus fish balloon lollipop",
    ),
    "living room": _place(
        "sofa television",
        "floor_lamp pillow cat dog picture_frame vase",
        "remote_control fireplace dresser teddy-bear laptop cell_phone telephone stairs chandelier ceiling_fan fan "
        "stereo radio candle piano guitar",
    ),
    "bedroom": _place(
        "bed pillow",
        "dresser floor_lamp teddy-bear",
        "alarm_clock backpack suitcase shoe t-shirt pants sock hat jacket purse television laptop cell_phone "
        "ceiling_fan belt necklace sweater shorts",
    ),
    "study": _place(
        "computer laptop book chair",
        "keyboard mouse pencil cell_phone",
        "backpack floor_lamp telephone calculator calendar scissors eyeglasses headphones envelope eraser crayon "
        "marker paper_clip camera key map apple",
    ),
}
OTHER_ROOMS = {
    "bathroom": _place(
        "toilet sink bathtub", "toothbrush window door", "toothpaste washing_machine cup bottle bucket basket broom"
    ),
    "stage": _place("", "guitar piano microphone drums chair", "violin cello trumpet saxophone harp trombone stereo"),
    "workshop": _place("table", "hammer saw screwdriver ladder", "nail drill pliers axe paint_can paintbrush bucket"),
}

PLACES: dict[str, Counter[str]] = (
    {name: things + _SKY + _ANYWHERE for name, things in OUTDOORS.items()}
    | {name: things + _ROOM + _ANYWHERE for name, things in INDOORS.items()}
    | {name: things + _ANYWHERE for name, things in OTHER_ROOMS.items()}
)
"""For each kind of place, how often each name is expected there."""
