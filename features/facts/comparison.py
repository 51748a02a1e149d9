"""Comparing the numbers of a translation with those of its source, allowing for what translators rightly do."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from sysselect.features.facts.clock import certain_hours
from sysselect.features.facts.measures import pair_off_fuel, pair_off_sums, pair_off_words
from sysselect.features.facts.notations import (
    Context,
    broken_up,
    in_other_half_of_day,
    pair_off_half_hours,
    pair_off_heights,
    pair_off_lists,
)
from sysselect.features.facts.numerals import Number, Text
from sysselect.features.facts.partners import (
    is_converted,
    is_relabelled,
    pair_off,
    same_digits,
    same_quantity,
    same_value,
)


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
        same = [other for other in translation.numbers if same_value(number, other)]
        return same[0] if len(same) == 1 and not _takes_place_of(same[0], number) else None

    moved = [(number, other) for number in source.numbers if (other := partner(number))]
    for (first, first_shown), (second, second_shown) in combinations(moved, 2):
        if _takes_place_of(first_shown, second) and _takes_place_of(second_shown, first):
            return [first, second]
    return []


def plainly_agree(source: Text, numbers: Sequence[Number]) -> bool:
    """Tell whether any translation with these `numbers` agrees with the `source`, whatever its words are."""
    if len(source.numbers) != len(numbers):
        return False
    for wanted, shown in zip(source.numbers, numbers, strict=True):
        # Another unit may have come from a swap.
        if not same_quantity(wanted, shown) or (shown.units and not shown.units & wanted.units):
            return False
    return not (numbers and certain_hours(source.text, source.language))


def compare_numbers(source: Text, translation: Text) -> Difference:
    """Tell how the numbers of a `translation` differ from those of its `source`."""
    is_alike = len(source.numbers) == len(translation.numbers)
    is_alike = is_alike and all(map(same_quantity, source.numbers, translation.numbers))
    difference = NO_DIFFERENCE if is_alike else _match(source, translation)
    if hours := in_other_half_of_day(source, translation):
        return difference._replace(relabelled=[*difference.relabelled, *hours])
    if not any(difference) and (swapped := _swapped(source, translation)):
        return Difference(altered=swapped)
    return difference


def _match(source: Text, translation: Text) -> Difference:
    """Match the numbers of two texts one to one, from the surest kind of match to the loosest."""
    wanted = list(source.numbers)
    found = list(translation.numbers)
    pair_off(wanted, found, same_quantity)
    if not wanted and not found:
        return NO_DIFFERENCE
    pair_off_heights(source, wanted, found)
    early = pair_off_half_hours(source, wanted, translation) + pair_off_half_hours(translation, found, source)
    pair_off_lists(wanted, found)
    pair_off_lists(found, wanted)
    pair_off_sums(wanted, found)
    pair_off_sums(found, wanted)
    pair_off_fuel(source, wanted, translation, found)
    pair_off(wanted, found, is_converted)
    relabelled = [*pair_off(wanted, found, is_relabelled), *early]
    altered = pair_off(wanted, found, same_digits)
    # A translator may give a quantity in both units.
    found = [other for other in found if not any(is_converted(number, other) for number in source.numbers)]
    wanted = [one for one in wanted if not any(is_converted(other, one) for other in translation.numbers)]
    pair_off_words(wanted, translation, found)
    pair_off_words(found, source, wanted)

    context = Context(source, translation)
    wanted = [number for number in wanted if not (number.parts and context.is_implied(number, translation))]
    found = [number for number in found if not (number.parts and context.is_implied(number, source))]
    wanted_parts = broken_up(wanted, found)
    found_parts = broken_up(found, wanted)
    pair_off(wanted_parts, found_parts, same_value)
    pair_off(wanted_parts, found_parts, context.is_other_form)
    missing = context.unexplained(wanted_parts, found_parts, translation)
    added = context.unexplained(found_parts, wanted_parts, source)
    reworded = []
    # A name such as COVID-19 comes and goes whatever the other numbers do.
    if bool(missing) != bool(added) and not all(number.in_name for number in (*missing, *added)):
        reworded = [number for number in (found_parts if missing else wanted_parts) if any(number.values)]
    return Difference(missing, added, relabelled, altered, reworded)
