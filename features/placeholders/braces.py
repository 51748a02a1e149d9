"""Fields in braces, as Python, .NET, Java, ICU, Fluent, i18next and template languages have them."""

import re
from itertools import count

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, broken_if
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import FIELD, Damage

_UNNUMBERED = lazy_pattern(r"\{(?=[:!}])")
# Each language writes dates in its own way.
_DATE_PATTERN = lazy_pattern(
    r"(?<=[:,])(?=[^:,]*?(?:yy|dd|MM|HH|hh|%[YdH]))(?>(?:[yMdDEHhmsatf]|%\w|[^A-Za-z}])+)(?=\})"
)
# A Fluent term takes the grammatical case that its sentence needs.
_TERM_ARGUMENTS = lazy_pattern(r"(?<=^\{-)([\w-]++)\(.*\)")
_FREE_SPACING = lazy_pattern(r"\{(?:[{%]|\s*(?:[$-]|[A-Z]+\(|\w+\s*,))")
_DOUBLED_APOSTROPHE = lazy_pattern(r"\w''\w|''\{\d")


def _check(source: str, text: str, _: Settings) -> Damage:
    theirs = _fields(source)
    ours = _fields(text)
    # Braces around a phrase are punctuation, and the phrase may become one word, which looks like a field.
    has_prose = "{" in FIELD.sub("", source)
    if theirs - ours or (ours - theirs and not has_prose):
        return Damage.BROKEN
    if not theirs:
        return Damage.INTACT
    return broken_if(
        _surplus(text) != _surplus(source) or _numbering_is_mixed(source, text) or _is_quoted(source, text)
    )


def _fields(text: str) -> set[str]:
    """Give the fields in a form in which those that print the same are equal."""
    positions = count()
    fields = set()
    for field in FIELD.findall(text):
        if _FREE_SPACING.match(field):
            field = _TERM_ARGUMENTS.sub(r"\1", "".join(field.split()))
        elif _UNNUMBERED.match(field):
            field = f"{{{next(positions)}{field[1:]}"
        fields.add(_DATE_PATTERN.sub("", field))
    return fields


def _surplus(text: str) -> int:
    return text.count("{") - text.count("}")


def _numbering_is_mixed(source: str, text: str) -> bool:
    """Tell whether the translation alone has both {} and {0}, which Python refuses."""
    mixed = [bool(_UNNUMBERED.search(each) and re.search(r"\{\d", each)) for each in (source, text)]
    return mixed == [False, True]


def _is_quoted(source: str, text: str) -> bool:
    """Tell whether an apostrophe is single where the source doubles them, as Java's MessageFormat demands."""
    is_java = "{0" in source and _DOUBLED_APOSTROPHE.search(source) and "'" not in source.replace("''", "")
    return bool(is_java) and "'" in text.replace("''", "")


BRACES = Syntax(_check, lazy_pattern(r"\{"), invented="{")
