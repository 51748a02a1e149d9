"""What the catalog formats have in common: entries by key, and what becomes of each in the output."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from sysselect.dataset import MAX_CHARACTERS
from sysselect.formats.files import InputFile
from sysselect.formats.text import too_long

Key = tuple[str, ...]
"""What an entry is matched by, such as a context and a message, or the path to a nested value."""

ONLY = ""
"""The name of the one form of a plain entry."""


class Shape(Enum):
    """How the forms of an entry belong together. The values are what messages call them."""

    PLAIN = "a single text"
    PLURAL = "a plural"
    ORDINAL = "an ordinal"
    PARTS = "a text with attributes"
    """Its parts refer to each other, as a label and its access key do, so they come from one engine."""
    LIST = "a list"
    """Its items are chosen one by one, but are matched by their places alone."""

    @property
    def counts(self) -> bool:
        """Whether a number decides which of the forms is shown."""
        return self in (Shape.PLURAL, Shape.ORDINAL)


class Status(Enum):
    """How far an entry has come, in a format that tells."""

    USUAL = auto()
    UNFINISHED = auto()
    """It waits for a review."""
    GUESSED = auto()
    """It is unfinished, and a tool took it over from a similar entry."""
    APPROVED = auto()
    """We asked for a review, and a person has since marked it as finished."""


@dataclass(slots=True)
class Entry:
    """What one file has under one key."""

    key: Key
    name: str
    """What messages and tables call it."""
    line: int
    forms: dict[str, str]
    """Its texts without the format's escapes, by the name of the plural form, attribute or item."""
    shape: Shape = Shape.PLAIN
    translatable: bool = True
    lead: str = ""
    """The comments and spacing above it as the file has them, without our own marks."""
    body: str = ""
    """The entry as the file has it, which is copied wherever its texts ship unchanged."""
    sources: dict[str, str] = field(default_factory=dict)
    """The source's forms, in a format that has them."""
    status: Status = Status.USUAL
    notes: Sequence[str] = ()
    """The reasons for a review that an earlier run left."""
    remarks: Sequence[str] = ()
    """The lines of its lead that a translator wrote, in a format that tells those from a developer's."""
    is_locked: bool = False
    """Whether the file says that it is a text which must stay as the source has it."""
    detail: Any = None
    """What else the format's writer needs."""

    @property
    def is_blank(self) -> bool:
        """Whether none of its forms has any text."""
        return not any(map(str.strip, self.forms.values()))

    @property
    def is_unfinished(self) -> bool:
        """Whether the file marks it as not ready to ship."""
        return self.status in (Status.UNFINISHED, Status.GUESSED)


@dataclass
class Catalog:
    """One file's entries, in its order, and what stands around them."""

    file: InputFile
    entries: dict[Key, Entry]
    head: str = ""
    tail: str = ""
    language: str | None = None
    """The tag that the file declares for its texts, as it is written."""
    source_language: str | None = None
    comments: Sequence[str] = ()
    """The lines of comment that a person may have written."""
    numbers: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Some of the numbers that take each plural form, where the file has a rule of its own in place of CLDR's."""
    encoding: str = "utf-8"
    newline: str = "\n"
    stamp: str | None = None
    """The stamp that we left in it, if it is our output or was made from one."""
    is_as_written: bool = False
    """Whether that stamp shows it to be unchanged."""
    is_teams: bool = False
    """Whether the user gave it as the team's own file."""
    detail: Any = None
    """What else the format's writer needs."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What the output is to have under one key."""

    place: Entry
    """The version whose comments are kept."""
    model: Entry
    """The version whose texts were chosen, or else one that has the right forms."""
    texts: Mapping[str, str]
    """The text of each form. There are none if the entry stays untranslated."""
    notes: Sequence[str] = ()
    """The reasons why a person should look at it."""
    unfinished: bool = False
    others: Sequence[Entry] = ()
    """Every engine's version of the entry."""
    original: Entry | None = None
    """The version in the file of the source language."""
    is_untouched: bool = False
    """Whether it was not for translating."""
    is_reviewed: bool = False
    """Whether a reviewer decided on it."""
    commented: Entry | None = None
    """The version whose comment stands above the text, if the place's comment may be about another text."""

    @property
    def is_verbatim(self) -> bool:
        """Whether the model can be copied as it is."""
        return self.texts == self.model.forms


def by_key(file: InputFile, entries: Iterable[Entry]) -> dict[Key, Entry]:
    """Index the `entries` of a `file`. A key that comes twice, and a text that cannot be compared, are refused."""
    indexed: dict[Key, Entry] = {}
    for entry in entries:
        first = indexed.setdefault(entry.key, entry)
        if first is not entry:
            raise file.error(entry.line, f"{quoted(entry.name)} is on line {first.line} too; keep one of them")
        for text in (*entry.key, *entry.forms.values(), *entry.sources.values()):
            if len(text) > MAX_CHARACTERS:
                raise file.error(entry.line, too_long())
            if not _is_unicode(text):
                raise file.error(entry.line, "an escape stands for half a character (a lone surrogate)")
    return indexed


def quoted(name: str) -> str:
    """Give the start of an entry's name on one line, for a message."""
    return f"{name!r:.80}"


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
