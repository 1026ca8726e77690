"""Progress and messages, on standard error."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console

Item = TypeVar("Item")

# File names and labels are text, never markup.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def tracked(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """Pass items through, with a progress bar when there are several and a terminal to show it."""
    if total < 2 or not console.is_terminal:
        yield from items
        return
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True) as bar:
        yield from bar.track(items, total, description=description)
