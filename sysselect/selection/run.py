"""The main job: one choice for each segment of an input of any size."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.settings import Settings
from sysselect.model.parameters import Parameters
from sysselect.selection.choices import ScoredChunks, Selection
from sysselect.selection.documents import best_path, best_system, by_document
from sysselect.selection.greedy import greedy_consensus
from sysselect.selection.preparation import sample_for, scorer_for, warn_about_fit
from sysselect.selection.strategy import DOCUMENT, GREEDY, Strategy


@dataclass
class Summary:
    """Counts over a run."""

    lines: int = 0
    picks: Counter[str] = field(default_factory=Counter)
    """How often each system was chosen."""
    flagged: Counter[str] = field(default_factory=Counter)
    """How often each fault was the worst of a choice, in segments that had no sound candidate."""
    set_aside: int = 0
    """How many broken candidates were kept from winning."""
    mended: Counter[str] = field(default_factory=Counter)
    """How often each repair was made to a choice."""
    fused: int = 0
    """How many choices were put together from several candidates."""

    def add(self, selection: Selection) -> None:
        """Count one more selection."""
        self.lines += 1
        self.picks[selection.system or "unnamed"] += 1
        self.flagged.update(selection.flags[-1:])
        self.mended.update(selection.repairs)
        self.fused += len(selection.spans) > 1


class Run:
    """The selections for an input. Creating a run makes the first pass, and iterating over it makes the second."""

    def __init__(
        self, dataset: Dataset, model: Parameters, settings: Settings, strategy: Strategy, with_reasons: bool = False
    ) -> None:
        """Make a model ready for a dataset. With `with_reasons`, each selection says which features decided it."""
        self.model = model
        self.strategy = strategy
        self.summary = Summary()
        self.sampled = sample_for(model, dataset, settings)
        if strategy.by_document and not (self.sampled.corpus.documents and dataset.systems):
            raise InputError("--level document and --switch-penalty need documents (-d) and named systems")
        self.scorer = replace(scorer_for(model, self.sampled, strategy), with_reasons=with_reasons)
        warn_about_fit(model, self.sampled, strategy)

    def _scored_chunks(self) -> ScoredChunks:
        strategy = self.strategy
        systems = len(self.sampled.dataset.systems)
        chunks = self.sampled.map(self.scorer.choose, strategy.scheduler)
        if strategy.method == GREEDY:
            return greedy_consensus(chunks)
        if strategy.level == DOCUMENT:
            return by_document(chunks, systems, best_system)
        if strategy.switch_penalty:
            return by_document(chunks, systems, lambda scores, _: best_path(scores, strategy.switch_penalty))
        return chunks

    def __iter__(self) -> Iterator[Selection]:
        self.summary = Summary()
        for segments, scored in self._scored_chunks():
            self.summary.set_aside += int(np.count_nonzero(scored.faults[~scored.eligible]))
            for selection in scored.selections(segments, self.summary.lines + 1):
                self.summary.add(selection)
                yield selection
