"""Make the shipped model from runs with one start: the mean of their weights is steadier than any one of them.

python -m sketchyscene.training.average RUN... -o MODEL.onnx [--temperature T] [--library PACK]
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from sketchyscene.core.errors import InputError
from sketchyscene.training.batches import Stream
from sketchyscene.training.export import export
from sketchyscene.training.orientation import refit_turn_head
from sketchyscene.training.scenes import open_scenes
from sketchyscene.training.settings import Settings
from sketchyscene.training.sparse.examples import InkExamples
from sketchyscene.training.sparse.starts import expected_names, trained_network

_TURNED_SCENES, _VIGNETTES, _SEED = 3_500, 0.85, 3


def average(runs: Sequence[Path], out: Path, temperature: float | None = None, library: Path | None = None) -> None:
    """Write the mean, with today's table of names that go together.

    Args:
        runs: Folders, or InkNets' ONNX files.
        library: Refit the turn head to the mean, on scenes composed with this. It takes about five minutes.
    """
    networks, infos = zip(*map(trained_network, runs), strict=True)
    if len({info.categories for info in infos}) > 1:
        raise InputError("the runs have different categories, so their weights cannot be averaged")
    weights = [network.state_dict() for network in networks]
    networks[0].load_state_dict({name: torch.stack([each[name] for each in weights]).mean(0) for name in weights[0]})
    if library:
        scenes = open_scenes(Settings.of(libraries=(library,), vignettes=_VIGNETTES, seed=_SEED), 0, 0)
        stream = Stream(scenes.draw, InkExamples({}, batch=4, augment=False, turned=True, step=32), _SEED, 0)
        refit_turn_head(networks[0], (batch for _, batch in stream.batches(0, torch.device("cpu"))), _TURNED_SCENES)
    info = replace(infos[0], settings=expected_names(), temperature=temperature or infos[0].temperature)
    export(networks[0], info, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("-o", "--out", type=Path, required=True)
    parser.add_argument("--temperature", type=float, help="divides the scores; by default the first run's")
    parser.add_argument("--library", type=Path, help="components to refit the turn head with")
    average(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
