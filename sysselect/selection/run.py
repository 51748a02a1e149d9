"""The main job: one choice for each segment of an input of any size."""

from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.settings import Settings
from sysselect.model.parameters import Parameters
from sysselect.pipeline.chunks import segments_of
from sysselect.selection.choices import Selection
from sysselect.selection.documents import best_path, best_system, by_document
from sysselect.selection.entries import by_entry
from sysselect.selection.greedy import greedy_consensus
from sysselect.selection.judging import LiveJudges
from sysselect.selection.memory import with_exact_matches
from sysselect.selection.preparation import sample_for, scorer_for, warn_about_fit, with_judges, with_scores_as_judges
from sysselect.selection.running_text import doubting_seams, is_running_text, with_sentences_tied
from sysselect.selection.scored import ScoredChunks
from sysselect.selection.strategy import DOCUMENT, GREEDY, Strategy

FUZZY = "fuzzy"


@dataclass
class Summary:
    """Counts over a run."""

    lines: int = 0
    picks: Counter[str] = field(default_factory=Counter)
    """How often each system was chosen."""
    flagged: Counter[str] = field(default_factory=Counter)
    """How often each fault was the worst of a choice, in segments that had no sound candidate.

    In PO any doubt keeps a text out of the build, so a choice that only has doubts counts here too, as `fuzzy`.
    """
    set_aside: int = 0
    """How many broken candidates were kept from winning."""
    mended: Counter[str] = field(default_factory=Counter)
    """How often each repair was made to a choice."""
    fused: int = 0
    """How many choices were put together from several candidates."""
    judge_calls: int = 0
    """How many scores the live judges were asked for."""
    judge_cached: int = 0
    """How many more of their scores came from the cache."""
    judge_refused: int = 0
    """How many texts they would not score."""
    doubtful: int = 0
    """How many choices ask for a review, the flagged ones included."""
    reviewed: int = 0
    """How many choices are a reviewer's decisions."""

    def add(self, selection: Selection) -> None:
        """Count one more selection."""
        self.lines += 1
        self.picks[selection.system or "unnamed"] += 1
        if selection.flags:
            self.flagged[selection.flags[-1]] += 1
        elif selection.doubts and selection.segment.compiled:
            self.flagged[FUZZY] += 1
        self.mended.update(selection.repairs)
        self.fused += len(selection.spans) > 1
        self.doubtful += bool(selection.doubts)
        self.reviewed += selection.segment.reviewed


class Run:
    """The selections for an input. Creating a run makes the first pass, and iterating over it makes the second."""

    def __init__(
        self,
        dataset: Dataset,
        model: Parameters,
        settings: Settings,
        strategy: Strategy,
        with_reasons: bool = False,
        given_scores: Collection[str] = (),
    ) -> None:
        """Make a model ready for a dataset.

        With `with_reasons`, each selection says which features decided it. `given_scores` names the dataset's scores
        that the user gave as an option. No judge is started before the second pass.
        """
        self.model = model
        self.strategy = strategy
        self.summary = Summary()
        # A review puts its decisions in here, after choosing, so that they sway no other segment.
        self.revise: Callable[[Selection], Selection] = lambda selection: selection
        self.sampled = sample_for(model, with_scores_as_judges(dataset, model, strategy, given_scores), settings)
        if strategy.by_document and not (self.sampled.corpus.documents and dataset.systems):
            raise InputError("--level document and --switch-penalty need documents (-d) and named systems")
        self.scorer = replace(scorer_for(model, self.sampled, strategy), with_reasons=with_reasons)
        self._is_running_text = is_running_text(dataset, segments_of(self.sampled.blocks))
        warn_about_fit(model, self.sampled, strategy)

    def _scored_chunks(self, live: LiveJudges) -> ScoredChunks:
        strategy = self.strategy
        systems = len(self.sampled.dataset.systems)
        scorer = with_judges(self.scorer, self.model, self.sampled, strategy, live)
        chunks = (
            self.sampled.map_in_turn(scorer.choose) if live else self.sampled.map(scorer.choose, strategy.scheduler)
        )
        if strategy.method == GREEDY:
            return greedy_consensus(chunks)
        if strategy.level == DOCUMENT:
            return by_document(chunks, systems, best_system)
        if strategy.switch_penalty:
            return by_document(chunks, systems, lambda scores, _: best_path(scores, strategy.switch_penalty))
        return chunks

    def _selections(self, live: LiveJudges) -> Iterator[Selection]:
        chunks = self._scored_chunks(live)
        if self._is_running_text:
            chunks = with_sentences_tied(chunks, self.sampled.pool, self.sampled.dataset.has_cues)
        first_line = 1
        for segments, scored in by_entry(chunks):
            self.summary.set_aside += int(np.count_nonzero(scored.faults[~scored.eligible]))
            self.summary.judge_calls = live.calls
            self.summary.judge_cached = live.cached
            self.summary.judge_refused = live.refused
            yield from scored.selections(segments, first_line)
            first_line += len(segments)

    def __iter__(self) -> Generator[Selection, None, None]:
        self.summary = Summary()
        with LiveJudges(self.strategy.judge, self.sampled.settings) as live:
            selections = map(self.revise, with_exact_matches(self._selections(live), self.sampled.pool))
            for selection in doubting_seams(selections) if self._is_running_text else selections:
                self.summary.add(selection)
                yield selection
        live.warn_of_refusals()
