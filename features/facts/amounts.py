"""Amounts that a text gives in words before a unit, as in "two days", "полтора часа" and "an hour and a half"."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from sysselect.features.facts.spelling import is_spelled
from sysselect.features.facts.units import UNITS, Units, conversions, is_about, units_named
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.languages import UNSPACED_LANGUAGES

# So many characters on either side of a unit hold its amount.
REACH = 30
# So many words before a unit or a fraction hold the whole number, as in "two full" and "two and a".
WORDS_BEFORE_UNIT = 2
WORDS_BEFORE_FRACTION = 3
# Where words are not spaced, so many characters do, as in 二十四个.
DENSE_CHARACTERS = 4
# No paragraph names more units, and this bounds the time for a table.
MAX_MENTIONS = 40
# A unit with none of these numbers before it stands for one.
COUNTS = (*range(2, 21), *range(30, 101, 10))
# Arabic and Hebrew say "two hours" in one word.
_DUAL_WORDS = {
    "minute": "دقيقتين دقيقتان",
    "hour": "ساعتين ساعتان שעתיים",
    "day": "يومين يومان יומיים",
    "week": "أسبوعين أسبوعان שבועיים",
    "month": "شهرين شهران חודשיים",
    "year": "سنتين سنتان عامين عامان שנתיים",
}
DUALS = {word: measure for measure, words in _DUAL_WORDS.items() for word in words.split()}

_HALF = (
    r"half|halb|halv|hálf|demi|mezz|medi[oa]|mei[oa]|jumăt|p[oůó][lł]|п[оі][лв]|puol|fél|yarım|buçuk|setengah|μισ|نصف"
    r"|[半반½]"
)
_QUARTER = r"quart|viertel|kwart|kvart|cuarto|čtvrt|kwadrans|четверт|чверт|çeyrek|ربع|[刻¼]"
_THREE = r"three|drei|drie|trois|tr[eê]s?|tři|trzy|три|üç|三"
_ONE_AND_A_HALF = (
    r"anderthalb|eineinhalb|anderhal|halvann?[de]en|półtor|pol?druh|půldruh|полтор|полутор|півтор|puolitoista|másfél"
    r"|μιάμιση|(?:one and a|en och en|ett och ett|jed(?:en|n[au]) a|bir) (?:half|halv|půl|buçuk)|一[个個]半"
)
_ANY_FRACTION = rf"(?:({_ONE_AND_A_HALF})|((?:{_THREE})[ -]?(?:{_QUARTER}))|({_QUARTER})|({_HALF}))"
FRACTIONS = (1.5, 0.75, 0.25, 0.5)
"""The value of each group of that pattern."""
_FRACTION_BEFORE = lazy_pattern(rf"{_ANY_FRACTION}\w{{0,5}}(?:[ -](?:of|an?|d[eio']?|eine[rs]?)\b)*[ '’-]?$")
_FRACTION_AFTER = lazy_pattern(rf" ?(?:(?:and|und|y|et?|i|a|și|и|с|і|з|και) (?:(?:a|une?|um) )?|و)?{_ANY_FRACTION}")
# A unit may be glued to its fraction, as in "полчаса". Where words are not spaced, it may start at any character.
_WORD = lazy_pattern(rf"(?:(?:{_THREE})?(?:viertel|čtvrt)|p[oůó]l|пол|пів|halv)?(?P<unit>[^\W\d_]{{2,}})")
_DIGITS = lazy_pattern(r"\d+")
_DENSE_WORD = lazy_pattern(r"(?=(?P<unit>[^\W\d_]{1,6}))")


class Mention(NamedTuple):
    """A unit that a text names, with the lower-case text on either side."""

    units: Units
    before: str
    after: str


@lru_cache(maxsize=64)
def mentions(text: str, language: str | None) -> list[Mention]:
    """List the first units that a `text` in a `language` names, with or without a number."""
    return list(islice(_mentions(text.lower(), language), MAX_MENTIONS))


def _mentions(text: str, language: str | None) -> Iterator[Mention]:
    for match in (_DENSE_WORD if language in UNSPACED_LANGUAGES else _WORD).finditer(text):
        start = match.start("unit")
        if measure := DUALS.get(match["unit"]):
            yield Mention(frozenset([UNITS[f"duration-{measure}"]]), "2 ", text[match.end() : match.end() + REACH])
        elif units := units_named(match["unit"], language):
            end = start + _name_length(match["unit"], language)
            yield Mention(units, text[max(start - REACH, 0) : start], text[end : end + REACH])


def _name_length(run: str, language: str | None) -> int:
    """Tell how many characters at the start of a `run` are the name of its unit."""
    if language not in UNSPACED_LANGUAGES:
        return len(run)
    units = units_named(run, language)
    return next(size for size in range(1, len(run) + 1) if units_named(run[:size], language) == units)


def _has_number(value: int, text: str, language: str | None) -> bool:
    return str(value) in _DIGITS.findall(text) or is_spelled(value, text, language, months=False)


def _last_words(text: str, count: int, language: str | None) -> str:
    if language in UNSPACED_LANGUAGES:
        return text[-DENSE_CHARACTERS:]
    return " ".join(text.split()[-count:])


def whole_number_in(mention: Mention, amount: float, language: str | None) -> int | None:
    """Give the whole number with which a `mention` in a `language` says an `amount`, or None if it says another."""
    leading = _FRACTION_BEFORE.search(mention.before)
    match = leading or _FRACTION_AFTER.match(mention.after)
    fraction = FRACTIONS[match.lastindex - 1] if match and match.lastindex else 0
    whole = round(amount - fraction)
    if whole < 0 or not is_about(amount, whole + fraction):
        return None
    if leading:
        words = _last_words(mention.before[: leading.start()], WORDS_BEFORE_FRACTION, language)
    else:
        words = _last_words(mention.before, WORDS_BEFORE_UNIT, language)
    if whole > 1:
        return whole if _has_number(whole, words, language) else None
    # "Half an hour" has no whole hour, and "an hour and a half" has one.
    if whole != (0 if leading else 1) or any(_has_number(count, words, language) for count in COUNTS):
        return None
    return whole


def said_in_other_unit(value: float, units: Units, text: str, language: str | None) -> int | None:
    """Look for a quantity, which is a `value` in one of the `units`, in another unit in a `text` of a `language`.

    Give the whole number with which the text says it, such as 2 in "two and a half hours", or None if it does not.
    """
    for mention in mentions(text, language):
        for amount in conversions(value, units, mention.units):
            if (whole := whole_number_in(mention, amount, language)) is not None:
                return whole
            # As in "one hour and forty minutes".
            rest = round(value * (amount % 1) / amount)
            if amount > 1 and rest > 1 and is_spelled(rest, mention.after, language):
                return whole_number_in(mention, int(amount), language)
    return None
