import sqlite3
from collections import Counter
from contextlib import closing
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.crowd.campaign import Campaign, create_campaign
from sketchyscene.crowd.keywords import keyword_combinations, keywords_in
from sketchyscene.crowd.references import assigned_splits, reference_jpeg
from tests.crowd.examples import new_campaign, picture
from tests.retrieval.examples import drawing


def test_copies_and_unreadable_files_are_left_out_and_named(tmp_path):
    folder = tmp_path / "pictures"
    (folder / "more").mkdir(parents=True)
    picture(1).save(folder / "a.png")
    picture(2).save(folder / "b.png")
    picture(1).resize((120, 100)).save(folder / "more" / "small.jpg", quality=50)
    ImageOps.mirror(picture(2)).save(folder / "more" / "mirrored.webp")
    (folder / "broken.jpg").write_bytes(b"nothing")
    created = create_campaign(folder, tmp_path / "c")
    assert created.tasks == 2
    assert created.duplicates == {"more/small": "a", "more/mirrored": "b"}
    assert len(created.errors) == 1 and "broken.jpg" in created.errors[0]


def test_line_drawings_on_white_are_not_copies_of_each_other(tmp_path):
    for seed in range(6):
        Image.fromarray(np.asarray(drawing("house", "tree", seed))).save(tmp_path / f"{seed}.png")
    assert create_campaign(tmp_path, tmp_path / "c").tasks == 6


def test_a_reference_is_upright_and_tells_nothing_of_the_camera():
    exif, buffer = Image.Exif(), BytesIO()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Secret"
    picture(0).save(buffer, "JPEG", exif=exif)
    stored = reference_jpeg(buffer.getvalue())
    assert Image.open(BytesIO(stored)).size == (200, 240) and b"Secret" not in stored


@given(st.integers(1, 400), st.integers(0, 9))
def test_every_picture_has_a_split_and_no_split_is_empty(count, seed):
    splits = assigned_splits(count, seed)
    assert len(splits) == count and len(set(splits)) == (3 if count >= 3 else 1)


def test_the_splits_have_the_papers_sizes():
    assert Counter(assigned_splits(7264, 0)) == {"train": 5616, "val": 535, "test": 1113}


def test_keywords_cover_the_papers_categories_and_are_read_back_from_names():
    combinations = keyword_combinations()
    assert {word for words in combinations for word in words} == set(PAPER_CATEGORIES) - {"others"}
    assert all(keywords_in("_".join(words) + " cartoon/012") == words for words in combinations)


def test_a_campaign_is_never_overwritten_and_a_failure_leaves_nothing(tmp_path):
    new_campaign(tmp_path, 1)
    with pytest.raises(InputError, match="exists already"):
        create_campaign(tmp_path / "pictures", tmp_path / "park.campaign")
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no picture"):
        create_campaign(tmp_path / "empty", tmp_path / "empty" / "c")
    assert not list((tmp_path / "empty").iterdir())


def test_the_draft_that_a_kill_left_is_cleared(tmp_path):
    (tmp_path / ".park.campaign.part").mkdir()
    (tmp_path / ".park.campaign.part" / "park.campaign").write_text("half a campaign")
    new_campaign(tmp_path, 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["park.campaign", "pictures"]


def test_other_files_and_newer_versions_are_refused(tmp_path):
    path = new_campaign(tmp_path, 1).database.path
    with closing(sqlite3.connect(path)) as tables:
        tables.execute("PRAGMA user_version = 2")
    (tmp_path / "empty").touch()
    photo = next((tmp_path / "pictures").iterdir())
    causes = {
        path: "version 2",
        tmp_path / "empty": "not a campaign",
        photo: "cannot be opened",
        tmp_path: "no campaign",
    }
    for wrong, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            Campaign(wrong)


def test_a_link_stays_until_it_is_renewed(tmp_path):
    campaign = new_campaign(tmp_path, 1)
    worker = campaign.invite("'; DROP TABLE workers; --")
    assert campaign.invite(worker.name) == campaign.worker_with(worker.token) == worker
    renewed = campaign.invite(worker.name, renew=True)
    assert campaign.worker_with(worker.token) is None and renewed.id == worker.id
    with pytest.raises(InputError, match="printable"):
        campaign.invite("two\nlines")
