"""Whether one number of a translation stands for one of its source."""

from collections.abc import Callable

from sysselect.features.facts.numerals import Number
from sysselect.features.facts.units import clash, conversions, is_about
from sysselect.features.patterns import lazy_pattern

# A version or a network address. A date has three parts, and starts with its year or ends in two digits of it.
_DOTTED_CODE = lazy_pattern(r"\d{1,3}\.\d+\.(?:\d|\d+(?:\.\d+)+)")


def pair_off(wanted: list[Number], found: list[Number], fits: Callable[[Number, Number], bool]) -> list[Number]:
    """Take each pair that fits out of the two lists, and give the wanted numbers that were taken."""
    taken = []
    for number in list(wanted) if found else ():
        partner = next((other for other in found if fits(number, other)), None)
        if partner is not None:
            wanted.remove(number)
            found.remove(partner)
            taken.append(number)
    return taken


def same_value(one: Number, other: Number) -> bool:
    """Tell whether two numbers may have one value, or are one date or version."""
    if not one.values:
        return one.parts == other.parts
    return one.values == other.values or any(value in other.values for value in one.values)


def same_quantity(one: Number, other: Number) -> bool:
    """Tell whether two numbers agree in value, sign and unit."""
    return same_value(one, other) and one.is_negative == other.is_negative and not clash(one.units, other.units)


def same_digits(one: Number, other: Number) -> bool:
    """Tell whether two numbers are written alike, but for their decimal marks."""
    return one.digits.replace(",", ".") == other.digits.replace(",", ".")


def is_relabelled(one: Number, other: Number) -> bool:
    """Tell whether two numbers have the same digits with another unit, currency, scale or order."""
    if same_value(one, other):
        return clash(one.units, other.units)
    if _DOTTED_CODE.fullmatch(one.digits) and _DOTTED_CODE.fullmatch(other.digits):
        return bool(one.parts) and sorted(one.parts) == sorted(other.parts)
    return same_digits(one, other) and min(one.scale, other.scale) > 1


def is_converted(one: Number, other: Number) -> bool:
    """Tell whether the `other` number is what the `one` comes to in another unit."""
    if not (one.units and one.values and other.values):
        return False
    shown = other.values[0]
    exact = conversions(one.values[0], one.units, other.units)
    return any(is_about(value, shown) or round(value) == shown > 0 for value in exact)
