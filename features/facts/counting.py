"""Where languages count differently, so that a translation may rightly show another number than its source."""

import re

from sysselect.features.facts.clock import HALF_DAY
from sysselect.features.facts.notations import Context
from sysselect.features.facts.numerals import Number, Text
from sysselect.features.facts.spelling import has_number_words

# A word that is in no list may multiply a number by a multiple of these, as "grand" and "dozen" do.
FACTORS = (10, 12)

# Sizes, school years, centuries, pairs, fractions and emergency numbers may become any other number.
_OWN_SCALE = (
    r"\b(?:sizes?|grade|year|form|centur|pair|couple|half|quarter|score|dial|emergenc|größe|klasse|jahrhundert|paar"
    r"|halb|viertel|taille|pointure|siècle|talla|siglo|taglia|secolo|século|размер|класс|век|пол[оу]вин)|世[紀纪]|[割成折半]"
)
# Floors start at 0 or at 1, "over 17" is "from 18", and Chinese counts an increase without what was there.
_OFF_BY_ONE = (
    r"\b(?:floor|stor(?:e?y|ies)|level|than|over|under|above|below|before|after|times|stock|etage|über|unter|als|étage"
    r"|plus de|moins de|piso|planta|más de|menos de|piano|andar|verdieping|våning|kerro|pi[eę]tr|patr|emelet|этаж"
    r"|поверх|более|менее)|geschoss|[階楼樓层層층倍]|以[上下]"
)


def _is_bare(number: Number) -> bool:
    return len(number.values) == 1 and number.scale == 1 and not (number.units or number.parts or number.in_name)


def must_be_equal(source: Text, translation: Text) -> bool:
    """Tell whether a `source` and its `translation` have one number each, and nothing would explain a change in it."""
    if len(source.numbers) != 1 or len(translation.numbers) != 1 or not has_number_words(translation.language):
        return False
    numbers = (*source.numbers, *translation.numbers)
    context = Context(source, translation)
    if not all(map(_is_bare, numbers)) or context.has_clock or re.search(_OWN_SCALE, context.text, re.IGNORECASE):
        return False
    low, high = sorted(number.values[0] for number in numbers)
    if high - low == 1:
        return re.search(_OFF_BY_ONE, context.text, re.IGNORECASE) is None
    may_be_hour = high - low == HALF_DAY and low <= HALF_DAY
    may_be_multiple = low > 0 and any(high % (low * factor) == 0 for factor in FACTORS)
    return not (may_be_hour or may_be_multiple)
