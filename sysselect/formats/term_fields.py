"""The columns of a hand-kept glossary that give its terms' status under a name of the team's own choosing."""

import re
from collections.abc import Collection

from sysselect.formats.delimited import column_key
from sysselect.formats.status_words import NO, YES, StatusKind, status_kind
from sysselect.formats.term_status import ALLOWS

WRONG_TERMS = ("forbiddenterm", "forbiddenterms", "forbiddentranslation", "forbiddentranslations", "donotuse", "avoid")
"""The fields that hold a list of forbidden translations."""

# A source term counts whatever its status.
_OF_THE_SOURCE = re.compile(r"source|src|quell|ausgangs")
_NOTES = re.compile(r"(?:usage)?(?:comment|note|remark)s?|kommentare?|(?:an|be)merkung(?:en)?|commentaires?|备注|備考")


def field_of(key: str, cells: Collection[str]) -> str | None:
    """Give the known field that a column with this `key` stands for, going by its distinct filled `cells` too."""
    if _OF_THE_SOURCE.search(key):
        return None
    is_about_bans = key in WRONG_TERMS or status_kind(key) is StatusKind.REJECTED
    if all(column_key(cell) in (*YES, *NO) for cell in cells):
        return "forbidden" if is_about_bans else key if key in ALLOWS else None
    if is_about_bans:
        return WRONG_TERMS[0]
    # As among flags, a known status counts there, and other words are passed over.
    has_statuses = 2 * sum(status_kind(cell) is not None for cell in cells) > len(cells)
    return "flags" if has_statuses or _NOTES.fullmatch(key) else None
