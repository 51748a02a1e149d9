"""Reading the numbers that a text has in digits, in any script and with any locale's separators."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, Self

from sysselect.features.facts.cldr import DECIMAL_MARK
from sysselect.features.facts.scales import POSSIBLE_SCALES, SCALE_SIGNS, scale_of
from sysselect.features.facts.units import CURRENCY, NO_UNIT, Units, units_named, words_for
from sysselect.features.patterns import lazy_pattern

# A longer run of digits is a code, and is read in pieces that a float holds exactly.
MAX_DIGITS = 15
# So many characters before a number hold its currency or its sign.
HEAD_CHARACTERS = 9
# So many words after it hold its scale and its unit, as in "millones de euros".
TAIL_WORDS = 3
MAX_WORD_CHARACTERS = 16
# Numbers that are this close may be a range with one scale, as in "5 to 6 million".
MAX_RANGE_GAP = 8
# A text with more numbers is a table, and its first ones stand for the rest. This bounds the time to match them.
MAX_NUMBERS = 200
# A shorter word after a number may join it to another, as "from" and "bis" do.
MIN_NOUN_LETTERS = 5
# These may stand between a number and its scale or unit.
LINKS = ("de", "di", "of", "US")
# The countries of these languages differ in their decimal mark.
EITHER_DECIMAL_MARK = ("es",)

# Transcripts have a space before the mark, as in "1 ,575".
_MARK = "(?:[ ][.,]|[.,٫٬，．・'’])"
_NUMERAL = lazy_pattern(
    rf"""( \d\d{{0,{MAX_DIGITS - 1}}} (?: {_MARK}\d{{1,{MAX_DIGITS}}} | [ \u2009]\d{{3}}(?!\d) ){{0,4}} )
    (?=( [^ ]{{0,{MAX_WORD_CHARACTERS}}} (?: [ ][^ ]{{1,{MAX_WORD_CHARACTERS}}} ){{0,{TAIL_WORDS}}} ))""",
    re.VERBOSE,
)
_MILITARY_TIME = lazy_pattern(r"0\d[0-5]\d")
_IN_NAME = lazy_pattern(r"(?:[A-Za-z]|[A-Z]-)$")
_MINUS = lazy_pattern(
    r"(?:[^\W\d][ (]+[-−–]|−|(?i:minus|negative|moins|menos|meno|м[иі]нус) |マイナス|零下|氷点下|영하 ?)$"
)
_SEPARATOR = lazy_pattern(r"(\D)")
_GROUPED = lazy_pattern(r"[1-9]\d{0,2}(\D)(?:\d{2}\1)*\d{3}(?:\1\d{3})*")
_WORD = lazy_pattern(
    rf"""\.?[ -]?
    (?: (?:{"|".join(LINKS)})[ ] | d['’] | US(?:-|(?=\$)) | [多余餘] )?  # as in "millones de euros" and 500多万
    ( km/[hut] | км/ч | m/s\b | м/с\b | k?m2 | °[ ]?(?:[CF](?![a-z]))?
    | [A-Za-zµμＡ-Ｚａ-ｚ]++²? (?=[\u0e00-\u0eff\u3000-\ud7af\uff00-\uffef])  # as in 5mgを
    | [^\s\d.,;:!?()/'’"-]+ )""",
    re.VERBOSE,
)
_CURRENCY_BEFORE = lazy_pattern(r"([$€£¥￥₹₽₴₩₺₪฿]|(?<![A-Za-z])(?:[A-Z]{3}|R[sp]\.?|R[M$])) ?$")
_CODE = lazy_pattern(r"%\d+\$|&#\w+;|<[^<>]{1,200}>|=\d+ ?\{")
_DECIMAL_OR_GROUPED = lazy_pattern(r"[1-9]\d{0,2}([.,])(?!000)\d{3}")
_NOUN = lazy_pattern(rf" [^\W\d]{{{MIN_NOUN_LETTERS}}}")
# These are no units, and yet bear on a numeral: the second half of "° F", a Chinese discount, and further digits.
_BEARS_OTHERWISE = lazy_pattern(r"[CF](?![a-z])|折|\D*\d")
_DECIMAL_MARKS = ".,٫．・"


class Bearing(IntEnum):
    """What a word does to a numeral near it."""

    NONE = 0
    NOUN = 1
    """It may be what the numeral counts."""
    LINK = 2
    """It may lead on to a scale or a unit, as "de" does."""
    DECISIVE = 3
    """It may be its sign, its scale, its unit or its second half."""


class Number(NamedTuple):
    """A number as a text has it."""

    digits: str
    """Its digits and separators, with the digits in ASCII."""
    values: tuple[float, ...]
    """What it may mean, with any scale applied; the likeliest comes first. A version such as 1.2.3 has none."""
    parts: tuple[float, ...] = ()
    """The numbers that it falls into if it is a date, a time, a list, or a price said in two parts."""
    scale: int = 1
    units: Units = NO_UNIT
    in_name: bool = False
    """Whether it follows a letter, as in CO2, which a translation may put in other words."""
    is_negative: bool = False
    has_noun: bool = False
    """Whether a long word follows it, which is likely what it counts."""


class Text(NamedTuple):
    """A source or a translation, with its numbers."""

    text: str
    language: str | None
    numbers: Sequence[Number]

    @classmethod
    def read(cls, text: str, language: str | None) -> Self:
        """Find the numbers of a `text` in a `language`."""
        return cls(text, language, read_numbers(text, language))


@lru_cache(maxsize=4096)
def _read_digits(written: str) -> Number:
    pieces = _SEPARATOR.split(written.replace(" ,", ",").replace(" .", "."))
    runs = ["".join(str(int(digit)) for digit in run) for run in pieces[::2]]
    marks = pieces[1::2]
    digits = "".join(run + mark for run, mark in zip(runs, [*marks, ""], strict=True))
    parts = tuple(map(float, runs))
    if _MILITARY_TIME.fullmatch(digits):
        return Number(digits, parts, divmod(parts[0], 100))
    if not marks:
        return Number(digits, parts)
    if _GROUPED.fullmatch(digits):
        return Number(digits, (float("".join(runs)),), parts if marks[0].isspace() else ())
    whole = digits[: -len(runs[-1]) - 1]
    if marks[-1] in _DECIMAL_MARKS and (len(marks) == 1 or (_GROUPED.fullmatch(whole) and marks[0] != marks[-1])):
        # A price or a length may be said in two parts, as in "1,575 dollars and 76 cents".
        integer = "".join(runs[:-1])
        return Number(digits, (float(f"{integer}.{runs[-1]}"),), (float(integer), parts[-1]))
    return Number(digits, (), parts)


def _scaled(number: Number, scale: int) -> tuple[float, ...]:
    """Before a scale, 1.250 may be a decimal as well."""
    values = list(number.values)
    if len(_SEPARATOR.findall(number.digits)) == 1 and not number.parts:
        values.append(values[0] / 1000)
    return tuple(round(value * scale, 6) for value in values)


def _folded(word: str) -> str:
    word = word.lower().replace(" ", "")
    return unicodedata.normalize("NFKC", word) if word[0] >= "ａ" else word


@lru_cache(maxsize=8192)
def _read_tail(tail: str, language: str | None) -> tuple[int, tuple[int, ...], Units]:
    """Give the scale that follows a number, the scales that may follow it, and its unit."""
    scale = 1
    possible: tuple[int, ...] = ()
    while match := _WORD.match(tail):
        word = _folded(match[1])
        units = units_named(word, language)
        tail = tail[match.end() :]
        if word[0] in SCALE_SIGNS and not units:
            scale *= SCALE_SIGNS[word[0]]
            tail = word[1:] + tail
        elif factor := scale_of(word, language):
            scale *= factor
        elif word == "mil" and scale_of(tail.strip().partition(" ")[0].strip(".,"), language):
            scale *= 1000
        else:
            possible = POSSIBLE_SCALES.get(word) or POSSIBLE_SCALES.get(word[0] * (not word.isascii()), ())
            # After a full stop comes a new sentence, unless the stop ended a short scale such as "Mio.".
            is_new_sentence = match[0].startswith(".") and scale == 1
            return (1, (), NO_UNIT) if is_new_sentence else (scale, possible, units)
    return scale, possible, NO_UNIT


def _unscaled(number: Number, units: Units, tail: str, language: str | None) -> tuple[float, ...]:
    """Give the values of a number with no scale, where its language or the word after it decides them."""
    if number.values and 0 < number.values[0] < 100 and tail.startswith(("折", " 折")) and language != "ja":
        # Chinese names the share of a price that is left to pay: 8折 is 20% off, and 85折 is 15% off.
        left = round(number.values[0] * 10 if number.values[0] < 10 else number.values[0], 6)
        return (100 - left, left)
    match = _DECIMAL_OR_GROUPED.fullmatch(number.digits)
    if not match or match[1] not in words_for(DECIMAL_MARK, language):
        return number.values
    decimal = number.values[0] / 1000
    # Only a measure is likely to have three decimals. Elsewhere the mark may follow another language's custom.
    is_measure = any(unit.size and unit.dimension != "duration" for unit in units)
    return (decimal,) if is_measure and language not in EITHER_DECIMAL_MARK else (*number.values, decimal)


@lru_cache(maxsize=4096)
def _read_head(before: str, language: str | None) -> tuple[Units, bool, bool]:
    """Give the currency that comes before a number, whether a minus does, and whether a letter does."""
    sign = _CURRENCY_BEFORE.search(before)
    named = units_named(sign[1].lower().rstrip("."), language) if sign else NO_UNIT
    currency = frozenset(unit for unit in named if unit.dimension == CURRENCY)
    return currency, _MINUS.search(before) is not None, _IN_NAME.search(before) is not None


@lru_cache(maxsize=8192)
def _read(before: str, written: str, tail: str, language: str | None) -> Number:
    number = _read_digits(written)
    scale, possible, units = _read_tail(tail, language)
    if before.endswith(" "):
        # Only the last word counts then, and that is likely to be in the cache.
        before = before[before.rfind(" ", 0, -1) + 1 :]
    currency, is_negative, follows_letter = _read_head(before, language)
    units = currency or units
    values = _scaled(number, scale) if scale > 1 else _unscaled(number, units, tail, language)
    for factor in possible:
        values += _scaled(number, scale * factor)
    parts = () if values and scale > 1 else number.parts
    in_name = follows_letter and not units
    return Number(number.digits, values, parts, scale, units, in_name, is_negative, _NOUN.match(tail) is not None)


def _continues(number: Number, gap: str, following: Number) -> bool:
    """Tell whether two numerals are one number, as in 1億2000万 or "2 million 500 thousand"."""
    if not (number.values and following.values and following.values[0] < number.scale):
        return False
    gap = gap.removeprefix(" ").removesuffix(" ")
    return all(sign in SCALE_SIGNS for sign in gap) or (gap.isalpha() and following.scale > 1)


def without_code(text: str) -> str:
    """Blank out the placeholders, entities and tags of a `text`, whose digits are no facts."""
    may_have_code = "<" in text or "$" in text or "&" in text or "{" in text
    return _CODE.sub(" ", text) if may_have_code else text


@lru_cache(maxsize=8192)
def bearing_before(word: str, language: str | None) -> Bearing:
    """Tell what a `word` of a `language` does to a numeral that follows it after a space."""
    currency, is_negative, _ = _read_head(f"{word} "[-HEAD_CHARACTERS:], language)
    return Bearing.DECISIVE if currency or is_negative else Bearing.NONE


@lru_cache(maxsize=16384)
def bearing_after(word: str, language: str | None) -> Bearing:
    """Tell what a `word` of a `language` may do to a numeral that it follows, after a space or a few words."""
    tail = f" {word[:MAX_WORD_CHARACTERS]}"
    if _read_tail(tail, language) != (1, (), NO_UNIT) or _BEARS_OTHERWISE.match(word):
        return Bearing.DECISIVE
    if word in LINKS:
        return Bearing.LINK
    return Bearing.NOUN if _NOUN.match(tail) else Bearing.NONE


def read_numbers(text: str, language: str | None) -> tuple[Number, ...]:
    """Find the numbers of a text in their order, each with its scale and unit in that language."""
    text = without_code(text)
    numbers: list[Number] = []
    end = 0
    for match in _NUMERAL.finditer(text):
        start = match.start()
        number = _read(text[max(start - HEAD_CHARACTERS, 0) : start], match[1], match[2], language)
        if numbers and numbers[-1].scale > 1 and _continues(numbers[-1], text[end:start], number):
            number = _joined(numbers.pop(), number)
        elif numbers and number.scale > numbers[-1].scale == 1 and start - end <= MAX_RANGE_GAP:
            numbers[-1] = numbers[-1]._replace(values=numbers[-1].values + _scaled(numbers[-1], number.scale))
        numbers.append(number)
        end = match.end()
        if len(numbers) == MAX_NUMBERS:
            break
    return tuple(numbers)


def _joined(first: Number, second: Number) -> Number:
    values = (first.values[0] + second.values[0],)
    return Number(first.digits + second.digits, values, (), second.scale, first.units or second.units)
