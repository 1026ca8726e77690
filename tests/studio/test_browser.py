"""The studio as people use it. Any error in the console fails a test."""

import itertools
import json

import httpx2
import numpy as np
import pytest
from PIL import Image

from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.scene import Scene
from sketchyscene.datasets.read import open_dataset
from sketchyscene.formats.pdf import count_pages
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.compose import compose
from tests.crowd.examples import new_campaign, picture
from tests.scene_examples import put, square_strokes
from tests.studio.comparing import deformed, shown_ink, stray_ink
from tests.studio.examples import HOUSE, SUN, png, save, scene_in, unnamed_strokes, yard
from tests.studio.running import Server, drag, on_screen

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need Playwright").expect
BLANK = Scene(1000, 750)
_ids = map(str, itertools.count())


@pytest.fixture
def api(server):
    with httpx2.Client(base_url=server.url) as client:
        yield client


@pytest.fixture
def open_scene(api, server, visit):
    def open_page(scene=BLANK, title="", **options):
        id = next(_ids)
        assert save(api, id, scene, title=title).is_success
        return visit(f"{server.url}/#{id}", **options)

    return open_page


@pytest.fixture
def saved(api):
    """What the server has, once the page says that it is saved."""

    def read(page):
        expect(page.locator(".status")).to_have_text("Saved")
        return scene_in(api.get(f"/api/scenes/{page.evaluate('location.hash')[1:]}"))

    return read


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pull(page, handle, dx, dy):
    x, y = middle(page.locator(f'[data-handle="{handle}"]'))
    drag(page, [(x, y), (x + dx / 2, y + dy / 2), (x + dx, y + dy)])


def exported(page, group, choice):
    press(page, "Export")
    with page.expect_download() as download:
        press(page.get_by_role("group", name=group), choice)
    return download.value.path()


def test_compose_reload_and_export(open_scene, saved):
    page = open_scene()
    drag(page, [middle(page.get_by_label("Add house")), *on_screen(page, [(100, 100), (400, 400)])])
    (house,) = saved(page)
    assert np.allclose(house.box.centre, (400, 400), atol=2)
    pull(page, "1,1", 60, 60)
    pull(page, "turn", -40, 0)
    page.keyboard.press("Shift+H")
    page.keyboard.press("d")
    pull(page, "0,1", 0, -40)
    (changed,) = saved(page)
    assert changed.transform.scale > 1.1 * house.transform.scale and changed.transform.determinant < 0
    assert changed.transform.b and changed.warp.offsets[0][1][1] < 0

    page.get_by_label("Search drawings").fill("giraf")
    press(page, "Add giraffe")
    press(page, "Send to the back")
    page.keyboard.press("Escape")
    drag(page, on_screen(page, [(5, 5), (500, 400), (995, 745)]))
    page.keyboard.press("Delete")
    assert len(saved(page)) == 0
    for keys in ("Control+z", "Control+z", "Control+Shift+z"):
        page.keyboard.press(keys)
    page.get_by_label("Title").fill("A crooked house")
    scene = saved(page)
    assert [item.category for item in scene] == ["giraffe", "house"]

    page.reload()
    expect(page.locator(".item")).to_have_count(2)
    expect(page.get_by_label("Title")).to_have_value("A crooked house")
    assert np.array_equal(np.asarray(Image.open(exported(page, "Lines", "PNG"))) == 0, render(scene).sketch.ink)


def test_draw_correct_colour_and_animate(open_scene, saved):
    page = open_scene()
    press(page, "Draw, and see it named")
    for line in HOUSE + SUN:
        drag(page, on_screen(page, line))
    expect(page.locator(".objects")).not_to_contain_text("unnamed")
    expect(page.locator(".tag")).to_have_count(2)
    expect(page.locator(".caption")).to_contain_text("house")

    page.keyboard.press("l")
    drag(page, on_screen(page, [(135, 360), (210, 360), (210, 430), (135, 430), (135, 365)]))
    expect(page.locator(".tag")).to_have_count(3)
    page.get_by_label("Name", exact=True).fill("kite")
    page.keyboard.press("Enter")
    page.locator(".tag", has_text="kite").click()
    page.locator(".tag", has_text="house").click(modifiers=["Shift"])
    press(page, "Merge into one")
    expect(page.locator(".tag")).to_have_count(2)
    page.get_by_role("group", name="Likely names").get_by_role("button").first.click()
    expect(page.get_by_role("group", name="Likely names")).to_have_count(0)

    press(page, "Paint it blue")
    expect(page.get_by_alt_text("The scene in colour")).to_be_visible()
    red, _, blue = Image.open(exported(page, "Coloured", "PNG")).getpixel((2 * 330, 2 * 480))
    assert blue > red + 60

    page.keyboard.press("m")
    drag(page, on_screen(page, [(760, 160), (700, 140), (640, 130), (560, 140), (500, 160)]))
    expect(page.get_by_alt_text("The scene, moving")).to_be_visible()
    sun = next(item for item in saved(page) if item.category == "sun")
    assert min(key.dx for key in sun.motion.keyframes) == pytest.approx(-260, abs=8)
    assert Image.open(exported(page, "Animated", "GIF")).n_frames > 10


def test_the_pen_with_a_category_and_the_eraser(open_scene, saved):
    page = open_scene()
    press(page, "Pen")
    page.get_by_label("The pen's category").select_option("road")
    for y in (500, 600):
        drag(page, on_screen(page, [(100, y), (900, y)]))
    press(page, "Eraser")
    drag(page, on_screen(page, [(500, 450), (500, 550)]))
    (road,) = scene = saved(page)
    ink = render(scene).sketch.ink
    assert road.category == "road" and len(road.drawing.lines) == 3
    assert not ink[490:510, 495:505].any() and ink[590:610, 495:505].any()


def test_a_resting_palm_does_not_draw_and_two_fingers_zoom(open_scene, saved):
    page = open_scene(has_touch=True)
    press(page, "Pen")
    page.get_by_label("The pen's category").select_option("fence")
    device = page.context.new_cdp_session(page)

    def touch(kind, *points, radius=5):
        spots = [{"x": x, "y": y, "id": id, "radiusX": radius, "radiusY": radius} for id, (x, y) in enumerate(points)]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": spots})

    def swipe(y, radius=5):
        touch("Start", (500, y), radius=radius), touch("Move", (700, y), radius=radius), touch("End")

    swipe(300)
    swipe(350, radius=45)
    zoom = page.locator(".zoom").inner_text()
    touch("Start", (600, 400), (700, 400)), touch("Move", (550, 400), (750, 400)), touch("End")
    expect(page.locator(".zoom")).not_to_have_text(zoom)
    touch("Start", (800, 600)), touch("Move", (850, 620))
    for kind, x in (("Pressed", 500), ("Moved", 600), ("Released", 600)):
        stylus = {"x": x, "y": 500, "pointerType": "pen", "button": "left", "buttons": int(kind != "Released")}
        device.send("Input.dispatchMouseEvent", {"type": f"mouse{kind}", "clickCount": 1, **stylus})
    touch("End")
    swipe(650)
    (fence,) = saved(page)
    assert len(fence.drawing.lines) == 2  # the first finger's, and the stylus's


def test_the_keyboard_alone_composes_and_every_control_has_a_name(open_scene, saved):
    page = open_scene()
    page.get_by_label("Add dog").press("Enter")
    (before,) = saved(page)
    page.keyboard.press("Shift+ArrowRight")
    assert saved(page).items[0].box.x0 == before.box.x0 + 10
    page.get_by_label("Menu").press("Enter")
    page.keyboard.press("Escape")
    expect(page.locator("#menu")).to_be_hidden()
    page.keyboard.press("Control+c")
    page.keyboard.press("Control+v")
    expect(page.locator(".item")).to_have_count(2)
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    kinds = {"button", "textbox", "searchbox", "combobox", "checkbox"}
    controls = [node for node in nodes if node.get("role", {}).get("value") in kinds]
    assert len(controls) > 50 and all(node["name"]["value"] for node in controls)


def test_two_tabs_do_not_overwrite_each_other(open_scene, visit, saved, console_errors):
    first = open_scene()
    second = visit(first.url)
    press(first, "Add cat")
    saved(first)
    press(second, "Add dog")
    press(second, "Keep mine as a copy")
    assert [[item.category for item in saved(page)] for page in (first, second)] == [["cat"], ["dog"]]
    assert "409" in console_errors.pop()


def test_a_save_whose_reply_is_lost_costs_none_of_the_work_that_follows(open_scene, saved, console_errors):
    page = open_scene()
    page.route("**/api/scenes/*", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Add cat")
    expect(page.locator(".status")).to_contain_text("Not saved")
    press(page, "Add dog")
    assert len(saved(page)) == 2
    assert "ERR_FAILED" in console_errors.pop()


def test_names_and_titles_stay_text(open_scene):
    markup = '<img src="x" id="planted">'
    page = open_scene(BLANK.added(put(1, square_strokes(200), 100, 100, markup)), markup)
    page.locator(".tag").click()
    expect(page.locator(".objects")).to_contain_text(markup)
    press(page, "Menu"), press(page, "My scenes")
    expect(page.get_by_role("dialog")).to_contain_text(markup)
    assert page.locator("#planted").count() == 0


def test_drawings_come_in_by_drop_paste_camera_and_folder(open_scene, tmp_path):
    page, drawing = open_scene(), png(unnamed_strokes(HOUSE))
    send = """([kind, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], `${kind}.png`));
        document.body.dispatchEvent(kind === "drop" ? new DragEvent(kind, {dataTransfer: data, bubbles: true})
                                                    : new ClipboardEvent(kind, {clipboardData: data, bubbles: true}));
    }"""
    for kind in ("drop", "paste"):
        page.evaluate(send, [kind, list(drawing)])
        expect(page.get_by_label("Title")).to_have_value(kind)
        expect(page.locator(".tag").first).to_contain_text("house")
    press(page, "Export"), press(page, "Save as labelled data")
    expect(page.locator(".notice")).to_contain_text("Saved as labelled data")

    picture(0).save(tmp_path / "reference.jpg")
    with page.expect_file_chooser() as chooser:
        press(page, "Menu"), press(page, "Add a reference picture")
    chooser.value.set_files(tmp_path / "reference.jpg")
    expect(page.get_by_alt_text("The reference picture")).to_be_visible()

    press(page, "Menu"), press(page, "Photograph a drawing")
    expect(page.locator("video")).to_have_js_property("readyState", 4)
    press(page, "Take the photo")
    expect(page.get_by_label("Title")).to_have_value("Photo")

    (folder := tmp_path / "class").mkdir()
    for name in ("one.png", "two.png", ".DS_Store"):
        (folder / name).write_bytes(drawing)
    with page.expect_file_chooser() as chooser:
        press(page, "Menu"), press(page, "Make a booklet of a folder")
    chooser.value.set_files(folder)
    with page.expect_download() as download:
        press(page, "Make the PDF")
    assert count_pages(download.value.path().read_bytes()) == 2


@pytest.mark.parametrize("kind", ["strokes", "bitmaps"])
def test_the_browser_draws_deformed_objects_as_python_does(open_scene, kind):
    scene = deformed(compose(3) if kind == "strokes" else to_scene(render(compose(3))), seed=0)
    ink = render(scene).sketch.ink
    assert stray_ink(shown_ink(open_scene(scene, bypass_csp=True), scene), ink, 2) <= ink.sum() / 1000


def test_the_api_reference_works_offline(server, visit, tmp_path):
    page = visit(f"{server.url}/docs")
    route = page.locator("details", has_text="/api/segment")
    route.locator("summary").click()
    route.get_by_label("file").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": png(yard())})
    press(route, "Try it")
    assert json.loads(route.locator(".reply pre").inner_text())["width"] == 400


def test_a_shared_campaign_with_two_workers_gives_a_sound_dataset(visit, tmp_path, command):
    campaign = new_campaign(tmp_path, 2)

    def hand_in(page):
        press(page, "Done")
        for number in (1, 2, 7, 20):
            press(page, f"Variation {number}")
        with page.expect_navigation():
            press(page, "Hand in")

    with Server(tmp_path, "--campaign", campaign.database.path, "--share", "--host", "127.0.0.1") as server:
        owner, workers = visit(server.link), []
        assert "token" not in owner.url
        for name in ("first", "second"):
            owner.get_by_label("A worker's name").fill(name)
            press(owner, "Invite")
            workers.append(visit(owner.get_by_label(f"Link for {name}").input_value()))
        for page in workers:
            for name in ("house", "dog"):
                press(page, f"Add {name}")
            expect(page.get_by_role("button", name="Done")).to_be_disabled()
            press(page, "Add tree")
            page.get_by_label("Aligned with the reference").check()
            expect(page.locator(".goals .met")).to_have_count(3)
            hand_in(page)
            expect(page.get_by_role("heading")).to_contain_text("Nothing is left")

        owner.reload()
        theirs = owner.get_by_role("article").filter(has_text="second")
        expect(theirs.locator("img")).to_have_count(6)
        theirs.get_by_label("What should change?").fill("Add a cat")
        press(theirs, "Return")
        expect(owner.get_by_role("article")).to_have_count(1)
        press(owner, "Accept")
        press(workers[1], "Look again")
        expect(workers[1].locator(".note")).to_contain_text("Add a cat")
        press(workers[1], "Add cat")
        hand_in(workers[1])
        owner.reload()
        press(owner, "Accept")
        expect(owner.get_by_role("article")).to_have_count(0)
        with owner.expect_download() as download:
            press(owner, "Download the dataset")
        download.value.save_as(tmp_path / "dataset.zip")
        owner.close()

    assert command("dataset", "check", tmp_path / "dataset.zip").status == 0
    samples = list(open_dataset(tmp_path / "dataset.zip"))
    assert sorted(len(sample.scene) for sample in samples) == [3] * 5 + [4] * 5
    assert all(sample.reference and sample.notes[3].aligned for sample in samples)
