"""Making, reading and scoring datasets, and campaigns."""

import json
import os
import uuid
from collections.abc import Callable
from dataclasses import replace

import httpx2
import scipy.io
from PIL import Image

import sketchyscene
from benchmarks.suite import inputs
from benchmarks.suite.drawings import NETWORK
from benchmarks.suite.feature import Feature, Floor, Job
from sketchyscene.crowd import review
from sketchyscene.crowd.work import Desk
from sketchyscene.synthesis.vary import vary_dataset
from tests.crowd.examples import hand_in

CANDIDATES = 20
SCENES_OF_A_TASK = 5


def _plain_writing(job: Job) -> Callable[[], object]:
    """The authors' three files for each scene. A few scenes are written again and again, to save memory."""
    few = [sample.truth for sample in sketchyscene.synth(min(job.count, 50), seed=job.seed)]
    ready = [(Image.fromarray(~truth.sketch.ink), truth.semantic_map(), truth.instances) for truth in few]

    def write() -> None:
        for number in range(job.count):
            picture, *masks = ready[number % len(ready)]
            picture.save(job.out / f"{number}.png")
            for kind, mask in enumerate(masks):
                scipy.io.savemat(job.out / f"{number}-{kind}.mat", {"mask": mask}, do_compression=True)

    return write


def _read_plainly(job: Job) -> None:
    for file in job.source.rglob("DRAWING_GT/*.png"):
        Image.open(file).load()
    for file in job.source.rglob("*.mat"):
        scipy.io.loadmat(file)


def _rendering_candidates(job: Job) -> Callable[[], object]:
    scenes = inputs.scenes(job)
    return lambda: [len(sketchyscene.render(scene)) for scene in scenes * CANDIDATES]


def _recode(job: Job) -> None:
    for picture in inputs.decoded(job):
        picture.save(job.out / "copy.jpg")


def _finished_campaign(job: Job) -> None:
    inputs.colour_pictures(replace(job, source=job.out / "pictures"))
    sketchyscene.create_campaign(job.out / "pictures", job.source)
    campaign = sketchyscene.Campaign(job.source)
    desk = Desk(campaign, campaign.invite("worker"))
    review.accept(campaign, [hand_in(desk).id for _ in range(job.count)])


def _save_scene(job: Job, client: httpx2.Client) -> None:
    body = f'{{"title": "", "revision": 0, "scene": {job.source.read_text()}}}'
    client.put(f"/api/scenes/{uuid.uuid4().hex}", content=body, headers={"Content-Type": "application/json"})


def _parse_and_sync(job: Job) -> None:
    with (job.out / "scene.json").open("w") as file:
        file.write(json.dumps(json.loads(job.source.read_text())))
        file.flush()
        os.fsync(file.fileno())


def _timing(name: str, work: Callable[[Job], object]) -> Floor:
    return Floor(name, lambda job: lambda: work(job))


WRITING = Floor("Pillow and SciPy writing the files", _plain_writing)
READING = _timing("Pillow and SciPy reading the files", _read_plainly)
_DATASET = {"small": 30, "unit": "scenes", "make": inputs.dataset, "floor": READING}

FEATURES = [
    Feature(
        "synth",
        50,
        "scenes",
        lambda job: None,
        WRITING,
        python=lambda job: sketchyscene.write_dataset(
            sketchyscene.synth(job.count, seed=job.seed), job.out, templates=False
        ),
        command="synth -n {count} --seed {seed} -o {out}",
    ),
    Feature(
        "vary",
        2,
        "templates",
        inputs.dataset,
        Floor(f"rendering each {CANDIDATES} times", _rendering_candidates),
        python=lambda job: sketchyscene.write_dataset(vary_dataset(sketchyscene.open_dataset(job.source)), job.out),
        command="vary {source} -o {out}",
    ),
    Feature(
        "dataset-convert",
        **_DATASET,
        python=lambda job: sketchyscene.write_dataset(sketchyscene.open_dataset(job.source), job.out, "coco"),
        command="dataset convert {source} --format coco -o {out}",
    ),
    Feature(
        "dataset-check",
        **_DATASET,
        python=lambda job: sketchyscene.check_dataset(job.source),
        command="dataset check {source}",
    ),
    Feature(
        "dataset-stats",
        **_DATASET,
        python=lambda job: sketchyscene.dataset_stats(sketchyscene.open_dataset(job.source)),
        command="dataset stats {source}",
    ),
    Feature(
        "evaluate",
        5,
        "scenes",
        inputs.dataset,
        NETWORK,
        python=lambda job: sketchyscene.evaluate(job.source).intervals,
        command="evaluate {source} --json",
    ),
    Feature(
        "components-add",
        20,
        "drawings",
        inputs.single_objects,
        _timing("Pillow decoding them", inputs.decoded),
        python=lambda job: sketchyscene.add_components(job.out, [job.source], category="house"),
        command="components add {source} --category house --library {out}",
    ),
    Feature(
        "crowd-new",
        20,
        "pictures",
        inputs.colour_pictures,
        _timing("Pillow decoding and saving them", _recode),
        python=lambda job: sketchyscene.create_campaign(job.source, job.out / "new.campaign"),
        command="crowd new {source} -o {out}/new.campaign",
    ),
    Feature(
        "crowd-export",
        2,
        "tasks",
        _finished_campaign,
        Floor(WRITING.name, lambda job: _plain_writing(replace(job, count=job.count * SCENES_OF_A_TASK))),
        suffix=".campaign",
        python=lambda job: sketchyscene.write_dataset(
            sketchyscene.campaign_dataset(sketchyscene.Campaign(job.source)), job.out
        ),
        command="crowd export {source} -o {out}",
        http=lambda job, client: client.get("/api/campaign/dataset"),
        studio="--campaign {source}",
    ),
    Feature(
        "studio-save",
        1,
        "scenes on a page",
        inputs.page_template,
        _timing("parsing, writing and syncing its JSON", _parse_and_sync),
        suffix=".json",
        http=_save_scene,
    ),
]
