import errno
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import Resource
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Provenance, Scene
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.atomic import replacing
from sketchyscene.formats.coco import run_lengths, write_coco
from sketchyscene.formats.layers import write_cutouts, write_layered_svg, write_psd
from sketchyscene.formats.pictures import write_picture
from sketchyscene.formats.read import read_sketch
from sketchyscene.rendering.render import render
from tests.drawings import INK, OBJECTS, assert_same_ink, picture, truth
from tests.scene_examples import put, square

HOSTILE = '../<script>"猫"&'


def renamed(category):
    return Segmentation(truth().sketch, truth().instances, dict.fromkeys(range(1, 6), Naming(category)))


@given(arrays(np.bool_, array_shapes(min_dims=2, max_dims=2, max_side=9)).filter(np.any))
def test_run_lengths_are_those_of_pycocotools(mask):
    (found,) = Segmentation(Sketch(mask), mask.astype(np.uint8), {1: Naming("cat")})
    expected = coco_mask.encode(np.asfortranarray(mask, np.uint8))
    assert run_lengths(found.cropped_mask, found.box, *mask.shape[::-1]) == expected | {
        "counts": expected["counts"].decode()
    }


@pytest.mark.filterwarnings("ignore:__array__ implementation")
def test_pycocotools_reads_the_coco_file(tmp_path):
    write_coco(truth(), tmp_path / "a.json", "a.png", sorted(OBJECTS))
    coco = COCO(tmp_path / "a.json")
    for annotation, found in zip(coco.anns.values(), truth(), strict=True):
        assert coco.cats[annotation["category_id"]]["name"] == found.category
        assert np.array_equal(coco.annToMask(annotation), found.mask)
        assert coco_mask.toBbox(annotation["segmentation"]).tolist() == annotation["bbox"]


def test_cutouts_hold_each_objects_ink(tmp_path):
    assert all(path.parent == tmp_path for path in write_cutouts(renamed(HOSTILE), tmp_path))
    paths = write_cutouts(truth(), tmp_path)
    for path, found in zip(paths, truth(), strict=True):
        assert np.array_equal(np.asarray(Image.open(path))[..., 3] > 0, found.cropped_mask)


def test_the_svg_has_a_layer_for_each_object_and_draws_the_ink(tmp_path):
    write_layered_svg(renamed(HOSTILE), tmp_path / "a.svg")
    assert [layer[0].text for layer in ElementTree.parse(tmp_path / "a.svg").getroot()] == [HOSTILE] * 5
    assert_same_ink(read_sketch(tmp_path / "a.svg").ink)


def test_the_psd_has_a_layer_for_each_object_and_a_true_preview(tmp_path):
    write_psd(renamed(HOSTILE), tmp_path / "a.psd")
    document = PSDImage.open(tmp_path / "a.psd")
    assert [layer.name for layer in document] == ["paper", *(f"{HOSTILE} {n}" for n in range(1, 6))]
    assert [layer.bbox for layer in document][1:] == [found.box for found in truth()]
    for shown in (Image.open(tmp_path / "a.psd"), document.composite(ignore_preview=True)):
        assert np.array_equal(np.asarray(shown.convert("L")) < 128, INK)


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp", ".tif"])
def test_a_pictures_credit_is_saved(tmp_path, suffix):
    credited = picture()
    credited.info["comment"] = "Drawings by OpenMoji"
    write_picture(tmp_path / f"a{suffix}", credited)
    assert b"Drawings by OpenMoji" in (tmp_path / f"a{suffix}").read_bytes()


def test_every_layered_form_carries_the_scenes_credit(tmp_path):
    source = Provenance("a/cat/1", "OpenMoji <&>", "CC BY-SA 4.0")
    drawn = render(Scene(40, 40, (put(1, square(), category="c\0t", provenance=source),)))
    credit = "Contains drawings from OpenMoji <&> (CC BY-SA 4.0)"
    write_psd(drawn, tmp_path / "a.psd")
    notice = PSDImage.open(tmp_path / "a.psd").image_resources.get_data(Resource.XMP_METADATA)
    assert "".join(ElementTree.fromstring(notice).itertext()) == credit
    write_layered_svg(drawn, tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").findtext("{*}desc") == credit
    assert Image.open(*write_cutouts(drawn, tmp_path)).info["Comment"] == credit
    write_coco(drawn, tmp_path / "a.json", "a.png", ["c\0t"])
    assert COCO(tmp_path / "a.json").dataset["info"]["contributor"] == credit
    write_picture(tmp_path / "a.pdf", drawn.sketch.ink, credit)
    assert pypdfium2.PdfDocument(tmp_path / "a.pdf").get_metadata_value("Subject") == credit


@pytest.mark.parametrize(("channels", "kind"), [((), "u1"), ((), "u2"), ((3,), "u1"), ((4,), "u1")])
def test_a_png_keeps_every_value(tmp_path, channels, kind):
    pixels = np.random.default_rng(0).integers(np.iinfo(kind).max, size=(9, 14, *channels), dtype=kind)[:, ::2]
    write_picture(tmp_path / "é.png", pixels)
    assert np.array_equal(Image.open(tmp_path / "é.png"), pixels)


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match="suffix"):
        write_picture(tmp_path / "a.docx", picture())


def test_a_failed_write_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(OSError) as failure, replacing(tmp_path / "a.txt") as draft:
        raise OSError(errno.ENOSPC, "No space left on device", str(draft))
    assert (failure.value.errno, failure.value.filename) == (errno.ENOSPC, str(tmp_path / "a.txt"))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "a.txt") as draft:
        draft.write_text("ne")
        raise OSError("the disk is full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
