"""The steps that every kind of tuning shares: fitting the features, making the model, and running it on its dev set."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.groups import choose_groups, refuse_unused_resources
from sysselect.features.groups.base import Sample
from sysselect.features.groups.extraction import CrossFitting
from sysselect.features.groups.folds import assign_folds
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.posterior.habits import NgramHabits
from sysselect.model.parameters import Parameters, default_parameters
from sysselect.model.resources import for_storing
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import counted, log, progress
from sysselect.selection.choices import Selection
from sysselect.selection.model import Model
from sysselect.selection.scorer import Scorer

# On fewer lines than this, the mean gain over the public sets is near zero.
FEW_LINES = 100


def warn_if_short(lines: int, consequence: str) -> None:
    """Tell the user the `consequence` if a dev set has too few `lines`."""
    if lines < FEW_LINES:
        log.warning(f"the dev set has only {counted(lines, 'line')}, so {consequence}")


def one_blas_thread() -> threadpool_limits:
    """Limit BLAS to one thread: it sums in another order with more, and a model must not depend on their number."""
    import scipy.optimize  # noqa: F401  (It loads a BLAS of its own, which the limit must find.)

    return threadpool_limits(1)


def cross_fit(
    sampled: SampledInput,
    labelled: BoolArray,
    features: Sequence[str],
    nested: bool,
    default: Parameters | None = None,
    beyond: Callable[[], Sequence[NgramHabits]] = tuple,
) -> CrossFitting:
    """Fit the named groups of `features` to a dev set's sample, looking only at the `labelled` segments' references.

    With `nested`, the result also serves cross-validation. States shrink towards those of the `default` model.
    `beyond` gives the habits of the lines outside the sample, and is called only if the posteriors are wanted.
    """
    groups = choose_groups(features, sampled.analysis)
    refuse_unused_resources(groups, sampled.analysis, "--features")
    sampled.warn_about_systems()
    log.info(f"Feature groups: {', '.join(groups)}.")
    defaults = (default or default_parameters()).states
    habits = beyond() if POSTERIOR.name in groups else ()
    sample = Sample(sampled.pool, assign_folds(sampled.analysis), labelled, defaults, habits_beyond=habits)
    with progress("Fitting features"):
        return CrossFitting(sample, groups, nested)


def model_of(crossing: CrossFitting, weights: Mapping[str, float], metric: str) -> Model:
    """Make the model of some fitted features and their weights, which were tuned for a metric."""
    pool = crossing.sample.pool
    states = dict(crossing.states)
    if beyond := crossing.sample.habits_beyond:
        # The folds' states hold only the n-grams of the sample, which keeps them small.
        posterior = states[POSTERIOR.name]
        habits = [own.completed_by(other) for own, other in zip(posterior.memories, beyond, strict=True)]
        states[POSTERIOR.name] = replace(posterior, memories=habits)
    return Model(
        weights=weights,
        states=states,
        systems=pool.corpus.names,
        metric=metric,
        ensemble=pool.ensemble,
        needs_source=pool.corpus.sources is not None,
        **for_storing(pool.analysis.settings),
    )


def run_on(sampled: SampledInput, model: Model) -> tuple[IntArray, list[Selection]]:
    """Give the candidates that a model chooses on all of its own dev set, and its selections with their reasons."""
    scorer = replace(Scorer.of(model, sampled.pool), fusion=model.fusion, with_reasons=True)
    choices = []
    selections: list[Selection] = []
    candidates = 0
    for segments, scored in sampled.map(scorer.choose):
        choices.append(candidates + scored.choices)
        candidates += len(scored.scores)
        selections += scored.selections(segments, len(selections) + 1)
    return np.concatenate(choices), selections
