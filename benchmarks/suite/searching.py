"""Indexing and search."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import httpx2
import numpy as np

import sketchyscene
from benchmarks.search_speed import fill
from benchmarks.suite import inputs
from benchmarks.suite.drawings import NETWORK
from benchmarks.suite.feature import Feature, Floor, Job, posting
from sketchyscene.retrieval.choose import load_encoder
from sketchyscene.retrieval.index import BATCH

PHOTO_MODULES = "torch", "transformers"


def _index_and_query(kind: str, job: Job) -> None:
    fill(job.source / "index", kind, job.count)
    inputs.page_picture(_query(replace(job, count=1)))


def _query(job: Job) -> Job:
    return replace(job, source=job.source / "query.png")


def _encoding_query(job: Job) -> Callable[[], object]:
    encode = partial(sketchyscene.Index(job.source / "index").encode, _query(job).source)
    encode()
    return encode


def _post_query(job: Job, client: httpx2.Client) -> object:
    return posting("search")(_query(job), client)


def _photo_networks(job: Job) -> Callable[[], object]:
    encoder = load_encoder("photos")
    pixels = np.concatenate([encoder.prepare(file.read_bytes()) for file in job.source.iterdir()])
    return lambda: [encoder.networks.see(pixels[at : at + BATCH]) for at in range(0, job.count, BATCH)]


def _index(kind: str, small: int, make: Callable[[Job], None], floor: Floor, needs: tuple[str, ...] = ()) -> Feature:
    return Feature(
        f"index-{kind}",
        small,
        kind,
        make,
        floor,
        python=lambda job: sketchyscene.index(job.source, job.out / "index", encoder=kind),
        command=f"index {{source}} -o {{out}}/index --encoder {kind}",
        needs=needs,
    )


def _search(kind: str, small: int, needs: tuple[str, ...] = ()) -> Feature:
    return Feature(
        f"search-{kind}",
        small,
        f"{kind} in the index",
        partial(_index_and_query, kind),
        Floor("encoding the query", _encoding_query),
        python=lambda job: sketchyscene.search(_query(job).source, job.source / "index"),
        command="search {source}/query.png --index {source}/index",
        http=_post_query,
        studio="--index {source}/index",
        needs=needs,
    )


FEATURES = [
    _index("drawings", 5, inputs.drawings, NETWORK),
    _search("drawings", 2_000),
    _index("photos", 3, inputs.colour_pictures, Floor("the networks alone", _photo_networks), PHOTO_MODULES),
    _search("photos", 2_000, PHOTO_MODULES),
]
