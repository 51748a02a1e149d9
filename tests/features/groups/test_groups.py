import gc
import sys
from dataclasses import replace

import numpy as np
import pytest

import sysselect
from sysselect.features.groups import choose_groups
from sysselect.features.groups.base import Sample
from sysselect.features.groups.extraction import CrossFitting, extract, fit_states
from sysselect.features.groups.folds import FOLDS, assign_folds
from sysselect.features.groups.ibm1 import HalfLexicons
from sysselect.model.parameters import default_parameters


def sample_of(pool, labelled=False):
    return Sample(
        pool, assign_folds(pool.analysis), np.full(len(pool.analysis.corpus), labelled), default_parameters().states
    )


def columns_of(pool, *groups):
    return extract(pool, fit_states(sample_of(pool), choose_groups(groups, pool.analysis)))


def test_folds_hold_whole_documents_and_repeated_sources(pool_of):
    source = [f"line {line}" for line in range(60)]
    source[59] = source[0]
    documents = [f"doc {line // 5}" for line in range(60)]
    folds = assign_folds(pool_of({"a": source}, source=source, documents=documents).analysis).folds
    assert set(folds) == set(range(FOLDS))
    assert all(len(set(folds[first : first + 5])) == 1 for first in range(0, 55, 5))
    assert folds[59] == folds[0]


def test_two_documents_still_fill_every_fold(pool_of):
    texts = [f"line {line}" for line in range(40)]
    folds = assign_folds(pool_of({"a": texts}, documents=["x"] * 39 + ["y"]).analysis).folds
    assert np.bincount(folds).tolist() == [10] * FOLDS


def test_self_trained_tables_have_not_seen_the_segment_that_they_score(pool_of):
    texts = [f"der Wort{line} hier" for line in range(40)]
    pool = pool_of({"a": texts, "b": [f"{text} !" for text in texts]}, source=[f"the word{n} here" for n in range(40)])
    columns, own = columns_of(pool, "lm", "ibm1"), pool.analysis.corpus.systems == 0
    assert (columns["lm.unknown"][own] == 1 / 4).all()
    assert (columns["ibm1.forward"][own] < np.log(1e-4) / 3).all()


def test_no_feature_depends_on_the_references_of_a_hidden_fold(half, pool_of):
    dev = half("dev")

    def crossing(references):
        pool = pool_of(dev.systems, [references], source=dev.source, documents=dev.documents)
        return CrossFitting(sample_of(pool, True), choose_groups(["all"], pool.analysis), nested=True)

    honest = crossing(dev.reference)
    hidden = honest.sample.folds.folds == 1
    spoilt = crossing(np.where(hidden, dev.systems["literal"], dev.reference).tolist())
    np.testing.assert_allclose(honest.table(1), spoilt.table(1), atol=1e-4)
    own = honest.candidate_folds == 1
    np.testing.assert_allclose(honest.table()[own], spoilt.table()[own], atol=1e-4)
    assert not np.allclose(honest.table(0), spoilt.table(0), atol=1e-4)


def test_cross_fitting_keeps_no_translation_table_of_a_fold(half, pool_of):
    def tables_in_memory():
        gc.collect()
        return sum(type(each) is HalfLexicons for each in gc.get_objects())

    dev = half("dev")
    pool = pool_of(dev.systems, [dev.reference], source=dev.source)
    before = tables_in_memory()
    crossing = CrossFitting(sample_of(pool, True), ["ibm1"], nested=True)
    assert tables_in_memory() - before == len(crossing.states) == 1


def test_slots_know_which_ngrams_the_references_have(half, pool_of):
    from sysselect.features.metrics.statistics import metric_statistics

    dev = half("dev")
    analysis = pool_of(dev.systems, [dev.reference, dev.systems["terse"]]).analysis
    corpus = analysis.corpus
    expected = metric_statistics("bleu", corpus.plain, corpus.offsets, corpus.references, "13a")
    np.testing.assert_array_equal(analysis.reference_statistics[:, 2:], expected[:, 2:])


def test_source_checks_accept_local_number_formats_and_catch_changed_digits(pool_of):
    pool = pool_of({"a": ["Es sind 1.250,5 kg."], "b": ["Es sind 1.350,5 kg"]}, source=["It is 1,250.5 kg."])
    columns = columns_of(pool, "source")
    assert columns["source.numbers"][0] == 0 < columns["source.numbers"][1]
    assert columns["source.punctuation"][0] == 0 < columns["source.punctuation"][1]


def test_parse_features_count_phrases_and_compare_with_the_source(pool_of):
    systems = {"a": ["The dog chased the cat ."], "b": ["The dog ."], "c": [""]}
    pool = pool_of(systems, source=["The man saw the car ."], parser="pcfg", source_parser="pcfg")
    columns = columns_of(pool, "parse")
    assert all(np.isfinite(values).all() for values in columns.values())
    assert columns["parse.failed"][0] > 0
    assert columns["parse.vps-ratio"][2] == 0 < columns["parse.vps-ratio"][1]


def test_an_encoder_finds_the_candidate_that_means_what_the_source_does(pool_of):
    pytest.importorskip("sentence_transformers")
    systems = {"a": ["Der Hund schläft im Garten."], "b": ["Die Steuern steigen im Herbst."]}
    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    similarity = columns_of(pool_of(systems, source=["The dog sleeps in the garden."], embeddings=name), "embeddings")
    assert similarity["embeddings.source"][0] > similarity["embeddings.source"][1] + 0.5


def test_a_missing_extra_names_the_command_that_installs_it(half, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    (tmp_path / "de.arpa").write_text("\\data\\\n")
    with pytest.raises(sysselect.MissingExtraError, match=r"pip install '\.\[lm\]'"):
        sysselect.combine(half("test").systems, lm=tmp_path / "de.arpa")


@pytest.mark.parametrize(("name", "message"), [("ibm1", "needs the source"), ("bleurt", "no feature group")])
def test_a_group_that_cannot_be_had_is_refused(pool_of, name, message):
    with pytest.raises(sysselect.InputError, match=message):
        choose_groups([name], pool_of({"a": ["x"]}).analysis)


def test_the_paper_set_is_the_papers(half, pool_of):
    analysis = pool_of(half("dev").systems, source=half("dev").source).analysis
    assert choose_groups(["paper"], analysis) == ("cross-bleu", "length", "errors", "lm", "ibm1")
    parsed = replace(analysis, settings=replace(analysis.settings, parser="pcfg"))
    assert "parse" in choose_groups(["paper"], parsed)


def test_the_costly_groups_come_only_by_name_or_with_a_resource(half, pool_of):
    analysis = pool_of(half("dev").systems, source=half("dev").source).analysis
    default = set(choose_groups(["default"], analysis))
    assert set(choose_groups(["all"], analysis)) - default == {"errors", "lm", "ibm1"}
    assert set(choose_groups(["default", "errors"], analysis)) - default == {"errors"}
    brought = replace(analysis, settings=replace(analysis.settings, lm=("de.arpa",), ibm1=("lex",)))
    assert set(choose_groups(["default"], brought)) - default == {"lm", "ibm1"}


def test_an_untuned_model_keeps_every_group_that_it_has_weights_for(half):
    model = sysselect.load_model()
    with_errors = replace(model, weights={**model.weights, "errors.WER": 1e6})
    systems = half("test").systems
    assert sysselect.combine(systems, model=with_errors).texts != sysselect.combine(systems, model=model).texts
