"""The columns of a hand-kept glossary that give its terms' status under a name of the team's own choosing."""

import re
from collections.abc import Collection

from sysselect.formats.delimited import column_key, column_words
from sysselect.formats.status_words import NO, YES, StatusKind, status_kind, status_kinds
from sysselect.formats.term_status import ALLOWS, MAX_STATUS_WORDS, NOTE, USAGE

BANS = "bans"
"""The field that says which translations are wrong: in a list, unless its cells turn out to be yes and no."""

_NOTES = re.compile(r"(?:usage)?(?:comment|note|remark)s?|kommentare?|(?:an|be)merkung(?:en)?|commentaires?|备注|備考")
# A source term counts whatever its status.
_OF_THE_SOURCE = re.compile(r"source|src|quell|ausgangs")
# A column such as "Rejected by" only tells the story of a ban.
_CIRCUMSTANCES = {"by", "on", "at", "since", "date", "reason", "why", "von", "am", "seit", "grund"}


def names_bans(name: str) -> bool:
    """Tell whether a column's `name` has a word for "forbidden", as "Terms to avoid" has."""
    words = [word.casefold() for word in column_words(name)]
    if _CIRCUMSTANCES.intersection(words) or _OF_THE_SOURCE.search(column_key(name)):
        return False
    phrases = (words[start : start + size] for size in range(1, MAX_STATUS_WORDS + 1) for start in range(len(words)))
    return any(status_kind(" ".join(phrase)) is StatusKind.REJECTED for phrase in phrases)


def is_prose(key: str, cells: Collection[str]) -> bool:
    """Tell whether a column with this `key` may hold statuses, but its `cells` only say how to use the terms.

    A column of single words may have statuses that are not known.
    """
    if key != USAGE or all(len(cell.split()) == 1 for cell in cells):
        return False
    return not any(status_kinds(cell, is_strict=False) or names_bans(cell) for cell in cells)


def field_of(key: str, cells: Collection[str]) -> str | None:
    """Give the known field that a column with this `key` stands for, going by its distinct filled `cells` too."""
    if _OF_THE_SOURCE.search(key):
        return None
    has_answers = all(column_key(cell) in (*YES, *NO) for cell in cells)
    if key == BANS:
        return "forbidden" if has_answers else BANS
    if has_answers:
        return key if key in ALLOWS else None
    has_statuses = 2 * sum(status_kind(cell) is not None for cell in cells) > len(cells)
    return NOTE if has_statuses or _NOTES.fullmatch(key) else None
