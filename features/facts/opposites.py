"""Negations that a word's meaning absorbs: "don't forget" may become "remember", and "not far" may become "near".

To pass a dropped negation is far worse than to bar a free wording, so each rule asks for evidence on both sides.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from sysselect.features.facts.negation import negations_of
from sysselect.features.facts.senses import OPPOSITES, SENSES
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.languages import UNSPACED_LANGUAGES

# A word is negated if it is in a negation's clause, and so many characters or fewer stand before or after that.
REACH = (16, 16)
# These vanish with their negation, as in "feel free" for "don't hesitate". Each has a reach of its own.
FORMULAS = {"forget": REACH, "hesitate": REACH, "until": (0, 60), "only": (0, 4), "why": (25, 0)}
# To add one of these would say more than the source does.
ONE_WAY = frozenset({"until", "only", "why"})
# A language that does not space its words says as much in a few characters, and in another order.
DENSE_REACH = 3
# These put a negation at the end of its clause, however far off the verb is.
NEGATION_LAST_LANGUAGES = ("de", "nl")
# A longer text has most of the words somewhere, and would take long to search.
MAX_CHARACTERS = 2_000
# A question such as "isn't it?" asks for consent, and denies nothing.
TAG = "tag"

_CLAUSE = lazy_pattern(r"[^,.;:!?，、。；：！？\n]+")
_TAG_QUESTION = lazy_pattern(r"(?<!\S)(?:[^\s,]++ ){2}[^\s,]++, ((?:[^\s,.!?]++ ){0,2}[^\s,.!?]++) ?\?")


@cache
def _words(sense: str, language: str | None) -> re.Pattern[str] | None:
    entries = dict(entry.split("=") for entry in SENSES[sense].split())
    if language not in entries:
        return None
    pattern = entries[language].replace("*", r"\w*")
    return re.compile(pattern if language in UNSPACED_LANGUAGES else rf"\b(?:{pattern})\b")


def _has(sense: str, text: str, language: str | None) -> bool:
    words = _words(sense, language)
    return bool(words and words.search(text.lower()))


def _is_negated(sense: str, negation: re.Match[str], language: str | None) -> bool:
    """Tell whether a negation, which was found in a clause, has a word for a sense within reach."""
    words = _words(sense, language)
    before, after = (DENSE_REACH, DENSE_REACH) if language in UNSPACED_LANGUAGES else FORMULAS.get(sense, REACH)
    if before and negation.end() == len(negation.string) and language in NEGATION_LAST_LANGUAGES:
        before = negation.start()
    return words is not None and any(
        negation.start() - before <= word.end() and word.start() <= negation.end() + after
        for word in words.finditer(negation.string)
    )


@lru_cache(maxsize=256)
def _negated_senses(text: str, language: str | None) -> list[set[str]]:
    """Give the senses that each plain negation of a text may bear on, for those that have any."""
    negations = negations_of(language)
    if negations is None or len(text) > MAX_CHARACTERS:
        return []
    text = text.lower()
    tags = _TAG_QUESTION.findall(text) if "?" in text else ()
    found = []
    for clause in _CLAUSE.findall(text):
        for negation in negations.pattern.finditer(clause):
            if negation.lastindex is not None and clause.strip() in tags:
                found.append({TAG})
            elif negation.lastindex is not None:
                found.append({sense for sense in SENSES if _is_negated(sense, negation, language)})
    return [senses for senses in found if senses]


def _does_without(sense: str, text: str, language: str | None, other: str, other_language: str | None) -> bool:
    """Tell whether the other text has no word for a sense that a text negates, and its opposite if it needs one."""
    if sense == TAG:
        return True
    if _has(sense, other, other_language):
        return False
    if sense in FORMULAS:
        return _words(sense, other_language) is not None
    opposites = {each for pair in OPPOSITES if sense in pair for each in pair} - {sense}
    return any(_has(each, other, other_language) and not _has(each, text, language) for each in opposites)


def count_absorbed(
    source: str, source_language: str | None, text: str, language: str | None, literal: Sequence[str]
) -> int:
    """Count the negations of a `source` that a translation, the `text`, has put into the meaning of a word.

    The `literal` translations into the same `language` must negate a word that the text lacks. That shows that the
    right word of the `source_language` was taken for the negated one.
    """
    count = 0
    for senses in _negated_senses(source, source_language):
        lacked = {sense for sense in senses if _does_without(sense, source, source_language, text, language)}
        count += bool(lacked) and any(lacked & own for each in literal for own in _negated_senses(each, language))
    return count


def count_unfolded(source: str, source_language: str | None, text: str, language: str | None) -> int:
    """Count the negations of a `text` in a `language` that a word of its `source` in a `source_language` may hold.

    So "remember" may become "don't forget".
    """
    negated = (senses - ONE_WAY for senses in _negated_senses(text, language))
    return sum(any(_does_without(each, text, language, source, source_language) for each in own) for own in negated)
