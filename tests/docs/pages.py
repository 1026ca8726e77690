"""The manual's pages, parsed: their examples, links and anchors.

HTML comments just before a block tell the tests how to treat it:

    <!-- run with: -n 29056 => -n 27 -->    show one thing and run a smaller one
    <!-- file: recipe.json -->              save the block under that name
    <!-- exits: 1 -->                       its last command is meant to fail
    <!-- not run: needs a GPU -->           only parse it
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUNNABLE = ("sh", "python")


@dataclass
class Block:
    place: str
    language: str
    text: str
    file: str | None = None
    exits: int = 0
    not_run: str | None = None

    def mark(self, marker, value):
        match marker:
            case "run with":
                shown, run = (side.strip() for side in value.split("=>"))
                assert shown in self.text, f"{self.place}: the block has no {shown!r}"
                self.text = self.text.replace(shown, run)
            case "file":
                self.file = value
            case "exits":
                self.exits = int(value)
            case "not run":
                self.not_run = value
            case _:
                raise AssertionError(f"{self.place}: unknown marker {marker!r}")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    """Those that are run, parsed or saved."""
    markers = []
    for token in tokens(page):
        if token.type == "html_block":
            markers += re.findall(r"<!-- ([a-z ]+): (.+?) -->", token.content)
            continue
        if token.type == "fence":
            block = Block(f"{name_of(page)}:{token.map[0] + 1}", token.info, token.content)
            for marker in markers:
                block.mark(*marker)
            if block.file or block.language in RUNNABLE:
                yield block
        markers = []


def links(page):
    """Where its links and pictures point."""
    inline = (child for token in tokens(page) for child in token.children or ())
    return [target for child in inline if (target := child.attrGet("href") or child.attrGet("src"))]


def anchors(page):
    """Of its headings, as GitHub makes them."""
    headings = (text.content for opening, text in pairwise(tokens(page)) if opening.type == "heading_open")
    slugs = Counter(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{slug}-{repeat}" if repeat else slug for slug, count in slugs.items() for repeat in range(count)}
