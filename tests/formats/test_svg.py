import base64

import pytest
from PIL import Image

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.formats import svg as svg_format
from sketchyscene.formats.read import read_sketch
from tests.drawings import STROKES, assert_same_ink, picture, saved

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
EMBEDDED = base64.b64encode(saved(picture())).decode()
LINES = "".join(
    f'<polyline fill="none" stroke="black" stroke-width="3" points="{" ".join(map(str, stroke.ravel()))}"/>'
    for stroke in STROKES
)


def svg(body, size='width="800" height="600"', head=""):
    return f"{head}<svg {NAMESPACES} {size}>{body}</svg>".encode()


@pytest.mark.parametrize(
    "data",
    [
        svg(LINES),
        svg(LINES, 'viewBox="0 0 800 600"'),
        svg(LINES, 'width="600pt" height="450pt" viewBox="0 0 800 600"'),
        svg(LINES.replace("black", "&pen;"), head='<!DOCTYPE svg [<!ENTITY pen "navy">]>'),
        svg(f'<defs><g id="a">{LINES}</g></defs><use xlink:href="#a"/>'),
        svg(f'<image width="800" height="600" href="data:image/png;base64,{EMBEDDED}"/>'),
        svg(LINES).decode().encode("utf-16"),
    ],
    ids=["plain", "view box", "points", "entities", "use", "embedded picture", "UTF-16"],
)
def test_a_drawing_is_read_at_its_own_size(data):
    assert_same_ink(read_sketch(data).ink)


def test_an_icon_is_enlarged():
    assert read_sketch(svg(LINES, 'width="24" height="18" viewBox="0 0 800 600"')).width == 750


@pytest.mark.parametrize(
    "body",
    [
        '<image width="800" height="600" href="{path}"/>',
        '<image width="800" height="600" xlink:href="{path}"/>',
        '<filter id="f"><feImage href="{path}"/></filter><rect width="800" height="600" filter="url(#f)"/>',
        '<image width="800" height="600" href="data:image/svg+xml;base64,{nested}"/>',
    ],
)
def test_local_files_are_not_loaded(tmp_path, body):
    path = tmp_path / "private.png"
    picture().save(path)
    nested = base64.b64encode(svg(f'<image width="800" height="600" href="{path}"/>')).decode()
    assert not read_sketch(svg(body.format(path=path, nested=nested))).ink.any()


def test_outside_entities_are_refused(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    with pytest.raises(InputError, match="not a valid SVG"):
        read_sketch(svg("<text>&a;</text>", head=f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{tmp_path}/private.txt">]>'))


def test_a_huge_canvas_is_refused():
    with pytest.raises(LimitError, match="megapixels"):
        read_sketch(svg(LINES, 'width="60000" height="60000"'))


def test_deep_nesting_is_refused():
    with pytest.raises(InputError, match="nested too deeply"):
        read_sketch(svg("<g>" * 5000 + LINES + "</g>" * 5000))


def test_endless_drawing_is_stopped(monkeypatch):
    monkeypatch.setattr(svg_format, "MAX_SECONDS", 0.001)
    with pytest.raises(LimitError, match="seconds"):
        svg_format.rasterise_svg(svg(LINES))


def test_the_result_is_transparent_where_nothing_is_drawn():
    drawn = svg_format.rasterise_svg(svg(LINES))
    assert isinstance(drawn, Image.Image) and drawn.getpixel((0, 0))[3] == 0
