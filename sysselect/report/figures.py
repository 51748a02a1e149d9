"""The figures of a report, as plain data for the template to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.errors import FIVE_CLASSES, SegmentErrors, corpus_rates
from sysselect.evaluation.oracles import Oracle
from sysselect.evaluation.references import ReferencedSet
from sysselect.evaluation.scores import estimates
from sysselect.features.arrays import FloatArray, ratio
from sysselect.features.ensemble import similarities
from sysselect.features.pool import Pool
from sysselect.mert.bootstrap import Estimate

# A heat map with more rows or columns can no longer be read.
MAX_ROWS = 200
MAX_COLUMNS = 40
COMBINATION = "combination"
CLASS_LABELS = ("inflection", "order", "missing", "extra", "lexical")


@dataclass(frozen=True)
class Bars:
    """A bar for each name."""

    kind: ClassVar = "bars"
    title: str
    note: str
    values: Mapping[str, float]
    unit: str = ""


@dataclass(frozen=True)
class Intervals:
    """Scores with their intervals, on one scale."""

    kind: ClassVar = "intervals"
    title: str
    note: str
    rows: Sequence[tuple[str, Estimate, str]]
    """A name, a score and a style."""


@dataclass(frozen=True)
class HeatMap:
    """A table whose cells are shaded."""

    kind: ClassVar = "heat"
    title: str
    note: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: FloatArray
    shades: FloatArray
    """From 0 to 1, for each value."""
    digits: int = 0


@dataclass(frozen=True)
class Curve:
    """A line through labelled points."""

    kind: ClassVar = "curve"
    title: str
    note: str
    points: Sequence[tuple[str, float]]


Figure = Bars | Intervals | HeatMap | Curve


def _stretched(values: FloatArray, axis: int | None) -> FloatArray:
    """Scale the values to run from 0 to 1 along an axis, or over all of them."""
    return ratio(values - values.min(axis, keepdims=True), np.ptp(values, axis, keepdims=True))


def picks(shares: Mapping[str, float], note: str) -> Bars:
    """Show each system's percentage of the choices, with a note."""
    return Bars("How often each system was chosen", note, dict(sorted(shares.items(), key=lambda item: -item[1])), "%")


def agreement(pool: Pool) -> HeatMap:
    """Show how alike the systems of a pool are."""
    alike, _ = similarities(pool.analysis, np.ones(len(pool.votes), bool))
    order = np.argsort(-alike.sum(axis=1), kind="stable")[:MAX_COLUMNS]
    shown = 100 * alike[np.ix_(order, order)]
    labels = [pool.corpus.names[system] for system in order]
    note = "Mean chrF between two systems. Above 90, they are near-duplicates."
    for name, original in pool.ensemble.originals.items():
        note += f" {name} and {original} count as one engine."
    return HeatMap("Agreement", note, labels, labels, shown, _stretched(shown, None) ** 2)


def scores(metric: str, engines: Mapping[str, Estimate], combination: Estimate | None) -> Intervals:
    """Show the scores of the `engines`, and of any `combination`, by the `metric` with this name."""
    objective = objective_named(metric)
    rows = [(name, score, "system") for name, score in engines.items()]
    if combination:
        rows.append((COMBINATION, combination, "ours"))
    rows.sort(key=lambda row: -objective.sign * row[1].value)
    return Intervals(objective.label, "Against the references, with 95% bootstrap intervals.", rows)


def scores_on(referenced: ReferencedSet, metric: str, texts: Sequence[str] | None) -> Intervals:
    """Show the `scores` of the engines of a `referenced` set, and of any combination's `texts`."""
    engines, _ = estimates(referenced.by_system(metric), metric)
    combination = None if texts is None else _score_of(texts, referenced, metric)
    return scores(metric, dict(zip(referenced.systems, engines, strict=True)), combination)


def _score_of(texts: Sequence[str], referenced: ReferencedSet, metric: str) -> Estimate:
    [score], _ = estimates(referenced.statistics_of(texts, metric)[None], metric)
    return score


def analysis(oracle: Oracle, texts: Sequence[str] | None) -> list[Figure]:
    """Show the ceilings, documents and error profiles of an oracle's set, and of any combination's `texts`."""
    figures: list[Figure] = [_ceilings(oracle, texts)]
    if oracle.documents:
        figures.append(_documents(oracle))
    if oracle.referenced.corpus.names:
        figures.append(_error_profiles(oracle.referenced, texts))
    return figures


def _ceilings(oracle: Oracle, texts: Sequence[str] | None) -> Intervals:
    rows = [(name, score, "system") for name, score in oracle.baselines.items()]
    if texts is not None:
        rows.append((COMBINATION, _score_of(texts, oracle.referenced, oracle.metric), "ours"))
    rows += [(f"ceiling: {name}", score, "oracle") for name, score in oracle.oracles.items()]
    note = (
        f"The {oracle.label} that perfect choices would reach. An oracle is not an engine and cannot be used: "
        "it picks among the engines' outputs by looking at the references."
    )
    return Intervals("Room for improvement", note, rows)


def _documents(oracle: Oracle) -> HeatMap:
    objective = objective_named(oracle.metric)
    documents = list(oracle.documents)[:MAX_ROWS]
    systems = sorted(oracle.systems, key=lambda name: -objective.sign * oracle.systems[name])[:MAX_COLUMNS]
    values = np.array([[oracle.documents[document][system] for system in systems] for document in documents])
    note = f"{objective.label} on {len(documents)} of {len(oracle.documents)} documents. Within a row, bluer is better."
    return HeatMap(
        "Documents by systems", note, documents, systems, values, _stretched(objective.sign * values, 1) ** 3
    )


def _error_profiles(referenced: ReferencedSet, texts: Sequence[str] | None) -> HeatMap:
    corpus = referenced.corpus
    settings = referenced.sampled.settings
    outputs = [] if texts is None else [(COMBINATION, texts)]
    for system, name in enumerate(corpus.names[:MAX_COLUMNS]):
        outputs.append((name, [text or "" for text in corpus.output_of(system)]))
    rows = []
    for _, lines in outputs:
        rates = corpus_rates([SegmentErrors.of(lines, corpus.references, settings.tokenizer, settings.target_language)])
        rows.append([rates[name][1] for name in FIVE_CLASSES])
    values = np.array(rows)
    note = "Hjerson's rates, in errors per 100 words. Within a column, bluer is more."
    return HeatMap("Error classes", note, [name for name, _ in outputs], CLASS_LABELS, values, _stretched(values, 0), 1)


def weights(influence: Mapping[str, float]) -> Bars:
    """Show the `influence` of each kind of reason on the choices, the greatest first."""
    note = "How far each kind of reason sways the choices: the usual spread of its points within a segment."
    return Bars("Weights", note, dict(sorted(influence.items(), key=lambda item: -item[1])))


def tuning_curve(curve: Sequence[float], label: str) -> Curve:
    """Show the dev score, under the metric with this label, at each step of the search."""
    steps = ["start", "smooth", *(str(sweep) for sweep in range(1, len(curve) - 1))]
    note = f"Dev {label} on cross-fitted features, after the smooth fit and each sweep of MERT, less its penalty."
    return Curve("Tuning curve", note, list(zip(steps, curve, strict=True)))
