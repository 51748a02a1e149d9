"""The hours of a text whose half of the day is certain, as in "9 p.m." and 午後9時, and half hours in words."""

import re
from functools import lru_cache

from sysselect.features.patterns import lazy_pattern

HALF_DAY = 12
# An earlier hour "at night" may be after midnight.
FIRST_NIGHT_HOUR = 6

_MORNING = (
    r"a\. ?m\b|in the morning|morgens|vormittags|früh\b|du matin|de la mañana|da manhã|del mattino|di mattina"
    r"|'s ochtends|rano|ráno|dopoledne|утра|ранку"
)
_AFTERNOON = (
    r"p\.? ?m\b|in the (?:afternoon|evening)|nachmittags|abends|du soir|de l['’]après-midi|d[ae] (?:la )?tarde"
    r"|del pomeriggio|di sera|'s avonds|'s middags|po południu|wieczorem|odpoledne|večer|вечера|вечора"
)
_NIGHT = r"at night|nachts|de la noche|da noite"
_HOUR = lazy_pattern(
    rf"""(?=[\d午上早凌下晚오])  # This only saves time.
    (?: (?P<morning_before>午前|上午|早上|凌晨|오전)[ ]? | (?P<afternoon_before>午後|下午|오후)[ ]?
      | (?P<night_before>晚上)[ ]? )?
    (?<![\d:.,]) (?P<hour>\d\d?) (?P<minutes>[:.h]\d\d)? (?!\d)
    [ ]? (?P<clock>(?:uhr|uur|h|heures?|horas?|hodin\w*|час\w*|годин\w*|o['’]clock)\b|[時时点點시])? [ ]?
    (?-x:(?P<morning>{_MORNING})|(?P<afternoon>{_AFTERNOON})|(?P<night>{_NIGHT})|(?P<am>am\b))?""",
    re.IGNORECASE | re.VERBOSE,
)
HALF_PAST = lazy_pattern(r"(?<![\d.:])(\d\d?)[:.]30(?!\d)")
_HALF_TO = lazy_pattern(r"(?i)\b(?:halb|half|halv|hálf|půl|pol|pola|wpół do|puoli|pool|fél|половин\w+|пол)[ -](\w+)")


def hours_half_reached(text: str, language: str | None) -> list[str]:
    """Give the words for the hours in times such as "halb acht", which is 7:30. In English, "half eight" is 8:30."""
    return [] if language == "en" else _HALF_TO.findall(text)


def _hour_of(match: re.Match[str], language: str | None) -> int | None:
    hour = int(match["hour"])
    if hour > HALF_DAY:
        is_time = match["clock"] or ":" in match[0]
        return hour if is_time and hour < 2 * HALF_DAY else None
    # People disagree on which half of the day has 12 o'clock.
    if hour in (0, HALF_DAY):
        return None
    is_late = hour >= FIRST_NIGHT_HOUR and (match["night"] or match["night_before"])
    if is_late or match["afternoon"] or match["afternoon_before"]:
        return hour + HALF_DAY
    # In German, "am" is a preposition.
    if match["morning"] or match["morning_before"] or (match["am"] and language == "en"):
        return hour
    return None


@lru_cache(maxsize=64)
def certain_hours(text: str, language: str | None) -> frozenset[int]:
    """Give the hours, from 1 to 23, that a text in that language names beyond doubt."""
    return frozenset(hour for match in _HOUR.finditer(text) if (hour := _hour_of(match, language)))
