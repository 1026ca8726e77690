"""A result with each object apart, for drawing programs: cut-out PNGs, layered SVG and PSD."""

import re
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, register_namespace, tostring

import numpy as np
from PIL import Image

from sketchyscene.core.errors import LimitError
from sketchyscene.core.segmentation import Segmentation, SketchObject
from sketchyscene.formats.atomic import replacing, write_bytes
from sketchyscene.formats.pictures import write_picture
from sketchyscene.rendering.trace import outlines

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_PSD_MAX_SIDE = 30_000
_XMP_RIGHTS = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:rights><rdf:Alt>'
    '<rdf:li xml:lang="x-default">{}</rdf:li></rdf:Alt></dc:rights></rdf:Description></rdf:RDF></x:xmpmeta>'
)
"""What drawing programs show as the copyright notice."""
_LONGEST_FILE_LABEL = 48
"""In characters, of up to four bytes each: a file's name may have 255 bytes."""


def cutout(found: SketchObject) -> Image.Image:
    """The object's ink in black on a transparent ground, the size of its box."""
    picture = Image.new("RGBA", (found.box.width, found.box.height))
    picture.putalpha(Image.fromarray(found.cropped_mask.view(np.uint8) * np.uint8(255)))
    return picture


def write_cutouts(result: Segmentation, folder: Path) -> list[Path]:
    """One `007-street-lamp.png` for each object."""
    labels = {found.id: re.sub(r"\W+", "-", found.category)[:_LONGEST_FILE_LABEL] for found in result}
    paths = [folder / f"{id:03}-{label}.png" for id, label in labels.items()]
    for path, found in zip(paths, result, strict=True):
        write_picture(path, cutout(found), result.credit)
    return paths


def _layer_name(found: SketchObject) -> str:
    return f"{_printable(found.category)}{'?' * found.unsure} {found.id}"


def _printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def write_layered_svg(result: Segmentation, path: Path) -> None:
    """Each object as a named layer that holds the traced outline of its ink."""
    register_namespace("inkscape", _INKSCAPE)
    size = {"width": str(result.width), "height": str(result.height), "viewBox": f"0 0 {result.width} {result.height}"}
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size})
    if result.credit:
        SubElement(root, "desc").text = _printable(result.credit)
    # An outline runs through the middles of the edge pixels, so a stroke of 1 gives the other half back.
    style = {"fill-rule": "evenodd", "stroke": "#000", "stroke-linejoin": "round", "stroke-linecap": "round"}
    for found in result:
        naming = {f"{{{_INKSCAPE}}}groupmode": "layer", f"{{{_INKSCAPE}}}label": _layer_name(found)}
        layer = SubElement(root, "g", {"id": f"object-{found.id}", **naming})
        SubElement(layer, "title").text = _printable(found.category)
        polygons = (polygon + found.box[:2] for polygon in outlines(found.cropped_mask))
        steps = "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in polygon.tolist()) + "Z" for polygon in polygons)
        SubElement(layer, "path", {"d": steps, **style})
    write_bytes(path, tostring(root, "utf-8", xml_declaration=True))


def write_psd(result: Segmentation, path: Path) -> None:
    """Each object as a named layer over white paper."""
    from psd_tools import PSDImage
    from psd_tools.constants import Compression, Resource
    from psd_tools.psd.image_resources import ImageResource

    if max(result.width, result.height) > _PSD_MAX_SIDE:
        raise LimitError(f"PSD holds at most {_PSD_MAX_SIDE:,} pixels a side")
    document = PSDImage.new("RGB", (result.width, result.height), color=255)
    document.create_pixel_layer(Image.new("RGB", document.size, "white"), name="paper")
    for found in result:
        document.create_pixel_layer(cutout(found), name=_layer_name(found), top=found.box.y0, left=found.box.x0)
    # `document.save` would composite the layers for the preview, which takes many times as long as this.
    file = document.low_level
    if result.credit:
        notice = _XMP_RIGHTS.format(escape(_printable(result.credit))).encode()
        file.image_resources[Resource.XMP_METADATA] = ImageResource(key=Resource.XMP_METADATA, data=notice)
    file.image_data.compression = Compression.RLE
    file.image_data.set_data([np.where(result.sketch.ink, np.uint8(0), np.uint8(255)).tobytes()] * 3, file.header)
    with replacing(path) as draft, draft.open("wb") as stream:
        file.write(stream)
