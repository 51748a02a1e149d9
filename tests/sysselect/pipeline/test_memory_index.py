import csv
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sacrebleu import corpus_bleu

import sysselect
from sysselect.features.exceptions import InputError
from sysselect.features.memory.index import open_index
from sysselect.model.resources import paths_of
from sysselect.pipeline import chunks, cluster, memory
from sysselect.pipeline.tasks import Task

THINGS = ["Create", "Delete", "Rename", "Share", "Move", "Copy"]
VERBS = ["anlegen", "löschen", "umbenennen", "teilen", "verschieben", "kopieren"]
ENGINES = {"a": ["Das Konto prüfen"], "b": ["Den Account prüfen"]}


def write(path, pairs):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("source", "target"), *pairs])
    return path


def team_memory(path, term):
    return write(path, [(f"{en} the account", f"{term} {de}") for en, de in zip(THINGS, VERBS, strict=True)])


def choose(path, **options):
    return sysselect.combine(ENGINES, source=["Check the account"], memory=path, language="en-de", **options).texts[0]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "cache_folder", lambda purpose: tmp_path / "cache" / purpose)
    return tmp_path / "cache" / "memories"


@pytest.fixture
def builds(monkeypatch):
    calls = []
    builder = memory.IndexBuilder
    monkeypatch.setattr(memory, "IndexBuilder", lambda *arguments: calls.append(1) or builder(*arguments))
    return calls


def test_the_teams_term_wins_and_a_changed_memory_is_indexed_again(tmp_path, cache, builds):
    for term in "Das Konto", "Den Account", "Das Konto":
        assert choose(team_memory(tmp_path / "m.csv", term)) == f"{term} prüfen"
    assert len(builds) == 2


def test_threads_and_later_runs_share_one_index_even_of_a_copy(tmp_path, cache, builds):
    path = team_memory(tmp_path / "m.csv", "Den Account")
    with ThreadPoolExecutor(3) as executor:
        assert set(executor.map(choose, [path] * 3)) == {"Den Account prüfen"}
    open_index.cache_clear()
    assert choose(shutil.copy(path, tmp_path / "copy.csv")) == "Den Account prüfen"
    assert len(builds) == 1


def test_a_damaged_index_is_built_again(tmp_path, cache, builds):
    path = team_memory(tmp_path / "m.csv", "Den Account")
    choose(path)
    open_index.cache_clear()
    next(cache.glob("*/words.npy")).unlink()
    assert choose(path) == "Den Account prüfen"
    assert len(builds) == 2


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, cache):
    cache.parent.touch()
    assert choose(team_memory(tmp_path / "m.csv", "Den Account")) == "Den Account prüfen"


def test_old_indexes_leave_the_cache(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(memory, "MAX_CACHED_INDEXES", 2)
    for day in range(4):
        choose(team_memory(tmp_path / "m.csv", f"Konto{day}"))
    assert len(list(cache.iterdir())) == 2


def test_chunks_and_a_clusters_parcel_give_the_same_scores(tmp_path, half, monkeypatch):
    dev = half("dev")
    test = half("test")
    path = write(tmp_path / "m.csv", zip(dev.source, dev.reference, strict=True))
    run = sysselect.stream(test.systems, source=test.source, documents=test.documents, memory=path)
    sampled = run.sampled
    task = Task(run.scorer.choose, sampled.settings, sampled.dataset.systems, sampled.pool.ensemble)
    files = {each: cluster._contents(each) for each in paths_of(task.settings)}
    parcel = pickle.loads(pickle.dumps(cluster.Parcel(task, files)))
    remote, _ = parcel.unpacked
    assert Path(remote.settings.memory_index) != Path(task.settings.memory_index)
    monkeypatch.setattr(chunks, "CHUNK_WORK", 1)
    pieces = [remote(chunk).scores.tolist() for chunk in chunks.in_chunks(sampled.blocks)]
    assert len(pieces) > 1
    assert [score for piece in pieces for score in piece] == run.scorer.choose(sampled.pool).scores.tolist()


def test_a_model_that_was_tuned_without_a_memory_reads_one(tmp_path, tuned, half):
    test = half("test")
    path = write(
        tmp_path / "m.csv", [(f"{source} !", text) for source, text in zip(test.source, test.reference, strict=True)]
    )
    options = {"source": test.source, "documents": test.documents, "model": tuned.model}
    plain, guided = (sysselect.combine(test.systems, memory=each, **options).texts for each in (None, path))
    assert corpus_bleu(guided, [test.reference]).score > corpus_bleu(plain, [test.reference]).score + 1


def test_a_model_brings_its_memory_which_may_grow_or_move_but_not_vanish(tmp_path, half):
    dev = half("dev")
    pairs = list(zip(dev.source, dev.reference, strict=True))
    path = write(tmp_path / "m.csv", pairs)
    result = sysselect.tune(dev.systems, [dev.reference], source=dev.source, memory=path, output=tmp_path / "m.model")
    assert all(selection.system != "memory" for selection in result.selections)
    assert "posterior.memory" in result.model.weights
    assert str(path) in result.model.fingerprints

    model = sysselect.load_model(tmp_path / "m.model")
    candidates = dict.fromkeys(dev.systems, "Das Konto prüfen")
    write(path, [*pairs, ("Check the account", "Benutzerkonto kontrollieren")])
    assert model.select(candidates, "Check the account").text == "Benutzerkonto kontrollieren"
    moved = path.rename(tmp_path / "moved.csv")
    assert model.select(candidates, "Check the account", memory=moved).system == "memory"
    with pytest.raises(InputError, match=r"m\.csv, which is absent"):
        model.select(candidates, "Check the account")
