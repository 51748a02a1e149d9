"""Bars that a program splits a text at, as between the plural forms of vue-i18n and in a file filter of Windows."""

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, broken_if
from sysselect.features.placeholders.plurals import lacks_a_form
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import Damage

_COUNT = lazy_pattern(r"\{(?:n|count)\}|(?<!\w):count\b|%count%")
_FILE_PATTERNS = lazy_pattern(r"\|\s*(\*\.[^|\s]+)")


def _check(source: str, text: str, settings: Settings) -> Damage:
    if patterns := _FILE_PATTERNS.findall(source):
        return broken_if(_FILE_PATTERNS.findall(text) != patterns or text.count("|") != source.count("|"))
    if "|" in text or not _COUNT.search(source):
        return Damage.INTACT
    needs_several_forms = lacks_a_form(["other"], settings.target_language, ordinal=False)
    return broken_if(len(_COUNT.findall(text)) > 1 or needs_several_forms)


# Prose has bars too, as in a page's title, but then neither a count nor a file's pattern.
BARS = Syntax(_check, lazy_pattern(r"\|"))
