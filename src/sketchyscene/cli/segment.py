"""`sketchyscene segment`."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchyscene.cli._batch import run_over_files
from sketchyscene.cli._options import Cluster, ModelFile, OutFolder, Replace, Workers

if TYPE_CHECKING:
    from sketchyscene.core.segmentation import Segmentation
    from sketchyscene.jobs.inputs import Input

app = typer.Typer()


class Export(StrEnum):
    COCO = "coco"
    CUTOUTS = "cutouts"
    SVG = "svg"
    PSD = "psd"
    SEMANTIC = "semantic"


_ENDINGS = {
    Export.COCO: ".coco.json",
    Export.CUTOUTS: ".objects",
    Export.SVG: ".layers.svg",
    Export.PSD: ".psd",
    Export.SEMANTIC: ".semantic.png",
}


@app.command()
def segment(
    inputs: Annotated[list[Path], typer.Argument(metavar="IN...", help="Drawings, or folders of them.")],
    out: OutFolder,
    categories: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="Use only these names, with commas between, or 'paper' for its 46."),
    ] = None,
    export: Annotated[list[Export] | None, typer.Option(help="Write this form too. Repeatable.")] = None,
    model: ModelFile = None,
    workers: Workers = None,
    cluster: Cluster = None,
    force: Replace = False,
) -> None:
    """Find, name and mask every object.

    Writes NAME.json, NAME.instances.png and NAME.overlay.png.
    """
    from sketchyscene.inference.segmenter import shared_segmenter

    exports = tuple(sorted(set(export or ())))
    model = model and model.absolute()
    # A bad model or name is one error, before any work, and not one for each file.
    segmenter = shared_segmenter(model, workers, categories)
    run_over_files(
        lambda threads: _Job(out.absolute(), model, threads, categories, exports),
        inputs,
        out,
        verb="segment",
        settings=f"segment {segmenter.fingerprint} {categories} {' '.join(exports)}",
        endings=[".json", ".instances.png", ".overlay.png", *(_ENDINGS[form] for form in exports)],
        workers=workers,
        cluster=cluster,
        force=force,
    )


@dataclass(frozen=True)
class _Job:
    out: Path
    model: Path | None
    threads: int
    categories: str | None
    exports: tuple[Export, ...]

    def __call__(self, source: "Input", drafts: Path) -> list[Path]:
        from sketchyscene.formats.read import read_sketches
        from sketchyscene.formats.result import beside, check_result_place, write_result
        from sketchyscene.inference.segmenter import shared_segmenter
        from sketchyscene.jobs.batch import every_page
        from sketchyscene.jobs.inputs import page_name

        segmenter = shared_segmenter(self.model, self.threads, self.categories)
        sketches = read_sketches(source.path)
        if not source.listed and sketches.is_other_data:
            return []

        def write(index: int) -> list[Path]:
            name = page_name(source.name, index, len(sketches))
            check_result_place(self.out / name)
            result, stem = segmenter.segment(sketches[index]), drafts / name
            written = write_result(result, stem)
            for form in self.exports:
                written += _export(form, result, beside(stem, _ENDINGS[form]), source.path, segmenter.categories)
            return written

        return every_page(write, range(len(sketches)))


def _export(form: Export, result: "Segmentation", path: Path, source: Path, categories: tuple[str, ...]) -> list[Path]:
    from sketchyscene.formats import coco, layers, pictures

    match form:
        case Export.CUTOUTS:
            return layers.write_cutouts(result, path)
        case Export.COCO:
            coco.write_coco(result, path, source.name, categories)
        case Export.SVG:
            layers.write_layered_svg(result, path)
        case Export.PSD:
            layers.write_psd(result, path)
        case Export.SEMANTIC:
            pictures.write_picture(path, result.semantic_map())
    return [path]
