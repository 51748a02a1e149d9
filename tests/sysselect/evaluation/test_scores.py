from itertools import product

import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

import sysselect


def test_evaluation_equals_sacrebleu_and_tells_real_differences_from_none(half):
    dev = half("dev")
    result = sysselect.evaluate(dev.systems | {"copy": dev.systems["chatty"]}, [dev.reference], baseline="chatty")
    for name, (metric, scorer) in product(dev.systems, {"bleu": BLEU(), "chrf": CHRF(), "ter": TER()}.items()):
        estimate = result.scores[name][metric]
        assert (
            estimate.low
            < estimate.value
            == pytest.approx(scorer.corpus_score(dev.systems[name], [dev.reference]).score)
        )
        assert result.signatures[metric] == scorer.get_signature().format()
    assert result.p_values["literal"]["bleu"] < 0.01 < 0.99 < result.p_values["copy"]["bleu"]


def test_an_absent_system_is_scored_as_a_blank_line(tmp_path):
    rows = ['{"a": "x y z w", "b": "x y z w", "refA": "x y z w"}', '{"a": "p q r s", "refA": "p q r s"}']
    (tmp_path / "in.jsonl").write_text("".join(f'{{"src_text": "s", "tgt_text": {row}}}\n' for row in rows))
    scores = sysselect.evaluate(tmp_path / "in.jsonl", metrics=["ter"]).scores
    assert {name: each["ter"].value for name, each in scores.items()} == {"a": 0, "b": 50}


def test_segments_without_a_reference_are_left_out(tmp_path):
    rows = ['{"a": "x y z w", "refA": "x y z w"}', '{"a": "p q r s"}']
    (path := tmp_path / "in.jsonl").write_text("".join(f'{{"tgt_text": {row}}}\n' for row in rows))
    assert sysselect.evaluate(path).scores["a"]["bleu"].value == pytest.approx(100)
    assert sysselect.error_rates(path).totals()["Wer"] == (0, 0)
    with pytest.raises(sysselect.InputError, match="segment 2 has none"):
        sysselect.oracle(path, output=tmp_path / "short.txt")


def test_tokenised_text_gets_a_warning_that_names_it(half, caplog):
    test = half("test")
    sysselect.evaluate(test.systems, [test.reference])
    assert not caplog.messages
    tokenised = [line.replace(".", " .") for line in test.systems["steady"]]
    sysselect.evaluate(test.systems | {"moses": tokenised}, [test.reference])
    assert "the text of moses looks tokenised" in caplog.text


def test_a_file_with_separate_accents_among_composed_ones_gets_a_warning(caplog):
    composed = ["Die T\u00fcr ist offen.", "Wir warten hier auf den Zug."]
    decomposed = ["Die Tu\u0308r ist offen.", composed[1]]
    sysselect.evaluate({"a": decomposed}, [decomposed])
    assert "NFD" not in caplog.text
    sysselect.evaluate({"a": composed}, [decomposed])
    assert "the text of the reference has accents as separate characters" in caplog.text


def test_outputs_are_scored_as_they_came_and_not_as_they_would_be_mended(half):
    dev = half("dev")
    systems = {"steady": [f"{line}<|im_end|>" for line in dev.systems["steady"]], "literal": dev.systems["literal"]}
    expected = pytest.approx(BLEU().corpus_score(systems["steady"], [dev.reference]).score)
    assert sysselect.evaluate(systems, [dev.reference]).scores["steady"]["bleu"].value == expected
    assert sysselect.tune(systems, [dev.reference]).best_score == expected
