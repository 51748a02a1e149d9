"""Training, storing and applying a document quality model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Self

import numpy as np

from sysselect.dataset import Dataset
from sysselect.evaluation.references import ReferencedSet, referenced_only
from sysselect.features.exceptions import InputError
from sysselect.features.groups.folds import FOLDS
from sysselect.features.settings import Settings
from sysselect.features.text.tokens import Tokens
from sysselect.formats.judge_option import JudgeOption, judges_in
from sysselect.model.checks import require
from sysselect.model.resources import Dependent, for_storing
from sysselect.pipeline.narrowing import narrowed
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import counted, log, progress
from sysselect.qe.accuracy import Accuracy, measure, measure_ranking
from sysselect.qe.features import BASELINE, SETS, QeState, set_of
from sysselect.qe.judges import JUDGE
from sysselect.qe.labels import Labels, Pair, metric_labels
from sysselect.qe.regression import ALL_SYSTEMS, MAX_PAIRS, MENU, Regressor, fit_regressors, predict
from sysselect.qe.table import DocumentTable, check_input, document_table, fit_state
from sysselect.tables import Table
from sysselect.tuning.dev_sample import cut_down
from sysselect.tuning.steps import one_blas_thread

# Against references, a model of other labels can only be checked for its ranking, and this metric gives the true one.
RANKING_METRIC = "bleu"
# Fewer translations than this may all be unusually good or bad, and show nothing of the judge's scale.
MIN_PAIRS_FOR_SCALE = 10


@dataclass(frozen=True)
class QePrediction:
    """The predicted quality of each system on each document."""

    label: str
    """The name of what is predicted."""
    scores: Mapping[Pair, float]
    """By document and system, with the documents in their order and the systems of each from best to worst."""
    accuracy: Accuracy | None
    """Against the references, if there are any."""


@dataclass(frozen=True, kw_only=True)
class QeModel(Dependent):
    """A model of the quality of documents."""

    kind = "qe"

    state: QeState
    regressors: Mapping[str, Regressor]
    """By system. That of ALL_SYSTEMS serves any system that has none of its own."""
    label: str
    """The name of what it predicts."""
    metric: str | None
    """The metric that it predicts, if it predicts one."""
    sign: int
    """1 where higher is better, and -1 where lower is."""
    mean: float
    """The mean of the training labels."""

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """Build the model from a file's plain data."""
        model = super().from_data(data)
        state = model.state
        require(ALL_SYSTEMS in model.regressors, "it has no general regressor")
        require(state.odd_keys.ndim == 1 and (state.resources or BASELINE not in state.sets), "it lacks resources")
        require(all(len(usual) == 2 for usual in state.judge_ranges.values()), "a judge's range is not two numbers")
        for each in model.regressors.values():
            require(each.names and each.fills.shape == each.svr.means.shape == (len(each.names),), "it lacks features")
        return model

    def predict(self, dataset: Dataset, settings: Settings, measured: bool, judge: JudgeOption = None) -> QePrediction:
        """Predict the pairs of a dataset. If they are to be `measured`, the dataset must have references.

        A model that has judges as features needs the same again as `judge`.
        """
        needed = len(self.state.judge_ranges)
        if judges_in(judge) and not needed:
            raise InputError("--judge would have no effect, since the model has no judge among its features")
        if len(judges_in(judge)) != needed:
            raise InputError(f"the model was trained with {counted(needed, 'judge')}; give the same with --judge")
        sampled = SampledInput.of(dataset, self.settings_for(settings, dataset))
        check_input(sampled)
        table = document_table(sampled, self.state, judge)
        self._check_scales(table)
        scores = dict(zip(table.pairs, predict(self.regressors, table).tolist(), strict=True))
        places = {document: place for place, document in enumerate(dict.fromkeys(name for name, _ in table.pairs))}
        ranked = sorted(scores, key=lambda pair: (places[pair[0]], -self.sign * scores[pair]))
        accuracy = None
        if measured:
            accuracy = self._accuracy(table, scores, ReferencedSet.of(referenced_only(dataset), sampled.settings))
        return QePrediction(self.label, {pair: scores[pair] for pair in ranked}, accuracy)

    def _check_scales(self, table: DocumentTable) -> None:
        """Refuse a judge whose scores lie far from those in training, since the predictions would mean nothing."""
        for prefix, (low, high) in self.state.judge_ranges.items():
            means = table.values[:, table.names.index(f"{prefix}.mean")]
            is_far = (means < low - (high - low)) | (means > high + (high - low))
            if len(means) >= MIN_PAIRS_FOR_SCALE and is_far.mean() > 1 / 2:
                raise InputError(
                    f"the model's judge mostly scored from {low:.3g} to {high:.3g}, and this one's scores lie far "
                    "from that; give the judge that the model was trained with"
                )

    def _accuracy(self, table: DocumentTable, scores: Mapping[Pair, float], referenced: ReferencedSet) -> Accuracy:
        labels = metric_labels(referenced, self.metric or RANKING_METRIC)
        table, truth = table.labelled(labels)
        predictions = np.array([scores[pair] for pair in table.pairs])
        if self.metric:
            return measure(labels, truth, predictions, self.mean, table.documents)
        return measure_ranking(labels, truth, self.sign * predictions, table.documents)


@dataclass(frozen=True)
class QeTraining:
    """A trained model, and its accuracy on documents that neither the fit nor the choice of its settings has seen."""

    model: QeModel
    accuracy: Accuracy

    def tables(self) -> list[Table]:
        """Present the accuracy."""
        return [self.accuracy.table("Cross-validated over documents.")]


def _enough_documents(whole: SampledInput, labels: Labels) -> SampledInput:
    """Cut a `whole` input down to a seeded sample of its labelled documents, if it has more than a fit can use."""
    documents = list(dict.fromkeys(whole.corpus.documents or ()))
    if len(documents) <= MAX_PAIRS:
        return whole
    labelled = {document for document, _ in labels.values}
    Random(0).shuffle(documents)
    kept = set(sorted(documents, key=labelled.__contains__, reverse=True)[:MAX_PAIRS])
    log.info(f"The model is fitted and cross-validated on {len(kept):,} of the {len(documents):,} documents.")
    return cut_down(whole, [block for block in whole.blocks if block.segments[0].document in kept])


def fit_qe_model(
    sampled: SampledInput, labels: Labels, sets: Sequence[str] | None, per_system: bool, corpus: Sequence[Tokens]
) -> QeTraining:
    """Fit a model to the labels of a whole input.

    It uses the named feature `sets`, or those that cross-validation chooses. `per_system` is as for
    `fit_regressors`, and `corpus` as for `fit_state`.
    """
    menu = [sets] if sets else MENU
    if sampled.corpus.judged:
        menu = [[*each, JUDGE] for each in ([sets] if sets else [(), *MENU])]
    with one_blas_thread():
        sampled = narrowed(_enough_documents(sampled, labels))
        state = fit_state(sampled, sets or SETS, labels.ranking(), corpus)
        table, truth = document_table(sampled, state).labelled(labels)
        if table.documents.max() == 0:
            raise InputError("training needs at least two labelled documents")
        folds = table.documents % FOLDS
        predictions = np.zeros(len(truth))
        baseline = np.zeros(len(truth))
        with progress("Training", FOLDS + 1) as advance:
            for fold in np.unique(folds):
                held = folds == fold
                regressors = fit_regressors(table, truth, ~held, per_system, menu)
                predictions[held] = predict(regressors, table.take(np.flatnonzero(held)))
                baseline[held] = truth[~held].mean()
                advance(1)
            regressors = fit_regressors(table, truth, np.ones(len(truth), bool), per_system, menu)
    used = {set_of(name) for regressor in regressors.values() for name in regressor.names}
    model = QeModel(
        state=replace(
            state,
            sets=[name for name in state.sets if name in used],
            resources=state.resources if BASELINE in used else [],
        ),
        regressors=regressors,
        label=labels.name,
        metric=labels.metric,
        sign=labels.sign,
        mean=float(truth.mean()),
        **for_storing(sampled.settings),
    )
    return QeTraining(model, measure(labels, truth, predictions, baseline, table.documents))
