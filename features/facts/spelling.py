"""Numbers that are written without digits: as words, months or Roman numerals. The words come from CLDR's rules."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from sysselect.features.facts.cldr import cldr_codes
from sysselect.features.facts.units import words_for
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.languages import UNSPACED_LANGUAGES

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

# What CLDR's rules do not give: fractions, collectives, idioms and stems that change.
OTHER_WORDS = {
    0: "zero midnight mitternacht minuit medianoche půlnoc полноч nil",
    0.5: "half halb hälfte demi moitié medio media mitad půl polovin полов пол 半 ½",
    1: "once single ¹",
    1.5: "half anderthalb eineinhalb půl полтор півтор 半",
    2: "twice both double couple pair beide doppel ambos ambas dvou dvoj druh oba obě двое двох обоих "
    "dvogodiš ふた 双 両 兩 ² ₂",
    3: "thrice triple tří třet třem troj трое трёх трьох trogodiš ³ ₃",
    4: "četvoro",
    9: "devít",
    10: "decade jahrzehnt décennie década desít десят",
    12: "dozen dutzend douzaine docena tucet noon midday midnight mittag mitternacht midi minuit mediodía "
    "medianoche poledn půlnoc полдень полудн полноч 正午",
    14: "fortnight",
    15: "quarter viertel quart kvart kwartier kwadrans cuarto čtvrt четверт",
    24: "midnight mitternacht minuit medianoche půlnoc полноч clock rund круглосуточ цілодоб сутк доб 全天",
    30: "half halb demi media půl пол пів 半",
    50: "half halb hälfte moitié mitad polovin полов 半",
    100: "hundred century hundert cent siècle siglo set stov stolet",
    1000: "thousand tausend millenni тысяч тисяч",
    10**6: "million millón milion миллион мільйон",
}
ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
MAX_ROMAN = 39
MONTHS = 12
COMPOUNDS = range(21, 100)
# Larger ordinals are hardly ever spelled out.
MAX_ORDINAL = 100
# CLDR's rules end about here, and nobody spells out more.
MAX_SPELLED = 10**12
# A word is known by its start, since its ending changes with case and gender. A shorter one must start a word.
ENDING_LETTERS = 2
MIN_STEM_LETTERS = 4
_ROMAN = lazy_pattern(r"(?<![A-Za-z])([IVX]+)(?:e|ème)?(?![A-Za-z])")
_HAN_DIGITS = str.maketrans("0123456789.", "〇一二三四五六七八九点")


@cache
def _rules(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    code = {"nb": "no"}.get(language, language)
    return RbnfEngine.for_language(code) if code in RbnfEngine.get_supported_languages() else None


def number_words(value: int, language: str | None, ordinals: bool) -> set[str]:
    """Spell a whole number in each gender and case that CLDR has rules for; with `ordinals`, as an ordinal too."""
    return {word for code in cldr_codes(language) for word in _number_words(value, code, ordinals)}


def _number_words(value: int, code: str, ordinals: bool) -> set[str]:
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    rules = _rules(code)
    if rules is None or value > MAX_SPELLED:
        return set()
    words: set[str] = set()
    for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL) if ordinals else (FormatPurpose.CARDINAL,):
        # A language may have no rules for ordinals, or none for so large a number.
        with suppress(ValueError, RbnfError):
            words.update(rules.format_number(value, purpose).text_by_ruleset.values())
    return {word.lower().replace("\u00ad", "") for word in words if word}


def month_names(month: int, language: str | None) -> set[str]:
    """Give a month's names and their short forms, in lower case."""
    return words_for(str(month), language)


def _squeezed(text: str) -> str:
    """Drop what joins the parts of a number word, since people do that in many ways."""
    return text.replace(" and ", "").replace(" ", "").replace("-", "")


@lru_cache(maxsize=4096)
def _stems(value: float, language: str | None, months: bool = False) -> tuple[set[str], set[str]]:
    """Give the stems that show a number anywhere in a text, and the short ones that must start a word."""
    words = set(OTHER_WORDS.get(value, "").split())
    if value == int(value):
        words |= number_words(int(value), language, ordinals=value <= MAX_ORDINAL)
    if months and value in range(1, MONTHS + 1):
        words |= month_names(int(value), language)
    if language in UNSPACED_LANGUAGES:
        # Years and codes are read digit by digit.
        return {*map(_squeezed, words), f"{value:.15g}".translate(_HAN_DIGITS)}, set()
    short = {word for word in words if len(word) < MIN_STEM_LETTERS and word.isalpha()}
    return {_squeezed(word[: max(MIN_STEM_LETTERS, len(word) - ENDING_LETTERS)]) for word in words - short}, short


def _has_roman_numeral(value: int, text: str) -> bool:
    tens, units = divmod(value, 10)
    roman = "X" * tens + ROMAN_UNITS[units]
    # The English pronoun is no numeral.
    return roman != "I" and roman in text and roman in _ROMAN.findall(text)


def _has_discount(percent: int, text: str) -> bool:
    """Tell whether a text has a discount in the Chinese way, by what is left to pay: 七折 is 30% off."""
    left = str(100 - percent).rstrip("0")
    return f"{left.translate(_HAN_DIGITS)}折" in text


def _has_compound(value: int, text: str, language: str | None) -> bool:
    """Tell whether one word has a number's tens and units, in any order and case, as "dvaadvacetiletý" has 22."""
    units = value % 10
    if not units or language in UNSPACED_LANGUAGES:
        return False
    stems, _ = _stems(value - units, language)
    rests = (word.replace(stem, " ") for stem in stems if stem in text for word in text.split() if stem in word)
    return any(is_spelled(units, rest, language) for rest in rests)


def is_spelled(value: float, text: str, language: str | None, months: bool = True) -> bool:
    """Tell whether a text has a number as a word, as a Roman numeral or, with `months`, as a month's name."""
    if value in range(1, MAX_ROMAN + 1) and _has_roman_numeral(int(value), text):
        return True
    if "折" in text and value in range(1, 100) and _has_discount(int(value), text):
        return True
    stems, short = _stems(value, language, months)
    text = text.lower()
    if any(word in text and re.search(rf"\b{word}", text) for word in short):
        return True
    squeezed = _squeezed(text)
    if any(stem in squeezed for stem in stems):
        return True
    return value in COMPOUNDS and _has_compound(int(value), text, language)


def has_number_words(language: str | None) -> bool:
    """Tell whether the number words of a language are known."""
    return language is not None and _rules(language) is not None
