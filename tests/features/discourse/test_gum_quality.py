"""The shipped parameters against GUM's annotation. These fail if a template changes without a refit."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from nltk.tokenize import TreebankWordDetokenizer

from sysselect.features.discourse import discourse_counts
from sysselect.features.discourse.analyser import Analyser, shipped_analyser
from sysselect.features.discourse.document import Document


@pytest.fixture(scope="module")
def benchmark():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
        return import_module("discourse")


@pytest.fixture(scope="module")
def corpus(benchmark, shared):
    return benchmark.read_split(shared / "gum" / "dev")


@pytest.fixture(scope="module")
def analyses(corpus):
    return [shipped_analyser().analyse(Document.of(gold.sentences)) for gold in corpus]


def test_pronouns_connectives_and_breaks_agree_with_gum(benchmark, analyses, corpus):
    scores = benchmark.token_scores(analyses, corpus)
    assert scores["pronouns"].f1 > 0.97
    assert scores["connectives"].f1 > 0.8
    assert scores["EDU breaks"].f1 > 0.78
    assert benchmark.class_accuracy(analyses, corpus) > 0.8


def test_the_parser_beats_both_right_branching_baselines(benchmark, analyses, corpus):
    scores = benchmark.tree_scores(shipped_analyser(), analyses, corpus)
    ours = np.array(scores.pop("parser"))
    assert (ours > np.max(list(scores.values()), axis=0) + 0.04).all()


def test_raw_text_counts_much_like_gums_own_tokens(analyses, corpus):
    join = TreebankWordDetokenizer().detokenize
    raw = [list(discourse_counts([join(tokens) for tokens in gold.sentences]).values()) for gold in corpus]
    tokenised = [list(analysis.counts().values()) for analysis in analyses]
    assert np.sum(raw, axis=0) == pytest.approx(np.sum(tokenised, axis=0), rel=0.05)


def test_a_fitted_model_survives_saving_and_knows_its_training_text(benchmark, corpus, tmp_path):
    benchmark.train(corpus).save(tmp_path / "model.npz")
    analyser = Analyser.load(tmp_path / "model.npz")
    analyses = [analyser.analyse(Document.of(gold.sentences)) for gold in corpus]
    assert all(tally.f1 > 0.8 for tally in benchmark.token_scores(analyses, corpus).values())
