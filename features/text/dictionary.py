"""Whether a language has a word, by simplemma's lists of word forms.

Unpacking a list takes longer than a small job, so the hash keys of its words are kept in the user's cache folder.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from threading import Lock

import numpy as np

from sysselect.features.arrays import BoolArray, KeyArray
from sysselect.features.disk_cache import Arrays, cache_folder, cached_arrays
from sysselect.features.text.tokens import Tokens, text_keys

# These are simplemma's own codes for languages whose standard tags differ.
_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb", "fil": "tl"}
_LOADING = Lock()


@dataclass(frozen=True)
class Dictionary:
    """The word forms of a language, in their usual case."""

    keys: KeyArray
    """Their hash keys, sorted."""
    name_keys: KeyArray
    """Those of the forms whose lemma has a capital, sorted."""

    def has(self, words: Sequence[str]) -> BoolArray:
        """Mark the `words` that it has just as they are spelt."""
        return _among(self.keys, text_keys(words))

    def knows(self, words: Sequence[str]) -> BoolArray:
        """Mark the `words` that it has as they are spelt or in lower case."""
        return self.has(words) | self.has([word.lower() for word in words])

    def knows_types(self, tokens: Tokens) -> BoolArray:
        """Mark the types of `tokens` that it has as they are spelt, in lower case or with a capital."""
        known = _among(self.keys, tokens.type_keys)
        others = np.flatnonzero(~known)
        known[others] = self.knows([tokens.types[other].capitalize() for other in others.tolist()])
        return known

    def has_as_name(self, word: str) -> bool:
        """Tell whether a `word`, given a capital, is a form of a name or of another word that always has one."""
        return bool(_among(self.name_keys, text_keys([word.capitalize()]))[0])


def _among(sorted_keys: KeyArray, keys: KeyArray) -> BoolArray:
    found = np.zeros(len(keys), bool)
    if len(sorted_keys):
        # Searches in rising order find much of their way in the CPU's cache.
        order = keys.argsort()
        found[order] = sorted_keys.take(sorted_keys.searchsorted(keys[order]), mode="clip") == keys[order]
    return found


@cache
def simplemma_code(language: str | None) -> str | None:
    """Give simplemma's code for a language, or None if it does not have the language. This imports simplemma."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _CODES.get(language or "", language)
    return code if code in SUPPORTED_LANGUAGES else None


def _unpack(language: str) -> Arrays:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    code = simplemma_code(language)
    lemmas = DefaultDictionaryFactory().get_dictionary(code) if code else {}
    forms = list(lemmas)
    keys = text_keys(forms)
    is_name = np.array([form.istitle() and lemmas[form].istitle() for form in forms], bool)
    return {"keys": np.sort(keys), "name_keys": np.sort(keys[is_name])}


@cache
def _load(language: str) -> Dictionary | None:
    folder = cache_folder("languages") / f"simplemma-{version('simplemma')}" / f"{language}-words"
    dictionary = Dictionary(**cached_arrays(folder, lambda: _unpack(language)))
    return dictionary if len(dictionary.keys) else None


def dictionary_for(language: str | None) -> Dictionary | None:
    """Give the dictionary of a language, or None if there is none."""
    if language is None or not language.isalpha():
        return None
    # Without the lock, each thread would unpack a list of its own.
    with _LOADING:
        return _load(language)
