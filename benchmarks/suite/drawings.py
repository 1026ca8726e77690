"""Finding objects, and what is then done with one drawing."""

from collections.abc import Callable
from dataclasses import replace

import httpx2
from PIL import Image

import sketchyscene
from benchmarks.suite import inputs
from benchmarks.suite.feature import Feature, Floor, Job, posting
from sketchyscene.datasets.labels import write_rendering
from sketchyscene.formats import coco, layers
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.model import SHIPPED_MODEL, Model

TEACHING_PAGES = 24
FRAME_MS = 80
EDIT = "add a duck"


def network_alone(job: Job) -> Callable[[], object]:
    model = Model(SHIPPED_MODEL)
    ready = [framed(Dots.of(sketchyscene.render(scene).sketch.ink)).tokens for scene in inputs.scenes(job)]
    model(ready[0])
    return lambda: [model(tokens) for tokens in ready]


def _decoding_and_network(job: Job) -> Callable[[], object]:
    network = network_alone(replace(job, count=1))
    return lambda: (Image.open(job.source).load(), network())


def _coloured_png(job: Job) -> Callable[[], object]:
    picture = sketchyscene.colorize(job.source)
    return lambda: picture.save(job.out / "coloured.png")


def _gif(job: Job) -> Callable[[], object]:
    first, *others = sketchyscene.animate(job.source, frames=job.count).frames
    return lambda: first.save(job.out / "moving.gif", save_all=True, append_images=others, duration=FRAME_MS)


def _label_pngs(job: Job) -> Callable[[], object]:
    truth = sketchyscene.render(sketchyscene.load_scene(job.source))
    pictures = [Image.fromarray(array) for array in (truth.sketch.ink, truth.instances, truth.semantic_map())]
    return lambda: [picture.save(job.out / "labels.png") for picture in pictures]


NETWORK = Floor("the network alone, a scene at a time", network_alone)
SEGMENTING = Floor("`segment`", lambda job: lambda: sketchyscene.segment(job.source))
LOADING = Floor("reading the Scene", lambda job: lambda: sketchyscene.load_scene(job.source))


def _segment(job: Job) -> object:
    return sketchyscene.segment(job.source)


def _segment_folder(job: Job) -> None:
    for file in job.source.iterdir():
        sketchyscene.segment(file)


def _segment_pages(job: Job) -> None:
    for sketch in sketchyscene.read_sketches(job.source):
        sketchyscene.segment(sketch)


def _post_folder(job: Job, client: httpx2.Client) -> None:
    for file in job.source.iterdir():
        client.post("/api/segment", files={"file": file.read_bytes()})


def _post_pages(job: Job, client: httpx2.Client) -> None:
    for page in range(1, job.count + 1):
        posting("segment", page=str(page))(job, client)


def _export(job: Job) -> None:
    result = sketchyscene.segment(job.source)
    layers.write_psd(result, job.out / "layers.psd")
    layers.write_layered_svg(result, job.out / "layers.svg")
    layers.write_cutouts(result, job.out / "objects")
    coco.write_coco(result, job.out / "coco.json", job.source.name, sorted({found.category for found in result}))


def _post_exports(job: Job, client: httpx2.Client) -> None:
    scene = posting("to-scene")(job, client).content
    for form in ("layers.psd", "layers.svg", "cutouts.zip", "coco.json"):
        client.post("/api/export", files={"file": scene}, data={"format": form})


def _post_booklet(job: Job, client: httpx2.Client) -> None:
    client.post("/api/booklet", files=[("files", (file.name, file.read_bytes())) for file in job.source.iterdir()])


_ON_A_PAGE = {"small": 1, "unit": "scenes on a page"}
_PICTURE = _ON_A_PAGE | {"make": inputs.page_picture, "suffix": ".png"}
_SCENE = _ON_A_PAGE | {"make": inputs.page_scene, "suffix": ".json"}
_SEGMENT = "segment {source} -o {out}"

FEATURES = [
    Feature("segment", **_PICTURE, floor=NETWORK, python=_segment, command=_SEGMENT, http=posting("segment")),
    Feature(
        "segment-photo",
        1,
        "times 1.2 megapixels",
        inputs.phone_photo,
        Floor("Pillow's decoding, and the network", _decoding_and_network),
        suffix=".jpg",
        python=_segment,
        command=_SEGMENT,
        http=posting("segment"),
    ),
    Feature(
        "segment-folder",
        5,
        "files",
        inputs.drawings,
        NETWORK,
        python=_segment_folder,
        command=_SEGMENT,
        http=_post_folder,
    ),
    Feature(
        "segment-pdf",
        2,
        "pages",
        inputs.pdf,
        NETWORK,
        ".pdf",
        python=_segment_pages,
        command=_SEGMENT,
        http=_post_pages,
    ),
    Feature(
        "export",
        **_PICTURE,
        floor=SEGMENTING,
        python=_export,
        command=f"{_SEGMENT} --export psd --export svg --export cutouts --export coco",
        http=_post_exports,
    ),
    Feature(
        "teach",
        5,
        "drawings",
        inputs.single_objects,
        Floor(f"the network on {TEACHING_PAGES} scenes", lambda job: network_alone(replace(job, count=TEACHING_PAGES))),
        python=lambda job: sketchyscene.teach("my house", job.source.iterdir(), job.out / "taught.onnx"),
        command="teach 'my house' {source} -o {out}/taught.onnx",
    ),
    Feature(
        "to-scene",
        **_PICTURE,
        floor=SEGMENTING,
        python=lambda job: sketchyscene.save_scene(sketchyscene.to_scene(job.source), job.out / "scene.json"),
        command="edit {source} -o {out}/scene.json",
        http=posting("to-scene"),
    ),
    Feature(
        "caption",
        **_SCENE,
        floor=LOADING,
        python=lambda job: sketchyscene.caption(job.source),
        command="caption {source}",
        http=posting("caption"),
    ),
    Feature(
        "edit",
        **_SCENE,
        floor=LOADING,
        python=lambda job: sketchyscene.line_drawing(sketchyscene.edit(job.source, EDIT)).save(job.out / "edited.png"),
        command=f"edit {{source}} '{EDIT}' -o {{out}}/edited.png",
        http=posting("edit", instructions=EDIT),
    ),
    Feature(
        "colorize",
        **_SCENE,
        floor=Floor("Pillow saving the result", _coloured_png),
        python=lambda job: sketchyscene.colorize(job.source).save(job.out / "coloured.png"),
        command="colorize {source} -o {out}/coloured.png",
        http=posting("colorize"),
    ),
    Feature(
        "animate",
        12,
        "frames",
        inputs.one_scene,
        Floor("Pillow saving the frames", _gif),
        suffix=".json",
        python=lambda job: sketchyscene.animate(job.source, frames=job.count).save(job.out / "moving.gif"),
        command="animate {source} --frames {count} -o {out}/moving.gif",
        http=posting("animate", frames="{count}"),
    ),
    Feature(
        "render",
        **_SCENE | {"make": inputs.page_template},
        floor=Floor("Pillow saving the three PNGs", _label_pngs),
        python=lambda job: write_rendering(sketchyscene.render(sketchyscene.load_scene(job.source)), job.out / "page"),
        command="render {source} -o {out}",
        http=posting("export", format="labels.zip"),
    ),
    Feature(
        "booklet",
        2,
        "drawings",
        inputs.drawings,
        Floor("`colorize` of each", lambda job: lambda: list(map(sketchyscene.colorize, job.source.iterdir()))),
        http=_post_booklet,
    ),
]
