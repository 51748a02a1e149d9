from itertools import product

import numpy as np
import pytest
from sacrebleu.metrics import BLEU

import sysselect
from sysselect.api.opening import open_input
from sysselect.evaluation.references import ReferencedSet
from sysselect.features.posterior.habits import COUNT
from sysselect.tuning.dev_sample import DevSample

WORDS = ["".join(letters) for letters in product("bdgklmnprst", "aeiou", "lmnrs")]
LINES = 240


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr("sysselect.tuning.dev_sample.DEV_SAMPLE_WORK", 240)
    monkeypatch.setattr("sysselect.pipeline.chunks.SAMPLE_WORK", 300)
    monkeypatch.setattr("sysselect.pipeline.chunks.CHUNK_WORK", 200)


@pytest.fixture(scope="module")
def dev():
    """Random references, three systems that each miss some words, and documents of ten lines."""
    random = np.random.default_rng(0)
    references = [random.choice(WORDS, 10).tolist() for _ in range(LINES)]
    systems = {
        name: [
            " ".join(random.choice(WORDS) if random.random() < 0.2 else word for word in line) for line in references
        ]
        for name in "abc"
    }
    return systems, list(map(" ".join, references)), [f"d{line // 10}" for line in range(LINES)]


def sample_of(systems, references, **options):
    return DevSample.of(ReferencedSet.of(*open_input(systems, [references], options)).for_tuning())


def words_counted(habits):
    return habits[0].tallies[COUNT].sum()


def test_a_model_of_a_large_dev_set_knows_all_its_references_and_has_the_printed_score(dev, tmp_path):
    systems, references, documents = dev
    result = sysselect.tune(systems, [references], documents=documents, output=tmp_path / "model")
    model = sysselect.load_model(tmp_path / "model")
    assert words_counted(model.states["posterior"].memories) == 10 * LINES
    texts = sysselect.combine(systems, model=model, documents=documents).texts
    assert texts == [selection.text for selection in result.selections]
    assert BLEU().corpus_score(texts, [references]).score == pytest.approx(result.dev_score)
    assert BLEU().corpus_score(systems[result.best_system], [references]).score == pytest.approx(result.best_score)


def test_the_sample_is_bounded_and_passes_over_documents_without_references(dev):
    systems, references, documents = dev
    sample = sample_of(systems, [""] * 140 + references[140:], documents=documents)
    assert len(sample.dev.corpus) == 80
    assert sample.dev.labelled.all()
    assert words_counted(sample.habits_beyond()) == 10 * 20


def test_a_repeat_of_a_sampled_line_teaches_no_habit(dev):
    systems, references, documents = dev
    repeated = {name: lines[:10] * (LINES // 10) for name, lines in systems.items()}
    sample = sample_of(repeated, references[:10] * (LINES // 10), documents=documents)
    assert sample.beyond
    assert words_counted(sample.habits_beyond()) == 0


def test_the_rest_of_a_sampled_document_teaches_no_habit(dev):
    systems, references, _ = dev
    sample = sample_of(systems, references, documents=[f"d{line // 10 % 2}" for line in range(LINES)])
    assert sample.beyond
    assert words_counted(sample.habits_beyond()) == 0


def test_the_habits_with_the_most_evidence_are_kept(dev, monkeypatch):
    systems, references, documents = dev
    monkeypatch.setattr("sysselect.features.posterior.habits.MAX_HABITS", 5)
    sample = sample_of(systems, [f"{line} always" for line in references], documents=documents)
    habits = sample.habits_beyond()
    assert [len(each.keys) for each in habits] == [5] * 4
    assert habits[0].tallies[COUNT].max() == LINES - 80


@pytest.mark.parametrize("with_references", [False, True])
def test_a_judge_is_learnt_from_a_large_dev_set(dev, tmp_path, with_references):
    systems, references, documents = dev
    liked = set(systems["b"])
    result = sysselect.tune(
        systems,
        [references] if with_references else (),
        judge=lambda text, source: float(text in liked),
        documents=documents,
        output=tmp_path / "model",
    )
    assert result.standings[-1].best_system == "b"
    chosen = sysselect.combine(systems, model=tmp_path / "model", documents=documents).texts
    assert chosen == [selection.text for selection in result.selections]
    assert sum(text in liked for text in chosen) > LINES / 2
