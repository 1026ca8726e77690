"""Speed and memory of `index` and `search`: python -m benchmarks.search_speed PAIRS [--pictures 48] [--rows 100000]

PAIRS is a folder of pairs. The large index holds random vectors, and takes about 1 GB of temporary space.
"""

import argparse
import statistics
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.timing import seconds
from sketchyscene.evaluation.retrieval import find_pairs
from sketchyscene.formats.read import read_sketch
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.jobs.workers import usable_cores
from sketchyscene.retrieval.choose import load_encoder
from sketchyscene.retrieval.encoder import unit
from sketchyscene.retrieval.files import Stamp
from sketchyscene.retrieval.index import BATCH, index
from sketchyscene.retrieval.search import Index
from sketchyscene.retrieval.store import Entry, Store

CAMERA = 4000, 3000
ROWS_AT_ONCE = 1_000


def networks_alone(kind: str, files: list[Path]) -> float:
    """On input that is decoded already."""
    encoder = load_encoder(kind)
    if kind == "photos":
        pixels = np.concatenate([encoder.prepare(file.read_bytes()) for file in files])
        encoder.networks.see(pixels[:BATCH])
        return seconds(lambda: [encoder.networks.see(pixels[at : at + BATCH]) for at in range(0, len(files), BATCH)])
    sketches, segmenter = [read_sketch(file) for file in files], shared_segmenter(None, 1)
    with ThreadPoolExecutor(usable_cores()) as pool:
        return seconds(lambda: list(pool.map(segmenter.segment, sketches)))


def time_indexing(label: str, kind: str, files: list[Path], out: Path) -> None:
    alone, whole = networks_alone(kind, files), seconds(partial(index, files, out, encoder=kind))
    print(f"index, {label}: {1000 * whole / len(files):.0f} ms each, {whole / alone:.2f} times the networks alone")


def fill(folder: Path, kind: str, rows: int) -> None:
    """An index of empty files, which lie in its own folder."""
    record, store = load_encoder(kind).record, Store(folder)
    vectors = unit(np.random.default_rng(0).standard_normal((ROWS_AT_ONCE, 1, record.dimensions)))
    store.create(record)
    for start in range(0, rows, ROWS_AT_ONCE):
        entries = []
        for number, vector in enumerate(vectors, start):
            (file := folder.resolve() / f"{number}.jpg").touch()
            entries.append(Entry(file, Stamp(0, file.stat().st_mtime_ns), number.to_bytes(16), vector))
        store.put(entries, record)


def time_searching(kind: str, rows: int, sketches: list[Path]) -> None:
    with TemporaryDirectory() as folder:
        fill(Path(folder), kind, rows)
        opening, opened = seconds(partial(Index, folder)), Index(folder)
        query = opened.encode(sketches[0])
        times = [(seconds(partial(opened.encode, file)), seconds(partial(opened.rank, query))) for file in sketches]
        encoding, ranking = (statistics.median(column) for column in zip(*times, strict=True))
        tracemalloc.start()
        opened.rank(query)
        held = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        updating = seconds(partial(index, folder, folder))
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
        command = [sys.executable, "-m", "sketchyscene", "search", str(sketches[0]), "--index", folder]
        whole = seconds(partial(subprocess.run, command, check=True, capture_output=True))
    print(
        f"search, {rows:,} {kind} ({size / 1e6:,.0f} MB): opening {1000 * opening:.1f} ms, encoding "
        f"{1000 * encoding:.0f} ms, ranking {1000 * ranking:.0f} ms ({ranking / encoding:.2f} times) in "
        f"{held / 1e6:.1f} MB; the command {whole:.1f} s; an update with no change {updating:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--pictures", type=int, default=48)
    parser.add_argument("--rows", type=int, default=100_000)
    arguments = parser.parse_args()
    pairs = find_pairs(arguments.pairs)[: arguments.pictures]
    photos, sketches = [pair.photo for pair in pairs], [pair.sketch for pair in pairs]
    with TemporaryDirectory() as scratch:
        large = [Path(scratch, photo.name) for photo in photos]
        for photo, copy in zip(photos, large, strict=True):
            Image.open(photo).resize(CAMERA).save(copy, quality=92)
        time_indexing("photos", "photos", photos, Path(scratch, "small"))
        time_indexing("12-megapixel photos", "photos", large, Path(scratch, "large"))
        time_indexing("drawings", "drawings", sketches, Path(scratch, "drawings"))
    for kind in ("photos", "drawings"):
        time_searching(kind, arguments.rows, sketches[:9])


if __name__ == "__main__":
    main()
