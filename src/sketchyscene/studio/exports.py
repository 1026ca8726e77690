"""Results as files to download. Each is written by the function that the command line uses."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, TypeAlias

from PIL import Image

from sketchyscene.apps.caption import caption
from sketchyscene.apps.edit import line_drawing
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Scene
from sketchyscene.datasets.archives import pack_folder
from sketchyscene.datasets.labels import write_rendering
from sketchyscene.datasets.write import CREDITS
from sketchyscene.formats.coco import write_coco
from sketchyscene.formats.layers import write_cutouts, write_layered_svg, write_psd
from sketchyscene.formats.pictures import write_picture
from sketchyscene.formats.scene import save_scene
from sketchyscene.rendering.overlay import overlay
from sketchyscene.rendering.render import Rendering, render

Export: TypeAlias = Literal[
    "lines.png", "lines.pdf", "layers.svg", "layers.psd", "cutouts.zip", "overlay.png", "labels.zip", "coco.json",
    "scene.json", "caption.txt",
]  # fmt: skip


def written(name: str, write: Callable[[Path], object]) -> bytes:
    """What `write` puts into a file of this name."""
    with TemporaryDirectory(prefix="sketchyscene-") as folder:
        try:
            write(path := Path(folder, name))
        except InputError as error:  # the folder means nothing to whoever asked
            raise type(error)(str(error).replace(str(path), name)) from error.__cause__
        return path.read_bytes()


def export(scene: Scene, kind: Export, path: Path) -> None:
    match kind:
        case "lines.png" | "lines.pdf":
            write_picture(path, line_drawing(scene))
        case "layers.svg":
            write_layered_svg(render(scene), path)
        case "layers.psd":
            write_psd(render(scene), path)
        case "cutouts.zip":
            _zipped(scene, path, write_cutouts)
        case "labels.zip":
            _zipped(scene, path, lambda drawn, folder: write_rendering(drawn, folder / "scene"))
        case "overlay.png":
            write_picture(path, overlay(render(scene)), scene.credit)
        case "coco.json":
            write_coco(render(scene), path, "lines.png", sorted({item.category for item in scene}))
        case "scene.json":
            save_scene(scene, path)
        case "caption.txt":
            path.write_text(caption(scene) + "\n", encoding="utf-8")


def _zipped(scene: Scene, path: Path, write: Callable[[Rendering, Path], object]) -> None:
    (folder := path.with_suffix("")).mkdir()
    write(render(scene), folder)
    if scene.credit:
        (folder / CREDITS).write_text(scene.credit + "\n", encoding="utf-8")
    pack_folder(folder, path)


def thumbnail(scene: Scene, side: int) -> bytes:
    """A PNG of the lines."""
    picture, buffer = line_drawing(scene), BytesIO()
    picture.thumbnail((side, side), Image.Resampling.BOX)
    picture.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
