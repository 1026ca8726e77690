"""That the benchmark command still fits the package. No time is asserted."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.suite.feature import Job
from benchmarks.suite.features import FEATURES
from benchmarks.suite.table import FIGURES, write_figures
from tests.docs.pages import ROOT
from tests.docs.reader import parse_arguments

COMMANDS = {name: feature.command for name, feature in FEATURES.items() if feature.command}


@pytest.mark.parametrize("name", COMMANDS)
def test_its_commands_parse(name):
    parse_arguments(Job(10, 0, Path("in"), Path("out")).words(COMMANDS[name]))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_feature_is_measured_through_each_interface():
    command = [sys.executable, "-m", "benchmarks", "caption", "--seed", "0"]
    table = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert [row.split("|")[2].strip() for row in table.splitlines()[-3:]] == ["Python", "Command", "HTTP"]


def test_a_new_table_replaces_only_the_old_one(tmp_path):
    pages = tmp_path / "once.md", tmp_path / "twice.md"
    for page, tables in zip(pages, (["NEW"], ["OLD", "NEW"]), strict=True):
        page.write_bytes(FIGURES.read_bytes())
        for table in tables:
            write_figures(table, page)
    assert pages[0].read_bytes() == pages[1].read_bytes()
    assert all(text in pages[0].read_text(encoding="utf-8") for text in ("NEW", "# Figures", "## Segmenting"))
