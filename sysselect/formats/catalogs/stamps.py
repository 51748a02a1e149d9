"""The stamp as a catalog's last comment. PO, ARB and WebVTT have places of their own for it."""

import re
from dataclasses import replace

from sysselect.formats.catalogs.model import Catalog
from sysselect.formats.catalogs.text_files import NoteStyle
from sysselect.formats.stamps import BLANK, STAMP


def take_stamp(catalog: Catalog, style: NoteStyle) -> None:
    """Move the stamp out of a `catalog`'s text, where it is a comment in this `style`."""
    line = re.compile(r"\n?" + style.pattern(rf"{STAMP.pattern} *"))
    stamps = [found[1].rstrip() for found in line.finditer(catalog.tail)]
    catalog.tail = line.sub("", catalog.tail)
    # An entry may have been added below it.
    for entry in catalog.entries.values():
        stamps += filter(STAMP.fullmatch, entry.notes)
        entry.notes = [note for note in entry.notes if not STAMP.fullmatch(note)]
    catalog.stamp = next(iter(stamps), None)


def stamped(base: Catalog, style: NoteStyle | None) -> Catalog:
    """Give the `base` of an output with a blank stamp, which is its last comment if there is a `style`."""
    return replace(base, stamp=BLANK, tail=f"{base.tail}\n{style.lines([BLANK])}" if style else base.tail)
