"""Free but sound wordings compete with literal ones, and the errors that look like them do not. Model-written."""

import json
from pathlib import Path

import pytest

from sysselect.features import guards
from sysselect.features.guards import Fault

CASES = [json.loads(line) for line in Path(__file__).with_name("rephrasings.jsonl").read_text("utf-8").splitlines()]
# The others would load a dictionary for each language, which takes seconds.
CHECKED = Fault.OMISSION | Fault.TRUNCATED | Fault.UNTRANSLATED | Fault.NUMBER | Fault.NEGATION


@pytest.fixture
def may_win(pool_of, monkeypatch):
    monkeypatch.setattr(guards, "GUARDS", [guard for guard in guards.GUARDS if guard.fault & CHECKED])

    def eligible(language, source, *texts):
        systems = {name: [text] for name, text in zip("ab", texts, strict=True)}
        pool = pool_of(systems, source=[source], language=language)
        return pool.eligible[pool.corpus.positions.argsort()].tolist()

    return eligible


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['language']} {case['source']}")
def test_a_free_wording_competes_and_a_wrong_one_does_not(may_win, case):
    assert may_win(case["language"], case["source"], case["literal"], case["free"]) == [True, True]
    if case["wrong"]:
        assert may_win(case["language"], case["source"], case["literal"], case["wrong"]) == [True, False]


@pytest.mark.parametrize(
    ("language", "source", "literal", "wrong"),
    [
        ("de-en", "Bis jetzt habe ich keine Nachricht.", "So far I have no message.", "So far I have a message."),
        ("en-fr", "The task is not easy.", "La tâche n'est pas facile.", "La tâche est simple."),
        ("en-fi", "Do not forget this.", "Älä unohda tätä.", "Unohda tämä."),
        ("en-de", "Don't forget, and don't pay.", "Vergiss es nicht und zahle nicht.", "Denk daran und zahle."),
        ("en-de", "It is open 24 hours a day.", "Es ist 24 Stunden am Tag offen.", "Es ist 4 Stunden am Tag offen."),
        ("en-es", "Wait 60 minutes.", "Espere 60 minutos.", "Espere una hora y media."),
        ("en-fr", "Wait 90 minutes.", "Attendez 90 minutes.", "Attendez une demi-heure."),
        ("de-en", "Warte 30 Minuten.", "Wait 30 minutes.", "Wait two hours."),
        ("en-de", "Wait two weeks.", "Warte zwei Wochen.", "Warte sechzehn Wochen."),
    ],
)
def test_a_word_that_is_there_by_chance_excuses_no_error(may_win, language, source, literal, wrong):
    assert may_win(language, source, literal, wrong) == [True, False]


def test_a_quantity_in_words_may_become_another_in_words(may_win):
    assert may_win("en-de", "Wait two weeks.", "Warte zwei Wochen.", "Warte vierzehn Tage.") == [True, True]


@pytest.mark.parametrize(
    ("language", "template", "word", "translation"),
    [
        ("en-fr", "{{role, select, a {{{}}} other {{#}}}}", "Seller", "Vendeur"),
        ("en-de", "{{n, plural, one {{# {0}}} other {{# {0}s}}}}", "boot", "Stiefel"),
        ("en-fr", "{{n, plural, one {{# {0}}} other {{# {0}s}}}}", "coin", "pièce"),
        ("en-fr", '<img src="a.png" alt="{}">', "Chair", "Chaise"),
        ("en-es", '<img src="a.png" alt="{}">', "Pan", "Sartén"),
    ],
)
def test_a_phrase_that_only_looks_like_the_target_language_loses(may_win, language, template, word, translation):
    left = template.format(word)
    assert may_win(language, left, left, template.format(translation)) == [False, True]


def test_a_word_of_both_languages_may_stay_where_the_peers_keep_it_or_shorten_it(may_win):
    source = "Wait {n, plural, one {# minute} other {# minutes}} please"
    kept = "Attendez {n, plural, one {# minute} other {# minutes}}"
    short = "Attendez {n, plural, one {# min} other {# min}}"
    assert may_win("en-fr", source, kept, short) == [True, True]
