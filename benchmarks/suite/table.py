"""The measurements as Markdown, and their place in the manual."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.suite.feature import GROWTH
from benchmarks.suite.measure import Measured
from sketchyscene.formats.atomic import write_bytes

FIGURES = Path(__file__).resolve().parents[2] / "docs" / "figures.md"
START, END = "<!-- python -m benchmarks --write -->", "<!-- end of its table -->"
INTERFACES = {"python": "Python", "command": "Command", "http": "HTTP"}
HEADER = (
    "| Feature, input and floor | Through | Small | Large | Growth | Large: CPU | Peak MB | Over the floor |\n"
    "|---|---|--:|--:|--:|--:|--:|--:|"
)


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


def rows(measured: Measured) -> Iterator[str]:
    feature, (small_floor, large_floor) = measured.feature, measured.floor
    about = f"**{feature.name}**: {feature.small:,} and {feature.small * GROWTH:,} {feature.unit}"
    titles = [about, f"Floor: {feature.floor.name}", ""]
    if len(measured.interfaces) == 1:
        titles = [". ".join(titles[:2])]
    for title, (interface, (small, large)) in zip(titles, measured.interfaces.items(), strict=False):
        cells = (
            title,
            INTERFACES[interface],
            duration(small.seconds),
            duration(large.seconds),
            f"{large.seconds / small.seconds:.1f}",
            duration(large.processor_seconds),
            f"{small.megabytes:,.0f}, {large.megabytes:,.0f}",
            f"{small.seconds / small_floor.seconds:.1f}, {large.seconds / large_floor.seconds:.1f}",
        )
        yield f"| {' | '.join(cells)} |"


def write_figures(report: str, page: Path = FIGURES) -> None:
    before, rest = page.read_text(encoding="utf-8").split(START)
    write_bytes(page, f"{before}{START}\n\n{report}\n\n{END}{rest.split(END)[1]}".encode())
