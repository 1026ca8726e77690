"""Names of things in English: what people call them, plurals, articles and lists."""

import unicodedata
from collections.abc import Iterable, Sequence

from sketchyscene.apps.kinds import by_name, members, standard
from sketchyscene.core.categories import OTHERS, words

NUMBERS = words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)

_SPOKEN = {
    OTHERS: "shape",
    "people": "person",
    "The Eiffel Tower": "Eiffel Tower",
    "dinnerware": "dish",
    "drums": "drum kit",
    "grape": "bunch of grapes",
    "grass": "tuft of grass",
    "lightning": "bolt of lightning",
    "matches": "box of matches",
    "ocean": "sea",
    "peas": "pea pod",
    "rain": "shower of rain",
    "see saw": "seesaw",
    "t-shirt": "T-shirt",
    "teddy-bear": "teddy bear",
    "text": "piece of writing",
    "toothpaste": "tube of toothpaste",
    "bread": "loaf of bread",
    "broccoli": "head of broccoli",
    "asparagus": "spear of asparagus",
    "stairs": "staircase",
} | {
    name: f"pair of {name}"
    for name in words("binoculars eyeglasses flip_flops headphones pants pliers rollerskates scissors shorts")
}

_PLURALS = {
    "person": "people", "sheep": "sheep", "fish": "fish", "deer": "deer", "mouse": "mice", "goose": "geese",
    "foot": "feet", "tooth": "teeth", "leaf": "leaves", "loaf": "loaves", "knife": "knives", "shelf": "shelves",
    "wolf": "wolves", "calf": "calves", "cactus": "cacti", "man": "men", "woman": "women", "child": "children",
    "snowman": "snowmen", "potato": "potatoes", "tomato": "tomatoes", "mosquito": "mosquitoes",
    "tornado": "tornadoes", "aircraft": "aircraft",
}  # fmt: skip

_SYNONYMS = by_name(
    {
        "airplane": "plane aeroplane jet",
        "bicycle": "bike",
        "bush": "shrub hedge",
        "car": "automobile taxi police_car",
        "bus": "school_bus coach",
        "campfire": "fire bonfire",
        "cat": "kitten kitty",
        "cell phone": "phone mobile_phone",
        "chicken": "hen chick rooster cockerel",
        "cow": "bull calf cattle",
        "cup": "mug",
        "dinnerware": "plate bowl",
        "dog": "puppy doggy pup",
        "donut": "doughnut",
        "duck": "duckling",
        "eyeglasses": "glasses spectacles",
        "floor lamp": "lamp",
        "hamburger": "burger",
        "horse": "pony foal",
        "house": "home cottage hut",
        "motorbike": "motorcycle",
        "mountain": "hill",
        "ocean": "wave",
        "people": "man woman child kid boy girl lady human baby figure",
        "picnic rug": "rug blanket picnic_blanket",
        "pig": "piglet piggy",
        "pond": "lake",
        "rabbit": "bunny hare",
        "river": "stream",
        "road": "street path lane track",
        "sailboat": "sailing_boat yacht",
        "sea turtle": "turtle tortoise",
        "sheep": "lamb",
        "soccer ball": "football",
        "sofa": "couch settee",
        "stone": "rock",
        "street lamp": "streetlight street_light lamppost lamp_post",
        "swing set": "swing",
        "table": "desk",
        "teddy-bear": "teddy",
        "television": "tv",
        "text": "writing word letter",
        "tree": "pine palm fir pine_tree palm_tree",
        "truck": "lorry",
    }
)

GROUPS = {
    "animal": members("animal", "bird", "flier", "sea life") - {"submarine", "mermaid"},
    "ball": frozenset(words("baseball basketball soccer_ball")),
    "balloon": frozenset(words("balloon hot_air_balloon")),
    "bird": members("bird"),
    "boat": members("boat"),
    "building": members("building"),
    "food": members("food", "fruit"),
    "fruit": members("fruit"),
    "furniture": members("furniture"),
    "house": frozenset(words("house barn")),
    "insect": frozenset(words("ant bee butterfly mosquito")),
    "lamp": frozenset(words("floor_lamp street_lamp lantern")),
    "pet": frozenset(words("cat dog rabbit")),
    "plant": members("plant") | {"house plant"},
    "ship": members("boat"),
    "vehicle": members("vehicle"),
    "water": members("water"),
}
"""Words that cover several categories. One that is also a category means that category, if the scene has it."""


def singular(category: str) -> str:
    """What one object of a category is called."""
    name = category.replace("_", " ")
    return _SPOKEN.get(name, name)


def plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    *before, last = head.split(" ")
    if last in _PLURALS:
        last = _PLURALS[last]
    elif last.endswith(("s", "x", "z", "ch", "sh")):
        last += "es"
    elif last.endswith("y") and last[-2:-1] not in "aeiou":
        last = last[:-1] + "ies"
    else:
        last += "s"
    return " ".join([*before, last]) + of + rest


def counted(category: str, count: int) -> str:
    """Such as "an apple", "three sheep" or "42 trees"."""
    noun = singular(category)
    if count == 1:
        vowel = noun.lower().startswith((*"aeiou", "hour")) and not noun.lower().startswith(("uni", "ufo", "uk"))
        return f"{'an' if vowel else 'a'} {noun}"
    return f"{NUMBERS[count] if count < len(NUMBERS) else count} {plural(noun)}"


def listed(parts: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def plain(text: str) -> str:
    """In lower case, with each accent or wide letter written in one way."""
    return unicodedata.normalize("NFKC", text).lower().replace("_", " ")


def spellings(category: str) -> set[str]:
    """The singular nouns that mean a category by its own name."""
    return {plain(name).replace("-", " ").strip() for name in (category, singular(category))}


def categories_called(noun: str, among: Iterable[str]) -> set[str]:
    """Those of some categories that a singular noun means: by name, else as a synonym, else as a group."""
    among = set(among)
    meant = _SYNONYMS.get(noun) or standard(noun)
    by_own_name = {name for name in among if noun in spellings(name)}
    by_synonym = {name for name in among if standard(name) == meant}
    return by_own_name or by_synonym or {name for name in among if standard(name) in GROUPS.get(noun, ())}


def singular_forms(noun: str) -> list[str]:
    """The nouns of which this could be the plural, likeliest first."""
    head, of, rest = noun.partition(" of ")
    *before, last = head.split(" ")
    irregular = [one for one, many in _PLURALS.items() if many == last]
    regular = [last.removesuffix(end) + new for end, new in (("s", ""), ("es", ""), ("ies", "y")) if last.endswith(end)]
    return [" ".join([*before, one]) + of + rest for one in irregular + regular if one]
