"""The test sets of a corpora folder, as docs/results.md describes it, and printing for the benchmarks."""

import argparse
import json
import logging
import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Metric

from sysselect.dataset import Dataset
from sysselect.evaluation.references import ReferencedSet
from sysselect.evaluation.scores import evaluate_systems
from sysselect.features.settings import Settings
from sysselect.features.text.languages import default_tokenizer
from sysselect.formats import InputPaths, open_dataset, read_lines
from sysselect.selection.choices import Selection
from sysselect.selection.model import Model
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy

Result = TypeVar("Result")


@dataclass(frozen=True)
class TestSet:
    """A folder with a dev and a test half, and its two languages."""

    folder: Path
    source: str
    target: str

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def family(self) -> str:
        """Sets of one year with one source language share their source text."""
        return self.name.rpartition("-")[0]

    @property
    def systems(self) -> list[str]:
        return sorted(path.stem for path in (self.folder / "dev" / "systems").iterdir())

    def random_systems(self, count: int, seed: int) -> list[str]:
        return random.Random(f"{self.name} {count} {seed}").sample(self.systems, count)

    def file(self, half: str, name: str) -> str | None:
        path = self.folder / half / name
        return str(path) if path.exists() else None

    def inputs(self, half: str, systems: Sequence[str] | None = None) -> InputPaths:
        files = [f"{name}={self.folder / half / 'systems' / name}.txt" for name in systems or self.systems]
        references = [str(self.folder / half / "ref.txt")]
        return InputPaths(
            files,
            self.file(half, "source.txt"),
            references,
            self.file(half, "docs.txt"),
            f"{self.source}-{self.target}",
        )

    def dataset(self, half: str, systems: Sequence[str] | None = None, lines: int | None = None) -> Dataset:
        whole = open_dataset(self.inputs(half, systems))
        return replace(whole, segments=lambda: islice(whole.segments(), lines))

    def output(self, half: str, system: str) -> list[str]:
        return list(read_lines(self.folder / half / "systems" / f"{system}.txt"))

    def ranking(self, lines: int | None = None) -> list[str]:
        """List the systems from best to worst by BLEU on the first `lines` of the dev half, or on all."""
        dev = ReferencedSet.of(self.dataset("dev", lines=lines), Settings())
        return list(evaluate_systems(dev, ["bleu"], None, 0).scores)

    def combine(
        self, model: Model, systems: Sequence[str] | None = None, guards: bool = True, **strategy: Any
    ) -> list[Selection]:
        """Choose on the test half, whose references `combine` never looks at."""
        return list(Run(self.dataset("test", systems), model, Settings(guards=guards), Strategy(**strategy)))

    def bleu(self, output: Sequence[str | Selection]) -> float:
        """Score an `output` for the test half by sacrebleu itself, so that no figure rests on our own metrics."""
        bleu, _ = _scorers(self)
        return _corpus_score(bleu, output)

    def scores(self, output: Sequence[str | Selection]) -> np.ndarray:
        """Give the BLEU and the chrF of an `output` for the test half, likewise."""
        return np.array([_corpus_score(metric, output) for metric in _scorers(self)])


@cache
def _scorers(test_set: TestSet) -> tuple[BLEU, CHRF]:
    references = [list(read_lines(test_set.folder / "test" / "ref.txt"))]
    bleu = BLEU(tokenize=default_tokenizer(test_set.target), force=True, references=references)
    return bleu, CHRF(references=references)


def _corpus_score(metric: Metric, output: Sequence[str | Selection]) -> float:
    return metric.corpus_score([each if isinstance(each, str) else each.text for each in output], None).score


def load_sets(folder: Path, names: Sequence[str] = ()) -> list[TestSet]:
    """Give the sets of a `folder` that have these `names`, or all of them."""
    found = ((path.parent, json.loads(path.read_text())) for path in sorted(folder.glob("*/about.json")))
    return [TestSet(path, about["source"], about["target"]) for path, about in found if not names or path.name in names]


def timed(function: Callable[..., Result], *arguments: object) -> tuple[float, Result]:
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def command_line(description: str | None) -> argparse.ArgumentParser:
    logging.disable(logging.WARNING)
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--sets", nargs="+", default=(), help="only these sets")
    return parser


def sets_and_half(parser: argparse.ArgumentParser) -> tuple[list[TestSet], argparse.Namespace]:
    """Parse a command line that may also name more folders and a half. Give all the sets, and the options."""
    parser.add_argument("terms", type=Path, nargs="*", help="more folders of sets")
    parser.add_argument("--half", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    return [each for folder in (options.corpora, *options.terms) for each in load_sets(folder, options.sets)], options


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], mean: bool = False, digits: int = 2) -> None:
    """Print a Markdown table, a row at a time. `mean` adds the mean of each column of numbers."""

    def show(row: Sequence[object]) -> None:
        cells = [f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in row]
        print("|", " | ".join(cells), "|", flush=True)

    show(header)
    print("|---" * len(header) + "|")
    seen = []
    for row in rows:
        show(row)
        seen.append(row)
    if mean:
        numbers = [[cell for cell in column if isinstance(cell, float)] for column in zip(*seen, strict=True)][1:]
        show(["**mean**", *(np.mean(each) if each else "" for each in numbers)])
    print()
