"""The table of (document, system) pairs: their features, and their labels."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sysselect.evaluation.oracles import document_statistics
from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.arrays import FloatArray, IntArray, group_sums, ratio
from sysselect.features.documents.agreement import Translations
from sysselect.features.documents.quest import QuestResources
from sysselect.features.exceptions import InputError
from sysselect.features.groups.base import Columns, Sample
from sysselect.features.groups.extraction import group_of
from sysselect.features.groups.folds import assign_folds
from sysselect.features.pool import Pool
from sysselect.features.text.tokens import Tokens, join_tokens
from sysselect.formats import Judgements
from sysselect.qe.features import SETS, QeState, block_features, left_out
from sysselect.selection.preparation import SampledInput
from sysselect.selection.scorer import Scorer

log = logging.getLogger("sysselect")

Pair = tuple[str, str]
"""A document and a system."""


@dataclass(frozen=True)
class Labels:
    name: str
    sign: int
    """1 where higher is better, else -1."""
    values: Mapping[Pair, float]

    def ranking(self) -> list[str]:
        systems = sorted({system for _, system in self.values})
        means = {name: np.mean([v for (_, system), v in self.values.items() if system == name]) for name in systems}
        return sorted(systems, key=lambda name: -self.sign * means[name])


@dataclass(frozen=True)
class DocumentTable:
    pairs: Sequence[Pair]
    names: Sequence[str]
    values: FloatArray
    """[pair, feature]"""

    def numbers(self, part: int) -> IntArray:
        """[pair]: a number for its document (part 0) or its system (part 1)."""
        return np.unique([pair[part] for pair in self.pairs], return_inverse=True)[1]

    def labelled(self, labels: Labels) -> tuple["DocumentTable", FloatArray]:
        rows = [row for row, pair in enumerate(self.pairs) if pair in labels.values]
        if not rows:
            raise InputError(
                f"no label names a document and a system of the input, such as {' and '.join(self.pairs[0])}"
            )
        table = DocumentTable([self.pairs[row] for row in rows], self.names, self.values[rows])
        return table, np.array([labels.values[pair] for pair in table.pairs])


def check_input(sampled: SampledInput) -> None:
    corpus = sampled.analysis.corpus
    if corpus.sources is None or corpus.documents is None or not corpus.names:
        raise InputError("quality estimation needs the source (-s), documents (-d) and named systems")


def metric_labels(dev: ReferencedSet, metric: str) -> Labels:
    objective, (documents, _, sums) = objective_named(metric), document_statistics(dev, metric)
    scores = objective.scores(sums).tolist()
    values = {
        (d, s): score
        for d, row in zip(documents, scores, strict=True)
        for s, score in zip(dev.systems, row, strict=True)
    }
    return Labels(objective.label, objective.sign, values)


def human_labels(sampled: SampledInput, judgements: Judgements) -> Labels:
    """Each pair's mean score over its judged segments."""
    from sysselect.evaluation.human import Preferences

    corpus = sampled.analysis.corpus
    scores, found = Preferences.of(judgements, corpus).scores, dict[Pair, list[float]]()
    for at in np.flatnonzero(np.isfinite(scores)):
        pair = (corpus.documents or ())[corpus.segment[at]], corpus.names[corpus.systems[at]]
        found.setdefault(pair, []).append(scores[at])
    return Labels("human score", 1, {pair: float(np.mean(own)) for pair, own in found.items()})


def fit_state(
    sampled: SampledInput, sets: Sequence[str], ranking: Sequence[str], corpus: Sequence[Tokens] = ()
) -> QeState:
    """`corpus` is the user's parallel text. Without it, each half of the input provides the other's resources."""
    if unknown := set(sets) - set(SETS):
        raise InputError(f"there is no feature set {min(unknown)!r}; choose from {', '.join(SETS)}")
    analysis = sampled.analysis
    if notes := left_out(sets, analysis.settings, len(analysis.corpus.names)):
        log.info(f"Left out: {', '.join(notes)}.")
    sample = Sample(sampled.pool, assign_folds(analysis), np.zeros(len(analysis.corpus), bool))
    (keys, odd), texts = sample.halves(), sample.central(1)
    segments = analysis.corpus.segment[texts]
    halves = [
        (join_tokens([analysis.sources.tokens.take(segments[half])]), analysis.candidates.tokens.take(texts[half]))
        for half in (~odd[segments], odd[segments])
    ]
    return QeState(sets, [QuestResources.train(*each) for each in ([corpus] if corpus else halves)], keys, ranking)


def _chunk(state: QeState, _: Scorer, pool: Pool) -> tuple[list[Pair], FloatArray, Columns]:
    translations, corpus = Translations(pool), pool.analysis.corpus
    documents = [(corpus.documents or ())[first] for first in corpus.blocks[translations.blocks]]
    pairs = list(zip(documents, (corpus.names[system] for system in translations.systems), strict=True))
    return (pairs, translations.sums(np.ones((len(corpus.plain), 1)))[:, 0], block_features(translations, state))


def document_table(sampled: SampledInput, state: QeState) -> DocumentTable:
    """A long document is scored in blocks: their counts add up, and their other features are averaged by lines."""
    scorer = Scorer(sampled.analysis.settings, sampled.dataset.systems, sampled.pool.ensemble, {}, {})
    parts = [part for _, part in sampled.map(partial(_chunk, state), scorer)]
    names = list(parts[0][2])
    if not names:
        raise InputError(f"this input can have none of the features in {', '.join(state.sets)}")
    numbers: dict[Pair, int] = {}
    groups = np.array([numbers.setdefault(pair, len(numbers)) for pairs, _, _ in parts for pair in pairs])
    values = np.vstack([np.column_stack(list(columns.values())) for _, _, columns in parts])
    weights = np.concatenate([lines for _, lines, _ in parts])[:, None] * np.isfinite(values)
    weighted, totals, sums = (
        group_sums(each, groups, len(numbers)) for each in (np.nan_to_num(values) * weights, weights, values)
    )
    counted = np.array([group_of(name) == "discourse" for name in names])
    return DocumentTable(
        list(numbers), names, np.where(counted, sums, np.where(totals > 0, ratio(weighted, totals), np.nan))
    )
