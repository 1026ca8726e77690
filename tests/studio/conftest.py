import pytest
from fastapi.testclient import TestClient

from sketchyscene.studio.app import create_app
from sketchyscene.studio.services import Studio
from tests.studio.running import Server, find_chromium, launch

PATIENCE_MS = 30_000


@pytest.fixture
def client_of(tmp_path):
    """A client of a studio in this process, started with the given options."""
    return lambda **options: TestClient(create_app(Studio(tmp_path / "data", **options)), "http://127.0.0.1")


@pytest.fixture
def client(client_of):
    return client_of()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("studio")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="browser tests need Playwright")
    if not find_chromium():
        pytest.skip("browser tests need Chromium on PATH")
    api.expect.set_options(timeout=PATIENCE_MS)
    with api.sync_playwright() as playwright:
        yield launch(playwright, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")


@pytest.fixture
def console_errors():
    """A test that expects one takes it out."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def visit(browser, console_errors):
    """Open an address in a window of its own. The page may ask nothing of any other host."""
    windows = []

    def open_page(address, **options):
        windows.append(browser.new_context(**{"viewport": {"width": 1400, "height": 900}, **options}))
        page = windows[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: message.type == "error" and console_errors.append(message.text))
        page.on("pageerror", console_errors.append)
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or console_errors.append(sent.url))
        page.goto(address)
        page.wait_for_selector(".page")
        return page

    yield open_page
    for window in windows:
        window.close()
