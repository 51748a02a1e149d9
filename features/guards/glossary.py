"""Counting the glossary terms that a candidate fails to use."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import IntArray
from sysselect.features.corpus import plain_form
from sysselect.features.settings import Settings
from sysselect.features.text.languages import UNSPACED_LANGUAGES
from sysselect.features.text.lemmas import base_forms, has_lemmas

Phrase = tuple[str, ...]


def _phrase(text: str, language: str | None) -> Phrase:
    """Words or, where they are not spaced, characters; as lemmas where the language has them."""
    words = re.findall(r"\w" if language in UNSPACED_LANGUAGES else r"\w+", text)
    return tuple(word.casefold() for word in (base_forms(words, language) if has_lemmas(language) else words))


@lru_cache(maxsize=4)
def _index(glossary: tuple[tuple[str, str], ...], language: str | None) -> tuple[dict[Phrase, list[str]], int]:
    """Each source term's translations, of which any will do, and the length of the longest term."""
    terms = defaultdict(list)
    for source, target in glossary:
        terms[_phrase(plain_form(source), language)].append(plain_form(target))
    return dict(terms), max(map(len, terms))


def _uses(text: str, term: str, language: str | None) -> bool:
    """As written, which covers compounds and most endings, or in another form of its words."""
    return term.casefold() in text.casefold() or (
        has_lemmas(language) and f" {' '.join(_phrase(term, language))} " in f" {' '.join(_phrase(text, language))} "
    )


def missed_terms(analysis: Analysis) -> IntArray:
    """Count the terms that each candidate misses."""
    counts = np.zeros(len(analysis.corpus.plain), np.int64)
    for candidate, missed, _ in term_errors(analysis):
        counts[candidate] = len(missed)
    return counts


def without_kept_terms(text: str, settings: Settings) -> str:
    """Take out of a text the terms that the settings' glossary keeps unchanged."""
    for source, target in settings.glossary:
        if source.casefold() == target.casefold():
            text = re.sub(rf"(?i)(?<![a-z]){re.escape(source)}(?![a-z])", " ", text)
    return text


def term_errors(analysis: Analysis) -> Iterator[tuple[int, list[list[str]], list[str]]]:
    """Give each candidate that breaks the glossary, with the terms that it misses and its forbidden ones."""
    corpus, settings = analysis.corpus, analysis.settings
    if not settings.glossary:
        return
    terms, longest = _index(settings.glossary, settings.source_language)
    for segment, source in enumerate(corpus.sources or ()):
        words, start, found = _phrase(source, settings.source_language), 0, set()
        while start < len(words):
            phrases = (words[start : start + size] for size in range(longest, 0, -1))
            term = next((phrase for phrase in phrases if phrase in terms), ())
            found |= {term} - {()}
            start += len(term) or 1
        for candidate in range(*corpus.offsets[segment : segment + 2]):
            text = corpus.plain[candidate]
            wanted = [terms[term] for term in sorted(found)]
            missed = [each for each in wanted if not any(_uses(text, one, settings.target_language) for one in each)]
            if missed:
                yield candidate, missed, []
