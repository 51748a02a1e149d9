"""WMT's XML: documents with a source, references and hypotheses."""

from collections.abc import Iterator
from dataclasses import dataclass

from sysselect.dataset import Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.declared_languages import Declaration, common_source_language, one_target_language
from sysselect.formats.files import InputFile
from sysselect.formats.names import respell
from sysselect.formats.registry import ReadRequest
from sysselect.formats.xml import Element, match_units, parse, required, within_limit

Translations = dict[str, dict[str, str]]
"""Text by system or translator, then by segment id."""


@dataclass(frozen=True)
class WmtTemplate:
    """The test set that a submission is made from."""

    test_set: InputFile | None
    """A file that has every segment, if one does."""

    def plain(self, segment: Segment, text: str) -> str:
        """Give the text as it is, since the format has no inline markup."""
        return text


@dataclass(frozen=True)
class _SourceSegment:
    document: str
    source: Element
    text: str


def read_wmt(request: ReadRequest) -> Dataset:
    """Merge files by document and segment id. A name given with a file replaces that of its one system.

    A segment that a system lacks is blank; one that a translator lacks has no reference of theirs.
    """
    hypotheses: Translations = {}
    references: Translations = {}
    sources = []
    source_tags: list[str | None] = []
    target_tags: list[Declaration] = []
    for name, file in request.files:
        root = parse(file, "dataset")
        own_sources = _sources(file, root)
        sources.append((file, own_sources))
        _add_hypotheses(hypotheses, file, name, _translations(file, root, "hyp", "system", own_sources))
        _add_references(references, file, _translations(file, root, "ref", "translator", own_sources))
        source_tags += map(_language, root.iter("{*}src"))
        target_tags += [(_language(part), f"{file}, line {part.sourceline}") for part in root.iter("{*}hyp", "{*}ref")]
    target_language = one_target_language(target_tags)
    hypotheses = dict(zip(respell(list(hypotheses), request.known_systems), hypotheses.values(), strict=True))
    systems = tuple(sorted(hypotheses))
    translators = sorted(references)
    sources_by_id = {key: (each.document, each.text) for key, each in match_units(sources).items()}

    def segments() -> Iterator[Segment]:
        for key, (document, source) in sources_by_id.items():
            texts = [hypotheses[system].get(key, "") for system in systems]
            human = tuple(references[name][key] for name in translators if key in references[name])
            yield Segment(texts, systems, source, human, document, key)

    whole = next((file for file, own_sources in sources if len(own_sources) == len(sources_by_id)), None)
    return Dataset(segments, systems, common_source_language(source_tags), target_language, template=WmtTemplate(whole))


def segment_id(document: Element, segment: Element) -> str:
    """Give the id of a <seg> in the whole test set; its own is unique only in its document."""
    return f"{document.get('id').strip()}:{segment.get('id').strip()}"


def _language(part: Element) -> str | None:
    return part.get("lang") or part.get("language")


def _add_hypotheses(hypotheses: Translations, file: InputFile, name: str, found: Translations) -> None:
    if name and len(found) != 1:
        raise InputError(f"{file} holds {len(found)} systems, so it cannot be named {name}")
    for system, texts in found.items():
        if hypotheses.setdefault(name or system, texts) is not texts:
            raise InputError(f"{file} is the second file with the system {name or system}; use NAME=PATH")


def _add_references(references: Translations, file: InputFile, found: Translations) -> None:
    for translator, texts in found.items():
        merged = references.setdefault(translator, {})
        for key, text in texts.items():
            if text.strip() and merged.setdefault(key, text) != text:
                raise InputError(f"{file} and another file give translator {translator} different texts for {key}")


def _texts(file: InputFile, document: Element, part: Element) -> Iterator[tuple[str, Element, str]]:
    for segment in part.iter("{*}seg"):
        required(file, segment, "id")
        yield segment_id(document, segment), segment, within_limit(file, segment, "".join(segment.itertext()))


def _sources(file: InputFile, root: Element) -> dict[str, _SourceSegment]:
    found = {}
    for document in root.iter("{*}doc"):
        name = required(file, document, "id")
        sources = document.findall("{*}src")
        if len(sources) != 1:
            raise file.error(document.sourceline, f"document {name} has {len(sources)} <src> elements, not one")
        for key, segment, text in _texts(file, document, sources[0]):
            if key in found:
                raise file.error(segment.sourceline, f"segment {key} occurs twice")
            found[key] = _SourceSegment(name, segment, text)
    return found


def _translations(
    file: InputFile, root: Element, tag: str, author: str, sources: dict[str, _SourceSegment]
) -> Translations:
    """Read the elements `tag`, by the value of their attribute `author`."""
    found: Translations = {}
    for document in root.iter("{*}doc"):
        for number, part in enumerate(document.iterfind(f"{{*}}{tag}"), 1):
            name = required(file, part, author) if tag == "hyp" else part.get(author, str(number))
            texts = found.setdefault(name, {})
            for key, segment, text in _texts(file, document, part):
                if key in texts or key not in sources:
                    fault = "occurs twice" if key in texts else "is not in the source"
                    raise file.error(segment.sourceline, f"segment {key} of {name} {fault}")
                texts[key] = text
    return found
