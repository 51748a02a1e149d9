"""The main job: one choice for each segment of an input of any size."""

import logging
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.settings import Settings
from sysselect.model.fusion import LEVELS, Fusion
from sysselect.model.parameters import Model
from sysselect.selection.choices import Selection
from sysselect.selection.preparation import prepare
from sysselect.selection.scorer import METHODS, Scorer
from sysselect.selection.shifts import ShiftWatch

log = logging.getLogger("sysselect")


@dataclass(frozen=True)
class Strategy:
    """How scores become choices."""

    method: str = "model"
    level: str = "segment"
    switch_penalty: float = 0.0
    fuse: str | None = None
    """`sentences`, or `spans` for both levels."""
    scheduler: str | None = None

    def __post_init__(self) -> None:
        for value, allowed in (
            (self.method, METHODS),
            (self.level, ("segment", "document")),
            (self.fuse or LEVELS[0], LEVELS),
        ):
            if value not in allowed:
                raise InputError(f"{value!r} is not one of {', '.join(allowed)}")
        if not 0 <= self.switch_penalty < math.inf:
            raise InputError("the switch penalty must be a number of at least 0")
        if sum([self.level == "document", self.switch_penalty > 0, bool(self.fuse), self.method == "greedy"]) > 1:
            raise InputError("choose one of --level document, --switch-penalty, --fuse and --method greedy")
        if self.fuse and self.method != "model":
            raise InputError("--fuse needs --method model")


@dataclass
class Summary:
    """Counts over a run."""

    lines: int = 0
    picks: Counter[str] = field(default_factory=Counter)
    flagged: Counter[str] = field(default_factory=Counter)
    """The faults of choices that were written for want of a sound candidate."""
    set_aside: int = 0
    """Broken candidates."""
    fused: int = 0

    def add(self, selection: Selection) -> None:
        self.lines += 1
        self.picks[selection.system or "unnamed"] += 1
        self.flagged.update(selection.flags[-1:])
        self.fused += len(selection.spans) > 1


class Run:
    """Creating it makes the first pass; iterating makes the second and gives the selections."""

    def __init__(
        self, dataset: Dataset, model: Model, settings: Settings, strategy: Strategy, with_reasons: bool = False
    ) -> None:
        if model.tuned and strategy.method != "model":
            raise InputError(f"--method {strategy.method} uses no model; leave out one or the other")
        self.sampled, scorer = prepare(dataset, model, settings, None if strategy.method == "model" else ())
        self.model, self.strategy, self.summary = model, strategy, Summary()
        self.scorer = replace(scorer, method=strategy.method, fusion=self._fusion(), with_reasons=with_reasons)
        corpus = self.sampled.analysis.corpus
        if (strategy.level == "document" or strategy.switch_penalty) and not (corpus.documents and corpus.names):
            raise InputError("--level document and --switch-penalty need documents (-d) and named systems")
        engines = len(corpus.names) - len(scorer.ensemble.originals)
        if len(corpus.names) == 1:
            log.warning("there is one system, so it is passed through")
        elif engines == 2 and not model.tuned:
            log.warning("consensus cannot decide between two systems, so the other features do; tuning is the remedy")

    def _fusion(self) -> Fusion | None:
        if not self.strategy.fuse:
            if self.model.fusion:
                log.info("the model was tuned for --fuse too, which is not asked for")
            return None
        if "posterior" not in self.model.states:
            raise InputError("--fuse needs a model with the posterior features")
        if self.model.tuned and not self.model.fusion:
            log.warning("the model was tuned without --fuse, so fusing has its default parameters")
        return (self.model.fusion or Fusion()).up_to(self.strategy.fuse)

    def __iter__(self) -> Iterator[Selection]:
        from sysselect.selection.documents import Stream, best_path, best_system, by_document, greedy_consensus

        strategy, names = self.strategy, self.scorer.names
        stream: Stream = self.sampled.map(Scorer.choose, self.scorer, strategy.scheduler)
        if strategy.method == "greedy":
            stream = greedy_consensus(stream)
        elif strategy.level == "document":
            stream = by_document(stream, len(names), best_system)
        elif strategy.switch_penalty:
            stream = by_document(stream, len(names), lambda scores, _: best_path(scores, strategy.switch_penalty))
        self.summary, watch = Summary(), ShiftWatch(names)
        for segments, scored in stream:
            watch.see(segments, scored, self.summary.lines + 1)
            self.summary.set_aside += int(np.count_nonzero(scored.faults * ~scored.eligible))
            for selection in scored.selections(segments, self.summary.lines + 1):
                self.summary.add(selection)
                yield selection
