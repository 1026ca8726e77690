"""What a silhouette says about a body: which way it faces, and where its legs are."""

import numpy as np

from sketchyscene.apps.kinds import family, standard
from sketchyscene.core.geometry import Mask, Points

_LEG_LEVELS = (0.92, 0.86, 0.8)


def facing(category: str, ink: Mask, silhouette: Mask) -> int:
    """1 for right and -1 for left, as a guess. 0 for what has no front, or faces the viewer."""
    kind, name = family(category), standard(category)
    height, width = silhouette.shape
    across = np.linspace(-1, 1, width)

    def lean(weights: Mask) -> float:
        return float(np.average(across, weights=weights.sum(axis=0) + 1e-9))

    top = lean(silhouette[: max(round(0.35 * height), 1)]) - lean(silhouette)
    if kind in {"animal", "bird"}:
        # The head is held high, and a face takes more ink than a rump.
        guess = top + 1.5 * (lean(ink[: max(round(0.65 * height), 1)]) - lean(silhouette))
    elif name in {"truck", "tractor", "bulldozer"} or kind in {"vehicle", "boat"} or name == "airplane":
        # A bonnet, a prow or a nose is lower than the rest.
        guess = -top
    elif kind == "sea life" or name == "helicopter":
        guess = lean(silhouette)  # the tail is the thin end
    else:
        return 0
    return 1 if guess >= 0 else -1


def legs(silhouette: Mask) -> Points:
    """How far across each leg is, from 0 to 1, at the level near the ground where the most are apart."""
    height, width = silhouette.shape
    rows = (silhouette[min(round(level * height), height - 1)] for level in _LEG_LEVELS)
    runs = max((np.flatnonzero(np.diff(row, prepend=False, append=False)).reshape(-1, 2) for row in rows), key=len)
    return np.asarray(runs.mean(axis=1) / width)
