"""Telling a person's version of an entry from an engine's."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sysselect.formats.catalogs.matching import MatchedEntry
from sysselect.formats.catalogs.model import Catalog, Entry, Status
from sysselect.formats.earlier_outputs import TEAM, draft_holders, earlier_outputs
from sysselect.formats.registry import ReadRequest
from sysselect.formats.team_checks import check_team_file
from sysselect.formats.team_rows import TeamRow

# Engines often agree on a label, and seldom on several sentences of so many words.
MIN_LONG_WORDS = 8
MIN_SHARED_LONG_TEXTS = 2
MIN_SHARED_LONG_SHARE = 0.2

Versions = dict[str, Entry]
"""An entry as some systems have it."""


@dataclass(frozen=True)
class Authorship:
    """What a job's files tell of who wrote their texts."""

    catalogs: Mapping[str, Catalog]
    has_states: bool
    """Whether the format tells finished entries from others."""
    has_text_systems: bool
    earlier: Collection[str]
    """The systems whose files are earlier outputs."""
    holders: Sequence[str]
    """The systems whose files may have a person's unfinished texts, the likeliest first."""
    remarks: Counter[str]
    """How often the files have each translator's comment, whatever its digits."""
    passes_through: bool
    """Whether the engines seem to have filled the gaps of one catalog, and to have passed its translations on."""

    @classmethod
    def of(cls, catalogs: Mapping[str, Catalog], has_states: bool, request: ReadRequest) -> "Authorship":
        """Look through the `catalogs` of a `request`'s systems. `has_states` is as the field of its name."""
        earlier = earlier_outputs({name: _mark(each) for name, each in catalogs.items()}, request)
        holders = draft_holders({name: each.file for name, each in catalogs.items()}, earlier)
        entries = (entry for each in catalogs.values() for entry in each.entries.values())
        remarks = Counter(_without_digits(remark) for entry in entries for remark in entry.remarks)
        passes_through = has_states and _passes_through(list(catalogs.values()))
        return cls(catalogs, has_states, bool(request.text_systems), earlier, holders, remarks, passes_through)

    def settle(self, matched: MatchedEntry) -> None:
        """Leave a `matched` entry only the versions that may win, and mark them if they are or may be a person's."""
        # A lone space is how a translator says in PO that nothing is to be shown.
        is_left_blank = all(each.is_blank for each in matched.versions.values())
        finished = {
            name: each
            for name, each in matched.versions.items()
            if any(each.forms.values())
            and not each.is_unfinished
            and (is_left_blank or name == TEAM or not each.is_blank)
        }
        complete = {name: each for name, each in finished.items() if all(each.forms.values())}
        standing = {name: each for name, each in complete.items() if self._may_be_reviewed(name, each)}
        if human := self._human(matched, finished):
            matched.narrow(human)
            matched.protected = True
            matched.may_be_engines = not any(self._is_vouched(name, each) for name, each in human.items())
            matched.finished = True
        elif standing:
            # A reviewer may have preferred another engine's text, so the engines do not compete again.
            matched.narrow(standing)
            matched.protected = self.has_text_systems
            matched.finished = True
        elif self.has_states and complete:
            self._prefer_finished(matched, complete)
        if matched.finished and self.has_states:
            # Real catalogs have plurals with fewer forms than their header asks for, and those stay as they are.
            versions = matched.versions.values()
            matched.forms = {form: True for form in matched.forms if all(form in each.forms for each in versions)}

    def keep_own_value(self, matched: MatchedEntry) -> None:
        """Let a person's version stand for a `matched` entry that is not for translating, such as a button's size."""
        for name in self.holders:
            if name in matched.versions and not matched.versions[name].is_blank:
                matched.narrow({name: matched.versions[name]})
                matched.protected = True
                return

    def _human(self, matched: MatchedEntry, finished: Versions) -> Versions:
        """Give the versions that are surely a person's, by the best evidence that any has. Most are `finished`."""
        engines = [each.forms for name, each in matched.versions.items() if name not in self.earlier]
        edits = {
            name: each
            for name, each in finished.items()
            if self._may_be_reviewed(name, each) and each.forms not in engines
        }
        team = {name: each for name, each in finished.items() if name == TEAM}
        approved = {name: each for name, each in finished.items() if each.status is Status.APPROVED}
        commented = {name: each for name, each in finished.items() if self._has_own_remark(each)}
        return team or approved or edits or self._draft(matched) or (commented if len(commented) == 1 else {})

    def _draft(self, matched: MatchedEntry) -> Versions:
        """Give the version that is fuzzy or has our notes, if neither an engine nor another tool made its text."""
        others = [each for name, each in matched.versions.items() if name != TEAM and name not in self.earlier]
        # A fuzzy text beside finished ones is what an engine has passed through.
        engines = [each for each in others if not each.is_unfinished and not each.is_blank] or others
        for name in self.holders:
            version = matched.versions.get(name)
            if not (version and matched.is_translated_in(version)):
                continue
            is_open = version.status is Status.UNFINISHED or version.notes
            if is_open and all(each.forms != version.forms for each in engines):
                return {name: version}
        return {}

    def _is_vouched(self, name: str, version: Entry) -> bool:
        """Tell whether more than its place in an earlier output shows a version to be a person's."""
        return name == TEAM or version.status is Status.APPROVED or self._has_own_remark(version)

    def _may_be_reviewed(self, name: str, version: Entry) -> bool:
        """Tell whether a version is an earlier output's, unless we flagged it and nobody edited the file."""
        return name in self.earlier and not (version.notes and self.catalogs[name].is_as_written)

    def _has_own_remark(self, version: Entry) -> bool:
        """Tell whether somebody commented on this very text. A tool repeats its comment, and engines pass one on."""
        return len(self.catalogs) > 1 and any(self.remarks[_without_digits(each)] == 1 for each in version.remarks)

    def _prefer_finished(self, matched: MatchedEntry, complete: Versions) -> None:
        """Put fuzzy versions out. A finished text that no other one contests may be the team's, passed through."""
        drafts = [each for each in matched.versions.values() if each.is_unfinished and not each.is_blank]
        first, *others = complete.values()
        is_uncontested = all(each.forms == first.forms for each in others) and not self.has_text_systems
        # Where the other engines merely failed, the one text that is left is an engine's as much as any.
        may_be_human = is_uncontested and bool((others and self.passes_through) or drafts or len(self.catalogs) == 1)
        # If the team's catalog is at hand, it has every text that is a person's.
        matched.finished = may_be_human and TEAM not in self.catalogs
        matched.may_be_engines = not drafts and bool(others)
        if drafts or matched.finished:
            matched.narrow(complete)


def find_team_gaps(entries: Sequence[MatchedEntry], team: Catalog, request: ReadRequest) -> None:
    """Note the forms of the `entries` that the `team` has not translated, and drop its versions that have no other.

    `request` is as `check_team_file` has it.
    """
    own = [each for each in entries if TEAM in each.versions and not each.versions[TEAM].is_unfinished]
    rows = [{form: _team_row(each, form) for form in each.versions[TEAM].forms if form in each.forms} for each in own]
    is_gap = check_team_file((row for forms in rows for row in forms.values()), str(team.file), request)
    for matched, forms in zip(own, rows, strict=True):
        if forms and matched.versions[TEAM].status is not Status.APPROVED:
            copies = [form for form, row in forms.items() if is_gap(row)]
            matched.gaps = copies + [form for form, row in forms.items() if not row.text]
            if copies and len(matched.gaps) == len(forms):
                del matched.versions[TEAM]
                matched.gaps = ()


def _team_row(matched: MatchedEntry, form: str) -> TeamRow:
    """Give one form of an entry. The source has other plural forms, so a copy of any of them counts."""
    texts = {name: each.forms.get(form, "") for name, each in matched.versions.items()}
    text = texts.pop(TEAM)
    source = text if text in matched.sources.values() else matched.sources.get(form)
    return TeamRow(text, source, list(texts.values()), key=matched.place.name)


def _passes_through(catalogs: Sequence[Catalog]) -> bool:
    """Tell whether some `catalogs` mark the engines' texts as fuzzy, or share more long texts than engines would."""
    long_texts = 0
    shared = 0
    for key in {key for each in catalogs for key in each.entries}:
        versions = [each.entries[key] for each in catalogs if key in each.entries]
        if any(each.is_unfinished and not each.is_blank for each in versions):
            return True
        first, *others = versions
        is_long = any(len(source.split()) >= MIN_LONG_WORDS for source in first.sources.values())
        if is_long and others and first.translatable and not first.is_blank:
            long_texts += 1
            shared += all(each.forms == first.forms != first.sources for each in others)
    return shared >= max(MIN_SHARED_LONG_TEXTS, MIN_SHARED_LONG_SHARE * long_texts)


def _mark(catalog: Catalog) -> str | None:
    """Give what shows that we wrote a catalog: its stamp or, if a tool has dropped that, our notes."""
    has_notes = any(entry.notes for entry in catalog.entries.values())
    return catalog.stamp or ("notes" if has_notes else None)


def _without_digits(remark: str) -> str:
    return re.sub(r"\d+", "", remark)
