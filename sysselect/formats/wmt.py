"""WMT's XML: documents with a source, references and hypotheses, written back as a submission."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

from lxml import etree

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import same_language, standard_tag
from sysselect.formats.files import InputFile
from sysselect.formats.names import OUTPUT_SYSTEM, respell
from sysselect.formats.xml import Element, match_units, parse, required, within_limit, writable, write_xml

Translations = dict[str, dict[str, str]]
"""Text by system or translator, then by segment id."""


@dataclass(frozen=True)
class _Unit:
    document: str
    source: Element
    text: str


@dataclass(frozen=True)
class Submission:
    """The test set's documents and sources with one hypothesis each, and no references."""

    test_set: InputFile | None
    """Without one, the documents are made from the segments."""
    source_language: str | None
    target_language: str | None

    def plain(self, segment: Segment, text: str) -> str:
        """The format has no inline markup."""
        return text

    def write(self, file: BinaryIO, choices: Iterable[Choice]) -> None:
        """Write the whole submission."""
        chosen = list(choices)
        texts = [writable(choice.text, line) for line, choice in enumerate(chosen, 1)]
        if self.test_set:
            root = parse(self.test_set, "dataset")
            etree.strip_elements(root, "{*}ref", "{*}hyp")
            ids = [choice.segment.id for choice in chosen]
        else:
            root, ids = self._new_test_set([choice.segment for choice in chosen])
        by_id = dict(zip(ids, texts, strict=True))
        for document in root.iter("{*}doc"):
            self._add_hypothesis(document, by_id)
        etree.indent(root)
        write_xml(file, root)

    def _add_hypothesis(self, document: Element, texts: dict[str | None, str]) -> None:
        source = document.find("{*}src")
        hypothesis = etree.SubElement(
            document, source.tag.removesuffix("src") + "hyp", system=OUTPUT_SYSTEM, lang=self.target_language
        )
        paragraphs: dict[Element, Element] = {}
        for segment in source.iter("{*}seg"):
            if segment.getparent() not in paragraphs:
                tag = source.tag.removesuffix("src") + "p"
                paragraphs[segment.getparent()] = etree.SubElement(hypothesis, tag)
            translation = etree.SubElement(paragraphs[segment.getparent()], segment.tag, id=segment.get("id"))
            translation.text = texts[_id(document, segment)]

    def _new_test_set(self, segments: Sequence[Segment]) -> tuple[Element, list[str | None]]:
        root = etree.Element("dataset", id=OUTPUT_SYSTEM)
        paragraphs: dict[str, tuple[Element, Element]] = {}
        counts: Counter[str] = Counter()
        ids: list[str | None] = []
        for line, segment in enumerate(segments, 1):
            name = writable(segment.document or "1", line)
            if name not in paragraphs:
                document = etree.SubElement(root, "doc", id=name, origlang=self.source_language)
                source = etree.SubElement(document, "src", lang=self.source_language)
                paragraphs[name] = document, etree.SubElement(source, "p")
            document, paragraph = paragraphs[name]
            counts[name] += 1
            element = etree.SubElement(paragraph, "seg", id=str(counts[name]))
            element.text = writable(segment.source or "", line)
            ids.append(_id(document, element))
        return root, ids


def submission_template(dataset: Dataset, path: str) -> Submission:
    """The submission that this dataset can fill, or a refusal that says what is missing."""
    template = dataset.template
    if not isinstance(template, Submission):
        if next(dataset.segments()).source is None or not dataset.source_language:
            raise InputError(f"cannot write {path}: WMT XML needs the source (-s) and both languages (-l)")
        template = Submission(None, dataset.source_language, None)
    if not dataset.target_language:
        raise InputError(f"cannot write {path}: WMT XML needs the target language (-l)")
    # The file's own tag may name a region too.
    if same_language(standard_tag(template.target_language) or "", dataset.target_language):
        return template
    return replace(template, target_language=dataset.target_language)


def read_wmt(files: Sequence[tuple[str | None, InputFile]], known: Sequence[str]) -> Dataset:
    """Merge files by document and segment id. A name given with a file replaces that of its one system."""
    hypotheses: Translations = {}
    references: Translations = {}
    units = []
    source_language = target_language = None
    for name, file in files:
        root = parse(file, "dataset")
        sources = _sources(file, root)
        units.append((file, sources))
        found = _translations(file, root, "hyp", "system", sources)
        if name and len(found) != 1:
            raise InputError(f"{file} holds {len(found)} systems, so it cannot be named {name}")
        for system, texts in found.items():
            if hypotheses.setdefault(name or system, texts) is not texts:
                raise InputError(f"{file} is the second file with the system {name or system}; use NAME=PATH")
        for translator, texts in _translations(file, root, "ref", "translator", sources).items():
            references[translator] = texts | references.get(translator, {})
        source_language = source_language or _language(root, "{*}src")
        target_language = target_language or _language(root, "{*}hyp", "{*}ref")
    hypotheses = dict(zip(respell(list(hypotheses), known), hypotheses.values(), strict=True))
    systems, translators = tuple(sorted(hypotheses)), sorted(references)
    matched = match_units(units)
    sources_by_id = {key: (unit.document, unit.text) for key, unit in matched.items()}

    def segments() -> Iterator[Segment]:
        for key, (document, source) in sources_by_id.items():
            texts = [hypotheses[system].get(key, "") for system in systems]
            human = [references[translator].get(key, "") for translator in translators]
            yield Segment(texts, systems, source, human, document, key)

    whole = next((file for file, sources in units if len(sources) == len(matched)), None)
    return Dataset(
        segments,
        systems,
        standard_tag(source_language),
        standard_tag(target_language),
        template=Submission(whole, source_language or "und", target_language),
    )


def _id(document: Element, segment: Element) -> str:
    return f"{document.get('id').strip()}:{segment.get('id').strip()}"


def _language(root: Element, *tags: str) -> str | None:
    return next(filter(None, (each.get("lang") or each.get("language") for each in root.iter(*tags))), None)


def _texts(file: InputFile, document: Element, part: Element) -> Iterator[tuple[str, Element, str]]:
    for segment in part.iter("{*}seg"):
        required(file, segment, "id")
        yield _id(document, segment), segment, within_limit(file, segment, "".join(segment.itertext()))


def _sources(file: InputFile, root: Element) -> dict[str, _Unit]:
    units = {}
    for document in root.iter("{*}doc"):
        name = required(file, document, "id")
        sources = document.findall("{*}src")
        if len(sources) != 1:
            raise file.error(document.sourceline, f"document {name} has {len(sources)} <src> elements, not one")
        for key, segment, text in _texts(file, document, sources[0]):
            if key in units:
                raise file.error(segment.sourceline, f"segment {key} occurs twice")
            units[key] = _Unit(name, segment, text)
    return units


def _translations(file: InputFile, root: Element, tag: str, author: str, sources: dict[str, _Unit]) -> Translations:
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
