import pytest

from tests.docs.pages import name_of
from tests.docs.reference import MADE_PAGES


@pytest.mark.parametrize("page", MADE_PAGES, ids=name_of)
def test_the_reference_is_current(page):
    assert page.read_text(encoding="utf-8") == MADE_PAGES[page](), "run: python -m tests.docs.reference"
