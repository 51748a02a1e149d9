"""Plain MERT on the features of an n-best list, as Moses' `mert` does it."""

from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.exceptions import InputError
from sysselect.mert.problem import Problem
from sysselect.mert.search import mert


@dataclass(frozen=True)
class NbestTuning:
    """The weights of an n-best list's features, scaled as Moses scales them, and what they reach."""

    weights: dict[str, float]
    label: str
    """The name of the metric."""
    score: float
    first_score: float
    """The score of each segment's first entry."""


def nbest_problem(dev: ReferencedSet, metric: str) -> Problem:
    """Give a list's problem under a metric, in its own order so that the first entry wins a tie.

    A feature that an entry lacks is zero.
    """
    if not dev.corpus.scores:
        raise InputError("this needs a Moses n-best list, with lines such as: 0 ||| text ||| lm= -4.2 tm= 0.3 ||| 0")
    as_given = np.argsort(dev.corpus.positions)
    problem = dev.problem(metric, np.nan_to_num(np.column_stack(list(dev.corpus.scores.values())))[as_given])
    if not problem.spreads.any():
        raise InputError("no feature tells the candidates of any segment apart, so there is nothing to tune")
    return replace(problem, statistics=problem.statistics[as_given])


def tune_weights(dev: ReferencedSet, metric: str, restarts: int, seed: int) -> NbestTuning:
    """Climb for a metric from the first feature that varies, and from so many seeded random points."""
    problem = nbest_problem(dev, metric)
    start = np.zeros(len(problem.spreads))
    start[np.argmax(problem.spreads > 0)] = 1
    weights = mert(problem, start, restarts, seed).weights
    weights /= np.abs(weights).sum()
    return NbestTuning(
        weights=dict(zip(dev.corpus.scores, weights.tolist(), strict=True)),
        label=problem.objective.label,
        score=problem.objective.score(problem.statistics[problem.choose(problem.features @ weights)]),
        first_score=problem.objective.score(problem.statistics[problem.offsets[:-1]]),
    )
