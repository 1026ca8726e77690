"""The studio against its targets: python -m benchmarks.studio [busy] [drag] [ink] [crowd] [campaign]

It needs the `dev` extra, and Chromium on PATH. All its scenes are composed on the spot.
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.timing import seconds
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.scene import Scene
from sketchyscene.crowd.campaign import Campaign, create_campaign
from sketchyscene.crowd.work import Desk
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.compose import compose
from tests.crowd.examples import picture
from tests.studio.comparing import deformed, shown_ink, stray_ink
from tests.studio.examples import save, upload
from tests.studio.running import Server, launch, on_screen
from tests.studio.simulating import simulate

CROWDED = 94
"""The most objects in any of the paper's scenes."""
DRAG = """async ([x, y, frames]) => {
    const stage = document.querySelector(".stage");
    const send = (kind, step) => (step ? stage : (stage.querySelector(".item:last-child") ?? stage))
        .dispatchEvent(new PointerEvent(kind, {bubbles: true, pointerId: 1, pointerType: "mouse",
            clientX: x + 150 * Math.sin(step / 20), clientY: y + 100 * Math.sin(step / 13)}));
    send("pointerdown", 0);
    const start = performance.now();
    for (let step = 1; step <= frames; step++) {
        send("pointermove", step);
        await new Promise(requestAnimationFrame);
    }
    const each = (performance.now() - start) / frames;
    send("pointercancel", frames);
    return each;
}"""


def crowded(count: int) -> Scene:
    items = (item for index in range(count) for item in compose(index) if item.provenance)
    return Scene(750, 750, tuple(replace(item, id=id) for id, item in zip(range(1, count + 1), items, strict=False)))


def opened(browser: Browser, client: httpx2.Client, scene: Scene) -> Page:
    id = str(time.time_ns())
    save(client, id, scene).raise_for_status()
    page = browser.new_page(viewport={"width": 1400, "height": 900}, bypass_csp=True)
    page.goto(f"{client.base_url}/#{id}")
    page.wait_for_selector(".tile")
    if len(scene):
        page.wait_for_selector(".caption")  # the server is at rest from here on
    return page


def frame_time(page: Page, frames: int = 120) -> float:
    """Milliseconds, while dragging the nearest object about, or a selection box on an empty page."""
    x, y = on_screen(page, [(375, 420)])[0]
    return float(page.evaluate(DRAG, [x, y, frames]))


def busy(client: httpx2.Client) -> None:
    """Dragging and saving while the server makes a long animation."""
    scene = compose(1)

    def autosave() -> float:
        return seconds(lambda: save(client, str(time.time_ns()), scene).raise_for_status())

    with sync_playwright() as playwright, ThreadPoolExecutor(1) as pool:
        page = opened(launch(playwright), client, scene)
        idle_save, idle_frame = statistics.median(autosave() for _ in range(15)), frame_time(page)
        export = pool.submit(seconds, lambda: upload(client, "animate", scene, frames=600).raise_for_status())
        frame, saves = frame_time(page), []
        while not export.done():
            saves.append(autosave())
            time.sleep(0.1)
    print(
        f"During an export of {export.result():.0f} s: frames take {frame / idle_frame:.2f} times as long; "
        f"a save takes {statistics.median(saves) / idle_save:.1f} times its idle {1000 * idle_save:.0f} ms, "
        f"and at worst {1000 * max(saves):.0f} ms"
    )


def drag(client: httpx2.Client) -> None:
    """Frames wait for the display, so the browser's processor time is given too. Each is the best of three drags."""
    scenes = {
        "drawn": crowded(CROWDED),
        "bitmap": to_scene(render(crowded(CROWDED))),
        "drawn (tenfold)": crowded(10 * CROWDED),
    }
    with sync_playwright() as playwright:
        browser = launch(playwright)
        system = browser.new_browser_cdp_session()

        def processor_seconds() -> float:
            return sum(process["cpuTime"] for process in system.send("SystemInfo.getProcessInfo")["processInfo"])

        def costs(scene: Scene) -> np.ndarray:
            page, runs = opened(browser, client, scene), []
            for _ in range(3):
                before = processor_seconds()
                runs.append((frame_time(page), processor_seconds() - before))
            page.close()
            return np.min(runs, axis=0)

        empty = costs(Scene(750, 750))
        for name, scene in scenes.items():
            frame, processor = costs(scene) / empty
            print(
                f"Dragging among {len(scene)} {name} objects: {frame:.2f} times an empty page's frame "
                f"({empty[0]:.1f} ms), and {processor:.2f} times its processor time"
            )


def ink(client: httpx2.Client) -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for kind, prepare in {"strokes": lambda scene: scene, "bitmaps": lambda scene: to_scene(render(scene))}.items():
            stray = total = 0
            for index in range(10):
                scene = deformed(prepare(compose(index)), index)
                page, truth = opened(browser, client, scene), render(scene).sketch.ink
                stray, total = stray + stray_ink(shown_ink(page, scene), truth, 2), total + int(truth.sum())
                page.close()
            print(f"Deformed {kind}: {stray} of {total:,} ink pixels are over 2 pixels from the other picture's ink")


def crowd(client: httpx2.Client) -> None:
    with TemporaryDirectory() as folder:
        start, outcome = time.perf_counter(), simulate(Path(folder), workers=80, tasks=160)
    print(
        f"80 workers, 2 kills, {time.perf_counter() - start:.0f} s: {len(outcome.saves)} saves, "
        f"{len(outcome.handed_in)} tasks handed in, {len(outcome.lost)} lost, {len(outcome.done_twice)} done twice"
    )


def campaign(client: httpx2.Client) -> None:
    """With a tenth of the paper's reference pictures, and with all."""
    figures = []
    for count in (726, 7264):
        with TemporaryDirectory() as name:
            folder = Path(name)
            for number in range(count):
                picture(number).save(folder / f"{number}.jpg")
            making = seconds(partial(create_campaign, folder, folder / "campaign"))
            made = Campaign(folder / "campaign")
            desks = [Desk(made, made.invite(str(number))) for number in range(40)]
            figures.append((making, statistics.median(seconds(desk.take) for desk in desks)))
    making, taking = np.divide(figures[1], figures[0])
    print(
        f"With ten times the pictures, making a campaign takes {making:.1f} times as long ({figures[1][0]:.0f} s), "
        f"and leasing a task {taking:.1f} times ({1000 * figures[1][1]:.1f} ms)"
    )


def main() -> None:
    parts = {part.__name__: part for part in (busy, drag, ink, crowd, campaign)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    chosen = [parts[name] for name in parser.parse_args().parts]
    with (
        TemporaryDirectory() as data,
        Server(data) as server,
        httpx2.Client(base_url=server.url, timeout=300) as client,
    ):
        for part in chosen:
            part(client)


if __name__ == "__main__":
    main()
