"""The `sketchyscene` command. Each public module here is one verb, and imports what is heavy inside its command."""

import sys
import warnings
from io import TextIOWrapper
from typing import Annotated

import typer

from sketchyscene.cli import (
    animate,
    caption,
    colorize,
    components,
    crowd,
    dataset,
    demo,
    edit,
    evaluate,
    index,
    render,
    reproduce,
    search,
    segment,
    studio,
    synth,
    teach,
    train,
    vary,
)
from sketchyscene.core.errors import SketchySceneError, reason_of

_PANELS = {
    "Drawings": (segment, caption, edit, colorize, animate, studio, demo),
    "Search": (index, search),
    "Data": (synth, vary, render, dataset, components, crowd),
    "Models": (teach, train, evaluate, reproduce),
}
"""The verbs, in the order and under the headings of `--help`."""

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

for _heading, _verbs in _PANELS.items():
    for _verb in _verbs:
        for _listed in (*_verb.app.registered_commands, *_verb.app.registered_groups):
            _listed.rich_help_panel = _heading
        app.add_typer(_verb.app, rich_help_panel=_heading)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("sketchyscene"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Find and name every object in a drawing of a scene. An independent implementation of SketchyScene."""


def main(arguments: list[str] | None = None) -> None:
    warnings.filterwarnings("ignore", module="PIL")  # of odd metadata, which changes no result
    if isinstance(sys.stdout, TextIOWrapper):  # a Windows code page has no room for many people's names
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        app(arguments, prog_name="sketchyscene")
    except SketchySceneError as error:
        _fail(str(error))
    except (OSError, MemoryError) as error:
        path = getattr(error, "filename", None)
        _fail(f"{path}: {reason_of(error)}" if path else reason_of(error))


def _fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(1)
