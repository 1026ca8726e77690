"""`sketchyscene evaluate`."""

import json
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from sketchyscene.cli._datasets import SplitName
from sketchyscene.cli._options import AsJson, ModelFile, Seed, Workers
from sketchyscene.cli.index import EncoderName, update_index
from sketchyscene.core.errors import InputError

app = typer.Typer()


class Categories(StrEnum):
    PAPER = "paper"
    MODEL = "model"
    ALL = "all"


@app.command()
def evaluate(
    dataset: Annotated[
        Path, typer.Argument(metavar="DATASET", help="Labelled scenes, or a folder of pairs: sketches/ and photos/.")
    ],
    split: Annotated[SplitName | None, typer.Option(help="The split to score.", show_default="test")] = None,
    as_json: AsJson = False,
    report: Annotated[Path | None, typer.Option(metavar="REPORT.html", help="Also write a page to read.")] = None,
    model: ModelFile = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Score this folder of results or class maps, or this COCO results file.")
    ] = None,
    categories: Annotated[
        Categories, typer.Option(help="Score the paper's 46 classes, the names that the model knows, or all names.")
    ] = Categories.PAPER,
    seed: Seed = 0,
    workers: Workers = None,
    encoder: EncoderName = None,
    index: Annotated[
        Path | None, typer.Option("--index", metavar="INDEX", help="Keep the pictures' index here, or add to this one.")
    ] = None,
) -> None:
    """Score segmentation on labelled scenes, or search on a folder of pairs."""
    from sketchyscene.evaluation.retrieval import LAYOUT, is_pairs_folder

    if not dataset.exists():
        raise InputError(f"{dataset}: no such file or folder")
    if is_pairs_folder(dataset):
        if split or report or model or predictions:
            raise InputError(
                f"{dataset}: is a folder of pairs, which takes no --split, --report, --model or --predictions"
            )
        return _score_search(dataset, encoder, index, as_json)
    if encoder or index or is_pairs_folder(dataset.parent):
        raise InputError(f"{dataset}: to score search, name a folder of pairs, which holds {LAYOUT}")
    if report and (report.suffix.lower() != ".html" or report.is_dir()):
        raise InputError(f"{report}: the report must be an .html file")

    from sketchyscene.cli._progress import tracked
    from sketchyscene.evaluation.evaluate import evaluate
    from sketchyscene.evaluation.report import main_figures, scope, write_report

    scores = evaluate(
        dataset,
        split and split.value,
        model=model,
        predictions=predictions,
        categories=categories.value,
        seed=seed,
        workers=workers,
        progress=partial(tracked, description="Scoring"),
    )
    if as_json:
        print(json.dumps(scores.to_json()))
    else:
        print(f"{scope(scores)}\n{'':28}{'%':>7}   95% interval")
        for title, value, interval in main_figures(scores):
            print(f"{title:28}{value:>7}   {interval}")
    if report:
        write_report(scores, report)
    return None


def _score_search(folder: Path, encoder: str | None, index: Path | None, as_json: bool) -> None:
    from sketchyscene.cli._progress import tracked
    from sketchyscene.evaluation.retrieval import PHOTOS, evaluate_pairs, find_pairs
    from sketchyscene.retrieval.search import Index

    pairs = find_pairs(folder)  # a faulty folder is refused before the slow part
    with TemporaryDirectory() as scratch:
        update_index([folder / PHOTOS], index or Path(scratch), encoder)
        opened = Index(index or scratch)
        if unread := [pair.photo for pair in pairs if not opened.holds(pair.photo)]:
            raise InputError(f"{unread[0]}: could not be indexed, so its sketch cannot be scored")
        scores = evaluate_pairs(folder, opened, progress=partial(tracked, description="Searching"))
    if as_json:
        figures = {"acc@1": round(scores.acc1, 2), "acc@10": round(scores.acc10, 2)}
        counts = {"queries": len(pairs), "pictures": scores.pictures}
        print(json.dumps({"version": 1, **figures, **counts, "encoder": opened.record.models, "ranks": scores.ranks}))
    else:
        print(f"acc@1 {scores.acc1:.1f}  acc@10 {scores.acc10:.1f}")
        print(f"{len(pairs):,} sketches among {scores.pictures:,} pictures, by {opened.record.models}")
