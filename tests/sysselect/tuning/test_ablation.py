import pytest
from sacrebleu.metrics import BLEU, CHRF

import sysselect


def test_ablation_reports_each_group_alone_and_left_out(half):
    dev = half("dev")
    result = sysselect.ablate(dev.systems, [dev.reference], features=["pairwise", "length"])
    assert result.alone["pairwise"] == result.left_out["length"] > result.alone["length"]
    assert result.worst_system == pytest.approx(BLEU().corpus_score(dev.systems["literal"], [dev.reference]).score)
    [chrf] = result.others
    assert chrf.worst_system == pytest.approx(CHRF().corpus_score(dev.systems["literal"], [dev.reference]).score)
    assert result.tables()[0].header[2:] == ["BLEU alone", "BLEU left out", "chrF alone", "chrF left out"]
    assert all(weight > 0 for weight in result.weights["pairwise.chrf"])
