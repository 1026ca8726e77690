"""`sketchyscene synth`."""

from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._datasets import Builtin, Format, FormatOption, Libraries, ShardSize, SplitName, Templates, write
from sketchyscene.cli._options import Cluster, Seed, Workers
from sketchyscene.core.errors import InputError

app = typer.Typer()

_MOST_ON_A_SHEET = 400
_CELL_SIDE, _SHEET_ASPECT = 375, 1.5


@app.command()
def synth(
    out: Annotated[
        Path,
        typer.Option(
            "--out", "-o", metavar="DIR", help="A folder; a new .zip, .tar or .7z; or a .png, for a contact sheet."
        ),
    ],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="Scenes in all.")] = 100,
    seed: Seed = 0,
    format: FormatOption = Format.SKETCHYSCENE,
    recipe: Annotated[str, typer.Option(help="paper, everyday, training, or a recipe's JSON file.")] = "paper",
    theme: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this theme, such as farm. Repeatable.")
    ] = None,
    size: Annotated[int | None, typer.Option(help="The page's side in pixels.", show_default="the recipe's")] = None,
    split: Annotated[
        SplitName | None, typer.Option(help="Put every scene in this split.", show_default="the paper's shares")
    ] = None,
    library: Libraries = None,
    builtin: Builtin = True,
    templates: Templates = False,
    shard_size: ShardSize = None,
    workers: Workers = None,
    cluster: Cluster = None,
) -> None:
    """Compose a dataset of scenes with exact labels.

    Repeat a killed command to resume it.
    """
    from sketchyscene.components.library import open_library
    from sketchyscene.formats.pictures import PICTURE_SUFFIXES, write_picture
    from sketchyscene.rendering.sheet import contact_sheet
    from sketchyscene.synthesis.recipe import load_recipe
    from sketchyscene.synthesis.synth import synth

    settings = load_recipe(recipe).changed(size=size, themes=dict.fromkeys(theme, 1) if theme else None)
    components = open_library(*library or (), builtin=builtin)
    dataset = synth(count, seed=seed, recipe=settings, split=split and split.value, library=components)
    if out.suffix.lower() not in PICTURE_SUFFIXES:
        write(dataset, out, format, templates=templates, shard_size=shard_size, workers=workers, cluster=cluster)
    elif count > _MOST_ON_A_SHEET:
        raise InputError(f"a contact sheet shows up to {_MOST_ON_A_SHEET} scenes; give a folder for more")
    else:
        cells = ((sample.truth.sketch.ink, sample.name) for sample in dataset)
        write_picture(out, contact_sheet(cells, cell=_CELL_SIDE, columns=round((_SHEET_ASPECT * count) ** 0.5)))
