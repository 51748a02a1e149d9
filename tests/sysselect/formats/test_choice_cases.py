"""Files whose right result needs the guards, the languages or a judge as well as the reader."""

from itertools import permutations

import pytest

import sysselect


@pytest.mark.parametrize(("case", "right"), [("xliff-bpt-ept-order", "project"), ("xliff2-ec-before-sc", "a")])
def test_the_candidate_that_opens_before_it_closes_wins(cases, case, right):
    for order in permutations((cases / case).iterdir()):
        assert sysselect.combine(order).selections[0].system == right


def test_a_script_without_case_is_not_lowercased(cases):
    texts = sysselect.combine(cases / "japanese-lowercased/in.csv", language="en-ja").texts
    assert [text for text in texts if text.isascii()] == []


def test_untuned_scores_overrule_a_majority(cases):
    folder = cases / "judge-ignored"
    result = sysselect.combine(folder.glob("*.txt"), source=folder / "src.en", scores={"qe": folder / "qe.tsv"})
    assert result.selections[0].system == "c"


@pytest.mark.parametrize("language", ["en-zh", "eng_Latn-zho_Hans", "zh-cn", "en-ZH"])
def test_every_spelling_of_a_language_gives_its_tokeniser(cases, language):
    folder = cases / "language-tags"
    scores = sysselect.evaluate(folder / "a", folder / "ref", language=language).scores
    assert scores["a"]["bleu"].value == pytest.approx(77.2, abs=0.05)


def test_reversed_languages_are_refused(cases):
    folder = cases / "reversed-languages"
    with pytest.raises(sysselect.InputError, match="the text is en into de"):
        sysselect.combine(folder.glob("*.txt"), source=folder / "src", language="de-en")
