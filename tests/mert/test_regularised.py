import numpy as np

from sysselect.mert.regularised import choose_stiffness, regularised_mert


def test_regularised_mert_finds_the_feature_that_generalises(edit_problem):
    dev, test, start = edit_problem(200, 1), edit_problem(500, 1, seed=1), np.array([0, 1.0, 0, 0, 0])
    stiffness, _ = choose_stiffness(dev, start, np.arange(200) % 4, np.arange(200))
    weights = regularised_mert(dev, start, stiffness, 0).weights
    assert test.utility(test.features @ weights) > test.utility(-test.features[:, 0]) - 1
