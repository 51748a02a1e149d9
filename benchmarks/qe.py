"""Document-level quality estimation on whole sets (dev and test together).

    python benchmarks/qe.py CORPORA

prints Table 2 of Scarton and Specia (2014) for wmt13-en-es, and the correlations of their 2015 analysis.
"""

from dataclasses import replace
from itertools import chain

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.settings import Settings
from sysselect.formats import Judgements, read_segment_scores
from sysselect.qe.correlation import QeCorrelation, correlate
from sysselect.qe.features import SETS
from sysselect.qe.labels import Labels, human_labels, metric_labels
from sysselect.qe.regression import MENU, fit_regressor
from sysselect.qe.table import DocumentTable, document_table, fit_state

PSEUDO_REFERENCE = "uedin-wmt13"
SEEDS = range(5)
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
    dev, test = test_set.dataset("dev"), test_set.dataset("test")
    return ReferencedSet.of(replace(dev, segments=lambda: chain(dev.segments(), test.segments())), settings)


def mean_error(table: DocumentTable, labels: Labels, menu: object, by_document: bool) -> float:
    """Over random 60/40 splits, on the paper's scale of 0 to 1."""
    table, truth = table.labelled(labels)
    errors = []
    for seed in SEEDS:
        units = table.documents if by_document else np.arange(len(truth))
        units = np.random.default_rng(seed).permutation(units.max() + 1)[units]
        seen = units < 0.6 * (units.max() + 1)
        predicted = fit_regressor(table, truth, seen, units, menu).predict(table, ~seen) if menu else truth[seen].mean()
        errors.append(np.abs(predicted - truth[~seen]).mean() / 100)
    return float(np.mean(errors))


def table_2(test_set: TestSet) -> None:
    dev = whole(test_set, Settings(source_parser="pcfg"))
    table = document_table(dev.sampled, fit_state(dev.sampled, SETS, [PSEUDO_REFERENCE]))
    every = [metric_labels(dev, metric) for metric in ("bleu", "ter")]
    labels = [
        replace(each, values={p: v for p, v in each.values.items() if p[1] != PSEUDO_REFERENCE}) for each in every
    ]
    print(f"MAE over {len(labels[0].values)} pairs\n")
    header = [f"{each.name}: {split}" for each in labels for split in ("by document", "by pair", "paper")]
    rows = (
        [
            name,
            *(
                cell
                for each, paper in zip(labels, papers, strict=True)
                for cell in (mean_error(table, each, menu, True), mean_error(table, each, menu, False), paper)
            ),
        ]
        for name, (menu, *papers) in ROWS.items()
    )
    print_table(["Features", *header], rows, digits=3)


def print_correlations(dev: ReferencedSet, labels: Labels) -> QeCorrelation:
    found = correlate(dev.sampled, labels)
    result = found.correlations
    cells = {}
    for feature, label, pearson, pearson_p, spearman, spearman_p in result.rows:
        shown = [
            f"{r:.2f}{'*' * (p < 0.05)}" if r is not None and r == r else "-"
            for r, p in ((pearson, pearson_p), (spearman, spearman_p))
        ]
        cells.setdefault(feature, {})[label] = " / ".join(shown)
    print(f"{result.title}: Pearson / Spearman, * where p < 0.05. {result.note}\n")
    print_table(["Feature", *next(iter(cells.values()))], ([feature, *row.values()] for feature, row in cells.items()))
    return found


def main() -> None:
    sets = {each.name: each for each in load_sets(command_line(__doc__).parse_args().corpora)}
    table_2(sets["wmt13-en-es"])

    dev, first = (
        whole(czech := sets["wmt24-en-cs"], Settings(source_parser="pcfg")),
        len(czech.output("dev", czech.systems[0])),
    )
    halves = (read_segment_scores(czech.file(half, "human.tsv")) for half in ("dev", "test"))
    scores = {
        (line + shift, system): score
        for shift, half in zip((0, first), halves, strict=True)
        for (line, system), score in half.items()
    }
    print_correlations(dev, human_labels(dev.sampled, Judgements(scores, [])))

    dev = whole(sets["wmt22-ru-en"], Settings(parser="pcfg"))
    counts = print_correlations(dev, metric_labels(dev, "ter")).discourse
    print_table(counts.header, counts.rows)


if __name__ == "__main__":
    main()
