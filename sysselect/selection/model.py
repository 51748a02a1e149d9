"""Choosing for one segment at a time, with the corpus-level state that a model has stored."""

import math
from collections.abc import Mapping, Sequence

from sysselect.dataset import MAX_CANDIDATES, MAX_CHARACTERS, Dataset, Segment
from sysselect.features.analysis import Analysis
from sysselect.features.exceptions import InputError
from sysselect.features.groups import GROUPS
from sysselect.features.pool import build_pool, pool_of_sample
from sysselect.features.settings import Settings
from sysselect.model.parameters import Model
from sysselect.model.resources import complete, under_model
from sysselect.pipeline.chunks import Block, build_corpus
from sysselect.selection.choices import Selection
from sysselect.selection.preparation import missing_scores
from sysselect.selection.scorer import Scorer

NO_FILES = Dataset(lambda: iter(()))


class Service:
    """It changes nothing after it is made, which is what makes it safe for threads."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.settings = under_model(Settings(), model.settings, model.fingerprints, NO_FILES)
        # The default model has no state for the groups that train on their input, so it goes without them.
        self.states = model.states if model.tuned else {
            name: model.states.get(name) for name, group in GROUPS.items() if name in model.states or not group.fit
        }  # fmt: skip

    def select(
        self,
        candidates: Mapping[str, str] | Sequence[str],
        source: str | None,
        scores: Mapping[str, Mapping[str, float]],
    ) -> Selection:
        model, segment = self.model, self._segment(candidates, source, scores)
        names = tuple(sorted({*segment.systems, *model.systems})) if segment.systems else ()
        corpus = build_corpus([Block([segment], 0)], names)
        if model.ensemble:
            pool = build_pool(Analysis(corpus, self.settings), model.ensemble)
        else:
            pool = pool_of_sample(Analysis(corpus, complete(self.settings, NO_FILES, corpus)))
        states = {name: state for name, state in self.states.items() if GROUPS[name].available(pool.analysis)}
        scorer = Scorer(pool.analysis.settings, names, pool.ensemble, states, model.weights, model.bayes)
        return next(scorer.choose(pool).selections([segment], 1))

    def _segment(
        self,
        candidates: Mapping[str, str] | Sequence[str],
        source: str | None,
        scores: Mapping[str, Mapping[str, float]],
    ) -> Segment:
        systems = tuple(candidates) if isinstance(candidates, Mapping) else None
        texts = tuple(candidates.values() if isinstance(candidates, Mapping) else candidates)
        if isinstance(candidates, str) or not 1 <= len(texts) <= MAX_CANDIDATES:
            raise InputError(f"give 1 to {MAX_CANDIDATES:,} candidates, as a list or by system name")
        if not all(isinstance(text, str) and len(text) <= MAX_CHARACTERS for text in (*texts, source or "")):
            raise InputError(
                f"each candidate, and the source, must be one string of at most {MAX_CHARACTERS:,} characters"
            )
        if self.model.needs_source and source is None:
            raise InputError("the model was tuned with the source; give it")
        if self.model.systems and not set(self.model.systems) & set(systems or ()):
            raise InputError(
                f"the model was tuned on {', '.join(self.model.systems)}; give the candidates by those names"
            )
        if missing := missing_scores(self.model, scores):
            raise InputError(f"the model was tuned with the scores {', '.join(missing)}; give them")
        values = {
            name: [table.get(system, math.nan) for system in systems or Segment(texts).names]
            for name, table in scores.items()
        }
        return Segment(texts, systems, source, scores=values)
