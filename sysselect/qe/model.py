"""Training, storing and applying a document quality model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.groups.folds import FOLDS
from sysselect.features.settings import Settings
from sysselect.features.text.tokens import Tokens
from sysselect.model.resources import for_storing, under_model
from sysselect.model.storage import as_type, restore, store
from sysselect.progress import progress
from sysselect.qe.features import SETS, QeState
from sysselect.qe.regression import MENU, Accuracy, Regressor, fit_regressors, measure, predict
from sysselect.qe.table import Labels, Pair, check_input, document_table, fit_state
from sysselect.selection.preparation import SampledInput

KIND = "qe"


@dataclass(frozen=True)
class QeModel:
    settings: Settings
    fingerprints: Mapping[str, str]
    state: QeState
    regressors: Mapping[str, Regressor]
    label: str
    sign: int
    mean: float

    def save(self, path: str | Path) -> None:
        store(self, KIND, path)

    @staticmethod
    def load(path: str | Path) -> "QeModel":
        return restore(path, KIND, partial(as_type, kind=QeModel))

    def predict(self, dataset: Dataset, settings: Settings) -> dict[Pair, float]:
        """Documents in their order, and the systems of each from best to worst."""
        sampled = SampledInput.of(dataset, under_model(settings, self.settings, self.fingerprints, dataset))
        check_input(sampled)
        table = document_table(sampled, self.state)
        order = {document: number for number, document in enumerate(dict.fromkeys(name for name, _ in table.pairs))}
        scored = zip(table.pairs, predict(self.regressors, table).tolist(), strict=True)
        return dict(sorted(scored, key=lambda item: (order[item[0][0]], -self.sign * item[1])))


def train_qe(
    sampled: SampledInput,
    labels: Labels,
    sets: Sequence[str] | None = None,
    per_system: bool = False,
    corpus: Sequence[Tokens] = (),
) -> tuple[QeModel, Accuracy]:
    """Also gives the accuracy on documents that neither the fit nor the choice of its settings has seen."""
    state = fit_state(sampled, sets or SETS, labels.ranking(), corpus)
    table, truth = document_table(sampled, state).labelled(labels)
    documents, menu = table.numbers(0), (None,) if sets else MENU
    if documents.max() == 0:
        raise InputError("training needs at least two labelled documents")
    predictions, baseline = np.zeros((2, len(truth)))
    with progress("Training", FOLDS + 1) as advance:
        for held in (documents % FOLDS == fold for fold in np.unique(documents % FOLDS)):
            predictions[held] = predict(fit_regressors(table, truth, ~held, per_system, menu), table)[held]
            baseline[held] = truth[~held].mean()
            advance(1)
        regressors = fit_regressors(table, truth, np.ones(len(truth), bool), per_system, menu)
    used = {name.partition(".")[0] for regressor in regressors.values() for name in regressor.names}
    state = QeState(
        [name for name in state.sets if name in used],
        state.resources if "baseline" in used else [],
        state.odd_keys,
        state.ranking,
    )
    model = QeModel(
        *for_storing(sampled.analysis.settings), state, regressors, labels.name, labels.sign, float(truth.mean())
    )
    return model, measure(labels, truth, predictions, baseline, documents)
