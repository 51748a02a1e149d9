"""How each document feature correlates with quality (Scarton and Specia 2015)."""

import warnings
from collections import Counter

import numpy as np

from sysselect.features.arrays import FloatArray, row_of
from sysselect.features.discourse import NAMES, discourse_counts
from sysselect.features.text.sentences import split_sentences
from sysselect.qe.table import DocumentTable, Labels
from sysselect.selection.preparation import SampledInput
from sysselect.tables import Cell, Table

BINS = (10, 20, 40, 80)


def _correlate(values: FloatArray, labels: FloatArray) -> list[Cell]:
    from scipy.stats import DegenerateDataWarning, pearsonr, spearmanr

    known = np.isfinite(values)
    if known.sum() < 3:
        return [None] * 4
    with warnings.catch_warnings(action="ignore", category=DegenerateDataWarning):
        return [float(figure) for test in (pearsonr, spearmanr) for figure in test(values[known], labels[known])]


def correlations(table: DocumentTable, labels: Labels) -> Table:
    """Over all pairs, and over bins that hold the best and the worst of them in equal numbers."""
    table, truth = table.labelled(labels)
    order = np.argsort(truth, kind="stable")
    bins = {"all": order} | {
        str(n): np.concatenate([order[: n // 2], order[-n // 2 :]]) for n in BINS if n < len(order)
    }
    rows = [
        [name, label, *_correlate(values[members], truth[members])]
        for name, values in zip(table.names, table.values.T, strict=True)
        for label, members in bins.items()
    ]
    header = ["feature", "bin", "Pearson", "Pearson p", "Spearman", "Spearman p"]
    return Table(f"Correlation with {labels.name}", header, rows, 3, f"{len(order):,} (document, system) pairs.")


def discourse_beside_references(sampled: SampledInput, table: DocumentTable) -> Table:
    """Each system's discourse counts beside those of the first reference or the post-edits (section 4.2)."""
    corpus = sampled.analysis.corpus
    counts: Counter[str] = Counter()
    blocks = row_of(corpus.blocks)
    for block in np.split(np.arange(len(corpus)), np.flatnonzero(np.diff(blocks)) + 1):
        counts.update(
            discourse_counts([each for line in block for each in split_sentences(corpus.references[line][0], "en")])
        )
    columns, systems = [table.names.index(f"discourse.target-{name}") for name in NAMES], table.numbers(1)
    rows: list[list[Cell]] = [["(reference)", *(counts[name] for name in NAMES)]]
    rows += [
        [name, *map(int, table.values[systems == at][:, columns].sum(axis=0))] for at, name in enumerate(corpus.names)
    ]
    return Table("Discourse counts", ["output", *NAMES], rows)
