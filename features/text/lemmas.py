"""Base forms: simplemma's lemmas where it has the language, and Hjerson's four-letter prefixes elsewhere."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from sysselect.features.arrays import IntArray
from sysselect.features.arrays.hashing import KeyTable
from sysselect.features.disk_cache import cache_folder
from sysselect.features.text.dictionary import simplemma_code
from sysselect.features.text.tokens import text_keys

if TYPE_CHECKING:
    from simplemma.strategies.dictionaries import DictionaryFactory

PREFIX_LETTERS = 4
# So many lemmas cover nearly all of a running text, and bound the memory that they take.
CACHED_WORDS = 1 << 17


@cache
def _dictionaries() -> "DictionaryFactory":
    """Give simplemma's dictionaries, as tries in the user's cache folder if that can be written.

    Unpacking one takes longer than a small job, and a stored trie loads at once.
    """
    from simplemma import __version__
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY, TrieDictionaryFactory

    folder = cache_folder("languages") / f"simplemma-{__version__}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        return DEFAULT_DICTIONARY_FACTORY
    return TrieDictionaryFactory(disk_cache_dir=str(folder))


@cache
def _lemmatiser(code: str) -> Callable[[str], str]:
    from simplemma import Lemmatizer
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(dictionary_factory=_dictionaries())
    lemmatizer = Lemmatizer(cache_max_size=CACHED_WORDS, lemmatization_strategy=strategy)
    return lambda word: lemmatizer.lemmatize(word, code)


def has_lemmas(language: str | None) -> bool:
    """Tell whether a language has lemmas and a dictionary, without loading them."""
    return simplemma_code(language) is not None


def base_forms(words: Sequence[str], language: str | None) -> list[str]:
    """Give each word's lemma, or its first letters in a language that has no lemmas."""
    code = simplemma_code(language)
    if code is None:
        return [word[:PREFIX_LETTERS] for word in words]
    return list(map(_lemmatiser(code), words))


def base_ids(words: Sequence[str], language: str | None) -> IntArray:
    """Give each word a number below `len(words)`, which words with one base form in the language share."""
    return KeyTable(text_keys(base_forms(words, language))).ids


def word_forms(language: str | None) -> Mapping[str, str]:
    """Map the word forms of a language, in their usual case, to their lemmas. It is empty if there are none."""
    code = simplemma_code(language)
    if code is None:
        return {}
    return _dictionaries().get_dictionary(code)
