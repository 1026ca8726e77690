import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from sketchyscene.core.errors import InputError, SketchySceneError
from sketchyscene.formats.pictures import write_picture
from sketchyscene.retrieval.index import BATCH, index
from sketchyscene.retrieval.search import Index, search
from sketchyscene.retrieval.store import CATALOGUE, VECTORS
from tests.disks import full_disk
from tests.retrieval.examples import PixelEncoder, drawing, photo, write_photos


@pytest.fixture
def encoder(monkeypatch):
    encoder = PixelEncoder()
    for module in ("index", "search"):
        monkeypatch.setattr(f"sketchyscene.retrieval.{module}.load_encoder", lambda name: encoder)
    return encoder


@pytest.fixture
def pictures(tmp_path):
    return write_photos(tmp_path / "pictures", 5)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "index"


def finds_each(encoder, out, files):
    opened = Index(out)
    return len(opened) == len(files) and all(opened.rank(encoder.vector(file), 1)[0].path == file for file in files)


def test_only_what_changed_is_encoded(encoder, pictures, out):
    assert index(pictures, out).encoded == 5
    assert index(pictures, out).unchanged == encoder.encoded == 5
    write_picture(pictures / "0.png", photo(10))
    write_picture(pictures / "below" / "new.JPG", photo(11))
    (pictures / "1.png").unlink()
    (pictures / "2.png").rename(pictures / "renamed.png")
    update = index(pictures, out)
    assert (update.encoded, update.reused, update.unchanged, update.removed) == (2, 1, 2, 2)
    assert encoder.encoded == 7
    assert finds_each(encoder, out, list(pictures.rglob("*.*")))


def test_a_moved_folder_costs_no_encoding(encoder, pictures, out, tmp_path):
    index(pictures, out)
    moved = pictures.rename(tmp_path / "moved")
    assert index(moved, out).reused == encoder.encoded == 5
    assert finds_each(encoder, out, list(moved.iterdir()))


def test_other_folders_stay_even_when_out_of_reach(encoder, pictures, out, tmp_path):
    index(pictures, out)
    write_picture(tmp_path / "pic" / "one.png", photo(20))
    shutil.rmtree(pictures)
    assert index(tmp_path / "pic", out).total == 6
    pictures.mkdir()
    with pytest.raises(InputError, match="no pictures"):
        index(pictures, out)
    assert len(Index(out)) == 6


def test_unreadable_files_are_skipped_and_named(encoder, pictures, out):
    index(pictures, out)
    (pictures / "0.png").write_bytes((pictures / "0.png").read_bytes()[:80])
    (pictures / "empty.jpg").touch()
    (pictures / "link.png").symlink_to("nowhere")
    os.mkfifo(pictures / "pipe.png")
    (pictures / "notes.txt").write_text("no picture")
    (pictures / "._0.png").write_text("a Mac's leftover")
    update = index(pictures, out)
    assert {path.name for path in update.skipped} == {"0.png", "empty.jpg", "link.png", "pipe.png"}
    assert "cut short" in update.skipped[pictures / "0.png"]
    assert update.total == 4


def test_a_photo_turned_by_exif_is_the_same_photo(encoder, pictures, out):
    exif = Image.Exif()
    exif[Image.ExifTags.Base.Orientation] = 6
    photo(0).rotate(90, expand=True).save(pictures / "turned.png", exif=exif)
    first, second = Index(index(pictures, out)).rank(encoder.vector(pictures / "0.png"), 2)
    assert {first.path.name, second.path.name} == {"0.png", "turned.png"}
    assert first.score == second.score


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_cartoon_may_be_an_svg(encoder, pictures, out, encoding):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><path d="M0 0h150v200H0" fill="red"/></svg>'
    (pictures / "flag.svg").write_text(svg, encoding)
    assert finds_each(encoder, index(pictures, out), list(pictures.iterdir()))


def test_a_new_version_of_the_model_rebuilds_every_folder(encoder, pictures, out, tmp_path):
    write_picture(tmp_path / "more" / "one.png", photo(20))
    index([pictures, tmp_path / "more"], out)
    opened = Index(out)
    encoder.record = PixelEncoder("2").record
    with pytest.raises(InputError, match="another version"):
        search(drawing("cat"), out)
    assert index(pictures, out).encoded == len(opened.search(drawing("cat"))) == 6
    assert sorted(file.name for file in out.iterdir()) == [CATALOGUE, VECTORS]


def test_a_new_model_drops_no_picture_unasked(encoder, pictures, out, tmp_path):
    write_picture(tmp_path / "drive" / "one.png", photo(20))
    index([pictures, tmp_path / "drive"], out)
    encoder.record = PixelEncoder("2").record
    moved = (tmp_path / "drive").rename(tmp_path / "moved")
    with pytest.raises(InputError, match=r"1 of its files cannot be found.*one\.png"):
        index(pictures, out)
    assert len(Index(out)) == 6
    (pictures / "0.png").unlink()
    assert index([pictures, moved], out).total == 5
    assert finds_each(encoder, out, [*pictures.iterdir(), moved / "one.png"])
    shutil.rmtree(moved)
    assert index(pictures, out, force=True).removed == 1


def test_a_rebuild_that_reads_nothing_leaves_the_index(encoder, pictures, out):
    index(pictures, out)
    for file in pictures.iterdir():
        file.write_text("damaged")
    assert index(pictures, out, force=True).total == 5


def test_force_mends_damaged_vectors_and_a_damaged_draft(encoder, pictures, out):
    index(pictures, out)
    (out / VECTORS).unlink()
    (out / ".rebuilding").mkdir()
    (out / ".rebuilding" / CATALOGUE).write_text("damaged" * 99)
    assert finds_each(encoder, index(pictures, out, force=True), list(pictures.iterdir()))


def test_choosing_an_encoder_waits_for_no_pipe(encoder, pictures, out):
    os.mkfifo(pictures / "pipe.png")
    assert list(index(pictures, out).skipped) == [pictures / "pipe.png"]


def test_another_kind_of_encoder_needs_force(encoder, pictures, out):
    index(pictures, out)
    encoder.record = encoder.record.model_copy(update={"kind": "drawings"})
    with pytest.raises(InputError, match="--force"):
        index(pictures, out)
    assert index(pictures, out, force=True).encoded == 5


def test_nothing_of_the_user_is_overwritten(encoder, pictures, tmp_path):
    (tmp_path / "vectors.bin").write_text("mine")
    for out in (tmp_path, pictures / "0.png"):
        with pytest.raises(InputError, match=r"another folder|is a file"):
            index(pictures, out)
    assert (tmp_path / "vectors.bin").read_text() == "mine"


KILLED_IN_THE_SECOND_WRITE = """
import os, signal, sys
from sketchyscene.retrieval import index
from tests.retrieval.examples import PixelEncoder
encoder = PixelEncoder(sys.argv[3])
index.load_encoder = lambda name: encoder
os.fsync = lambda file: encoder.encoded > index.BATCH and os.kill(os.getpid(), signal.SIGKILL)
index.index(*sys.argv[1:3])
"""


def index_until_killed(pictures, out, fingerprint):
    command = [sys.executable, "-c", KILLED_IN_THE_SECOND_WRITE, pictures, out, fingerprint]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == -signal.SIGKILL


def test_a_kill_loses_one_batch_at_most_and_a_killed_rebuild_nothing(encoder, out, tmp_path):
    pictures = write_photos(tmp_path / "pictures", 2 * BATCH + 3)
    index_until_killed(pictures, out, "1")
    assert finds_each(encoder, out, sorted(pictures.iterdir())[:BATCH])
    assert index(pictures, out).encoded == BATCH + 3
    index_until_killed(pictures, out, "2")
    assert Index(out).record == encoder.record
    assert finds_each(encoder, out, list(pictures.iterdir()))
    encoder.record = PixelEncoder("2").record
    assert index(pictures, out).encoded == BATCH + 3
    assert finds_each(encoder, out, list(pictures.iterdir()))


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("room", [0, 300, 20_000])
def test_a_full_disk_is_named_and_loses_nothing(encoder, pictures, out, tmp_path, force, room):
    index(pictures, out)
    more = write_photos(tmp_path / "more", 40)
    with pytest.raises(SketchySceneError, match=r"cannot be written|too large"), full_disk(room):
        index(more, out, force=force)
    assert all(Index(out).holds(file) for file in pictures.iterdir())
    assert index(more, out, force=force).total == 45
