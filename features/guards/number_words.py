"""Finding candidates that put another small number or month in place of one that the source has in words."""

import re
from functools import cache
from itertools import repeat

import numpy as np

from sysselect.features.analysis import Texts
from sysselect.features.arrays import IntArray
from sysselect.features.facts.amounts import mentions, said_in_other_unit, whole_number_in
from sysselect.features.facts.spelling import MONTHS, is_spelled, month_names, number_words
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict, marked
from sysselect.features.text.letters import DIGITS

# These are one word in most languages. "One" is left out, since it is often an article or a pronoun.
NUMBERS = (*range(2, 21), 30, 40, 50, 60, 70, 80, 90)
VALUES = (*NUMBERS, *range(1, MONTHS + 1))


@cache
def _bits_by_word(language: str | None) -> dict[str, int]:
    """Give each way to write one of the values the bit that stands for that value."""
    bits: dict[str, int] = {}
    for index, value in enumerate(VALUES):
        is_month = index >= len(NUMBERS)
        words = (
            month_names(value, language) if is_month else {str(value), *number_words(value, language, ordinals=False)}
        )
        for word in words:
            bits.setdefault(word, 1 << index)
            bits.setdefault(word.capitalize(), 1 << index)
    return bits


def _values_in(texts: Texts, language: str | None, with_digits: bool) -> IntArray:
    """Give the set of values that each text has, as bits."""
    tokens = texts.tokens
    bits = _bits_by_word(language)
    by_type = np.fromiter(map(bits.get, tokens.types, repeat(0)), np.int64, len(tokens.types))
    if not with_digits:
        by_type[texts.type_kinds[:, DIGITS].any(axis=1)] = 0
    positions = np.flatnonzero((by_type > 0)[tokens.ids])
    values = np.zeros(len(tokens), np.int64)
    owners = np.searchsorted(tokens.offsets, positions, side="right") - 1
    np.bitwise_or.at(values, owners, by_type[tokens.ids[positions]])
    return values


def _members(bits: int) -> list[int]:
    return [value for index, value in enumerate(VALUES) if bits >> index & 1]


def _is_absent(bits: int, text: str, language: str | None) -> bool:
    """Tell whether a text lacks one of a set of values, even inflected or as part of a word."""
    in_digits = {run.lstrip("0") for run in re.findall(r"\d+", text)}
    return any(str(value) not in in_digits and not is_spelled(value, text, language) for value in _members(bits))


def _is_converted(bits: int, text: str, source: str, inspection: Inspection) -> bool:
    """Tell whether one of a set of values is a quantity of the source in another unit, as 14 days are two weeks."""
    language = inspection.target_language
    return any(
        whole_number_in(mention, value, language) is not None
        and said_in_other_unit(value, mention.units, source, inspection.source_language) is not None
        for mention in mentions(text, language)
        for value in _members(bits)
    )


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    verdict = Verdict.clean(len(corpus.plain))
    wanted = _values_in(analysis.sources, inspection.source_language, with_digits=False)[corpus.segment]
    if not wanted.any():
        return verdict
    shown = _values_in(analysis.candidates, inspection.target_language, with_digits=True)
    keepers = inspection.peers() & (wanted & ~shown == 0)
    in_keepers = np.bitwise_or.reduceat(shown * keepers, corpus.offsets[:-1])[corpus.segment]
    missing = wanted & ~shown & in_keepers
    spare = shown & ~wanted & ~in_keepers
    for candidate in marked((missing > 0) & (spare > 0)):
        source = analysis.sources.plain[corpus.segment[candidate]]
        is_missing = _is_absent(missing[candidate], corpus.plain[candidate], inspection.target_language)
        is_spare = _is_absent(spare[candidate], source, inspection.source_language)
        if is_missing and is_spare:
            verdict.lapses[candidate] = not _is_converted(spare[candidate], corpus.plain[candidate], source, inspection)
    verdict.dissent[:] = verdict.lapses > 0
    return verdict


NUMBER_WORDS = Guard(Fault.NUMBER, _find, needs_source=True)
