"""Making a model ready for an input: checking that the two suit each other, and building the scorer."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sysselect.dataset import Dataset, Segment
from sysselect.features.analysis import Analysis
from sysselect.features.corpus import JUDGED
from sysselect.features.exceptions import InputError
from sysselect.features.groups import GROUPS, refuse_unused_resources
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.groups.scores import SCORES
from sysselect.features.settings import Settings
from sysselect.formats.judge_option import live_judges
from sysselect.model.fusion import Fusion
from sysselect.model.parameters import Parameters
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import log
from sysselect.selection.judged_scorer import JudgedScorer
from sysselect.selection.judging import LiveJudges
from sysselect.selection.scorer import Scorer
from sysselect.selection.shortlist import MIN_SAMPLE
from sysselect.selection.strategy import MODEL, Strategy

# With two engines, each is the other's only pseudo-reference.
TOO_FEW_ENGINES = 2


def with_scores_as_judges(dataset: Dataset, model: Parameters, strategy: Strategy, given: Collection[str]) -> Dataset:
    """Make a judge of each of the user's scores that the model was not tuned with.

    `given` names those that came as an option. The features that an n-best list brings are no judges, since nobody
    has said which way they point.
    """
    if strategy.method != MODEL or not (dataset.systems or given):
        return dataset
    tuned = model.features_of(SCORES.name)

    def new_name(name: str) -> str:
        is_judge = (dataset.systems or name in given) and name not in tuned and not name.startswith(JUDGED)
        return f"{JUDGED}--scores {name}" if is_judge else name

    def renamed(segment: Segment) -> Segment:
        if not segment.scores:
            return segment
        return replace(segment, scores={new_name(name): values for name, values in segment.scores.items()})

    return replace(dataset, segments=lambda: map(renamed, dataset.segments()))


def sample_for(model: Parameters, dataset: Dataset, settings: Settings) -> SampledInput:
    """Make the first pass over a dataset under a model's settings, and refuse what the model was not tuned for."""
    if not model.tuned:
        return SampledInput.of(dataset, settings).in_line()
    sampled = SampledInput.of(dataset, model.settings_for(settings, dataset))
    _check_input(model, sampled.analysis)
    return replace(sampled, tuned=model.ensemble if model.keeps_state_for(sampled.lines) else None).in_line()


def scorer_for(model: Parameters, sampled: SampledInput, strategy: Strategy) -> Scorer:
    """Build the scorer that follows a strategy with a model, and refuse a resource that it would not use."""
    if strategy.method == MODEL:
        scorer = replace(Scorer.of(model, sampled.pool), fusion=_fusion(model, strategy))
        refuse_unused_resources(scorer.states, sampled.analysis, "the model")
        return scorer
    if model.tuned:
        raise InputError(f"--method {strategy.method} uses no model; leave out one or the other")
    refuse_unused_resources((), sampled.analysis, f"--method {strategy.method}")
    return replace(Scorer.of(model, sampled.pool, groups=()), method=strategy.method)


def _is_judged(sampled: SampledInput, strategy: Strategy) -> bool:
    return bool(sampled.corpus.judged or live_judges(strategy.judge))


def with_judges(
    scorer: Scorer, model: Parameters, sampled: SampledInput, strategy: Strategy, live: LiveJudges
) -> Scorer | JudgedScorer:
    """Add the input's judges to a model's scorer, if there are any. The `live` ones are asked about the sample."""
    if not _is_judged(sampled, strategy):
        return scorer
    if model.calibration and sampled.lines < MIN_SAMPLE:
        return JudgedScorer.calibrated(scorer, model.calibration, sampled.pool, live, strategy.judge_all)
    judged = JudgedScorer.of(scorer, model.tuned, sampled, live, strategy.judge_all)
    if live or any(scale.unit for scale in judged.prior.scales):
        return judged
    if sampled.lines > 1:
        log.warning("the scores tell no two sound candidates apart, so they are left out")
    return scorer


def _fusion(model: Parameters, strategy: Strategy) -> Fusion | None:
    if not strategy.fuse:
        return None
    if POSTERIOR.name not in model.states:
        raise InputError("--fuse needs a model with the posterior features")
    return (model.fusion or Fusion()).up_to(strategy.fuse)


def _check_input(model: Parameters, analysis: Analysis) -> None:
    corpus = analysis.corpus
    if model.needs_source and corpus.sources is None:
        raise InputError("the model was tuned with the source; give it with -s")
    for name in model.states:
        if missing := GROUPS[name].missing(analysis, model.features_of(name)):
            raise InputError(f"the model was tuned with {missing}")
    if model.systems and set(model.systems).isdisjoint(corpus.names):
        raise InputError(
            f"none of the model's systems ({', '.join(model.systems)}) is here; "
            "give the translations by those names, as in NAME=PATH"
        )


def _listed(label: str, names: Sequence[str]) -> list[str]:
    return [f"{label}: {', '.join(names)}"] if names else []


def warn_about_fit(model: Parameters, sampled: SampledInput, strategy: Strategy) -> None:
    """Tell the user where the input gives the model less than it could use."""
    sampled.warn_about_systems()
    names = sampled.corpus.names
    engines = len(names) - len(sampled.pool.ensemble.originals)
    if len(names) == 1:
        log.warning("there is one system, so it is passed through")
    elif engines == TOO_FEW_ENGINES and not (model.tuned or _is_judged(sampled, strategy)):
        log.warning("consensus cannot decide between two systems, so the other features do; tuning is the remedy")
    if not model.tuned:
        if sampled.corpus.scores and not names:
            log.warning("an n-best list's own features count only once a model is tuned on them")
        return
    for group in map(GROUPS.__getitem__, model.states):
        if not group.available(sampled.analysis):
            log.warning(f"the model's {group.name} features need {group.needs}, so they are left out")
    changes = _listed("missing", sorted(set(model.systems) - set(names)))
    changes += _listed("new", sorted(set(names) - set(model.systems)))
    if changes:
        log.warning(f"the systems are not those of the model ({'; '.join(changes)}); its other weights still apply")
    if strategy.fuse and not model.fusion:
        log.warning("the model was tuned without --fuse, so fusing has its default parameters")
    if model.fusion and not strategy.fuse:
        log.info("The model was also tuned for fusing, which --fuse would turn on.")
