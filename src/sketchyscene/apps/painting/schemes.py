"""The parts of each category and their default colours.

A colour is a name from `colours`, or several with `|` between them, of which each object takes one. `+` and `-` stand
for a lighter and a darker shade of the first part's colour, so they follow an instruction that changes it.
"""

from dataclasses import dataclass

from sketchyscene.apps.kinds import by_name, look_up, members

PARTS = {
    "plain": ("body", "details"),
    "animal": ("body", "spots", "eyes", "face"),
    "bird": ("body", "wings", "beak", "eyes", "comb"),
    "person": ("shirt", "trousers", "skin", "hair", "shoes", "eyes"),
    "tree": ("crown", "trunk", "fruit"),
    "flower": ("petals", "centre", "leaves", "pot"),
    "house": ("walls", "roof", "windows", "door", "trim"),
    "vehicle": ("body", "windows", "wheels", "hubs", "lights"),
    "boat": ("hull", "sails", "windows"),
    "sun": ("body", "rays"),
    "mountain": ("body", "snow"),
    "screen": ("body", "screen"),
    "topped": ("body", "top"),
    "capped": ("top", "bottom", "spots"),
    "striped": ("body", "second", "third", "fourth", "fifth", "sixth"),
}
"""For each way of dividing a silhouette, the names of the parts. The first is the main one."""

_CHEERFUL = "red|blue|orange|teal|purple|gold|rose"
_SKINS = "peach|ochre|peach|umber"

_SCHEMES = by_name(
    {
        f"person {_CHEERFUL} navy|slate|blue|brown {_SKINS} coffee|blond|brown|black coffee white": "@person mermaid",
        "person white white peach blond gold white": "angel",
        "animal tan|wood|ginger + white =": "@animal",
        "animal ginger|silver|tan + white =": "cat",
        "animal white|cream|tan coffee white =": "cow",
        "animal white = white ochre": "sheep",
        "animal pink - white =": "pig",
        "animal white|cream|silver pink white =": "rabbit mouse",
        "animal brown + white =": "bear horse monkey squirrel hedgehog teddy-bear kangaroo ant",
        "animal grey + white =": "elephant rhinoceros raccoon mosquito",
        "animal slate + white =": "bat spider shark",
        "animal gold brown white =": "giraffe lion bee",
        "animal orange cream white =": "tiger",
        "animal white black white =": "zebra panda",
        "animal leaf lime white =": "crocodile dragon frog snake sea_turtle",
        "animal red + white =": "crab lobster scorpion",
        "animal blue + white =": "dolphin whale",
        "animal orange|yellow|rose|teal + white =": "fish",
        "animal violet + white =": "octopus",
        "animal orange|violet|rose|cyan yellow yellow =": "butterfly",
        "bird blue|red|gold|teal + orange white =": "bird",
        "bird cream|ginger|white - gold white red": "chicken",
        "bird yellow|white - orange white =": "duck",
        "bird white - orange white =": "swan",
        "bird pink - black white =": "flamingo",
        "bird brown tan gold white =": "owl",
        "bird green red gold white red": "parrot",
        "bird slate white orange white =": "penguin",
        "tree green|leaf|pine brown red": "tree",
        "tree green lime =": "broccoli",
        "flower rose|violet|red|pink|orange yellow green brick": "flower",
        "flower green + green brick": "house_plant",
        "house cream|peach|light_yellow|pale_blue brick|red|slate glass brown white": "@building",
        "house red slate glass cream white": "barn",
        "house stone blue glass brown +": "castle jail",
        "house white red glass blue silver": "hospital lighthouse",
        "house silver|light_slate|stone slate glass slate +": "skyscraper",
        "vehicle red|blue|teal|orange glass black silver yellow": "@vehicle",
        "vehicle gold glass black silver white": "bus bulldozer",
        "vehicle white glass black silver red": "ambulance",
        "vehicle green glass black yellow yellow": "tractor",
        "boat brick|blue|wood white glass": "@boat",
        "boat grey silver glass": "aircraft_carrier",
        "sun yellow orange": "sun",
        "mountain moss|light_slate white": "mountain",
        "screen slate glass": "television computer laptop cell_phone microwave camera",
        "screen silver glass": "oven washing_machine dishwasher",
        "screen red|teal|wood white": "clock alarm_clock wristwatch compass calendar",
        "screen wood glass": "picture_frame",
        "topped red green": "apple strawberry",
        "topped lime green": "pear",
        "topped orange green": "carrot",
        "topped gold green": "pineapple",
        "topped cream orange": "candle",
        "capped red|blue|teal white +": "bicycle",
        "capped red cream white": "mushroom",
        "capped pink|mint tan red": "ice_cream popsicle lollipop",
        "capped yellow slate white": "floor_lamp street_lamp light_bulb",
        "capped orange brown yellow": "campfire",
        "striped red orange yellow green blue purple": "rainbow",
        f"striped {_CHEERFUL} cream = cream = cream": "umbrella parachute hot_air_balloon kite tent picnic_rug",
        "striped slate red gold green = =": "traffic_light",
        "plain cloud =": "cloud",
        "plain light_yellow -": "moon",
        "plain yellow +": "star lightning banana submarine pencil lantern chandelier",
        "plain water +": "@water rain waterslide hot_tub",
        "plain asphalt =": "road",
        "plain green +": "grass bush cactus leaf asparagus peas string_bean garden_hose",
        "plain green red": "watermelon",
        "plain purple =": "grape blackberry",
        "plain navy +": "blueberry pants shorts passport",
        "plain tan red": "pizza",
        "plain tan coffee": "cookie potato peanut",
        "plain tan leaf": "hamburger sandwich",
        "plain tan brick": "hot_dog bread",
        "plain pink cream": "cake donut brain eraser",
        "plain brick peach": "steak fireplace",
        "plain sand +": "onion map bandage hourglass",
        "plain peach white": "face hand foot",
        "plain wood +": "@furniture basket bench fence bridge ladder door stairs canoe baseball_bat boomerang broom "
        "guitar hockey_stick rake see_saw swing_set matches paintbrush",
        "plain brown +": "cello violin belt suitcase shoe rifle piano",
        "plain teal|rose|blue|violet +": "sofa bed sleeping_bag",
        "plain white glass": "bathtub sink toilet airplane window snowflake eye",
        "plain white silver": "dinnerware envelope postcard spreadsheet tooth skull power_outlet baseball toothpaste",
        "plain white red": "snowman",
        "plain white black": "soccer_ball",
        "plain pale_yellow|pale_blue|pink +": "pillow",
        "plain silver +": "fork knife spoon key nail paper_clip saw scissors sword axe shovel pliers toaster stove "
        "syringe stethoscope fan ceiling_fan microphone The_Eiffel_Tower bottlecap screwdriver golf_club "
        "flying_saucer tornado wheel",
        "plain stone =": "stone",
        "plain slate silver": "anvil cannon binoculars calculator clarinet dumbbell frying_pan hammer headphones "
        "hockey_puck keyboard radio remote_control stereo",
        "plain gold +": "crown harp saxophone trombone trumpet bracelet necklace",
        "plain glass white": "wine_glass eyeglasses diamond",
        "plain mint|glass +": "bottle",
        "plain red white": "stop_sign fire_hydrant mailbox heart lipstick telephone megaphone drums bowtie",
        "plain red glass": "helicopter motorbike",
        "plain orange =": "basketball",
        f"plain {_CHEERFUL} +": "backpack balloon book bucket cooler crayon cup diving_board drill feather flashlight "
        "flip_flops hat helmet jacket lighter marker paint_can purse roller_coaster rollerskates skateboard snorkel "
        "sock sweater t-shirt teapot tennis_racquet toothbrush vase",
        "plain cream +": "@mark",
    }
)
KNOWN_CATEGORIES = tuple(sorted({*members(), *_SCHEMES} - {name for name in _SCHEMES if name.startswith("@")}))
_UNKNOWN = "plain peach|mint|lilac|light_yellow|light_blue +"


@dataclass(frozen=True)
class Scheme:
    """How one category is painted.

    Attributes:
        layout: A key of `PARTS`.
        colours: For each part, the choices of colour. `=` is the first part's own.
    """

    layout: str
    colours: tuple[tuple[str, ...], ...]

    @property
    def parts(self) -> tuple[str, ...]:
        return PARTS[self.layout]


def scheme_of(category: str) -> Scheme:
    layout, *colours = look_up(_SCHEMES, category, _UNKNOWN).split()
    return Scheme(layout, tuple(tuple(choices.replace("_", " ").split("|")) for choices in colours))
