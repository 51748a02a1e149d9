import pytest
from sacrebleu.metrics import BLEU

import sysselect


def test_ablation_reports_each_group_alone_and_left_out(half):
    dev = half("dev")
    result = sysselect.ablate(dev.systems, [dev.reference], features=["pairwise", "length"])
    assert result.alone["pairwise"] == result.left_out["length"] > result.alone["length"]
    assert result.worst_system == pytest.approx(BLEU().corpus_score(dev.systems["literal"], [dev.reference]).score)
    assert all(weight > 0 for weight in result.weights["pairwise.chrf"])
