"""What termbases and their tools call the status of a term, and the terms that a concept with such statuses gives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from sysselect.features.settings import Term, TermStatus
from sysselect.formats.delimited import column_key
from sysselect.formats.status_words import NO, STATUS_COLUMNS, YES, StatusKind, status_kinds

USAGE = "usage"
MEMOQ_FIELD = "terminfo"
"""The field that has a status in some termbases, and a note on how to use the term in others."""
# A longer text in that field is surely a note.
MAX_STATUS_WORDS = 3

_KEPT = ("donottranslate", "dnt", "untranslatable", "nontranslatable", "nottranslatable", "notranslate", "readonly")
_MATCH_CASE = ("casesensitive", "matchcase", "casesense")
_TBX_STATUSES = ("administrativestatus", "normativeauthorization")
# Most flags are about other things than a term's status.
_FLAGS = ("flags", "weblateflags", MEMOQ_FIELD)
STATUS_FIELDS = (*STATUS_COLUMNS, USAGE, "usagestatus", "termstatus", *_FLAGS, *_TBX_STATUSES)
_NEEDS_TRANSLATING = ("translatable", "translate", "translationneeded")
ALLOWS = ("allowed", "permitted", "acceptable", "use", "valid", "erlaubt", "zulässig", "autorisé", "permitido")
"""The fields in which a no forbids the term. Under these names, other words are no answer."""
NOTE = "note"
"""The field of free text, which counts if it starts with a status. Later words may be about another term."""
SWITCHES = ("forbidden", "deprecated", *_MATCH_CASE, *_NEEDS_TRANSLATING, *_KEPT)
"""The fields that hold yes or no."""


@dataclass(frozen=True, slots=True)
class Marks:
    """What a termbase says about a term, or about all those of a concept."""

    status: TermStatus = TermStatus.PREFERRED
    is_kept: bool = False
    """Whether it is not to be translated."""
    match_case: bool = False


UNMARKED = Marks()
MarkedTerm = tuple[str, Marks]


@lru_cache(maxsize=1024)
def with_field(marks: Marks, field: str, value: str) -> Marks:
    """Add what a field says, given its name as `column_key` has it. A value that is unclear raises ValueError."""
    if field in STATUS_FIELDS:
        is_note = field == USAGE and len(value.split()) > MAX_STATUS_WORDS
        return _with_statuses(marks, value, is_strict=field not in _FLAGS and not is_note)
    if field == NOTE:
        return _with_statuses(marks, re.split("[,;|]", value)[0], is_strict=False)
    answer = column_key(value)
    if field in ALLOWS and answer in NO:
        return replace(marks, status=TermStatus.FORBIDDEN)
    if field not in SWITCHES or not answer:
        return marks
    if answer not in (*YES, *NO, field):
        raise ValueError(f"{field} must be yes or no, and not {value!r:.40}")
    if field in _NEEDS_TRANSLATING:
        return replace(marks, is_kept=True) if answer in NO else marks
    return marks if answer in NO else _with_statuses(marks, field, is_strict=True)


def _with_statuses(marks: Marks, value: str, is_strict: bool) -> Marks:
    """Add the statuses in a field. No other one lifts a ban."""
    statuses = re.split("[,;|]", value)
    others = [status for status in statuses if column_key(status) not in _MATCH_CASE]
    kinds = status_kinds(",".join(others), is_strict)
    status = marks.status
    if StatusKind.REJECTED in kinds:
        status = TermStatus.FORBIDDEN
    elif kinds & {StatusKind.ADMITTED, StatusKind.UNFINISHED} and status == TermStatus.PREFERRED:
        status = TermStatus.ADMITTED
    return Marks(status, marks.is_kept or StatusKind.KEPT in kinds, marks.match_case or others != statuses)


def terms_of(sources: Sequence[MarkedTerm], targets: Sequence[MarkedTerm]) -> Iterator[Term]:
    """Pair the source terms of one concept with its target terms.

    A source term counts whatever its status, since the source may have it all the same.
    """
    if not sources:
        for target, marks in targets:
            if marks.status == TermStatus.FORBIDDEN:
                yield Term("", target, marks.status, marks.match_case)
    for source, own in sources:
        is_kept = own.is_kept or any(marks.is_kept for _, marks in targets)
        if is_kept and all(marks.status == TermStatus.FORBIDDEN for _, marks in targets):
            # The capitals tell a name from the common word, as in Word and Teams.
            yield Term(source, source, match_case=own.match_case or not source.islower())
        for target, marks in targets:
            is_name = is_kept and source == target and not source.islower()
            yield Term(source, target, marks.status, own.match_case or marks.match_case or is_name)
