"""The metrics, as fractions. Each takes a weight for each scene, so one formula serves the figure and its bootstrap."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sketchyscene.evaluation.compare import THRESHOLDS, Comparison, Floats, SaidObject

_COCO_RECALLS = np.linspace(0, 1, 101)
_COCO_MOST_FINDS = 100
"""For each scene and category, as in pycocotools."""
_RESAMPLES, _RESAMPLES_AT_ONCE = 500, 50
_AT_50, _AT_75 = 0, 5


def ratio(part: Floats, whole: Floats) -> Floats:
    """NaN where there is no whole."""
    return part / np.where(whole > 0, whole, np.nan)


def _mean(values: Floats) -> Floats:
    """Along the last axis, skipping NaN."""
    return ratio(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))


def semantic_figures(right: Floats, true: Floats, said: Floats) -> dict[str, Floats]:
    """The authors' four figures from a confusion matrix's diagonal, row sums and column sums, and three variants."""
    recall, iou = ratio(right, true), ratio(right, true + said - right)
    return {
        "ovacc": ratio(right.sum(axis=-1), true.sum(axis=-1)),
        "meanacc": _mean(recall),
        "miou": _mean(iou),
        "fwiou": ratio(np.nansum(iou * true, axis=-1), true.sum(axis=-1)),
        "meanacc_absent_zero": _mean(np.nan_to_num(recall)),
        "miou_absent_zero": _mean(np.nan_to_num(iou)),
        "miou_true_classes": _mean(np.where(true > 0, iou, np.nan)),
    }


def matrix_figures(confusion: NDArray[np.int64]) -> dict[str, float]:
    """The authors' four figures, in percent, for a square matrix with a row for each true class."""
    counts = confusion.astype(np.float64)
    figures = semantic_figures(counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0))
    return {name: round(100 * float(figures[name]), 2) for name in ("ovacc", "meanacc", "miou", "fwiou")}


def _envelope(precision: Floats) -> Floats:
    """The best precision from each find on, along the last axis."""
    return np.maximum.accumulate(precision[..., ::-1], axis=-1)[..., ::-1]


def scene_ap(scene: Comparison) -> Floats:
    """The authors' AP of one scene at each of THRESHOLDS: the area under the precision envelope, classes pooled."""
    truths = sum(bool(found.category) for found in scene.truths)
    hits = np.array([find.hits for find in scene.said if not find.excused], np.float64).reshape(-1, len(THRESHOLDS)).T
    precision = _envelope(hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1))
    return ratio((precision * hits).sum(axis=1), np.array(float(truths)))


class Tally:
    """Counts for each scene and class, from which the figures of any resampling of the scenes follow."""

    def __init__(self, scenes: Sequence[Comparison], classes: Sequence[str]) -> None:
        self.has_objects = all(scene.has_objects for scene in scenes)
        self._scenes = len(scenes)
        place = {name: index for index, name in enumerate(classes)}
        counts: dict[str, Floats] = defaultdict(lambda: np.zeros((len(scenes), len(classes))))
        self._grouping = np.zeros((len(scenes), 2))
        finds: dict[int, list[tuple[int, SaidObject]]] = defaultdict(list)
        for row, scene in enumerate(scenes):
            for (true, said), count in scene.pixels.items():
                counts["true_ink"][row, place[true]] += count
                if said:
                    counts["said_ink"][row, place[said]] += count
                    counts["right_ink"][row, place[said]] += count * (true == said)
            for found in scene.truths:
                self._grouping[row] += found.iou, 0.5
                if found.category:
                    counts["truths"][row, place[found.category]] += 1
                    counts["matched"][row, place[found.category]] += found.named
                    counts["matched_iou"][row, place[found.category]] += found.named * found.iou
            for find in scene.said:
                self._grouping[row, 1] += find.visible / 2
                if not find.excused:
                    column = place[find.category]
                    counts["visible"][row, column] += find.visible
                    counts["finds"][row, column] += 1
                    if counts["finds"][row, column] <= _COCO_MOST_FINDS:
                        finds[column].append((row, find))
        self._counts = counts
        self._scene_aps = np.array([scene_ap(scene) for scene in scenes])
        self._finds = {}
        for column, entries in finds.items():
            entries.sort(key=lambda entry: -entry[1].score)
            self._finds[column] = np.array([row for row, _ in entries]), np.array([find.hits for _, find in entries]).T

    def figures(self) -> dict[str, float]:
        return {name: float(value[0]) for name, value in self._figures(np.ones((1, self._scenes))).items()}

    def intervals(self, seed: int) -> dict[str, tuple[float, float]]:
        """95% percentile intervals over resamplings of the scenes."""
        random, chances = np.random.default_rng(seed), np.full(self._scenes, 1 / self._scenes)
        rounds = [
            self._figures(random.multinomial(self._scenes, chances, _RESAMPLES_AT_ONCE).astype(np.float64))
            for _ in range(_RESAMPLES // _RESAMPLES_AT_ONCE)
        ]
        intervals = {}
        for name in rounds[0]:
            values = np.concatenate([figures[name] for figures in rounds])
            values = values[np.isfinite(values)]
            low, high = np.percentile(values, [2.5, 97.5]) if len(values) else (np.nan, np.nan)
            intervals[name] = float(low), float(high)
        return intervals

    def total(self, count: str) -> Floats:
        """One of the counts for each class, such as "true_ink" or "truths"."""
        totals: Floats = self._counts[count].sum(axis=0)
        return totals

    def by_class(self) -> dict[str, Floats]:
        right, true, said = map(self.total, ("right_ink", "true_ink", "said_ink"))
        columns = {"accuracy": ratio(right, true), "iou": ratio(right, true + said - right)}
        if self.has_objects:
            everything = np.ones((1, self._scenes))
            columns["found_named"] = ratio(self.total("matched"), self.total("truths"))
            columns["pq"] = self._panoptic(everything)[0][0]
            columns["coco_ap"] = self._coco_ap(everything)[0].mean(axis=0)
        return columns

    def _figures(self, weights: Floats) -> dict[str, Floats]:
        counts = self._counts
        figures = semantic_figures(*(weights @ counts[name] for name in ("right_ink", "true_ink", "said_ink")))
        if not self.has_objects:
            return figures
        scored = np.isfinite(self._scene_aps)
        authors, coco = ratio(weights @ np.nan_to_num(self._scene_aps), weights @ scored), _mean(self._coco_ap(weights))
        for name, curve in (("ap", authors), ("coco_ap", coco)):
            figures |= {name: curve.mean(axis=1), f"{name}50": curve[:, _AT_50], f"{name}75": curve[:, _AT_75]}
        figures |= dict(zip(("pq", "sq", "rq"), map(_mean, self._panoptic(weights)), strict=True))
        figures["grouping_pq"] = ratio(*(weights @ self._grouping).T)
        figures["found_named"] = ratio(weights @ counts["matched"].sum(axis=1), weights @ counts["truths"].sum(axis=1))
        return figures

    def _panoptic(self, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """PQ, SQ and RQ for each class. As in panopticapi, a class that occurs but is never matched has an SQ of 0."""
        iou, matched, truths, visible = (
            weights @ self._counts[name] for name in ("matched_iou", "matched", "truths", "visible")
        )
        objects = (truths + visible) / 2
        return ratio(iou, objects), np.where(objects > 0, iou / np.maximum(matched, 1), np.nan), ratio(matched, objects)

    def _coco_ap(self, weights: Floats) -> Floats:
        """(resamplings, thresholds, classes): the mean precision at 101 recalls; NaN for a class with no truth."""
        truths = weights @ self._counts["truths"]
        areas = np.where(truths > 0, 0.0, np.nan)[:, None].repeat(len(THRESHOLDS), axis=1)
        for column, (rows, hits) in self._finds.items():
            counted = weights[:, rows]
            ranks = np.maximum(counted.cumsum(axis=1), 1)
            # Only a hit raises the recall or the precision, so the other finds matter only through the ranks.
            for threshold, is_hit in enumerate(hits):
                found = counted.compress(is_hit, axis=1).cumsum(axis=1)
                precision = _envelope(found / ranks.compress(is_hit, axis=1))
                reached = np.searchsorted(_COCO_RECALLS, found / np.maximum(truths[:, column, None], 1), side="right")
                areas[:, threshold, column] += np.vecdot(precision, np.diff(reached, prepend=0)) / len(_COCO_RECALLS)
        return areas
