"""Saying which number or negation the engines differ on."""

from collections.abc import Sequence

from sysselect.features.corpus import plain_form
from sysselect.features.facts.comparison import Text, compare_numbers
from sysselect.features.facts.negation import negations_of
from sysselect.features.guards.habits import Habits
from sysselect.report.phrases import listed

# A paragraph may have dozens, and the marks in the candidates show the rest.
FACTS_NAMED = 6


def facts_in_question(source: str | None, choice: str, candidates: Sequence[str], habits: Habits) -> list[str]:
    """Name what the `candidates` and the `source` differ on, in the languages that the `habits` give.

    Without a source, the numbers are compared with those of the `choice`.
    """
    texts = sorted({plain_form(text) for text in candidates})
    if source is None:
        original = Text.read(plain_form(choice), habits.target_language)
    else:
        original = Text.read(plain_form(source), habits.source_language)
    differences = [compare_numbers(original, Text.read(text, habits.target_language)) for text in texts]
    numbers = [number.digits for difference in differences for kind in difference for number in kind]

    negations = [_negations(text, habits.target_language) for text in texts]
    in_source = _negations(source or "", habits.source_language)
    sentences = [_naming("number", numbers)] if numbers else []
    if len(set(map(len, negations))) > 1:
        sentences.append(_naming("negation", [f"“{word}”" for word in max(negations, key=len)]))
    elif in_source and not any(negations) and negations_of(habits.target_language):
        sentences.append(_naming("source's negation", [f"“{word}”" for word in in_source]))
    return sentences


def _negations(text: str, language: str | None) -> list[str]:
    """List the plain negations of a `text`, which are the matches that have a group."""
    negations = negations_of(language)
    matches = negations.pattern.finditer(text.lower()) if negations else ()
    return [match[0] for match in matches if match.lastindex is not None]


def _naming(noun: str, facts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(facts))[:FACTS_NAMED]
    return f"Check the {noun}{'s' if len(distinct) > 1 else ''} {listed(distinct)}."
