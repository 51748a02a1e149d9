"""Tune on each dev half and combine the test half. Figures are BLEU gains over the system that is best on dev.

    python benchmarks/selection.py CORPORA [--sets NAME...] [--tables main variants fuse sizes untuned]

The default model, which tuning starts from, is always fitted without the set's family.
"""

import time
from collections.abc import Sequence

from corpora import TestSet, command_line, load_sets, print_table
from default_model import without_each_family

from sysselect.features.groups import GROUPS
from sysselect.features.settings import Settings
from sysselect.selection.model import Model
from sysselect.tuning.references import Recipe, tune_model

TABLES = ("main", "variants", "fuse", "sizes", "untuned")
SIZES = (25, 50, 100, 200, 400)


class Experiment:
    """One set, with a method for its row in each table."""

    def __init__(self, test_set: TestSet, default: Model) -> None:
        self.set = test_set
        self.default = default
        self.ranking = test_set.ranking()
        self.best = test_set.scores(test_set.output("test", self.ranking[0]))

    def gain(self, model: Model, systems: Sequence[str] | None = None, **options: object) -> float:
        return self.set.bleu(self.set.combine(model, systems, **options)) - self.best[0]

    def tuned(
        self, systems: Sequence[str] | None = None, lines: int | None = None, guards: bool = True, **recipe: object
    ) -> float:
        dev = self.set.dataset("dev", systems, lines)
        tuning = tune_model(dev, Settings(guards=guards), Recipe(estimate=False, **recipe), self.default)
        return self.gain(tuning.model, systems, guards=guards)

    def main(self) -> dict[str, object]:
        result = tune_model(self.set.dataset("dev"), Settings(), Recipe(), self.default)
        bleu, chrf = self.set.scores(self.set.combine(result.model)) - self.best
        return {
            "Best": self.best[0],
            "BLEU gain": bleu,
            "chrF gain": chrf,
            "Expected": result.gain.value,
            "Over MBR BLEU": bleu - self.gain(self.default, method="mbr-bleu", guards=False),
            "Over MBR chrF": bleu - self.gain(self.default, method="mbr-chrf", guards=False),
        }

    def variants(self) -> dict[str, object]:
        usual = self.tuned()
        documented = self.set.file("dev", "docs.txt")
        others = [name for name in GROUPS if name not in ("prior", "parse", "scores", "embeddings")]
        return {
            "Five best systems": self.tuned(self.ranking[:5]),
            "Paper's features": self.tuned(features=["paper"]),
            "Guards add": usual - self.tuned(guards=False),
            "Prior adds": usual - self.tuned(features=others) if documented else "",
        }

    def fuse(self) -> dict[str, object]:
        model = tune_model(self.set.dataset("dev"), Settings(), Recipe(fuse="spans"), self.default).model
        start = time.process_time()
        plain = self.set.combine(model)
        middle = time.process_time()
        fused = self.set.combine(model, fuse="spans")
        end = time.process_time()
        bleu, chrf = self.set.scores(fused) - self.best
        return {
            "BLEU gain": bleu,
            "chrF gain": chrf,
            "Over plain": bleu + self.best[0] - self.set.bleu(plain),
            "% changed": 100 * sum(bool(each.spans) for each in fused) / len(fused),
            "CPU time over plain": (end - middle) / (middle - start),
        }

    def sizes(self) -> dict[str, object]:
        """The baseline is also given as the system that is best on those lines alone."""
        gains = {f"{lines} lines": self.tuned(lines=lines) for lines in SIZES}
        apparent = self.set.bleu(self.set.output("test", self.set.ranking(100)[0])) - self.best[0]
        return {"Untuned": self.gain(self.default), **gains, "100, over their best": gains["100 lines"] - apparent}

    def untuned(self) -> dict[str, object]:
        """Over plain MBR with BLEU, with all systems and with random subsets of three, four and five."""

        def lead(systems: Sequence[str] | None) -> object:
            plain = self.set.combine(self.default, systems, guards=False, method="mbr-bleu")
            return self.set.scores(self.set.combine(self.default, systems)) - self.set.scores(plain)

        subsets = [self.set.random_systems(count, seed) for count in (3, 4, 5) for seed in (1, 2)]
        figures = [*lead(None), *sum(map(lead, subsets)) / len(subsets)]
        return dict(zip(("BLEU, all", "chrF, all", "BLEU, 3 to 5", "chrF, 3 to 5"), figures, strict=True))


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    options = parser.parse_args()
    default_for = without_each_family(options.corpora)
    experiments = [Experiment(each, default_for(each)) for each in load_sets(options.corpora, options.sets)]
    for table in options.tables:
        rows = [getattr(experiment, table)() for experiment in experiments]
        print(f"{table}\n")
        print_table(
            ["Set", *rows[0]],
            ([experiment.set.name, *row.values()] for experiment, row in zip(experiments, rows, strict=True)),
            mean=True,
        )


if __name__ == "__main__":
    main()
