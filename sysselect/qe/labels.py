"""The true quality of each (document, system) pair: a metric's score, people's, or the user's own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.human import Preferences
from sysselect.evaluation.references import ReferencedSet
from sysselect.features.arrays import FloatArray
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.formats import Judgements
from sysselect.pipeline.sampling import SampledInput

Key = TypeVar("Key")
Pair = tuple[str, str]
"""A document and a system."""


@dataclass(frozen=True)
class Labels:
    """The quality of some pairs, by one measure."""

    name: str
    sign: int
    """1 where higher is better, and -1 where lower is."""
    values: Mapping[Pair, float]
    metric: str | None = None
    """The metric that the values come from, if they come from one."""

    def ranking(self) -> list[str]:
        """List the systems, the one with the best mean first."""
        means = _means((system, value) for (_, system), value in self.values.items())
        return sorted(sorted(means), key=lambda system: -self.sign * means[system])


def _means(items: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    values = defaultdict(list)
    for key, value in items:
        values[key].append(value)
    return {key: float(np.mean(own)) for key, own in values.items()}


def metric_labels(referenced: ReferencedSet, metric: str) -> Labels:
    """Label each pair of a set with its score under a metric."""
    objective = objective_named(metric)
    values = {
        (document, system): score
        for document, scores in referenced.document_scores(metric).items()
        for system, score in scores.items()
    }
    return Labels(objective.label, objective.sign, values, metric)


def human_labels(sampled: SampledInput, judgements: Judgements) -> Labels:
    """Label each pair of a whole input with the mean of the judgements of its segments."""
    return labels_of_candidates("human score", sampled.corpus, Preferences.of(judgements, sampled.corpus).scores)


def labels_of_candidates(name: str, corpus: Corpus, scores: FloatArray) -> Labels:
    """Label each pair of a corpus with the mean of its candidates' `scores`, which are NaN where there is none."""
    documents = corpus.documents or ()
    judged = np.flatnonzero(np.isfinite(scores))
    pairs = ((documents[corpus.segment[candidate]], corpus.names[corpus.systems[candidate]]) for candidate in judged)
    return Labels(name, 1, _means(zip(pairs, scores[judged], strict=True)))


def own_labels(sampled: SampledInput, values: Mapping[Pair, float], lower_is_better: bool) -> Labels:
    """Take the user's values as the labels of a whole input, with the systems spelled as the input spells them."""
    names = sampled.corpus.names
    spellings = {name.casefold(): name for name in names}
    respelled = {
        (document, system if system in names else spellings.get(system.casefold(), system)): float(value)
        for (document, system), value in values.items()
    }
    if unknown := sorted({system for _, system in respelled}.difference(names)):
        raise InputError(f"--labels names {', '.join(unknown)}, but the systems are {', '.join(names)}")
    if not np.isfinite(list(respelled.values())).all():
        raise InputError("--labels holds a value that is not a finite number")
    return Labels("label", -1 if lower_is_better else 1, respelled)
