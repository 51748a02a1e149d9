"""What puts a choice early in the review queue."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import rankdata

import sysselect
from sysselect.selection.risk import JudgeRanking

CASES = Path(__file__).parents[2] / "features/guards/segments.jsonl"
NEEDING_MEANING = [case for case in map(json.loads, CASES.read_text("utf-8").splitlines()) if case.get("needs_meaning")]
SENTENCE = "Der Zug nach Berlin fährt heute am frühen Abend ab."


def risk(*texts, source=None):
    return sysselect.load_model().select(dict(zip("abc", texts, strict=False)), source).risk


def test_risk_rises_with_disagreement_and_with_length():
    agreed = risk(SENTENCE, SENTENCE, SENTENCE)
    assert agreed < risk(SENTENCE, "Heute Abend geht der Zug früh nach Berlin.", "Berlins Zug fährt heute Abend.")
    assert agreed < risk(*[f"{SENTENCE} Wir warten noch immer auf den Brief aus Wien."] * 3)


def test_an_unspaced_script_counts_for_more_than_its_characters():
    assert risk(*["开往柏林的火车今天傍晚出发。"] * 3) > risk(*["Der Zug fährt ab."] * 3)


def test_flags_come_before_doubts_and_doubts_before_any_length():
    flagged = risk("Hallo!", "Hi!", source="Hello {name}!")
    doubtful = risk("Öffnen Sie die Tür.", "Öffne die Tür.", source="Do not open the door.")
    long = risk(" ".join(f"Wort{number}" for number in range(2000)))
    assert 1 > flagged > 2 / 3 > doubtful > 1 / 3 > long > risk("", "", source=" ") == 0


@pytest.fixture(scope="module")
def ordinary(half):
    test = half("test")
    return sysselect.combine(test.systems, source=test.source, language="en-de").selections


@pytest.mark.parametrize("case", NEEDING_MEANING, ids=lambda case: case["kind"])
def test_a_case_that_needs_meaning_is_in_the_first_fifth_of_an_ordinary_queue(case, ordinary):
    selection = sysselect.load_model().select(case["candidates"], case["source"], language=case["language"])
    assert selection.risk > np.quantile([each.risk for each in ordinary], 0.8)


def test_a_judges_ranks_are_free_of_its_scale_and_an_unscored_candidate_is_in_the_middle():
    scores = np.random.default_rng(0).integers(0, 20, 50).astype(float)
    expected = [*rankdata(scores) / 51, 0.5]
    for column in (np.append(scores, np.nan), np.append(np.exp(scores) - 7, np.nan)):
        assert JudgeRanking.of([column]).ranks([column]) == pytest.approx(expected)
