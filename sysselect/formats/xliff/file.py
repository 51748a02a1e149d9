"""One XLIFF file's segments. A segment is a <trans-unit> in XLIFF 1.2 and a <segment> in XLIFF 2."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from sysselect.formats.declared_languages import Declaration
from sysselect.formats.files import InputFile
from sysselect.formats.xliff.inline import compact, is_deleted
from sysselect.formats.xliff.locked_text import fold_locked_texts
from sysselect.formats.xml import XML_LANG, Element, local_name, parse, required, tag_beside, within_limit

PLURALS = "x-gettext-plurals"
UNIT_TAGS = ("{*}trans-unit", "{*}unit")


@dataclass(frozen=True)
class XliffSegment:
    """A segment as one file has it."""

    element: Element
    document: str
    translatable: bool
    is_approval_routine: bool = False
    """Whether a converter has set its attribute `approved`, and no reviewer."""

    @cached_property
    def unit(self) -> Element:
        """The <trans-unit> itself, or the <unit> around the <segment>."""
        return self.element.getparent() if local_name(self.element) == "segment" else self.element

    @cached_property
    def source(self) -> Element:
        """The <source>, which every segment has."""
        return self._child("source")

    @property
    def segmented_source(self) -> Element | None:
        """The source of XLIFF 1.2 with a mark around each sentence, if there is one."""
        return None if self.is_bare else self._child("seg-source")

    @property
    def target(self) -> Element | None:
        """The <target>, if there is one."""
        target = self._first_target
        return target if target is not None and target.getparent() is self.element else self._child("target")

    @property
    def text(self) -> str:
        """The target with compact tags. It is blank if there is none, or if all its sentence marks are empty."""
        target = self.target
        marks = sentences(target).values()
        return "" if marks and all(map(is_empty, marks)) else compact(target)

    @property
    def plural(self) -> str | None:
        """The name of the gettext plural that it is a form of, if it is one."""
        group = self.unit.getparent()
        if group.get("restype") != PLURALS:
            return None
        return f"{self.document}:{next(group.iterchildren(*UNIT_TAGS)).get('id')}"

    @property
    def is_from_gettext(self) -> bool:
        """Whether its <file> was converted from a gettext catalog."""
        part = next(self.element.iterancestors("{*}file"), self.element)
        return part.get("datatype") == "po" or part.get("original", "").endswith((".po", ".pot"))

    @property
    def is_bare(self) -> bool:
        """Whether it holds only a source and a target, as most do, so that nothing else need be searched for."""
        return len(self.element) == 2 and self.target is not None

    @property
    def is_bare_unit(self) -> bool:
        """Whether its unit holds nothing else either, such as notes, proposals or further segments."""
        return self.is_bare and (self.unit is self.element or len(self.unit) == 1)

    @cached_property
    def _first_target(self) -> Element | None:
        return self._child("target")

    def _child(self, name: str) -> Element | None:
        return next(self.element.iterchildren(f"{{*}}{name}"), None)


@dataclass(frozen=True)
class XliffFile:
    """A parsed file, with its <file> elements by name and its segments by an id that is unique in it."""

    file: InputFile
    root: Element
    parts: dict[str, Element]
    segments: dict[str, XliffSegment]

    @classmethod
    def of(cls, file: InputFile, root: Element, several_parts: bool) -> "XliffFile":
        """Index a parsed file. An id is unique only in its <file>, whose name goes before it if there are several."""
        parts = _parts(root)
        segments: dict[str, XliffSegment] = {}
        for name, part in parts.items():
            for key, segment in _segments(file, name, part):
                key = f"{name}:{key}" if several_parts else key
                if key in segments and segment.translatable and segments[key].translatable:
                    raise file.error(segment.element.sourceline, f"unit {key} occurs twice")
                if segment.translatable or key not in segments:
                    segments[key] = segment
        return cls(file, root, parts, segments)

    def source_tags(self) -> list[str | None]:
        """Give the source language of each <file>, as it is written."""
        return [self.root.get("srcLang") or part.get("source-language") for part in self.parts.values()]

    def target_tags(self) -> Iterator[Declaration]:
        """Give the target language of each <file> or, where that has none, of its targets."""
        for part in self.parts.values():
            if tag := self.root.get("trgLang") or part.get("target-language"):
                yield tag, f"{self.file}, line {part.sourceline}"
                continue
            for target in part.iterfind(".//{*}trans-unit/{*}target"):
                yield target.get(XML_LANG), f"{self.file}, line {target.sourceline}"


def parse_xliff(file: InputFile, like: Element | None = None) -> Element:
    """Give a file's root. Its elements move to the namespace of the root `like`, so that they can be copied there."""
    root = parse(file, "xliff")
    own_prefix = tag_beside(root, "")
    if like is not None and own_prefix != tag_beside(like, ""):
        for element in list(root.iter(etree.Element)):
            if tag_beside(element, "") == own_prefix:
                element.tag = tag_beside(like, local_name(element))
    fold_locked_texts(root)
    return root


def is_version_2(root: Element) -> bool:
    """Tell XLIFF 2.0 and later from XLIFF 1."""
    return root.get("version", "").startswith("2")


def has_several_parts(root: Element) -> bool:
    """Tell whether a file has more than one <file>."""
    return len(root.findall("{*}file")) > 1


def is_translatable(unit: Element) -> bool:
    """Tell whether a unit may be translated; the nearest `translate` attribute decides."""
    if unit.get("restype") == "x-gettext-domain-header":
        return False
    element = unit
    while element is not None and not element.get("translate"):
        element = element.getparent()
    return element is None or element.get("translate") != "no"


def sentences(content: Element | None) -> dict[str, Element]:
    """Give the sentence marks in a target or a segmented source of XLIFF 1.2, by their ids."""
    if content is None or not len(content):
        return {}
    return {mark.get("mid", ""): mark for mark in content.iter("{*}mrk") if mark.get("mtype") == "seg"}


def sentence_sources(segmented_source: Element | None) -> dict[str, list[str]]:
    """Give the words and tags of each sentence in a segmented source, by its id."""
    return {key: compact(mark).split() for key, mark in sentences(segmented_source).items()}


def is_empty(mark: Element) -> bool:
    """Tell whether a sentence mark holds no text and no code, though it may hold other marks."""
    if any(text and text.strip() for text in [mark.text, *(child.tail for child in mark)]):
        return False
    children = mark.iterchildren(etree.Element)
    return all(is_deleted(each) or (local_name(each) in ("mrk", "g") and is_empty(each)) for each in children)


def _parts(root: Element) -> dict[str, Element]:
    """Name each <file>. XLIFF 1.2 lets several have one `original`, so repeats are numbered."""
    parts = {}
    uses: Counter[str] = Counter()
    for number, part in enumerate(root.iterfind("{*}file"), 1):
        name = part.get("id") or part.get("original") or str(number)
        uses[name] += 1
        parts[name if uses[name] == 1 else f"{name} ({uses[name]})"] = part
    return parts


def _segments(file: InputFile, name: str, part: Element) -> Iterator[tuple[str, XliffSegment]]:
    for unit in part.iter(tag_beside(part, "unit"), tag_beside(part, "trans-unit")):
        translatable = is_translatable(unit)
        key = required(file, unit, "id") if translatable else unit.get("id", "").strip()
        elements = unit.findall("{*}segment") if local_name(unit) == "unit" else [unit]
        # A segment's own id is optional, and tools add or renumber it.
        for number, element in enumerate(elements, 1):
            segment = XliffSegment(element, name, translatable)
            if segment.source is None and translatable:
                raise file.error(element.sourceline, f"unit {key} has no <source>")
            if translatable:
                within_limit(file, element, max(compact(segment.source), segment.text, key=len))
            if segment.source is not None:
                yield (key if number == 1 else f"{key}#{number}"), segment
