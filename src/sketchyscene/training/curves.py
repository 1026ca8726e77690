"""A run's curves as a page."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import TypeAlias

from sketchyscene.formats.html import write_page
from sketchyscene.rendering.overlay import PALETTE

Rows: TypeAlias = Sequence[Mapping[str, float]]
Line: TypeAlias = list[tuple[float, float]]

_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 460, 280, 48, 28, 24
_COUNTERS = {"step", "scenes", "seconds", "loss"}


def write_curves(path: Path, title: str, log: Rows, validation: Rows) -> None:
    def line(rows: Rows, name: str) -> Line:
        return [(row["step"], row[name]) for row in rows if math.isfinite(row[name])]

    def others(rows: Rows) -> dict[str, Line]:
        return {name: line(rows, name) for row in rows[:1] for name in row if name not in _COUNTERS}

    charts = {
        "Loss, by step": {"training": line(log, "loss"), "validation": line(validation, "loss")},
        "Validation in percent, by step": others(validation),
        "Parts of the training loss, by step": others(log),
    }
    figures = (
        f"<figure>{_chart(lines)}<figcaption>{caption}</figcaption></figure>"
        for caption, lines in charts.items()
        if any(lines.values())
    )
    write_page(path, title, f'<div class="row">{"".join(figures)}</div>')


def _ticks(highest: float) -> list[float]:
    """Round numbers from 0 to at least `highest`."""
    rough = max(highest, 1e-6) / 5
    step = next(step for factor in (1, 2, 5, 10) if (step := factor * 10 ** math.floor(math.log10(rough))) >= rough)
    return [step * count for count in range(max(math.ceil(highest / step), 1) + 1)]


def _chart(lines: Mapping[str, Line]) -> str:
    across, up = (_ticks(max(point[axis] for line in lines.values() for point in line)) for axis in (0, 1))

    def place(step: float, value: float) -> tuple[float, float]:
        x = _LEFT + step / across[-1] * (_WIDTH - 1.5 * _LEFT)
        return round(x, 1), round(_HEIGHT - _BOTTOM - value / up[-1] * (_HEIGHT - _TOP - _BOTTOM), 1)

    parts = [
        f'<text x="{place(step, 0)[0]}" y="{_HEIGHT - 6}" text-anchor="middle">{step:,g}</text>' for step in across
    ]
    for value in up:
        right, y = place(across[-1], value)
        parts.append(f'<path d="M{_LEFT} {y}H{right}" stroke="#e4e6e9"/>')
        parts.append(f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{value:g}</text>')
    for index, (name, line) in enumerate(item for item in lines.items() if item[1]):
        # The last point comes twice, so that a line of one point still shows as a dot.
        points = " ".join("{},{}".format(*place(*point)) for point in [*line, line[-1]])
        pen = f'stroke="rgb{PALETTE[index]}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
        parts.append(f'<polyline points="{points}" fill="none" {pen}/>')
        parts.append(f'<text x="{_LEFT + 90 * index}" y="14" fill="rgb{PALETTE[index]}">{escape(name)}</text>')
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" font-size="12" fill="#555" role="img">{"".join(parts)}</svg>'
