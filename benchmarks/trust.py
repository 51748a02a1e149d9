"""How often the guards fire on human references, and whether low confidence finds the worse translations.

    python benchmarks/trust.py CORPORA [--sets NAME...]

On the test halves, untuned. For the guards, the reference joins the systems as one more.
"""

from dataclasses import replace

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table
from sacrebleu.metrics import CHRF
from scipy.stats import spearmanr

from sysselect.features.settings import Settings
from sysselect.formats import open_dataset, read_segment_scores
from sysselect.model.parameters import default_parameters
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy


def flagged_references(test_set: TestSet) -> float:
    inputs = test_set.inputs("test")
    dataset = open_dataset(replace(inputs, systems=[*inputs.systems, f"human={inputs.references[0]}"]))
    return 100 * np.mean(
        ["human" in each.explanation()["faults"] for each in Run(dataset, default_parameters(), Settings(), Strategy())]
    )


def by_confidence(confidences: list[float], qualities: list[float]) -> list[float]:
    """Spearman's correlation, and the mean quality of the least certain tenth and of the rest."""
    ordered = np.array(qualities)[np.argsort(confidences, kind="stable")]
    tenth, rest = np.split(ordered, [len(ordered) // 10])
    return [spearmanr(confidences, qualities)[0], tenth.mean(), rest.mean()]


def against_chrf(test_set: TestSet) -> list[float]:
    selections = test_set.combine(default_parameters())
    scores = [CHRF().sentence_score(each.text, each.segment.references).score for each in selections]
    return by_confidence([each.confidence for each in selections], scores)


def against_people(test_set: TestSet) -> list[float]:
    scores = read_segment_scores(test_set.file("test", "human.tsv"))
    systems = sorted({system for _, system in scores} & set(test_set.systems))
    judged = [each for each in test_set.combine(default_parameters(), systems) if (each.line, each.system) in scores]
    return by_confidence([each.confidence for each in judged], [scores[each.line, each.system] for each in judged])


def main() -> None:
    options = command_line(__doc__).parse_args()
    sets, columns = load_sets(options.corpora, options.sets), ["Spearman", "Least certain tenth", "The rest"]
    rows = ([each.name, flagged_references(each), *against_chrf(each)] for each in sets)
    print_table(["Set", "% of references flagged", *(f"chrF: {name}" for name in columns)], rows, mean=True)
    rows = ([each.name, *against_people(each)] for each in sets if each.file("test", "human.tsv"))
    print_table(["Set", *(f"Human score: {name}" for name in columns)], rows)


if __name__ == "__main__":
    main()
