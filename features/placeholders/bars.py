"""Bars that a program splits a text at, as between the plural forms of vue-i18n and in a file filter of Windows."""

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, broken_if
from sysselect.features.placeholders.plurals import lacks_a_form
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import Damage

_PLURAL_ENDINGS = ("s", "es", "ies", "ys", "x", "e", "n", "en")

_WORD = lazy_pattern(r"[^\W\d_]{3,}")
_COUNT = lazy_pattern(r"\{(?:n|count)\}|(?<!\w):count\b|%count%")
_RANGE = lazy_pattern(r"\|\s*\[\d+, ?(?:\d+|\*)\]")
_FILE_PATTERNS = lazy_pattern(r"\|\s*(\*\.[^|\s]+)")


def _check(source: str, text: str, settings: Settings) -> Damage:
    if patterns := _FILE_PATTERNS.findall(source):
        return broken_if(_FILE_PATTERNS.findall(text) != patterns or text.count("|") != source.count("|"))
    if "|" in text or not (_COUNT.search(source) or _RANGE.search(source) or _has_singular_and_plural(source)):
        return Damage.INTACT
    needs_several_forms = lacks_a_form(["other"], settings.target_language, ordinal=False)
    return broken_if(len(_COUNT.findall(text)) > 1 or needs_several_forms)


def _has_singular_and_plural(source: str) -> bool:
    """Tell whether a word before the last bar comes again after it with a plural's ending, as in `car | cars`."""
    before, _, after = source.lower().rpartition("|")
    plurals = {word.removesuffix("y") + ending for word in _WORD.findall(before) for ending in _PLURAL_ENDINGS}
    return not plurals.isdisjoint(_WORD.findall(after))


# Prose has bars too, as in a page's title, but then neither plural forms nor a file's pattern.
BARS = Syntax(_check, lazy_pattern(r"\|"))
