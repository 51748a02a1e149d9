"""Fit the weights of a choice's risk on the dev halves, and measure the review queue on the test halves.

    python benchmarks/risk.py JUDGED [--half dev] [--sets NAME...]

The measure is the share of the untuned choices' error points that the first fifth of the queue holds. The column
`Risk` has the weights that the product ships, and `Left out` has weights fitted on the other sets' dev halves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table
from judges import JUDGES, SUBSETS, Half
from scipy.optimize import minimize
from scipy.special import log_softmax

import sysselect
from sysselect.selection.choices import Selection
from sysselect.selection.risk import risk_of

QUEUE_SHARE = 0.2
ENGINES = ("all", 4, 3, 2)
ENGINES_WITH_JUDGE = ("all", 3)
HEADER = ["Confidence", "Length", "Risk", "Left out", "Best possible", "In doubt %"]


@dataclass(frozen=True)
class Trial:
    """The choices for one half with some engines, and the error points that people gave them."""

    set: str
    engines: int | str
    selections: Sequence[Selection]
    errors: np.ndarray

    @property
    def terms(self) -> np.ndarray:
        return np.array([selection.signals.terms() for selection in self.selections])

    def share(self, risks: Sequence[float] | np.ndarray) -> float:
        """Give the percentage of the error points at the start of a queue that is sorted by the risks."""
        first = np.argsort(-np.asarray(risks), kind="stable")[: round(QUEUE_SHARE * len(risks))]
        return float(100 * self.errors[first].sum() / self.errors.sum())

    def measures(self, weights: np.ndarray) -> list[float]:
        """Give the columns of the header, with the weights that were fitted without this set."""
        refitted = [
            risk_of(expected, bool(each.flags), bool(each.doubts))
            for each, expected in zip(self.selections, np.exp(self.terms @ weights), strict=True)
        ]
        return [
            self.share([-each.confidence for each in self.selections]),
            self.share([each.signals.letters for each in self.selections]),
            self.share([each.risk for each in self.selections]),
            self.share(refitted),
            self.share(self.errors),
            100 * float(np.mean([bool(each.doubts) for each in self.selections])),
        ]


def trials(sets: Sequence[TestSet], name: str, judged: bool) -> Iterator[Trial]:
    """Combine the half of each set with each number of engines. Each subset of them has another of the judges."""
    for each in sets:
        for engines in ENGINES_WITH_JUDGE if judged else ENGINES:
            subsets = 1 if engines == "all" else SUBSETS
            for seed in range(len(JUDGES) if judged else subsets):
                systems = each.systems if engines == "all" else each.random_systems(engines, seed)
                half = Half(each, name, tuple(sorted(systems)))
                judge = half.replay(JUDGES[seed]) if judged else None
                selections = sysselect.combine(**half.inputs, judge=judge).selections
                picks = [half.systems.index(selection.system) for selection in selections]
                yield Trial(each.name, engines, selections, half.error_points()[np.arange(len(picks)), picks])


def fit(dev: Sequence[Trial]) -> np.ndarray:
    """Fit a Poisson regression of the error points, in which each trial has its own level and counts the same."""
    tables = [(trial.terms, trial.errors / trial.errors.sum()) for trial in dev]

    def loss(weights: np.ndarray) -> float:
        return -sum(shares @ log_softmax(terms @ weights) for terms, shares in tables)

    return minimize(loss, np.zeros(tables[0][0].shape[1])).x


def report(sets: Sequence[TestSet], half: str, judged: bool) -> None:
    dev = list(trials(sets, "dev", judged))
    print(f"{'With' if judged else 'Without'} a judge, the weights are {fit(dev).round(2).tolist()}.\n")
    left_out = {each.name: fit([trial for trial in dev if trial.set != each.name]) for each in sets}
    results: dict[int | str, dict[str, list[list[float]]]] = {}
    for trial in dev if half == "dev" else trials(sets, half, judged):
        results.setdefault(trial.engines, {}).setdefault(trial.set, []).append(trial.measures(left_out[trial.set]))
    for engines, by_set in results.items():
        rows = ([name, *np.mean(own, axis=0)] for name, own in by_set.items())
        print_table([f"{half}, {engines} engines", *HEADER], rows, mean=True, digits=1)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--half", choices=["dev", "test"], default="test", help="the half to measure")
    options = parser.parse_args()
    sets = load_sets(options.corpora, options.sets)
    if len(sets) < 2:
        parser.error("leaving one set out takes two sets or more")
    report(sets, options.half, judged=False)
    with_scores = [each for each in sets if each.file("dev", "scores")]
    if len(with_scores) > 1:
        report(with_scores, options.half, judged=True)


if __name__ == "__main__":
    main()
