from dataclasses import replace

import numpy as np

from sysselect.mert.regularised import choose_stiffness, regularised_mert


def test_regularised_mert_finds_the_feature_that_generalises(edit_problem):
    dev = edit_problem(200, 1)
    test = edit_problem(500, 1, seed=1)
    start = np.array([0, 1.0, 0, 0, 0])
    stiffness, _ = choose_stiffness(dev, start, np.arange(200) % 4, np.arange(200))
    weights = regularised_mert(dev, start, stiffness, 0).weights
    assert test.utility(test.features @ weights) > test.utility(-test.features[:, 0]) - 1


def test_rounding_in_the_features_does_not_grow_in_the_weights(brevity_problem):
    start = 30 * np.eye(12)[0]
    moved = 0
    for seed in range(20):
        problem = brevity_problem(200, seed)
        rounding = np.random.default_rng(seed).normal(1, 1e-7, problem.features.shape)
        rounded = replace(problem, features=problem.features * rounding)
        ours, theirs = (regularised_mert(each, start, 0.3, 0).weights for each in (problem, rounded))
        if np.abs((ours - theirs) * problem.spreads).max() > 1e-4:
            moved += 1
    # Any discrete search has some input on a knife's edge, so a rare exception is allowed.
    assert moved <= 2
