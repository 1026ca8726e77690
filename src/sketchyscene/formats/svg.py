"""SVG to pixels, without touching any other file."""

import re
import subprocess
import sys
from xml.etree.ElementTree import ParseError, fromstring, tostring

from PIL import Image

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import MAX_SIDE
from sketchyscene.formats.pictures import MAX_PIXELS, open_picture

MAX_SVG_BYTES = 50_000_000
MAX_SECONDS = 20
_SMALLEST_SIDE, _ENLARGED_SIDE = 200, 750
_TOO_LARGE = 3

# resvg would load any local file that an href names.
_HARMLESS_LINK = re.compile(r"#|data:image/(png|jpe?g|gif|webp);base64,")

# resvg runs in a process of its own, since deep nesting crashes it and filters can keep it busy for hours.
# It cannot be asked for a size, so a thumbnail tells whether the full picture is within the limits.
_RENDER = f"""
import struct, sys, resvg_py
svg = sys.stdin.buffer.read().decode()
def render(**options):
    png = resvg_py.svg_to_bytes(svg_string=svg, dpi=96, skip_system_fonts="text" not in svg, **options)
    return png, *struct.unpack(">II", png[16:24])
try:
    _, width, height = render(zoom=1 / 64)
except ValueError:
    width = height = 0
if width * height * 64**2 > {MAX_PIXELS} or max(width, height) * 64 > {MAX_SIDE}:
    sys.exit({_TOO_LARGE})
png, width, height = render()
if max(width, height) < {_SMALLEST_SIDE}:
    png = render(width={_ENLARGED_SIDE}, height={_ENLARGED_SIDE})[0]
sys.stdout.buffer.write(png)
"""


def rasterise_svg(data: bytes) -> Image.Image:
    """RGBA at the drawing's own size, with 96 pixels to the inch. An icon under 200 pixels is drawn at 750."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _RENDER], input=without_links(data), capture_output=True, timeout=MAX_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise LimitError(f"the SVG takes over {MAX_SECONDS} seconds to draw; save it as PNG") from None
    if done.returncode == _TOO_LARGE:
        raise LimitError(f"the SVG is over the limit of {MAX_PIXELS // 10**6} megapixels; give it a smaller size")
    if done.returncode:
        raise InputError("the SVG cannot be drawn: its size is invalid, or it is nested too deeply")
    return open_picture(done.stdout)


def without_links(data: bytes) -> bytes:
    if len(data) > MAX_SVG_BYTES:
        raise LimitError(f"the SVG is over the limit of {MAX_SVG_BYTES // 10**6} MB")
    try:
        root = fromstring(data)  # expat limits the growth of entities, and loads no outside ones
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"not a valid SVG ({error})") from error
    if root.tag.rpartition("}")[2] != "svg":
        raise InputError("XML or HTML, but not an SVG")
    for element in root.iter():
        for name, value in element.items():
            if name.endswith("href") and not _HARMLESS_LINK.match(value):
                del element.attrib[name]
    try:
        cleaned: bytes = tostring(root, "utf-8")
    except RecursionError:
        raise LimitError("the SVG is nested too deeply") from None
    return cleaned
