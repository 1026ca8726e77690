"""Accuracy of photo search, and what each part adds: python -m benchmarks.search_photos SHARED/benchmarks

Settings were chosen on the pairs at even places in name order. The others confirm them. Both halves search all the
photos of their set. "product" goes through an index on disk, as `sketchyscene evaluate` does.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from sketchyscene.evaluation.retrieval import RetrievalScores, find_pairs
from sketchyscene.inference.segmenter import segment
from sketchyscene.retrieval.choose import load_encoder
from sketchyscene.retrieval.index import index
from sketchyscene.retrieval.photos import PhotoEncoder, Weights
from sketchyscene.retrieval.search import Index

SETS = "fscoco-pairs", "sketchycoco-pairs"
VARIANTS = {
    "product": Weights(),
    "SigLIP's gist alone": Weights(1, 0, 0, 0, 0),
    "without layouts": Weights(siglip_layout=0, dino_layout=0),
    "without DINOv2": Weights(dino_gist=0, dino_layout=0),
    "without names": Weights(names=0),
}


def figures(ranks: list[int | None]) -> str:
    scores = RetrievalScores.of_ranks({str(place): rank for place, rank in enumerate(ranks)}, len(ranks))
    return f"{scores.acc1:5.1f} / {scores.acc10:5.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", type=Path)
    parser.add_argument("--indexes", type=Path, help="keep the indexes in this folder")
    arguments = parser.parse_args()
    encoder = load_encoder("photos")
    assert isinstance(encoder, PhotoEncoder)
    for name in SETS:
        folder = (arguments.benchmarks / name).resolve()
        pairs = find_pairs(folder)
        queries = [encoder.describe(segment(pair.sketch).flattened()) for pair in pairs]
        print(f"{name:24}{'all':>15}{'chosen on':>15}{'confirmed on':>15}")
        with TemporaryDirectory() as scratch:
            opened = Index(index(folder / "photos", (arguments.indexes or Path(scratch)) / name, encoder="photos"))
            for variant, weights in VARIANTS.items():
                hits = ([hit.path for hit in opened.rank(query.vector(weights), len(pairs))] for query in queries)
                ranks = [paths.index(pair.photo) + 1 for pair, paths in zip(pairs, hits, strict=True)]
                print(f"  {variant:22}", *(f"{figures(some):>14}" for some in (ranks, ranks[::2], ranks[1::2])))


if __name__ == "__main__":
    main()
