"""gettext PO. polib rewraps lines, drops some comments and is slow, so it only sees the header and single strings."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import polib

from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Outcome, Shape, Status
from sysselect.formats.catalogs.plurals import GENERAL, SINGULAR
from sysselect.formats.catalogs.po_guesses import mark_drafts, obsolete_guesses
from sysselect.formats.catalogs.po_plurals import align_plurals, numbers_by_form
from sysselect.formats.catalogs.po_syntax import PREVIOUS, WIDTH, joined
from sysselect.formats.catalogs.syntax import CatalogFormat
from sysselect.formats.catalogs.text_files import FileText, NoteStyle, encoded, split_lead
from sysselect.formats.files import InputFile, content_of

_NOTES = NoteStyle("# ")
_OBSOLETE = "#~"

_START = r"[ \t]*+(?:#~[ \t]*+)?"
_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"[ \t]*+\n'
_STRINGS = rf"[ \t]++{_STRING}(?>(?:\s*+{_START}{_STRING})*)"
_LEAD = re.compile(r'(?>(?:[ \t]*+(?:#(?!~[ \t]*+(?:msg|")).*+)?\n)*)')
_ENTRY = re.compile(
    rf"(?P<ids>(?:{_START}msgctxt(?P<context>{_STRINGS})\s*?)?{_START}msgid(?P<message>{_STRINGS})"
    rf"(?:\s*+{_START}msgid_plural(?P<plural>{_STRINGS}))?)"
    rf"(?P<texts>(?(plural)(?:\s*+{_START}msgstr\[\d\]{_STRINGS})+|\s*+{_START}msgstr{_STRINGS}))"
)
_NO_ENTRY = "this is no whole entry of a PO file; look for a missing msgstr, or a lost or unescaped quote"
_FORM = re.compile(rf"msgstr\[(\d)\]({_STRINGS})")
_FLAGS = re.compile(r"(?m)^#,(.*)\n")
_REMARK = re.compile(r"(?m)^#(?![.:,|~]).*\n")
_CHARSET = re.compile(r'(?m)(^[ \t]*"Content-Type:.*charset=)([\w.:-]+)')
_LANGUAGE = re.compile(r'(?mi)(^[ \t]*"Language: *)[^\\"]*')
# PO editors keep the fields of the header, and drop a comment at the end. They may indent or wrap a field.
_STAMP = re.compile(r'(?m)^[ \t]*"X-Sysselect:(?>(?:[^"\\]|"\s*")*)\\n"[ \t]*\n')
# Tools that fill a template often leave this in place of the charset.
_NO_CHARSET = "CHARSET"


class _Lines(str):
    """Text for polib, which would otherwise end a line at U+2028 and its kin."""

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self.split("\n")


def _parse(file: InputFile) -> Catalog:
    declared = _CHARSET.search(content_of(file).decode("latin-1"))
    charset = declared[2] if declared and declared[2] != _NO_CHARSET else None
    decoded = FileText.of(file, charset)
    blocks = list(decoded.matches(_LEAD, _ENTRY, _NO_ENTRY))
    tail = decoded.text[blocks[-1][2].end() :] if blocks else decoded.text
    head = ""
    header = {}
    if blocks and re.fullmatch(r'\s*msgid(\s*"")+\s*', blocks[0][2]["ids"]):
        _, lead, match = blocks.pop(0)
        head = lead + match[0]
        header = {name.lower(): value for name, value in polib.pofile(_Lines(match[0])).metadata.items()}
    entries = [_entry(file, *block) for block in blocks]
    mark_drafts(entries)
    remarks = _REMARK.findall("".join(each.lead for each in entries) + tail)
    catalog = decoded.catalog(list(_with_obsolete_keys(entries)), tail, remarks, _STAMP.sub("", head))
    catalog.stamp = header.get("x-sysselect")
    catalog.language = header.get("language")
    catalog.source_language = header.get("x-source-language")
    catalog.numbers = numbers_by_form(header.get("plural-forms", ""))
    return catalog


def _entry(file: InputFile, line: int, lead: str, match: re.Match[str]) -> Entry:
    message = joined(match["message"])
    key = (message,) if match["context"] is None else (joined(match["context"]), message)
    lead, notes = _NOTES.take(lead)
    entry = Entry(key, "|".join(key), line, {}, lead=lead, body=match["texts"], notes=notes, detail=match["ids"])
    entry.translatable = not match["ids"].lstrip().startswith(_OBSOLETE)
    if match["plural"]:
        forms = _FORM.findall(entry.body)
        if [int(number) for number, _ in forms] != list(range(len(forms))):
            raise file.error(line, "the forms of this plural are not numbered from 0 in order")
        entry.shape = Shape.PLURAL
        entry.sources = {SINGULAR: message, GENERAL: joined(match["plural"])}
        entry.forms = {number: joined(strings) for number, strings in forms}
    else:
        entry.sources = {ONLY: message}
        entry.forms = {ONLY: joined(entry.body)}
    if "#" in lead:
        entry.remarks = _REMARK.findall(split_lead(f"\n{lead}")[1])
    if "fuzzy" in _flags(lead):
        entry.status = Status.GUESSED if PREVIOUS.search(lead) and not notes else Status.UNFINISHED
    elif notes and not entry.is_blank:
        entry.status = Status.APPROVED
    return entry


def _with_obsolete_keys(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Give obsolete entries keys of their own, since another file may still have them in use."""
    seen = set()
    for entry in entries:
        if not entry.translatable:
            entry.key = (_OBSOLETE, str(entry.line) if entry.key in seen else "", *entry.key)
            seen.add(entry.key[2:])
        yield entry


def _flags(lead: str) -> list[str]:
    return [flag.strip() for line in _FLAGS.findall(lead) for flag in line.split(",") if flag.strip()]


def _render(base: Catalog, outcomes: Sequence[Outcome]) -> bytes:
    in_use = {each.place.key for each in outcomes}
    if base.head and base.stamp:
        base = replace(base, head=f'{base.head}"X-Sysselect: {base.stamp}\\n"\n')
    pieces = [base.head]
    for outcome in outcomes:
        place = outcome.place
        if place.translatable or place.key[2:] not in in_use:
            lead = _lead(outcome)
            is_joined = pieces[-1] and not lead.startswith("\n") and base.entries.get(place.key) is not place
            pieces.append(("\n" if is_joined else "") + lead + place.detail + _texts(outcome, base))
    pieces += obsolete_guesses(outcomes, {key[2:] if key[0] == _OBSOLETE else key for key in in_use})
    return _in_declared_charset("".join(pieces) + base.tail, base)


def _lead(outcome: Outcome) -> str:
    """Give an entry's comments with every file's remarks, our notes, and the fuzzy flag where it belongs."""
    place = outcome.place
    if outcome.is_untouched and not place.notes:
        return place.lead
    is_as_marked = outcome.unfinished == place.is_unfinished and not outcome.notes
    # Above another text, the previous source would pass a person's later correction off as msgmerge's guess.
    is_replaced = place.is_unfinished and (not outcome.unfinished or outcome.texts != place.forms)
    if is_as_marked and not is_replaced and not any(_REMARK.search(each.lead) for each in (place, *outcome.others)):
        return place.lead
    detached, lead = split_lead(f"\n{place.lead}")
    stale = _remarks_on_other_texts(outcome)
    lead = _REMARK.sub(lambda remark: "" if remark[0] in stale else remark[0], lead)
    found = (remark for each in outcome.others for remark in _REMARK.findall(each.lead))
    remarks = dict.fromkeys(remark for remark in found if remark not in stale)
    added = "".join(remark for remark in remarks if remark not in place.lead) + _NOTES.lines(outcome.notes)
    if not detached:
        detached, lead = "\n", lead[1:]
    end_of_remarks = max((remark.end() for remark in _REMARK.finditer(lead)), default=0)
    lead = lead[:end_of_remarks] + added + lead[end_of_remarks:]
    if is_replaced:
        lead = PREVIOUS.sub("", lead)
    if outcome.unfinished != place.is_unfinished:
        flags = [flag for flag in _flags(lead) if flag != "fuzzy"]
        flags = ["fuzzy", *flags] if outcome.unfinished else flags
        previous = "".join(PREVIOUS.findall(lead))
        lead = PREVIOUS.sub("", _FLAGS.sub("", lead)) + (f"#, {', '.join(flags)}\n" if flags else "") + previous
    return detached[1:] + lead


def _remarks_on_other_texts(outcome: Outcome) -> set[str]:
    """Give the comments that only one file has, above a text that lost to another file's.

    Those above a guess were written before that text was put there.
    """
    counts = Counter(remark for each in outcome.others for remark in set(each.remarks))
    losers = [each for each in outcome.others if not each.is_blank and each.forms != outcome.model.forms]
    losers = [each for each in losers if each.status is not Status.GUESSED]
    return {remark for each in losers for remark in each.remarks if counts[remark] == 1}


def _texts(outcome: Outcome, base: Catalog) -> str:
    if outcome.is_verbatim and outcome.model.body:
        return outcome.model.body
    message = polib.POEntry(msgstr=outcome.texts.get(ONLY, ""))
    if outcome.place.shape is Shape.PLURAL:
        message.msgstr_plural = {int(form): outcome.texts.get(form, "") for form in base.numbers}
    return message.__unicode__(WIDTH).removeprefix('msgid ""\n')


def _in_declared_charset(text: str, base: Catalog) -> bytes:
    """Encode a catalog as its header says. If that cannot hold the text, the header is changed to UTF-8."""
    declared = _CHARSET.search(base.head)
    try:
        if declared and not codecs.lookup(declared[2]).name.startswith(("utf-16", "utf-32")):
            return encoded(text, base, declared[2])
    except (LookupError, UnicodeError):
        pass
    return encoded(_CHARSET.sub(r"\1UTF-8", base.head, count=1) + text[len(base.head) :], base)


def _set_language(catalog: Catalog, tag: str) -> None:
    catalog.head = _LANGUAGE.sub(rf"\g<1>{tag.replace('-', '_')}", catalog.head)


FORMAT = CatalogFormat(_parse, _render, align_plurals, _set_language, has_states=True)
