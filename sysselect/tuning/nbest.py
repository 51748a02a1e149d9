"""Plain MERT on the features of an n-best list, as Moses' `mert` does it.

It takes the entries as they stand, so it needs none of the pipeline, whose import would take longer than the search.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from sysselect.dataset import Dataset
from sysselect.evaluation.checks import objective_named, require_references
from sysselect.features.arrays import offsets_of
from sysselect.features.exceptions import InputError
from sysselect.features.metrics.statistics import metric_statistics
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


def nbest_problem(dataset: Dataset, metric: str, tokenizer: str) -> tuple[list[str], Problem]:
    """Give the names of the features of an n-best `dataset`, and its problem under a `metric` and a `tokenizer`.

    The entries keep their order, so that the first wins a tie. A feature that an entry lacks is zero.
    """
    objective = objective_named(metric)
    segments = list(dataset.segments())
    references = [segment.references for segment in segments]
    require_references(references)
    names = list(segments[0].scores) if segments else []
    if not names:
        raise InputError("this needs a Moses n-best list, with lines such as: 0 ||| text ||| lm= -4.2 tm= 0.3 ||| 0")
    columns = [np.fromiter(chain.from_iterable(each.scores[name] for each in segments), float) for name in names]
    texts = [text for segment in segments for text in segment.texts]
    offsets = offsets_of(len(segment.texts) for segment in segments)
    statistics = metric_statistics(metric, texts, offsets, references, tokenizer)
    problem = Problem(np.nan_to_num(np.column_stack(columns)), statistics, offsets, objective)
    if not problem.spreads.any():
        raise InputError("no feature tells the candidates of any segment apart, so there is nothing to tune")
    return names, problem


def tune_weights(dataset: Dataset, metric: str, tokenizer: str, restarts: int, seed: int) -> NbestTuning:
    """Climb on the `nbest_problem` from the first feature that varies, and from so many seeded random points."""
    names, problem = nbest_problem(dataset, metric, tokenizer)
    start = np.zeros(len(problem.spreads))
    start[np.argmax(problem.spreads > 0)] = 1
    weights = mert(problem, start, restarts, seed).weights
    weights /= np.abs(weights).sum()
    return NbestTuning(
        weights=dict(zip(names, weights.tolist(), strict=True)),
        label=problem.objective.label,
        score=problem.objective.score(problem.statistics[problem.choose(problem.features @ weights)]),
        first_score=problem.objective.score(problem.statistics[problem.offsets[:-1]]),
    )
