from itertools import product

import numpy as np
import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

import sysselect
from sysselect.api.opening import open_input
from sysselect.evaluation.oracles import SEGMENT_ORACLE
from sysselect.formats import Judgements
from sysselect.pipeline.sampling import SampledInput
from sysselect.tuning.human import BAYES, tune_to_people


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


def test_oracles_equal_brute_force(half):
    test = half("test")
    result = sysselect.oracle(test.systems, [test.reference], documents=test.documents)

    def bleu(texts, lines=slice(None)):
        return BLEU().corpus_score(texts[lines], [test.reference[lines]]).score

    by_document = (
        bleu([test.systems[names[line // 4]][line] for line in range(12)]) for names in product(test.systems, repeat=3)
    )
    assert result.scores["document oracle"].value == pytest.approx(max(by_document))
    assert result.scores[SEGMENT_ORACLE].value == pytest.approx(bleu(result.texts))
    assert result.scores["sentence oracle, within segments"].value > result.scores[SEGMENT_ORACLE].value
    assert result.documents["photos"]["terse"] == pytest.approx(bleu(test.systems["terse"], slice(4, 8)))
    assert sum(result.shares.values()) == pytest.approx(100)
    without = sysselect.oracle(
        {name: test.systems[name] for name in test.systems if name != "chatty"}, [test.reference]
    )
    assert result.losses["chatty"] == pytest.approx(bleu(result.texts) - bleu(without.texts))


def test_an_absent_system_is_scored_as_a_blank_line(tmp_path):
    rows = ['{"a": "x y z w", "b": "x y z w", "refA": "x y z w"}', '{"a": "p q r s", "refA": "p q r s"}']
    (tmp_path / "in.jsonl").write_text("".join(f'{{"src_text": "s", "tgt_text": {row}}}\n' for row in rows))
    scores = sysselect.evaluate(tmp_path / "in.jsonl", metrics=["ter"]).scores
    assert {name: each["ter"].value for name, each in scores.items()} == {"a": 0, "b": 50}


@pytest.fixture(scope="module")
def brevity(half):
    """Model-made judgements by which the shorter text is always the better, against what consensus would say."""
    return {
        (line, name): -float(len(text))
        for name, lines in half("dev").systems.items()
        for line, text in enumerate(lines, 1)
    }


@pytest.mark.parametrize("kind", ["scores", "pairs"])
def test_tuning_learns_what_people_prefer(half, brevity, kind):
    dev, test = half("dev"), half("test")
    pairs = [
        (line, a, b)
        for (line, a), (other, b) in product(brevity, brevity)
        if line == other and brevity[line, a] > brevity[line, b]
    ]
    judgements = Judgements(brevity, []) if kind == "scores" else Judgements({}, pairs)
    result = sysselect.tune_human(dev.systems, judgements)
    assert result.evaluation.rows["(model)"].tau > 0.5
    assert sum(map(len, sysselect.combine(test.systems, model=result.model).texts)) < sum(
        map(len, sysselect.combine(test.systems).texts)
    )


def test_the_papers_selector_can_be_stored_and_used(half, brevity, tmp_path):
    dev = half("dev")
    sampled = SampledInput.of(*open_input(dev.systems, (), {}), whole=True)
    result = tune_to_people(sampled, Judgements(brevity, []), ["length"], [BAYES])
    result.model.save(tmp_path / "model")
    assert sysselect.combine(dev.systems, model=tmp_path / "model").texts == [each.text for each in result.selections]
    assert result.evaluation.rows["(model)"].tau > 0.5


def test_an_output_gets_the_human_scores_of_the_texts_that_it_matches(half, brevity):
    systems = half("dev").systems
    shortest = [min(texts, key=len) for texts in zip(*systems.values(), strict=True)]
    rows = sysselect.evaluate_human(systems | {"output": shortest}, Judgements(brevity, [])).rows
    assert (rows["output"].accuracy, rows["output"].lines) == (100, 24)
    assert rows["output"].mean_score == pytest.approx(-np.mean([len(text) for text in shortest]))
    assert rows["(model)"].mean_score == pytest.approx(
        -np.mean([len(text) for text in sysselect.combine(systems).texts])
    )


def test_judgements_of_other_systems_are_refused(half):
    with pytest.raises(sysselect.InputError, match="it judges x, y"):
        sysselect.tune_human(half("dev").systems, Judgements({(1, "x"): 1, (1, "y"): 2}, []))
