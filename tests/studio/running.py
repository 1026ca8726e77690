"""A studio in a process of its own, and a browser to look at it. The benchmarks use these too."""

import re
import shutil
import subprocess
import sys

CHROMIUM_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


class Server:
    """`sketchyscene studio` on loopback. After `kill`, `start` brings it back on the same port."""

    def __init__(self, data, *options):
        self._options, self.port = ["--data", data, *options], 0

    def start(self):
        command = [sys.executable, "-m", "sketchyscene", "studio", "--no-browser", "--port", self.port, *self._options]
        self._process = subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True)
        said = self._process.stderr.readline()
        assert "http://" in said, said + self._process.stderr.read()
        self.link = said.split()[-1]
        self.port = int(re.search(r":(\d+)/", self.link)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def kill(self):
        """Gives what it printed."""
        self._process.kill()
        return self._process.communicate()[1]

    __enter__ = start

    def __exit__(self, *error):
        said = self.kill()
        assert "Traceback" not in said, said


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=find_chromium(), args=[*CHROMIUM_FLAGS, *flags])


def drag(page, points):
    """With the mouse, through points of the window."""
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point)
    page.mouse.up()


def on_screen(page, points):
    """From the scene's coordinates to the window's."""
    paper = page.locator(".paper")
    box = paper.bounding_box()
    zoom = box["width"] / float(paper.get_attribute("width"))
    return [(box["x"] + zoom * x, box["y"] + zoom * y) for x, y in points]
