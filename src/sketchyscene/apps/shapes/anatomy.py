"""What a silhouette says about a body: which way it faces, and where its legs are."""

import numpy as np

from sketchyscene.apps.kinds import family, standard
from sketchyscene.apps.shapes.lines import runs_of
from sketchyscene.components.library import default_library
from sketchyscene.core.drawing import Strokes
from sketchyscene.core.geometry import Mask, Points
from sketchyscene.core.scene import Item

_LEG_LEVELS = (0.92, 0.86, 0.8)


def facing(item: Item, ink: Mask, silhouette: Mask) -> int:
    """1 for right and -1 for left. 0 for what has no front, or faces the viewer. The masks are the item's, placed."""
    kind, name = family(item.category), standard(item.category)
    height, width = silhouette.shape
    across = np.linspace(-1, 1, width)

    def lean(weights: Mask) -> float:
        return float(np.average(across, weights=weights.sum(axis=0) + 1e-9))

    top = lean(silhouette[: max(round(0.35 * height), 1)]) - lean(silhouette)
    if kind in {"animal", "bird"}:
        # The head is held high, and a face takes more ink than a rump.
        guess = top + 1.5 * (lean(ink[: max(round(0.65 * height), 1)]) - lean(silhouette))
        if name == "chicken":  # its tail is as bulky as its head, but its comb is higher
            guess += lean(silhouette[: max(round(0.12 * height), 1)]) - lean(silhouette)
    elif name in {"truck", "tractor", "bulldozer"} or kind in {"vehicle", "boat"} or name == "airplane":
        # A bonnet, a prow or a nose is lower than the rest.
        guess = -top
    elif kind == "sea life" or name == "helicopter":
        guess = lean(silhouette)  # the tail is the thin end
    else:
        return 0
    return 1 if (_known_facing(item) or guess) >= 0 else -1


def _known_facing(item: Item) -> float:
    """Above 0 for right and below for left, if the built-in library drew the item and knows. Otherwise 0."""
    if item.provenance is None or not isinstance(item.drawing, Strokes):  # a bitmap may have its mirroring baked in
        return 0
    relative = default_library().relative_of(item.provenance.component)
    if relative is None or relative.facing is None:
        return 0
    return item.transform.a if relative.facing == "right" else -item.transform.a


def legs(silhouette: Mask) -> Points:
    """How far across each leg is, from 0 to 1, at the level near the ground where the most are apart."""
    height, width = silhouette.shape
    rows = (silhouette[min(round(level * height), height - 1)] for level in _LEG_LEVELS)
    runs = max(map(runs_of, rows), key=len)
    return np.asarray(runs.mean(axis=1) / width)
