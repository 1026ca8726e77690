"""Options that several verbs share, so that they read alike."""

from pathlib import Path
from typing import Annotated

import typer

Workers = Annotated[int | None, typer.Option(min=1, help="Processes to use.", show_default="all cores")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask scheduler at this address.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Force = Annotated[bool, typer.Option("--force", help="Redo work that an earlier run finished.")]
Replace = Annotated[
    bool, typer.Option("--force", help="Redo finished work, and replace other files of the same name in the folder.")
]
OutFolder = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The folder to write to.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ModelFile = Annotated[
    Path | None, typer.Option("--model", help="A segmentation model's ONNX file.", show_default="the shipped one")
]
