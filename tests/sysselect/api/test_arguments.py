"""Arguments of the API that cannot be used are refused, and none is dropped in silence."""

import numpy as np
import pytest

import sysselect
from sysselect import InputError


@pytest.fixture
def dev(half):
    data = half("dev")
    inputs = {"source": data.source, "documents": data.documents}
    return {"systems": data.systems, "references": [data.reference], **inputs}


def test_empty_labels_do_not_give_way_to_the_references(dev):
    with pytest.raises(InputError, match="label"):
        sysselect.train_qe(**dev, labels={})


@pytest.mark.parametrize("files", [None, 1, 3])
def test_a_parallel_corpus_is_two_files(dev, example, files):
    path = example / "dev/ref.txt"
    with pytest.raises(InputError, match="two files"):
        sysselect.correlate_qe(**dev, corpus=[path] * files if files else path)


def test_predictions_are_measured_against_references_in_an_array(dev):
    model = sysselect.train_qe(**dev, features=["consensus"]).model
    from_lists = sysselect.predict_qe(**dev, model=model)
    dev["references"] = np.array(dev["references"], object)
    assert sysselect.predict_qe(**dev, model=model).accuracy == from_lists.accuracy


def test_an_oracle_does_not_drop_its_metric_for_a_judge(dev):
    with pytest.raises(InputError, match="--metric needs references"):
        sysselect.oracle(dev["systems"], metric="ter", judge=lambda text, source: len(text))
