"""How much there is to gain, found by choosing with the references at hand (section 3 of Vilar et al. 2011)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.references import ReferencedSet
from sysselect.evaluation.scores import estimates_by
from sysselect.features.arrays import FloatArray, IntArray, offsets_of, row_sums
from sysselect.fusion.alignment import align_with_choices
from sysselect.fusion.sentences import SentenceGroup, sentence_groups
from sysselect.mert.bootstrap import Estimate
from sysselect.mert.oracle import greedy, iterated
from sysselect.mert.problem import Problem
from sysselect.pipeline.chunks import segments_of
from sysselect.selection.choices import Selection
from sysselect.selection.scored import Scored
from sysselect.tables import Cell, Table

# Each place in a paragraph takes a pass over the whole set, and few paragraphs are longer than this.
MAX_SENTENCES = 20
METRIC_DIGITS = 2
SEGMENT_ORACLE = "segment oracle, iterated"

Paragraphs = dict[int, list[SentenceGroup]]
"""The groups of sentences of each segment that has several."""


@dataclass(frozen=True)
class Ceiling:
    """The best that selection could do on a set by some measure, and what each system contributes."""

    label: str
    """The name of the measure."""
    digits: int
    """How many of its decimals people see."""
    baselines: Mapping[str, Estimate]
    """The scores of the worst and the best system."""
    oracles: Mapping[str, Estimate]
    """The score of each kind of oracle."""
    systems: Mapping[str, float]
    shares: Mapping[str, float]
    """Each system's percentage of the iterated oracle's picks. Systems that tie share a pick."""
    losses: Mapping[str, float]
    """What that oracle loses without each system."""
    documents: Mapping[str, Mapping[str, float]]
    """The score of each system on each document."""
    selections: Sequence[Selection]

    @property
    def scores(self) -> dict[str, Estimate]:
        """The scores of the worst and the best system, and of each oracle."""
        return {**self.baselines, **self.oracles}

    @property
    def texts(self) -> list[str]:
        """The iterated oracle's choices."""
        return [selection.text for selection in self.selections]

    def systems_table(self) -> Table:
        """Present what each system adds, the most valuable first."""
        ranking = sorted(self.shares, key=lambda name: -self.losses.get(name, 0))
        rows = [(name, self.systems[name], self.shares[name], self.losses.get(name)) for name in ranking]
        header = ["system", self.label, "% of picks", "loss without it"]
        return Table(
            "What each system adds",
            header,
            rows,
            self.digits,
            column_digits={header.index("% of picks"): METRIC_DIGITS},
        )

    def tables(self) -> list[Table]:
        """Present the oracles, the systems and the documents, as far as the input has them."""
        scores = [(name, score.value, score.low, score.high) for name, score in self.scores.items()]
        by_document: list[list[Cell]] = [[document, *scores.values()] for document, scores in self.documents.items()]
        tables = [
            Table("Oracles", ["selection", self.label, "low", "high"], scores, self.digits),
            self.systems_table(),
            Table("Documents by systems", ["document", *self.systems], by_document, self.digits - 1),
        ]
        return [table for table in tables if table.rows]


@dataclass(frozen=True)
class Oracle(Ceiling):
    """The best that selection could do by a metric, with the references at hand."""

    metric: str
    referenced: ReferencedSet


def baselines_of(names: Sequence[str], by_system: FloatArray, utilities: FloatArray) -> dict[str, FloatArray]:
    """Name the statistics of the worst and the best system, from those of all [system, segment, statistic]."""
    worst = int(utilities.argmin())
    best = int(utilities.argmax())
    baselines = {f"worst system ({names[worst]})": by_system[worst]} if len(names) > 1 else {}
    return baselines | {f"best system ({names[best]})": by_system[best]}


def _best_of(statistics: FloatArray, offsets: IntArray, metric: str, start: IntArray) -> IntArray:
    return iterated(Problem(statistics, statistics, offsets, objective_named(metric)), start)


def _document_oracle(referenced: ReferencedSet, metric: str, best_system: int) -> FloatArray:
    """Give the statistics [segment, statistic] of the best choice of one system for each document."""
    by_document = referenced.by_document(metric)
    offsets = np.arange(len(by_document.documents) + 1) * len(referenced.systems)
    starts = offsets[:-1]
    systems = _best_of(by_document.sums.reshape(offsets[-1], -1), offsets, metric, starts + best_system) - starts
    return referenced.by_system(metric)[systems[by_document.of_segment], np.arange(len(referenced.corpus))]


def _inspect(referenced: ReferencedSet, scores: FloatArray, choices: IntArray) -> tuple[list[Selection], Paragraphs]:
    """Put the choices past the guards, and cut them into sentences. The `scores` are those of all candidates."""
    selections: list[Selection] = []
    paragraphs: Paragraphs = {}
    for chunk, pool in referenced.pools():
        first = len(selections)
        last = first + len(pool.corpus)
        start, end = referenced.corpus.offsets[[first, last]]
        own_choices = choices[first:last] - start
        selections += Scored.of(pool, scores[start:end], own_choices).selections(segments_of(chunk), first + 1)
        for group in sentence_groups(align_with_choices(pool, own_choices), np.ones(last - first, bool)):
            paragraphs.setdefault(first + group.segment, []).append(group)
    return selections, paragraphs


def _sentence_oracle(
    referenced: ReferencedSet, metric: str, choices: IntArray, paragraphs: Paragraphs
) -> FloatArray | None:
    """Improve the segment oracle one place in the paragraphs at a time; give None if there are no paragraphs."""
    if not paragraphs:
        return None
    parts = [[referenced.corpus.texts[choice]] for choice in choices]
    for segment, own in paragraphs.items():
        parts[segment] = [group.texts[0] + group.spacing for group in own]
    for place in range(min(MAX_SENTENCES, max(map(len, paragraphs.values())))):
        offers = {
            segment: [text + own[place].spacing for text in own[place].texts]
            for segment, own in paragraphs.items()
            if place < len(own)
        }
        variants = [["".join(sentences)] for sentences in parts]
        for segment, offered in offers.items():
            before = "".join(parts[segment][:place])
            after = "".join(parts[segment][place + 1 :])
            variants[segment] = [before + offer + after for offer in offered]
        offsets = offsets_of(map(len, variants))
        statistics = referenced.statistics_of([text for texts in variants for text in texts], metric, offsets)
        picks = _best_of(statistics, offsets, metric, offsets[:-1])
        for segment, offered in offers.items():
            parts[segment][place] = offered[picks[segment] - offsets[segment]]
    return statistics[picks]


def _loss_without(system: int, referenced: ReferencedSet, problem: Problem, choices: IntArray) -> float:
    corpus = referenced.corpus
    others = corpus.systems != system
    alone = row_sums(others, corpus.offsets) == 0
    rest = problem.keep(others | alone[corpus.segment])
    objective = problem.objective
    loss = objective.score(problem.statistics[choices]) - objective.score(rest.statistics[iterated(rest)])
    return max(0.0, objective.sign * loss)


def find_oracles(referenced: ReferencedSet, metric: str) -> Oracle:
    """Find the best choices under a metric by document, by segment and by sentence."""
    corpus = referenced.corpus
    names = referenced.systems
    problem = referenced.problem(metric)
    objective = problem.objective
    statistics = problem.statistics
    by_system = referenced.by_system(metric)
    utilities = objective.utilities(by_system.sum(axis=1))
    best = int(utilities.argmax())

    has_documents = bool(corpus.documents and corpus.names)
    oracles = {"document oracle": _document_oracle(referenced, metric, best)} if has_documents else {}
    first_pass = greedy(statistics, problem.offsets, objective, np.zeros(statistics.shape[1]))
    choices = iterated(problem, first_pass)
    oracles |= {"segment oracle, greedy": statistics[first_pass], SEGMENT_ORACLE: statistics[choices]}
    selections, paragraphs = _inspect(referenced, objective.scores(statistics), choices)
    by_sentence = _sentence_oracle(referenced, metric, choices, paragraphs)
    if by_sentence is not None:
        oracles["sentence oracle, within segments"] = by_sentence

    tied = (statistics == statistics[choices][corpus.segment]).all(axis=1)
    picks = corpus.shares(tied.astype(float))
    numbered = list(enumerate(corpus.names))
    return Oracle(
        metric=metric,
        label=objective.label,
        digits=METRIC_DIGITS,
        baselines=estimates_by(baselines_of(names, by_system, utilities), objective),
        oracles=estimates_by(oracles, objective),
        systems=dict(zip(names, (objective.sign * utilities).tolist(), strict=True)),
        shares={name: 100 * float(picks[corpus.systems == system].sum()) / len(corpus) for system, name in numbered},
        losses={
            name: _loss_without(system, referenced, problem, choices) for system, name in numbered if len(names) > 1
        },
        documents=referenced.document_scores(metric) if has_documents else {},
        selections=selections,
        referenced=referenced,
    )
