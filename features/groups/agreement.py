"""Agreement with the other systems, and length (section 4.1 of Vilar et al. 2011)."""

from collections.abc import Mapping

import numpy as np

from sysselect.features.arrays import group_sums
from sysselect.features.groups.base import Columns, Group, Sample
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.pool import Pool


def _system_bleu(sample: Sample) -> Mapping[str, float]:
    corpus = sample.pool.corpus
    if not corpus.names:
        return {}
    totals = group_sums(sample.pool.cross_statistics, corpus.systems, len(corpus.names))
    return dict(zip(corpus.names, smoothed_bleu(totals).tolist(), strict=True))


def _cross_bleu(pool: Pool, system_bleu: Mapping[str, float]) -> Columns:
    return {
        "system": pool.corpus.by_system(system_bleu, min(system_bleu.values(), default=0.0)),
        "sentence": smoothed_bleu(pool.cross_statistics),
    }


def _pairwise(pool: Pool, _: None) -> Columns:
    return {"bleu": pool.mean_bleu, "chrf": pool.mean_chrf}


def _length(pool: Pool, _: None) -> Columns:
    texts = pool.analysis.candidates
    words = pool.relative(texts.tokens.lengths)
    return {"words": words, "characters": pool.relative(texts.characters.lengths), "deviation": np.abs(words - 1)}


CROSS_BLEU = Group("cross-bleu", _cross_bleu, _system_bleu, dict[str, float])
PAIRWISE = Group("pairwise", _pairwise)
LENGTH = Group("length", _length)
