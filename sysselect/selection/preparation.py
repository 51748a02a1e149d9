"""The first pass over an input: checking it, sampling it, and fitting a model's corpus-level state to it."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from sysselect.dataset import Dataset, Segment
from sysselect.features.analysis import Analysis
from sysselect.features.exceptions import InputError
from sysselect.features.groups import GROUPS, choose_groups
from sysselect.features.groups.base import Sample
from sysselect.features.groups.extraction import extract, fit_states, group_of
from sysselect.features.groups.folds import assign_folds
from sysselect.features.guards import fault_names
from sysselect.features.pool import Pool, pool_of_sample
from sysselect.features.settings import Settings
from sysselect.model.parameters import Model
from sysselect.model.resources import complete, under_model
from sysselect.pipeline import chunks
from sysselect.pipeline.chunks import Block, build_corpus, draw_sample, in_chunks, read_blocks, segments_of
from sysselect.pipeline.threads import map_chunks
from sysselect.progress import progress
from sysselect.selection.scorer import Scorer

Result = TypeVar("Result")
log = logging.getLogger("sysselect")

# Resources that the default model cannot know count for this many points for each standard deviation.
UNTUNED_POINTS = {"scores": 2.0, "embeddings": 1.0, "logprob": 0.5, "log_likelihood": 0.25, "failed": -0.25}


@dataclass(frozen=True)
class SampledInput:
    """An input, with the sample that stands for it."""

    dataset: Dataset
    blocks: list[Block]
    lines: int
    analysis: Analysis

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings, whole: bool = False) -> "SampledInput":
        """With `whole`, the sample is the whole input."""
        if whole:
            blocks = list(read_blocks(dataset.segments()))
            lines = sum(len(block.segments) for block in blocks)
        else:
            blocks, lines = draw_sample(read_blocks(dataset.segments()))
        if not lines:
            raise InputError("the input has no segments")
        corpus = build_corpus(blocks, dataset.systems)
        return cls(dataset, blocks, lines, Analysis(corpus, complete(settings, dataset, corpus)))

    @cached_property
    def pool(self) -> Pool:
        return pool_of_sample(self.analysis)

    def warn_about_systems(self) -> None:
        ensemble = self.pool.ensemble
        for name, original in ensemble.originals.items():
            log.warning(f"{name} and {original} are one engine by the look of it, so they share one vote")
        for name, faults in ensemble.faults.items():
            log.warning(f"{name} is {' and '.join(fault_names(faults))}, so it wins only where no other is sound")

    def map(
        self, function: Callable[[Scorer, Pool], Result], scorer: Scorer, scheduler: str | None = None
    ) -> Iterator[tuple[list[Segment], Result]]:
        """The second pass: a function's result for each chunk, in order."""
        if self.lines == len(self.analysis.corpus) and scheduler is None:
            yield segments_of(self.blocks), function(scorer, self.pool)
            return
        parts = in_chunks(read_blocks(self.dataset.segments()), chunks.CHUNK_WORK)
        with progress("Scoring", self.lines) as advance:
            for blocks, result in map_chunks(function, scorer, parts, scheduler):
                yield (segments := segments_of(blocks)), result
                advance(len(segments))


def prepare(
    dataset: Dataset, model: Model, settings: Settings, groups: Sequence[str] | None = None
) -> tuple[SampledInput, Scorer]:
    """Make a model ready for an input. `groups` takes the place of the model's feature groups."""
    if model.tuned:
        settings = under_model(settings, model.settings, model.fingerprints, dataset)
    sampled = SampledInput.of(dataset, settings)
    analysis = sampled.analysis
    if model.tuned:
        _check_input(model, analysis)
    sampled.warn_about_systems()
    if groups is not None:
        names = choose_groups(groups, analysis) if groups else ()
    else:
        wanted = (
            model.states
            if model.tuned
            else [name for name in choose_groups(["default"], analysis) if name != "systems"]
        )
        names = tuple(name for name in wanted if GROUPS[name].available(analysis))

    learnt = {
        name: model.states[name] for name in names if model.tuned and GROUPS[name].supervised and name in model.states
    }
    sample = Sample(sampled.pool, assign_folds(analysis), np.zeros(len(analysis.corpus), bool), model.states)
    fitted = fit_states(sample, [name for name in names if name not in learnt]) | learnt
    states = {name: fitted[name] for name in names}
    weights = model.weights if model.tuned else {**model.weights, **_untuned_weights(sampled.pool, states)}
    return sampled, Scorer(analysis.settings, dataset.systems, sampled.pool.ensemble, states, weights, model.bayes)


def missing_scores(model: Model, given: Mapping[str, Any]) -> list[str]:
    needed = (name.partition(".")[2] for name in model.weights if group_of(name) == "scores")
    return [name for name in needed if name not in given]


def _check_input(model: Model, analysis: Analysis) -> None:
    corpus = analysis.corpus
    if model.needs_source and corpus.sources is None:
        raise InputError("the model was tuned with the source; give it with -s")
    if missing := missing_scores(model, corpus.scores):
        raise InputError(f"the model was tuned with the scores {', '.join(missing)}; give them with --scores")
    if unused := [name for name in corpus.scores if f"scores.{name}" not in model.weights]:
        log.warning(f"the model was tuned without the scores {', '.join(unused)}, so they are not used")
    if "prior" in model.states and corpus.documents is None:
        log.warning("the model was tuned with documents; without -d its document prior is left out")
    gone, new = sorted(set(model.systems) - set(corpus.names)), sorted(set(corpus.names) - set(model.systems))
    if gone and gone == sorted(model.systems):
        raise InputError(f"none of the model's systems ({', '.join(gone)}) is here; name the files with NAME=PATH")
    if gone or new:
        parts = [f"{label}: {', '.join(names)}" for label, names in (("missing", gone), ("new", new)) if names]
        log.warning(f"the systems are not those of the model ({'; '.join(parts)}); its other weights still apply")


def _untuned_weights(pool: Pool, states: Mapping[str, Any]) -> dict[str, float]:
    corpus, settings = pool.analysis.corpus, pool.analysis.settings
    brought = {"scores": bool(corpus.names), "embeddings": True, "parse": True, "lm": bool(settings.lm)}
    if "scores" in states and not corpus.names:
        log.warning("an n-best list's own features count once a model is tuned on them")
    weights = {}
    for name, values in extract(pool, {group: states[group] for group in states if brought.get(group)}).items():
        points = UNTUNED_POINTS.get(group_of(name)) or UNTUNED_POINTS.get(name.rpartition(".")[2], 0.0)
        spread = pool.spread(values)
        weights[name] = float(points / spread) if spread > 1e-9 else 0.0
    return weights
