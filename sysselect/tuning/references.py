"""Tuning a model on a dev set with references."""

from collections.abc import Mapping, Sequence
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
from sysselect.tuning.goal import BLEND, Goal, tuning_objective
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

    metric: str = BLEND
    features: Sequence[str] = ("default",)
    fuse: str | None = None
    seed: int = 0
    estimate: bool = True
    """Whether to cross-validate the gain. That takes most of the time and does not change the model."""

    def __post_init__(self) -> None:
        tuning_objective(self.metric)
        if self.seed < 0:
            raise InputError("the seed must be at least 0")


@dataclass(frozen=True)
class DevScores:
    """How a model does on its dev set by one measure."""

    label: str
    best_score: float
    dev_score: float
    """The model's score on the dev set, which it has seen."""
    gain: Estimate | None
    """The cross-validated difference from the best single system, which is what to expect on new text."""


def scores_table(best_system: str, measures: Sequence[DevScores], note: str = "") -> Table:
    """Present the dev scores and the expected change by each of the `measures`, with a further `note`."""
    header = ["measure"]
    best: list[Cell] = [f"best system ({best_system})"]
    seen: list[Cell] = ["model, on the dev set it has seen"]
    expected: list[Cell] = ["expected change on new text"]
    for place, scores in enumerate(measures):
        prefix = f"{scores.label} " if place else ""
        header += [scores.label, f"{prefix}low", f"{prefix}high"]
        best += [scores.best_score, None, None]
        seen += [scores.dev_score, None, None]
        if scores.gain:
            expected += [scores.gain.value, scores.gain.low, scores.gain.high]
    rows = [best, seen, expected] if measures[0].gain else [best, seen]
    method = "The expected change is against the best system, cross-validated, with a 95% interval."
    return Table("Dev scores", header, rows, note=f"{method} {note}".strip())


@dataclass(frozen=True)
class Tuning:
    """A tuned model, and how it does on its dev set."""

    model: Model
    best_system: str
    """The system that is best by the main metric, which is BLEU unless the model was tuned for another alone."""
    scores: Mapping[str, DevScores]
    """The scores by each metric, with the main one first."""
    follows: bool
    """Whether selection lost to the best system, so that the model just follows it."""
    curve: Sequence[float]
    selections: Sequence[Selection]
    dev: ReferencedSet

    @property
    def metric(self) -> str:
        """The name of the main metric."""
        return next(iter(self.scores))

    @property
    def best_score(self) -> float:
        """The best system's score by the main metric."""
        return self.scores[self.metric].best_score

    @property
    def dev_score(self) -> float:
        """The model's score by the main metric on the dev set, which it has seen."""
        return self.scores[self.metric].dev_score

    @property
    def gain(self) -> Estimate | None:
        """The cross-validated difference from the best system by the main metric."""
        return self.scores[self.metric].gain

    def tables(self) -> list[Table]:
        """Present the dev scores and the expected change."""
        return [scores_table(self.best_system, list(self.scores.values()))]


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
    if result.metric == "bleu" and result.best_score < HOPELESS_BLEU:
        log.warning(f"even the best system has {result.best_score:.1f} BLEU; are these the right references?")
    if result.follows:
        log.warning(f"selection does not beat {best} on this dev set, so the model follows it wherever it is sound")
    elif result.gain and result.gain.low < 0 < result.gain.high:
        log.info(f"This dev set is too small to tell the model from {best} alone. Selection usually gains.")


def tune_model(dataset: Dataset, settings: Settings, recipe: Recipe, default: Parameters | None = None) -> Tuning:
    """Tune on a dataset under some settings, by a recipe. The model shrinks towards `default`, or the shipped one."""
    dev = ReferencedSet.of(dataset, settings).for_tuning()
    _check_references(dev)
    goal = Goal(dev, recipe.metric)
    nested = recipe.estimate or recipe.fuse is not None
    gains = {}
    with one_blas_thread():
        crossing = cross_fit(dev.sampled, dev.labelled, recipe.features, nested, default)
        fitter = Fitter(goal, crossing, recipe.seed, crossing.names)
        fit, *outer_fits = fitter.fit_each([None, *range(FOLDS)] if nested else [None])
        model = model_of(crossing, fit.weights, recipe.metric)
        if nested:
            held_out_scores = fitter.held_out_scores(outer_fits)
            held_out = goal.statistics()[best_eligible(dev.sampled.pool, held_out_scores)]
            if recipe.fuse:
                fusion, held_out = tune_fusion(fitter, held_out_scores, recipe.fuse)
                model = replace(model, fusion=fusion)
            gains = {metric: fitter.gain(metric, ours, outer_fits) for metric, ours in goal.by_metric(held_out).items()}

    selections = selections_on(dev.sampled, model)
    scores = {}
    for metric, ours in goal.by_metric(goal.statistics_of([selection.text for selection in selections])).items():
        objective = objective_named(metric)
        best_score = objective.score(fitter.by_system[metric][fit.baseline])
        scores[metric] = DevScores(objective.label, best_score, objective.score(ours), gains.get(metric))
    result = Tuning(model, dev.systems[fit.baseline], scores, fit.follows, fit.curve, selections, dev)
    _advise(result)
    return result
