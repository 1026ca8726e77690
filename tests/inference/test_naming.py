import numpy as np

from sketchyscene.inference.model import ModelInfo
from sketchyscene.inference.naming import Namer

CATEGORIES = ("tree", "popsicle", "cow", "cake", "fork", "dinnerware", "others")
INFO = ModelInfo(CATEGORIES, settings=({"tree": 1, "cow": 1}, {"popsicle": 1, "cake": 1}))


def named(namer, *objects):
    scores = np.array([[liking.get(name, 0) for name in CATEGORIES] for liking in objects], np.float32)
    return namer.names(scores, scores)


def test_the_other_objects_settle_a_close_call_but_not_a_clear_one():
    close, clear = {"tree": 9, "popsicle": 9}, {"popsicle": 9}
    assert named(Namer(INFO), close, {"cow": 9})[0].category == "tree"
    assert named(Namer(INFO), close, {"cake": 9})[0].category == "popsicle"
    assert named(Namer(INFO), clear, {"cow": 9}, {"cow": 9})[0].category == "popsicle"


def test_with_the_papers_names_a_finer_one_counts_as_its_parent_and_the_rest_as_others():
    namings = named(Namer(INFO, "paper"), {"fork": 9}, {"cake": 9}, {"cow": 9})
    assert [naming.category for naming in namings] == ["dinnerware", "others", "cow"]


def test_an_object_without_a_clear_name_is_unsure_and_keeps_its_best_guess():
    (naming,) = named(Namer(ModelInfo(CATEGORIES)), {"cow": 2.2, "tree": 2, "cake": 1.9})
    assert (naming.category, naming.unsure, naming.alternatives[0].category) == ("cow", True, "tree")
