"""Catalogs are written by putting their entries' own text together, so that nothing changes that was not chosen."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sysselect.formats.catalogs.model import Catalog, Entry, Outcome, by_key
from sysselect.formats.files import InputFile, content_of

MARK = "sysselect:"
"""Starts each comment in which we ask for a review."""

NO_BREAK_SPACE = "\xa0"
STRAY_SPACE = "a no-break space (U+00A0) stands outside a text; write a plain space"

_SPACE = r"[^\S\n]"
_QUOTED_OR_COMMENT = re.compile(r'"(?>(?:[^"\\\n]++|\\.)*)"?|(?:#|//|/\*).*')

_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_UP_TO_LAST_BLANK_LINE = re.compile(r"(?s).*\n[ \t]*\n")


@dataclass(frozen=True)
class FileText:
    """A file's text with LF as its line end, and how the file had it."""

    file: InputFile
    text: str
    encoding: str
    newline: str

    @classmethod
    def of(cls, file: InputFile, encoding: str | None = None) -> "FileText":
        """Decode a `file` as its byte order mark says, or else in the `encoding` of its format or of the user."""
        content = content_of(file)
        if content.startswith(codecs.BOM_UTF8):
            encoding = "utf-8"
        encoding = _UTF16.get(content[:2]) or encoding or file.encoding
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
        except LookupError as error:
            raise file.error(1, f"{encoding!r} is not a known text encoding") from error
        except UnicodeError as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise _wrong_encoding(file, line, encoding) from error
        if "\0" in text[:2]:
            raise _wrong_encoding(file, 1, encoding)
        if not codecs.lookup(encoding).name.startswith("utf") and not content.isascii() and is_utf8(content):
            raise file.error(1, f"this is UTF-8, which reading it as {encoding} would garble; correct the encoding")
        newline = "\r\n" if "\r\n" in text else "\n"
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
        return cls(file, text.removesuffix("\n") + "\n", encoding, newline)

    def line_at(self, position: int) -> int:
        """Give the number of the line that has this `position` in the text."""
        return bisect_left(self._line_ends, position) + 1

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def matches(
        self, lead: re.Pattern[str], entry: re.Pattern[str], cause: str
    ) -> Iterator[tuple[int, str, re.Match[str]]]:
        """Give the line of each `entry`, the `lead` above it, and its match. Other text is refused with the `cause`."""
        position = 0
        while (above := lead.match(self.text, position)) and above.end() < len(self.text):
            line = self.line_at(above.end())
            match = entry.match(self.text, above.end())
            if not match:
                block = self.text[above.end() :].partition("\n\n")[0]
                is_stray = NO_BREAK_SPACE in _QUOTED_OR_COMMENT.sub("", block)
                raise self.file.error(line, f"in this entry or below it, {STRAY_SPACE}" if is_stray else cause)
            yield line, above[0], match
            position = match.end()

    def catalog(self, entries: Sequence[Entry], tail: str, comments: Iterable[str], head: str = "") -> Catalog:
        """Make a catalog of the `entries` between a `head` and a `tail`, which has these `comments` in all.

        What a blank line sets apart from the first entry, such as a licence, joins the head.
        """
        if entries and not head:
            head, entries[0].lead = split_lead(entries[0].lead)
        indexed = by_key(self.file, entries)
        written = [line for comment in comments if MARK not in comment for line in comment.splitlines()]
        return Catalog(self.file, indexed, head, tail, comments=written, encoding=self.encoding, newline=self.newline)


@dataclass(frozen=True)
class NoteStyle:
    """How a format writes a comment of one line."""

    opening: str
    closing: str = ""

    def take(self, lead: str) -> tuple[str, list[str]]:
        """Give the text above an entry without our marks, and the reasons in those."""
        if MARK not in lead:
            return lead, []
        mark = self.pattern(".*?")
        return re.sub(mark, "", lead), [" ".join(note.split()) for note in re.findall(mark, lead)]

    def pattern(self, note: str) -> str:
        """Give the pattern of our comment around that of a `note`, which is its first group, in any spacing.

        It takes in the whole line. A comment that has a closing may share its line with other comments and entries.
        """
        comment = rf"{re.escape(self.opening.strip())}{_SPACE}*+{MARK}{_SPACE}*+({note})"
        if not self.closing:
            return rf"(?m:^){_SPACE}*+{comment}\n"
        closing = re.escape(self.closing.strip())
        return rf"(?:(?m:^)|(?<={closing})){_SPACE}*+{comment}{closing}(?:{_SPACE}*+\n)?"

    def lines(self, notes: Iterable[str], indent: str = "") -> str:
        """Write a comment for each of the `notes`, after an `indent`. No note can end its comment early."""
        harmless = (re.sub(r"-(?=-)|\*(?=/)", r"\g<0> ", note) for note in notes)
        return "".join(f"{indent}{self.opening}{MARK} {note}{self.closing}\n" for note in harmless)

    def add(self, lead: str, notes: Sequence[str]) -> str:
        """Add the `notes` to the text above an entry."""
        if not notes:
            return lead
        above, line_end, last_line = lead.rpartition("\n")
        if last_line.strip():
            return f"{lead}\n{self.lines(notes)}"
        return above + line_end + self.lines(notes, last_line) + last_line


def is_utf8(content: bytes) -> bool:
    """Tell whether the bytes are valid UTF-8, which text in another encoding hardly ever is."""
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def split_lead(lead: str) -> tuple[str, str]:
    """Split the text above an entry after its last blank line. Only the second part is about the entry."""
    detached = _UP_TO_LAST_BLANK_LINE.match(lead)
    return (detached[0], lead[detached.end() :]) if detached else ("", lead)


def splice(base: Catalog, outcomes: Iterable[Outcome], style: NoteStyle | None, write: Callable[[Outcome], str]) -> str:
    """Put the `outcomes` between the head and the tail of the `base`, with their notes in any `style`.

    `write` gives the body of an entry. One that stays untranslated is left out, so that programs show the source.
    """
    pieces = [base.head]
    for outcome in outcomes:
        detached, attached = split_lead(outcome.place.lead)
        if outcome.commented:
            _, attached = split_lead(outcome.commented.lead)
        if base.entries.get(outcome.place.key) is not outcome.place:
            # The base has headings of its own.
            detached = "\n" if detached else ""
        pieces.append(detached)
        if outcome.texts or outcome.is_untouched:
            pieces += [style.add(attached, outcome.notes) if style else attached, write(outcome)]
    return "".join([*pieces, base.tail])


def encoded(text: str, base: Catalog, encoding: str = "utf-8", errors: str = "strict") -> bytes:
    """Give a `text` with the line ends of the `base`, in an `encoding` with a handler of `errors`."""
    return text.replace("\n", base.newline).encode(encoding, errors)


def _wrong_encoding(file: InputFile, line: int, encoding: str) -> Exception:
    return file.error(line, f"this is not {encoding} text; save it as UTF-8, or name its encoding with --encoding")
