import json
import struct
import zlib
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.formats.read import read_sketch, read_sketches
from tests.drawings import INK, assert_same_ink, picture, saved

CLEAN = picture()
GREY = np.asarray(CLEAN.convert("L"))


def transparent(shade):
    return Image.fromarray(np.dstack([np.full((*GREY.shape, 3), shade, np.uint8), 255 - GREY]))


def exif_turned(kind):
    exif = Image.Exif()
    exif[274] = 6
    return saved(CLEAN.transpose(Image.Transpose.ROTATE_90), kind, exif=exif)


def heic():
    pytest.importorskip("pillow_heif", reason="needs the heic extra").register_heif_opener()
    return saved(CLEAN, "HEIF", quality=80, enc_params={"preset": "ultrafast"})


def npy(array):
    buffer = BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


FORMS = {
    **{kind: lambda kind=kind: saved(CLEAN, kind) for kind in ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP")},
    **{f"turned {kind}": lambda kind=kind: exif_turned(kind) for kind in ("JPEG", "PNG", "TIFF", "WEBP")},
    "HEIC": heic,
    "PDF": lambda: saved(CLEAN, "PDF", resolution=150),
    "CMYK": lambda: saved(CLEAN.convert("CMYK"), "JPEG"),
    "fax": lambda: saved(Image.fromarray(~INK), "TIFF", compression="group4"),
    "16 bits": lambda: saved(Image.fromarray(GREY.astype(np.uint16) * 257)),
    "12 bits in 16": lambda: saved(Image.fromarray(GREY.astype(np.uint16) * 16), "TIFF"),
    "transparent": lambda: saved(transparent(0)),
    "transparent, white pen": lambda: saved(transparent(255)),
    "palette, transparent": lambda: saved(Image.fromarray(INK.view(np.uint8)).convert("P"), transparency=0),
    "animated": lambda: saved(CLEAN, "GIF", save_all=True, append_images=[CLEAN.rotate(180)]),
    "PIL image": lambda: CLEAN,
    "open file": lambda: BytesIO(saved(CLEAN)),
    "RGB array": lambda: np.asarray(CLEAN),
    "float array": lambda: np.asarray(CLEAN) / 255,
    "mask": lambda: INK,
    "mask of paper": lambda: ~INK,
    "ones and zeros": lambda: INK.astype(np.uint8),
    "one channel": lambda: GREY[..., None],
    "Fortran order": lambda: np.asfortranarray(GREY),
    "npy": lambda: npy(GREY),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_ink(form):
    assert_same_ink(read_sketch(FORMS[form]()).ink)


def test_a_large_jpeg_gives_ink_at_its_own_upright_size():
    exif = Image.Exif()
    exif[274] = 8
    large = CLEAN.resize((4000, 3000)).transpose(Image.Transpose.ROTATE_270)
    assert_same_ink(read_sketch(saved(large, "JPEG", exif=exif)).ink[2::5, 2::5])


def test_the_content_counts_and_not_the_name(tmp_path):
    (tmp_path / "é à.jpg").write_bytes(saved(CLEAN))
    assert_same_ink(read_sketch(tmp_path / "é à.jpg").ink)


@pytest.mark.parametrize(("kind", "options"), [("TIFF", {}), ("PDF", {"resolution": 150})])
def test_every_page_is_read_and_none_is_picked_silently(kind, options):
    data = saved(CLEAN, kind, save_all=True, append_images=[CLEAN.rotate(180)], **options)
    first, second = read_sketches(data)
    assert_same_ink(first.ink)
    assert_same_ink(second.ink, INK[::-1, ::-1])
    assert np.array_equal(read_sketch(data, page=2).ink, second.ink)
    with pytest.raises(InputError, match="holds 2 drawings"):
        read_sketch(data)
    with pytest.raises(InputError, match="no page 3"):
        read_sketch(data, page=3)


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)) + chunk(b"IDAT")
    )


@pytest.mark.parametrize(
    ("data", "kind", "complaint"),
    [
        (b"", InputError, "empty"),
        (b"Dear diary", InputError, "not a picture"),
        (saved(CLEAN)[:3000], InputError, "cut short"),
        (saved(CLEAN, "JPEG")[:3000], InputError, "cut short"),
        (saved(CLEAN, "PDF")[:3000], InputError, "cut short"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", InputError, "not a picture"),
        (b"<html><p>Not found</p></html>", InputError, "not an SVG"),
        (b"[" * 100_000, InputError, "not valid JSON"),
        (json.dumps({"name": "x"}).encode(), InputError, "no strokes"),
        (npy(np.array([{}])), InputError, "plain array"),
        (png_header(13_000, 13_000), LimitError, "150 megapixels"),
        (png_header(90_000, 90_000), LimitError, "150 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_name(tmp_path, data, kind, complaint):
    (tmp_path / "bad.png").write_bytes(data)
    with pytest.raises(kind, match=rf"bad\.png: .*{complaint}"):
        read_sketch(tmp_path / "bad.png")


@pytest.mark.parametrize("source", [None, 3, np.zeros(5), np.zeros((3, 50, 50)), np.zeros((0, 9)), "no such.png", "."])
def test_other_things_are_refused(source):
    with pytest.raises(InputError):
        read_sketch(source)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP"])
@given(changes=st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), min_size=1, max_size=4))
def test_damage_gives_a_sketch_or_a_clear_error(kind, changes):
    data = bytearray(saved(CLEAN.resize((64, 48)), kind))
    for place, value in changes:
        data[place % len(data)] = value
    try:
        assert read_sketches(bytes(data))[0].ink.ndim == 2
    except InputError as error:
        assert str(error)


@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from([1, 3, 4]))
def test_noise_of_any_shape_is_read(height, width, channels):
    noise = np.random.default_rng(0).integers(2, 256, (height, width, channels), np.uint8)
    assert read_sketch(noise).ink.shape == (height, width)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_pillow_does_not_warn_of_a_size_that_is_within_our_limit(monkeypatch, kind):
    data = saved(picture(), kind, compression="tiff_lzw")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", INK.size - 1)
    assert_same_ink(read_sketch(data).ink)
