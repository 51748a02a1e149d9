"""The table of (document, system) pairs and their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from sysselect.evaluation.judged import measurable
from sysselect.features.arrays import FloatArray, IntArray, group_sums, ratio
from sysselect.features.documents.agreement import Translations
from sysselect.features.documents.quest import QuestResources
from sysselect.features.exceptions import InputError
from sysselect.features.groups.base import Columns, Sample
from sysselect.features.pool import Pool
from sysselect.features.text.tokens import Tokens, join_tokens
from sysselect.formats.judge_option import JudgeOption
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import log
from sysselect.qe.features import DISCOURSE, SETS, QeState, block_features, left_out, set_of
from sysselect.qe.judges import JUDGE, judge_features, system_leads, usual_ranges
from sysselect.qe.labels import Labels, Pair
from sysselect.selection.judging import LiveJudges, named_scores


@dataclass(frozen=True)
class DocumentTable:
    """The features of each (document, system) pair."""

    pairs: Sequence[Pair]
    names: Sequence[str]
    values: FloatArray
    """NaN stands where a feature is undefined. Shape: [pair, feature]."""

    @cached_property
    def documents(self) -> IntArray:
        """A number for each pair's document."""
        return np.unique([document for document, _ in self.pairs], return_inverse=True)[1]

    @cached_property
    def systems(self) -> NDArray[np.str_]:
        """The name of each pair's system."""
        return np.array([system for _, system in self.pairs])

    def take(self, rows: Sequence[int] | IntArray) -> "DocumentTable":
        """Give the table of some rows."""
        return DocumentTable([self.pairs[row] for row in rows], self.names, self.values[rows])

    def labelled(self, labels: Labels) -> tuple["DocumentTable", FloatArray]:
        """Give the table of the pairs that have labels, and those labels."""
        rows = [row for row, pair in enumerate(self.pairs) if pair in labels.values]
        if not rows:
            example = " and ".join(self.pairs[0])
            raise InputError(f"no label names a document and a system of the input, such as {example}")
        table = self.take(rows)
        return table, np.array([labels.values[pair] for pair in table.pairs])


@dataclass(frozen=True)
class _Blocks:
    """The blocks of a chunk as each system translated them."""

    pairs: list[Pair]
    lines: FloatArray
    features: Columns


def check_input(sampled: SampledInput) -> None:
    """Refuse an input that has no documents to estimate."""
    corpus = sampled.corpus
    if corpus.sources is None or corpus.documents is None or not corpus.names:
        raise InputError("quality estimation needs the source (-s), documents (-d) and named systems")


def fit_state(
    sampled: SampledInput, sets: Sequence[str], ranking: Sequence[str], corpus: Sequence[Tokens] = ()
) -> QeState:
    """Fit what the named feature `sets` need to an input, whose systems have this `ranking`.

    `corpus` is the two sides of the user's parallel text. Without it, each half of the input serves the other.
    The judges whose scores the input has are features whatever the sets.
    """
    if unknown := set(sets) - {*SETS, JUDGE}:
        raise InputError(f"there is no feature set {min(unknown)!r}; choose from {', '.join([*SETS, JUDGE])}")
    analysis = sampled.analysis
    ranges = usual_ranges(analysis.corpus)
    if JUDGE in sets and not ranges:
        raise InputError(f"the feature set {JUDGE} needs --judge, and labels from elsewhere")
    if ranges and JUDGE not in sets:
        sets = [*sets, JUDGE]
    if notes := left_out(sets, analysis.settings, len(analysis.corpus.names)):
        log.info(f"Left out: {', '.join(notes)}.")
    sample = Sample.unlabelled(sampled.pool)
    odd_keys, odd = sample.halves()
    if corpus:
        return QeState(sets, [QuestResources.train(*corpus)], odd_keys, ranking, ranges)
    texts = sample.central(1)
    segments = analysis.corpus.segment[texts]
    resources = []
    for half in ~odd[segments], odd[segments]:
        sources = join_tokens([analysis.sources.tokens.take(segments[half])])
        resources.append(QuestResources.train(sources, analysis.candidates.tokens.take(texts[half])))
    return QeState(sets, resources, odd_keys, ranking, ranges)


def _blocks_of(state: QeState, live: LiveJudges, pool: Pool) -> _Blocks:
    translations = Translations(pool)
    corpus = pool.corpus
    documents = corpus.documents or ()
    first_segments = corpus.blocks[translations.blocks]
    pairs = [
        (documents[segment], corpus.names[system])
        for segment, system in zip(first_segments, translations.systems, strict=True)
    ]
    features = block_features(translations, state)
    if state.judge_ranges:
        features |= judge_features(translations, named_scores(corpus, live, measurable(corpus)), state.judge_ranges)
    return _Blocks(pairs, np.bincount(translations.of_candidate).astype(float), features)


def document_table(sampled: SampledInput, state: QeState, judge: JudgeOption = None) -> DocumentTable:
    """Compute the features of an input's pairs with a fitted state, asking the live judges of `judge`.

    A long document is scored in blocks: their counts add up, and their other features are averaged by lines.
    """
    with LiveJudges(judge, sampled.settings) as live:
        mapping = sampled.map_in_turn if live else sampled.map
        parts = [part for _, part in mapping(partial(_blocks_of, state, live))]
    live.log_calls()
    names = list(parts[0].features)
    if not names:
        raise InputError(f"this input can have none of the features in {', '.join(state.sets)}")
    numbers: dict[Pair, int] = {}
    rows = np.array([numbers.setdefault(pair, len(numbers)) for part in parts for pair in part.pairs])
    values = np.vstack([np.column_stack(list(part.features.values())) for part in parts])
    weights = np.concatenate([part.lines for part in parts])[:, None] * np.isfinite(values)
    totals = group_sums(weights, rows, len(numbers))
    means = ratio(group_sums(np.nan_to_num(values) * weights, rows, len(numbers)), totals)
    means[totals == 0] = np.nan
    counted = np.array([set_of(name) == DISCOURSE for name in names])
    columns = dict(zip(names, np.where(counted, group_sums(values, rows, len(numbers)), means).T, strict=True))
    _, systems = np.unique([system for _, system in numbers], return_inverse=True)
    columns |= system_leads(columns, systems, state.judge_ranges)
    return DocumentTable(list(numbers), list(columns), np.column_stack(list(columns.values())))
