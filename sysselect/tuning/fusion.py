"""Setting the parameters of fusing by cross-validation."""

from itertools import product

import numpy as np

from sysselect.evaluation.references import objective_named
from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.exceptions import InputError
from sysselect.features.groups.folds import FOLDS
from sysselect.fusion.fuser import Fuser
from sysselect.mert.regularised import lead
from sysselect.model.fusion import Fusion
from sysselect.progress import progress
from sysselect.selection.scorer import best_eligible
from sysselect.tuning.cross_validation import Fitter

OFF = Fusion(sentences=False, spans=False)
MARGINS = (Fusion().margin, 0.6)
EXTRA_WORD_COSTS = (0.0, -0.12, 0.12)
# A setting must lead the one in hand by this many standard errors, or noise would choose.
CONVINCING = 0.5


def _trials(level: str) -> list[Fusion]:
    """The default first, then its variations."""
    levels = [(True, True), (False, True), (True, False)] if level == "spans" else [(True, False)]
    return [
        Fusion(*used, *rest) for used, *rest in product(levels, MARGINS, EXTRA_WORD_COSTS) if used[0] or not rest[1]
    ] + [OFF]


def tune_fusion(fitter: Fitter, scores: FloatArray, level: str) -> tuple[Fusion, FloatArray]:
    """The best parameters, and the statistics [segment, statistic] of fusing with those that the other folds chose.

    `scores` [candidate] are the outer folds', and each fold is fused by a model that has not seen it.
    """
    if "posterior" not in fitter.crossing.states:
        raise InputError("--fuse needs the posterior features")
    dev, sample, trials = fitter.dev, fitter.crossing.sample, _trials(level)
    choices = best_eligible(sample.pool, scores)
    texts = [[dev.corpus.texts[choice] for choice in choices] for _ in trials]
    with progress("Tuning fusion", FOLDS) as advance:
        for fold in range(FOLDS):
            unseen = fitter.crossing.states_without(fold)["posterior"]
            fuser = Fuser(sample.pool, scores, choices, unseen, sample.folds.folds == fold)
            for trial, own in zip(trials, texts, strict=True):
                for segment, spans in fuser.fuse(trial).items():
                    own[segment] = "".join(span.text for span in spans)
            advance(1)
    statistics = np.array([dev.statistics_of(own, fitter.metric) for own in texts])

    def choose(seen: BoolArray) -> int:
        if not seen.any():
            return len(trials) - 1
        objective, units, own = objective_named(fitter.metric), sample.folds.units[seen], statistics[:, seen]
        leads = [lead(objective, each, own[0], units) for each in own]
        best = int(np.argmax([each.value - CONVINCING * each.error for each in leads]))
        return best if lead(objective, own[best], own[-1], units).value > 0 else len(trials) - 1

    chosen = np.array([choose(sample.labelled & (sample.folds.folds != fold)) for fold in range(FOLDS)])
    return trials[choose(sample.labelled)], statistics[chosen[sample.folds.folds], np.arange(len(choices))]
