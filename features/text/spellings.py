"""Telling apart the spellings that count as one word elsewhere, where a glossary forbids one of them."""

import re

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.particles import SENTENCE_MARKS

_KATAKANA_END = lazy_pattern("[ァ-ヺー]$")
# Scripts without spaces have no sign of where a word ends, so only these letters make a spelling part of another word.
_LETTER = "[A-Za-zÀ-ɏͰ-ӿ]"


def has_spelling(text: str, wrong: str, right: str) -> bool:
    """Tell whether a `text` has the `wrong` spelling to the letter, other than as a part of the `right` one.

    Case only counts where the two differ in nothing else, and then not for the first letter of a sentence.
    """
    if wrong == right:
        return False
    flags = re.NOFLAG if wrong.lower() == right.lower() else re.IGNORECASE
    spellings = "|".join(map(re.escape, sorted((wrong, right), key=len, reverse=True)))
    for found in re.finditer(f"(?<!{_LETTER})(?:{spellings})(?!{_LETTER})", text, flags):
        starts_sentence = text[: found.start()].rstrip()[-1:] in ("", *SENTENCE_MARKS)
        is_capitalised = starts_sentence and found[0] == right[0].upper() + right[1:]
        if re.fullmatch(re.escape(wrong), found[0], flags) and not is_capitalised:
            return True
    return False


def has_long_vowel_of(term: str, text: str) -> bool:
    """Tell whether a `text` that has a `term` ends it in the same way, which tells サーバ from サーバー."""
    if not _KATAKANA_END.search(term):
        return True
    ending = re.split("[^ァ-ヺー]", term)[-1]
    return re.search(f"{ending}(?!ー)", text) is not None
