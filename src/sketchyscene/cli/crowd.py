"""`sketchyscene crowd`."""

import json
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from sketchyscene.cli._datasets import Builtin, Format, FormatOption, Libraries, Out, ShardSize, write
from sketchyscene.cli._options import AsJson, Seed, Workers
from sketchyscene.cli.studio import PORT
from sketchyscene.core.errors import InputError

app = typer.Typer(name="crowd", help="Collect a dataset from people, as the paper did.", no_args_is_help=True)

CampaignFile = Annotated[Path, typer.Argument(metavar="CAMPAIGN", help="The file that `crowd new` wrote.")]
_LAST_TASK = 1 << 31
_THIS_MACHINE = f"http://127.0.0.1:{PORT}"


@app.command()
def keywords(
    count: Annotated[int | None, typer.Option("--count", "-n", min=1, help="Only this many, at random.")] = None,
    seed: Seed = 0,
) -> None:
    """List weather, object and field combinations, as queries for gathering reference pictures."""
    from sketchyscene.crowd.keywords import keyword_combinations

    combinations = keyword_combinations()
    for combination in Random(seed).sample(combinations, min(count, len(combinations))) if count else combinations:
        print(*combination, "cartoon")


@app.command()
def new(
    pictures: Annotated[Path, typer.Argument(metavar="PICTURES", help="A folder of reference pictures.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="CAMPAIGN", help="The file to make.")],
    libraries: Libraries = None,
    builtin: Builtin = True,
    lease: Annotated[int, typer.Option(min=1, max=10**6, help="Minutes that an untouched task stays reserved.")] = 30,
    seed: Seed = 0,
) -> None:
    """Make a campaign with a task for each picture."""
    from sketchyscene.cli._progress import console, tracked
    from sketchyscene.crowd.campaign import create_campaign

    created = create_campaign(
        pictures,
        out,
        libraries=libraries or (),
        builtin=builtin,
        lease_minutes=lease,
        seed=seed,
        progress=lambda files, total: tracked(files, total, "Reading pictures"),
    )
    for copy, original in created.duplicates.items():
        console.print(f"left out {copy}, a copy of {original}")
    for error in created.errors:
        console.print(f"error: {error}")
    console.print(f"{created.tasks:,} tasks in {out}. Next: sketchyscene studio --campaign {out} --share")
    if created.errors:
        raise typer.Exit(1)


@app.command()
def invite(
    campaign: CampaignFile,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Any label for each worker.")],
    address: Annotated[str, typer.Option(metavar="URL", help="Where workers reach the studio.")] = _THIS_MACHINE,
    renew: Annotated[bool, typer.Option("--renew", help="Make new links, so that the old ones stop working.")] = False,
) -> None:
    """Print each worker's private link.

    A name that is known gets the same link again.
    """
    from sketchyscene.cli._progress import console
    from sketchyscene.crowd.campaign import Campaign

    opened = Campaign(campaign)
    for worker in (opened.invite(name, renew=renew) for name in names):
        print(f"{worker.name}\t{worker.link(address)}")
    if address == _THIS_MACHINE:
        console.print("These links work on this machine only. For others, give --address, and run studio --share.")


@app.command()
def status(campaign: CampaignFile, as_json: AsJson = False) -> None:
    """Show progress, time for a scene, and the work that waits for review."""
    from sketchyscene.crowd.campaign import Campaign
    from sketchyscene.crowd.review import progress, submissions

    opened = Campaign(campaign)
    found = progress(opened)
    waiting = [one for one in submissions(opened) if one.state == "submitted"]
    if as_json:
        workers = [vars(tally) | {"worker": tally.worker.name} for tally in found.workers]
        print(json.dumps(vars(found) | {"workers": workers, "waiting": list(map(vars, waiting))}))
        return
    print("tasks:", ", ".join(f"{count:,} {state}" for state, count in found.tasks.items()))
    print("median time for a scene:", _duration(found.median_seconds))
    for tally in found.workers:
        counts = f"{tally.accepted} accepted, {tally.submitted} to review"
        print(f"worker {tally.worker.name}: {counts}, median time {_duration(tally.median_seconds)}")
    for one in waiting:
        counts = f"{one.objects} objects, {one.overlaps} overlapped"
        print(f"to review: task {one.task} by {one.worker}, {counts}, {_duration(one.seconds)}")


def _duration(seconds: float | None) -> str:
    return "unknown" if seconds is None else "{} min {} s".format(*divmod(round(seconds), 60))


@app.command()
def accept(
    campaign: CampaignFile,
    tasks: Annotated[
        list[int] | None,
        typer.Argument(metavar="TASK...", min=1, max=_LAST_TASK, help="Numbers, as `crowd status` lists them."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="All the work that waits for review.")] = False,
) -> None:
    """Take work into the dataset.

    The studio's /review page does the same, and shows the pictures.
    """
    from sketchyscene.cli._progress import console
    from sketchyscene.crowd import review
    from sketchyscene.crowd.campaign import Campaign

    if bool(tasks) == everything:
        raise InputError("give either task numbers or --all")
    opened = Campaign(campaign)
    tasks = tasks or [one.task for one in review.submissions(opened) if one.state == "submitted"]
    review.accept(opened, tasks)
    console.print(f"accepted {len(tasks):,}")


@app.command("return")
def send_back(
    campaign: CampaignFile,
    task: Annotated[
        int, typer.Argument(metavar="TASK", min=1, max=_LAST_TASK, help="Its number, as `crowd status` lists it.")
    ],
    note: Annotated[str, typer.Argument(metavar="NOTE", help="What the worker should change.")],
) -> None:
    """Return work to its worker."""
    from sketchyscene.crowd import review
    from sketchyscene.crowd.campaign import Campaign

    review.send_back(Campaign(campaign), task, note)


@app.command()
def export(
    campaign: CampaignFile,
    out: Out,
    format: FormatOption = Format.SKETCHYSCENE,
    variations: Annotated[bool, typer.Option(help="Include the variations that workers picked.")] = True,
    shard_size: ShardSize = None,
    workers: Workers = None,
) -> None:
    """Write the accepted work as a dataset, with masks, reference pictures and alignment marks."""
    from sketchyscene.crowd.campaign import Campaign
    from sketchyscene.crowd.review import campaign_dataset

    dataset = campaign_dataset(Campaign(campaign), variations=variations)
    write(dataset, out, format, templates=True, shard_size=shard_size, workers=workers, cluster=None)
