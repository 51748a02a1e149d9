"""Selecting for human preference (section 5.2 of Vilar et al. 2011)."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.human import HumanEvaluation, Preferences, compare
from sysselect.features.arrays import FloatArray, IntArray, offsets_of
from sysselect.features.groups.folds import FOLDS
from sysselect.formats import Judgements
from sysselect.mert.pairwise import NaiveBayes, fit_ranker, kendall_tau
from sysselect.model.parameters import Model, default_model
from sysselect.pipeline.chunks import segments_of
from sysselect.selection.choices import Selection
from sysselect.selection.preparation import SampledInput
from sysselect.tables import Table
from sysselect.tuning.references import cross_fit, model_of, one_blas_thread, selector_of

log = logging.getLogger("sysselect")

BAYES = "naive Bayes"
RANKERS = {f"log-linear, shrinkage {shrinkage:g}": shrinkage for shrinkage in (0.1, 0.01)}
MAX_PAIRS = 100_000


@dataclass(frozen=True)
class HumanTuning:
    model: Model
    method: str
    evaluation: HumanEvaluation
    """Cross-validated, beside the systems."""
    selections: Sequence[Selection]
    sampled: SampledInput

    def tables(self) -> list[Table]:
        note = f"The model ({self.method}) is cross-validated over documents, its choice of method included."
        return [replace(table, note=note) for table in self.evaluation.tables()]


def _learn(method: str, table: FloatArray, pairs: IntArray) -> NaiveBayes | FloatArray:
    pairs = pairs[:: len(pairs) // MAX_PAIRS + 1]
    differences = table[pairs[:, 0]] - table[pairs[:, 1]]
    return NaiveBayes.fit(differences) if method == BAYES else fit_ranker(differences, RANKERS[method])


def tune_to_people(
    sampled: SampledInput, judgements: Judgements, features: Sequence[str], methods: Sequence[str] = (*RANKERS, BAYES)
) -> HumanTuning:
    """Cross-validation chooses, by Kendall's tau, between the paper's selector and log-linear rankers."""
    corpus, pool = sampled.analysis.corpus, sampled.pool
    preferences = Preferences.of(judgements, corpus)
    if unjudged := sorted(
        set(corpus.names) - {corpus.names[s] for s in corpus.systems[np.isfinite(preferences.scores)]}
    ):
        log.warning(f"--human does not judge {', '.join(unjudged)}; they vote, and are scored by the general features")
    with one_blas_thread():
        crossing = cross_fit(sampled, np.zeros(len(corpus), bool), features, False, default_model())
        table, folds, pairs = crossing.table(), crossing.candidate_folds, preferences.pairs

        def held_out(pairs: IntArray, methods: Sequence[str]) -> FloatArray:
            """[candidate]: scores by the method that is best, and is fitted, without the candidate's fold."""
            scores = np.zeros(len(table))
            for fold in range(FOLDS):
                seen, held = pairs[folds[pairs[:, 0]] != fold], folds == fold
                if not 0 < len(seen) < len(pairs):
                    continue
                learnt = _learn(best_method(seen, methods), table, seen)
                if isinstance(learnt, NaiveBayes):
                    offsets = offsets_of(np.diff(corpus.offsets)[crossing.sample.folds.folds == fold])
                    scores[held] = learnt.scores(table[held], offsets, pool.votes[held] > 0)
                else:
                    scores[held] = table[held] @ learnt
            return scores

        def best_method(pairs: IntArray, methods: Sequence[str]) -> str:
            if len(methods) == 1:
                return methods[0]
            return max(methods, key=lambda method: kendall_tau(held_out(pairs, [method]), pairs))

        method, estimate = best_method(pairs, methods), held_out(pairs, methods)
        learnt = _learn(method, table, pairs)
    bayes, weights = (learnt, np.zeros(len(crossing.names))) if isinstance(learnt, NaiveBayes) else (None, learnt)
    model = replace(model_of(crossing, dict(zip(crossing.names, weights.tolist(), strict=True)), "human"), bayes=bayes)
    selections = list(selector_of(model, sampled).choose(pool).selections(segments_of(sampled.blocks), 1))
    judged = np.unique(corpus.systems[np.isfinite(preferences.scores)]).tolist()
    return HumanTuning(model, method, compare(preferences, pool, {"(model)": estimate}, judged), selections, sampled)
