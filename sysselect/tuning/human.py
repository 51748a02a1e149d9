"""Selecting for human preference (section 5.2 of Vilar et al. 2011)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.human import HumanEvaluation, Preferences, compare
from sysselect.features.arrays import FloatArray, IntArray, offsets_of
from sysselect.features.groups.extraction import CrossFitting
from sysselect.features.groups.folds import FOLDS
from sysselect.formats import Judgements
from sysselect.mert.pairwise import NaiveBayes, fit_ranker, kendall_tau
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import log
from sysselect.selection.choices import Selection
from sysselect.selection.model import Model
from sysselect.tables import Table
from sysselect.tuning.steps import cross_fit, model_of, one_blas_thread, selections_on

# More pairs than this do not change a ranker of a few dozen weights.
MAX_PAIRS = 100_000


@dataclass(frozen=True)
class Learner:
    """A way to learn from pairs of a better and a worse candidate."""

    name: str
    shrinkage: float | None = None
    """That of a log-linear ranker, or None for the paper's Naive Bayes."""

    def fit(self, table: FloatArray, pairs: IntArray) -> NaiveBayes | FloatArray:
        """Fit to the pairs [pair, 2] of rows in a table [candidate, feature]; give the ranker or the weights."""
        better, worse = pairs[:: len(pairs) // MAX_PAIRS + 1].T
        differences = table[better] - table[worse]
        return NaiveBayes.fit(differences) if self.shrinkage is None else fit_ranker(differences, self.shrinkage)


BAYES = Learner("naive Bayes")
RANKERS = tuple(Learner(f"log-linear, shrinkage {shrinkage:g}", shrinkage) for shrinkage in (0.1, 0.01))


@dataclass(frozen=True)
class HumanTuning:
    """A model that is tuned to people's judgements, and how well it agrees with them."""

    model: Model
    method: str
    """The name of the learner that cross-validation chose."""
    evaluation: HumanEvaluation
    """The model's row is cross-validated."""
    selections: Sequence[Selection]
    sampled: SampledInput

    def tables(self) -> list[Table]:
        """Present the model's agreement with people beside the systems'."""
        note = f"The model ({self.method}) is cross-validated over documents, its choice of method included."
        return [replace(table, note=note) for table in self.evaluation.tables()]


@dataclass(frozen=True)
class _Validation:
    """Cross-validation of learners on a table of features."""

    crossing: CrossFitting
    table: FloatArray

    def best(self, learners: Sequence[Learner], pairs: IntArray) -> Learner:
        """Pick the learner with the highest cross-validated Kendall's tau on the pairs."""
        if len(learners) == 1:
            return learners[0]
        return max(learners, key=lambda learner: kendall_tau(self.held_out([learner], pairs), pairs))

    def held_out(self, learners: Sequence[Learner], pairs: IntArray) -> FloatArray:
        """Score each candidate by the learner that is best, and is fitted, on the pairs outside its fold."""
        sample = self.crossing.sample
        folds = self.crossing.candidate_folds
        scores = np.zeros(len(self.table))
        for fold in range(FOLDS):
            seen = pairs[folds[pairs[:, 0]] != fold]
            if not 0 < len(seen) < len(pairs):
                continue
            held = folds == fold
            learnt = self.best(learners, seen).fit(self.table, seen)
            if isinstance(learnt, NaiveBayes):
                offsets = offsets_of(np.diff(sample.pool.corpus.offsets)[sample.folds.folds == fold])
                scores[held] = learnt.scores(self.table[held], offsets, sample.pool.votes[held] > 0)
            else:
                scores[held] = self.table[held] @ learnt
        return scores


def tune_to_people(
    sampled: SampledInput,
    judgements: Judgements,
    features: Sequence[str],
    learners: Sequence[Learner] = (*RANKERS, BAYES),
) -> HumanTuning:
    """Fit the named groups of `features` to the judgements of a whole input, with the best of the `learners`."""
    corpus = sampled.corpus
    preferences = Preferences.of(judgements, corpus)
    judged = preferences.judged_systems
    if unjudged := [name for system, name in enumerate(corpus.names) if system not in judged]:
        log.warning(f"--human does not judge {', '.join(unjudged)}; they vote, and are scored by the general features")
    with one_blas_thread():
        crossing = cross_fit(sampled, np.zeros(len(corpus), bool), features, nested=False)
        validation = _Validation(crossing, crossing.table())
        held_out = validation.held_out(learners, preferences.pairs)
        learner = validation.best(learners, preferences.pairs)
        learnt = learner.fit(validation.table, preferences.pairs)
    if isinstance(learnt, NaiveBayes):
        model = replace(model_of(crossing, dict.fromkeys(crossing.names, 0.0), "human"), bayes=learnt)
    else:
        model = model_of(crossing, dict(zip(crossing.names, learnt.tolist(), strict=True)), "human")
    evaluation = compare(preferences, sampled.pool, held_out, judged)
    return HumanTuning(model, learner.name, evaluation, selections_on(sampled, model), sampled)
