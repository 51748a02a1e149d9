"""Agreement with the other systems, and length (section 4.1 of Vilar et al. 2011)."""

from collections.abc import Mapping

import numpy as np

from sysselect.features.arrays import group_sums
from sysselect.features.groups.base import Columns, Group, Sample
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.pool import Ballot


def _system_bleu(sample: Sample) -> Mapping[str, float]:
    corpus = sample.ballot.analysis.corpus
    if not corpus.names:
        return {}
    totals = group_sums(sample.ballot.cross_statistics, corpus.systems, len(corpus.names))
    return dict(zip(corpus.names, smoothed_bleu(totals).tolist(), strict=True))


def _cross_bleu(ballot: Ballot, system_bleu: Mapping[str, float]) -> Columns:
    return {
        "system": ballot.analysis.corpus.by_system(system_bleu, min(system_bleu.values(), default=0.0)),
        "sentence": smoothed_bleu(ballot.cross_statistics),
    }


def _pairwise(ballot: Ballot, _: None) -> Columns:
    return {"bleu": ballot.mean_bleu, "chrf": ballot.mean_chrf}


def _length(ballot: Ballot, _: None) -> Columns:
    texts = ballot.analysis.candidates
    words = ballot.relative(texts.tokens.lengths)
    return {"words": words, "characters": ballot.relative(texts.characters.lengths), "deviation": np.abs(words - 1)}


CROSS_BLEU = Group("cross-bleu", _cross_bleu, _system_bleu, dict[str, float])
PAIRWISE = Group("pairwise", _pairwise)
LENGTH = Group("length", _length)
