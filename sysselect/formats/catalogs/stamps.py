"""The stamp by which a later run knows our output, and knows whether somebody has edited its texts since."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sysselect.formats.catalogs.model import Catalog, Key, Outcome
from sysselect.formats.catalogs.text_files import MARK, NoteStyle

_NOTE = re.compile(r"combined ([\da-f]{8})")
# PO editors keep the fields of the header, and drop a comment at the end.
_FIELD = re.compile(r'(?m)^"X-Sysselect: ([\da-f]{8})\\n"\n')


def take_stamp(catalog: Catalog, style: NoteStyle | None) -> None:
    """Move the stamp out of a `catalog`'s text. It is a last comment in this `style`, or else in PO's header."""
    if style is None:
        stamps = _FIELD.findall(catalog.head)
        catalog.head = _FIELD.sub("", catalog.head)
    else:
        line = re.compile(rf"\n?{re.escape(style.opening + MARK)}{_NOTE.pattern}{re.escape(style.closing)}\n?")
        stamps = line.findall(catalog.tail)
        catalog.tail = line.sub("", catalog.tail)
        # An entry may have been added below it.
        for entry in catalog.entries.values():
            stamps += [found[1] for found in map(_NOTE.fullmatch, entry.notes) if found]
            entry.notes = [note for note in entry.notes if not _NOTE.fullmatch(note)]
    if stamps:
        catalog.stamp = stamps[0]
        texts = ((key, entry.forms) for key, entry in catalog.entries.items() if entry.translatable)
        catalog.is_as_written = catalog.stamp == _checksum(texts)


def stamped(base: Catalog, outcomes: Sequence[Outcome], style: NoteStyle | None) -> Catalog:
    """Give the `base` of an output with the stamp of its `outcomes`, where `take_stamp` looks with this `style`."""
    stamp = _checksum((each.place.key, each.texts) for each in outcomes if each.model.translatable)
    if style is None:
        return replace(base, head=base.head and f'{base.head}"X-Sysselect: {stamp}\\n"\n')
    return replace(base, tail=f"{base.tail}\n{style.lines([f'combined {stamp}'])}")


def _checksum(texts: Iterable[tuple[Key, Mapping[str, str]]]) -> str:
    written = sorted((key, form, text) for key, forms in texts for form, text in forms.items() if text.strip())
    return f"{zlib.crc32(ascii(written).encode()):08x}"
