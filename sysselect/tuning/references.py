"""Tuning a model on a dev set with references."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sysselect.dataset import Dataset
from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.corpus import plain_form
from sysselect.features.exceptions import InputError
from sysselect.features.groups.folds import FOLDS
from sysselect.features.settings import Settings
from sysselect.mert.bootstrap import Estimate
from sysselect.model.parameters import Parameters
from sysselect.progress import counted, log
from sysselect.selection.choices import Selection
from sysselect.selection.model import Model
from sysselect.selection.scorer import best_eligible
from sysselect.tables import Cell, Table
from sysselect.tuning.cross_validation import Fitter
from sysselect.tuning.fusion import tune_fusion
from sysselect.tuning.steps import cross_fit, model_of, one_blas_thread, selections_on

# On fewer lines than this, the mean gain over the public sets is near zero.
FEW_LINES = 100
# Even engines for rare languages score more than this against references that belong to their source.
HOPELESS_BLEU = 5
# On more lines than this, no engine equals the references by chance.
MAX_PERFECT_LINES = 10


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
        if self.seed < 0:
            raise InputError("the seed must be at least 0")


@dataclass(frozen=True)
class Tuning:
    """A tuned model, and how it does on its dev set."""

    model: Model
    best_system: str
    best_score: float
    dev_score: float
    """The model's score on the dev set, which it has seen."""
    gain: Estimate | None
    """The cross-validated difference from the best single system, which is what to expect on new text."""
    follows: bool
    """Whether selection lost to the best system, so that the model just follows it."""
    curve: Sequence[float]
    selections: Sequence[Selection]
    dev: ReferencedSet

    def tables(self) -> list[Table]:
        """Present the dev scores and the expected change."""
        rows: list[list[Cell]] = [
            [f"best system ({self.best_system})", self.best_score, None, None],
            ["model, on the dev set it has seen", self.dev_score, None, None],
        ]
        if self.gain:
            rows.append(["expected change on new text", self.gain.value, self.gain.low, self.gain.high])
        header = ["measure", objective_named(self.model.metric).label, "low", "high"]
        note = "The expected change is against the best system, cross-validated, with a 95% interval."
        return [Table("Dev scores", header, rows, note=note)]


def _check_references(dev: ReferencedSet) -> None:
    corpus = dev.corpus
    lines = int(dev.labelled.sum())
    if not lines:
        raise InputError("every reference is blank")
    for system, name in enumerate(corpus.names if lines > MAX_PERFECT_LINES else ()):
        pairs = zip(corpus.output_of(system), corpus.references, strict=True)
        if all((text or "") in map(plain_form, references) for text, references in pairs):
            raise InputError(f"{name} equals the reference on every line; leave that file out of the systems")
    if lines < FEW_LINES:
        log.warning(
            f"the dev set has only {counted(lines, 'line')}, so the model stays near the default "
            "and its gain is uncertain"
        )


def _advise(result: Tuning) -> None:
    best = result.best_system
    if result.model.metric == "bleu" and result.best_score < HOPELESS_BLEU:
        log.warning(f"even the best system has {result.best_score:.1f} BLEU; are these the right references?")
    if result.follows:
        log.warning(f"selection does not beat {best} on this dev set, so the model follows it wherever it is sound")
    elif result.gain and result.gain.low < 0 < result.gain.high:
        log.info(f"This dev set is too small to tell the model from {best} alone. Selection usually gains.")


def tune_model(dataset: Dataset, settings: Settings, recipe: Recipe, default: Parameters | None = None) -> Tuning:
    """Tune on a dataset under some settings, by a recipe. The model shrinks towards `default`, or the shipped one."""
    dev = ReferencedSet.of(dataset, settings).for_tuning()
    _check_references(dev)
    metric = recipe.metric
    nested = recipe.estimate or recipe.fuse is not None
    gain = None
    with one_blas_thread():
        crossing = cross_fit(dev.sampled, dev.labelled, recipe.features, nested, default)
        # The fits run on several threads, which share these.
        statistics = dev.statistics(metric)
        fitter = Fitter(dev, crossing, metric, recipe.seed, crossing.names)
        fit, *outer_fits = fitter.fit_each([None, *range(FOLDS)] if nested else [None])
        model = model_of(crossing, fit.weights, metric)
        if nested:
            scores = fitter.held_out_scores(outer_fits)
            held_out = statistics[best_eligible(dev.sampled.pool, scores)]
            if recipe.fuse:
                fusion, held_out = tune_fusion(fitter, scores, recipe.fuse)
                model = replace(model, fusion=fusion)
            gain = fitter.gain(held_out, fitter.baseline_statistics(outer_fits))

    selections = selections_on(dev.sampled, model)
    objective = objective_named(metric)
    result = Tuning(
        model=model,
        best_system=dev.systems[fit.baseline],
        best_score=objective.score(dev.by_system(metric)[fit.baseline]),
        dev_score=objective.score(dev.statistics_of([selection.text for selection in selections], metric)),
        gain=gain,
        follows=fit.follows,
        curve=fit.curve,
        selections=selections,
        dev=dev,
    )
    _advise(result)
    return result
