import cv2
import numpy as np
import pytest
from PIL import Image

from sketchyscene.core.geometry import project
from sketchyscene.formats.read import read_sketch
from tests.drawings import HEIGHT, INK, WIDTH, assert_same_ink, picture, saved
from tests.photographs import TABLES, photograph


def scanned(pixels, seed=0):
    grain = np.random.default_rng(seed).normal(0, 2.5, (*np.shape(pixels)[:2], 1))
    return saved(Image.fromarray((np.asarray(pixels) + grain).clip(0, 255).astype(np.uint8)), "JPEG", quality=85)


def printed(squared, degrees=0):
    paper = np.full((2 * HEIGHT, 2 * WIDTH, 3), 246, np.uint8)
    paper[::24] = (165, 190, 225)
    if squared:
        paper[:, ::24] = (165, 190, 225)
    turned = Image.fromarray(paper).rotate(degrees, Image.Resampling.BILINEAR)
    return np.asarray(turned)[HEIGHT // 2 :, WIDTH // 2 :][:HEIGHT, :WIDTH]


@pytest.mark.parametrize(
    ("pen", "paper"),
    [
        pytest.param((205, 205, 205), (243, 243, 243), id="faint pencil"),
        pytest.param((250, 220, 30), (250, 250, 250), id="yellow pen"),
        pytest.param((235, 235, 225), (30, 55, 40), id="chalk"),
        pytest.param((255, 255, 255), (70, 130, 220), id="white on blue"),
        pytest.param((20, 20, 20), (170, 120, 80), id="brown paper"),
        pytest.param((15, 15, 15), (75, 70, 65), id="dim light"),
        pytest.param((30, 40, 130), printed(False), id="ruled"),
        pytest.param((40, 40, 40), printed(True), id="squared"),
        pytest.param((120, 120, 120), printed(True, 4), id="pencil on squared paper, askew"),
    ],
)
def test_any_pen_on_any_paper(pen, paper):
    assert_same_ink(read_sketch(scanned(picture(pen, paper))).ink)


@pytest.mark.parametrize("softness", [1.5, 40])
def test_a_shadow_is_not_ink_and_hides_none(softness):
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    light = 0.72 + 0.24 * np.tanh((x + 0.6 * y - 620) / softness)
    assert_same_ink(read_sketch(scanned(np.asarray(picture()) * light[..., None])).ink)


def test_pencil_is_kept_beside_marker():
    pixels = np.array(picture((200, 200, 200)))
    pixels[:, :400] = np.asarray(picture())[:, :400]
    assert_same_ink(read_sketch(scanned(pixels)).ink)


@pytest.mark.parametrize("encode", [saved, scanned])
def test_solid_black_stays_ink(encode):
    ink = INK.copy()
    ink[200:560, 60:420] = True
    assert read_sketch(encode(picture(ink=ink))).ink[ink].mean() > 0.98


def test_a_heavily_shaded_area_on_ruled_paper_is_not_taken_for_the_print():
    ink = INK.copy()
    ink[200:560, 40:420] |= np.arange(380) % 12 < 10
    assert read_sketch(scanned(picture(paper=printed(False), ink=ink))).ink[ink].mean() > 0.95


def test_a_coloured_area_counts_by_its_outline():
    pixels = np.full((400, 400, 3), 255, np.uint8)
    cv2.circle(pixels, (200, 200), 120, (255, 210, 0), cv2.FILLED, cv2.LINE_AA)
    ink = read_sketch(pixels).ink
    assert not ink[130:270, 130:270].any()
    assert all(ink[row].any() for row in range(82, 319))


@pytest.mark.parametrize("crayon", [(220, 50, 60), (250, 235, 40), (70, 170, 70), (60, 110, 210)])
def test_a_crayons_streaks_are_no_lines(crayon):
    pressure = cv2.resize(np.random.default_rng(0).uniform(0.45, 1, (8, 90)), (WIDTH, HEIGHT))[..., None]
    pixels = np.array(picture())
    wall = np.s_[352:549, 72:299]
    pixels[wall] = (pixels * (1 - pressure * (1 - np.divide(crayon, 255))))[wall]
    assert_same_ink(read_sketch(scanned(pixels)).ink)


def test_close_lines_of_a_coloured_pen_stay_lines():
    ink = INK.copy()
    ink[360:540, 80:290] |= np.arange(210) % 8 < 2
    assert_same_ink(read_sketch(scanned(picture((30, 45, 160), ink=ink))).ink, ink)


def test_a_painted_wall_is_not_taken_for_the_sheet():
    pixels = np.array(picture(paper=(238, 236, 230)))
    pixels[300:560, 40:340] = (200, 60, 50)
    sketch = read_sketch(scanned(pixels))
    assert sketch.page is None
    assert_same_ink(sketch.ink[:, 380:], INK[:, 380:])


@pytest.mark.parametrize("paper", [0, 128, 255])
def test_bare_paper_has_no_ink(paper):
    blank = np.full((300, 400, 3), paper, np.uint8)
    assert not read_sketch(blank).ink.any()
    assert not read_sketch(scanned(blank)).ink.any()


def test_empty_ruled_paper_has_no_ink():
    assert not read_sketch(scanned(printed(True))).ink.any()


@pytest.mark.parametrize(("seed", "table"), list(enumerate(TABLES)))
def test_a_sheet_on_a_table_is_found_and_straightened(seed, table):
    jpeg, to_photo = photograph(INK, seed, (1600, 1200), table=table)
    sketch = read_sketch(jpeg)
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    assert_same_ink(cv2.warpPerspective(sketch.ink.view(np.uint8), to_photo, (WIDTH, HEIGHT), flags=flags) > 0)
    corners = project(sketch.page.flatten @ to_photo, np.array([(0, 0), (600, 0), (0, 600)], float))
    across, down = corners[1:] - corners[0]
    assert np.allclose([across / across[0], down / across[0]], np.eye(2), atol=0.08)


def test_a_sheet_that_overflows_the_photo_loses_only_the_table():
    jpeg, to_photo = photograph(INK, 3, (1600, 1200), table="oak", fill=1.12, ruled=False)
    assert_same_ink(read_sketch(jpeg).ink, cv2.warpPerspective(INK.view(np.uint8), to_photo, (1600, 1200)) > 0)
