"""XLIFF 1.2 and 2: a file for each engine, written back as the first with its targets replaced.

A segment is a <trans-unit> in XLIFF 1.2 and a <segment> in XLIFF 2.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import BinaryIO

from lxml import etree

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import standard_tag
from sysselect.formats.files import InputFile
from sysselect.formats.xliff_inline import Codes, compact, original_data
from sysselect.formats.xml import Element, local_name, match_units, parse, required, within_limit, writable, write_xml

NAMESPACE = "urn:sysselect"
ENGINE = f"{{{NAMESPACE}}}engine"

_DATA_REFERENCES = ("dataRef", "dataRefStart", "dataRefEnd")

etree.register_namespace("sysselect", NAMESPACE)


@dataclass(frozen=True)
class _Unit:
    document: str
    source: Element
    segmented_source: Element | None
    target: Element | None


@dataclass(frozen=True)
class XliffTemplate:
    """The first engine's file, and every engine's inline elements."""

    first: InputFile
    several_documents: bool
    units: Mapping[str, _Unit]
    engines: Mapping[str, Mapping[str, _Unit]]

    def plain(self, segment: Segment, text: str) -> str:
        """The text without its tags."""
        return self._codes(segment.id or "", text).plain(text)

    def write(self, file: BinaryIO, choices: Iterable[Choice]) -> None:
        """Write the first file. A unit that it lacks has no place there; a blank choice changes nothing."""
        root = parse(self.first, "xliff")
        units = _units(self.first, root, self.several_documents)
        homeless = []
        for line, choice in enumerate(choices, 1):
            key = choice.segment.id or ""
            if key not in units:
                homeless.append(key)
            elif choice.text:
                target = _target(units[key])
                self._codes(key, choice.text, choice.system).fill(target, writable(choice.text, line))
                _drop_dangling_references(target)
                if choice.system is not None:
                    self._credit(target, key, writable(choice.system, line))
        if homeless:
            message = f"{self.first} lacks {len(homeless):,} units of the other files, such as {homeless[0]}"
            logging.getLogger("sysselect").warning(f"{message}; they are not written, so name a complete file first")
        write_xml(file, root)

    def _targets(self, key: str) -> dict[str, Element]:
        units = {name: units[key] for name, units in self.engines.items() if key in units}
        return {name: unit.target for name, unit in units.items() if unit.target is not None}

    def _codes(self, key: str, text: str, system: str | None = None) -> Codes:
        targets = self._targets(key)
        order = sorted(targets, key=lambda name: (compact(targets[name]) != text, name != system, name))
        return Codes(self.source(key), [targets[name] for name in order])

    def source(self, key: str) -> Element:
        """The source with sentence marks if the targets have them, so that their tags compare."""
        unit = self.units[key]
        marked = any(each.find(".//{*}mrk[@mtype='seg']") is not None for each in self._targets(key).values())
        return unit.segmented_source if marked and unit.segmented_source is not None else unit.source

    def _credit(self, target: Element, key: str, system: str) -> None:
        target.set(ENGINE, system)
        # The first engine's state, such as needs-translation, described the text that has just gone.
        if (original := self._targets(key).get(system)) is not None:
            for name in ("state", "state-qualifier"):
                if name in original.attrib:
                    target.set(name, original.get(name))
                else:
                    target.attrib.pop(name, None)


def read_xliff(files: Mapping[str, InputFile]) -> Dataset:
    """Match the engines' units by id. A unit or a target that an engine lacks is a blank candidate."""
    roots = {name: parse(file, "xliff") for name, file in files.items()}
    first = next(iter(files))
    for name, root in roots.items():
        if _is_version_2(root) != _is_version_2(roots[first]):
            raise InputError(f"{files[name]} and {files[first]} are different versions of XLIFF")
    several = any(len(root.findall("{*}file")) > 1 for root in roots.values())
    engines = {name: _units(files[name], root, several) for name, root in roots.items()}
    units = match_units([(files[name], engines[name]) for name in files])
    template = XliffTemplate(files[first], several, units, engines)
    systems = tuple(sorted(files))
    segments = [
        Segment(
            [compact(engines[name][key].target) if key in engines[name] else "" for name in systems],
            systems,
            compact(template.source(key)),
            document=unit.document,
            id=key,
        )
        for key, unit in units.items()
    ]
    return Dataset(
        segments.__iter__,
        systems,
        _language(roots.values(), "srcLang", "source-language"),
        _language(roots.values(), "trgLang", "target-language"),
        template=template,
    )


def _is_version_2(root: Element) -> bool:
    return root.get("version", "").startswith("2")


def _language(roots: Iterable[Element], new: str, old: str) -> str | None:
    """The language that the files name, unless they name several."""
    tags = (root.get(new) or file.get(old) for root in roots for file in root.iterfind("{*}file"))
    languages = set(filter(None, map(standard_tag, tags)))
    return languages.pop() if len(languages) == 1 else None


def _units(file: InputFile, root: Element, several_documents: bool) -> dict[str, _Unit]:
    """The translatable segments by id. An id is unique only in its <file>, whose name then goes before it."""
    units = {}
    for number, part in enumerate(root.iterfind("{*}file"), 1):
        name = part.get("id") or part.get("original") or str(number)
        for key, element in _segments(file, part, _is_version_2(root)):
            key = f"{name}:{key}" if several_documents else key
            source, target = element.find("{*}source"), element.find("{*}target")
            if source is None or key in units:
                fault = "has no <source>" if source is None else "occurs twice"
                raise file.error(element.sourceline, f"unit {key} {fault}")
            for content in (source, target):
                within_limit(file, content, compact(content))
            units[key] = _Unit(name, source, element.find("{*}seg-source"), target)
    return units


def _segments(file: InputFile, part: Element, version_2: bool) -> Iterator[tuple[str, Element]]:
    for unit in filter(_is_translatable, part.iter("{*}unit" if version_2 else "{*}trans-unit")):
        key = required(file, unit, "id")
        segments = unit.findall("{*}segment") if version_2 else [unit]
        # A segment's own id is optional, and tools add or renumber it.
        for number, segment in enumerate(segments, 1):
            yield (key if number == 1 else f"{key}#{number}"), segment


def _is_translatable(unit: Element) -> bool:
    """The nearest `translate` attribute decides."""
    values = (element.get("translate") for element in [unit, *unit.iterancestors()])
    return next(filter(None, values), "yes") != "no"


def _target(unit: _Unit) -> Element:
    """The unit's target, which is added after the source if it is missing."""
    if unit.target is not None:
        return unit.target
    before = unit.source if unit.segmented_source is None else unit.segmented_source
    target = before.makeelement(before.tag.removesuffix(local_name(before)) + "target")
    target.tail = before.tail
    before.addnext(target)
    return target


def _drop_dangling_references(target: Element) -> None:
    """A code that another engine added may point at data that only that engine's file holds."""
    data = original_data(target)
    for code in target.iterdescendants(etree.Element):
        for name in _DATA_REFERENCES:
            if code.get(name) not in data:
                code.attrib.pop(name, None)
