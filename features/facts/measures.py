"""Quantities whose conversion is more than a factor: sums of two units, amounts in words, and a car's use of fuel."""

from collections.abc import Iterator
from itertools import pairwise, product
from math import isclose

from sysselect.features.facts.amounts import mentions, said_in_other_unit
from sysselect.features.facts.numerals import Number, Text
from sysselect.features.facts.units import UNITS, Unit, is_about
from sysselect.features.patterns import lazy_pattern

MILE = UNITS["length-mile"]
KILOMETRE = UNITS["length-kilometer"]
LITRE = UNITS["volume-liter"]
GALLON = UNITS["volume-gallon"]
MILES_PER_GALLON = UNITS["consumption-mile-per-gallon"]
# The litres in an American gallon and in a British one.
GALLONS = (GALLON.size, 4.546)
# The use of fuel is given in litres over so many kilometres.
TRIP = 100
# A sum in one of its own units is exact, but for the months and years, which vary in length.
SAME_UNIT_ROUNDING = 0.005

_TRIP = lazy_pattern(rf"(?<!\d){TRIP}(?!\d)|百(?:公里|千米)")
_PER_LITRE = lazy_pattern(r"(?i)(?:km|км) ?/ ?[lл]")


def _adds_up(first: Number, second: Number, whole: Number) -> bool:
    for large, small, unit in product(first.units, second.units, whole.units):
        rest = second.values[0] * small.size
        if not (large.dimension == small.dimension == unit.dimension and 0 < rest < large.size):
            continue
        exact = first.values[0] * large.size + rest
        shown = whole.values[0] * unit.size
        if isclose(exact, shown, rel_tol=SAME_UNIT_ROUNDING) if unit in (large, small) else is_about(exact, shown):
            return True
    return False


def _measured(numbers: list[Number]) -> list[Number]:
    return [number for number in numbers if number.units and number.values and number.values[0]]


def pair_off_sums(parts: list[Number], wholes: list[Number]) -> None:
    """Take out each two `parts`, such as "7 pounds 8 ounces", that add up to one of the `wholes`, such as "3.4 kg"."""
    for first, second in pairwise(_measured(parts)):
        whole = next((each for each in _measured(wholes) if _adds_up(first, second, each)), None)
        if whole is not None and first in parts:
            parts.remove(first)
            parts.remove(second)
            wholes.remove(whole)


def _names(text: Text, unit: Unit) -> bool:
    return any(unit in mention.units for mention in mentions(text.text, text.language))


def _litres_per_kilometre(number: Number, text: Text) -> Iterator[float]:
    """Give what a number of a text may mean as a use of fuel."""
    value = number.values[0]
    if MILES_PER_GALLON in number.units or (MILE in number.units and _names(text, GALLON)):
        yield from (gallon * KILOMETRE.size / (value * MILE.size) for gallon in GALLONS)
    if KILOMETRE in number.units and (_PER_LITRE.search(text.text) or _names(text, LITRE)):
        yield 1 / value
    if LITRE in number.units and _TRIP.search(text.text):
        yield value / TRIP


def pair_off_fuel(source: Text, wanted: list[Number], translation: Text, found: list[Number]) -> None:
    """Take out each use of fuel that is `wanted` by the `source` and `found` in the `translation` in another unit."""
    uses = [(other, use) for other in _measured(found) for use in _litres_per_kilometre(other, translation)]
    for one in _measured(wanted) if uses else ():
        for exact, (other, shown) in product(_litres_per_kilometre(one, source), uses):
            if other in found and one.units.isdisjoint(other.units) and is_about(exact, shown):
                wanted.remove(one)
                found.remove(other)
                for numbers in (wanted, found):
                    numbers[:] = [number for number in numbers if number.values != (TRIP,)]
                break


def pair_off_words(numbers: list[Number], other: Text, spare: list[Number]) -> None:
    """Take out the `numbers` that the `other` text says in another unit, as "an hour and a half" says 90 minutes.

    A whole number in digits, as in "2 and a half hours", is taken out of that text's `spare` numbers.
    """
    for number in _measured(numbers):
        # The "day" of "4 hours a day" does not stand for the source's 24 hours.
        if any(number.units & each.units for each in spare):
            continue
        whole = said_in_other_unit(number.values[0], number.units, other.text, other.language)
        if whole is not None:
            numbers.remove(number)
            spare[:] = [each for each in spare if each.values != (whole,)]
