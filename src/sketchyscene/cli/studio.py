"""`sketchyscene studio`."""

from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._datasets import Libraries
from sketchyscene.cli._options import ModelFile

app = typer.Typer()

PORT = 8750


@app.command()
def studio(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = PORT,
    browser: Annotated[bool, typer.Option(help="Open the studio in a browser.")] = True,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for saved scenes.", show_default="your application data folder"),
    ] = None,
    index: Annotated[
        Path | None, typer.Option("--index", metavar="INDEX", help="Offer search in this index, which `index` wrote.")
    ] = None,
    campaign: Annotated[
        Path | None,
        typer.Option("--campaign", metavar="CAMPAIGN", help="Serve this campaign, which `crowd new` wrote."),
    ] = None,
    libraries: Libraries = None,
    model: ModelFile = None,
    share: Annotated[
        bool, typer.Option("--share", help="Let other machines connect. Every request then needs a token.")
    ] = False,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="With --share, the address to listen on.", show_default="all of them"),
    ] = None,
) -> None:
    """Start the web app: compose, draw, correct, colour and animate.

    It also serves the HTTP API, which its /docs page describes.
    """
    from sketchyscene.cli._progress import console
    from sketchyscene.studio.server import serve
    from sketchyscene.studio.services import Studio

    folder = data or Path(typer.get_app_dir("sketchyscene"))
    opened = Studio(folder, libraries=libraries or (), model=model, index=index, campaign=campaign, shared=share)
    serve(opened, host=host, port=port, browser=browser, say=console.print)
