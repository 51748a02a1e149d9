"""Tune on each dev half and combine the test half. Figures are BLEU gains over the system that is best on dev.

    python benchmarks/selection.py CORPORA [--sets NAME...] [--tables main variants fuse sizes untuned]

The default model, which tuning starts from, is always fitted without the set's family.
"""

from collections.abc import Sequence

from corpora import TestSet, command_line, load_sets, print_table, timed
from default_model import without_each_family
from fastchrf import pairwise_chrf

from sysselect.features.groups import GROUPS
from sysselect.features.settings import Settings
from sysselect.selection.model import Model
from sysselect.tuning.references import Recipe, tune_model

SIZES = (25, 50, 100, 200, 400, None)


class Trial:
    def __init__(self, test_set: TestSet, default: Model) -> None:
        self.set, self.default, self.ranking = test_set, default, test_set.ranking()
        self.best = test_set.scores(test_set.output("test", self.ranking[0]))

    def gain(self, model: Model, systems: Sequence[str] | None = None, **options: object) -> float:
        return self.set.bleu(self.set.combine(model, systems, **options)) - self.best[0]

    def tuned(
        self, systems: Sequence[str] | None = None, lines: int | None = None, guards: bool = True, **recipe: object
    ) -> float:
        dev, recipe = self.set.dataset("dev", systems, lines), Recipe(estimate=False, **recipe)
        return self.gain(tune_model(dev, Settings(guards=guards), recipe, self.default).model, systems, guards=guards)

    def main(self) -> dict[str, object]:
        tuning, result = timed(tune_model, self.set.dataset("dev"), Settings(), Recipe(), self.default)
        combining, chosen = timed(self.set.combine, result.model)
        bleu, chrf = self.set.scores(chosen) - self.best
        segments = [list(each.segment.texts) for each in chosen]
        return {
            "Best": self.best[0],
            "BLEU gain": bleu,
            "chrF gain": chrf,
            "Expected": result.gain.value,
            "Over MBR BLEU": bleu - self.gain(self.default, method="mbr-bleu", guards=False),
            "Over MBR chrF": bleu - self.gain(self.default, method="mbr-chrf", guards=False),
            "tune, s": tuning,
            "combine, s": combining,
            "fastchrf, s": timed(pairwise_chrf, segments, segments)[0],
        }

    def variants(self) -> dict[str, object]:
        usual, documented = self.tuned(), self.set.file("dev", "docs.txt")
        others = [name for name in GROUPS if name not in ("prior", "parse", "scores", "embeddings")]
        return {
            "Five best systems": self.tuned(self.ranking[:5]),
            "Paper's features": self.tuned(features=["paper"]),
            "Guards add": usual - self.tuned(guards=False),
            "Prior adds": usual - self.tuned(features=others) if documented else "",
        }

    def fuse(self) -> dict[str, object]:
        model = tune_model(self.set.dataset("dev"), Settings(), Recipe(fuse="spans"), self.default).model
        plain_time, plain = timed(self.set.combine, model)
        fused_time, fused = timed(lambda: self.set.combine(model, fuse="spans"))
        bleu, chrf = self.set.scores(fused) - self.best
        return {
            "BLEU gain": bleu,
            "chrF gain": chrf,
            "Over plain": bleu + self.best[0] - self.set.bleu(plain),
            "% changed": 100 * sum(bool(each.spans) for each in fused) / len(fused),
            "Time over plain": fused_time / plain_time,
        }

    def sizes(self) -> dict[str, object]:
        """The baseline is also given as the system that is best on those lines alone."""
        gains = {f"{lines or 'All'} lines": self.tuned(lines=lines) for lines in SIZES}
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
    parser, tables = command_line(__doc__), ["main", "variants", "fuse", "sizes", "untuned"]
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    options = parser.parse_args()
    default_for = without_each_family(options.corpora)
    trials = [Trial(each, default_for(each)) for each in load_sets(options.corpora, options.sets)]
    for table in options.tables:
        rows = [getattr(trial, table)() for trial in trials]
        print(f"{table}\n")
        print_table(
            ["Set", *rows[0]],
            ([trial.set.name, *row.values()] for trial, row in zip(trials, rows, strict=True)),
            mean=True,
        )


if __name__ == "__main__":
    main()
