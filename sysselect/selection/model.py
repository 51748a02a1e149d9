"""A model as users hold it: its parameters, which can choose for one segment at a time."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Unpack

from sysselect.formats.glossary_option import with_glossary
from sysselect.formats.judge_option import JudgeOption, with_judge_files
from sysselect.formats.one_segment import SegmentScores, dataset_of_segment
from sysselect.formats.options import ScoringOptions, check_option_names, settings_of
from sysselect.model.fusion import fusion_level
from sysselect.model.parameters import DEFAULT_MODEL, Parameters
from sysselect.selection.choices import Selection
from sysselect.selection.judging import LiveJudges
from sysselect.selection.memory import with_exact_matches
from sysselect.selection.preparation import sample_for, scorer_for, with_judges, with_scores_as_judges
from sysselect.selection.strategy import MODEL, Strategy


@dataclass(frozen=True, kw_only=True)
class Model(Parameters):
    """A selection model. It never changes, so any number of threads may use one at once."""

    def select(
        self,
        candidates: Mapping[str, str] | Sequence[str],
        source: str | None = None,
        scores: Mapping[str, SegmentScores] | None = None,
        *,
        method: str = MODEL,
        fuse: bool | str | None = None,
        judge: JudgeOption = None,
        judge_all: bool = False,
        **options: Unpack[ScoringOptions],
    ) -> Selection:
        """Choose for one segment, as `combine` would for an input of that segment alone. It logs no warnings.

        Args:
            candidates: The translations by system name, or as a list.
            source: The text that they translate.
            scores: Outside scores by name. Each has the values by system name, or as a list in the order of the
                candidates, or is a function of a candidate and its source.
            method: As for `combine`.
            fuse: As for `combine`.
            judge: As for `combine`. A judge from `sysselect.judges.open_judge` stays open between calls. A model
                that was tuned with a judge brings that judge's scale and its prior for each system.
            judge_all: As for `combine`. Only a model that was tuned with a judge has shortlists to go beyond.
            options: The language, glossary, weights and other ScoringOptions, as for `combine`.
        """
        check_option_names(options, ScoringOptions)
        dataset = dataset_of_segment(candidates, source, scores or {}, options.get("language"))
        strategy = Strategy(method, fuse=fusion_level(fuse), judge=judge, judge_all=judge_all)
        dataset = with_judge_files(dataset, judge, options.get("encoding", "utf-8"))
        dataset = with_scores_as_judges(dataset, self, strategy, scores or ())
        settings = with_glossary(settings_of(options), options, self.languages_for(dataset))
        # A service keeps its weights when one of its engines fails to answer.
        absent = set(self.systems).difference(dataset.systems)
        weights = {name: weight for name, weight in settings.weights.items() if name not in absent}
        sampled = sample_for(self, dataset, replace(settings, weights=weights))
        with LiveJudges(judge, sampled.settings) as live:
            scorer = with_judges(scorer_for(self, sampled, strategy), self, sampled, strategy, live)
            selections = scorer.choose(sampled.pool).selections(list(dataset.segments()))
            return next(with_exact_matches(selections, sampled.pool))


@cache
def _default_model() -> Model:
    return Model.load(DEFAULT_MODEL)


def load_model(path: str | os.PathLike[str] | None = None) -> Model:
    """Read the model that `tune` wrote to a path or, with no path, give the default one."""
    return _default_model() if path is None else Model.load(path)
