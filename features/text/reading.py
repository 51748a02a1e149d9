"""Reading a text as words, each with the forms under which it may stand in a glossary."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import regex

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.address import informal_address
from sysselect.features.text.optional_marks import has_sharp_s, unmarked
from sysselect.features.text.particles import SENTENCE_MARKS, separated_verbs
from sysselect.features.text.placeholders import EMAIL, PLACEHOLDER, URL
from sysselect.features.text.shown import shown, without_tags
from sysselect.features.text.word_forms import (
    CACHED_PIECES,
    HANGUL,
    LOOSELY_READ,
    NO_FORMS,
    Forms,
    fold,
    inflected_from,
    is_rare,
    is_short_in_capitals,
    korean_forms,
    parts_of,
    possible_forms,
    sharp_s_forms,
)

# This stands in for a placeholder or an address, so that no phrase reaches across one.
_HIDDEN = " \ufffc "
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--[{_UNSPACED}\p{{Hangul}}ァ-ヺー]]"
_WORD = regex.compile(
    rf"""
      [ァ-ヺー]+ | \p{{Hangul}}+ | [{_UNSPACED}]\p{{M}}*
    | {_LETTER}+ (?: (?: _+ | \.(?=[a-z]) ) {_LETTER}+ )*  # An identifier or a file's name is one word.
    | [^\s\p{{Quotation_Mark}}\p{{Cf}}*_・‐‑-]  # Quotes, emphasis and hyphens do not interrupt a phrase.
    """,
    regex.VERBOSE | regex.VERSION1,
)
_MARKDOWN_LITERAL = lazy_pattern(r"`[^`\n]{1,200}+`|(?<=\])\([^()\s]{1,200}+\)")
_PATH = lazy_pattern(r"(?<![\w/])[~.]?/[\w.-]++/[\w./-]*+|\b[A-Z]:\\\S++")
# Formatting may change within a word. A code such as a line break, a capital or a second element starts a new one.
_BREAK_AT_TAG = lazy_pattern(r"(?=<(?:x|ph)\b)|(?<=>)(?=[A-ZÀ-Þ][a-z])|(?<=>)(?=<\w)")
# A text without any of these has no address, path, code or placeholder.
_SIGN_OF_LITERAL = lazy_pattern(r"[/@`\]\\$%#:&{<]|www\.")


class Word(NamedTuple):
    """A word or a punctuation mark of a text."""

    text: str
    folded: str
    bases: Forms
    parts: Forms
    is_complete: bool = True
    """If not, its base forms and parts are yet to be guessed by `completed`."""


def split_words(text: str) -> list[str]:
    """Cut a text into words and marks. A script without spaces is cut into characters."""
    words: list[str] = []
    for piece in text.replace("\xad", "").split(" "):
        words += [piece] if piece.isascii() and piece.isalnum() else _WORD.findall(piece)
    return words


def read_words(text: str, language: str | None, signs: str = "", placeholders: Sequence[str] = ()) -> list[Word]:
    """Give the words that a reader sees in a text, without those in placeholders, addresses and code.

    `signs` mark the shortcut key in its source, and `placeholders` are the user's own patterns.
    """
    text = shown(_without_literals(text, placeholders), signs)
    in_capitals = text.isupper()
    written = split_words(text)
    words = [_read_word(each, language, in_capitals) for each in written]
    for place, wholes in separated_verbs([word.folded for word in words], language):
        verb = completed(words[place], language)
        # With its particle, a separable verb is another verb. Which English word is the verb is only a guess.
        words[place] = verb._replace(bases=verb.bases | wholes if language == "en" else frozenset(wholes))
    for place, pronoun in informal_address(written, text, language):
        words[place] = _with_bases(words[place], frozenset({pronoun}))
    return words


def _without_literals(text: str, placeholders: Sequence[str]) -> str:
    for pattern in placeholders:
        text = re.sub(pattern, lambda match: _HIDDEN if match[0] else "", text)
    if not _SIGN_OF_LITERAL.search(text):
        return text
    if "<" in text:
        text = without_tags(_BREAK_AT_TAG.sub(" ", text))
    for literal in (URL, EMAIL, _PATH, _MARKDOWN_LITERAL, PLACEHOLDER):
        text = literal.sub(_HIDDEN, text)
    return text


@lru_cache(maxsize=CACHED_PIECES)
def _read_word(written: str, language: str | None, in_capitals: bool) -> Word:
    """Read one word of a text that may be all `in_capitals`."""
    folded = fold(written)
    if is_rare(folded, language):
        return Word(written, folded, NO_FORMS, NO_FORMS, is_complete=False)
    is_acronym = is_short_in_capitals(written) and not in_capitals
    bases = frozenset({folded}) if is_acronym else inflected_from(folded, language)
    return Word(written, folded, bases, parts_of(folded, language))


def completed(word: Word, language: str | None) -> Word:
    """Give a word of a language all its base forms and parts."""
    if word.is_complete:
        return word
    bases = word.bases | inflected_from(word.folded, language)
    return Word(word.text, word.folded, bases, parts_of(word.folded, language))


def with_either_s(word: Word, language: str | None) -> Word:
    """Give a complete German word the forms that it has with ß for ss, and with ss for ß."""
    if not word.is_complete or not has_sharp_s(word.folded):
        return word
    bases, parts = sharp_s_forms(word.folded, language)
    return word._replace(bases=word.bases | bases, parts=word.parts | parts)


def _with_bases(word: Word, bases: Forms) -> Word:
    return Word(word.text, word.folded, word.bases | bases, word.parts, word.is_complete) if bases else word


def loosely(words: Sequence[Word], language: str | None) -> list[Word]:
    """Add the base forms that are only possible, for a search that should rather find too much than too little."""
    folded = [word.folded for word in words]
    loose = list(words)
    if language in LOOSELY_READ:
        loose = list(map(_with_bases, loose, map(possible_forms, folded, repeat(language))))
    if HANGUL.search("".join(folded)):
        loose = list(map(_with_bases, loose, map(korean_forms, folded, [*folded[1:], ""])))
    return loose


def has_case_of(phrase: str, words: Sequence[Word], start: int) -> bool:
    """Tell whether the words from `start` on have the capitals of a phrase, and no others unless a sentence starts."""
    starts_sentence = start == 0 or words[start - 1].text in SENTENCE_MARKS
    for place, (wanted, word) in enumerate(zip(split_words(phrase), words[start:], strict=False)):
        spellings = [wanted, wanted.capitalize()] if starts_sentence and not place and wanted.islower() else [wanted]
        is_spelt_alike = fold(wanted) in word.folded
        if is_spelt_alike and not any(unmarked(spelling) in unmarked(word.text) for spelling in spellings):
            return False
        if not is_spelt_alike and not any(spelling[0].isupper() == word.text[0].isupper() for spelling in spellings):
            return False
    return True
