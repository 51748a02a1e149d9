"""What the XML formats share: safe parsing, matching units by id, and writing."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import BinaryIO, Protocol, TypeAlias, TypeVar

from lxml import etree

from sysselect.dataset import MAX_CHARACTERS
from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile, content_of
from sysselect.formats.text import too_long

Element: TypeAlias = etree._Element

XML_NAMESPACE = "{http://www.w3.org/XML/1998/namespace}"
XML_LANG = XML_NAMESPACE + "lang"
XML_SPACE = XML_NAMESPACE + "space"

FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class SourcedUnit(Protocol):
    """A segment's place in one file."""

    @property
    def source(self) -> Element: ...


AnyUnit = TypeVar("AnyUnit", bound=SourcedUnit)


def parse(file: InputFile, root_name: str) -> Element:
    """Give the root element, which must be <root_name>. No entity is expanded, and no DTD or other file is fetched."""
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, strip_cdata=False)
    try:
        root = etree.fromstring(content_of(file), parser)
    except etree.XMLSyntaxError as error:
        raise file.error(error.lineno, f"this is not well-formed XML: {' '.join(error.msg.split())}") from error
    declarations = root.getroottree().docinfo.internalDTD
    entity = next(root.iter(etree.Entity), None)
    if entity is not None or (declarations is not None and declarations.entities()):
        line = 1 if entity is None else entity.sourceline
        raise file.error(line, "XML entities are not expanded; write their text in their place")
    if local_name(root) != root_name:
        raise file.error(
            root.sourceline,
            f"the root element is <{local_name(root)}>, not <{root_name}>; "
            "WMT XML and Android XML are read from .xml files, XLIFF from .xlf, and .NET resources from .resx",
        )
    return root


def write_xml(file: BinaryIO, root: Element) -> None:
    """Write the root's whole document as UTF-8."""
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write(etree.tostring(root.getroottree(), encoding="utf-8") + b"\n")


def local_name(element: Element) -> str:
    """Give the element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def tag_beside(element: Element, name: str) -> str:
    """Give the tag of the element `name` in this element's namespace."""
    return str(element.tag).removesuffix(local_name(element)) + name


def copy_attribute(element: Element, name: str, value: str | None) -> None:
    """Give an attribute the value that it has elsewhere; None removes it."""
    if value is None:
        element.attrib.pop(name, None)
    else:
        element.set(name, value)


def required(file: InputFile, element: Element, attribute: str) -> str:
    """Give the value of an attribute that the format demands."""
    if not (value := element.get(attribute, "").strip()):
        raise file.error(element.sourceline, f"<{local_name(element)}> has no {attribute}")
    return value


def within_limit(file: InputFile, element: Element, text: str) -> str:
    """Give the text of this element, unless it is too long."""
    if len(text) > MAX_CHARACTERS:
        raise file.error(element.sourceline, too_long())
    return text


def writable(text: str, line: int) -> str:
    """Give the text of the segment on this line, unless XML cannot hold it."""
    if match := FORBIDDEN.search(text):
        raise InputError(f"segment {line} holds U+{ord(match[0]):04X}, which XML cannot hold; write text or JSON Lines")
    return text


def match_units(files: Sequence[tuple[InputFile, Mapping[str, AnyUnit]]]) -> dict[str, AnyUnit]:
    """Give every unit by its id, in the order of the file that has most of them; the rest follow.

    Files that share no id, or that give one id different sources, are not translations of one text.
    """
    (fullest, units), *others = sorted(files, key=lambda each: (-len(each[1]), each[0].name))
    if not units:
        raise InputError(f"{fullest} has nothing to translate")
    matched = dict(units)
    for file, more in others:
        if units.keys().isdisjoint(more):
            raise InputError(f"{file} and {fullest} have no segment's id in common")
        for key, unit in more.items():
            if not _has_same_words(matched.setdefault(key, unit).source, unit.source):
                other = next(each for each, own in files if own.get(key) is matched[key])
                raise file.error(unit.source.sourceline, f"the source of {key} differs from that in {other}")
    return matched


def _has_same_words(one: Element, other: Element) -> bool:
    is_same_plain_text = not len(one) and not len(other) and one.text == other.text
    return is_same_plain_text or _words(one) == _words(other)


def _words(element: Element) -> str:
    return "".join(unicodedata.normalize("NFC", "".join(element.itertext())).split())
