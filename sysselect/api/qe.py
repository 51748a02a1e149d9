"""Estimating the quality of whole documents."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sysselect.api.opening import Job, References, Systems, judgements_of, open_as_it_is
from sysselect.evaluation.references import ReferencedSet, referenced_only
from sysselect.features.exceptions import InputError
from sysselect.features.text.tokens import Tokens
from sysselect.formats import Judgements, read_document_scores
from sysselect.formats.judge_option import JudgeOption, check_judge_all, judges_in
from sysselect.formats.options import Options, PathLike, listed
from sysselect.formats.output_kinds import QE_MODEL
from sysselect.formats.training_text import read_training_text
from sysselect.pipeline.sampling import SampledInput
from sysselect.qe.correlation import QeCorrelation, correlate
from sysselect.qe.judges import judge_as_label, with_judges_scores
from sysselect.qe.labels import Labels, Pair, human_labels, metric_labels, own_labels
from sysselect.qe.model import QeModel, QePrediction, QeTraining, fit_qe_model
from sysselect.qe.table import check_input

OwnLabels = Mapping[Pair, float] | PathLike


class LabelOptions(Options, total=False):
    """Where the true quality of each (document, system) pair comes from, beside the options of every function."""

    metric: str
    """`bleu`, `chrf` or `ter` against the references. This serves unless there are `labels` or `human`."""
    labels: OwnLabels | None
    """The user's own scores by document and system, or the path of their table."""
    lower_is_better: bool
    """Whether those scores are errors, as HTER is."""
    human: Judgements | PathLike | None
    """People's judgements of the segments, which are averaged over each document."""
    judge: JudgeOption
    """As for `combine`. Its mean over a document is a feature or, with no references or other labels, the label."""
    judge_all: bool
    """This changes nothing, since a mean needs every line's score."""


def _open_labelled(
    systems: Systems, references: References, options: LabelOptions, job: Job
) -> tuple[SampledInput, Labels]:
    """Read the whole input with its labels. It takes its own keywords out of the options."""
    metric = options.pop("metric", "bleu")
    labels = options.pop("labels", None)
    lower_is_better = options.pop("lower_is_better", False)
    human = options.pop("human", None)
    judge = options.pop("judge", None)
    check_judge_all(judge, options.pop("judge_all", False))
    if isinstance(labels, Mapping) and not labels:
        raise InputError("`labels` holds no score")
    if labels and human:
        raise InputError("choose one of --labels and --human")
    if lower_is_better and not labels:
        raise InputError("--lower-is-better goes with --labels")
    job = replace(job, reads=[*job.reads, labels, human], judge=judge)
    dataset, settings = open_as_it_is(systems, references, options, job)
    is_judged = bool(judges_in(judge))
    has_own_labels = bool(labels or human)
    if not has_own_labels and (not is_judged or any(segment.references for segment in dataset.segments())):
        referenced = ReferencedSet.of(referenced_only(dataset), settings)
        sampled = referenced.sampled
        check_input(sampled)
        truth = metric_labels(referenced, metric)
    else:
        sampled = SampledInput.of(dataset, settings, whole=True)
        check_input(sampled)
        if not has_own_labels:
            return judge_as_label(sampled, judge)
        if human:
            truth = human_labels(sampled, judgements_of(human, options))
        else:
            truth = own_labels(sampled, _own_values(labels or {}, options), lower_is_better)
    return with_judges_scores(sampled, judge) if is_judged else sampled, truth


def _own_values(labels: OwnLabels, options: Options) -> Mapping[Pair, float]:
    if isinstance(labels, Mapping):
        return labels
    return read_document_scores(Path(labels), options.get("encoding", "utf-8"))


def _corpus_paths(corpus: Sequence[PathLike] | None) -> list[str]:
    paths = [os.fspath(path) for path in listed(corpus)]
    if paths and len(paths) != 2:
        raise InputError("`corpus` takes two files: the source and the target side of a parallel corpus")
    return paths


def _parallel_text(paths: Sequence[str], options: Options) -> list[Tokens]:
    if not paths:
        return []
    return read_training_text(paths, options.get("language"), options.get("tokenize"), options.get("encoding", "utf-8"))


def train_qe(
    systems: Systems,
    references: References = (),
    *,
    features: Sequence[str] | None = None,
    corpus: tuple[PathLike, PathLike] | None = None,
    per_system: bool = False,
    output: PathLike | None = None,
    **options: Unpack[LabelOptions],
) -> QeTraining:
    """Fit a support vector regression to the quality of documents (Scarton and Specia 2014).

    Args:
        systems: The outputs by system name, or their paths.
        references: The human translations or post-edits, unless the labels come from elsewhere.
        features: The feature sets to use. By default, cross-validation chooses them.
        corpus: The source and the target file of a parallel corpus, for the baseline features' resources.
        per_system: Whether to fit a model for each system, beside the one for all.
        output: Where to write the model.
        options: The source and the documents, which are needed, and the other LabelOptions.
    """
    paths = _corpus_paths(corpus)
    sampled, labels = _open_labelled(systems, references, options, Job(reads=paths, writes={QE_MODEL: output}))
    result = fit_qe_model(sampled, labels, features, per_system, _parallel_text(paths, options))
    if output:
        result.model.save(output)
    return result


def load_qe_model(path: PathLike) -> QeModel:
    """Read the model that `train_qe` wrote to a path."""
    return QeModel.load(path)


def predict_qe(
    systems: Systems,
    references: References = (),
    *,
    model: QeModel | PathLike,
    judge: JudgeOption = None,
    judge_all: bool = False,
    **options: Unpack[Options],
) -> QePrediction:
    """Predict each system's quality on each document, in flat memory.

    Args:
        systems: The outputs by system name, or their paths.
        references: If these are given, the accuracy of the predictions is measured against them.
        model: A model from `train_qe`, or its path.
        judge: The judges that were the model's features in training, if there were any.
        judge_all: This changes nothing, since a mean needs every line's score.
        options: The source and the documents, which are needed, and the other Options.
    """
    loaded = model if isinstance(model, QeModel) else load_qe_model(model)
    check_judge_all(judge, judge_all)
    job = Job(loaded, loaded.state.ranking, reads=[model], judge=judge)
    dataset, settings = open_as_it_is(systems, references, options, job)
    return loaded.predict(dataset, settings, measured=bool(listed(references)), judge=judge)


def correlate_qe(
    systems: Systems,
    references: References = (),
    *,
    features: Sequence[str] | None = None,
    corpus: tuple[PathLike, PathLike] | None = None,
    **options: Unpack[LabelOptions],
) -> QeCorrelation:
    """Correlate each feature of the documents with their quality (Scarton and Specia 2015).

    Args:
        systems: The outputs by system name, or their paths.
        references: The human translations or post-edits, unless the labels come from elsewhere.
        features: The feature sets to look at; by default, all.
        corpus: The source and the target file of a parallel corpus, for the baseline features' resources.
        options: The source and the documents, which are needed, and the other LabelOptions.
    """
    paths = _corpus_paths(corpus)
    sampled, labels = _open_labelled(systems, references, options, Job(reads=paths))
    return correlate(sampled, labels, features, _parallel_text(paths, options))
