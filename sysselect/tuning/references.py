"""Tuning a model on a dev set with references."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from threadpoolctl import threadpool_limits

from sysselect.dataset import Dataset
from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.arrays import BoolArray
from sysselect.features.arrays.kernels import THREADS
from sysselect.features.exceptions import InputError
from sysselect.features.groups import choose_groups
from sysselect.features.groups.base import Sample
from sysselect.features.groups.extraction import CrossFitting
from sysselect.features.groups.folds import FOLDS, assign_folds
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import translates_tags
from sysselect.mert.bootstrap import Estimate
from sysselect.model.fusion import LEVELS
from sysselect.model.parameters import Model, default_model
from sysselect.model.resources import for_storing
from sysselect.pipeline.chunks import segments_of
from sysselect.progress import progress
from sysselect.selection.choices import Selection
from sysselect.selection.preparation import SampledInput
from sysselect.selection.scorer import Scorer, best_eligible
from sysselect.tables import Cell, Table
from sysselect.tuning.cross_validation import Fit, Fitter

log = logging.getLogger("sysselect")

FEW_LINES = 100
HOPELESS_BLEU = 5


@dataclass(frozen=True)
class Recipe:
    """What to tune, and how."""

    metric: str = "bleu"
    features: Sequence[str] = ("default",)
    fuse: str | None = None
    seed: int = 0
    estimate: bool = True
    """Whether to cross-validate the gain. That takes most of the time and does not change the model."""

    def __post_init__(self) -> None:
        objective_named(self.metric)
        if self.fuse not in (None, *LEVELS):
            raise InputError(f"{self.fuse!r} is not one of {', '.join(LEVELS)}")
        if self.seed < 0:
            raise InputError("the seed must be at least 0")


@dataclass(frozen=True)
class Tuning:
    model: Model
    best_system: str
    best_score: float
    dev_score: float
    """The model's on the dev set, which it has seen."""
    gain: Estimate | None
    """The cross-validated difference from the best single system: what to expect on new text."""
    follows: bool
    curve: Sequence[float]
    selections: Sequence[Selection]
    dev: ReferencedSet

    def tables(self) -> list[Table]:
        label, gain = objective_named(self.model.metric).label, self.gain
        rows: list[list[Cell]] = [
            [f"best system ({self.best_system})", self.best_score, None, None],
            ["model, on the dev set it has seen", self.dev_score, None, None],
        ]
        if gain:
            rows.append(["expected change on new text", gain.value, gain.low, gain.high])
        note = "The expected change is against the best system, cross-validated, with a 95% interval."
        return [Table("Dev scores", ["measure", label, "low", "high"], rows, note=note)]


def one_blas_thread() -> threadpool_limits:
    """BLAS sums in another order with another number of threads, and the model must not depend on that."""
    import scipy.optimize  # noqa: F401  (It loads a BLAS of its own, which the limit must find.)

    return threadpool_limits(1)


def cross_fit(
    sampled: SampledInput, labelled: BoolArray, features: Sequence[str], nested: bool, default: Model
) -> CrossFitting:
    sampled.warn_about_systems()
    sample = Sample(sampled.pool, assign_folds(sampled.analysis), labelled, default.states)
    with progress("Fitting features"):
        return CrossFitting(sample, choose_groups(features, sampled.analysis), nested)


def model_of(crossing: CrossFitting, weights: dict[str, float], metric: str) -> Model:
    analysis = crossing.sample.pool.analysis
    settings, fingerprints = for_storing(analysis.settings)
    return Model(
        weights=weights,
        states=crossing.states,
        settings=settings,
        systems=analysis.corpus.names,
        metric=metric,
        ensemble=crossing.sample.pool.ensemble,
        needs_source=analysis.corpus.sources is not None,
        fingerprints=fingerprints,
    )


def selector_of(model: Model, sampled: SampledInput) -> Scorer:
    """A tuned model on its own dev set."""
    settings, ensemble = sampled.analysis.settings, sampled.pool.ensemble
    return Scorer(
        settings,
        model.systems,
        ensemble,
        model.states,
        model.weights,
        model.bayes,
        fusion=model.fusion,
        with_reasons=True,
    )


def fit_folds(fitter: Fitter, hidden: Sequence[int | None]) -> list[Fit]:
    with ThreadPoolExecutor(THREADS) as executor, progress("Tuning", len(hidden)) as advance:
        fits = []
        for fit in executor.map(fitter.fit, hidden):
            fits.append(fit)
            advance(1)
        return fits


def _with_house_style(dev: ReferencedSet) -> ReferencedSet:
    """The guards must not prefer what the user's own translators avoid."""
    analysis = dev.sampled.analysis
    translated = translates_tags(dev.corpus.sources or (), dev.corpus.references)
    analysis = replace(analysis, settings=replace(analysis.settings, translated_tags=translated))
    return ReferencedSet(replace(dev.sampled, analysis=analysis))


def tune_model(dataset: Dataset, settings: Settings, recipe: Recipe, default: Model | None = None) -> Tuning:
    """`default` is the model to start from and shrink towards."""
    dev, metric = _with_house_style(ReferencedSet.of(dataset, settings)), recipe.metric
    labelled = dev.labelled
    if not labelled.any():
        raise InputError("every reference is blank")
    if labelled.sum() < FEW_LINES:
        log.warning(f"{labelled.sum()} lines teach little: the model stays near the default, and its gain is uncertain")
    with one_blas_thread():
        nested = recipe.estimate or recipe.fuse is not None
        crossing = cross_fit(dev.sampled, labelled, recipe.features, nested, default or default_model())
        fitter, statistics = (Fitter(dev, crossing, metric, recipe.seed, crossing.names), dev.statistics(metric))
        fit, *outer = fit_folds(fitter, [None, *range(FOLDS if nested else 0)])
        model, gain = model_of(crossing, fit.weights, metric), None
        if nested:
            scores = fitter.held_out_scores(outer)
            held_out = statistics[best_eligible(dev.sampled.pool, scores)]
            if recipe.fuse:
                from sysselect.tuning.fusion import tune_fusion

                fusion, held_out = tune_fusion(fitter, scores, recipe.fuse)
                model = replace(model, fusion=fusion)
            gain = fitter.gain(held_out, fitter.baseline_statistics(outer))

    scored = selector_of(model, dev.sampled).choose(dev.sampled.pool)
    selections = list(scored.selections(segments_of(dev.sampled.blocks), 1))
    objective, best = objective_named(metric), dev.systems[fit.baseline]
    best_score = objective.score(dev.by_system(metric)[fit.baseline])
    if round(best_score, 6) == (100 if objective.sign > 0 else 0):
        log.warning(f"{best} equals the reference; is the reference among the systems by mistake?")
    elif metric == "bleu" and best_score < HOPELESS_BLEU:
        log.warning(f"even the best system has {best_score:.1f} BLEU; are the references right, and in line?")
    if fit.follows:
        log.warning(f"selection does not beat {best} on this dev set, so the model follows it wherever it is sound")
    elif gain and gain.low < 0 < gain.high:
        log.info(
            f"This dev set cannot tell the model from {best} alone; selection usually gains, and more lines would show."
        )
    return Tuning(
        model=model,
        best_system=best,
        best_score=best_score,
        dev_score=objective.score(dev.statistics_of([selection.text for selection in selections], metric)),
        gain=gain,
        follows=fit.follows,
        curve=fit.curve,
        selections=selections,
        dev=dev,
    )
