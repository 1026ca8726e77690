"""`sketchyscene components`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._datasets import Builtin, Libraries
from sketchyscene.cli._options import AsJson, Seed, Workers

app = typer.Typer(name="components", help="The drawings from which scenes are composed.", no_args_is_help=True)


@app.command()
def add(
    library: Annotated[
        Path,
        typer.Option(
            "--library", "--out", "-o", metavar="LIBRARY", help="The library's folder. It is made if need be."
        ),
    ],
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SOURCE...]", help="Folders of pictures by category, Quick, Draw! files, or .npz packs."
        ),
    ] = None,
    download: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Fetch this Quick, Draw! word from Google. Repeatable.")
    ] = None,
    category: Annotated[str | None, typer.Option(help="Of the pictures.", show_default="each one's folder")] = None,
    credit: Annotated[str | None, typer.Option(help="Whom to credit for pictures and .ndjson rows.")] = None,
    licence: Annotated[str, typer.Option("--licence", "--license", metavar="NAME", help="Their licence.")] = "unknown",
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="Drawings from each Quick, Draw! word.", show_default="1,000 of a download"),
    ] = None,
    cut: Annotated[bool, typer.Option(help="Cut pictures of several separate objects apart.")] = True,
    url: Annotated[str | None, typer.Option(help="Download from this mirror instead.")] = None,
    workers: Workers = None,
) -> None:
    """Add drawings to a library.

    Duplicates are dropped, and each drawing gets a fixed split. It names what it cannot use, and then exits with 1.
    """
    from sketchyscene.cli._progress import console
    from sketchyscene.components.add import add_components
    from sketchyscene.components.quickdraw import QUICK_DRAW_URL

    added = add_components(
        library,
        sources or (),
        words=download or (),
        category=category,
        credit=credit,
        licence=licence,
        limit=limit,
        cut=cut,
        url=url or QUICK_DRAW_URL,
        workers=workers,
    )
    for error in added.errors:
        console.print(f"error: {error}")
    console.print(
        f"{added.counts.total():,} added in {len(added.counts)} categories, {added.duplicates:,} duplicates dropped, "
        f"{added.cut:,} pictures cut apart: {library}"
    )
    if added.errors:
        raise typer.Exit(1)


@app.command("list")
def list_components(
    categories: Annotated[
        list[str] | None, typer.Argument(metavar="[CATEGORY...]", help="Only these categories.")
    ] = None,
    library: Libraries = None,
    builtin: Builtin = True,
    sheet: Annotated[
        Path | None,
        typer.Option("--sheet", "--out", "-o", metavar="PICTURE", help="Also draw a contact sheet in this picture."),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Count the components of each category and split, and name their sources."""
    from sketchyscene.components.library import open_library
    from sketchyscene.components.preview import library_sheet
    from sketchyscene.core.scene import SPLITS
    from sketchyscene.formats.pictures import write_picture

    components = open_library(*library or (), builtin=builtin)
    names = categories or list(components.categories)
    counts = {name: {split: components.counts(name)[split] for split in SPLITS} for name in names}
    sources = sorted({(source.credit, source.licence) for source in components.sources})
    if sheet:
        write_picture(sheet, library_sheet(components, names, seed))
    if as_json:
        print(
            json.dumps({"categories": counts, "sources": [{"credit": who, "licence": terms} for who, terms in sources]})
        )
        return
    totals = {split: sum(row[split] for row in counts.values()) for split in SPLITS}
    print(f"{'category':<20}" + "".join(f"{split:>9}" for split in SPLITS))
    for name, row in (*counts.items(), (f"all {len(counts)}", totals)):
        print(f"{name:<20}" + "".join(f"{count:>9,}" for count in row.values()))
    print()
    for credit, licence in sources:
        print(f"{credit}: {licence}")
