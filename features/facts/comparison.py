"""Comparing the numbers of a translation with those of its source, allowing for what translators rightly do."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

from sysselect.features.facts.clock import HALF_DAY, HALF_PAST, certain_hours, hours_half_reached
from sysselect.features.facts.numerals import Number, plain_numerals, read_numbers
from sysselect.features.facts.spelling import is_spelled
from sysselect.features.facts.units import UNITS, clash, conversions
from sysselect.features.patterns import lazy_pattern

# A converted quantity is rounded, by up to this share or to a whole number.
ROUNDING = 0.08
YEARS = range(1900, 2100)
# The words that name an era, by how far its years are from the common ones.
ERAS: dict[float, tuple[str, ...]] = {
    2018: ("令和",),
    1988: ("平成",),
    1925: ("昭和",),
    1911: ("大正", "民國", "民国"),
    543: ("พ.ศ",),
}
# A decimal of these is never a time, nor said in two parts as "1 metre 80" and "5 dollars 50" are.
NEVER_IN_PARTS = ("mass", "volume")
INCH = UNITS["length-inch"].size
_HEIGHT = lazy_pattern(r"([3-7])(?<!\d\d) ?(?:['’′]|ft\.?|foot|feet) ?(\d\d?)\b")
_CLOCK = lazy_pattern(
    r"\d(?:[:h]\d\d(?!\d)|\s?(?:[ap]\.? ?m\b|o['’]clock|uhr|h\b|heure|hod|hora|uur|час|[時时点點시]))"
    r"|\b(?:las|kl|klo)\.? \d",
    re.IGNORECASE,
)
# Decades, ranges and dates may give a year by its last two digits.
_SHORT_YEAR = lazy_pattern(
    r"\d0(?:['’]?s\b|er|-?[хе]\b|\. l[eé]t)|\d年|['’]\d\d|(?:años|années|anni|anos|década de) \d|\d[-–/.]\d"
)
# A version or a network address. A date has three parts, and starts with its year or ends in two digits of it.
_DOTTED_CODE = lazy_pattern(r"\d{1,3}\.\d+\.(?:\d|\d+(?:\.\d+)+)")
_TENTHS = lazy_pattern(r"\D\d$")


class Text(NamedTuple):
    """A source or a translation, with its numbers."""

    text: str
    language: str | None
    numbers: Sequence[Number]

    @classmethod
    def read(cls, text: str, language: str | None) -> Self:
        """Find the numbers of a `text` in a `language`."""
        return cls(text, language, read_numbers(text, language))


class Difference(NamedTuple):
    """How the numbers of a translation differ from those of its source."""

    missing: Sequence[Number] = ()
    """The source's numbers that the translation has in no form."""
    added: Sequence[Number] = ()
    """The translation's numbers that the source has in no form."""
    relabelled: Sequence[Number] = ()
    """The source's numbers whose digits the translation keeps with another unit, currency, scale or order."""
    altered: Sequence[Number] = ()
    """The source's numbers whose digits the translation keeps, with a minus or a scale on one side alone, or swaps."""
    reworded: Sequence[Number] = ()
    """Where numbers are only missing or only added: those of the other text that nothing but a word explains.

    The word may be there by chance, as the article "ein" is beside a 1 that has become a 7.
    """


NO_DIFFERENCE = Difference()


def _pair_off(wanted: list[Number], found: list[Number], fits: Callable[[Number, Number], bool]) -> list[Number]:
    """Take each pair that fits out of the two lists, and give the wanted numbers that were taken."""
    taken = []
    for number in list(wanted) if found else ():
        partner = next((other for other in found if fits(number, other)), None)
        if partner is not None:
            wanted.remove(number)
            found.remove(partner)
            taken.append(number)
    return taken


def _same_value(one: Number, other: Number) -> bool:
    if not one.values:
        return one.parts == other.parts
    return one.values == other.values or any(value in other.values for value in one.values)


def _same_quantity(one: Number, other: Number) -> bool:
    return _same_value(one, other) and one.is_negative == other.is_negative and not clash(one.units, other.units)


def _same_digits(one: Number, other: Number) -> bool:
    return one.digits.replace(",", ".") == other.digits.replace(",", ".")


def _is_relabelled(one: Number, other: Number) -> bool:
    if _same_value(one, other):
        return clash(one.units, other.units)
    if _DOTTED_CODE.fullmatch(one.digits) and _DOTTED_CODE.fullmatch(other.digits):
        return bool(one.parts) and sorted(one.parts) == sorted(other.parts)
    return _same_digits(one, other) and min(one.scale, other.scale) > 1


def _is_converted(one: Number, other: Number) -> bool:
    if not (one.units and one.values and other.values):
        return False
    shown = other.values[0]
    exact = conversions(one.values[0], one.units, other.units)
    return any(abs(value - shown) <= ROUNDING * value or round(value) == shown > 0 for value in exact)


def _broken_up(numbers: Sequence[Number], others: Sequence[Number]) -> list[Number]:
    """Break dates, times and lists into their parts. A decimal stays whole if the other side has it mirrored."""
    mirrored = [other.parts[::-1] for other in others if other.values]
    broken = []
    for number in numbers:
        is_dose = any(unit.dimension in NEVER_IN_PARTS for unit in number.units)
        if number.parts and not (number.values and (is_dose or number.parts in mirrored)):
            broken += [Number(f"{part:.0f}", (part,)) for part in number.parts]
            if number.values and number.units and _TENTHS.search(number.digits):
                # 1.8 m is 1 metre and 80 centimetres.
                tenths = broken.pop()
                broken.append(tenths._replace(values=(*tenths.values, 10 * tenths.values[0])))
        else:
            broken.append(number)
    return broken


class Context:
    """What a source and its translation speak of, as far as that lets a number take another form."""

    def __init__(self, source: Text, translation: Text) -> None:
        self.text = f"{source.text} {translation.text}"

    @cached_property
    def has_clock(self) -> bool:
        """Whether a time of day is named."""
        return _CLOCK.search(self.text) is not None

    def is_other_form(self, one: Number, other: Number) -> bool:
        """Tell whether two numbers are one hour on two clocks, or one year in two notations."""
        if not (one.values and other.values):
            return False
        low, high = sorted((one.values[0], other.values[0]))
        if high == low + HALF_DAY and low <= HALF_DAY:
            return self.has_clock
        if high in YEARS and low == high % 100:
            return _SHORT_YEAR.search(self.text) is not None
        return high - low in ERAS and any(era in self.text for era in ERAS[high - low])

    def is_implied(self, number: Number, other: Text) -> bool:
        """Tell whether a number with no partner in digits needs none, or has one in words in the other text."""
        values = list(number.values)
        if values and number.scale > 1:
            values.append(values[0] / number.scale)
        if number.digits == "00" or any(is_spelled(value, other.text, other.language) for value in values):
            return True
        # Chinese names a decade with its century.
        if "年代" in self.text and f"{number.digits}世纪" in self.text.replace(" ", ""):
            return True
        if values and HALF_DAY < values[0] <= 2 * HALF_DAY:
            return is_spelled(values[0] - HALF_DAY, other.text, other.language) and self.has_clock
        return number.digits == "0" and self.has_clock

    def unexplained(self, numbers: Sequence[Number], spare: Sequence[Number], other: Text) -> list[Number]:
        """Keep the numbers that the other text lacks. A word there does not explain F1 if it has F14 to spare."""
        has_spare_name = any(number.in_name for number in spare)
        return [each for each in numbers if (each.in_name and has_spare_name) or not self.is_implied(each, other)]


def _pair_off_heights(source: Text, wanted: list[Number], found: list[Number]) -> None:
    """Take out each height in feet and inches that the translation gives in metres or centimetres."""
    for feet, inches in _HEIGHT.findall(source.text) if wanted and found else ():
        metres = (12 * int(feet) + int(inches)) * INCH
        for other in found:
            if any(abs(value / size - metres) < 2 * INCH for value in other.values for size in (1, 100)):
                found.remove(other)
                spellings = (feet, inches, f"{feet}'{inches}", f"{feet}’{inches}")
                wanted[:] = [one for one in wanted if one.digits not in spellings]
                break


def _pair_off_half_hours(own: Text, numbers: list[Number], other: Text) -> list[Number]:
    """Take out each time such as 7:30 that the other text names by the coming hour, as in "halb acht".

    Give those that it names by the hour gone, as "halb sieben" does, which is an hour early.
    """
    early = []
    for hour in HALF_PAST.findall(own.text):
        time = [number for number in numbers if number.digits in (hour, "30", f"{hour}:30", f"{hour}.30")]
        words = " ".join(hours_half_reached(other.text, other.language))
        if is_spelled(int(hour) % HALF_DAY + 1, words, other.language):
            numbers[:] = [number for number in numbers if number not in time]
        elif is_spelled(int(hour) % HALF_DAY or HALF_DAY, words, other.language):
            early += time
    return early


def _pair_off_lists(joined: list[Number], apart: list[Number]) -> None:
    """Take out each list with no spaces, such as 249,289,299, whose members the other side has one by one."""
    for number in [each for each in joined if "," in each.digits and not each.parts]:
        members = [Number(group, (float(group),)) for group in number.digits.split(",") if group.isdecimal()]
        rest = list(apart)
        _pair_off(members, rest, _same_digits)
        if not members and len(apart) - len(rest) > 1:
            joined.remove(number)
            apart[:] = rest


def _in_other_half_of_day(source: Text, translation: Text) -> list[Number]:
    """List the source's hours that the translation moves from the morning to the evening, or back."""
    wanted = certain_hours(source.text, source.language)
    if not wanted:
        return []
    shown = certain_hours(translation.text, translation.language)
    moved = [hour for hour in sorted(wanted - shown) if (hour + HALF_DAY) % (2 * HALF_DAY) in shown - wanted]
    return [Number(str(hour), (hour,)) for hour in moved]


def _takes_place_of(shown: Number, wanted: Number) -> bool:
    """Tell whether two numbers have the same unit, or both count something that is no unit."""
    if shown.units or wanted.units:
        return bool(shown.units & wanted.units)
    return shown.has_noun and wanted.has_noun


def _swapped(source: Text, translation: Text) -> list[Number]:
    """Find two numbers that have changed places, as in "8 tablets every 2 hours" for "2 tablets every 8 hours"."""
    if len(source.numbers) < 2 or not any(number.units for number in source.numbers):
        return []

    def partner(number: Number) -> Number | None:
        same = [other for other in translation.numbers if _same_value(number, other)]
        return same[0] if len(same) == 1 and not _takes_place_of(same[0], number) else None

    moved = [(number, other) for number in source.numbers if (other := partner(number))]
    for (first, first_shown), (second, second_shown) in combinations(moved, 2):
        if _takes_place_of(first_shown, second) and _takes_place_of(second_shown, first):
            return [first, second]
    return []


def plainly_agree(source: Text, translations: Iterable[str], language: str | None) -> bool:
    """Tell at a glance whether all `translations` into a `language` have the numbers of their `source`.

    Where this holds, `compare_numbers` finds no difference. Where it does not, there may still be none.
    """
    if any(number.units for number in source.numbers) or certain_hours(source.text, source.language):
        return False
    wanted = plain_numerals(source.text, source.language)
    return wanted is not None and all(plain_numerals(text, language) == wanted for text in translations)


def compare_numbers(source: Text, translation: Text) -> Difference:
    """Tell how the numbers of a translation differ from those of its source."""
    # Most translations have the source's numbers in the source's order.
    is_alike = len(source.numbers) == len(translation.numbers)
    is_alike = is_alike and all(map(_same_quantity, source.numbers, translation.numbers))
    difference = NO_DIFFERENCE if is_alike else _match(source, translation)
    if hours := _in_other_half_of_day(source, translation):
        return difference._replace(relabelled=[*difference.relabelled, *hours])
    if not any(difference) and (swapped := _swapped(source, translation)):
        return Difference(altered=swapped)
    return difference


def _match(source: Text, translation: Text) -> Difference:
    """Match the numbers of two texts one to one, from the surest kind of match to the loosest."""
    wanted = list(source.numbers)
    found = list(translation.numbers)
    _pair_off(wanted, found, _same_quantity)
    if not wanted and not found:
        return NO_DIFFERENCE
    _pair_off_heights(source, wanted, found)
    early = _pair_off_half_hours(source, wanted, translation) + _pair_off_half_hours(translation, found, source)
    _pair_off_lists(wanted, found)
    _pair_off_lists(found, wanted)
    _pair_off(wanted, found, _is_converted)
    relabelled = [*_pair_off(wanted, found, _is_relabelled), *early]
    altered = _pair_off(wanted, found, _same_digits)
    # A translator may give a quantity in both units.
    found = [other for other in found if not any(_is_converted(number, other) for number in source.numbers)]
    wanted = [one for one in wanted if not any(_is_converted(other, one) for other in translation.numbers)]

    context = Context(source, translation)
    wanted = [number for number in wanted if not (number.parts and context.is_implied(number, translation))]
    found = [number for number in found if not (number.parts and context.is_implied(number, source))]
    wanted_parts = _broken_up(wanted, found)
    found_parts = _broken_up(found, wanted)
    _pair_off(wanted_parts, found_parts, _same_value)
    _pair_off(wanted_parts, found_parts, context.is_other_form)
    missing = context.unexplained(wanted_parts, found_parts, translation)
    added = context.unexplained(found_parts, wanted_parts, source)
    reworded = []
    # A name such as COVID-19 comes and goes whatever the other numbers do.
    if bool(missing) != bool(added) and not all(number.in_name for number in (*missing, *added)):
        reworded = [number for number in (found_parts if missing else wanted_parts) if any(number.values)]
    return Difference(missing, added, relabelled, altered, reworded)
