import gzip
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF, TER

import sysselect
from sysselect import InputError


def context(data):
    return {"source": data.source, "documents": data.documents}


def bleu(texts, data):
    return BLEU().corpus_score(texts, [data.reference]).score


@pytest.mark.parametrize(("metric", "scorer"), [("bleu", BLEU()), ("chrf", CHRF()), ("ter", TER())])
def test_a_reloaded_model_has_the_dev_score_that_tune_gave(half, tmp_path, metric, scorer):
    dev = half("dev")
    result = sysselect.tune(dev.systems, [dev.reference], metric=metric, **context(dev))
    result.model.save(tmp_path / "model")
    texts = sysselect.combine(dev.systems, model=tmp_path / "model", **context(dev)).texts
    assert scorer.corpus_score(texts, [dev.reference]).score == pytest.approx(result.dev_score)
    assert scorer.corpus_score(dev.systems[result.best_system], [dev.reference]).score == pytest.approx(
        result.best_score
    )


def test_a_model_survives_a_round_trip_byte_for_byte(tuned, tmp_path):
    tuned.model.save(tmp_path / "first")
    sysselect.load_model(tmp_path / "first").save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_a_model_of_format_1_still_opens_and_chooses_the_same(half):
    test, folder = half("test"), Path(__file__).parents[1] / "model/released"
    chosen = sysselect.combine(test.systems, model=folder / "format-1.model", fuse=True, **context(test)).texts
    assert chosen == (folder / "format-1.txt").read_text(encoding="utf-8").splitlines()


def test_tuning_beats_the_best_system_on_new_text(real):
    dev, test = real("wmt21-is-en"), real("wmt21-is-en", "test")
    result = sysselect.tune(dev.systems, [dev.reference], **context(dev))
    texts = sysselect.combine(test.systems, model=result.model, **context(test)).texts
    assert bleu(texts, test) > bleu(test.systems[result.best_system], test) + 1
    assert 0 < result.gain.low < result.gain.value < result.gain.high
    assert result.gain.value < result.dev_score - result.best_score


def test_a_system_that_is_far_ahead_is_kept(real):
    dev, test = real("wmt22-de-fr", lines=300), real("wmt22-de-fr", "test")
    result = sysselect.tune(dev.systems, [dev.reference])
    best = bleu(test.systems[result.best_system], test)
    assert bleu(sysselect.combine(test.systems, model=result.model).texts, test) > best - 0.5
    assert bleu(sysselect.combine(test.systems).texts, test) < best - 3


def test_few_lines_give_a_message_and_a_model_no_worse_than_the_default(real, caplog):
    dev, test = real("wmt22-de-en", lines=20), real("wmt22-de-en", "test")
    model = sysselect.tune(dev.systems, [dev.reference]).model
    assert "only 20 lines" in caplog.text
    assert (
        bleu(sysselect.combine(test.systems, model=model).texts, test)
        > bleu(sysselect.combine(test.systems).texts, test) - 0.5
    )


@pytest.mark.parametrize("lines", [1, 2, 5, 24])
@pytest.mark.parametrize("names", [["chatty"], ["chatty", "chatty"], ["chatty", "terse", "literal"]])
def test_degenerate_dev_sets_give_finite_weights(half, lines, names):
    dev = half("dev")
    systems = {f"{name}{number}": dev.systems[name][:lines] for number, name in enumerate(names)}
    references = [text if line != 1 else "" for line, text in enumerate(dev.reference[:lines])]
    result = sysselect.tune(
        systems, [references], source=dev.source[:lines], documents=dev.documents[:lines], fuse=True
    )
    assert np.isfinite([*result.model.weights.values(), result.gain.low]).all()
    assert len(result.selections) == lines


def test_systems_may_come_and_go(tuned, half, caplog):
    test = half("test")
    systems = {"newcomer": test.systems["terse"]} | {
        name: test.systems[name] for name in ("chatty", "steady", "literal")
    }
    caplog.clear()
    assert bleu(sysselect.combine(systems, model=tuned.model, **context(test)).texts, test) > bleu(
        test.systems["chatty"], test
    )
    assert ["missing: terse; new: newcomer" in message for message in caplog.messages] == [True]


def test_a_model_refuses_what_it_was_not_tuned_for(tuned, half):
    test = half("test")
    with pytest.raises(InputError, match="with the source"):
        sysselect.combine(test.systems, model=tuned.model)
    with pytest.raises(InputError, match="tuned for de, not fr"):
        sysselect.combine(test.systems, model=tuned.model, source=test.source, language="en-fr")
    with pytest.raises(InputError, match="none of the model's systems"):
        sysselect.combine({"x": test.reference}, model=tuned.model, source=test.source)


def test_a_resource_may_move_but_not_change(half, example, tmp_path, command):
    dev, table = half("dev"), tmp_path / "table"
    command("train", "ibm1", example / "dev/source.txt", example / "dev/ref.txt", "-o", table)
    result = sysselect.tune(dev.systems, [dev.reference], source=dev.source, ibm1=table)
    moved = table.rename(tmp_path / "moved")
    with pytest.raises(InputError, match="table, which is absent"):
        sysselect.combine(dev.systems, model=result.model, source=dev.source)
    assert bleu(
        sysselect.combine(dev.systems, model=result.model, source=dev.source, ibm1=moved).texts, dev
    ) == pytest.approx(result.dev_score)
    moved.write_text("a\tb\t0.5\t0.5\n")
    with pytest.raises(InputError, match="not the file"):
        sysselect.combine(dev.systems, model=result.model, source=dev.source, ibm1=moved)


def test_a_users_feature_is_learnt_and_then_required(half):
    dev = half("dev")
    truth = dict(zip(dev.source, dev.reference, strict=True))
    scores = {"peek": lambda text, source: -CHRF().sentence_score(text, [truth[source]]).score}
    model = sysselect.tune(dev.systems, [dev.reference], source=dev.source, scores=scores, features=["scores"]).model
    assert model.weights["scores.peek"] < 0
    with pytest.raises(InputError, match="scores peek"):
        sysselect.combine(dev.systems, source=dev.source, model=model)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data.replace(b" 2\n", b" 99\n", 1), "newer"),
        (lambda data: data.replace(b"selection", b"qe", 1), "a qe model"),
        (lambda data: b"\x80\x04pickle", "not a sysselect model"),
    ],
)
def test_a_spoilt_model_is_refused(tuned, tmp_path, spoil, message):
    tuned.model.save(path := tmp_path / "model")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        sysselect.load_model(path)


@given(st.binary(max_size=40))
def test_any_bytes_in_a_model_give_a_refusal(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "fuzzed.model"
    path.write_bytes(b"sysselect selection 1\n" + gzip.compress(body))
    with pytest.raises(InputError):
        sysselect.load_model(path)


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


def test_ablation_reports_each_group_alone_and_left_out(half):
    dev = half("dev")
    result = sysselect.ablate(dev.systems, [dev.reference], features=["pairwise", "length"])
    assert result.alone["pairwise"] == result.left_out["length"] > result.alone["length"]
    assert result.worst_system == pytest.approx(bleu(dev.systems["literal"], dev))
    assert all(weight > 0 for weight in result.weights["pairwise.chrf"])


def test_mert_reaches_moses_score_with_the_weights_that_it_writes(shared, command):
    nbest, reference = (shared / f"peers/wmt22-de-en.dev.{kind}" for kind in ("nbest", "ref"))
    weights = [float(word) for word in command("mert", nbest, "-r", reference).out.split() if not word.endswith("=")]
    best = {}
    for number, text, features, _ in (line.split(" ||| ") for line in nbest.read_text(encoding="utf-8").splitlines()):
        score = np.dot(weights, [float(word) for word in features.split() if not word.endswith("=")])
        best[number] = max(best.get(number, (-np.inf, "")), (score, text))
    references = [reference.read_text(encoding="utf-8").splitlines()]
    assert (
        BLEU(tokenize="none", force=True).corpus_score([text for _, text in best.values()], references).score >= 35.95
    )


def test_a_model_translates_bracketed_words_where_the_references_do(half):
    dev = half("dev")

    def chosen(tag):
        systems = {
            name: [f"{text} {'<laugh/>' if name == 'literal' else '<lacht/>'}" for text in lines]
            for name, lines in dev.systems.items()
        }
        references, source = [f"{text} {tag}" for text in dev.reference], [f"{text} <laugh/>" for text in dev.source]
        return [each.text.split()[-1] for each in sysselect.tune(systems, [references], source=source).selections]

    assert chosen("<laugh/>").count("<laugh/>") == 24
    assert chosen("<lacht/>").count("<laugh/>") < 3
