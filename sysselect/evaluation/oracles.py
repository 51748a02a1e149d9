"""How much there is to gain, found by choosing with the references at hand (section 3 of Vilar et al. 2011)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.evaluation.scores import estimates
from sysselect.features.arrays import FloatArray, IntArray, group_sums, offsets_of, row_sums
from sysselect.features.metrics.statistics import metric_statistics
from sysselect.fusion.alignment import align_with_choices
from sysselect.fusion.sentences import sentence_groups
from sysselect.mert.bootstrap import Estimate
from sysselect.mert.oracle import greedy, iterated
from sysselect.mert.problem import Problem
from sysselect.pipeline.chunks import segments_of
from sysselect.selection.choices import Scored, Selection
from sysselect.tables import Cell, Table

MAX_SENTENCES = 20
SEGMENT_ORACLE = "segment oracle, iterated"


@dataclass(frozen=True)
class Oracle:
    metric: str
    scores: Mapping[str, Estimate]
    """The worst and the best system, and each oracle."""
    systems: Mapping[str, float]
    shares: Mapping[str, float]
    """Of the iterated oracle's picks, in percent; systems that tie share a pick."""
    losses: Mapping[str, float]
    """What that oracle loses without each system."""
    documents: Mapping[str, Mapping[str, float]]
    """The score of each system on each document."""
    selections: Sequence[Selection]
    dev: ReferencedSet

    @property
    def texts(self) -> list[str]:
        return [selection.text for selection in self.selections]

    def tables(self) -> list[Table]:
        label = objective_named(self.metric).label
        ranking = sorted(self.shares, key=lambda name: -self.losses.get(name, 0))
        worth = [(name, self.systems[name], self.shares[name], self.losses.get(name)) for name in ranking]
        by_document: list[list[Cell]] = [[document, *scores.values()] for document, scores in self.documents.items()]
        tables = [
            Table(
                "Oracles",
                ["selection", label, "low", "high"],
                [(n, e.value, e.low, e.high) for n, e in self.scores.items()],
            ),
            Table("What each system adds", ["system", label, "% of picks", "loss without it"], worth),
            Table("Documents by systems", ["document", *self.systems], by_document, digits=1),
        ]
        return [table for table in tables if table.rows]


def document_statistics(dev: ReferencedSet, metric: str) -> tuple[list[str], IntArray, FloatArray]:
    """The documents, each segment's, and statistics [document, system, statistic]."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(dev.corpus.documents or ()))}
    of_segment = np.array([numbers[name] for name in dev.corpus.documents or ()])
    sums = np.stack([group_sums(own, of_segment, len(numbers)) for own in dev.by_system(metric)], axis=1)
    return list(numbers), of_segment, sums


def _best_of(statistics: FloatArray, offsets: IntArray, metric: str, start: IntArray | None = None) -> IntArray:
    return iterated(Problem(statistics, statistics, offsets, objective_named(metric)), start)


def _sentence_oracle(dev: ReferencedSet, metric: str, choices: IntArray) -> FloatArray | None:
    """Improve the segment oracle one sentence position at a time; None if no segment has several sentences."""
    corpus, groups = (
        dev.corpus,
        sentence_groups(align_with_choices(dev.sampled.pool, choices), np.ones(len(choices), bool)),
    )
    paragraphs = {segment: list(own) for segment, own in groupby(groups, key=lambda group: group.segment)}
    if not paragraphs:
        return None
    parts = [[corpus.texts[choice]] for choice in choices]
    for segment, own in paragraphs.items():
        parts[segment] = [group.texts[0] + group.spacing for group in own]
    for place in range(min(MAX_SENTENCES, max(map(len, paragraphs.values())))):
        offers = {
            s: [text + own[place].spacing for text in own[place].texts]
            for s, own in paragraphs.items()
            if place < len(own)
        }
        variants = [
            ["".join([*own[:place], offer, *own[place + 1 :]]) for offer in offers[s]]
            if s in offers
            else ["".join(own)]
            for s, own in enumerate(parts)
        ]
        offsets, texts = offsets_of(map(len, variants)), [text for own in variants for text in own]
        statistics = metric_statistics(
            metric, texts, offsets, corpus.references, dev.sampled.analysis.settings.tokenizer
        )
        picks = _best_of(statistics, offsets, metric, offsets[:-1])
        for segment, offered in offers.items():
            parts[segment][place] = offered[picks[segment] - offsets[segment]]
    return statistics[picks]


def find_oracles(dev: ReferencedSet, metric: str) -> Oracle:
    corpus, problem, by_system = dev.corpus, dev.problem(metric), dev.by_system(metric)
    objective, statistics = problem.objective, problem.statistics
    utilities = objective.utilities(by_system.sum(axis=1))
    worst, best = int(utilities.argmin()), int(utilities.argmax())
    rows = {f"worst system ({dev.systems[worst]})": by_system[worst]} if len(dev.systems) > 1 else {}
    rows[f"best system ({dev.systems[best]})"] = by_system[best]

    documents = {}
    if corpus.documents and corpus.names:
        names, of_segment, sums = document_statistics(dev, metric)
        documents = {
            n: dict(zip(corpus.names, row, strict=True))
            for n, row in zip(names, objective.scores(sums).tolist(), strict=True)
        }
        offsets = np.arange(len(names) + 1) * len(corpus.names)
        picks = _best_of(sums.reshape(offsets[-1], -1), offsets, metric, offsets[:-1] + best) - offsets[:-1]
        rows["document oracle"] = by_system[picks[of_segment], np.arange(len(corpus))]
    first_pass = greedy(statistics, problem.offsets, objective, np.zeros(statistics.shape[1]))
    choices = iterated(problem, first_pass)
    rows |= {"segment oracle, greedy": statistics[first_pass], SEGMENT_ORACLE: statistics[choices]}
    if (below := _sentence_oracle(dev, metric, choices)) is not None:
        rows["sentence oracle, within segments"] = below

    tied = (statistics == statistics[choices][corpus.segment]).all(axis=1)
    shares, losses = corpus.shares(tied * 1.0), {}
    for system, name in enumerate(corpus.names if len(corpus.names) > 1 else ()):
        others = corpus.systems != system
        rest = problem.keep(others | (row_sums(others, corpus.offsets) == 0)[corpus.segment])
        loss = objective.score(statistics[choices]) - objective.score(rest.statistics[iterated(rest)])
        losses[name] = max(0.0, objective.sign * loss)
    scored = Scored.of(dev.sampled.pool, objective.scores(statistics), choices)
    return Oracle(
        metric=metric,
        scores=dict(zip(rows, estimates(np.array(list(rows.values())), metric)[0], strict=True)),
        systems=dict(zip(dev.systems, (objective.sign * utilities).tolist(), strict=True)),
        shares={
            name: 100 * float(shares[corpus.systems == system].sum()) / len(corpus)
            for system, name in enumerate(corpus.names)
        },
        losses=losses,
        documents=documents,
        selections=list(scored.selections(segments_of(dev.sampled.blocks), 1)),
        dev=dev,
    )
