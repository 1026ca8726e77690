"""Adding a category from a few drawings. Only one row of the last layer is fitted, which takes seconds."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logsumexp

from sketchyscene.components.library import default_library
from sketchyscene.core.drawing import Drawing
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.sketch import Sketch
from sketchyscene.core.transform import Affine, Warp
from sketchyscene.formats.read import Source, read_sketches
from sketchyscene.inference.clutter import dust
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.flat import flat_view
from sketchyscene.inference.framing import framed
from sketchyscene.inference.grouping import means
from sketchyscene.inference.model import SHIPPED_MODEL, Model
from sketchyscene.inference.rewrite import rewrite
from sketchyscene.inference.segmenter import ModelPath
from sketchyscene.inference.tokens import FRAME
from sketchyscene.rendering.render import render
from sketchyscene.rendering.trace import filled, traced

MAX_EXAMPLES = 200
MAX_NAME_LENGTH = 60
_PAGES, _EXAMPLES_PER_PAGE, _CELLS_ACROSS = 24, 2, 3
_EXAMPLE_SIDE = 300
_RESTRAINT = 0.05
"""Keeps the row near the examples' mean direction, since a few drawings say little about anything else."""

Floats = NDArray[np.float64]


def teach(
    name: str, drawings: Iterable[Source], out: str | os.PathLike[str], *, model: ModelPath = None, seed: int = 0
) -> Path:
    """Write a copy of a model that knows one more name. Use it with `segment(..., model=out)`.

    Args:
        drawings: About five, each of the thing alone and upright. Every page or row of a file counts.
        model: The one to start from; by default the shipped one.
    """
    name, out, base = " ".join(name.split()), Path(out), Model(Path(model or SHIPPED_MODEL))
    _check(name, out, base)
    sketches = list(islice((sketch for source in drawings for sketch in read_sketches(source)), MAX_EXAMPLES + 1))
    if len(sketches) > MAX_EXAMPLES:
        raise LimitError(f"teaching takes at most {MAX_EXAMPLES} drawings; with more, use `sketchyscene train`")
    if not sketches:
        raise InputError("teaching needs at least one drawing")
    examples = [_as_drawing(sketch, number) for number, sketch in enumerate(sketches, 1)]

    features, is_example = [], []
    for page in _pages(examples, name, Random(seed)):
        truth = render(page)
        dots = Dots.of(truth.sketch.ink)
        frame = framed(dots)
        said = base(frame.tokens)
        ids, owners = np.unique(truth.instances[dots.y, dots.x], return_inverse=True)
        features.append(means(said.features[frame.query_of_dot], owners))
        is_example += [page.item(number).category == name for number in ids.tolist()]

    rows = np.c_[said.category_weight, said.category_bias]
    row = fitted_row(np.concatenate(features, dtype=np.float64), np.array(is_example), rows)
    # Whoever teaches a name expects to meet it, in any kind of scene.
    settings = tuple(setting | {name: 1} for setting in base.info.settings)
    info = replace(base.info, categories=(*base.info.categories, name), settings=settings)
    rewrite(base.path, out, info, np.vstack([rows, row]))
    return out


def _check(name: str, out: Path, base: Model) -> None:
    if not 0 < len(name) <= MAX_NAME_LENGTH or "," in name or not name.isprintable():
        raise InputError(f"a category's name has 1 to {MAX_NAME_LENGTH} characters, and no comma")
    if base.info.dense_side:
        raise InputError(f"{base.path}: the paper's models cannot be taught; train them instead")
    if name.casefold() in map(str.casefold, base.info.categories):
        raise InputError(f"the model already knows {name!r}")
    if out.suffix.lower() != ".onnx":
        raise InputError(f"{out}: the new model's file name must end in .onnx")
    if out.exists() and out.samefile(base.path):
        raise InputError(f"{out} is the model to start from, which is never overwritten; name another file")


def _as_drawing(sketch: Sketch, number: int) -> Drawing:
    """As strokes, so that it can be drawn at any size with any pen."""
    flat = flat_view(sketch) if sketch.ink.any() else None
    if flat is None or (is_dust := dust(flat.bitmap, flat.dots)).all():
        raise InputError(f"drawing {number} is blank")
    dots = flat.dots.subset(~is_dust)
    step = -(-max(dots.box.width, dots.box.height) // _EXAMPLE_SIDE)
    return traced(filled(Dots(dots.x // step, dots.y // step).cropped()[0] > 0))


def _pages(examples: Sequence[Drawing], name: str, random: Random) -> Iterator[Scene]:
    """The examples, bent and mirrored, among other things: the network describes an object as part of a scene."""
    library, endless = default_library(), cycle(examples)
    others = [category for category in library.categories if category != name]
    random.shuffle(others)
    strangers, cell = cycle(others), FRAME / _CELLS_ACROSS
    for _ in range(max(_PAGES, len(examples) // _EXAMPLES_PER_PAGE)):
        items, pen = [], random.choice((1, 2, 2, 3))
        for number, spot in enumerate(random.sample(range(_CELLS_ACROSS**2), 7)):
            category = name if number < _EXAMPLES_PER_PAGE else next(strangers)
            drawing = next(endless) if category == name else library.pick(category, random).drawing
            scale = cell * random.uniform(0.45, 1) / max(drawing.width, drawing.height)
            row, column = divmod(spot, _CELLS_ACROSS)
            place = (
                Affine()
                .moved(-drawing.width / 2, -drawing.height / 2)
                .scaled(scale * random.choice((-1, 1)), scale * random.uniform(0.8, 1.2))
                .rotated(random.gauss(0, 6))
                .moved((column + 0.5) * cell, (row + 0.5) * cell)
            )
            warp = Warp.of(np.random.default_rng(random.getrandbits(32)).normal(0, 0.05, (3, 3, 2)))
            items.append(
                Item(id=number + 1, category=category, drawing=drawing, transform=place, warp=warp, line_width=pen)
            )
        yield Scene(FRAME, FRAME, tuple(items))


def fitted_row(features: Floats, is_example: NDArray[np.bool_], rows: NDArray[np.floating]) -> Floats:
    """Weights and a bias whose score beats the known names' on the examples, and loses to them elsewhere."""
    inputs = np.c_[features, np.ones(len(features))]
    rivals = logsumexp(inputs @ rows.T, axis=1)
    direction = features[is_example].mean(axis=0) - features[~is_example].mean(axis=0)
    start = rows.mean(axis=0).astype(np.float64)
    start[:-1] += direction * np.median(np.linalg.norm(rows[:, :-1] - start[:-1], axis=1)) / np.linalg.norm(direction)
    sign, stiffness = (
        np.where(is_example, 1, -1),
        _RESTRAINT * (inputs.var(axis=0).sum() * np.r_[np.ones_like(direction), 0]),
    )

    def loss(row: Floats) -> tuple[float, Floats]:
        margins = sign * (inputs @ row - rivals)
        pull = stiffness * (row - start)
        return pull @ (row - start) / 2 - log_expit(margins).sum(), pull - (sign * expit(-margins)) @ inputs

    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B").x, np.float64)
