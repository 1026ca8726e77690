"""Colours by name, and the palettes that tint the default ones."""

import colorsys
import re
from typing import Literal, TypeAlias

from PIL import ImageColor

Colour: TypeAlias = tuple[int, int, int]
Palette: TypeAlias = Literal["bright", "pastel", "autumn", "winter"]

_PAINTBOX = {
    "red": "#e8504a", "orange": "#f7923a", "yellow": "#ffd84a", "green": "#5cb85a", "blue": "#4a90e0",
    "purple": "#9d6fd0", "pink": "#f7a1c0", "brown": "#a46e45", "grey": "#a9b0b8", "gray": "#a9b0b8",
    "black": "#4a4a55", "white": "#fafaf7", "cream": "#fbeccb", "tan": "#e0b47e", "gold": "#f4bf3a",
    "golden": "#f4bf3a", "silver": "#d3d9e0", "teal": "#3cb5ad", "lime": "#a6d65a", "navy": "#41599c",
    "peach": "#fbd0ae", "violet": "#b58ae0", "cyan": "#6fd6e4", "blond": "#f2d07a", "blonde": "#f2d07a",
    "ginger": "#ee9f52", "wood": "#cf9a62", "brick": "#cc6450", "slate": "#6c7a90", "glass": "#c4e8fa",
    "pine": "#3f9e62", "leaf": "#74c458", "water": "#62bdec", "cloud": "#f3f7fd", "asphalt": "#a3a5ad",
    "sand": "#f3dfa8", "mint": "#a8e2c4", "lilac": "#cfb6ee", "rose": "#f2728f", "coffee": "#75503a",
    "ochre": "#e3b088", "umber": "#b98058", "moss": "#8fae88", "stone": "#c2bcb2",
}  # fmt: skip
"""Softer than the colours of these names in CSS, so that dark lines show on them."""

_SHADES = {"light": 0.45, "pale": 0.6, "dark": -0.32, "deep": -0.2, "bright": 0.0}
WHITE: Colour = (255, 255, 255)


def named(name: str) -> Colour | None:
    """A colour such as "red", "dark green", "sky blue" or "#ff8800", or None."""
    name = name.strip().lower()
    shade, _, rest = name.partition(" ")
    if shade in _SHADES and (base := named(rest)):
        return shaded(base, _SHADES[shade])
    name = _PAINTBOX.get(name, name.replace(" ", ""))
    if name not in ImageColor.colormap and not re.fullmatch(r"#([0-9a-f]{3}){1,2}", name):
        return None
    red, green, blue = ImageColor.getrgb(name)[:3]
    return red, green, blue


def paint_of(name: str) -> Colour:
    """A colour whose name is known to be good."""
    colour = named(name)
    assert colour is not None, name
    return colour


def to_hex(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def mixed(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def shaded(colour: Colour, amount: float) -> Colour:
    """Towards white for a positive amount, and towards black for a negative one."""
    return mixed(colour, WHITE if amount > 0 else (0, 0, 0), abs(amount))


def lightness(colour: Colour) -> float:
    return (0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]) / 255


def in_palette(colour: Colour, palette: Palette, *, foliage: bool = False, turn: float = 0.5) -> Colour:
    """A default colour under a palette. `turn`, from 0 to 1, is how far the leaves of autumn have turned."""
    hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    if palette == "pastel":
        return mixed(colour, (255, 250, 248), 0.42)
    if palette == "autumn" and foliage and 0.2 < hue < 0.45:
        red, green, blue = colorsys.hls_to_rgb(0.14 - 0.11 * turn, max(light, 0.55), max(saturation, 0.72))
        return round(255 * red), round(255 * green), round(255 * blue)
    if palette == "autumn":
        return mixed(colour, (232, 170, 96), 0.14)
    if palette == "winter":
        return mixed(colour, (214, 232, 244), 0.5 if foliage else 0.15)
    return colour
