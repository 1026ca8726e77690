"""`sketchyscene search`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchyscene.cli._batch import nothing_in
from sketchyscene.core.errors import InputError

if TYPE_CHECKING:
    from sketchyscene.jobs.inputs import Input
    from sketchyscene.retrieval.results import Result
    from sketchyscene.retrieval.search import Index

app = typer.Typer()


@app.command()
def search(
    sketches: Annotated[list[Path], typer.Argument(metavar="SKETCH...", help="Sketches, or folders of them.")],
    index: Annotated[Path, typer.Option("--index", metavar="INDEX", help="The folder that `index` wrote.")],
    words: Annotated[str, typer.Option(metavar="TEXT", help='What a sketch cannot show, such as "at night".')] = "",
    top: Annotated[int, typer.Option("--top", "-k", min=1, help="Hits for each sketch.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each sketch.")] = False,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="A page of thumbnails (.html), .json lines or a .txt list."),
    ] = None,
) -> None:
    """Find the pictures that show what a sketch shows, where it shows it."""
    from sketchyscene.formats.read import SKETCH_SUFFIXES
    from sketchyscene.jobs.inputs import find_inputs
    from sketchyscene.retrieval.results import as_json_lines, as_list, check_suffix, write_results
    from sketchyscene.retrieval.search import Index

    if out:
        check_suffix(out)
    opened = Index(index)
    files = find_inputs(sketches, SKETCH_SUFFIXES, index)
    if not files:
        raise nothing_in(sketches)
    if out and (out.resolve() in {file.path.resolve() for file in files} or opened.holds(out)):
        raise InputError(f"{out}: is an input, which is never overwritten; name another file")
    opened.check(words)  # so that these are one error, and not one for each sketch

    failures: list[Path] = []
    results = []
    for result in _results(files, opened, words, top, failures):
        if out:
            results.append(result)
        if as_json or not out:
            sys.stdout.writelines((as_json_lines if as_json else as_list)([result]))
            sys.stdout.flush()
    if out and results:
        write_results(out, results)
    if failures:
        raise typer.Exit(1)


def _results(files: list["Input"], index: "Index", words: str, top: int, failures: list[Path]) -> Iterator["Result"]:
    """A sketch that cannot be used is reported by name, and stops no other."""
    from sketchyscene.cli._progress import console
    from sketchyscene.formats.read import read_sketches
    from sketchyscene.retrieval.results import Result

    def report(file: Path, error: InputError, page: int | None = None) -> None:
        place = "" if str(error).startswith(str(file)) else f"{file}: " + f"page or row {page}: " * bool(page)
        console.print(f"error: {place}{error}")
        failures.append(file)

    for file, _, listed in files:
        try:
            pages = read_sketches(file)
        except InputError as error:
            report(file, error)
            continue
        if not listed and pages.is_other_data:
            continue
        for number in range(len(pages)):
            page = number + 1 if len(pages) > 1 else None
            try:
                yield Result(file, index.search(pages[number], words=words, top=top), page, words)
            except InputError as error:
                report(file, error, page)
