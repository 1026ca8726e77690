"""The `sketchyscene` command. Each public module here is one verb, and imports what is heavy inside its command."""

import pkgutil
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from sketchyscene.core.errors import SketchySceneError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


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


for _verb in pkgutil.iter_modules(__path__):
    if not _verb.name.startswith("_"):
        app.add_typer(import_module(f"{__name__}.{_verb.name}").app)


def main(arguments: list[str] | None = None) -> None:
    warnings.filterwarnings("ignore", module="PIL")  # of odd metadata, and of sizes that our own limits rule on
    try:
        app(arguments, prog_name="sketchyscene")
    except (SketchySceneError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
