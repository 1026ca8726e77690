import json
import pickle
import shutil
import tarfile
import zipfile
from dataclasses import replace
from functools import partial
from io import BytesIO

import cv2
import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Provenance, Scene
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.sample import Dataset, Entry, Sample
from sketchyscene.datasets.survey import check_dataset
from sketchyscene.datasets.usketch import read_usketch
from sketchyscene.datasets.write import write_dataset
from sketchyscene.synthesis.recipe import PRESETS
from sketchyscene.synthesis.synth import synth
from tests.scene_examples import put, scenes, square

FORMATS = ["sketchyscene", "coco", "webdataset"]
JPEG = cv2.imencode(".jpg", np.zeros((8, 8, 3), np.uint8))[1].tobytes()
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools.mask")

SMALL = synth(6, recipe=PRESETS["paper"].changed(size=160))


def dataset_of(*scenes_and_splits):
    loads = (
        (split, partial(Sample.of_scene, scene, f"../{n}", split, JPEG))
        for n, (scene, split) in enumerate(scenes_and_splits)
    )
    return Dataset([Entry(*load) for load in loads])


def assert_same(written, read):
    read = {sample.name: sample for sample in read}
    assert len(read) == len(written)
    for sample in written:
        again = read[sample.name]
        assert all(np.array_equal(sample[key], again[key]) for key in sample)
        assert again.truth.objects == tuple(replace(found, alternatives=()) for found in sample.truth)
        assert (again.notes, again.reference, again.scene) == (sample.notes, sample.reference, sample.scene)


@pytest.fixture
def folder(tmp_path):
    write_dataset(SMALL, tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def bare(folder):
    """Only the files that the authors publish."""
    (folder / "dataset.json").unlink()
    for extra in [*folder.glob("*/OBJECTS"), *folder.glob("*/SCENES")]:
        shutil.rmtree(extra)
    return folder


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=12)
@given(st.lists(st.tuples(scenes(), st.sampled_from(["train", "test"])), min_size=1, max_size=3))
def test_every_format_round_trips(tmp_path_factory, format, contents):
    out = tmp_path_factory.mktemp("set")
    write_dataset(dataset_of(*contents), out, format, shard_size=2)
    assert_same(dataset_of(*contents), open_dataset(out))


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.7z"])
@pytest.mark.parametrize("format", ["sketchyscene", "coco"])
def test_archives_round_trip(tmp_path, name, format):
    if name.endswith("7z"):
        pytest.importorskip("py7zr", reason="needs the archives extra")
    write_dataset(SMALL, tmp_path / name, format)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert_same(SMALL, pickle.loads(pickle.dumps(open_dataset(tmp_path / name))))
    (tmp_path / f"cut-{name}").write_bytes((tmp_path / name).read_bytes()[:9000])
    with pytest.raises(InputError, match=f"cut-{name}"):
        list(open_dataset(tmp_path / f"cut-{name}"))


@pytest.mark.parametrize(
    ("format", "file"), [("coco", "annotations/instances_val.json"), ("webdataset", "val-000000.tar")]
)
def test_one_file_of_a_dataset_opens_alone(tmp_path, format, file):
    write_dataset(SMALL, tmp_path, format)
    assert_same(SMALL[2:3], open_dataset(tmp_path / file))


def test_scipy_and_pillow_read_the_authors_layout(folder):
    sample = SMALL[1]
    drawing = Image.open(folder / "test/DRAWING_GT/L0_sample1.png")
    assert drawing.mode == "1"
    assert np.array_equal(~np.asarray(drawing), sample["ink"])
    assert np.array_equal(scipy.io.loadmat(folder / "test/CLASS_GT/sample_1_class.mat")["CLASS_GT"], sample["classes"])
    instances = scipy.io.loadmat(folder / "test/INSTANCE_GT/sample_1_instance.mat")["INSTANCE_GT"]
    assert np.array_equal(instances, sample["instances"])
    assert tuple(row[0][0] for row in scipy.io.loadmat(folder / "colorMapC46.mat")["colorMap"]) == PAPER_CATEGORIES
    assert "sketchyscene: MIT" in (folder / "CREDITS.txt").read_text()


def test_pycocotools_scores_the_truth_against_itself_at_100(tmp_path):
    write_dataset(SMALL, tmp_path, "coco")
    truth = COCO(str(tmp_path / "annotations/instances_train.json"))
    assert np.array_equal(sum(map(truth.annToMask, truth.imgToAnns[1])), SMALL[0]["ink"])
    scoring = COCOeval(truth, truth.loadRes([dict(each) for each in truth.anns.values()]), "segm")
    scoring.evaluate()
    scoring.accumulate()
    scoring.summarize()
    assert scoring.stats[0] == pytest.approx(1)


def test_the_webdataset_package_reads_the_shards(tmp_path):
    webdataset = pytest.importorskip("webdataset", reason="needs the test extra")
    write_dataset(SMALL, tmp_path, "webdataset", shard_size=3)
    shards = sorted(map(str, tmp_path.glob("train-*.tar")))
    read = list(webdataset.WebDataset(shards, shardshuffle=False).decode("l8"))
    assert (len(shards), len(read)) == (2, 4)
    assert np.array_equal(read[0]["classes.png"], SMALL[0]["classes"])
    assert np.array_equal(read[0]["png"] == 0, SMALL[0]["ink"])
    assert read[0]["json"]["name"] == SMALL[0].name


def test_a_data_loader_takes_a_dataset_as_it_is(folder):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    batch = next(iter(torch.utils.data.DataLoader(open_dataset(folder, "train", size=100), batch_size=3)))
    assert batch["instances"].shape == (3, 100, 100)
    assert torch.equal(batch["classes"] > 0, batch["ink"])
    assert batch["split"] == ["train"] * 3


def test_the_authors_own_files_are_read_leniently(bare, tmp_path):
    sample = SMALL[1]
    classes, instances = sample["classes"].copy(), sample["instances"] * 3.0
    y, x = np.argwhere(sample["ink"])[0]
    classes[y, x] = instances[y, x] = 0
    scipy.io.savemat(bare / "test/CLASS_GT/sample_1_class.mat", {"CLASS_GT": classes.astype(np.int32)})
    scipy.io.savemat(bare / "test/INSTANCE_GT/sample_1_instance.mat", {"INSTANCE_GT": instances})
    (bare / "test/reference_image").mkdir()
    (bare / "test/reference_image/1.jpg").write_bytes(JPEG)
    archive = shutil.make_archive(tmp_path / "published", "zip", tmp_path, "data")
    for (read,) in (open_dataset(archive, "test"), open_dataset(bare / "test")):
        assert [(found.id, found.category) for found in read.truth] == [(3 * o.id, o.category) for o in sample.truth]
        assert np.array_equal(read["classes"], classes)
        assert (read.reference, read.split) == (JPEG, "test")
        assert "1 ink pixels have no class" in read.repairs[0]


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize("damage", [cut_short, lambda path: path.unlink()])
@pytest.mark.parametrize(
    ("format", "file"),
    [
        ("sketchyscene", "train/DRAWING_GT/L0_sample2.png"),
        ("sketchyscene", "train/CLASS_GT/sample_4_class.mat"),
        ("sketchyscene", "val/INSTANCE_GT/sample_1_instance.mat"),
        ("sketchyscene", "val/OBJECTS/sample_1_objects.json"),
        ("sketchyscene", "val/SCENES/sample_1_scene.json"),
        ("coco", "train/3.png"),
        ("coco", "annotations/instances_val.json"),
        ("webdataset", "train-000000.tar"),
    ],
)
def test_a_damaged_or_missing_file_is_named(tmp_path, format, file, damage):
    write_dataset(SMALL, tmp_path, format)
    assert check_dataset(tmp_path) == []
    damage(tmp_path / file)
    with pytest.raises(InputError, match=file):
        [sample.scene for sample in open_dataset(tmp_path)]
    assert file in check_dataset(tmp_path)[0]
    assert len(open_dataset(tmp_path, "test")) == 1


@pytest.mark.parametrize("layout", ["folder", "bare"])
def test_another_scenes_mask_is_noticed(request, layout):
    folder = request.getfixturevalue(layout)
    shutil.copy(folder / "val/CLASS_GT/sample_1_class.mat", folder / "train/CLASS_GT/sample_2_class.mat")
    (problem,) = check_dataset(folder)
    assert "sample_2_class.mat" in problem


def test_leaks_between_splits_are_found(tmp_path):
    leaked, stray = (Provenance(name, "x", "CC0", "train") for name in ("leaked", "stray"))
    one, other = (Scene(40, 40, (put(1, square(), x, provenance=leaked),)) for x in (0, 5))
    third = Scene(40, 40, (put(1, square(), provenance=stray),))
    write_dataset(dataset_of((one, "train"), (other, "test"), (third, "val")), tmp_path)
    same_drawing, leak, misplaced = check_dataset(tmp_path)
    assert "same drawing" in same_drawing
    assert "leaked leaks between splits" in leak
    assert "stray belongs to train" in misplaced


@pytest.mark.parametrize("ending", ["zip", "tar", "tar.gz", "7z"])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, ending, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    path, name = tmp_path / f"bad.{ending}", "../../escaped.txt"
    if ending == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(name, "x")
    elif ending == "7z":
        (tmp_path / "link").symlink_to("temp")
        with pytest.importorskip("py7zr", reason="needs the archives extra").SevenZipFile(path, "w") as archive:
            archive.write(tmp_path / "link", "link")
    else:
        with tarfile.open(path, "w:gz" if ending == "tar.gz" else "w") as archive:
            archive.addfile(tarfile.TarInfo(name), BytesIO())
    with pytest.raises(InputError, match="is refused"):
        open_dataset(path)
    assert not list(tmp_path.rglob("escaped.txt"))


def test_coco_from_elsewhere_may_use_polygons(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.where(square().ink, 0, 255).astype(np.uint8))
    left_half = {"image_id": 7, "category_id": 3, "segmentation": [[0, 0, 10, 0, 10, 20, 0, 20]]}
    document = {"images": [{"id": 7, "file_name": "a.png"}], "categories": [{"id": 3, "name": "box"}]}
    (tmp_path / "_annotations.coco.json").write_text(json.dumps(document | {"annotations": [left_half]}))
    (sample,) = open_dataset(tmp_path)
    assert [(found.category, found.box) for found in sample.truth] == [("box", (0, 0, 10, 20))]


def test_stroke_files(tmp_path):
    strokes = [[10, 10, 0], [50, 0, 1], [0, 20, 0], [-50, 0, 1], [0, 40, 0], [80, 0, 1]]
    scene = {"img_w": 100, "img_h": 80, "scene_strokes": strokes, "gt_class_names": ["yoga", "tree"]}
    (tmp_path / "val").mkdir()
    (tmp_path / "val/a.json").write_text(json.dumps(scene | {"object_divisions": [0, 2, 3]}))
    (sample,) = open_dataset(tmp_path, "val")
    assert [(found.category, found.strokes) for found in sample.truth] == [("people", (0, 1)), ("tree", (2,))]
    assert sample["ink"].shape == (80, 100)
    (tmp_path / "val/a.json").write_text(json.dumps(scene | {"object_divisions": [0, 2, 9]}))
    with pytest.raises(InputError, match=r"a\.json"):
        open_dataset(tmp_path)[0]


def test_usketch_records(tmp_path, command):
    picture = np.full((40, 40), 255, np.uint8)
    picture[4:36, 4:8] = 0
    (tmp_path / "pictures/street_lamp").mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "pictures/street_lamp/1.png"), picture)
    lamp = {"category": "street_lamp", "top": "100px", "left": "200px", "width": "80px", "height": "80px"}
    record = [
        lamp | {"src": "data/street_lamp/1_flip.png", "zIndex": "5", "transform": "none", "checked": True},
        lamp
        | {"src": "data/street_lamp/1.png", "zIndex": 2, "transform": "matrix(0, 1, -1, 0, 0, 0)", "checked": False},
    ]
    (tmp_path / "task.json").write_text(json.dumps(record))
    scene = read_usketch(tmp_path / "task.json")
    assert [(item.category, item.aligned) for item in scene] == [("street lamp", False), ("street lamp", True)]
    (sample,) = open_dataset(tmp_path)
    assert [found.box for found in sample.truth] == [(208, 108, 264, 116), (264, 108, 272, 172)]
    assert sample.notes[2].aligned
    assert command("render", tmp_path / "task.json", "-o", tmp_path / "task.png").status == 0
    assert np.array_equal(~np.asarray(Image.open(tmp_path / "task.png")), sample["ink"])
    (tmp_path / "pictures/street_lamp").rename(tmp_path / "pictures/cat")
    with pytest.raises(InputError, match=r"task\.json.*street_lamp/1\.png"):
        read_usketch(tmp_path / "task.json")
