"""Finding any of many phrases in a text, as whole words in any of their forms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.optional_marks import has_sharp_s
from sysselect.features.text.particles import ENGLISH_PARTICLES
from sysselect.features.text.reading import Word, completed, split_words, with_either_s
from sysselect.features.text.traces import Traces
from sysselect.features.text.word_forms import fold, lemmas_of

Value = TypeVar("Value")
Key = tuple[str, ...]

_KOREAN_PHRASE = lazy_pattern("[가-힣 ]+")
_REFLEXIVES = ("sich", "zich", "se", "s")
_LIGHT_VERB = lazy_pattern(r"(?<=..)(?:する|하다)$|(?<=[\u4e00-\u9fff])[うくぐすつぶむるい]$|(?<=[\u4e00-\u9fff].)る$")
"""The end of a Japanese or Korean verb as a dictionary gives it, which changes in a sentence."""


class Likeness(IntEnum):
    """How a word of a text stands for that of a phrase, from the closest to the loosest."""

    EXACT = 0
    INFLECTED = 1
    PART = 2


class Occurrence(NamedTuple, Generic[Value]):
    """The words start:end of a text, with the values of the phrases that they stand for."""

    start: int
    end: int
    likeness: Likeness
    values: Sequence[Value]


class PhraseIndex(Generic[Value]):
    """Phrases of one language, each with values. A search takes time in the length of the text alone."""

    def __init__(self, language: str | None) -> None:
        """Start without any phrase."""
        self._language = language
        self._values: dict[Key, list[Value]] = defaultdict(list)
        self._beginnings: set[Key] = set()
        self._first_words: set[str] = set()
        self._traces = Traces()
        self._has_sharp_s = False

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, phrase: str, value: Value, in_any_form: bool = False) -> None:
        """Add a phrase. A single word is taken for a base form, unless it may be `in_any_form` itself."""
        self._has_sharp_s |= self._language == "de" and has_sharp_s(phrase.lower())
        for key in self._keys(phrase, in_any_form):
            self._values[key].append(value)
            self._first_words.add(key[0])
            for word in key:
                self._traces.add(word)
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

    def find(self, words: Sequence[Word], either_s: bool = True) -> Iterator[Occurrence[Value]]:
        """Give every occurrence of a phrase among the words of a text, from left to right.

        With `either_s`, the German ß and ss stand for each other.
        """
        words = [word if word.is_complete else self._completed_if_alike(word) for word in words]
        if either_s and self._has_sharp_s:
            words = [with_either_s(word, self._language) for word in words]
        first = self._first_words
        for start, word in enumerate(words):
            if word.folded not in first and first.isdisjoint(word.bases) and first.isdisjoint(word.parts):
                continue
            begun: dict[Key, Likeness] = {(): Likeness.EXACT}
            end = start
            while begun and end < len(words):
                begun = self._extended(begun, words[end])
                end += 1
                for key in sorted(begun.keys() & self._values.keys()):
                    yield Occurrence(start, end, begun[key], self._values[key])

    def _completed_if_alike(self, word: Word) -> Word:
        """Guess the forms of a rare word, which is slow, only if its letters may be those of a word of a phrase."""
        return completed(word, self._language) if self._traces.are_in(word.folded) else word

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
