"""The paper's categories, and how other names relate to them. A model's own list travels in its file."""


def words(text: str) -> tuple[str, ...]:
    """Split a table of names, in which `_` stands for a space."""
    return tuple(word.replace("_", " ") for word in text.split())


OTHERS = "others"
PEN_CATEGORIES = ("road", OTHERS)
"""What the paper's workers drew with a pen, instead of placing a component."""

PAPER_CATEGORIES = words(
    "airplane apple balloon banana basket bee bench bicycle bird bottle bucket bus butterfly car cat chair chicken "
    "cloud cow cup dinnerware dog duck fence flower grape grass horse house moon mountain people picnic_rug pig "
    "rabbit road sheep sofa star street_lamp sun table tree truck umbrella others"
)
"""In the authors' order: a class id is an index here plus one."""

_FINER_NAMES = {
    "balloon": "hot_air_balloon",
    "bird": "owl parrot flamingo penguin",
    "bucket": "paint_can",
    "car": "van ambulance",
    "cup": "wine_glass",
    "dinnerware": "fork knife spoon teapot frying_pan",
    "duck": "swan",
    "flower": "house_plant",
    "grass": "bush",
    "house": "barn castle church hospital skyscraper",
    "people": "face",
    "truck": "tractor bulldozer",
}
_PARENTS = {name: parent for parent, names in _FINER_NAMES.items() for name in words(names)}

_OTHER_SPELLINGS = {
    "bottle": "wine_bottle",
    "bus": "school_bus",
    "cake": "birthday_cake",
    "car": "police_car",
    "cup": "coffee_cup mug",
    "dinnerware": "plate bowl",
    "face": "smiley_face",
    "grape": "grapes",
    "others": "line squiggle zigzag square circle triangle hexagon octagon",
    "people": "person man woman child yoga",
    "sofa": "couch",
    "street lamp": "streetlight",
    "tree": "palm_tree",
    "truck": "pickup_truck firetruck",
}
_SYNONYMS = {word: name for name, text in _OTHER_SPELLINGS.items() for word in words(text)}


def canonical(name: str) -> str:
    """This package's spelling of a name that public data sets spell otherwise, such as `couch` or `street_lamp`."""
    name = name.replace("_", " ").strip()
    return _SYNONYMS.get(name, name)


def paper_category(name: str) -> str:
    """The one of the paper's 46 that covers a name: itself, its parent (fork is dinnerware), or `others`."""
    name = canonical(name)
    return name if name in PAPER_CATEGORIES else _PARENTS.get(name, OTHERS)
