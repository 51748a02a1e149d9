"""The Python API. docs/api.md shows it in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sysselect.dataset import Dataset
from sysselect.formats import Judgements, check_output, read_judgements, write_choices
from sysselect.formats.opening import Lines, Options, PathLike, Systems, open_input
from sysselect.model.parameters import Model, load_model
from sysselect.selection.choices import Selection
from sysselect.selection.preparation import SampledInput
from sysselect.selection.run import Run, Strategy, Summary

if TYPE_CHECKING:
    from sysselect.evaluation.human import HumanEvaluation
    from sysselect.evaluation.oracles import Oracle
    from sysselect.evaluation.scores import Evaluation
    from sysselect.tuning.ablation import Ablation
    from sysselect.tuning.human import HumanTuning
    from sysselect.tuning.references import Tuning

References = Sequence[Lines] | Lines
METRICS = ("bleu", "chrf", "ter")


@dataclass(frozen=True)
class Combination:
    selections: Sequence[Selection]
    summary: Summary
    dataset: Dataset

    @property
    def texts(self) -> list[str]:
        return [selection.text for selection in self.selections]

    def save(self, path: PathLike) -> None:
        """Write the choices in the format that the extension names."""
        check_output(str(path), (), self.dataset)
        write_choices(str(path), self.dataset, self.selections)


def _model(model: Model | PathLike | None) -> Model:
    return model if isinstance(model, Model) else load_model(None if model is None else Path(model))


def _level(fuse: bool | str | None) -> str | None:
    return "spans" if fuse is True else fuse or None


def _judgements(human: Judgements | PathLike, options: Options) -> Judgements:
    return human if isinstance(human, Judgements) else read_judgements(Path(human), options.get("encoding", "utf-8"))


def stream(
    systems: Systems,
    *,
    model: Model | PathLike | None = None,
    method: str = "model",
    level: str = "segment",
    switch_penalty: float = 0.0,
    fuse: bool | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Run:
    """Like `combine`, but an iterable of selections that needs no more memory for a larger input."""
    strategy, model = Strategy(method, level, switch_penalty, _level(fuse), scheduler), _model(model)
    dataset, settings = open_input(systems, (), options, model.systems)
    return Run(dataset, model, settings, strategy)


def combine(
    systems: Systems,
    *,
    model: Model | PathLike | None = None,
    method: str = "model",
    level: str = "segment",
    switch_penalty: float = 0.0,
    fuse: bool | str | None = None,
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Combination:
    """Choose a translation for each segment, with a tuned model or the default one."""
    run = stream(
        systems,
        model=model,
        method=method,
        level=level,
        switch_penalty=switch_penalty,
        fuse=fuse,
        scheduler=scheduler,
        **options,
    )
    return Combination(list(run), run.summary, run.sampled.dataset)


def tune(
    systems: Systems,
    references: References = (),
    *,
    metric: str = "bleu",
    features: Sequence[str] = ("default",),
    fuse: bool | str | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> "Tuning":
    """Fit a model to a dev set with references, and estimate its gain on new text."""
    from sysselect.tuning.references import Recipe, tune_model

    recipe = Recipe(metric, features, _level(fuse), seed)
    return tune_model(*open_input(systems, references, options), recipe)


def tune_human(
    systems: Systems,
    human: Judgements | PathLike,
    *,
    features: Sequence[str] = ("default",),
    **options: Unpack[Options],
) -> "HumanTuning":
    """Fit a model to people's scores, rankings or pairwise judgements. It needs no references."""
    from sysselect.tuning.human import tune_to_people

    judgements = _judgements(human, options)
    return tune_to_people(
        SampledInput.of(*open_input(systems, (), options, judgements.systems), whole=True), judgements, features
    )


def oracle(
    systems: Systems, references: References = (), *, metric: str = "bleu", **options: Unpack[Options]
) -> "Oracle":
    """Find the best that selection could do, and what each system adds to that."""
    from sysselect.evaluation.oracles import find_oracles
    from sysselect.evaluation.references import ReferencedSet

    return find_oracles(ReferencedSet.of(*open_input(systems, references, options)), metric)


def evaluate(
    systems: Systems,
    references: References = (),
    *,
    metrics: Sequence[str] = METRICS,
    baseline: str | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> "Evaluation":
    """Score each system, with an interval and a paired test against the baseline (by default, the best)."""
    from sysselect.evaluation.references import ReferencedSet
    from sysselect.evaluation.scores import evaluate_systems

    metrics = [metrics] if isinstance(metrics, str) else metrics
    dev = ReferencedSet.of(*open_input(systems, references, options, [baseline] if baseline else ()))
    return evaluate_systems(dev, metrics, baseline, seed)


def evaluate_human(
    systems: Systems, human: Judgements | PathLike, *, model: Model | PathLike | None = None, **options: Unpack[Options]
) -> "HumanEvaluation":
    """Measure each system's output, and a model's ranking of the judged systems, against people's judgements."""
    from sysselect.evaluation.human import evaluate_against_people

    model, judgements = _model(model), _judgements(human, options)
    dataset, settings = open_input(systems, (), options, sorted({*model.systems, *judgements.systems}))
    return evaluate_against_people(dataset, judgements, model, settings)


def ablate(
    systems: Systems,
    references: References = (),
    *,
    metric: str = "bleu",
    features: Sequence[str] = ("default",),
    seed: int = 0,
    **options: Unpack[Options],
) -> "Ablation":
    """Cross-validate each feature group alone and left out."""
    from sysselect.evaluation.references import ReferencedSet
    from sysselect.tuning.ablation import ablate_groups
    from sysselect.tuning.references import Recipe

    return ablate_groups(
        ReferencedSet.of(*open_input(systems, references, options)), Recipe(metric, features, None, seed)
    )
