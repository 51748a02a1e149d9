"""What CLDR says of a language, through Babel: its decimal mark, and its names for months and measures.

Loading Babel's data is a good part of a small job, so the few words that are needed are kept in the user's cache.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING

import numpy as np

from sysselect.features.disk_cache import Arrays, cache_folder, cached_arrays
from sysselect.features.patterns import lazy_pattern

if TYPE_CHECKING:
    from babel import Locale

DECIMAL_MARK = "decimal"
# CLDR keeps the words of a language's second script under a code of their own.
SECOND_SCRIPTS = {"sr": "sr_Latn"}
# Numbers that bring out the plural forms of a language.
PLURAL_SAMPLES = (1, 2, 5, 1.5)
# Raise this whenever other words are collected, so that those in the cache are not used.
CACHE_VERSION = 1

_ONE_WORD_AFTER_A_NUMBER = lazy_pattern(r"[\d.,]+\s?([^\s\d.]+)\.?")


def cldr_codes(language: str | None) -> list[str]:
    """Give the codes under which CLDR has the words of a `language`, one for each script that it is written in."""
    return [code for code in (language, SECOND_SCRIPTS.get(language or "")) if code]


def _locales(language: str | None) -> Iterator["Locale"]:
    from babel import Locale, UnknownLocaleError

    for code in cldr_codes(language):
        try:
            yield Locale.parse(code)
        except (UnknownLocaleError, ValueError):
            continue


def _month_names(locale: "Locale") -> Iterator[tuple[str, str]]:
    """Give each month's number with its names and their short forms."""
    for use in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for month, name in locale.months[use][width].items():
                if not name[0].isdecimal():
                    yield str(month), name.lower().rstrip(".")


def _measure_names(key: str, locale: "Locale") -> Iterator[str]:
    """Give a measure's names of one word. Short forms in ASCII are left out, since "in" and "st" are words too."""
    from babel.units import format_unit

    for length in ("long", "short"):
        for number in PLURAL_SAMPLES:
            match = _ONE_WORD_AFTER_A_NUMBER.fullmatch(format_unit(number, key, length, locale=locale))
            if match and (length == "long" or not match[1].isascii() or key.startswith("digital")):
                yield match[1].lower()


def _collect(language: str | None, measures: Sequence[str]) -> Arrays:
    entries = set()
    for locale in _locales(language):
        entries.add((DECIMAL_MARK, locale.number_symbols["latn"]["decimal"]))
        entries.update(_month_names(locale))
        entries.update((key, name) for key in measures for name in _measure_names(key, locale))
    return {"entries": np.array(sorted(entries), str)}


@cache
def cldr_words(language: str | None, measures: tuple[str, ...]) -> dict[str, set[str]]:
    """Give the lower-case words of a `language` for the `measures`, for each month's number, and for DECIMAL_MARK."""
    from babel import __version__

    digest = sha256(repr((CACHE_VERSION, language, measures)).encode()).hexdigest()[:16]
    folder = cache_folder("languages") / f"babel-{__version__}-{digest}"
    words: dict[str, set[str]] = {}
    for meaning, word in cached_arrays(folder, lambda: _collect(language, measures))["entries"].tolist():
        words.setdefault(meaning, set()).add(word)
    return words
