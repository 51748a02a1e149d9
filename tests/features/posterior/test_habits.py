from collections import defaultdict

import numpy as np
import pytest

from sysselect.features.posterior.habits import QUICK_HABIT, SEEN, learn_habits


def signals_of(events):
    surplus, variance, count = np.sum([[0, 0, 0], *events], axis=0)
    if variance <= 0.15 and count == 0:
        return [0] * 5
    return [surplus / (variance + 2), surplus / (variance + 20), np.log1p(variance), np.log1p(count), count > 0]


@pytest.mark.parametrize("order", range(4))
def test_the_habits_are_what_counting_gives_with_and_without_the_own_document(
    planted, pool_of, occurrences, slots_of, order
):
    systems, references = planted({"a": 0.2, "b": 0.3, "c": 0.4}, lines=30, vocabulary=8)
    pool = pool_of(systems, [references])
    labelled = np.arange(30) % 7 > 0
    documents = np.arange(30) // 5
    meanings = slots_of(pool, order)

    shares = pool.analysis.slots[order].support(pool.votes)
    found = np.array([occurrence in occurrences(references[line], order) for line, occurrence in meanings])
    shown = labelled[[line for line, _ in meanings]]
    slope = shares[shown & found].sum() / (np.sum(shares[shown] ** 2) + 1)
    events = defaultdict(list)
    for slot in np.flatnonzero(shown):
        line, (ngram, _) = meanings[slot]
        chance = min(0.01 + slope * shares[slot], 0.97)
        events[ngram].append((documents[line], [found[slot] - chance, chance * (1 - chance), 0]))
    for line in np.flatnonzero(labelled):
        for ngram, _ in occurrences(references[line], order):
            events[ngram].append((documents[line], [0, 0, 1]))

    habits, unseen = learn_habits(pool.analysis, order, pool.votes, labelled, documents)
    recalled = habits.recall(pool.analysis.slots[order].keys)
    for slot, (line, (ngram, _)) in enumerate(meanings):
        elsewhere = [event for document, event in events[ngram] if document != documents[line]]
        np.testing.assert_allclose(unseen[:, slot], signals_of(elsewhere), atol=1e-4)
        np.testing.assert_allclose(recalled[:, slot], signals_of(event for _, event in events[ngram]), atol=1e-4)


def test_a_habit_of_one_document_is_remembered_but_hidden_from_that_document(planted, pool_of, slots_of):
    systems, references = planted({"a": 0.2, "b": 0.2, "c": 0.2}, lines=40)
    for line in range(10):
        systems["a"][line] += " habit"
        references[line] += " habit"
    pool = pool_of(systems, [references])
    habit = np.array([ngram == ("habit",) for _, (ngram, _) in slots_of(pool, 0)])

    habits, unseen = learn_habits(pool.analysis, 0, pool.votes, np.ones(40, bool), np.arange(40) // 10)
    recalled = habits.recall(pool.analysis.slots[0].keys[habit])
    assert habit.sum() == 10
    assert recalled[QUICK_HABIT].min() > 1
    assert recalled[SEEN].all()
    assert not unseen[:, habit].any()
