"""`sketchyscene evaluate`."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from sketchyscene.cli.index import EncoderName, update_index
from sketchyscene.core.errors import InputError

app = typer.Typer()


@app.command()
def evaluate(
    dataset: Annotated[Path, typer.Argument(metavar="DATASET", help="A folder of pairs: sketches/ and photos/.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    encoder: EncoderName = None,
    index: Annotated[
        Path | None, typer.Option("--index", metavar="INDEX", help="Keep the pictures' index here, or add to this one.")
    ] = None,
) -> None:
    """Score search on a folder of pairs: how often a sketch's own picture comes first, or in the first ten."""
    from sketchyscene.evaluation.retrieval import LAYOUT, is_pairs_folder

    if not dataset.exists():
        raise InputError(f"{dataset}: no such file or folder")
    if not is_pairs_folder(dataset):
        raise InputError(f"{dataset}: only a folder of pairs can be evaluated, which holds {LAYOUT}")
    _score_search(dataset, encoder, index, as_json)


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
