"""What lies on, in and beside each kind of thing."""

from typing import Literal, NamedTuple, TypeAlias

from sketchyscene.core.categories import words

Relation: TypeAlias = Literal["on", "in", "atop", "astride", "held", "beside", "below"]
"""Standing on its surface; inside its outline; on its highest point; sitting on it; at hand's height; the rest."""


class Company(NamedTuple):
    relation: Relation
    names: tuple[str, ...]
    chance: float
    most: int
    size: tuple[float, float]
    """The least and the most of a guest's longer side, as a share of its host's."""


_FOOD = (
    "apple apple banana grape pear strawberry bread cake cookie donut pizza sandwich hamburger hot_dog carrot onion "
    "potato broccoli mushroom steak fish "
)
_TABLEWARE = "cup cup cup dinnerware dinnerware bottle teapot wine_glass fork knife spoon basket vase candle "
_BELONGINGS = "book book book cell_phone pencil camera eyeglasses key clock vase cup floor_lamp hat purse backpack "
_HELD = (
    "book umbrella balloon cell_phone camera flower cup backpack backpack purse suitcase baseball_bat tennis_racquet "
    "guitar baseball soccer_ball ice_cream broom microphone kite teddy-bear"
)
_RULES: list[tuple[str, Relation, str, float, int, tuple[float, float]]] = [
    ("table", "on", "computer computer laptop laptop television microwave", 0.3, 1, (0.3, 0.55)),
    ("table", "on", _FOOD + _TABLEWARE + _BELONGINGS, 0.85, 6, (0.09, 0.3)),
    ("table", "beside", "chair chair chair people", 0.35, 2, (0.55, 0.95)),
    ("picnic_rug", "on", _FOOD + _TABLEWARE, 1, 5, (0.12, 0.3)),
    ("dresser fireplace", "atop", _BELONGINGS + "television picture_frame", 0.6, 3, (0.2, 0.45)),
    ("dresser", "in", _BELONGINGS + "sock t-shirt belt necklace shoe", 0.2, 3, (0.15, 0.3)),
    ("sink", "in", "dinnerware cup fork spoon knife", 0.3, 3, (0.15, 0.3)),
    ("oven microwave", "in", "pizza cake bread dinnerware", 0.15, 1, (0.25, 0.4)),
    ("stone fence car", "atop", "people bird cat", 0.12, 1, (0.35, 0.8)),
    ("flower", "atop", "butterfly bee", 0.12, 1, (0.25, 0.5)),
    ("tent house", "beside", "people tree dog campfire ladder", 0.25, 1, (0.35, 0.7)),
    ("stove", "on", "frying_pan teapot", 0.4, 1, (0.3, 0.5)),
    ("bed", "on", "pillow", 0.8, 2, (0.17, 0.3)),
    ("bed sofa bench chair", "on", "pillow cat dog teddy-bear book laptop backpack suitcase hat", 0.4, 2, (0.17, 0.4)),
    ("sofa bench", "astride", "people", 0.5, 2, (0.5, 0.9)),
    ("chair bicycle motorbike horse camel canoe swing_set toilet", "astride", "people", 0.6, 1, (0.6, 1.1)),
    ("skateboard", "atop", "people", 0.6, 1, (1.2, 2)),
    ("dinnerware frying_pan basket", "in", _FOOD, 0.8, 7, (0.14, 0.42)),
    ("dinnerware", "beside", "fork knife spoon cup", 0.35, 2, (0.4, 0.8)),
    ("computer", "below", "keyboard", 0.7, 1, (0.7, 1)),
    ("keyboard laptop", "beside", "mouse", 0.5, 1, (0.18, 0.32)),
    ("vase", "atop", "flower", 0.7, 3, (0.5, 1)),
    ("cake", "atop", "candle", 0.3, 4, (0.25, 0.4)),
    ("tree", "in", "apple apple bird leaf", 0.15, 5, (0.07, 0.14)),
    ("pond pool bathtub", "in", "duck duck fish fish swan frog people canoe", 0.75, 3, (0.15, 0.35)),
    ("picture_frame television", "in", "people face flower tree house mountain", 0.2, 1, (0.35, 0.55)),
    ("road", "on", "car car car bus truck bicycle motorbike people", 0.9, 3, (0.15, 0.35)),
    ("ocean river", "on", "sailboat sailboat canoe speedboat cruise_ship", 0.5, 2, (0.15, 0.4)),
    ("ocean", "below", "fish fish fish shark whale octopus crab sea_turtle", 0.4, 5, (0.1, 0.25)),
    ("cloud", "below", "rain", 0.05, 1, (0.8, 1.3)),
    ("people", "held", _HELD, 0.4, 1, (0.2, 0.55)),
    ("people", "atop", "hat hat hat helmet crown", 0.15, 1, (0.2, 0.35)),
]
COMPANY = {
    host: [
        Company(relation, words(names), chance, most, size)
        for hosts, relation, names, chance, most, size in _RULES
        if host in words(hosts)
    ]
    for host in {host for rule in _RULES for host in words(rule[0])}
}

LADEN = frozenset(words("table picnic_rug dresser bed sofa bench dinnerware computer pond road ocean"))
"""Telling things from what they lie on is the hard part, so most vignettes have one of these, drawn large."""
RIDDEN = frozenset(host for host, rules in COMPANY.items() if any(rule.relation == "astride" for rule in rules))
LIE_FLAT = frozenset(words("book cell_phone pizza dinnerware keyboard pillow cookie donut fork knife spoon pencil"))
"""On a surface, these are often foreshortened."""
IN_ROWS = frozenset(
    words(
        "tree tree house skyscraper people flower cloud bird car bush book "
        "chair street_lamp sheep fish star leaf balloon bee duck cow bottle"
    )
)
SPRAWLING = frozenset(words("grass ocean road river mountain fence"))
