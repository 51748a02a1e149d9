"""Choices that look at the whole document: one system for all of it, or a penalty for switching."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray, row_of
from sysselect.selection.scored import ScoredChunk, ScoredChunks
from sysselect.selection.scorer import TIE_DECIMALS

Decide = Callable[[FloatArray, FloatArray], IntArray]
"""Names a system for each line of a document, from its scores [line, system] and its lines' sizes."""

# A broken line counts as so many points below the worst sound one, since another system must stand in there.
BROKEN_COST = 10.0
NO_CANDIDATE = -1


def best_path(scores: FloatArray, penalty: float) -> IntArray:
    """Find the system for each line with the best sum of scores [line, system], less a penalty for each switch.

    This is Viterbi's algorithm, in time linear in the number of systems since every switch costs the same.
    """
    totals = scores[0].copy()
    origins = np.zeros(scores.shape, np.int32)
    systems = np.arange(scores.shape[1])
    for line in range(1, len(scores)):
        leader = totals.argmax()
        stays = totals >= totals[leader] - penalty
        origins[line] = np.where(stays, systems, leader)
        totals = np.where(stays, totals, totals[leader] - penalty) + scores[line]
    path = np.empty(len(scores), np.int64)
    path[-1] = totals.argmax()
    for line in range(len(scores) - 1, 0, -1):
        path[line - 1] = origins[line, path[line]]
    return path


def best_system(scores: FloatArray, sizes: FloatArray) -> IntArray:
    """Name one system for all lines, by their scores [line, system] weighted by the lines' sizes."""
    sound = np.isfinite(scores)
    worst = np.where(sound, scores, np.inf).min(axis=1, keepdims=True)
    totals = (np.where(sound, scores, worst - BROKEN_COST) * sizes[:, None]).sum(axis=0)
    return np.full(len(scores), totals.argmax())


def _whole_documents(chunks: ScoredChunks) -> Iterator[list[ScoredChunk]]:
    """Gather the chunks into runs that no document reaches beyond."""
    held: list[ScoredChunk] = []
    last_document = None
    for segments, scored in chunks:
        if held and segments[0].document != last_document:
            yield held
            held = []
        held.append((segments, scored))
        last_document = segments[-1].document
    yield held


def _by_line_and_system(run: Sequence[ScoredChunk], systems: int) -> tuple[FloatArray, IntArray]:
    """Give the score and the number within its chunk of each candidate that may win. Shapes: both [line, system]."""
    lines = sum(len(segments) for segments, _ in run)
    scores = np.full((lines, systems), -np.inf)
    candidates = np.full((lines, systems), NO_CANDIDATE)
    first = 0
    for segments, scored in run:
        kept = np.flatnonzero(scored.eligible)
        cells = (first + row_of(scored.offsets)[kept], scored.systems[kept])
        scores[cells] = scored.scores[kept].round(TIE_DECIMALS)
        candidates[cells] = kept
        first += len(segments)
    return scores, candidates


def by_document(chunks: ScoredChunks, systems: int, decide: Decide) -> ScoredChunks:
    """Choose again, a document at a time, among so many systems. Where that system is broken, the choice stays."""
    for run in _whole_documents(chunks):
        scores, candidates = _by_line_and_system(run, systems)
        sizes = np.concatenate([scored.sizes for _, scored in run])
        chosen = np.empty(len(sizes), np.int64)
        first = 0
        for _, members in groupby(segment.document for segments, _ in run for segment in segments):
            rows = np.arange(first, first + len(list(members)))
            chosen[rows] = candidates[rows, decide(scores[rows], sizes[rows])]
            first += len(rows)
        for segments, scored in run:
            own, chosen = np.split(chosen, [len(segments)])
            yield segments, replace(scored, choices=np.where(own == NO_CANDIDATE, scored.choices, own))
