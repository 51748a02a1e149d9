import math

import pytest

import sysselect
from sysselect.features.exceptions import InputError
from sysselect.formats import dataset_from_lists, with_scores

LINES = range(1, 31)
DATASET = dataset_from_lists({"a": ["x"] * 30, "b": ["y"] * 30})
FULL = {(line, system): 1.0 for line in LINES for system in "ab"}


def test_names_match_in_any_case(cases):
    folder = cases / "scores-name"
    systems = sorted(folder.glob("*.txt"))
    right, typo = (sysselect.combine(systems, scores={"q": folder / name}) for name in ("right.csv", "typo.csv"))
    assert [list(each.segment.scores.values()) for each in typo.selections] == [[[0.3, 0.2, 0.99]]] * 6
    assert typo.texts == right.texts


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (FULL | {(1, "c"): 1}, "scores c, but the systems are a, b"),
        (FULL | {(1, "A"): 2}, "line 1 of a under two spellings"),
        (FULL | {(1, "a"): math.inf}, "finite"),
        (FULL | {(0, "a"): 1}, "from 1"),
        ({(line, "a"): 1 for line in LINES}, "no score for 30 of 30 lines of b"),
        ({key: 1 for key in FULL if key[0] <= 10}, "20 of 30 lines of a, 20 of 30 lines of b"),
        (FULL | {(line, "b"): math.nan for line in range(1, 5)}, "4 of 30 lines of b"),
    ],
    ids=range(7),
)
def test_scores_of_another_or_an_unfinished_run_are_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        list(with_scores(DATASET, "q", table).segments())


def test_a_few_gaps_are_missing_values():
    segments = with_scores(DATASET, "q", {key: 1 for key in FULL if key[0] > 3}).segments()
    assert [math.isnan(each.scores["q"][0]) for each in segments] == [True] * 3 + [False] * 27


def test_blank_candidates_need_no_score():
    dataset = with_scores(dataset_from_lists({"a": ["x", "", "", ""]}), "q", {(1, "a"): 1})
    assert len(list(dataset.segments())) == 4
