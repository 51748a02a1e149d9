"""Document-level quality estimation on whole sets (dev and test together).

    python benchmarks/qe.py CORPORA

prints Table 2 of Scarton and Specia (2014) for wmt13-en-es, and the correlations of their 2015 analysis.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.settings import Settings
from sysselect.formats import Judgements, read_segment_scores
from sysselect.qe.correlation import correlate
from sysselect.qe.features import SETS
from sysselect.qe.labels import Labels, human_labels, metric_labels
from sysselect.qe.regression import MENU, Menu, fit_regressor
from sysselect.qe.table import DocumentTable, document_table, fit_state
from sysselect.tables import Cell, Table

PSEUDO_REFERENCE = "uedin-wmt13"
SEEDS = range(5)
TRAINING_SHARE = 0.6
SIGNIFICANCE = 0.05
# Each row's feature sets, and the paper's MAE for BLEU and TER.
ROWS = {
    "Mean": (None, 0.061, 0.066),
    "BL": ([["baseline"]], 0.056, 0.059),
    "BL+LC": ([["baseline", "lc"]], 0.058, 0.066),
    "BL+LSA": ([["baseline", "lsa"]], 0.052, 0.057),
    "BL+LC+LSA": ([["baseline", "lc", "lsa"]], 0.053, 0.054),
    "BL+Pseudo": ([["baseline", "pseudo"]], 0.043, 0.034),
    "BL+LC+LSA+Pseudo": ([["baseline", "lc", "lsa", "pseudo"]], 0.045, 0.034),
    "Chosen by cross-validation": (MENU, "", ""),
}


def whole(test_set: TestSet, settings: Settings) -> ReferencedSet:
    """Join a set's dev half and its test half."""
    dev = test_set.dataset("dev")
    test = test_set.dataset("test")
    return ReferencedSet.of(replace(dev, segments=lambda: chain(dev.segments(), test.segments())), settings)


def whole_judgements(test_set: TestSet) -> Judgements:
    """Join people's scores of the two halves, with the lines numbered as in `whole`."""
    dev_lines = len(test_set.output("dev", test_set.systems[0]))
    scores = dict(read_segment_scores(test_set.file("dev", "human.tsv")))
    for (line, system), score in read_segment_scores(test_set.file("test", "human.tsv")).items():
        scores[dev_lines + line, system] = score
    return Judgements(scores, [])


def mean_error(table: DocumentTable, labels: Labels, menu: Menu | None, by_document: bool) -> float:
    """Give the MAE over random splits, on the paper's scale of 0 to 1. With no `menu`, the mean is predicted."""
    table, truth = table.labelled(labels)
    errors = []
    for seed in SEEDS:
        units = table.documents if by_document else np.arange(len(truth))
        units = np.random.default_rng(seed).permutation(units.max() + 1)[units]
        seen = units < TRAINING_SHARE * (units.max() + 1)
        predicted = fit_regressor(table, truth, seen, units, menu).predict(table, ~seen) if menu else truth[seen].mean()
        errors.append(np.abs(predicted - truth[~seen]).mean() / 100)
    return float(np.mean(errors))


def without_pseudo_reference(labels: Labels) -> Labels:
    values = {pair: value for pair, value in labels.values.items() if pair[1] != PSEUDO_REFERENCE}
    return replace(labels, values=values)


def table_2(test_set: TestSet) -> None:
    dev = whole(test_set, Settings(source_parser="pcfg"))
    table = document_table(dev.sampled, fit_state(dev.sampled, SETS, [PSEUDO_REFERENCE]))
    labels = [without_pseudo_reference(metric_labels(dev, metric)) for metric in ("bleu", "ter")]

    def rows() -> Iterator[list[object]]:
        for name, (menu, *published) in ROWS.items():
            row: list[object] = [name]
            for each, paper in zip(labels, published, strict=True):
                by_document = mean_error(table, each, menu, by_document=True)
                by_pair = mean_error(table, each, menu, by_document=False)
                row += [by_document, by_pair, paper]
            yield row

    print(f"MAE over {len(labels[0].values)} pairs\n")
    header = [f"{each.name}: {split}" for each in labels for split in ("by document", "by pair", "paper")]
    print_table(["Features", *header], rows(), digits=3)


def starred(coefficient: float | None, p_value: float) -> str:
    """Write a correlation, with a star if it is significant."""
    if coefficient is None or np.isnan(coefficient):
        return "-"
    return f"{coefficient:.2f}*" if p_value < SIGNIFICANCE else f"{coefficient:.2f}"


def print_correlations(table: Table) -> None:
    cells: dict[Cell, dict[Cell, str]] = {}
    for feature, label, pearson, pearson_p, spearman, spearman_p in table.rows:
        cells.setdefault(feature, {})[label] = f"{starred(pearson, pearson_p)} / {starred(spearman, spearman_p)}"
    print(f"{table.title}: Pearson / Spearman, * where p < {SIGNIFICANCE}. {table.note}\n")
    print_table(["Feature", *next(iter(cells.values()))], ([feature, *row.values()] for feature, row in cells.items()))


def main() -> None:
    sets = {each.name: each for each in load_sets(command_line(__doc__).parse_args().corpora)}
    table_2(sets["wmt13-en-es"])

    czech = whole(sets["wmt24-en-cs"], Settings(source_parser="pcfg"))
    labels = human_labels(czech.sampled, whole_judgements(sets["wmt24-en-cs"]))
    print_correlations(correlate(czech.sampled, labels).correlations)

    english = whole(sets["wmt22-ru-en"], Settings(parser="pcfg"))
    found = correlate(english.sampled, metric_labels(english, "ter"))
    print_correlations(found.correlations)
    print_table(found.discourse.header, found.discourse.rows)


if __name__ == "__main__":
    main()
