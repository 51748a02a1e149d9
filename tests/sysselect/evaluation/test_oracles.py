from itertools import product

import pytest
from sacrebleu.metrics import BLEU

import sysselect
from sysselect.evaluation.oracles import SEGMENT_ORACLE
from sysselect.pipeline import chunks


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


def test_a_set_that_is_analysed_in_chunks_gives_the_same_oracles(half, monkeypatch):
    test = half("test")

    def run():
        result = sysselect.oracle(test.systems, [test.reference], documents=test.documents)
        return result.scores, [(selection.line, selection.system, selection.text) for selection in result.selections]

    whole = run()
    monkeypatch.setattr(chunks, "CHUNK_WORK", 1)
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 1)
    assert run() == whole
