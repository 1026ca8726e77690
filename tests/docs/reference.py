"""The reference pages that are made from the code. `python -m tests.docs.reference` writes them."""

import inspect
from collections import Counter, defaultdict
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import typer.main

import sketchyscene
from sketchyscene.cli import app
from tests.docs.pages import ROOT

MADE_BY = "<!-- Made from the code by `python -m tests.docs.reference`. -->"
SHARED_BY = 3
"""An option that this many commands have alike is described once."""
LONGEST_DEFAULT = 24

COMMANDS_OPENING = """# Commands

`sketchyscene VERB --help` says the same. Results go to standard output, and progress and errors to standard error. The
suffix of `-o` picks the format. The exit status is 0 for success, 1 if an input could not be used, and 2 for a wrong
command line."""
API_OPENING = """# The Python API

Each name here is an attribute of `sketchyscene`, and loads on first use. `help(NAME)` has its types and arguments.
These names, and those that the manual's other pages show, such as [`train`](../training.md), are the public ones.

Coordinates are pixels from the top left. Boxes are half-open `[x0, y0, x1, y1]`, arrays are height by width, and
colours are RGB. Whatever is random takes a `seed`. A `source` is [what `segment` reads](../segment.md#input)."""
TOPICS = {
    "Finding objects": ("inference",),
    "Bringing a drawing to life": ("apps",),
    "Files and pictures": ("formats", "rendering", "jobs"),
    "Search": ("retrieval",),
    "Making data": ("synthesis", "components", "datasets", "crowd"),
    "Training and evaluation": ("training", "evaluation"),
    "Serving": ("studio",),
    "Types and errors": ("core",),
}


def table(header, rows):
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def summary(text):
    """The first paragraph, on one line."""
    return " ".join((text or "").split("\n\n")[0].split())


def verbs(command, words=("sketchyscene",)):
    if not hasattr(command, "commands"):
        yield " ".join(words), command
    for name, inner in sorted(getattr(command, "commands", {}).items()):
        yield from verbs(inner, (*words, name))


def _choices(hint):
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    if inspect.isclass(hint) and issubclass(hint, Enum):
        return [member.value for member in hint]
    return [choice for inner in get_args(hint) for choice in _choices(inner)]


def _parameter_rows(command):
    hints = get_type_hints(inspect.unwrap(command.callback))
    return [_parameter_row(one, hints[one.name]) for one in command.params if not one.hidden]


def _parameter_row(parameter, hint):
    if parameter.param_type_name == "argument":
        name = parameter.metavar or parameter.name.upper()
    else:
        name = ", ".join((*parameter.opts, *parameter.secondary_opts))
        name += f" {parameter.metavar}" if parameter.metavar else ""
    choices = ", ".join(f"`{choice}`" for choice in _choices(hint))
    meaning = " ".join(filter(None, (summary(parameter.help), choices and f"Values: {choices}")))
    return f"`{name}`", meaning, _default(parameter)


def _default(parameter):
    default = parameter.default.value if isinstance(parameter.default, Enum) else parameter.default
    if parameter.required:
        return "required"
    if isinstance(parameter.show_default, str):
        return parameter.show_default
    if default is True:
        return "on"
    return f"`{default}`" if type(default) in (int, float) or (default and isinstance(default, str | Path)) else ""


def commands():
    found = {
        name: (summary(command.help), _parameter_rows(command)) for name, command in verbs(typer.main.get_command(app))
    }
    uses = Counter(row for _, rows in found.values() for row in rows if row[0].startswith("`-"))
    shared = sorted(row for row, count in uses.items() if count >= SHARED_BY and row[2] != "required")
    header = "Argument", "Meaning", "Default"
    parts = [MADE_BY, COMMANDS_OPENING, "## Shared options", table(header, shared)]
    for name, (purpose, rows) in found.items():
        also = ", ".join(row[0] for row in rows if row in shared)
        own = table(header, [row for row in rows if row not in shared])
        parts += [f"## {name.removeprefix('sketchyscene ')}", purpose, own, also and f"Also {also}."]
    return "\n\n".join(filter(None, parts)) + "\n"


class _Elided:
    def __repr__(self):
        return "..."


def _is_inner(name):
    return name == "self" or name.startswith("_")


def _call(name, value):
    """Without types, which print differently in each Python, and without long defaults."""

    def bare(parameter):
        default = parameter.default
        simple = type(default) in (bool, int, float, str, tuple, type(None)) and len(repr(default)) <= LONGEST_DEFAULT
        shown = default if simple or default is parameter.empty else _Elided()
        return parameter.replace(annotation=parameter.empty, default=shown)

    parameters = [bare(one) for one in inspect.signature(value).parameters.values() if not _is_inner(one.name)]
    return f"{name}{inspect.Signature(parameters)}"


def _members(kind):
    for name, member in vars(kind).items():
        if name.startswith(("_", "model_")):
            continue
        if isinstance(member, property | cached_property):
            yield f"`.{name}`"
        elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
            yield f"`.{_call(name, getattr(kind, name))}`"


def _api_row(name, value):
    if not callable(value):
        return f"`{name}`", f"A {type(value).__name__} of {len(value)} names."
    purpose = summary(inspect.getdoc(value))
    if not inspect.isclass(value):
        return f"`{_call(name, value)}`", purpose
    if issubclass(value, Exception):
        return f"`{name}`", f"{purpose} Derives from {', '.join(f'`{base.__name__}`' for base in value.__bases__)}."
    members = ", ".join(_members(value))
    return f"`{_call(name, value)}`", purpose + (f"<br>{members}" if members else "")


def api():
    topic_of = {package: topic for topic, packages in TOPICS.items() for package in packages}
    rows = defaultdict(list)
    for name in sorted(sketchyscene.__all__, key=lambda name: (name[0].isupper(), name)):
        value = getattr(sketchyscene, name)
        package = value.__module__.split(".")[1] if callable(value) else "core"
        rows[topic_of[package]].append(_api_row(name, value))
    sections = (f"## {topic}\n\n{table(('Name', 'Purpose'), rows[topic])}" for topic in TOPICS if rows[topic])
    return "\n\n".join((MADE_BY, API_OPENING, *sections)) + "\n"


MADE_PAGES = {ROOT / "docs" / "reference" / f"{make.__name__}.md": make for make in (api, commands)}

if __name__ == "__main__":
    for page, make in MADE_PAGES.items():
        page.write_text(make(), encoding="utf-8")
