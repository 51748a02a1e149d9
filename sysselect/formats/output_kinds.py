"""The kinds of file that commands write. A file is replaced only by output of its own kind."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass

from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile
from sysselect.formats.registry import TEXT, format_of

# A kind may show only after a first segment or document of the greatest length.
START_BYTES = 1 << 20
GZIP_MAGIC = b"\x1f\x8b"

_NUMBER = r"(?:[-+.\de]+|nan|-?inf)"


@dataclass(frozen=True)
class OutputKind:
    """A kind of output."""

    name: str
    """What messages call it."""
    signature: str = "(?!)"
    """A regular expression for how such a file starts. By default, no start shows the kind."""


def model_kind(kind: str) -> OutputKind:
    """Give the output kind of the models whose first line names this `kind`."""
    return OutputKind(f"a {kind} model", rf"sysselect {kind} \d+\n")


CHOICES = OutputKind("choices")
"""Stands for one of the CHOICE_KINDS, which the path's extension decides between."""
MODEL = model_kind("selection")
QE_MODEL = model_kind("qe")
EXPLANATIONS = OutputKind("a list of explanations", r'\{"line": \d+, "system": .*"confidence": ')
REPORT = OutputKind("a report", r"(?s)<!doctype html>.*<title>sysselect")
FEATURE_TABLE = OutputKind(
    "a feature table or an n-best list",
    r"line\tsystem\t(?!(?:text|score|rank)\s)"
    r'|\[\n\{"line": \d+, "system": '
    r"|Features\n *line +system"
    r"|\d+ \|\|\| .*\|\|\|",
)
WEIGHTS = OutputKind("a list of weights", rf"(?:\S+=(?: {_NUMBER})+\n)+\Z")
LANGUAGE_MODEL = OutputKind("a language model", r"\s*\\data\\\s")
LEXICON = OutputKind("a translation table", rf"\S*\t\S*\t{_NUMBER}\t{_NUMBER}\n")
GRAMMAR = OutputKind("a grammar", r'\{"version":\d+,"symbols":')

PLAIN_TEXT = OutputKind(TEXT.name)
XLIFF = OutputKind("XLIFF", r"(?s)\s*(?:<[?!].*?>\s*)?<(?:\w+:)?xliff\s")
CHOICE_KINDS = {
    TEXT.name: PLAIN_TEXT,
    "XLIFF": XLIFF,
    # The writer of workbooks looks at an old one's sheets itself.
    "a table": OutputKind(
        "a table of choices or a workbook",
        r"line[,;\t](?:\w+[,;\t])*system[,;\t]text(?:[,;\t]doubts)?\r?\n|PK\x03\x04(?s:.*)xl/",
    ),
    "JSON Lines": OutputKind(
        "choices in JSON Lines", r'\{.*(?:"tgt_text":\{"sysselect":|"metadata":\{"system":"sysselect")'
    ),
    "WMT XML": OutputKind("a submission", r'(?s)<\?xml(?!.*<(?:ref|hyp (?![^>]*"sysselect"))).*<hyp [^>]*"sysselect"'),
}
"""What the choices are written as, by the name of their format."""

_KINDS = (
    *(MODEL, QE_MODEL, EXPLANATIONS, REPORT, FEATURE_TABLE, WEIGHTS, LANGUAGE_MODEL, LEXICON, GRAMMAR),
    *CHOICE_KINDS.values(),
)


def refuse_other_kind(path: str, kind: OutputKind) -> None:
    """Refuse to replace the file at `path`, which has some content, unless that is of this kind."""
    try:
        present = _other_content(InputFile(path), kind)
    except InputError:
        present = "a file that cannot be read"
    if present:
        raise InputError(
            f"cannot write {path}: it is {present}, which {kind.name} would replace; name another file, or delete it"
        )


def _other_content(file: InputFile, kind: OutputKind) -> str | None:
    """Say what the file holds, unless it is of this kind."""
    start = _start(file)
    if re.match(kind.signature, start):
        return None
    found = format_of(file)
    known = next((each.name for each in _KINDS if re.match(each.signature, start)), None)
    if known or found is not TEXT:
        return known or found.name
    if "\0" in start and "\ufffd" in start:
        return "binary data"
    return None if kind is PLAIN_TEXT else TEXT.name


def _start(file: InputFile) -> str:
    start = file.start(START_BYTES)
    # A grammar is compressed whatever its name.
    if start.startswith(GZIP_MAGIC):
        with suppress(zlib.error):
            start = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(start, START_BYTES)
    encoding = "utf-16" if start.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return start.decode(encoding, errors="replace")
