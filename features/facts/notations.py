"""The other ways to write a time, a year, a height or a list, which only the text around a number explains."""

import re
from collections.abc import Sequence
from functools import cached_property

from sysselect.features.facts.clock import HALF_DAY, HALF_PAST, certain_hours, hours_half_reached
from sysselect.features.facts.numerals import Number, Text
from sysselect.features.facts.partners import pair_off, same_digits
from sysselect.features.facts.spelling import is_spelled
from sysselect.features.facts.units import UNITS
from sysselect.features.patterns import lazy_pattern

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
_TENTHS = lazy_pattern(r"\D\d$")


def broken_up(numbers: Sequence[Number], others: Sequence[Number]) -> list[Number]:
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


def pair_off_heights(source: Text, wanted: list[Number], found: list[Number]) -> None:
    """Take out each height in feet and inches that the translation gives in metres or centimetres."""
    for feet, inches in _HEIGHT.findall(source.text) if wanted and found else ():
        metres = (12 * int(feet) + int(inches)) * INCH
        for other in found:
            if any(abs(value / size - metres) < 2 * INCH for value in other.values for size in (1, 100)):
                found.remove(other)
                spellings = (feet, inches, f"{feet}'{inches}", f"{feet}’{inches}")
                wanted[:] = [one for one in wanted if one.digits not in spellings]
                break


def pair_off_half_hours(own: Text, numbers: list[Number], other: Text) -> list[Number]:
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


def pair_off_lists(joined: list[Number], apart: list[Number]) -> None:
    """Take out each list with no spaces, such as 249,289,299, whose members the other side has one by one."""
    for number in [each for each in joined if "," in each.digits and not each.parts]:
        members = [Number(group, (float(group),)) for group in number.digits.split(",") if group.isdecimal()]
        rest = list(apart)
        pair_off(members, rest, same_digits)
        if not members and len(apart) - len(rest) > 1:
            joined.remove(number)
            apart[:] = rest


def in_other_half_of_day(source: Text, translation: Text) -> list[Number]:
    """List the source's hours that the translation moves from the morning to the evening, or back."""
    wanted = certain_hours(source.text, source.language)
    if not wanted:
        return []
    shown = certain_hours(translation.text, translation.language)
    moved = [hour for hour in sorted(wanted - shown) if (hour + HALF_DAY) % (2 * HALF_DAY) in shown - wanted]
    return [Number(str(hour), (hour,)) for hour in moved]
