"""Plain text, one segment to a line. Every line-based format reads its lines here."""

import codecs
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from sysselect.dataset import MAX_CHARACTERS, Choice, Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.patterns import lazy_pattern
from sysselect.formats.files import InputFile
from sysselect.formats.registry import Writer, readable_format_of

BLOCK_BYTES = 1 << 16
MAX_RECORD_CHARACTERS = 1 << 27
"""The longest line of a format that puts a whole segment, with all its candidates, on one."""

_LINE_BREAKS = lazy_pattern(r"[\r\n]+")


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """Give the lines of a text file, without their ends or a byte order mark.

    LF and CRLF end a line. A CR alone does so only in a file that has no LF.
    """
    file = InputFile(path, encoding)
    readable_format_of(file)
    return lines_of(file)


def lines_of(file: InputFile, limit: int = MAX_CHARACTERS) -> Iterator[str]:
    """Read lines as `read_lines` does, refusing a line of more than `limit` characters."""
    return chain.from_iterable(_line_batches(file, limit))


def lines_writer(path: str, dataset: Dataset) -> Writer:
    """Give the writer of a line for each choice."""

    def write(file: BinaryIO, choices: Iterable[Choice]) -> None:
        file.writelines(f"{one_line(dataset.without_markup(choice).text)}\n".encode() for choice in choices)

    return write


def one_line(text: str) -> str:
    """Give the text with a space for each run of line breaks inside it. A CR alone is not a break."""
    return _LINE_BREAKS.sub(" ", text.strip("\r\n")) if "\n" in text else text


def too_long(limit: int = MAX_CHARACTERS) -> str:
    """Give the cause for refusing a text over the limit."""
    return f"the text is over the limit of {limit:,} characters"


def _line_batches(file: InputFile, limit: int) -> Iterator[list[str]]:
    """Give the lines a block at a time, so that no Python code runs for each line."""
    count = 0
    rest = ""
    for text in _with_line_feeds(file):
        text = rest + text
        *lines, rest = text.split("\n")
        if "\r" in text:
            lines = [line.rstrip("\r") for line in lines]
        if len(text) > limit:
            for number, line in enumerate([*lines, rest.rstrip("\r")], count + 1):
                if len(line) > limit:
                    raise file.error(number, too_long(limit))
        count += len(lines)
        yield lines
    if not count and not rest:
        raise InputError(f"{file} is empty")
    if rest:
        yield [rest.rstrip("\r")]


def _with_line_feeds(file: InputFile) -> Iterator[str]:
    """Give the text a block at a time, with an LF for each CR if the file has no LF of its own."""
    has_line_feed = cache(lambda: any("\n" in text for text in _decoded(file)))
    for text in _decoded(file):
        ends_lines_with_cr = "\r" in text and "\n" not in text and not has_line_feed()
        yield text.replace("\r", "\n") if ends_lines_with_cr else text


def _decoded(file: InputFile) -> Iterator[str]:
    try:
        "".encode(file.encoding)  # Unlike the next line, this rejects codecs such as base64.
        decoder = codecs.getincrementaldecoder(file.encoding)()
    except LookupError as error:
        raise InputError(f"--encoding: {file.encoding!r} is not a known text encoding") from error
    line = 1
    for index, block in enumerate(chain(file.blocks(BLOCK_BYTES), [b""])):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(file.encoding, "replace").count("\n")
            raise _wrong_encoding(file, line) from error
        if index == 0:
            _refuse_garbling(file, block, text)
            text = text.removeprefix("\ufeff")
        line += text.count("\n")
        yield text


def _refuse_garbling(file: InputFile, block: bytes, text: str) -> None:
    """Refuse the two wrong encodings that decode without an error."""
    nuls = text.count("\0")
    end = "\n" if "\n" in text else "\r"
    breaks = text.count(end) if nuls > 1 else 0
    # UTF-16 has a NUL beside every line end, and in Latin script beside every letter.
    if (breaks and breaks in (text.count(f"{end}\0"), text.count(f"\0{end}"))) or nuls > 1 + len(text) // 3:
        raise _wrong_encoding(file, 1)
    if not codecs.lookup(file.encoding).name.startswith("utf") and not block.isascii():
        as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(block)
        if "\ufffd" not in as_utf8 and not as_utf8.isascii():
            raise InputError(
                f"{file} is UTF-8, which --encoding {file.encoding} would garble; save all the files in one encoding"
            )


def _wrong_encoding(file: InputFile, line: int) -> InputError:
    advice = "save it as UTF-8, or name the encoding of all the files with --encoding, such as cp1252 or utf-16"
    return file.error(line, f"this is not {file.encoding} text; {advice}")
