"""Tune on each dev half and combine the test half. Figures are BLEU gains over the system that is best on dev.

    python benchmarks/selection.py CORPORA [--sets NAME...] [--tables main few variants fuse sizes untuned]

The default model, which tuning starts from, is always fitted without the set's family.
"""

import time
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table
from default_model import without_each_family

from sysselect.features.settings import Settings
from sysselect.selection.model import Model
from sysselect.tuning.references import Recipe, tune_model
from sysselect.tuning.results import Tuning

TABLES = ("main", "few", "variants", "fuse", "sizes", "untuned")
SIZES = (100, 200, 400)


class Experiment:
    """One set, with a method for its row in each table. What several tables need is computed once."""

    def __init__(self, test_set: TestSet, default: Model) -> None:
        self.set = test_set
        self.default = default
        self.ranking = test_set.ranking()
        self.best = self.scores_of(self.ranking[0])

    def scores_of(self, system: str) -> np.ndarray:
        return self.set.scores(self.set.output("test", system))

    def gain(self, model: Model, **options: object) -> float:
        return self.set.bleu(self.set.combine(model, **options)) - self.best[0]

    def tuned(
        self, systems: Sequence[str] | None = None, lines: int | None = None, guards: bool = True, **recipe: object
    ) -> Model:
        dev = self.set.dataset("dev", systems, lines)
        return tune_model(dev, Settings(guards=guards), Recipe(estimate=False, **recipe), self.default).model

    def plain_mbr(self, systems: Sequence[str] | None = None) -> np.ndarray:
        return self.set.scores(self.set.combine(self.default, systems, guards=False, method="mbr-bleu"))

    @cached_property
    def tuning(self) -> Tuning:
        return tune_model(self.set.dataset("dev"), Settings(), Recipe(), self.default)

    @cached_property
    def tuned_gains(self) -> np.ndarray:
        return self.set.scores(self.set.combine(self.tuning.model)) - self.best

    @cached_property
    def untuned_gains(self) -> np.ndarray:
        return self.set.scores(self.set.combine(self.default)) - self.best

    @cached_property
    def mbr_gains(self) -> np.ndarray:
        return self.plain_mbr() - self.best

    def main(self) -> dict[str, object]:
        bleu, chrf = self.tuned_gains
        return {
            "Best": self.best[0],
            "BLEU gain": bleu,
            "chrF gain": chrf,
            "Expected": self.tuning.gain.value,
            "Over MBR BLEU": bleu - self.mbr_gains[0],
            "Over MBR chrF": bleu - self.gain(self.default, method="mbr-chrf", guards=False),
        }

    def few(self) -> dict[str, object]:
        """Give the gains with two or three systems, over the one of those that is best on dev."""
        drawn = sorted(self.set.random_systems(3, seed=1), key=self.ranking.index)
        trials = {
            "Best two": (self.tuned(self.ranking[:2]), self.ranking[:2], self.best),
            "Best three": (self.tuned(self.ranking[:3]), self.ranking[:3], self.best),
            "Random three": (self.tuned(drawn), drawn, self.scores_of(drawn[0])),
            "Best three, untuned": (self.default, self.ranking[:3], self.best),
        }
        row: dict[str, object] = {}
        for name, (model, systems, baseline) in trials.items():
            bleu, chrf = self.set.scores(self.set.combine(model, systems)) - baseline
            row |= {f"{name}: BLEU": bleu, f"{name}: chrF": chrf}
        return row

    def variants(self) -> dict[str, object]:
        usual = self.tuned_gains[0]
        others = [name for name in self.tuning.model.states if name != "prior"]
        documented = self.set.file("dev", "docs.txt")
        return {
            "Paper's features": self.gain(self.tuned(features=["paper"])),
            "Guards add": usual - self.gain(self.tuned(guards=False), guards=False),
            "Prior adds": usual - self.gain(self.tuned(features=others)) if documented else "",
        }

    def fuse(self) -> dict[str, object]:
        model = tune_model(self.set.dataset("dev"), Settings(), Recipe(fuse="spans"), self.default).model
        start = time.process_time()
        self.set.combine(model)
        middle = time.process_time()
        fused = self.set.combine(model, fuse="spans")
        end = time.process_time()
        bleu, chrf = self.set.scores(fused) - self.best
        return {
            "BLEU gain": bleu,
            "chrF gain": chrf,
            "Over plain": bleu - self.tuned_gains[0],
            "% changed": 100 * sum(bool(each.spans) for each in fused) / len(fused),
            "CPU time over plain": (end - middle) / (middle - start),
        }

    def sizes(self) -> dict[str, object]:
        """Give the gains from a few dev lines, and also that over the system which is best on 100 lines alone."""
        gains = {f"{lines} lines": self.gain(self.tuned(lines=lines)) for lines in SIZES}
        apparent = self.set.bleu(self.set.output("test", self.set.ranking(100)[0])) - self.best[0]
        return {"Untuned": self.untuned_gains[0], **gains, "100, over their best": gains["100 lines"] - apparent}

    def untuned(self) -> dict[str, object]:
        """Give the leads over plain MBR with BLEU, with all systems and with random subsets of three to five."""
        subsets = [self.set.random_systems(count, seed=1) for count in (3, 4, 5)]
        leads = [self.set.scores(self.set.combine(self.default, each)) - self.plain_mbr(each) for each in subsets]
        figures = [*(self.untuned_gains - self.mbr_gains), *np.mean(leads, axis=0)]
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
