from concurrent.futures import ThreadPoolExecutor

import pytest

import sysselect
from sysselect import InputError


def test_one_segment_at_a_time_agrees_with_a_batch_from_any_thread(half):
    dev = half("dev")
    model = sysselect.tune(dev.systems, [dev.reference], source=dev.source).model
    batch = sysselect.combine(dev.systems, model=model, source=dev.source).selections

    def select(line):
        return model.select({name: lines[line] for name, lines in dev.systems.items()}, dev.source[line])

    with ThreadPoolExecutor(4) as executor:
        singles = list(executor.map(select, list(range(len(batch))) * 4))
    assert [each.scores for each in singles] == [pytest.approx(each.scores) for each in batch] * 4


def test_the_default_model_selects_for_one_segment():
    model = sysselect.load_model()
    assert model.select(["Save file", "Rescue file", "Save file"]).text == "Save file"
    assert model.select({"a": "Open the file", "b": "Datei öffnen"}, "Open the file").system == "b"
    with pytest.raises(InputError):
        model.select("Save file")


CANDIDATES = {"a": "Speichern Sie die Datei.", "b": "Speichern Sie die Datei.", "c": "Sichern Sie das Dokument."}


@pytest.mark.parametrize(
    ("options", "winner"),
    [
        ({}, "a"),
        ({"language": "en-de"}, "a"),
        ({"method": "mbr-chrf"}, "a"),
        ({"glossary": {"file": "Dokument"}}, "c"),
        ({"weights": {"a": 0, "b": 0}}, "c"),
    ],
)
def test_select_takes_the_options_of_combine_and_scores_alike(options, winner):
    choice = sysselect.load_model().select(CANDIDATES, "Save the file.", **options)
    lists = {name: [text] for name, text in CANDIDATES.items()}
    [expected] = sysselect.combine(lists, source=["Save the file."], **options).selections
    assert (choice.system, choice.scores) == (winner, expected.scores)


@pytest.mark.parametrize("favourite", ["a", "c"])
def test_the_default_model_honours_scores_in_every_form(favourite):
    candidates = {"a": "Die Datei ist offen.", "b": "Die Datei ist auf.", "c": "Die Datei ist geöffnet."}
    values = {name: float(name == favourite) for name in candidates}
    lists = {name: [text] for name, text in candidates.items()}
    [expected] = sysselect.combine(lists, scores={"q": {name: [value] for name, value in values.items()}}).selections
    assert expected.system == favourite
    for scores in values, list(values.values()), lambda text, source: text == candidates[favourite]:
        assert sysselect.load_model().select(candidates, scores={"q": scores}).scores == expected.scores


@pytest.mark.parametrize("scores", [{"d": 1.0}, [1.0], {"a": "high"}, {"a": float("inf")}])
def test_scores_that_do_not_fit_the_candidates_are_refused(scores):
    with pytest.raises(InputError, match="the scores 'q'"):
        sysselect.load_model().select(CANDIDATES, scores={"q": scores})


def test_a_tuned_model_scores_new_text_alike_alone_and_in_a_batch(half):
    dev, test = half("dev"), half("test")
    model = sysselect.tune(dev.systems, [dev.reference], source=dev.source, language="en-de").model
    for line, expected in enumerate(sysselect.combine(test.systems, model=model, source=test.source).selections):
        choice = model.select({name: lines[line] for name, lines in test.systems.items()}, test.source[line])
        assert choice.scores == pytest.approx(expected.scores)


def test_select_logs_nothing_and_keeps_the_weight_of_an_engine_that_is_down(tuned, caplog):
    caplog.clear()
    candidates = {"steady": "Guten Morgen.", "chatty": "Guten Morgen!"}
    assert tuned.model.select(candidates, "Good morning.", weights={"terse": 5, "chatty": 0}).system == "steady"
    assert not caplog.messages


@pytest.mark.parametrize(
    ("module", "resource"),
    [
        ("nltk", {"parser": "pcfg"}),
        ("en_core_web_sm", {"parser": "spacy:en_core_web_sm"}),
        ("sentence_transformers", {"embeddings": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}),
    ],
)
def test_threads_may_share_a_parser_or_an_encoder(half, module, resource):
    pytest.importorskip(module)
    lines = half("test").source[:6]

    def scores(line):
        return sysselect.load_model().select([line, line.replace(" the ", " a "), line[:-9]], **resource).scores

    with ThreadPoolExecutor(4) as executor:
        together = list(executor.map(scores, lines * 3))
    assert together == [pytest.approx(scores(line), abs=1e-3) for line in lines] * 3
