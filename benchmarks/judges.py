"""Choose with a judge, with references or with neither, and measure by what people thought of the choices.

    python benchmarks/judges.py SHARED [--rows NAME...] [--half dev] [--engines 3|all]

SHARED has the folders judged/ and wmt25/. The judges' published scores are replayed through a Python function, which
stands in for a live judge. docs/judges.md explains the measures. Rows that tune do so on the dev halves.
"""

import argparse
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from corpora import TestSet, load_sets, print_table

import sysselect
from sysselect.features.mending import mend_segment
from sysselect.formats import Judgements, read_lines, read_segment_scores
from sysselect.judges import open_judge

JUDGES = ("cometkiwi", "cometkiwi-xxl", "metricx-qe", "xcomet-qe", "gemba")
WMT25_JUDGE = "cometkiwi-xl"
FEW_ENGINES = 3
SUBSETS = 3
BEST_ESA = 100
QE_SET = "mqm23-zh-en"


@dataclass(frozen=True)
class Half:
    """One half of a set, with some of its systems."""

    set: TestSet
    name: str
    systems: tuple[str, ...]

    @property
    def dev(self) -> "Half":
        return Half(self.set, "dev", self.systems)

    @cached_property
    def sources(self) -> list[str]:
        return list(read_lines(self.set.folder / self.name / "source.txt"))

    @cached_property
    def texts(self) -> np.ndarray:
        """The candidates [line, system]."""
        return np.array([self.set.output(self.name, system) for system in self.systems], object).T

    @property
    def inputs(self) -> dict[str, Any]:
        return {
            "systems": {system: self.set.file(self.name, f"systems/{system}.txt") for system in self.systems},
            "source": self.set.file(self.name, "source.txt"),
            "documents": self.set.file(self.name, "docs.txt"),
            "language": f"{self.set.source}-{self.set.target}",
        }

    def table(self, name: str) -> dict[tuple[int, str], float]:
        """Read a table of scores, and keep those of this half's systems."""
        scores = read_segment_scores(self.set.folder / self.name / name)
        return {(line, system): score for (line, system), score in scores.items() if system in self.systems}

    def own_scores(self, name: str) -> np.ndarray:
        """Give a table's scores [line, system] as they were published."""
        table = self.table(name)
        return np.array([[table[line + 1, system] for system in self.systems] for line in range(len(self.sources))])

    def scores(self, name: str) -> np.ndarray:
        """Give a table's scores [line, system]. Identical texts, of any of the set's systems, share their mean."""
        every = Half(self.set, self.name, tuple(self.set.systems))
        by_text = defaultdict(list)
        for (line, system), score in every.table(name).items():
            by_text[line - 1, every.texts[line - 1, every.systems.index(system)]].append(score)
        return np.array([[np.mean(by_text[line, text]) for text in texts] for line, texts in enumerate(self.texts)])

    def replay(self, judge: str) -> Callable[[str, str | None], float]:
        """Make a live judge of published scores. A mended text gets the score of the text that it was."""
        published = defaultdict(list)
        for source, texts, scores in zip(self.sources, self.texts, self.scores(f"scores/{judge}.tsv"), strict=True):
            mended = mend_segment(list(texts), source)
            for position, (text, score) in enumerate(zip(texts, scores, strict=True)):
                published[source, text].append(score)
                if position in mended and mended[position].text not in texts:
                    published[source, mended[position].text].append(score)
        means = {pair: float(np.mean(scores)) for pair, scores in published.items()}
        return lambda text, source: means[source, text]

    def combine(self, **options: Any) -> "Outcome":
        result = sysselect.combine(**self.inputs, **options)
        picks = [self.systems.index(selection.system) for selection in result.selections]
        return Outcome(picks, result.summary.judge_calls / self.distinct_pairs)

    def select(self, judge: str, model: sysselect.Model) -> "Outcome":
        """Choose as a service does: for one segment at a time, with a judge that stays open."""
        picks = []
        with open_judge(self.replay(judge), None, None) as live:
            for source, texts in zip(self.sources, self.texts, strict=True):
                candidates = dict(zip(self.systems, texts, strict=True))
                selection = model.select(candidates, source, judge=live, language=self.inputs["language"])
                picks.append(self.systems.index(selection.system))
        return Outcome(picks, live.calls / self.distinct_pairs)

    @property
    def distinct_pairs(self) -> int:
        """The calls that reranking makes, if it never asks twice about one text."""
        return len({(source, text) for source, texts in zip(self.sources, self.texts, strict=True) for text in texts})

    def error_points(self) -> np.ndarray:
        scores = self.scores("human.tsv")
        return (BEST_ESA if scores.max() > 0 else 0) - scores

    def measure(self, picks: Sequence[int]) -> float:
        """Give the error points that the picks save or, where people gave no scores, their mean GEMBA."""
        lines = np.arange(len(picks))
        if not self.set.file(self.name, "human.tsv"):
            return float(self.scores("scores/gemba.tsv")[lines, picks].mean())
        errors = self.error_points()
        baseline = self.dev.own_scores("human.tsv").mean(axis=0).argmax()
        return float(100 * (1 - errors[lines, picks].mean() / errors[:, baseline].mean()))


@dataclass(frozen=True)
class Outcome:
    picks: Sequence[int]
    """The number of the chosen system on each line."""
    calls: float = 0.0
    """The calls to the judge, as a share of reranking's."""


def _rerank(half: Half, judge: str) -> Outcome:
    return Outcome(half.own_scores(f"scores/{judge}.tsv").argmax(axis=1).tolist(), 1.0)


@cache
def _distilled(dev: Half, judge: str) -> sysselect.Model:
    return sysselect.tune(**dev.inputs, judge=dev.replay(judge)).model


def _tuned_on_judge(half: Half, judge: str) -> Outcome:
    return half.combine(model=_distilled(half.dev, judge))


def _selected_untuned(half: Half, judge: str) -> Outcome:
    return half.select(judge, sysselect.load_model())


def _selected_tuned(half: Half, judge: str) -> Outcome:
    return half.select(judge, _distilled(half.dev, judge))


def _tuned_on_references(half: Half) -> Outcome:
    return half.combine(model=sysselect.tune(**half.dev.inputs, references=half.set.folder / "dev" / "ref.txt").model)


def _tuned_on_people(half: Half) -> Outcome:
    human = Judgements(half.dev.table("human.tsv"), [])
    return half.combine(model=sysselect.tune_human(**half.dev.inputs, human=human).model)


WITH_JUDGE: dict[str, tuple[str, Callable[[Half, str], Outcome]]] = {
    "rerank": ("Reranking by the judge", _rerank),
    "judge-all": ("`--judge --judge-all`", lambda half, judge: half.combine(judge=half.replay(judge), judge_all=True)),
    "judge": ("`--judge`", lambda half, judge: half.combine(judge=half.replay(judge))),
    "tune-judge": ("`tune --judge`, and no call on test", _tuned_on_judge),
    "select": ("`Model.select` with the judge, untuned", _selected_untuned),
    "select-tuned": ("The same, after `tune --judge`", _selected_tuned),
}
WITHOUT_JUDGE: dict[str, tuple[str, Callable[[Half], Outcome]]] = {
    "mbr": ("MBR with chrF", lambda half: half.combine(method="mbr-chrf")),
    "untuned": ("Untuned, with no judge", lambda half: half.combine()),
    "tune": ("`tune` on references", _tuned_on_references),
    "tune-human": ("`tune --human`", _tuned_on_people),
}
ROWS = (*WITH_JUDGE, *WITHOUT_JUDGE, "qe")


def _judges_of(test_set: TestSet) -> Sequence[str]:
    if test_set.file("dev", f"scores/{WMT25_JUDGE}.tsv"):
        return [WMT25_JUDGE]
    return JUDGES if test_set.file("dev", "scores") else []


def _can_run(row: str, test_set: TestSet) -> bool:
    if row in WITH_JUDGE:
        return bool(_judges_of(test_set))
    return not row.startswith("tune") or bool(test_set.file("dev", "human.tsv"))


def halves_of(test_set: TestSet, name: str, few: bool) -> list[Half]:
    """Give a set's half of this `name` with all its engines or, with `few`, with each of some random subsets."""
    subsets = [test_set.random_systems(FEW_ENGINES, seed) for seed in range(SUBSETS)] if few else [test_set.systems]
    return [Half(test_set, name, tuple(sorted(systems))) for systems in subsets]


def _results(row: str, test_set: TestSet, half_name: str, few: bool) -> np.ndarray:
    """Give a row's measure and its share of calls on a set, as means over the judges and the subsets of engines."""
    found = []
    for half in halves_of(test_set, half_name, few):
        if row in WITH_JUDGE:
            outcomes = [WITH_JUDGE[row][1](half, judge) for judge in _judges_of(test_set)]
        else:
            outcomes = [WITHOUT_JUDGE[row][1](half)]
        found += [(half.measure(outcome.picks), outcome.calls) for outcome in outcomes]
    return np.mean(found, axis=0)


def print_selection(shared: Path, rows: Sequence[str], half: str, few: bool) -> None:
    judged = load_sets(shared / "judged")
    mqm23 = [each for each in judged if _judges_of(each)]
    wmt25 = load_sets(shared / "wmt25")
    results = cache(lambda row, test_set: _results(row, test_set, half, few))

    def mean(row: str, sets: Sequence[TestSet], column: int = 0) -> float | str:
        if not all(_can_run(row, each) for each in sets):
            return ""
        return float(np.mean([results(row, each)[column] for each in sets]))

    def lines() -> Iterator[list[object]]:
        for row in rows:
            title, _ = (WITH_JUDGE | WITHOUT_JUDGE)[row]
            calls = " / ".join(f"{results(row, each)[1]:.0%}" for each in mqm23)
            by_set = [mean(row, [each]) for each in mqm23]
            yield [title, *by_set, mean(row, mqm23), calls, mean(row, judged), mean(row, wmt25)]

    print(f"{FEW_ENGINES if few else 'All'} engines, {half} halves: error points saved, and GEMBA on WMT25\n")
    names = [each.name for each in mqm23]
    print_table(["Method", *names, "Their mean", "Their calls", "All six sets", "WMT25"], lines(), digits=1)


def print_qe(shared: Path, half_name: str) -> None:
    """Train on the dev half's documents and predict the other's. On dev, the figures are cross-validated."""
    [test_set] = load_sets(shared / "judged", [QE_SET])
    half = Half(test_set, half_name, tuple(test_set.systems))
    documents = np.array(list(read_lines(test_set.folder / half_name / "docs.txt")))
    human = half.table("human.tsv")

    def errors(judge: str | None) -> list[float]:
        dev_judge = judge and half.dev.replay(judge)
        training = sysselect.train_qe(**half.dev.inputs, human=test_set.file("dev", "human.tsv"), judge=dev_judge)
        mae = training.accuracy.mae
        baseline = training.accuracy.mean_baseline
        if half_name != "dev":
            predicted = sysselect.predict_qe(**half.inputs, model=training.model, judge=judge and half.replay(judge))
            truth = np.array(
                [
                    np.mean([human[line + 1, system] for line in np.flatnonzero(documents == document)])
                    for document, system in predicted.scores
                ]
            )
            mae = float(np.abs(truth - list(predicted.scores.values())).mean())
            baseline = float(np.abs(truth - training.model.mean).mean())
        return [mae, baseline, 100 * (1 - mae / baseline)]

    print(f"`qe` on the documents of {QE_SET}, {half_name} half\n")
    header = ["Judge", "MAE", "The mean's MAE", "% lower"]
    print_table(header, [["none", *errors(None)]])
    print_table(header, ([judge, *errors(judge)] for judge in JUDGES), mean=True)


def main() -> None:
    logging.disable(logging.WARNING)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--half", choices=["test", "dev"], default="test", help="dev is for choosing settings")
    parser.add_argument("--engines", nargs="+", choices=["all", str(FEW_ENGINES)], default=["all", str(FEW_ENGINES)])
    options = parser.parse_args()
    if rows := [row for row in options.rows if row != "qe"]:
        for engines in options.engines:
            print_selection(options.shared, rows, options.half, few=engines != "all")
    if "qe" in options.rows:
        print_qe(options.shared, options.half)


if __name__ == "__main__":
    main()
