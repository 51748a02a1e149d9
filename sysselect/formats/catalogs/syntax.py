"""A catalog format is a parser and a renderer. This module makes a reader and a writer of those."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import BinaryIO

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import fuller_tag, primary_language, standard_tag
from sysselect.formats.catalogs.destination import refuse_losing_work
from sysselect.formats.catalogs.human_work import Authorship, find_team_gaps
from sysselect.formats.catalogs.languages import is_teams_catalog, with_source_language
from sysselect.formats.catalogs.matching import MatchedEntry, Matcher
from sysselect.formats.catalogs.model import Catalog, Outcome
from sysselect.formats.catalogs.outcomes import outcomes_of
from sysselect.formats.catalogs.plurals import Plurals
from sysselect.formats.catalogs.stamps import stamped, take_stamp
from sysselect.formats.catalogs.text_files import NoteStyle
from sysselect.formats.declared_languages import agreed_source, common_source_language, one_target_language
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.files import InputFile, content_of
from sysselect.formats.history import may_hold_work
from sysselect.formats.registry import Format, ReadRequest, Writer, format_of
from sysselect.formats.stamps import Stamp, essence
from sysselect.progress import counted, log

Align = Callable[[Sequence[Catalog], Sequence[Catalog], Catalog | None, str | None], None]
"""Changes the engines' catalogs, the references and the source so that equal keys and forms mean the same.

Its last argument is the target language, if that is known.
"""


@dataclass(frozen=True)
class CatalogFormat:
    """A format in which each file is one engine's, and entries are matched by key."""

    parse: Callable[[InputFile], Catalog]
    render: Callable[[Catalog, Sequence[Outcome]], bytes]
    """Gives the output from the catalog that it is based on, and what becomes of each entry."""
    align: Align | None = None
    set_language: Callable[[Catalog, str], None] | None = None
    """Changes the tag in a catalog that declares a language."""
    has_states: bool = False
    """Whether its files tell finished entries from fuzzy ones, which do not ship. That is gettext's way."""
    stamp_style: NoteStyle | None = None
    """How its stamp is written as a last comment. Without one, `parse` and `render` see to any stamp."""
    is_running_text: bool = False
    """Whether a sentence may go on in the next entry, as in subtitles."""

    def read(self, request: ReadRequest) -> Dataset:
        """Match the files of a `request` by key. An entry that an engine lacks is a blank candidate."""
        catalogs, source = self._open_systems(request)
        engines = list(catalogs.values())
        references = list(map(self._open, request.references))
        self._correct_languages(engines, source, request)

        declared = one_target_language((each.language, str(each.file)) for each in [*engines, *references])
        source_tags = [source.language if source else None, *(each.source_language for each in engines)]
        language = primary_language(fuller_tag(declared, request.target_language))
        if self.align:
            self.align(engines, references, source, language)
        matcher = Matcher(catalogs, source, references, Plurals(language, engines[0].numbers), self.has_states)
        entries = list(matcher.entries())
        if request.protect and TEAM in catalogs:
            find_team_gaps(entries, catalogs[TEAM], request.in_languages(None, declared))
        authorship = Authorship.of(catalogs, self.has_states, request)
        segments: list[Segment] = []
        for matched in entries:
            if matched.forms:
                if request.protect:
                    authorship.settle(matched)
                segments += matcher.segments(matched)
            elif request.protect:
                authorship.keep_own_value(matched)
        if not segments:
            raise InputError(f"{engines[0].file} has nothing to translate")
        _report_drafts(entries)
        if source:
            _report_unwanted(entries, source)
        template = CatalogTemplate(format_of(request.file), engines, source, entries)
        systems = tuple(sorted(catalogs))
        languages = (common_source_language(source_tags), declared)
        has_cues = self.is_running_text
        return Dataset(segments.__iter__, systems, *languages, template=template, keyed=not has_cues, has_cues=has_cues)

    def writer(self, path: str, dataset: Dataset) -> Writer:
        """Give the writer of a `dataset` that was read in this format, to a `path` that may hold such a file."""
        template = dataset.template
        assert isinstance(template, CatalogTemplate)
        present = self._present(path) if may_hold_work(path, dataset) else None

        def write(file: BinaryIO, choices: Iterable[Choice]) -> None:
            outcomes = list(outcomes_of(template.entries, choices))
            base = template.catalogs[0]
            if not _is_passed_through(template.catalogs, outcomes):
                base = stamped(base, self.stamp_style)
            content = self.render(base, outcomes)
            if present and essence(content) != essence(content_of(present.file)):
                inputs = [*template.catalogs, *filter(None, [template.source])]
                refuse_losing_work(present, inputs, template.entries, outcomes, self.is_running_text)
            file.write(content)
            if self.has_states:
                _report_fuzzy(outcomes)

        return write

    def _open(self, file: InputFile) -> Catalog:
        catalog = self.parse(file)
        if self.stamp_style:
            take_stamp(catalog, self.stamp_style)
        if catalog.stamp and (stamp := Stamp.of(content_of(file))):
            catalog.is_as_written = stamp.is_untouched
        return catalog

    def _open_systems(self, request: ReadRequest) -> tuple[dict[str, Catalog], Catalog | None]:
        """Give each system's catalog, and the source. The team's own catalog as the source is both."""
        catalogs = {name: self._open(file) for name, file in request.files}
        source = self._open(request.source) if request.source else None
        if source and is_teams_catalog(source, list(catalogs.values()), request):
            if request.protect and catalogs.setdefault(TEAM, source).file is not source.file:
                raise InputError(f"{source.file} is the team's catalog, so no other file can be the system {TEAM}")
            ids = {key: replace(entry, forms={}) for key, entry in source.entries.items()}
            source = replace(source, entries=ids, language=source.source_language)
        elif source:
            agreed_source(request.source_language, standard_tag(source.language), str(source.file))
        if TEAM in catalogs:
            catalogs[TEAM].is_teams = True
        return _best_kept_first(catalogs, source), source

    def _correct_languages(self, engines: Sequence[Catalog], source: Catalog | None, request: ReadRequest) -> None:
        """Put the target language into the files in which an engine has left the source's."""
        copies = with_source_language(engines, source, request)
        for catalog in copies:
            catalog.language = None
        declared = one_target_language((each.language, str(each.file)) for each in engines)
        target = fuller_tag(request.target_language, declared)
        if target and self.set_language:
            for catalog in copies:
                self.set_language(catalog, target)

    def _present(self, path: str) -> Catalog:
        try:
            return self._open(InputFile(path))
        except InputError as error:
            raise InputError(f"cannot write {path} over a file that cannot be checked: {error}") from error


@dataclass(frozen=True)
class CatalogTemplate:
    """What is kept of the catalogs for their writer."""

    format: Format
    catalogs: Sequence[Catalog]
    """The systems' files. The best kept is first, whatever the user's order."""
    source: Catalog | None
    entries: Sequence[MatchedEntry]

    def plain(self, segment: Segment, text: str) -> str:
        """Give the text as it is, since a program needs its tags."""
        return text


def _best_kept_first(catalogs: Mapping[str, Catalog], source: Catalog | None) -> dict[str, Catalog]:
    """Put the team's file first, and sort the others by their comments and entries, and by how usual their order is."""
    neighbours = Counter(pair for each in filter(None, [*catalogs.values(), source]) for pair in pairwise(each.entries))

    def merits(name: str) -> tuple[bool, int, int, int]:
        catalog = catalogs[name]
        commented = sum(bool(entry.lead.strip()) for entry in catalog.entries.values()) + bool(catalog.head.strip())
        usualness = sum(neighbours[pair] for pair in pairwise(catalog.entries))
        return name == TEAM, commented, len(catalog.entries), usualness

    return {name: catalogs[name] for name in sorted(sorted(catalogs), key=merits, reverse=True)}


def _is_passed_through(catalogs: Sequence[Catalog], outcomes: Sequence[Outcome]) -> bool:
    """Tell whether every file has all the output's texts and none is our own, so that the output needs no stamp."""
    if any(catalog.stamp for catalog in catalogs):
        return False
    chosen = (each for each in outcomes if each.texts and not each.is_untouched)
    return all([other.forms for other in each.others] == [each.texts] * len(catalogs) for each in chosen)


def _report_fuzzy(outcomes: Sequence[Outcome]) -> None:
    fuzzy = sum(bool(each.unfinished and each.texts and not each.is_untouched) for each in outcomes)
    if fuzzy:
        log.warning(f"the output has {counted(fuzzy, 'fuzzy translation')}, which msgfmt will leave out")


def _report_drafts(entries: Sequence[MatchedEntry]) -> None:
    drafts = [each.place.name for each in entries if each.is_draft]
    if drafts:
        log.warning(
            f"kept {counted(len(drafts), 'fuzzy translation')} that a person may have worded, such as that of "
            f"{drafts[0]!r:.80}; empty any that the engines should fill"
        )


def _report_unwanted(entries: Sequence[MatchedEntry], source: Catalog) -> None:
    unwanted = [each.place.name for each in entries if each.original is None and each.place.translatable]
    if unwanted:
        log.warning(f"kept {counted(len(unwanted), 'key')} that {source.file} lacks, such as {unwanted[0]!r:.80}")
