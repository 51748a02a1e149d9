"""Finding any of many phrases in a text, as whole words in any of their forms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

import regex

from sysselect.features.text.address import informal_address
from sysselect.features.text.particles import ENGLISH_PARTICLES, SENTENCE_MARKS, separated_verbs
from sysselect.features.text.placeholders import EMAIL, PLACEHOLDER, URL
from sysselect.features.text.shown import shown, without_tags
from sysselect.features.text.word_forms import (
    Forms,
    fold,
    inflected_from,
    is_short_acronym,
    lemmas_of,
    parts_of,
    possible_forms,
)

Value = TypeVar("Value")
Key = tuple[str, ...]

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
_MARKDOWN_LITERAL = re.compile(r"`[^`\n]{1,200}+`|(?<=\])\([^()\s]{1,200}+\)")
_PATH = re.compile(r"(?<![\w/])[~.]?/[\w.-]++/[\w./-]*+|\b[A-Z]:\\\S++")
# Formatting may change within a word. A code such as a line break, a capital or a second element starts a new one.
_BREAK_AT_TAG = re.compile(r"(?=<(?:x|ph)\b)|(?<=>)(?=[A-ZÀ-Þ][a-z])|(?<=>)(?=<\w)")
_KOREAN_PHRASE = re.compile("[가-힣 ]+")
_REFLEXIVES = ("sich", "zich", "se", "s")
_LIGHT_VERB = re.compile(r"(?<=..)(?:する|하다)$|(?<=[\u4e00-\u9fff])[うくぐすつぶむるい]$|(?<=[\u4e00-\u9fff].)る$")
"""The end of a Japanese or Korean verb as a dictionary gives it, which changes in a sentence."""


class Likeness(IntEnum):
    """How a word of a text stands for that of a phrase, from the closest to the loosest."""

    EXACT = 0
    INFLECTED = 1
    PART = 2


class Word(NamedTuple):
    """A word or a punctuation mark of a text."""

    text: str
    folded: str
    bases: Forms
    parts: Forms


class Occurrence(NamedTuple, Generic[Value]):
    """The words start:end of a text, with the values of the phrases that they stand for."""

    start: int
    end: int
    likeness: Likeness
    values: Sequence[Value]


def split_words(text: str) -> list[str]:
    """Cut a text into words and marks. A script without spaces is cut into characters."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.split()
    return _WORD.findall(text.replace("\xad", ""))


def read_words(text: str, language: str | None, signs: str = "", placeholders: Sequence[str] = ()) -> list[Word]:
    """Give the words that a reader sees in a text, without those in placeholders, addresses and code.

    `signs` mark the shortcut key in its source, and `placeholders` are the user's own patterns.
    """
    for pattern in placeholders:
        text = re.sub(pattern, lambda match: _HIDDEN if match[0] else "", text)
    if "<" in text:
        text = without_tags(_BREAK_AT_TAG.sub(" ", text))
    for literal in (URL, EMAIL, _PATH, _MARKDOWN_LITERAL, PLACEHOLDER):
        text = literal.sub(_HIDDEN, text)
    text = shown(text, signs)
    written = split_words(text)
    folded = list(map(fold, written))
    bases = [
        frozenset({word}) if is_short_acronym(spelling, text) else inflected_from(word, language)
        for spelling, word in zip(written, folded, strict=True)
    ]
    for place, wholes in separated_verbs(folded, language):
        # With its particle, a separable verb is another verb. Which English word is the verb is only a guess.
        bases[place] = bases[place] | wholes if language == "en" else frozenset(wholes)
    for place, pronoun in informal_address(written, text, language):
        bases[place] |= {pronoun}
    parts = (parts_of(word, language) for word in folded)
    return list(map(Word, written, folded, bases, parts))


def loosely(words: Sequence[Word], language: str | None) -> list[Word]:
    """Add the base forms that are only possible, for a search that should rather find too much than too little."""
    following = [*(word.folded for word in words[1:]), ""]
    return [
        word._replace(bases=word.bases | possible_forms(word.folded, after, language))
        for word, after in zip(words, following, strict=False)
    ]


def has_case_of(phrase: str, words: Sequence[Word], start: int) -> bool:
    """Tell whether the words from `start` on have the capitals of a phrase, and no others unless a sentence starts."""
    starts_sentence = start == 0 or words[start - 1].text in SENTENCE_MARKS
    for place, (wanted, word) in enumerate(zip(split_words(phrase), words[start:], strict=False)):
        spellings = [wanted, wanted.capitalize()] if starts_sentence and not place and wanted.islower() else [wanted]
        is_spelt_alike = fold(wanted) in word.folded
        if is_spelt_alike and not any(spelling in word.text for spelling in spellings):
            return False
        if not is_spelt_alike and not any(spelling[0].isupper() == word.text[0].isupper() for spelling in spellings):
            return False
    return True


class PhraseIndex(Generic[Value]):
    """Phrases of one language, each with values. A search takes time in the length of the text alone."""

    def __init__(self, language: str | None) -> None:
        """Start without any phrase."""
        self._language = language
        self._values: dict[Key, list[Value]] = defaultdict(list)
        self._beginnings: set[Key] = set()

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, phrase: str, value: Value, in_any_form: bool = False) -> None:
        """Add a phrase. A single word is taken for a base form, unless it may be `in_any_form` itself."""
        for key in self._keys(phrase, in_any_form):
            self._values[key].append(value)
            for end in range(1, len(key)):
                self._beginnings.add(key[:end])

    def _keys(self, phrase: str, in_any_form: bool) -> set[Key]:
        language = self._language
        words = tuple(map(fold, split_words(phrase if phrase.isascii() else _LIGHT_VERB.sub("", phrase))))
        if len(words) > 1 and words[0] in _REFLEXIVES and language != "en":
            words = words[1:]
        keys = {words}
        # Outside English, the words of a phrase agree with each other, so not all of them are base forms.
        if in_any_form or (len(words) > 1 and language != "en"):
            keys.add(tuple(min(lemmas_of(word, language) - {word}, default=word) for word in words))
        if language == "en" and len(words) == 2 and words[1] in ENGLISH_PARTICLES:
            keys.add((" ".join(words),))
        if words and _KOREAN_PHRASE.fullmatch(phrase):
            keys.add(("".join(words),))
        return keys - {()}

    def find(self, words: Sequence[Word]) -> Iterator[Occurrence[Value]]:
        """Give every occurrence of a phrase among the words of a text, from left to right."""
        for start in range(len(words)):
            begun: dict[Key, Likeness] = {(): Likeness.EXACT}
            end = start
            while begun and end < len(words):
                begun = self._extended(begun, words[end])
                end += 1
                for key in sorted(begun.keys() & self._values.keys()):
                    yield Occurrence(start, end, begun[key], self._values[key])

    def _extended(self, begun: dict[Key, Likeness], word: Word) -> dict[Key, Likeness]:
        """Give the phrases, and beginnings of phrases, that one more word makes of those that have begun."""
        # The closest likeness comes last, so that it is the one that stays.
        forms_by_likeness = {Likeness.PART: word.parts, Likeness.INFLECTED: word.bases, Likeness.EXACT: {word.folded}}
        longer = {}
        for key, likeness in begun.items():
            for own, forms in forms_by_likeness.items():
                for form in forms:
                    extended = (*key, form)
                    if extended in self._values or extended in self._beginnings:
                        longer[extended] = max(likeness, own)
        return longer
