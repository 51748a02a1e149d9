"""The figures of a report, as plain data for the template to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from sysselect.evaluation.errors import FIVE_CLASSES, SegmentErrors, corpus_rates
from sysselect.evaluation.oracles import Oracle
from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.evaluation.scores import estimates
from sysselect.features.arrays import FloatArray, ratio
from sysselect.features.ensemble import similarities
from sysselect.features.pool import Pool
from sysselect.mert.bootstrap import Estimate

MAX_ROWS = 200
MAX_COLUMNS = 40
WEIGHTS_SHOWN = 20
COMBINATION = "combination"
CLASS_LABELS = ("inflection", "order", "missing", "extra", "lexical")


@dataclass(frozen=True)
class Bars:
    kind: ClassVar = "bars"
    title: str
    note: str
    values: Mapping[str, float]
    unit: str = ""


@dataclass(frozen=True)
class Intervals:
    kind: ClassVar = "intervals"
    title: str
    note: str
    rows: Sequence[tuple[str, Estimate, str]]
    """A name, a score and a style."""


@dataclass(frozen=True)
class HeatMap:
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
    kind: ClassVar = "curve"
    title: str
    note: str
    points: Sequence[tuple[str, float]]


Figure = Bars | Intervals | HeatMap | Curve


def _stretched(values: FloatArray, axis: int | None) -> FloatArray:
    return ratio(values - values.min(axis, keepdims=True), np.ptp(values, axis, keepdims=True))


def picks(shares: Mapping[str, float], note: str) -> Bars:
    return Bars("How often each system was chosen", note, dict(sorted(shares.items(), key=lambda item: -item[1])), "%")


def agreement(pool: Pool) -> HeatMap:
    names = pool.analysis.corpus.names
    alike = 100 * similarities(pool.analysis, np.ones(len(pool.votes), bool))[0]
    order = np.argsort(-alike.sum(axis=1), kind="stable")[:MAX_COLUMNS]
    shown, labels = alike[np.ix_(order, order)], [names[system] for system in order]
    twins = "".join(
        f" {name} and {original} count as one engine." for name, original in pool.ensemble.originals.items()
    )
    note = f"Mean chrF between two systems. Above 90, they are near-duplicates.{twins}"
    return HeatMap("Agreement", note, labels, labels, shown, _stretched(shown, None) ** 2)


def against_references(oracle: Oracle, texts: Sequence[str] | None, caveat: str = "") -> list[Figure]:
    """Scores, documents and error profiles; `texts` are the combination's, if there is one."""
    dev, objective = oracle.dev, objective_named(oracle.metric)
    scores = estimates(dev.by_system(oracle.metric), oracle.metric)[0]
    rows = [(name, score, "system") for name, score in zip(dev.systems, scores, strict=True)]
    rows += [(name, score, "oracle") for name, score in oracle.scores.items() if "system (" not in name]
    if texts is not None:
        rows.append(
            (COMBINATION, estimates(dev.statistics_of(texts, oracle.metric)[None], oracle.metric)[0][0], "ours")
        )
    rows.sort(key=lambda row: -objective.sign * row[1].value)
    figures: list[Figure] = [Intervals(objective.label, f"With 95% bootstrap intervals. {caveat}", rows)]
    if oracle.documents:
        names = list(oracle.documents)[:MAX_ROWS]
        values = np.array([list(oracle.documents[name].values()) for name in names])
        order = np.argsort(-objective.sign * np.array(list(oracle.systems.values())), kind="stable")[:MAX_COLUMNS]
        note = (
            f"{objective.label} on {len(names)} of {len(oracle.documents)} documents. Within a row, darker is better."
        )
        shown, systems = values[:, order], [dev.systems[system] for system in order]
        figures.append(
            HeatMap("Documents by systems", note, names, systems, shown, _stretched(objective.sign * shown, 1) ** 3)
        )
    return [*figures, *([_error_profiles(dev, texts)] if dev.corpus.names else [])]


def _error_profiles(dev: ReferencedSet, texts: Sequence[str] | None) -> HeatMap:
    corpus, settings = dev.corpus, dev.sampled.analysis.settings
    outputs = [] if texts is None else [(COMBINATION, texts)]
    outputs += [
        (name, [text or "" for text in corpus.output_of(system)])
        for system, name in enumerate(corpus.names[:MAX_COLUMNS])
    ]
    found = (
        corpus_rates([SegmentErrors.of(own, corpus.references, settings.tokenizer, settings.target_language)])
        for _, own in outputs
    )
    values = np.array([[rates[name][1] for name in FIVE_CLASSES] for rates in found])
    note = "Hjerson's rates, in errors per 100 words. Within a column, darker is more."
    return HeatMap("Error classes", note, [name for name, _ in outputs], CLASS_LABELS, values, _stretched(values, 0), 1)


def weights(influence: Mapping[str, float]) -> Bars:
    largest = sorted(influence.items(), key=lambda item: -abs(item[1]))[:WEIGHTS_SHOWN]
    return Bars("Weights", "The largest, each times its feature's spread within a segment.", dict(largest))


def tuning_curve(curve: Sequence[float], label: str) -> Curve:
    steps = ["start", "smooth", *(str(sweep) for sweep in range(1, len(curve) - 1))]
    return Curve(
        "Tuning curve",
        f"Dev {label} on cross-fitted features, after the smooth fit and each sweep of MERT, less its penalty.",
        list(zip(steps, curve, strict=True)),
    )
