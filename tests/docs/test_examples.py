import os
import sysconfig

import pytest

from tests.docs.inputs import make_inputs
from tests.docs.pages import PAGES, Block, blocks, name_of, tokens
from tests.docs.reader import Reader


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    reader = Reader()
    yield reader
    reader.stop_studio()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_examples_run(page, reader, tmp_path):
    for token in tokens(page):
        if token.type == "code_block":
            assert not token.content.startswith("sketchyscene "), "a command needs an sh fence, so that it is run"
    examples = list(blocks(page))
    make_inputs("\n".join(block.text for block in examples if not block.not_run), tmp_path)
    for block in examples:
        reader.follow(block)


@pytest.mark.parametrize(
    ("language", "text", "not_run", "error"),
    [
        ("sh", "sketchyscene caption absent.png", None, "absent.png"),
        ("sh", "sketchyscene caption absent.png | cat", None, "absent.png"),
        ("sh", "sketchyscene segment page.png -o out --absent", "slow", "--absent"),
        ("sh", 'pip install ".[absent]"', None, "absent"),
        ("python", "from sketchyscene import absent", "slow", "absent"),
    ],
)
def test_a_wrong_example_fails(reader, language, text, not_run, error):
    with pytest.raises(Exception, match=error):
        reader.follow(Block("here", language, text, not_run=not_run))
