"""Matching the engines' catalogs by key, and making segments of their entries."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sysselect.dataset import COPIED, DRAFT, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.limits import LengthLimit
from sysselect.features.placeholders.messages import has_branches
from sysselect.features.text.placeholders import PLACEHOLDER
from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Key, Shape, Status, quoted
from sysselect.formats.catalogs.plurals import GENERAL, Plurals
from sysselect.formats.earlier_outputs import TEAM

# Weblate's flag in PO files, and the convention of Android's comments.
_LIMIT = re.compile(r"(?:max-length:|CHAR[ _]LIMIT ?[=:] ?)([1-9]\d{0,5})")
_LINK = re.compile(r"""https?://[^\s"'<>]+""")


@dataclass(slots=True)
class MatchedEntry:
    """The engines' versions of one entry."""

    place: Entry
    """The version of the first file that has one, in the order of `Matcher.catalogs`."""
    versions: dict[str, Entry]
    """By system, in the same order."""
    original: Entry | None
    """The version in the file of the source language."""
    sources: Mapping[str, str]
    """The source's forms, if there is a source."""
    forms: dict[str, bool] = field(default_factory=dict)
    """The forms to choose, each with whether an engine needs it. There are none if the entry is left as it is."""
    passed_over: dict[str, Entry] = field(default_factory=dict)
    """The versions that may not win, and are no longer among `versions`."""
    gaps: Collection[str] = ()
    """The forms that the team's version lacks a translation of, though it has others."""
    protected: bool = False
    """This and the next two are as in a Segment."""
    finished: bool = False
    may_be_engines: bool = False

    def narrow(self, versions: dict[str, Entry]) -> None:
        """Let only some `versions` compete."""
        self.passed_over = {name: each for name, each in self.versions.items() if name not in versions}
        self.versions = versions

    def is_translated_in(self, version: Entry) -> bool:
        """Tell whether a `version` has any text but the source's."""
        return any(text.strip() and text not in self.sources.values() for text in version.forms.values())

    @property
    def is_draft(self) -> bool:
        """Whether its text is kept although it is unfinished."""
        return self.protected and all(each.is_unfinished for each in self.versions.values())

    @property
    def all_versions(self) -> list[Entry]:
        """Every file's version, whether it may win or not."""
        return [*self.versions.values(), *self.passed_over.values()]


@dataclass(frozen=True)
class Matcher:
    """The files of one job."""

    catalogs: Mapping[str, Catalog]
    """By system. The first gives the output its order, its header and its comments."""
    source: Catalog | None
    references: Sequence[Catalog]
    plurals: Plurals
    is_compiled: bool
    """Whether the files are gettext's."""

    def entries(self) -> Iterator[MatchedEntry]:
        """Give every entry that an engine or the source has."""
        files = [*self.catalogs.values(), *filter(None, [self.source])]
        self._refuse_strangers([*files, *self.references])
        for key in _merged_order(files):
            versions = {name: each.entries[key] for name, each in self.catalogs.items() if key in each.entries}
            original = self.source.entries.get(key) if self.source else None
            present = [*versions.values(), *filter(None, [original])]
            matched = MatchedEntry(
                present[0], versions, original, _source_forms(original) if original else present[0].sources
            )
            is_wanted = original is not None or self.source is None
            has_text = not matched.sources or any(map(str.strip, matched.sources.values()))
            if is_wanted and has_text and all(each.translatable for each in present):
                self._refuse_other_entries(key, files)
                matched.forms = self._forms(matched)
            yield matched

    def segments(self, matched: MatchedEntry) -> Iterator[Segment]:
        """Give a segment for each form of a `matched` entry. The engines fill the gaps of a list."""
        for form, segment in zip(matched.forms, self._segments(matched), strict=True):
            if form not in matched.gaps or not segment.passed_over:
                yield segment
            elif matched.place.shape is Shape.LIST:
                systems, texts = zip(*sorted(segment.passed_over.items()), strict=True)
                yield replace(segment, texts=texts, systems=systems, protected=False, finished=False, passed_over=None)
            else:
                # Other forms belong together, so an engine's may not suit the team's.
                yield replace(segment, open_doubts=COPIED) if segment.texts[0].strip() else segment

    def _segments(self, matched: MatchedEntry) -> Iterator[Segment]:
        place = matched.place
        passed_over = matched.passed_over if matched.protected else {}
        systems = self._systems(matched)
        versions = [matched.versions.get(name) for name in systems]
        limit = _LIMIT.search((matched.original or place).lead)
        is_tied = len(matched.forms) > 1 and place.shape is not Shape.LIST
        for form, is_needed in matched.forms.items():
            texts = [_candidate(version, form, is_needed) for version in versions]
            sources = self._sources(matched, form, texts)
            if matched.finished and sources:
                sources = list(dict.fromkeys([*sources, *(_with_links_of(text, sources[0]) for text in texts)]))
            yield Segment(
                texts,
                systems,
                sources[0] if sources else None,
                self._references(place.key, form),
                id=place.name + form_label(form),
                protected=matched.protected,
                # The branches within one text are forms too, which fusing must not mix.
                entry=place.name if is_tied or any(map(has_branches, texts)) else None,
                limit=LengthLimit(int(limit[1])) if limit else None,
                remembered=not any(each.is_unfinished or _is_doubted(each) for each in matched.versions.values()),
                other_sources=sources[1:],
                finished=matched.finished,
                may_be_engines=matched.may_be_engines,
                compiled=self.is_compiled,
                is_zero_form=place.shape is Shape.PLURAL and self.plurals.is_for_zero(form),
                open_doubts=DRAFT if matched.is_draft else "",
                passed_over={name: _candidate(each, form, is_needed) for name, each in passed_over.items()} or None,
            )

    def _systems(self, matched: MatchedEntry) -> tuple[str, ...]:
        """Name the systems that have a candidate. A gap in the team's own file is no engine's failure."""
        if matched.finished or matched.passed_over:
            return tuple(sorted(matched.versions))
        has_draft = TEAM in matched.versions and not matched.versions[TEAM].is_blank
        return tuple(name for name in sorted(self.catalogs) if name != TEAM or has_draft) or (TEAM,)

    def _forms(self, matched: MatchedEntry) -> dict[str, bool]:
        shape = matched.place.shape
        versions = list(matched.versions.values())
        if not matched.sources and all(each.is_blank for each in versions):
            return {}
        if shape.counts:
            return self.plurals.forms(versions, matched.sources, shape)
        if shape is Shape.LIST:
            # An item more or less leaves no telling which of the others have moved.
            items = tuple(matched.sources) or _usual_items(versions)
            matched.versions = {name: each for name, each in matched.versions.items() if tuple(each.forms) == items}
            versions = list(matched.versions.values())
        texts = [matched.sources] if matched.sources else [each.forms for each in versions]
        return {form: True for forms in texts for form, text in forms.items() if text.strip()}

    def _sources(self, matched: MatchedEntry, form: str, texts: Sequence[str]) -> list[str]:
        if not matched.sources:
            return []
        if matched.place.shape.counts:
            return self.plurals.sources(form, matched.sources, matched.place.shape, texts, matched.finished)
        return [matched.sources[form]]

    def _references(self, key: Key, form: str) -> list[str]:
        entries = filter(None, (each.entries.get(key) for each in self.references))
        return [each.forms[form] for each in entries if each.forms.get(form, "").strip() and not each.is_unfinished]

    @staticmethod
    def _refuse_strangers(files: Sequence[Catalog]) -> None:
        """Refuse a file that shares no key with any other, though it has entries."""
        keys = [{key for key, entry in each.entries.items() if entry.translatable} for each in files]
        holders = Counter(key for own in keys for key in own)
        for catalog, own in reversed(list(zip(files, keys, strict=True))):
            if own and len(own) < len(holders) and all(holders[key] == 1 for key in own):
                raise InputError(f"{catalog.file} has no key in common with the other files; is it the right one?")

    @staticmethod
    def _refuse_other_entries(key: Key, files: Sequence[Catalog]) -> None:
        """Refuse files that mean different things by one key."""
        (first_file, first), *others = [(each.file, each.entries[key]) for each in files if key in each.entries]
        for file, entry in others:
            name = quoted(entry.name)
            if entry.shape is not first.shape:
                raise file.error(entry.line, f"{name} is {entry.shape.value}, but {first.shape.value} in {first_file}")
            if entry.sources != first.sources:
                raise file.error(entry.line, f"the source of {name} differs from that in {first_file}")


def form_label(form: str) -> str:
    """Give what follows an entry's name in the id of one of its forms."""
    return form if form == ONLY or form.startswith((".", "[")) else f"[{form}]"


def _merged_order(catalogs: Sequence[Catalog]) -> list[Key]:
    """Give the first catalog's keys, with each of the others' after the key that it follows in its own file."""
    order = list(catalogs[0].entries)
    for catalog in catalogs[1:]:
        known = set(order)
        followers: dict[Key | None, list[Key]] = defaultdict(list)
        last = None
        for key in catalog.entries:
            if key in known:
                last = key
            else:
                followers[last].append(key)
        order = [*followers[None], *(each for key in order for each in (key, *followers.get(key, ())))]
    return order


def _source_forms(original: Entry) -> Mapping[str, str]:
    """Give the texts of an entry in the source's file. A bilingual one may have them as the translation of its ids."""
    if not original.sources:
        return original.forms
    if original.is_blank or original.is_unfinished:
        return original.sources
    texts = list(original.forms.values())
    return dict(zip(original.sources, [texts[0], texts[-1]], strict=False))


def _with_links_of(text: str, source: str) -> str:
    """Give the source with a text's links, which a person may point at the pages in their own language."""
    links = _LINK.findall(text)
    if list(map(PLACEHOLDER.findall, links)) != list(map(PLACEHOLDER.findall, _LINK.findall(source))):
        return source
    return _LINK.sub(lambda _: links.pop(0), source)


def _usual_items(versions: Sequence[Entry]) -> tuple[str, ...]:
    """Give the items that most versions of a list have, and in a tie the most items."""
    counts = Counter(tuple(each.forms) for each in versions)
    return max(counts, key=lambda items: (counts[items], len(items)))


def _candidate(version: Entry | None, form: str, is_needed: bool) -> str:
    if version is None:
        return ""
    return version.forms.get(form) or ("" if is_needed else version.forms.get(GENERAL, ""))


def _is_doubted(entry: Entry) -> bool:
    return bool(entry.notes) and entry.status is not Status.APPROVED
