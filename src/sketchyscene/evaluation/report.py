"""An evaluation as a page to read: figures, breakdowns, the confusion matrix and the worst scenes."""

from collections.abc import Mapping
from html import escape
from io import BytesIO
from os import PathLike
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sketchyscene.core.segmentation import MAX_OBJECTS, Naming, Segmentation
from sketchyscene.evaluation.compare import ink_names
from sketchyscene.evaluation.evaluate import GROUPINGS, Evaluation
from sketchyscene.formats.html import data_url, table, write_page
from sketchyscene.rendering.overlay import overlay

TITLES = {
    "ovacc": "OVAcc",
    "meanacc": "MeanAcc",
    "miou": "MIoU",
    "fwiou": "FWIoU",
    "ap": "AP (authors')",
    "coco_ap": "AP (COCO)",
    "pq": "Panoptic quality",
    "grouping_pq": "Grouping (PQ without names)",
    "found_named": "Found and named",
}
"""The main figures."""
_COLUMNS = TITLES | {"objects": "Objects", "ink": "Ink pixels", "accuracy": "Accuracy", "iou": "IoU", "found": "Found"}
_MATRIX_CLASSES = 46
_PICTURE_SIDE = 600
_UNNAMED = "(no name)"
_PAPER_RIGHT_WRONG = np.array([(255, 255, 255), (190, 190, 190), (217, 48, 37)], np.uint8)
_MATRIX_STYLE = """
.matrix { font-size: 11px } .matrix th { border: 0; padding: 0 .3rem; font-weight: 400; text-align: right }
.matrix thead th { writing-mode: vertical-rl; rotate: 180deg; text-align: left; padding: .3rem 0 }
.matrix td { padding: 0; min-width: 19px; height: 19px; text-align: center; font-size: 9px; border: 1px solid #f0f1f3 }
"""


def main_figures(evaluation: Evaluation) -> list[tuple[str, str, str]]:
    """The title, value and interval of each, as text."""
    return [
        (title, _shown(evaluation.figures[name]), " to ".join(map(_shown, evaluation.intervals[name])))
        for name, title in TITLES.items()
        if name in evaluation.figures
    ]


def scope(evaluation: Evaluation) -> str:
    """One line on what was scored."""
    classes = "the paper's 46 classes" if evaluation.vocabulary.paper else f"{len(evaluation.classes)} classes"
    return f"{len(evaluation.scenes):,} {evaluation.split} scenes, {classes}, by {evaluation.subject}"


def write_report(evaluation: Evaluation, path: str | PathLike[str]) -> None:
    """One HTML file that holds its own pictures."""
    breakdowns = "".join(
        f"<div><h2>{name.replace('_', ' ').capitalize()}</h2>{_table('Group', groups)}</div>"
        for name in GROUPINGS
        if (groups := evaluation.breakdown(name))
    )
    body = (
        f"<p>{escape(scope(evaluation))}. Figures are in percent, and only labelled ink counts.</p>"
        f"{table(('Figure', 'Value', '95% interval'), main_figures(evaluation))}"
        f'<div class="row">{breakdowns}</div>'
        f"<h2>Confusion</h2>{_matrix(evaluation)}"
        f"<h2>Worst scenes</h2>{''.join(_scene(evaluation, index) for index in evaluation.worst)}"
        f"<h2>By class</h2>{_table('Class', evaluation.by_class())}"
    )
    write_page(Path(path), "Segmentation scores", body, _MATRIX_STYLE)


def _shown(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.2f}"


def _table(heading: str, rows: Mapping[str, Mapping[str, float | None]]) -> str:
    header = [heading, *(_COLUMNS[column] for column in next(iter(rows.values())))]
    return table(header, ([name, *map(_shown, row.values())] for name, row in rows.items()))


def _matrix(evaluation: Evaluation) -> str:
    counts = evaluation.confusion
    ink = counts.sum(axis=1)
    used = ink + counts.sum(axis=0)[:-1]
    shown = sorted(index for index in np.lexsort((-used, -ink))[:_MATRIX_CLASSES] if used[index])
    names = [escape(evaluation.classes[index]) for index in shown]
    columns = [*names, "(the rest, or none)"]
    rows = ""
    for place, (name, index) in enumerate(zip(names, shown, strict=True)):
        shares = np.append(counts[index, shown], ink[index] - counts[index, shown].sum()) / max(ink[index], 1)
        cells = (_cell(share, f"{name} as {columns[column]}", column == place) for column, share in enumerate(shares))
        rows += f"<tr><th>{name}</th>{''.join(cells)}</tr>"
    head = "".join(f"<th>{name}</th>" for name in ["", *columns])
    return (
        f"<p>Each row shows how a true class's ink was named, for up to {_MATRIX_CLASSES} classes with most ink.</p>"
        f'<section><table class="matrix"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></section>'
    )


def _cell(share: float, title: str, right: bool) -> str:
    if share < 0.005:
        return "<td></td>"
    colour = "25 103 210" if right else "217 48 37"
    style = f"background:rgb({colour}/{share**0.5:.2f});color:{'#fff' if share > 0.45 else '#000'}"
    return f'<td style="{style}" title="{title}: {share:.1%}">{100 * share:.0f}</td>'


def _scene(evaluation: Evaluation, index: int) -> str:
    case, vocabulary = evaluation.cases[index], evaluation.vocabulary
    sample = case.load()
    prediction, sketch = evaluation.predictor(case, sample), sample.truth.sketch

    def on_page(values: np.ndarray) -> np.ndarray:
        page = np.zeros(sketch.ink.shape, np.uint16)
        page.ravel()[sketch.ink_indices] = values
        return page

    true_names = {found.id: Naming(vocabulary.said(found.category)) for found in sample.truth}
    said_names = [Naming(_UNNAMED, 0), *(Naming(vocabulary.said(claim.category)) for claim in prediction.claims)]
    owners = np.minimum(prediction.owners(len(sketch.ink_indices)) + 1, MAX_OBJECTS)
    _, true, said = ink_names(sample, prediction, vocabulary)
    # Thin lines would fade when the picture is shrunk.
    verdicts = cv2.dilate(on_page(1 + ((true != said) & (true > 0))), np.ones((2, 2), np.uint8))
    pictures = {
        "Truth": overlay(Segmentation(sketch, sample.truth.instances, true_names)),
        "Prediction": overlay(Segmentation(sketch, on_page(owners), dict(enumerate(said_names, 1)))),
        "Wrongly named ink, in red": Image.fromarray(_PAPER_RIGHT_WRONG[verdicts.astype(np.uint8)]),
    }
    figures = "".join(_figure(picture, caption) for caption, picture in pictures.items())
    title = f"{escape(sample.name)}: OVAcc {100 * evaluation.scenes[index].accuracy:.1f}"
    return f'<h3>{title}</h3><div class="row">{figures}</div>'


def _figure(picture: Image.Image, caption: str) -> str:
    picture.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    buffer = BytesIO()
    picture.save(buffer, "WEBP", quality=85, method=2)
    source = data_url(buffer.getvalue(), "image/webp")
    return f'<figure><img src="{source}" alt="{caption}"><figcaption>{caption}</figcaption></figure>'
