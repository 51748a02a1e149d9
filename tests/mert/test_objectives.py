import numpy as np
import pytest
from sacrebleu.metrics import BLEU, CHRF

from sysselect.features.metrics.statistics import metric_statistics
from sysselect.mert.objectives import BLEU_AND_CHRF, OBJECTIVES


def test_the_blend_is_three_tenths_bleu_and_seven_tenths_chrf(half):
    dev = half("dev")
    references = [[text] for text in dev.reference]
    for texts in dev.systems.values():
        offsets = np.arange(len(texts) + 1)
        parts = [metric_statistics(metric, texts, offsets, references, "13a") for metric in ("bleu", "chrf")]
        bleu, chrf = (scorer.corpus_score(texts, [dev.reference]).score for scorer in (BLEU(), CHRF()))
        assert BLEU_AND_CHRF.score(np.hstack(parts)) == pytest.approx(0.3 * bleu + 0.7 * chrf)


def test_the_gradient_stays_small_where_no_line_has_four_words():
    lengths, matches, totals = [6, 6], [5, 2, 0, 0], [6, 3, 0, 0]
    assert not OBJECTIVES["bleu"].gradient(np.array([*lengths, *matches, *totals], float)).any()
