"""Telling a label that wants translating, such as "Cancel", from a name, an acronym or a term to keep."""

from collections.abc import Sequence
from enum import Enum, auto

from sysselect.features.settings import Settings
from sysselect.features.text.dictionary import Dictionary, dictionary_for
from sysselect.features.text.label_words import BRANDS, FUNCTION_WORDS, INTERFACE_WORDS, INTERNATIONAL, LOANS, PRODUCTS
from sysselect.features.text.scripts import letters_in, scripts_of
from sysselect.features.text.words import words_of

# A word in capitals that is shorter than this may be an acronym, though a dictionary has it.
MIN_SHOUTED_LETTERS = 5


class Need(Enum):
    """How far a label needs translating."""

    NONE = auto()
    """It is a name, an acronym or a term to keep."""
    OPTIONAL = auto()
    """Translators may keep it or translate it."""
    LIKELY = auto()
    """It may be a name, but one that the target language would spell in its own way."""
    CLEAR = auto()
    """It consists of common words that the target language lacks."""


def is_product(words: Sequence[str]) -> bool:
    """Tell whether the words of a label are a well-known product's name, or have a brand among them."""
    lowered = [word.lower() for word in words]
    return " ".join(lowered) in PRODUCTS or not BRANDS.isdisjoint(lowered)


def need_of(label: str, settings: Settings) -> Need:
    """Judge how far a label needs translating between the settings' languages."""
    # Most labels of an unnamed language are English, and the others are simply not found in its dictionary.
    language = settings.source_language or "en"
    words = _plain_words(label)
    lowered = [word.lower() for word in words]
    if not words:
        return Need.NONE
    whole = " ".join(words_of(label)).lower()
    if whole in LOANS.get(settings.target_language or "", ()):
        return Need.OPTIONAL
    if language == "en" and lowered[0] in INTERFACE_WORDS:
        return Need.CLEAR
    if is_product(words):
        return Need.NONE
    scripts = scripts_of(settings.target_tag or settings.target_language)
    in_another_script = bool(scripts) and not any(letters_in(words[0], script) for script in scripts)
    if in_another_script and not letters_in(words[0], "Latn"):
        return Need.CLEAR
    dictionary = dictionary_for(language)
    if dictionary is None or (whole in INTERNATIONAL and not in_another_script):
        return Need.OPTIONAL
    if not _knows_all(dictionary, words):
        # Unknown words in small letters are code or slang, and no name that would be spelt anew.
        is_code = all(map(str.islower, words)) and not dictionary.has(words).any()
        return Need.LIKELY if in_another_script and not is_code else Need.NONE
    if language == "en" and not FUNCTION_WORDS.isdisjoint(lowered):
        return Need.CLEAR
    # German gives all its nouns a capital, so there it is no sign of a name.
    is_name = language not in ("de", "lb") and dictionary.has_as_name(words[0])
    if in_another_script:
        return Need.LIKELY if is_name else Need.CLEAR
    may_stay = _may_be_native(words, settings.target_language)
    if not is_name:
        return Need.OPTIONAL if may_stay else Need.CLEAR
    # English gives a capital to words such as "Monday" too, but a name of several words is a name.
    return Need.NONE if may_stay or len(words) > 1 else Need.LIKELY


def _plain_words(label: str) -> list[str]:
    """List a label's words without single letters, acronyms such as "PDF" and coinages such as "GitHub"."""

    def is_plain(word: str) -> bool:
        if word.isupper():
            return len(word) >= MIN_SHOUTED_LETTERS or word.lower() in INTERFACE_WORDS | FUNCTION_WORDS
        return word[1:] == word[1:].lower() and word != "Ok" and len(word.encode(errors="replace")) > 1

    return [part for word in words_of(label) for part in word.split("-") if is_plain(part)]


def _knows_all(dictionary: Dictionary, words: Sequence[str]) -> bool:
    """Tell whether a dictionary has all the words, in lower case or with a capital."""
    return bool(dictionary.knows([word.capitalize() for word in words]).all())


def _may_be_native(words: Sequence[str], language: str | None) -> bool:
    """Tell whether the target language has the words too. One word may be in any language that is not named."""
    if language is None:
        return len(words) == 1
    dictionary = dictionary_for(language)
    return dictionary is not None and _knows_all(dictionary, words)
