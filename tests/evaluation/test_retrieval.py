import pytest

from sketchyscene.core.errors import InputError
from sketchyscene.evaluation.retrieval import evaluate_pairs, find_pairs
from sketchyscene.formats.pictures import write_picture
from sketchyscene.retrieval.store import Hit
from tests.retrieval.examples import drawing, write_pairs


class AlwaysInOrder(list):
    def search(self, sketch, *, top):
        return [Hit(path, 0) for path in self[:top]]


def test_accuracy_counts_the_first_and_the_first_ten(tmp_path):
    write_pairs(tmp_path, 21)
    (tmp_path / "sketches" / "20.png").unlink()
    write_picture(tmp_path / "sketches" / "4.png", drawing())
    scores = evaluate_pairs(tmp_path, AlwaysInOrder(tmp_path / "photos" / f"{number}.png" for number in range(21)))
    assert (scores.acc1, scores.acc10, scores.pictures) == (5, 45, 21)
    assert [scores.ranks[name] for name in ("0", "4", "9", "10")] == [1, None, 10, None]


def test_pairs_match_by_name_whatever_the_suffix(tmp_path):
    for name in ("sketches/a/x.1.svg", "photos/a/x.1.JPG", "photos/x.1.jpg", "sketches/.hidden.png", "sketches/a.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_pairs(tmp_path) == [("a/x.1", tmp_path / "sketches/a/x.1.svg", tmp_path / "photos/a/x.1.JPG")]


@pytest.mark.parametrize(("extra", "message"), [("sketches/lone.png", "no picture"), ("photos/0.jpg", "share a name")])
def test_unclear_pairs_are_refused(tmp_path, extra, message):
    (write_pairs(tmp_path, 2) / extra).touch()
    with pytest.raises(InputError, match=message):
        find_pairs(tmp_path)
