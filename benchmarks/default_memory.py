"""Fitting how the default model reads a translation memory. default_model.py calls this.

Every other line of each dev half is scored with three memories in turn: the lines between them, which share their
terms as a team's memory does; the half's other documents; and the other families' dev halves in its target language.
"""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from corpora import TestSet

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.analysis import Analysis
from sysselect.features.groups.extraction import extract
from sysselect.features.groups.posterior import MEMORY, POSTERIOR
from sysselect.features.memory.recall import recall
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.pool import Pool
from sysselect.features.posterior.model import Evidence, engine_logits, trust_of
from sysselect.features.posterior.training import MemoryLesson, fit_memory
from sysselect.features.settings import Settings
from sysselect.formats import read_lines
from sysselect.pipeline.memory import with_memory_index
from sysselect.selection.model import Model
from sysselect.selection.scorer import Scorer, best_eligible

WEIGHTS = np.arange(10.0, 151.0, 10.0)


def dev_pairs(sets: Sequence[TestSet]) -> list[tuple[str, str]]:
    """List the source and the reference of each line of some sets' dev halves."""
    folders = [each.folder / "dev" for each in sets]
    columns = [(read_lines(folder / "source.txt"), read_lines(folder / "ref.txt")) for folder in folders]
    return [pair for sources, references in columns for pair in zip(sources, references, strict=True)]


def write_memory(pairs: Sequence[tuple[str, str]], path: Path) -> str:
    """Write sources and their translations as a table, and give its path."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("source", "target"), *pairs])
    return str(path)


def unrelated_sets(test_set: TestSet, sets: Sequence[TestSet]) -> list[TestSet]:
    """Give the sets that have the same target language and another source text."""
    return [each for each in sets if each.target == test_set.target and each.family != test_set.family]


def _pools(test_set: TestSet) -> Iterator[Pool]:
    """Give the even lines of the dev half that no odd one repeats, with all the systems and with three."""
    odd_sources = {source for source, _ in dev_pairs([test_set])[1::2]}
    for systems in test_set.systems, test_set.random_systems(3, seed=0):
        dataset = test_set.dataset("dev", systems)
        segments = [each for each in list(dataset.segments())[::2] if each.source not in odd_sources]
        yield ReferencedSet.of(replace(dataset, segments=segments.__iter__), Settings()).sampled.pool


def _with_memories(pool: Pool, test_set: TestSet, sets: Sequence[TestSet]) -> Iterator[Pool]:
    own = dev_pairs([test_set])
    for pairs, held_out in (own[1::2], False), (own, True), (dev_pairs(unrelated_sets(test_set, sets)), True):
        if not pairs:
            continue
        with TemporaryDirectory() as folder:
            settings = replace(pool.analysis.settings, memory=(write_memory(pairs, Path(folder, "memory.csv")),))
            analysis = Analysis(pool.corpus, with_memory_index(settings, pool.corpus, held_out))
        # The cache keeps only so many indexes, so this one is read now.
        analysis.once(recall)
        yield replace(pool, analysis=analysis)


def with_memory_weights(model: Model, sets: Sequence[TestSet]) -> Model:
    """Add the memory's coefficients and weight to a default model, whose choices without a memory stay as they are."""
    lessons = []
    baselines = []
    for test_set, pool in ((each, pool) for each in sets for pool in _pools(each)):
        scorer = Scorer.of(model, pool)
        posterior = scorer.states[POSTERIOR.name]
        trust = trust_of(pool, posterior.trust)
        logits = engine_logits(Evidence(pool, trust), posterior)
        scores = scorer.weigh(pool, extract(pool, scorer.states))
        for own in _with_memories(pool, test_set, sets):
            lessons.append(MemoryLesson(Evidence(own, trust), logits, np.ones(len(pool.corpus), bool)))
            baselines.append((own, posterior, scores))
    coefficients = fit_memory(lessons)

    bleu = np.zeros(len(WEIGHTS))
    for pool, posterior, scores in baselines:
        feature = POSTERIOR.score(pool, replace(posterior, memory_coefficients=coefficients))[MEMORY]
        choices = np.array([best_eligible(pool, scores + weight * feature) for weight in WEIGHTS])
        bleu += smoothed_bleu(pool.analysis.reference_statistics[choices].sum(axis=1))
    return replace(
        model,
        states={
            **model.states,
            POSTERIOR.name: replace(model.states[POSTERIOR.name], memory_coefficients=coefficients),
        },
        weights={**model.weights, POSTERIOR.qualified(MEMORY): float(WEIGHTS[bleu.argmax()])},
    )
