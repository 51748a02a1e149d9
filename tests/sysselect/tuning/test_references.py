import numpy as np
import pytest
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


def test_the_default_objective_reports_bleu_and_then_chrf(half, tuned):
    dev = half("dev")
    texts = [selection.text for selection in tuned.selections]
    best = dev.systems[tuned.best_system]
    assert tuned.best_score == pytest.approx(max(bleu(lines, dev) for lines in dev.systems.values()))
    assert tuned.dev_score == pytest.approx(bleu(texts, dev))
    assert tuned.scores["chrf"].best_score == pytest.approx(CHRF().corpus_score(best, [dev.reference]).score)
    assert tuned.scores["chrf"].dev_score == pytest.approx(CHRF().corpus_score(texts, [dev.reference]).score)
    [table] = tuned.tables()
    expected = dict(zip(table.header, table.rows[-1], strict=True))
    assert (expected["BLEU"], expected["chrF"]) == (tuned.gain.value, tuned.scores["chrf"].gain.value)


def test_the_default_objective_gains_more_chrf_than_bleu_alone(real):
    dev = real("wmt22-en-de")
    blend = sysselect.tune(dev.systems, [dev.reference], **context(dev))
    alone = sysselect.tune(dev.systems, [dev.reference], metric="bleu", **context(dev))
    texts = [selection.text for selection in alone.selections]
    assert blend.scores["chrf"].dev_score > CHRF().corpus_score(texts, [dev.reference]).score + 0.1
    assert blend.gain.value > 0.5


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


def test_a_users_feature_is_learnt_and_then_required(half):
    dev = half("dev")
    truth = dict(zip(dev.source, dev.reference, strict=True))
    scores = {"peek": lambda text, source: -CHRF().sentence_score(text, [truth[source]]).score}
    model = sysselect.tune(dev.systems, [dev.reference], source=dev.source, scores=scores, features=["scores"]).model
    assert model.weights["scores.peek"] < 0
    with pytest.raises(InputError, match="scores peek"):
        sysselect.combine(dev.systems, source=dev.source, model=model)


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


def test_a_system_that_is_the_reference_is_refused(half):
    dev = half("dev")
    with pytest.raises(InputError, match="copy equals the reference"):
        sysselect.tune(dev.systems | {"copy": dev.reference}, [dev.reference])


def test_an_engine_is_not_ruled_out_for_the_style_of_the_references(half):
    dev = half("dev")
    systems = dev.systems | {"steady": [line.lower() for line in dev.systems["steady"]]}
    assert not sysselect.combine(systems).summary.picks["steady"]
    model = sysselect.tune(systems, [[line.lower() for line in dev.reference]]).model
    assert sysselect.combine(systems, model=model).summary.picks["steady"] > 12
