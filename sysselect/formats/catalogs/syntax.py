"""A catalog format is a parser and a renderer. This module makes a reader and a writer of those."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import fuller_tag, primary_language
from sysselect.formats.catalogs.destination import refuse_losing_work
from sysselect.formats.catalogs.matching import MatchedEntry, Matcher
from sysselect.formats.catalogs.model import Catalog, Outcome, Status
from sysselect.formats.catalogs.outcomes import outcomes_of
from sysselect.formats.catalogs.plurals import Plurals
from sysselect.formats.catalogs.text_files import content_of
from sysselect.formats.declared_languages import common_source_language, one_target_language
from sysselect.formats.files import InputFile, has_content
from sysselect.formats.registry import Format, ReadRequest, Writer, format_of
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
    has_states: bool = False
    """Whether its files tell finished entries from others, so that a person's work can be told from an engine's."""
    is_running_text: bool = False
    """Whether a sentence may go on in the next entry, as in subtitles."""

    def read(self, request: ReadRequest) -> Dataset:
        """Match the files of a `request` by key. An entry that an engine lacks is a blank candidate."""
        source = self.parse(request.source) if request.source else None
        references = list(map(self.parse, request.references))
        catalogs = _best_kept_first({name: self.parse(file) for name, file in request.files}, source)
        engines = list(catalogs.values())

        declared = one_target_language((each.language, str(each.file)) for each in [*engines, *references])
        source_tags = [source.language if source else None, *(each.source_language for each in engines)]
        language = primary_language(fuller_tag(declared, request.target_language))
        if self.align:
            self.align(engines, references, source, language)
        matcher = Matcher(catalogs, source, references, Plurals(language, engines[0].numbers))
        entries = list(matcher.entries())
        segments: list[Segment] = []
        for matched in entries:
            if matched.forms:
                protected = self.has_states and request.protect and _keep_human_work(matched, request)
                segments += matcher.segments(matched, protected)
        if not segments:
            raise InputError(f"{engines[0].file} has nothing to translate")
        if source:
            _report_unwanted(entries, source)
        template = CatalogTemplate(format_of(request.file), [*engines, *filter(None, [source])], entries)
        systems = tuple(sorted(catalogs))
        languages = (common_source_language(source_tags), declared)
        return Dataset(segments.__iter__, systems, *languages, template=template, keyed=not self.is_running_text)

    def writer(self, path: str, dataset: Dataset) -> Writer:
        """Give the writer of a `dataset` that was read in this format, to a `path` that may hold such a file."""
        template = dataset.template
        assert isinstance(template, CatalogTemplate)
        present = self._present(path) if has_content(path) else None

        def write(file: BinaryIO, choices: Iterable[Choice]) -> None:
            outcomes = list(outcomes_of(template.entries, choices))
            content = self.render(template.catalogs[0], outcomes)
            if present and content != content_of(present.file):
                refuse_losing_work(present, template.catalogs, template.entries, outcomes)
            file.write(content)

        return write

    def _present(self, path: str) -> Catalog:
        try:
            return self.parse(InputFile(path))
        except InputError as error:
            raise InputError(f"cannot write {path} over a file that cannot be checked: {error}") from error


@dataclass(frozen=True)
class CatalogTemplate:
    """What is kept of the catalogs for their writer."""

    format: Format
    catalogs: Sequence[Catalog]
    """The engines' files and the source. The best kept is first, whatever the user's order."""
    entries: Sequence[MatchedEntry]

    def plain(self, segment: Segment, text: str) -> str:
        """Give the text as it is, since a program needs its tags."""
        return text


def _best_kept_first(catalogs: Mapping[str, Catalog], source: Catalog | None) -> dict[str, Catalog]:
    """Sort the systems' files by how many comments and entries they have, and then by how usual their order is."""
    neighbours = Counter(pair for each in filter(None, [*catalogs.values(), source]) for pair in pairwise(each.entries))

    def merits(name: str) -> tuple[int, int, int]:
        catalog = catalogs[name]
        commented = sum(bool(entry.lead.strip()) for entry in catalog.entries.values()) + bool(catalog.head.strip())
        return commented, len(catalog.entries), sum(neighbours[pair] for pair in pairwise(catalog.entries))

    return {name: catalogs[name] for name in sorted(sorted(catalogs), key=merits, reverse=True)}


def _keep_human_work(matched: MatchedEntry, request: ReadRequest) -> bool:
    """Tell whether an entry is a person's, and if so leave it only that person's versions.

    That is so if it was approved after we asked for a review, or if every engine left the same finished text.
    """
    complete = {
        name: each for name, each in matched.versions.items() if not each.is_unfinished and all(each.forms.values())
    }
    approved = {name: each for name, each in complete.items() if each.status is Status.APPROVED}
    is_everywhere = len(complete) == len(request.files) and not request.text_systems
    if not approved and not (is_everywhere and all(each.forms == matched.place.forms for each in complete.values())):
        return False
    matched.versions = approved or complete
    # Real catalogs have plurals with fewer forms than their header asks for, and those stay as they are too.
    matched.forms = {form: True for form in matched.forms if all(form in each.forms for each in complete.values())}
    return True


def _report_unwanted(entries: Sequence[MatchedEntry], source: Catalog) -> None:
    unwanted = [each.place.name for each in entries if each.original is None and each.place.translatable]
    if unwanted:
        log.warning(f"kept {counted(len(unwanted), 'key')} that {source.file} lacks, such as {unwanted[0]!r:.80}")
