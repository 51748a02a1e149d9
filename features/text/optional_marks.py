"""The letters and marks that only some writers of a language use, and that leave a word the same word."""

from itertools import product

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.clitics import POINTS

# Hardly a word has more places for ß, and each one doubles its spellings.
MAX_SHARP_S = 3

_STRESS = lazy_pattern("(?<=[Ѐ-ӿ])[\u0300\u0301]")
# The cedilla is the common form, since Turkish has no other.
_COMMON_LETTERS = str.maketrans("ёЁѐЀșȘțȚ", "еЕеЕşŞţŢ")
_COMMAS_BELOW = str.maketrans("şţ", "șț")
_SHARP_S = lazy_pattern("ß|ss")
_TOLD_APART_BY_SHARP_S = lazy_pattern("(?:ma|bu)(?:ß|ss)en?")


def unmarked(word: str) -> str:
    """Give a word without vowel points, stress accents and the dots of ё, and with cedillas for commas below."""
    return _STRESS.sub("", POINTS.sub("", word)).translate(_COMMON_LETTERS)


def marked_spellings(word: str, language: str | None) -> list[str]:
    """Give the spellings under which a dictionary may list an `unmarked` word in lower case, the likeliest first."""
    if language == "ro" and not word.isascii():
        return [word.translate(_COMMAS_BELOW), word]
    if language == "ru":
        return [word, *(f"{word[:place]}ё{word[place + 1 :]}" for place, letter in enumerate(word) if letter == "е")]
    return [word]


def differ_in_marks(word: str, other: str) -> bool:
    """Tell whether two words start with the same letters, but with other optional marks on one of them."""
    for one, another in zip(word.lower(), other.lower(), strict=False):
        if one != another:
            return unmarked(one) == unmarked(another)
    return False


def has_sharp_s(text: str) -> bool:
    """Tell whether a text in lower case has ß, or the ss that may stand for it."""
    return "ß" in text or "ss" in text


def sharp_s_spellings(word: str) -> list[str]:
    """Spell a German word in lower case with ß and with ss in each place, unless that makes it another word."""
    if _TOLD_APART_BY_SHARP_S.fullmatch(word):
        return [word]
    first, *others = _SHARP_S.split(word, maxsplit=MAX_SHARP_S)
    return [first + "".join(ends) for ends in product(*(("ss" + each, "ß" + each) for each in others))]
