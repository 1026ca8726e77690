import os
from dataclasses import dataclass

import pytest
from hypothesis import settings

from sketchyscene.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Run `sketchyscene ARGUMENTS` in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code, *capsys.readouterr())

    return run


def pytest_sessionfinish(session):
    """A test may skip for want of an extra on a user's machine, but not where everything is installed."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("SKETCHYSCENE_FORBID_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
