import numpy as np
import pytest
from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest

from sysselect.mert.bootstrap import p_value, resample
from sysselect.mert.objectives import OBJECTIVES


def p_between(ours, theirs, metric, count=1000):
    objective = OBJECTIVES[metric]
    draws = resample(np.array([ours, theirs], float), objective, 0, count)
    return p_value(objective.score(ours) - objective.score(theirs), draws[0] - draws[1])


def test_the_bootstrap_spread_is_the_standard_error():
    edits = np.random.default_rng(0).normal(5, 2, 400)
    statistics = np.column_stack([edits, np.full(400, 100)])
    draws = resample(np.array([statistics]), OBJECTIVES["ter"], 0)
    assert draws[0].std() == pytest.approx(edits.std() / 20, rel=0.1)


def test_identical_systems_do_not_differ():
    statistics = np.column_stack([np.arange(50) % 7, np.full(50, 12)])
    assert p_between(statistics, statistics, "ter") == 1


def test_equally_good_systems_differ_at_the_five_percent_level_one_time_in_twenty():
    edits = np.random.default_rng(0).poisson(5, (1000, 2, 100))
    pairs = np.stack([edits, np.full_like(edits, 20)], axis=-1)
    false_alarms = np.mean([p_between(ours, theirs, "ter", 200) < 0.05 for ours, theirs in pairs])
    assert 0.03 < false_alarms < 0.075


def test_p_is_that_of_sacrebleus_randomisation_and_twice_that_of_its_bootstrap():
    random = np.random.default_rng(1)
    words = random.integers(500, size=(200, 15)).astype(str)
    references = [" ".join(line) for line in words]
    systems = {
        name: [" ".join(line) for line in np.where(random.random(words.shape) < share_wrong, "wrong", words)]
        for name, share_wrong in (("better", 0.2), ("worse", 0.245))
    }
    metric = BLEU(references=[references])

    def sacrebleus(test):
        _, results = PairedTest(list(systems.items()), {"BLEU": metric}, None, test, n_samples=4000)()
        return results["BLEU"][1].p_value

    statistics = [np.array(metric._extract_corpus_statistics(lines, None)) for lines in systems.values()]
    ours = p_between(*statistics, "bleu", 4000)
    assert 0.05 < ours < 0.3
    assert ours == pytest.approx(sacrebleus("ar"), abs=0.025)
    assert ours / 2 == pytest.approx(sacrebleus("bs"), abs=0.025)
