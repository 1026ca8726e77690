"""Time every feature through Python, the command and HTTP, and print a Markdown table. It needs Linux."""

import argparse
import os
import random
import re
import sys
import traceback
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.suite.feature import Feature
from benchmarks.suite.features import FEATURES
from benchmarks.suite.measure import make_jobs, measure, profile
from benchmarks.suite.table import HEADER, INTERFACES, duration, rows, write_figures
from benchmarks.timing import command_cost
from sketchyscene.jobs.workers import usable_cores


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=f"by default all: {', '.join(FEATURES)}")
    parser.add_argument("--through", action="append", choices=INTERFACES, help="only this interface; repeatable")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="by default a new one")
    parser.add_argument("--profile", action="store_true", help="profile the Python call on the large input instead")
    parser.add_argument("--write", action="store_true", help="put the table into docs/figures.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.features) - set(FEATURES):
        parser.error(f"no such feature: {', '.join(sorted(unknown))}")
    if arguments.write and (arguments.features or arguments.through or arguments.profile):
        parser.error("--write replaces the whole table, so it needs a whole run")
    return arguments


def conditions(seed: int) -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return (
        f"Seed {seed}, on {usable_cores()} cores ({model[1] if model else os.uname().machine}) with Python "
        f"{sys.version.split()[0]}. `sketchyscene --version` takes {duration(command_cost('--version').seconds)}."
    )


def report(features: list[Feature], interfaces: list[str], seed: int) -> tuple[str, list[str]]:
    """Print each row when it is ready. Gives all the text, and the names of the features that have no rows."""
    lines, left_out = [conditions(seed), "", HEADER], []
    print("\n".join(lines), flush=True)
    for feature in features:
        try:
            if missing := [module for module in feature.needs if not find_spec(module)]:
                print(f"{feature.name} needs {missing[0]}", file=sys.stderr)
                left_out.append(feature.name)
                continue
            with TemporaryDirectory() as folder:
                measured = measure(feature, make_jobs(feature, seed, Path(folder)), interfaces)
        except Exception:  # one broken feature should not cost the rest of a long run
            traceback.print_exc()
            left_out.append(feature.name)
            continue
        for row in rows(measured):
            print(row, flush=True)
            lines.append(row)
    return "\n".join(lines), left_out


def main() -> None:
    arguments = parse_arguments()
    features = [FEATURES[name] for name in arguments.features or FEATURES]
    if arguments.profile:
        for feature in (feature for feature in features if feature.python):
            with TemporaryDirectory() as folder:
                profile(feature, make_jobs(feature, arguments.seed, Path(folder)))
        return
    text, left_out = report(features, arguments.through or list(INTERFACES), arguments.seed)
    note = f"Not measured: {', '.join(left_out)}." if left_out else ""
    if arguments.write:
        write_figures(f"{text}\n\n{note}".rstrip())
    sys.exit(note or 0)


if __name__ == "__main__":
    main()
