import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.discourse import CLASSES, NAMES, discourse_counts
from sysselect.features.discourse.analyser import shipped_analyser
from sysselect.features.discourse.document import Document, tokenise

WORDS = tokenise('She said that it left (in fact, "to stay"), but when the town stayed and if because.')
SENTENCES = st.one_of(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join), st.text(max_size=20))
DOCUMENTS = st.lists(SENTENCES, max_size=6)


@pytest.mark.parametrize("sentences", [[], [""], [" ", "\t"], ["Hello"]])
def test_a_document_without_discourse_counts_nothing(sentences):
    assert discourse_counts(sentences) == dict.fromkeys(NAMES, 0)


def test_possessive_determiners_are_not_personal_pronouns():
    assert discourse_counts(["She gave him their keys, and I thanked them."])["pronouns"] == 4


@pytest.mark.parametrize(
    ("sentence", "sense"),
    [
        ("The council met on Monday, and it approved the budget.", "expansion"),
        ("The match was cancelled because the pitch was flooded.", "contingency"),
        ("However, the bridge remains closed.", "comparison"),
        ("She moved to Lisbon after she finished her degree.", "temporal"),
    ],
)
def test_a_connective_is_counted_in_its_class(sentence, sense):
    counts = discourse_counts([sentence])
    assert counts["connectives"] == counts[sense] == 1


@pytest.mark.parametrize(
    "sentence", ["They sell apples and pears.", "He worked as a teacher.", "The shop opens after noon."]
)
def test_the_same_words_in_other_uses_are_not_connectives(sentence):
    assert discourse_counts([sentence])["connectives"] == 0


def test_a_subordinate_clause_is_a_satellite():
    counts = discourse_counts(["The match was cancelled because the pitch was flooded."])
    assert (counts["edu_breaks"], counts["nuclei"], counts["satellites"]) == (1, 1, 1)


def test_coordinated_clauses_are_both_nuclei():
    counts = discourse_counts(["The council met on Monday, and it approved the budget."])
    assert (counts["edu_breaks"], counts["nuclei"], counts["satellites"]) == (1, 2, 0)


@pytest.mark.parametrize("sentence", ["“I don’t know—it’s well-known…”", "\"I don't know--it's well-known...\""])
def test_curly_and_plain_marks_give_the_same_tokens(sentence):
    assert " ".join(tokenise(sentence)) == "\" I do n't know -- it 's well - known ... \""


def test_a_looping_translation_is_analysed_to_its_end():
    counts = discourse_counts(["He left because " + "it rained because " * 1700 + "it was cold."])
    assert counts["pronouns"] == 1702
    assert counts["contingency"] == pytest.approx(1701, abs=2)


@given(DOCUMENTS)
def test_only_the_tree_looks_beyond_a_sentence(sentences):
    whole, parts = discourse_counts(sentences), Counter()
    for sentence in sentences:
        parts.update(discourse_counts([sentence]))
    assert whole["connectives"] == sum(whole[name] for name in CLASSES)
    assert all(whole[name] == parts[name] for name in NAMES if name not in ("nuclei", "satellites"))


@given(DOCUMENTS)
def test_the_tree_joins_neighbours_until_one_span_covers_every_unit(sentences):
    analysis = shipped_analyser().analyse(Document.of(map(tokenise, sentences)))
    units = analysis.document.columns["starts_unit"].sum()
    spans = {(unit, unit + 1) for unit in range(units)}
    for join in analysis.tree:
        spans.remove((join.start, join.middle))
        spans.remove((join.middle, join.end))
        spans.add((join.start, join.end))
    assert spans == ({(0, units)} if units else set())


def test_importing_the_names_loads_no_slow_library():
    code = "import sys, sysselect.features.discourse; print({'nltk', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
