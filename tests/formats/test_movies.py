import numpy as np
import pytest
from PIL import Image, ImageSequence

from sketchyscene.core.errors import InputError
from sketchyscene.formats.movies import write_movie


@pytest.fixture
def frames():
    """A red square that crosses a gradient of odd size."""
    pictures = []
    for step in range(4):
        pixels = np.zeros((41, 65, 3), np.uint8)
        pixels[..., 2] = np.arange(100, 230, 2)
        pixels[25:35, 10 * step : 10 * step + 10] = (250, 20, 20)
        pictures.append(Image.fromarray(pixels))
    pictures[0].info["comment"] = "Drawings by a test"
    return pictures


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".png", ".APNG"])
def test_a_movie_loops_with_its_frames_and_its_credit(tmp_path, frames, suffix):
    path = tmp_path / f"loop{suffix}"
    write_movie(path, frames, 12.5)
    with Image.open(path) as movie:
        assert movie.info["loop"] == 0
        read = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(movie)]
        assert movie.info["duration"] == 80
    assert np.abs(np.array(read) - np.array(frames)).mean() < 4
    assert b"Drawings by a test" in path.read_bytes()


def test_what_stands_still_in_a_gif_does_not_shimmer(tmp_path, frames):
    write_movie(tmp_path / "loop.gif", frames, 10)
    with Image.open(tmp_path / "loop.gif") as movie:
        assert (
            len({frame.convert("RGB").crop((0, 0, 65, 25)).tobytes() for frame in ImageSequence.Iterator(movie)}) == 1
        )


def test_mp4(tmp_path, frames):
    av = pytest.importorskip("av", reason="needs the video extra")
    write_movie(tmp_path / "loop.mp4", frames, 12.5)
    with av.open(str(tmp_path / "loop.mp4")) as movie:
        read = [frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)]
    assert [frame.shape for frame in read] == [(42, 66, 3)] * 4
    assert read[3][30, 35, 0] > 200


def test_another_suffix_is_refused_and_nothing_is_left(tmp_path, frames):
    with pytest.raises(InputError, match=r"use \.gif"):
        write_movie(tmp_path / "loop.avi", frames, 10)
    assert not list(tmp_path.iterdir())
