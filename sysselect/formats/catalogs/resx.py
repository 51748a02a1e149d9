""".NET resources (.resx and .resw)."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from hashlib import sha256

from lxml import etree

from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Outcome
from sysselect.formats.catalogs.syntax import CatalogFormat
from sysselect.formats.catalogs.text_files import NoteStyle
from sysselect.formats.catalogs.xml_files import XML_NOTES, checked, parse_children, render_children
from sysselect.formats.files import InputFile
from sysselect.formats.xml import XML_SPACE, Element, local_name, required

# Visual Studio shows an entry's <comment>, and drops XML's own comments when it saves.
_NOTES = NoteStyle("")
# The designer's own data have such names, and Microsoft's tools leave an entry with such a comment alone.
_DESIGNER = ">>"
_LOCKED = "{Locked}"


def _parse(file: InputFile) -> Catalog:
    catalog = parse_children(file, "root", partial(_entry, file))
    remarks = [_comment(each.detail)[0] for each in catalog.entries.values()]
    catalog.comments = [*catalog.comments, *filter(None, remarks)]
    return catalog


def _entry(file: InputFile, element: Element) -> Entry:
    if element.tag != "data":
        name = element.get("name") or element.get("alias") or ""
        return Entry((local_name(element), name), name, element.sourceline, {}, translatable=False)
    name = required(file, element, "name")
    value = element.find("value")
    if len(element.findall("value")) > 1 or (value is not None and value.find("*") is not None):
        raise file.error(element.sourceline, "a <data> has one <value> of plain text; write < in a text as &lt;")
    text = (element.text or "").strip() if value is None else value.xpath("string()")
    comment, notes = _comment(element)
    is_text = element.get("type", "System.String").startswith("System.String") and not element.get("mimetype")
    is_free = not name.startswith(_DESIGNER) and _LOCKED not in comment
    if not is_text:
        # A picture may be far over the limit of a text's length, and is only ever compared.
        text = sha256(text.encode()).hexdigest()
    entry = Entry((name,), name, element.sourceline, {ONLY: str(text)}, translatable=is_text and is_free, notes=notes)
    entry.is_locked = is_text and _LOCKED in comment
    return entry


def _comment(element: Element) -> tuple[str, list[str]]:
    """Give an entry's comment without our marks, and the reasons in those."""
    comment, notes = _NOTES.take(element.findtext("comment", "") + "\n")
    return comment.removesuffix("\n"), notes


def _element(outcome: Outcome) -> Element:
    place = outcome.model if _has_own_comment(outcome) else outcome.place
    data = deepcopy(place.detail)
    text = checked(outcome.texts[ONLY], outcome)
    if text != place.forms[ONLY]:
        if data.find("value") is None:
            data.text = None
            data.insert(0, data.makeelement("value"))
        data.find("value")[:] = []
        data.find("value").text = text
        if text != text.strip():
            data.set(XML_SPACE, "preserve")
    if outcome.notes or place.notes:
        comment = f"{_comment(data)[0]}\n{_NOTES.lines(outcome.notes)}".strip("\n")
        _set_comment(data, checked(comment, outcome))
    return data


def _has_own_comment(outcome: Outcome) -> bool:
    """Tell whether the model or the place has a <comment> that no other file has, and so one about its own text."""
    if outcome.original is None or outcome.model.forms == outcome.place.forms:
        return False
    comments = [_comment(each.detail)[0] for each in (*outcome.others, outcome.original)]
    own = filter(None, (_comment(each.detail)[0] for each in (outcome.model, outcome.place)))
    return any(comments.count(comment) == 1 for comment in own)


def _set_comment(data: Element, text: str) -> None:
    comment = data.find("comment")
    if comment is None:
        comment = etree.SubElement(data, "comment")
        if (value := comment.getprevious()) is not None:
            comment.tail = value.tail
            value.tail = data.text
    comment.text = text
    if not text:
        if (value := comment.getprevious()) is not None:
            value.tail = comment.tail
        data.remove(comment)


def _render(base: Catalog, outcomes: Sequence[Outcome]) -> bytes:
    return render_children(base, outcomes, _element, notes_above=False)


FORMAT = CatalogFormat(_parse, _render, stamp_style=XML_NOTES)
