"""Setting the parameters of fusing by cross-validation."""

from itertools import product

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.exceptions import InputError
from sysselect.features.groups.folds import FOLDS
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.fusion.fuser import Fuser
from sysselect.mert.regularised import lead
from sysselect.model.fusion import SPANS, Fusion
from sysselect.progress import progress
from sysselect.selection.scorer import best_eligible
from sysselect.tuning.cross_validation import Fitter

OFF = Fusion(sentences=False, spans=False)
MARGINS = (Fusion().margin, 0.6)
EXTRA_WORD_COSTS = (0.0, -0.12, 0.12)
# A setting must lead the default by this many standard errors, or noise would choose.
CONVINCING = 0.5


def _trials(level: str) -> list[Fusion]:
    """List the default first, then its variations, and last no fusing at all."""
    levels = [(True, True), (False, True), (True, False)] if level == SPANS else [(True, False)]
    trials = [
        Fusion(sentences, spans, margin, word_cost)
        for (sentences, spans), margin, word_cost in product(levels, MARGINS, EXTRA_WORD_COSTS)
        # A span is replaced by as many words, so the cost of a word matters only for sentences.
        if sentences or not word_cost
    ]
    return [*trials, OFF]


def _trial_statistics(fitter: Fitter, scores: FloatArray, trials: list[Fusion]) -> FloatArray:
    """Give statistics [trial, segment, statistic], with each fold fused by posteriors that have not seen it."""
    sample = fitter.crossing.sample
    choices = best_eligible(sample.pool, scores)
    outputs = [[sample.pool.corpus.texts[choice] for choice in choices] for _ in trials]
    with progress("Tuning fusion", FOLDS) as advance:
        for fold in range(FOLDS):
            unseen = fitter.crossing.posterior_without(fold)
            fuser = Fuser(sample.pool, scores, choices, unseen, sample.folds.folds == fold)
            for trial, texts in zip(trials, outputs, strict=True):
                for segment, spans in fuser.fuse(trial).items():
                    texts[segment] = "".join(span.text for span in spans)
            advance(1)
    return np.array([fitter.goal.statistics_of(texts) for texts in outputs])


def tune_fusion(fitter: Fitter, scores: FloatArray, level: str) -> tuple[Fusion, FloatArray]:
    """Find the best parameters of fusing down to a level, given a fitter and its held-out scores of the candidates.

    Also give the statistics [segment, statistic] of fusing each fold with the parameters that the others chose.
    """
    if POSTERIOR.name not in fitter.crossing.states:
        raise InputError("--fuse needs the posterior features")
    sample = fitter.crossing.sample
    objective = fitter.goal.objective
    trials = _trials(level)
    off = trials.index(OFF)
    statistics = _trial_statistics(fitter, scores, trials)

    def best_trial(seen: BoolArray) -> int:
        if not seen.any():
            return off
        units = sample.folds.units[seen]
        results = statistics[:, seen]
        leads = [lead(objective, result, results[0], units) for result in results]
        best = int(np.argmax([each.value - CONVINCING * each.error for each in leads]))
        return best if lead(objective, results[best], results[off], units).value > 0 else off

    by_fold = np.array([best_trial(sample.labelled & (sample.folds.folds != fold)) for fold in range(FOLDS)])
    held_out = statistics[by_fold[sample.folds.folds], np.arange(len(sample.labelled))]
    return trials[best_trial(sample.labelled)], held_out
