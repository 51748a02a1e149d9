"""Base forms: simplemma's lemmas where it has the language, and Hjerson's four-letter prefixes elsewhere."""

from collections.abc import Callable, Sequence
from functools import cache

from sysselect.features.arrays import IntArray
from sysselect.features.arrays.hashing import KeyTable
from sysselect.features.text.tokens import text_keys

PREFIX_LETTERS = 4
CACHED_WORDS = 1 << 17

# simplemma's own codes for languages that users name otherwise.
_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb"}


@cache
def _lemmatiser(language: str | None) -> Callable[[str], str] | None:
    if language is None:
        return None
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _CODES.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return None
    lemmatizer = Lemmatizer(cache_max_size=CACHED_WORDS)
    return lambda word: lemmatizer.lemmatize(word, code)


def has_lemmas(language: str | None) -> bool:
    return _lemmatiser(language) is not None


def base_forms(words: Sequence[str], language: str | None) -> list[str]:
    lemma = _lemmatiser(language)
    return [lemma(word) for word in words] if lemma else [word[:PREFIX_LETTERS] for word in words]


def base_ids(words: Sequence[str], language: str | None) -> IntArray:
    """[word]: a number below len(words) that words with one base form share."""
    return KeyTable(text_keys(base_forms(words, language))).ids


def dictionary_of(language: str | None) -> Callable[[str], bool] | None:
    """Whether a word is in simplemma's dictionary, as it is or in lower case; None if there is none."""
    if language is None or not has_lemmas(language):
        return None
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    words = DEFAULT_DICTIONARY_FACTORY.get_dictionary(_CODES.get(language, language))
    return lambda word: word in words or word.lower() in words
