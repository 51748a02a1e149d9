"""Choices that look beyond the segment: one system for a document, a penalty for switching, the greedy consensus."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.arrays import FloatArray, IntArray, row_of
from sysselect.mert.objectives import OBJECTIVES
from sysselect.mert.oracle import greedy
from sysselect.mert.problem import Problem
from sysselect.selection.choices import Scored

Stream = Iterable[tuple[list[Segment], Scored]]

BROKEN_COST = 10.0


def greedy_consensus(stream: Stream) -> Stream:
    """The choices not taken are the references, and each segment does the best for the score so far."""
    totals = np.zeros(10)
    for segments, scored in stream:
        assert scored.statistics is not None
        problem = Problem(scored.statistics, scored.statistics, scored.offsets, OBJECTIVES["bleu"]).keep(
            scored.eligible
        )
        choices = greedy(problem.statistics, problem.offsets, problem.objective, totals)
        yield segments, replace(scored, choices=np.flatnonzero(scored.eligible)[choices])


def best_path(scores: FloatArray, penalty: float) -> IntArray:
    """Viterbi: the system for each line of scores [line, system] with the best sum less the switches' penalties."""
    totals, origins = scores[0].copy(), np.zeros(scores.shape, np.int32)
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
    """One system for all lines, by their scores weighted by length; a broken line costs more than the worst."""
    worst = np.where(np.isfinite(scores), scores, np.inf).min(axis=1, keepdims=True)
    totals = (np.where(np.isfinite(scores), scores, worst - BROKEN_COST) * sizes[:, None]).sum(axis=0)
    return np.full(len(scores), totals.argmax())


def _whole_documents(stream: Stream) -> Iterator[list[tuple[list[Segment], Scored]]]:
    """Runs of chunks that no document reaches beyond."""
    held: list[tuple[list[Segment], Scored]] = []
    for segments, scored in stream:
        if held and held[-1][0][-1].document != segments[0].document:
            yield held
            held = []
        held.append((segments, scored))
    yield held


def by_document(stream: Stream, systems: int, decide: Callable[[FloatArray, FloatArray], IntArray]) -> Stream:
    """Let `decide(scores, sizes)` name a system for each line of a document. Its broken lines keep their choice."""
    for run in _whole_documents(stream):
        lines = sum(len(segments) for segments, _ in run)
        scores, candidates = np.full((lines, systems), -np.inf), np.full((lines, systems), -1)
        first = 0
        for segments, scored in run:
            kept = np.flatnonzero(scored.eligible)
            cells = first + row_of(scored.offsets)[kept], scored.systems[kept]
            scores[cells], candidates[cells] = scored.scores[kept].round(9), kept
            first += len(segments)
        sizes, first = np.concatenate([scored.sizes for _, scored in run]), 0
        chosen = np.empty(lines, np.int64)
        for _, members in groupby(segment.document for segments, _ in run for segment in segments):
            rows = np.arange(first, first + len(list(members)))
            chosen[rows], first = candidates[rows, decide(scores[rows], sizes[rows])], rows[-1] + 1
        for segments, scored in run:
            own, chosen = np.split(chosen, [len(segments)])
            yield segments, replace(scored, choices=np.where(own >= 0, own, scored.choices), reasons=())
