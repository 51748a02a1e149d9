"""What termbases and their tools call the status of a term, and the terms that a concept with such statuses gives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from sysselect.features.settings import Term, TermStatus
from sysselect.formats.delimited import column_key

_FORBIDDEN = (
    *("forbidden", "deprecated", "superseded", "obsolete", "notrecommended", "prohibited", "rejected", "banned"),
    *("donotuse", "dontuse", "avoid", "blacklisted", "blocked", "disallowed", "notallowed", "outdated", "nonterm"),
)
_ADMITTED = ("admitted", "allowed", "accepted", "permitted", "alternative", "synonym", "draft", "proposed")
_KEPT = ("donottranslate", "dnt", "untranslatable", "nontranslatable", "nottranslatable", "notranslate", "readonly")
_YES = ("yes", "y", "true", "1", "x", "✓")
_NO = ("no", "n", "false", "0")
# TBX spells `deprecated` as `deprecatedTerm-admn-sts`.
_TBX_SUFFIX = re.compile(r"(?<!^non)(?:term)?(?:admnsts)?$")

_TBX_STATUSES = ("administrativestatus", "normativeauthorization")
STATUS_FIELDS = ("status", "usage", "usagestatus", "termstatus", "flags", "weblateflags", *_TBX_STATUSES)
_NEEDS_TRANSLATING = ("translatable", "translate", "translationneeded")
SWITCHES = ("forbidden", "deprecated", "casesensitive", "matchcase", *_NEEDS_TRANSLATING, *_KEPT)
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
    """Add what a field says, given its name as `column_key` has it. A switch that is unclear raises ValueError."""
    if field in STATUS_FIELDS:
        for word in re.split("[,;|]", value):
            marks = _with_word(marks, _TBX_SUFFIX.sub("", re.sub(r"\W|_", "", word).casefold(), count=1))
        return marks
    answer = column_key(value)
    if field not in SWITCHES or not answer:
        return marks
    if answer not in (*_YES, *_NO, field):
        raise ValueError(f"{field} must be yes or no, and not {value!r:.40}")
    if field in _NEEDS_TRANSLATING:
        return replace(marks, is_kept=True) if answer in _NO else marks
    return marks if answer in _NO else _with_word(marks, field)


def _with_word(marks: Marks, word: str) -> Marks:
    """Add one status. Any that is not known, such as `approved`, leaves a term wanted."""
    if word in _FORBIDDEN:
        return replace(marks, status=TermStatus.FORBIDDEN)
    if word in _ADMITTED and marks.status == TermStatus.PREFERRED:
        return replace(marks, status=TermStatus.ADMITTED)
    if word in _KEPT:
        return replace(marks, is_kept=True)
    if word in ("casesensitive", "matchcase"):
        return replace(marks, match_case=True)
    return marks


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
