"""How each document feature correlates with quality (Scarton and Specia 2015)."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.corpus import Corpus
from sysselect.features.discourse import NAMES, discourse_counts
from sysselect.features.text.sentences import split_sentences
from sysselect.features.text.tokens import Tokens
from sysselect.pipeline.narrowing import narrowed
from sysselect.pipeline.sampling import SampledInput
from sysselect.qe.features import DISCOURSE, DISCOURSE_LANGUAGE, SETS
from sysselect.qe.labels import Labels
from sysselect.qe.table import DocumentTable, document_table, fit_state
from sysselect.tables import Cell, Table

BINS = (10, 20, 40, 80)
"""The paper's numbers of pairs, half of them the best and half the worst."""
MIN_PAIRS = 3
HEADER = ("feature", "bin", "Pearson", "Pearson p", "Spearman", "Spearman p")
TARGET_DISCOURSE = tuple(f"{DISCOURSE}.target-{name}" for name in NAMES)


@dataclass(frozen=True)
class QeCorrelation:
    """The correlation of each feature with quality."""

    features: DocumentTable
    correlations: Table
    discourse: Table | None
    """Each system's discourse counts beside the reference's, for English with references."""

    def tables(self) -> list[Table]:
        """Present the correlations, and any discourse counts."""
        return [self.correlations, self.discourse] if self.discourse else [self.correlations]


def _coefficients(values: FloatArray, labels: FloatArray) -> list[Cell]:
    """Give Pearson's and Spearman's coefficients, each with its p-value."""
    from scipy.stats import DegenerateDataWarning, pearsonr, spearmanr

    known = np.isfinite(values)
    if known.sum() < MIN_PAIRS:
        return [None, None, None, None]
    with warnings.catch_warnings(action="ignore", category=DegenerateDataWarning):
        return [float(figure) for test in (pearsonr, spearmanr) for figure in test(values[known], labels[known])]


def _correlations(table: DocumentTable, labels: Labels) -> Table:
    table, truth = table.labelled(labels)
    order = np.argsort(truth, kind="stable")
    bins = {"all": order}
    bins |= {str(size): np.concatenate([order[: size // 2], order[-size // 2 :]]) for size in BINS if size < len(order)}
    rows = [
        [name, label, *_coefficients(values[members], truth[members])]
        for name, values in zip(table.names, table.values.T, strict=True)
        for label, members in bins.items()
    ]
    note = f"{len(order):,} (document, system) pairs."
    return Table(f"Correlation with {labels.name}", HEADER, rows, digits=3, note=note)


def _discourse_beside_references(corpus: Corpus, table: DocumentTable) -> Table:
    """Set each system's discourse counts beside those of the first reference or the post-edits (section 4.2)."""
    counts: Counter[str] = Counter()
    for first, last in pairwise(corpus.blocks):
        texts = [references[0] for references in corpus.references[first:last]]
        counts.update(discourse_counts([each for text in texts for each in split_sentences(text, DISCOURSE_LANGUAGE)]))
    values = table.values[:, [table.names.index(name) for name in TARGET_DISCOURSE]]
    rows: list[list[Cell]] = [["(reference)", *(counts[name] for name in NAMES)]]
    rows += [[name, *map(int, values[table.systems == name].sum(axis=0))] for name in corpus.names]
    return Table("Discourse counts", ["output", *NAMES], rows)


def correlate(
    sampled: SampledInput, labels: Labels, sets: Sequence[str] | None = None, corpus: Sequence[Tokens] = ()
) -> QeCorrelation:
    """Correlate the features of the named `sets`, or of all, with a whole input's labels, overall and in each bin.

    `corpus` is as for `fit_state`.
    """
    narrow = narrowed(sampled)
    table = document_table(narrow, fit_state(narrow, sets or SETS, labels.ranking(), corpus))
    discourse = None
    if all(sampled.corpus.references) and TARGET_DISCOURSE[0] in table.names:
        discourse = _discourse_beside_references(sampled.corpus, table)
    return QeCorrelation(table, _correlations(table, labels), discourse)
