"""Plain MERT on the features of an n-best list, as Moses' `mert` does it."""

from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.exceptions import InputError
from sysselect.mert.problem import Problem
from sysselect.mert.search import mert


@dataclass(frozen=True)
class NbestTuning:
    weights: dict[str, float]
    label: str
    score: float
    first_score: float


def nbest_problem(dev: ReferencedSet, metric: str) -> Problem:
    """In the list's own order, so that the first entry wins a tie. A feature that an entry lacks is zero."""
    if not dev.corpus.scores:
        raise InputError("this needs a Moses n-best list, with lines such as: 0 ||| text ||| lm= -4.2 tm= 0.3 ||| 0")
    as_given = np.argsort(dev.corpus.positions)
    problem = dev.problem(metric, np.nan_to_num(np.column_stack(list(dev.corpus.scores.values())))[as_given])
    if not problem.spreads.any():
        raise InputError("no feature tells the candidates of any segment apart, so there is nothing to tune")
    return replace(problem, statistics=problem.statistics[as_given])


def tune_nbest(dev: ReferencedSet, metric: str, restarts: int, seed: int) -> NbestTuning:
    problem = nbest_problem(dev, metric)
    start = np.eye(1, len(problem.spreads), int((problem.spreads > 0).argmax()))[0]
    weights = mert(problem, start, restarts, seed).weights
    weights /= np.abs(weights).sum()
    objective, statistics = problem.objective, problem.statistics
    return NbestTuning(
        dict(zip(dev.corpus.scores, weights.tolist(), strict=True)),
        objective.label,
        objective.score(statistics[problem.choose(problem.features @ weights)]),
        objective.score(statistics[problem.offsets[:-1]]),
    )
