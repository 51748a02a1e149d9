"""What a translation memory adds, in BLEU on the test halves, when it holds only the dev half's source and reference.

    python benchmarks/memory.py CORPORA TERMS
    python benchmarks/memory.py CORPORA --scale 1000000

TERMS is a folder of sets like those of CORPORA, from one team's documentation. Nothing is fitted to it.
`--scale` instead measures the time and the peak memory of runs with a TMX file of so many units.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table
from default_memory import dev_pairs, unrelated_sets, write_memory
from memory_scale import print_costs

from sysselect.features.memory.units import MEMORY_SYSTEM
from sysselect.features.settings import Settings
from sysselect.selection.choices import Selection
from sysselect.selection.model import Model, load_model
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy
from sysselect.tuning.references import Recipe, tune_model

# Two or three engines are drawn at random so many times.
DRAWS = 5


def combine(test_set: TestSet, systems: Sequence[str], model: Model, *memory: str) -> list[Selection]:
    return list(Run(test_set.dataset("test", systems), model, Settings(memory=memory), Strategy()))


def tune(test_set: TestSet, systems: Sequence[str], *memory: str) -> Model:
    return tune_model(test_set.dataset("dev", systems), Settings(memory=memory), Recipe(estimate=False)).model


def untuned_gains(test_set: TestSet, systems: Sequence[str], own: str, unrelated: str | None) -> list[float | str]:
    """Give the BLEU without a memory, and the gains from its own, from that one's exact matches, and from another."""
    plain = combine(test_set, systems, load_model())
    remembered = combine(test_set, systems, load_model(), own)
    exact = [new if new.system == MEMORY_SYSTEM else old for old, new in zip(plain, remembered, strict=True)]
    base = test_set.bleu(plain)
    other = test_set.bleu(combine(test_set, systems, load_model(), unrelated)) - base if unrelated else ""
    return [base, test_set.bleu(remembered) - base, test_set.bleu(exact) - base, other]


def tuned_gains(test_set: TestSet, systems: Sequence[str], own: str) -> list[float]:
    """Give the tuned BLEU without a memory, and the gains from one that comes after tuning, and before it."""
    model = tune(test_set, systems)
    base = test_set.bleu(combine(test_set, systems, model))
    models = (model, tune(test_set, systems, own))
    return [base, *(test_set.bleu(combine(test_set, systems, each, own)) - base for each in models)]


def memories(test_set: TestSet, corpora: Sequence[TestSet], folder: str) -> tuple[str, str | None]:
    """Write a set's own memory, and an unrelated one if the corpora have other sets in its target language."""
    others = unrelated_sets(test_set, corpora)
    unrelated = write_memory(dev_pairs(others), Path(folder, "unrelated.csv")) if others else None
    return write_memory(dev_pairs([test_set]), Path(folder, "own.csv")), unrelated


def terms_rows(terms: Sequence[TestSet], corpora: Sequence[TestSet], folder: str) -> Iterator[list[object]]:
    for test_set in terms:
        own, unrelated = memories(test_set, corpora, folder)
        for count in 2, 3, None:
            draws = [test_set.random_systems(count, seed) for seed in range(DRAWS)] if count else [test_set.systems]
            rows = [untuned_gains(test_set, each, own, unrelated) + tuned_gains(test_set, each, own) for each in draws]
            yield [f"{test_set.name}, {len(draws[0])} engines", *np.mean(rows, axis=0).tolist()]


def corpora_rows(sets: Sequence[TestSet], corpora: Sequence[TestSet], folder: str) -> Iterator[list[object]]:
    for test_set in sets:
        paths = memories(test_set, corpora, folder)
        _, few, _, few_unrelated = untuned_gains(test_set, test_set.random_systems(3, seed=0), *paths)
        yield [test_set.name, *untuned_gains(test_set, test_set.systems, *paths), few, few_unrelated]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("terms", type=Path, nargs="?")
    parser.add_argument("--scale", type=int, metavar="UNITS", help="measure the cost of a memory of this size")
    arguments = parser.parse_args()
    corpora = load_sets(arguments.corpora)
    if arguments.scale:
        print_costs(corpora, arguments.scale)
        return
    if arguments.terms is None:
        parser.error("give TERMS or --scale")
    untuned = ["Untuned", "+ memory", "of that, exact matches", "+ unrelated memory"]
    with TemporaryDirectory() as folder:
        header = ["Set", *untuned, "Tuned", "+ memory afterwards", "+ memory in tuning too"]
        print_table(header, terms_rows(load_sets(arguments.terms, arguments.sets), corpora, folder), mean=True)
        header = ["Set", *untuned, "3 engines + memory", "3 engines + unrelated memory"]
        print_table(header, corpora_rows(load_sets(arguments.corpora, arguments.sets), corpora, folder), mean=True)


if __name__ == "__main__":
    main()
