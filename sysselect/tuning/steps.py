"""The steps that every kind of tuning shares: fitting the features, making the model, and running it on its dev set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from threadpoolctl import threadpool_limits

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.groups import choose_groups, refuse_unused_resources
from sysselect.features.groups.base import Sample
from sysselect.features.groups.extraction import CrossFitting
from sysselect.features.groups.folds import assign_folds
from sysselect.model.parameters import Parameters, default_parameters
from sysselect.model.resources import for_storing
from sysselect.pipeline.chunks import segments_of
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
    sampled: SampledInput, labelled: BoolArray, features: Sequence[str], nested: bool, default: Parameters | None = None
) -> CrossFitting:
    """Fit the named groups of `features` to a whole dev set, looking only at the `labelled` segments' references.

    With `nested`, the result also serves cross-validation. States shrink towards those of the `default` model.
    """
    groups = choose_groups(features, sampled.analysis)
    refuse_unused_resources(groups, sampled.analysis, "--features")
    sampled.warn_about_systems()
    sample = Sample(sampled.pool, assign_folds(sampled.analysis), labelled, (default or default_parameters()).states)
    with progress("Fitting features"):
        return CrossFitting(sample, groups, nested)


def model_of(crossing: CrossFitting, weights: Mapping[str, float], metric: str) -> Model:
    """Make the model of some fitted features and their weights, which were tuned for a metric."""
    pool = crossing.sample.pool
    return Model(
        weights=weights,
        states=crossing.states,
        systems=pool.corpus.names,
        metric=metric,
        ensemble=pool.ensemble,
        needs_source=pool.corpus.sources is not None,
        **for_storing(pool.analysis.settings),
    )


def run_on(sampled: SampledInput, model: Model) -> tuple[IntArray, list[Selection]]:
    """Give the candidates that a model chooses on its own dev set, and its selections with their reasons."""
    scorer = replace(Scorer.of(model, sampled.pool), fusion=model.fusion, with_reasons=True)
    scored = scorer.choose(sampled.pool)
    return scored.choices, list(scored.selections(segments_of(sampled.blocks)))
