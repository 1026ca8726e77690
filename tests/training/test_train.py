import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from sketchyscene.core.categories import PAPER_CATEGORIES, paper_category
from sketchyscene.core.errors import InputError, SketchySceneError
from sketchyscene.synthesis.recipe import Manner, Recipe
from sketchyscene.synthesis.synth import synth
from sketchyscene.training.settings import Progress, Settings
from tests.datasets.damage import STORED, damaged_copies
from tests.disks import full_disk
from tests.training.examples import RECIPE, SIDE, TINY, options, tiny_dataset

torch = pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("accelerate", reason="needs the train extra")

from sketchyscene.training import loop  # noqa: E402
from sketchyscene.training.batches import Stream  # noqa: E402
from sketchyscene.training.checkpoint import CHECKPOINT, load_checkpoint  # noqa: E402
from sketchyscene.training.dense.task import DenseExamples, DenseTask  # noqa: E402
from sketchyscene.training.load import load_network  # noqa: E402
from sketchyscene.training.scenes import shuffled  # noqa: E402
from sketchyscene.training.train import _claimed, train  # noqa: E402


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return tiny_dataset(tmp_path_factory.mktemp("dataset"))


@pytest.fixture
def no_export(monkeypatch):
    """Exporting takes seconds, and has its own tests."""
    monkeypatch.setattr(DenseTask, "export", lambda self, path, trials: path.touch() or 1)
    return TINY | {"validation_scenes": 0}


def test_two_processes_share_a_run_and_leave_a_model_with_its_record(command, dataset, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "CUDA_VISIBLE_DEVICES": ""}
    arguments = ["train", "segmenter", dataset, "-o", tmp_path, *options(**TINY, steps=20, learning_rate=3e-3)]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "sketchyscene", *arguments],
            env=os.environ | launch | {"RANK": rank, "LOCAL_RANK": rank, "OMP_NUM_THREADS": "1"},
        )
        for rank in "01"
    ]
    try:
        assert [process.wait(600) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    record = json.loads((tmp_path / "run.json").read_text())
    progress = record["progress"]
    assert (record["hardware"]["processes"], progress["step"], progress["scenes"]) == (2, 20, 80)
    assert progress["log"][-1]["loss"] < progress["log"][0]["loss"]
    assert record["versions"]["torch"] in torch.__version__
    assert "<polyline" in (tmp_path / "curves.html").read_text()
    scores = command("evaluate", dataset, "--split", "val", "--model", tmp_path / "model.onnx", "--json")
    assert json.loads(scores.out)["ovacc"] == record["result"]["val"]["ovacc"]
    assert "already finished" in command(*arguments).err


def test_a_killed_run_resumes_to_the_same_weights(dataset, tmp_path, monkeypatch, no_export):
    train(tmp_path / "whole", dataset, steps=6, **no_export)

    def die_in_step_four(line):
        if "step 4 " in line:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "_MOST_SAVING", float("inf"))
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "killed", dataset, steps=6, report=die_in_step_four, **no_export)
    (tmp_path / "killed" / ".abc.part.safetensors").write_bytes(b"half a checkpoint")
    lines = []
    assert train(tmp_path / "killed", dataset, steps=6, report=lines.append, **no_export).finished
    assert lines[0] == "Resuming after step 3"
    assert not list((tmp_path / "killed").glob(".*.part.*"))
    whole, resumed = (load_checkpoint(tmp_path / name).weights for name in ("whole", "killed"))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_a_run_pauses_and_then_keeps_to_its_time(dataset, tmp_path, no_export):
    paused = train(tmp_path, dataset, minutes=60, pause_after=1e-6, **no_export)
    assert (paused.finished, paused.model, paused.record["progress"]["step"]) == (False, None, 1)
    budget = paused.record["progress"]["seconds"] + 0.3
    progress = train(tmp_path, dataset, minutes=budget / 60, **no_export).record["progress"]
    assert progress["step"] > 1
    assert progress["seconds"] >= budget


def test_a_run_is_not_resumed_with_other_settings_or_data_nor_twice_at_once(dataset, tmp_path, no_export):
    run = tmp_path / "run"
    train(run, dataset, steps=1, **no_export)
    with pytest.raises(InputError, match="begun with batch 2, not 3"):
        train(run, dataset, steps=2, **no_export | {"batch": 3})
    with pytest.raises(InputError, match="other data"):
        train(run, tiny_dataset(tmp_path / "other", seed=1), steps=2, **no_export)
    with _claimed(run), pytest.raises(InputError, match="another process"):
        train(run, dataset, steps=2, **no_export)
    with pytest.raises(InputError, match="neither empty nor a run"):
        train(dataset, dataset, steps=1, **no_export)


def test_a_pickle_in_place_of_a_checkpoint_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save(Trap(), tmp_path / CHECKPOINT)
    with pytest.raises(InputError, match="not a checkpoint"):
        load_checkpoint(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_neither_a_diverged_network_nor_a_bad_export_is_kept(dataset, tmp_path, monkeypatch, no_export):
    with pytest.raises(SketchySceneError, match="diverged"):
        train(tmp_path / "wild", dataset, steps=50, learning_rate=1e30, **no_export)
    assert not (tmp_path / "wild" / CHECKPOINT).exists()
    monkeypatch.setattr(DenseTask, "export", lambda self, path, trials: path.touch() or 0.5)
    with pytest.raises(SketchySceneError, match="not kept"):
        train(tmp_path / "run", dataset, steps=1, **no_export)
    assert not (tmp_path / "run" / "model.onnx").exists()


def test_processes_and_workers_share_out_the_scenes():
    scenes, examples, cpu = synth(100, recipe=RECIPE), DenseExamples(SIDE, 1, augment=True), torch.device("cpu")

    def first(count, process, workers):
        stream = Stream(scenes.__getitem__, examples, seed=0, start=10, process=process, processes=2)
        return dict(itertools.islice(stream.batches(workers, cpu), count))

    assert list(first(3, 0, workers=0)) == [10, 12, 14]
    alone, shared = first(40, 1, workers=0), first(6, 1, workers=2)
    assert len(shared) == 6
    assert all(torch.equal(batch["picture"], alone[index]["picture"]) for index, batch in shared.items())


def test_reuse_shows_each_scene_again_later_and_varied(monkeypatch):
    monkeypatch.setattr("sketchyscene.training.batches._REUSE_AFTER", 2)
    stream = Stream(synth(9, recipe=RECIPE).__getitem__, DenseExamples(SIDE, 1, augment=True), 0, 0, reuse=True)
    assert [scene.name[-1] for _, scene, _ in itertools.islice(stream._scenes(), 8)] == list("01203142")
    (_, first), _, _, (_, again) = itertools.islice(stream, 4)
    assert not torch.equal(first["picture"], again["picture"])


def test_every_epoch_has_each_scene_once_in_a_new_order():
    first, second = ([shuffled(range(20), 0, start + place) for place in range(20)] for start in (0, 20))
    assert sorted(first) == sorted(second) == list(range(20))
    assert first != second


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"size": 300}, "only to the paper's models"),
        ({"start": "imagenet"}, "cannot start from imagenet"),
        ({"start": "dinov3"}, "no such model or run"),
        ({"preset": "best"}, "no preset"),
        ({"minutes": 0}, "minutes"),
        ({"minutes": "nan"}, "minutes"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(command, tmp_path, settings, complaint):
    done = command("train", "segmenter", "-o", tmp_path / "run", *options(**settings))
    assert done.status == 1
    assert complaint in done.err
    assert not (tmp_path / "run").exists()


def test_a_full_disk_keeps_the_last_checkpoint_which_others_can_read(dataset, tmp_path, no_export):
    train(tmp_path, dataset, steps=1, **no_export)
    assert (tmp_path / CHECKPOINT).stat().st_mode == (tmp_path / "run.json").stat().st_mode
    with full_disk(1_000_000), pytest.raises(SketchySceneError, match="could not be saved"):
        train(tmp_path, dataset, steps=2, **no_export)
    (tmp_path / ".tmpAb12Cd").write_bytes(b"what a kill leaves")
    lines = []
    assert train(tmp_path, dataset, steps=2, report=lines.append, **no_export).finished
    assert lines[0] == "Resuming after step 1"
    assert [path.name for path in tmp_path.glob(".*") if path.name != ".lock"] == []


def test_a_checkpoint_with_random_damage_to_its_notes_is_named(tmp_path):
    run = shutil.copytree(STORED / "reproduction/deeplab-v2", tmp_path / "run")
    for _ in damaged_copies(run / CHECKPOINT, Random(0), rounds=100):
        try:
            notes = load_checkpoint(run).notes
            assert Progress(**notes["progress"]).share(Settings(**notes["settings"])) >= 0
        except InputError as error:
            assert CHECKPOINT in str(error)


def test_running_out_of_memory_names_the_remedy(dataset, tmp_path, monkeypatch, no_export):
    monkeypatch.setattr(loop.Trainer, "_step", lambda *_: torch.empty(1 << 60, dtype=torch.uint8))
    with pytest.raises(SketchySceneError, match="smaller --batch"):
        train(tmp_path, dataset, steps=1, **no_export)


def test_a_run_loads_as_a_module_that_can_be_trained_further(dataset, tmp_path, no_export):
    train(tmp_path, dataset, steps=1, **no_export)
    model, ink = load_network(tmp_path), torch.from_numpy(synth(1, recipe=RECIPE)[0]["ink"])[None]
    weights = load_checkpoint(tmp_path).weights
    assert all(torch.equal(value, weights[name]) for name, value in model.network.state_dict().items())
    logits = model(ink)
    assert (logits.shape, logits.requires_grad) == ((ink.sum(), len(model.categories)), True)


def test_the_shipped_network_names_each_pixel_of_a_batch():
    model, scenes = load_network(), list(synth(2, recipe=Recipe(size=400, manners=(Manner(objects=(3, 3, 3)),))))
    with torch.no_grad():
        said = model(torch.stack([torch.from_numpy(scene["ink"]) for scene in scenes])).argmax(1)
    ids = torch.tensor([PAPER_CATEGORIES.index(paper_category(name)) + 1 for name in model.categories])
    true = torch.cat([torch.from_numpy(scene["classes"][scene["ink"]]) for scene in scenes])
    assert (ids[said] == true).float().mean() > 0.6
