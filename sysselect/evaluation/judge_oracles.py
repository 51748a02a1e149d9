"""The best that selection could do by the judges' own scores."""

import numpy as np

from sysselect.evaluation.judged import JUDGE_DIGITS, JudgedSet, measured_scores
from sysselect.evaluation.oracles import Ceiling, baselines_of
from sysselect.evaluation.scores import estimates_by
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, first_maxima, group_sums
from sysselect.features.corpus import Corpus
from sysselect.formats.judge_option import JudgeOption
from sysselect.mert.objectives import MEAN_SCORE, mean_statistics
from sysselect.pipeline.chunks import segments_of
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.judging import combined_leads
from sysselect.selection.scored import Scored
from sysselect.selection.shortlist import with_contenders


def _best(corpus: Corpus, scores: FloatArray, ranks: IntArray | BoolArray) -> IntArray:
    """Choose by the scores among each segment's candidates of the highest rank. One that has a score goes first."""
    ranks = 2 * ranks + np.isfinite(scores)
    return first_maxima(np.where(ranks == corpus.greatest(ranks), np.nan_to_num(scores), -np.inf), corpus.offsets)


def _by_document(judged: JudgedSet) -> tuple[dict[str, dict[str, float]], FloatArray]:
    """Give each system's mean on each document, and the statistics [segment, statistic] of each one's best system."""
    documents = judged.corpus.documents or ()
    numbers = {name: number for number, name in enumerate(dict.fromkeys(documents))}
    of_segment = np.array([numbers[name] for name in documents])
    by_system = judged.by_system()
    sums = np.stack([group_sums(own, of_segment, len(numbers)) for own in by_system], axis=1)
    means = np.where(sums[..., 1] > 0, MEAN_SCORE.scores(sums), np.nan)
    table = {
        name: dict(zip(judged.systems, row, strict=True)) for name, row in zip(numbers, means.tolist(), strict=True)
    }
    best = np.nan_to_num(means, nan=-np.inf).argmax(axis=1)
    return table, by_system[best[of_segment], np.arange(len(documents))]


def find_judge_oracles(sampled: SampledInput, judge: JudgeOption) -> Ceiling:
    """Find the best choices in a whole input by the option `judge`, by document and by segment.

    One judge's figures are on its own scale, and several judges' are their mean lead in standard deviations. The
    segment oracle never takes a broken candidate while there is a sound one.
    """
    corpus = sampled.corpus
    columns = measured_scores(sampled, judge)
    if len(columns) == 1:
        [(label, given)] = columns.items()
    else:
        label = "judges' lead"
        given = combined_leads(corpus, list(columns.values()))
    judged = JudgedSet(corpus, given)
    scores = judged.scores
    statistics = mean_statistics(scores)
    by_system = judged.by_system()
    means = MEAN_SCORE.scores(by_system.sum(axis=1))

    pool = with_contenders(sampled.pool)
    choices = _best(corpus, scores, pool.eligible)
    documents: dict[str, dict[str, float]] = {}
    oracles = {}
    if corpus.documents and corpus.names:
        documents, oracles["document oracle"] = _by_document(judged)
    oracles["segment oracle"] = statistics[choices]

    def loss_without(system: int) -> float:
        others = _best(corpus, scores, 2 * (corpus.systems != system) + pool.eligible)
        return max(0.0, MEAN_SCORE.score(statistics[choices]) - MEAN_SCORE.score(statistics[others]))

    tied = pool.eligible & (statistics == statistics[choices][corpus.segment]).all(axis=1)
    picks = corpus.shares(tied.astype(float))
    numbered = list(enumerate(corpus.names))
    scored = Scored.of(pool, np.nan_to_num(scores), choices)
    return Ceiling(
        label=label,
        digits=JUDGE_DIGITS,
        baselines=estimates_by(baselines_of(judged.systems, by_system, means), MEAN_SCORE),
        oracles=estimates_by(oracles, MEAN_SCORE),
        systems=dict(zip(judged.systems, means.tolist(), strict=True)),
        shares={name: 100 * float(picks[corpus.systems == system].sum()) / len(corpus) for system, name in numbered},
        losses={name: loss_without(system) for system, name in numbered if len(numbered) > 1},
        documents=documents,
        selections=list(scored.selections(segments_of(sampled.blocks))),
    )
