from itertools import product

import pytest

import sysselect
from sysselect.api.opening import open_input
from sysselect.formats import Judgements
from sysselect.pipeline.sampling import SampledInput
from sysselect.tuning.human import BAYES, tune_to_people


@pytest.mark.parametrize("kind", ["scores", "pairs"])
def test_tuning_learns_what_people_prefer(half, brevity, kind):
    dev, test = half("dev"), half("test")
    pairs = [
        (line, a, b)
        for (line, a), (other, b) in product(brevity, brevity)
        if line == other and brevity[line, a] > brevity[line, b]
    ]
    judgements = Judgements(brevity, []) if kind == "scores" else Judgements({}, pairs)
    result = sysselect.tune_human(dev.systems, judgements)
    assert result.evaluation.rows["(model)"].tau > 0.5
    assert sum(map(len, sysselect.combine(test.systems, model=result.model).texts)) < sum(
        map(len, sysselect.combine(test.systems).texts)
    )


def test_the_papers_selector_can_be_stored_and_used(half, brevity, tmp_path):
    dev = half("dev")
    sampled = SampledInput.of(*open_input(dev.systems, (), {}), whole=True)
    result = tune_to_people(sampled, Judgements(brevity, []), ["length"], [BAYES])
    result.model.save(tmp_path / "model")
    assert sysselect.combine(dev.systems, model=tmp_path / "model").texts == [each.text for each in result.selections]
    assert result.evaluation.rows["(model)"].tau > 0.5


def test_judgements_of_other_systems_are_refused(half):
    with pytest.raises(sysselect.InputError, match="it judges x, y"):
        sysselect.tune_human(half("dev").systems, Judgements({(1, "x"): 1, (1, "y"): 2}, []))
