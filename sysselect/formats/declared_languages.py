"""The languages that files declare, which must agree with each other and with `-l`."""

import re
from collections.abc import Iterable

from sysselect.features.exceptions import InputError
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.tags import primary_language, same_language, standard_tag

# The standard's tags for an undetermined language, and for several.
_UNSPECIFIED = ("", "und", "mul")
_COLUMN_CODE = lazy_pattern(r"[a-z]{2}([-_][a-z]{2}|[-_][a-z]{4})?", re.IGNORECASE)
_COLUMN_NAMES = {
    "arabic": "ar",
    "chinese": "zh",
    "dutch": "nl",
    "english": "en",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "japanese": "ja",
    "korean": "ko",
    "polish": "pl",
    "portuguese": "pt",
    "russian": "ru",
    "spanish": "es",
}

Declaration = tuple[str | None, str]
"""A language tag as a file writes it, if it does, and the place as a message gives it."""


def one_target_language(declarations: Iterable[Declaration]) -> str | None:
    """Give the most exact of the standard tags, or refuse tags that cannot mean the same language."""
    places: dict[str, str] = {}
    for written, place in declarations:
        tag = standard_tag(written) or (written or "").strip().casefold()
        if tag in _UNSPECIFIED or tag in places:
            continue
        for other, other_place in places.items():
            if not same_language(tag, other):
                raise InputError(
                    f"the target languages differ: {other} in {other_place}, and {tag} in {place}; "
                    "combine one language at a time"
                )
        places[tag] = place
    return standard_tag(max(sorted(places), key=len, default=None))


def common_source_language(tags: Iterable[str | None]) -> str | None:
    """Give the source language that all the tags name, or None: one job may have sources in several."""
    known = set(filter(None, map(standard_tag, set(tags))))
    if len(known) > 1:
        known = set(filter(None, map(primary_language, known)))
    return known.pop() if len(known) == 1 else None


def column_language(name: str) -> str | None:
    """Give the language of a column such as `de`, `pt_BR` or `German`. `MT` is machine translation, and not Maltese."""
    if name.casefold() in _COLUMN_NAMES:
        return _COLUMN_NAMES[name.casefold()]
    return standard_tag(name) if _COLUMN_CODE.fullmatch(name) and name.casefold() != "mt" else None


def agreed_target(given: str | None, declared: str | None, files: str) -> str | None:
    """Give the more exact of the target language in `-l` and the one that `files` declare, unless they conflict."""
    if given and declared and not same_language(given, declared):
        raise _contradiction("target", given, declared, files)
    return max(given or "", declared or "", key=len) or None


def agreed_source(given: str | None, declared: str | None, files: str) -> str | None:
    """Do the same for the source language, whose region does not matter."""
    if given and declared and primary_language(given) != primary_language(declared):
        raise _contradiction("source", given, declared, files)
    return given or declared


def _contradiction(side: str, given: str, declared: str, files: str) -> InputError:
    return InputError(f"-l gives the {side} language {given}, but it is {declared} in {files}; correct or leave out -l")
