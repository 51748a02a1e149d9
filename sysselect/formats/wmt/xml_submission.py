"""A submission in WMT's XML: the test set's documents and sources with one hypothesis each, and no references."""

from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

from lxml import etree

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.names import OUTPUT_SYSTEM
from sysselect.formats.registry import Writer
from sysselect.formats.wmt.xml_sets import WmtTemplate, segment_id
from sysselect.formats.xml import Element, parse, tag_beside, writable, write_xml


def submission_writer(path: str, dataset: Dataset) -> Writer:
    """Give the writer of a submission. Without a test set in WMT XML, its documents are made from the segments."""
    test_set = None
    if isinstance(dataset.template, WmtTemplate):
        test_set = dataset.template.test_set
        if test_set is None:
            raise InputError(f"cannot write {path}: no file has every segment; give the whole test set too")
    elif next(dataset.segments()).source is None or not dataset.source_language:
        raise InputError(f"cannot write {path}: WMT XML needs the source (-s) and both languages (-l)")
    if not dataset.target_language:
        raise InputError(f"cannot write {path}: WMT XML needs the target language (-l)")

    def write(file: BinaryIO, choices: Iterable[Choice]) -> None:
        chosen = list(map(dataset.without_markup, choices))
        if test_set:
            root = parse(test_set, "dataset")
            etree.strip_elements(root, "{*}ref", "{*}hyp")
            ids = [choice.segment.id or "" for choice in chosen]
        else:
            root, ids = _new_test_set([choice.segment for choice in chosen], dataset.source_language)
        texts = [writable(choice.text, line) for line, choice in enumerate(chosen, 1)]
        by_id = dict(zip(ids, texts, strict=True))
        for document in list(root.iter("{*}doc")):
            _add_hypothesis(document, by_id, dataset.target_language)
        etree.indent(root)
        write_xml(file, root)

    return write


def _add_hypothesis(document: Element, texts: Mapping[str, str], language: str | None) -> None:
    """Put the hypothesis straight after the source, since the schema has any <supplemental> last."""
    source = document.find("{*}src")
    hypothesis = source.makeelement(tag_beside(source, "hyp"), system=OUTPUT_SYSTEM, lang=language)
    source.addnext(hypothesis)
    paragraphs: dict[Element, Element] = {}
    for element in source.iter("{*}p", "{*}seg"):
        is_segment = element.tag == tag_beside(source, "seg")
        paragraph = element.getparent() if is_segment else element
        if paragraph not in paragraphs:
            paragraphs[paragraph] = etree.SubElement(hypothesis, tag_beside(source, "p"))
        if is_segment:
            translation = etree.SubElement(paragraphs[paragraph], element.tag, id=element.get("id"))
            translation.text = texts[segment_id(document, element)]


def _new_test_set(segments: Sequence[Segment], language: str | None) -> tuple[Element, list[str]]:
    """Make a test set of the segments' sources, and give the id of each segment in it."""
    root = etree.Element("dataset", id=OUTPUT_SYSTEM)
    documents: dict[str, list[Element]] = {}
    ids = []
    for line, segment in enumerate(segments, 1):
        name = writable((segment.document or "").strip() or "1", line)
        if name not in documents:
            document = etree.SubElement(root, "doc", id=name, origlang=language)
            source = etree.SubElement(document, "src", lang=language)
            documents[name] = [document, etree.SubElement(source, "p")]
        document, paragraph = documents[name]
        previous = next(reversed(paragraph), None)
        number = 1 if previous is None else int(previous.get("id")) + 1
        element = etree.SubElement(paragraph, "seg", id=str(number))
        element.text = writable(segment.source or "", line)
        ids.append(segment_id(document, element))
    return root, ids
