"""Getting past the characters that XML forbids, which tools export all the same, such as Word's optional hyphen."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from sysselect.formats.xml import FORBIDDEN

# Unicode keeps this code point for a program's own use, so no text has it.
_MARK = "\ufdd0"
_MARK_REFERENCE = b"&#xFDD0;"
_CONTROL = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]")
_REFERENCE = re.compile(rb"&#(?:x([\da-fA-F]{1,8})|(\d{1,8}));")
_OPEN_REFERENCE = re.compile(rb"&[#\w]*\Z")
_LONGEST_REFERENCE = len("&#x00000000;")


def with_marks(blocks: Iterator[bytes]) -> tuple[Iterator[bytes], str | None]:
    """Give the `blocks` of a document with a mark for each forbidden character, and their encoding if that is new."""
    first = next(blocks)
    whole = chain([first], blocks)
    # XML starts with ASCII, as JSON does, so the same signs show UTF-16 and UTF-32.
    encoding = json.detect_encoding(first)
    if encoding.startswith("utf-8"):
        return _marked(whole), None
    return _marked(text.encode() for text in codecs.iterdecode(whole, encoding, errors="replace")), "utf-8"


def has_mark(text: str) -> bool:
    """Tell whether a parsed `text` had a forbidden character. In a CDATA section, the mark stays a reference."""
    return _MARK in text or _MARK_REFERENCE.decode() in text


def _marked(blocks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for block in blocks:
        content = rest + block
        cut = _OPEN_REFERENCE.search(content[-_LONGEST_REFERENCE:])
        rest = cut[0] if cut else b""
        yield _CONTROL.sub(_MARK_REFERENCE, _REFERENCE.sub(_allowed, content.removesuffix(rest)))
    yield rest


def _allowed(reference: re.Match[bytes]) -> bytes:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return _MARK_REFERENCE if code <= 0xFFFF and FORBIDDEN.match(chr(code)) else reference[0]
