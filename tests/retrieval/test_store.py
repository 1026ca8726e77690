import sqlite3
import tracemalloc
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchyscene.core.errors import InputError
from sketchyscene.retrieval.encoder import EncoderRecord, unit
from sketchyscene.retrieval.files import Stamp
from sketchyscene.retrieval.search import Index
from sketchyscene.retrieval.store import CATALOGUE, VECTORS, Entry, Store

RECORD = EncoderRecord(kind="photos", models="none", fingerprint="1", dimensions=64)


def entry(name, seed, pages=1, record=RECORD):
    vectors = unit(np.random.default_rng(seed).standard_normal((pages, record.dimensions)))
    return Entry(Path(f"/{name}"), Stamp(seed, seed), seed.to_bytes(16), vectors)


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "odd ?#% name")
    store.create(RECORD)
    store.put([entry("a", 1), entry("b", 2)], RECORD)
    return store


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.integers(0, 3)), max_size=12))
def test_after_any_changes_it_ranks_like_a_plain_dictionary(tmp_path_factory, changes):
    store, expected = Store(tmp_path_factory.mktemp("store")), {}
    store.create(RECORD)
    for seed, (name, pages) in enumerate(changes):
        if pages:
            expected[name] = entry(name, seed, pages)
            store.put([expected[name]], RECORD)
        else:
            expected.pop(name, None)
            store.remove([f"/{name}"])
    query = entry("query", 99).vectors[0]
    hits = store.nearest(query, 100, RECORD)
    scores = {
        (file.path, page if len(file.vectors) > 1 else None): pytest.approx(vector @ query, abs=0.01)
        for file in expected.values()
        for page, vector in enumerate(file.vectors, 1)
    }
    assert {(hit.path, hit.page): hit.score for hit in hits} == scores
    assert len(store) == len(hits) == len(scores)
    assert hits == sorted(hits, key=lambda hit: -hit.score)
    assert store.nearest(query, 2, RECORD) == hits[:2]
    assert store.stamps() == {str(file.path): file.stamp for file in expected.values()}


def test_freed_rows_are_used_again(store):
    for seed in range(20):
        store.put([entry("a", seed)], RECORD)
    assert (store.folder / VECTORS).stat().st_size == 3 * (RECORD.dimensions + 8)


def test_a_failed_write_leaves_the_old_vectors(store, monkeypatch):
    before = store.nearest(entry("a", 1).vectors[0], 5, RECORD)

    def full_disk(_):
        raise OSError("no space")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        store.put([entry("a", 7), entry("c", 8)], RECORD)
    assert store.nearest(entry("a", 1).vectors[0], 5, RECORD) == before


def test_ranking_does_not_load_the_vectors(tmp_path):
    record, store = RECORD.model_copy(update={"dimensions": 8_000}), Store(tmp_path)
    store.create(record)
    store.put([many := entry("many", 0, 2_000, record)], record)
    tracemalloc.start()
    (best,) = Index(tmp_path).rank(many.vectors[1_234], 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert best.page == 1_235
    assert peak < (tmp_path / VECTORS).stat().st_size / 3


def test_a_newer_version_is_refused(store):
    with closing(sqlite3.connect(store.folder / CATALOGUE)) as catalogue, catalogue:
        catalogue.execute("""UPDATE header SET json = '{"version": 99}'""")
    with pytest.raises(InputError, match="version 99"):
        Index(store.folder)


@pytest.mark.parametrize(("file", "message"), [(VECTORS, "cut short"), (CATALOGUE, "cannot be used")])
def test_damage_is_named(store, file, message):
    (store.folder / file).write_bytes(b"damaged" * 3)
    with pytest.raises(InputError, match=message):
        Index(store.folder).rank(entry("a", 1).vectors[0])


def test_a_catalogue_with_changed_bytes_works_or_says_so(store):
    whole, chance, refusals = (store.folder / CATALOGUE).read_bytes(), Random(0), 0
    in_use = np.flatnonzero(np.frombuffer(whole, np.uint8)).tolist()
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.choice(in_use)] = chance.randrange(256)
        (store.folder / CATALOGUE).write_bytes(damaged)
        try:
            Index(store.folder).rank(entry("a", 1).vectors[0]), store.stamps()
        except InputError:
            refusals += 1
    assert 0 < refusals < 300


def other_store(folder, dimensions):
    record, other = RECORD.model_copy(update={"fingerprint": "2", "dimensions": dimensions}), Store(folder)
    other.create(record)
    other.put([entry(name, seed, record=record) for seed, name in enumerate("xyz")], record)
    other.remove(["/y"])
    return other


def contents(store):
    record = store.encoder()
    return record, len(store), store.nearest(entry("query", 9, record=record).vectors[0], 9, record)


@pytest.mark.parametrize("dimensions", [5, 64, 300])
@pytest.mark.parametrize("failing_write", [0, 1, 2])
def test_adopting_another_index_is_all_or_nothing(store, tmp_path, monkeypatch, dimensions, failing_write):
    other, before, writes = other_store(tmp_path / "other", dimensions), contents(store), count()

    def sync(_):
        if next(writes) == failing_write:
            raise OSError

    monkeypatch.setattr("os.fsync", sync)
    with suppress(OSError):
        store.adopt(other)
    assert contents(store) == (contents(other) if failing_write else before)
    monkeypatch.undo()
    store.adopt(other)
    assert contents(store) == contents(other)
    assert (store.folder / VECTORS).read_bytes() == (other.folder / VECTORS).read_bytes()


def test_a_vector_is_never_ranked_among_those_of_another_encoder(store, tmp_path):
    opened = Index(store.folder)
    store.adopt(other_store(tmp_path / "other", RECORD.dimensions))
    with pytest.raises(InputError, match="another encoder"):
        opened.rank(entry("a", 1).vectors[0])
