import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from sketchyscene.jobs.inputs import find_inputs, page_name

SUFFIXES = {".png", ".jpg", ".pdf", ".json"}


def names_of(root, files, given=("in",), out="out", **options):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    inputs = find_inputs([root / path for path in given], SUFFIXES, root / out, paged={".pdf"}, **options)
    return {source.path.relative_to(root).as_posix(): source.name for source in inputs}


def test_subfolders_are_mirrored_and_other_files_passed_over(tmp_path):
    files = ["in/a.b.PNG", "in/sub/a.b.jpg", "in/notes.txt", "in/._a.png", "in/.git/c.png", "in/a.overlay.png"]
    assert names_of(tmp_path, files) == {"in/a.b.PNG": "a.b", "in/sub/a.b.jpg": "sub/a.b"}


def test_stems_that_clash_keep_their_suffix(tmp_path):
    assert list(names_of(tmp_path, ["in/a.jpg", "in/a.png", "in/b.png"]).values()) == ["a.jpg", "a.png", "b"]


def test_equal_names_go_below_their_folders(tmp_path):
    assert list(names_of(tmp_path, ["x/a.png", "y/a.png"], given=["x", "y/a.png"]).values()) == ["x/a.png", "y/a.png"]


def test_a_file_given_twice_is_done_once(tmp_path):
    assert names_of(tmp_path, ["in/a.png"], given=["in", "in/a.png"]) == {"in/a.png": "a"}


def test_the_output_folder_is_no_input(tmp_path):
    assert names_of(tmp_path, ["in/a.png", "in/out/b.png"], out="in/out") == {"in/a.png": "a"}


def test_no_output_replaces_an_input(tmp_path):
    named = names_of(tmp_path, ["in/a.json", "in/b.png"], out="in", endings=[".json"])
    assert named == {"in/a.json": "a.json", "in/b.png": "b"}


stems = st.sampled_from(["a", "A", "a-p1", "a-p2", "a.png", "a.pdf-p1", "x"])
files = st.tuples(st.sampled_from(["x", "y", "x/y"]), stems, st.sampled_from(sorted(SUFFIXES)))


@given(
    st.sets(files.map(lambda parts: "{}/{}{}".format(*parts)), min_size=1, max_size=12), st.sampled_from(["out", "x"])
)
def test_no_two_outputs_meet_and_none_is_an_input(files, out):
    with tempfile.TemporaryDirectory() as root:
        named = names_of(Path(root), files, given={name[0] for name in files}, out=out, endings=[".json"])
    outputs = [
        f"{out}/{page_name(name, page, count)}.json".lower()
        for path, name in named.items()
        for count in ((1, 2) if path.endswith(".pdf") else (1,))
        for page in range(count)
    ]
    assert len(set(outputs)) == len(outputs)
    assert not set(outputs) & {path.lower() for path in named}
