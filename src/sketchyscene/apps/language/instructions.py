"""Following sentences one after another. Each verb brings its own way to read a clause."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeAlias

from sketchyscene.apps.language.phrases import check_length, tokenize
from sketchyscene.apps.language.selection import Finder, SelectionError
from sketchyscene.apps.upright import restored, upright
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Scene

Step: TypeAlias = Callable[[Finder], tuple[Scene, Sequence[int]]]
"""Gives the changed scene, and the ids that "it" or "them" will mean next."""
Readings: TypeAlias = Callable[[str], Iterator[Step]]
"""The ways to understand a clause, likeliest first. A clause is lower-case words with one space between them."""

_SENTENCE_END = re.compile(r"[;!?\n]|\.(?!\d)")
_JOINERS = {",", "and", "then", "while", "please"}


def understood(instructions: str, readings: Readings, examples: str) -> list[list[Step]]:
    """The readings of each clause. It needs no scene, so a slip of the pen can be found before any work."""
    check_length(instructions)
    clauses = []
    for sentence in _SENTENCE_END.split(instructions):
        found = _clauses(tokenize(sentence), readings)
        if found is None:
            raise InputError(f'cannot understand "{sentence.strip()}". Try, for example: {examples}')
        clauses += found
    return clauses


def follow(scene: Scene, instructions: str, readings: Readings, examples: str) -> Scene:
    """Apply all the instructions, or raise. Nothing is skipped."""
    clauses = understood(instructions, readings, examples)
    if not clauses:
        return scene
    flat = upright(scene)
    finder = Finder(flat)
    for steps in clauses:
        finder = Finder(*_first_that_fits(steps, finder))
    return restored(scene, flat, finder.scene)


def paraphrased(clause: str, rules: Sequence[tuple[str, str]]) -> str:
    """A clause in the words that the grammar expects. Each rule is a regular expression and its replacement."""
    for pattern, replacement in rules:
        clause = re.sub(pattern, replacement, clause)
    return clause


def _clauses(tokens: list[str], readings: Readings) -> list[list[Step]] | None:
    """Cut a sentence at each "and" or comma that has a whole clause on both sides."""

    @cache
    def from_word(start: int) -> list[list[Step]] | None:
        if start == len(tokens):
            return []
        if tokens[start] in _JOINERS:
            return from_word(start + 1)
        for end in range(start + 1, len(tokens) + 1):
            if end == len(tokens) or tokens[end] in _JOINERS:
                steps = list(readings(" ".join(tokens[start:end])))
                if steps and (rest := from_word(end)) is not None:
                    return [steps, *rest]
        return None

    return from_word(0)


def _first_that_fits(steps: list[Step], finder: Finder) -> tuple[Scene, Sequence[int]]:
    """Only the scene can tell "the traffic light, green" from "the traffic, light green"."""
    errors = []
    for step in steps:
        try:
            return step(finder)
        except SelectionError as error:
            if error.candidates:  # it names something, so another reading would be a wrong guess
                raise
            errors.append(error)
    raise errors[0]
