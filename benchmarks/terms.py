"""How often the output has each line's term, and its BLEU, without and with the set's terms as the glossary.

    python benchmarks/terms.py TERMS [--sets NAME...] [--draws N]

Each half has a `terms.tsv` with the columns line, source and target. The glossary is that whole table, whose column
`line` only this script reads. A term counts if the output has it as a substring, in any case. Models are tuned on the
dev half, without a glossary. The rows for two and three engines are means over random draws.
"""

import csv
from collections.abc import Iterator, Sequence

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table

from sysselect.features.settings import Settings
from sysselect.formats.glossary import read_glossary
from sysselect.selection.model import Model, load_model
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy
from sysselect.tuning.references import Recipe, tune_model

HEADER = ("Set", "Engines", "Model", "Some engine", "Terms", "With glossary", "BLEU", "With glossary", "Flagged")


def share_with_terms(test_set: TestSet, outputs: Sequence[Sequence[str]]) -> float:
    """Give the percentage of the test half's terms that any of the outputs has on the term's line."""
    with (test_set.folder / "test" / "terms.tsv").open(encoding="utf-8", newline="") as file:
        terms = [(int(row["line"]) - 1, row["target"].casefold()) for row in csv.DictReader(file, delimiter="\t")]
    return 100 * float(np.mean([any(term in output[line].casefold() for output in outputs) for line, term in terms]))


def measure(test_set: TestSet, systems: Sequence[str], model: Model) -> list[float]:
    """Give the figures of one row of the table, for one choice of engines."""
    glossary = read_glossary(test_set.folder / "test" / "terms.tsv")
    plain = test_set.combine(model, systems)
    guided = list(Run(test_set.dataset("test", systems), model, Settings(glossary=glossary), Strategy()))
    return [
        share_with_terms(test_set, [test_set.output("test", system) for system in systems]),
        *(share_with_terms(test_set, [[each.text for each in selections]]) for selections in (plain, guided)),
        test_set.bleu(plain),
        test_set.bleu(guided),
        100 * float(np.mean([bool(each.breaches) for each in guided])),
    ]


def rows(test_set: TestSet, draws: int) -> Iterator[list[object]]:
    """Give the rows of a set: two, three and all engines, each untuned and tuned."""
    default = load_model()
    for count in (2, 3, len(test_set.systems)):
        seeds = range(draws if count < len(test_set.systems) else 1)
        untuned = []
        tuned = []
        for systems in (test_set.random_systems(count, seed) for seed in seeds):
            model = tune_model(test_set.dataset("dev", systems), Settings(), Recipe(estimate=False), default).model
            untuned.append(measure(test_set, systems, default))
            tuned.append(measure(test_set, systems, model))
        yield [test_set.name, count, "untuned", *np.mean(untuned, axis=0)]
        yield [test_set.name, count, "tuned", *np.mean(tuned, axis=0)]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--draws", type=int, default=5, help="how many random sets of two and of three engines")
    options = parser.parse_args()
    sets = load_sets(options.corpora, options.sets)
    print_table(HEADER, (row for test_set in sets for row in rows(test_set, options.draws)), digits=1)


if __name__ == "__main__":
    main()
