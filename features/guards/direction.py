"""Refusing a run whose text clearly shows that `-l` is reversed, or names another language.

Only words that were translated count, so names and code, which both sides share, are no evidence. A glance at the
script and the function words clears nearly every right `-l`; the language identifier sees only the rest.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.features.text.identification import MAX_CHARACTERS, identify, kin_of, learnt_scripts
from sysselect.features.text.languages import UNSPACED_LANGUAGES, language_by_script
from sysselect.features.text.scripts import letters_in, scripts_of
from sysselect.features.text.tags import primary_language
from sysselect.features.text.words import as_text, new_words

Words = list[str]

# So many segments, spread over the input, show its languages.
SAMPLED_SEGMENTS = 48
# The source is judged in so many parts, so that one which mixes languages is not refused.
SOURCE_PARTS = 3
# When each side looks like the other's language, little text and a small doubt are proof enough.
MIN_LETTERS_IF_REVERSED = 15
MIN_DOUBT_IF_REVERSED = 1.0
# One side alone needs far more of both.
MIN_LETTERS = 100
MIN_DOUBT = 4.0
# Text in the right language has at least this share of its letters in that language's script.
MIN_SCRIPT_SHARE = 0.5
# Another language's function words raise suspicion if they are this share of the words, and so many times the named's.
MIN_FUNCTION_WORD_SHARE = 0.15
FUNCTION_WORD_RATIO = 1.3
# So does a text of so many words in which the named language's own function words are under this share.
MANY_WORDS = 100
MIN_OWN_SHARE = 0.06
# Translations are long where their sources are, which refusals and error messages are not. So many segments show it.
MIN_SEGMENTS = 8
MIN_LENGTH_CORRELATION = 0.7


def check_direction(analysis: Analysis) -> None:
    """Raise an InputError if the text of a sample contradicts the languages in its settings."""
    settings = analysis.settings
    corpus = analysis.corpus
    source = settings.source_tag or settings.source_language
    target = settings.target_tag or settings.target_language
    if not settings.guards or target is None:
        return
    segments = range(0, len(corpus), len(corpus) // SAMPLED_SEGMENTS + 1)
    found = _other_language(_words_by_system(corpus, segments), target)
    if source and corpus.sources is not None:
        lines = [_translated_words(corpus, segment) for segment in segments]
        if found or _is_suspect(_joined(lines), source):
            _check_order(_joined(lines), _joined(_words_by_system(corpus, segments)), source, target)
            _check_source(analysis, lines, source)
    # Engines that hand back the source's language have failed, which the guards deal with line by line.
    failed = corpus.sources is not None and source and found in kin_of(_language(source))
    if found and not failed and _are_translations(analysis):
        raise wrong_target(target, found)


def wrong_target(target: str, found: str) -> InputError:
    """Give the error that refuses translations which were `found` to be in another language than the `target`."""
    return InputError(_refusal(f"the target language is given as {target}, but the translations are in {found}"))


def _check_order(source_words: Words, target_words: Words, source: str, target: str) -> None:
    if _is_rather(source_words, target, source) and _is_rather(target_words, source, target):
        problem = f"the languages are given as {source} into {target}, but the text is {target} into {source}"
        raise InputError(_refusal(problem, f"-l {target}-{source}"))


def _check_source(analysis: Analysis, lines: list[Words], source: str) -> None:
    size = len(lines) // SOURCE_PARTS + 1
    parts = (_joined(lines[start : start + size]) for start in range(0, len(lines), size))
    found = _other_language(parts, source)
    if found and _are_translations(analysis):
        raise InputError(_refusal(f"the source language is given as {source}, but the source is in {found}"))


def _refusal(problem: str, remedy: str = "the right languages with -l") -> str:
    return f"{problem}; give {remedy}, or --no-guards to go on as it is"


def _language(tag: str) -> str:
    return primary_language(tag) or tag


def _joined(lines: Iterable[Words]) -> Words:
    return [word for line in lines for word in line]


def _source_of(corpus: Corpus, segment: int) -> str:
    return corpus.sources[segment][:MAX_CHARACTERS] if corpus.sources else ""


def _translated_words(corpus: Corpus, segment: int) -> Words:
    """List the words of a source that its candidates translate, going by the first of them that translates any."""
    texts = (corpus.plain[candidate] for candidate in corpus.candidates_of(segment))
    translated = (new_words(_source_of(corpus, segment), text[:MAX_CHARACTERS]) for text in texts if text)
    return next(filter(None, translated), [])


def _words_by_system(corpus: Corpus, segments: range) -> Iterable[Words]:
    """Give each system's words that are not the source's, one system at a time, since the first often settles it."""
    sampled = np.isin(corpus.segment, segments)
    for system in np.unique(corpus.systems):
        candidates = np.flatnonzero(sampled & (corpus.systems == system)).tolist()
        sources = {corpus.plain[each]: _source_of(corpus, corpus.segment[each]) for each in candidates}
        yield _joined(new_words(text[:MAX_CHARACTERS], source) for text, source in sources.items())


@cache
def _function_words() -> dict[str, set[str]]:
    from stopwordsiso import langs, stopwords

    # Single letters are in many of the lists, and tell little.
    return {language: {word for word in stopwords(language) if len(word) > 1} for language in langs()}


def _is_suspect(words: Words, tag: str) -> bool:
    """Tell at a glance whether words may be in another language than a tag's."""
    language = _language(tag)
    text = "".join(words)
    allowed = scripts_of(tag)
    used = {script for script in allowed if letters_in(text, script) >= MIN_SCRIPT_SHARE * len(text)}
    if allowed and not used:
        return True
    if language in UNSPACED_LANGUAGES and "Latn" not in used:
        return language_by_script([text]) not in kin_of(language)
    if allowed and used.isdisjoint(learnt_scripts(language)):
        return False
    lowered = [word.lower() for word in words]
    counts = {each: sum(map(known.__contains__, lowered)) for each, known in _function_words().items()}
    named = max(counts.get(each, 0) for each in kin_of(language))
    if language in counts and len(words) >= MANY_WORDS and named < MIN_OWN_SHARE * len(words):
        return True
    return max(counts.values()) > max(FUNCTION_WORD_RATIO * named, MIN_FUNCTION_WORD_SHARE * len(words))


def _excerpt(words: Words) -> str:
    """Join the distinct words, so that no phrase counts for more by being repeated."""
    return as_text(words if language_by_script(["".join(words)]) else dict.fromkeys(words))


def _is_rather(words: Words, tag: str, other: str) -> bool:
    """Tell whether words are in the language of one tag, and clearly not in the other's."""
    if len("".join(words).encode(errors="replace")) < MIN_LETTERS_IF_REVERSED:
        return False
    found = identify(_excerpt(words))
    doubt = found.doubt(_language(tag))
    return doubt < MIN_DOUBT_IF_REVERSED and found.doubt(_language(other)) > doubt + MIN_DOUBT_IF_REVERSED


def _other_language(parts: Iterable[Words], tag: str) -> str | None:
    """Name the other language that all the parts are clearly in; give None if any part may be in the tag's."""
    suspects = []
    for words in filter(None, parts):
        if not _is_suspect(words, tag):
            return None
        suspects.append(words)
    excerpts = [_excerpt(words) for words in suspects]
    found = [identify(text) for text in excerpts if len(text) >= MIN_LETTERS]
    if not found or any(each.doubt(_language(tag)) < MIN_DOUBT for each in found):
        return None
    return found[0].language


def _are_translations(analysis: Analysis) -> bool:
    """Tell translations from refusals, error messages and copies, by their lengths and their variety."""
    corpus = analysis.corpus
    sizes = analysis.candidates.sizes
    filled = sizes > 0
    if corpus.sources is None:
        # With no source, the shortest candidate stands in for it. Copies of a source would all be alike.
        expected = corpus.least(np.where(filled, sizes, np.inf))
        counted = sizes > expected
    else:
        expected = analysis.sources.sizes[corpus.segment]
        counted = filled & (expected > 0)
    if len(np.unique(corpus.segment[counted])) < MIN_SEGMENTS:
        return False
    lengths = np.log([sizes[counted], expected[counted]])
    return bool(np.ptp(lengths, axis=1).all() and np.corrcoef(lengths)[0, 1] > MIN_LENGTH_CORRELATION)
