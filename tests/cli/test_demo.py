from PIL import Image

from sketchyscene.apps.demo import demo_scene


def test_the_demo_finds_what_it_drew_and_shows_every_step(command, tmp_path):
    finished = command("demo", "-o", tmp_path)
    found = finished.out.splitlines()[0].partition(": ")[2].split(", ")
    assert finished.status == 0 and sorted(found) == sorted(item.category for item in demo_scene())
    assert (tmp_path / "index.html").read_text().count("<figure>") == 6
    assert Image.open(tmp_path / "moving.gif").n_frames > 1
