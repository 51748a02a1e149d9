"""The decisions file: JSON Lines, with the text that a reviewer settled on for each of some segments."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import msgspec

from sysselect.dataset import MAX_CHARACTERS
from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile
from sysselect.formats.text import BLOCK_BYTES

_FORM = 'a decision is one JSON object on a line, such as {"line": 1, "source": "Save", "text": "Speichern"}'


class Decision(msgspec.Struct, frozen=True):
    """What a reviewer decided for one segment. `source`, `id` and `was` show which text it was made for."""

    line: Annotated[int, msgspec.Meta(ge=1)]
    """The number of the segment, from 1."""
    text: Annotated[str, msgspec.Meta(max_length=MAX_CHARACTERS)]
    """The translation that is to ship, with any inline markup."""
    source: str | None = None
    id: str | int | None = None
    was: str | None = None
    """The choice that the reviewer was shown."""
    system: str | None = None
    """The system whose candidate was picked or confirmed."""
    language: str | None = None
    """The tag of the target language."""
    replaces: tuple[str, ...] | None = None
    """The texts of earlier decisions for the segment, which an output may hold as signed off."""

    @property
    def superseded(self) -> tuple[str, ...]:
        """The texts that the reviewer has seen, and that this decision may therefore take the place of."""
        earlier = self.replaces or ()
        return earlier if self.was is None else (self.was, *earlier)


@dataclass(frozen=True)
class Decisions:
    """The decisions of one file."""

    file: InputFile
    by_line: Mapping[int, Sequence[tuple[int, Decision]]]
    """Each segment's decisions, with their own lines in the file. Where there are several, they have one text."""


def read_decisions(file: InputFile) -> Decisions:
    """Read a decisions file, and refuse one that is malformed or gives a segment two texts."""
    # Data frames and spreadsheets write the line 7 as 7.0 or "7".
    decode = msgspec.json.Decoder(Decision, strict=False).decode
    by_line: dict[int, list[tuple[int, Decision]]] = {}
    for number, line in enumerate(_text_of(file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            decision = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise file.error(number, f"{error}; {_FORM}") from error
        same_segment = by_line.setdefault(decision.line, [])
        same_segment.append((number, decision))
        first_number, first = same_segment[0]
        if first.text != decision.text:
            cause = f"line {first_number} decides on another text for segment {decision.line}; delete one of the two"
            raise file.error(number, cause)
    if not by_line:
        raise InputError(f"{file} has no decisions")
    return Decisions(file, by_line)


def _text_of(file: InputFile) -> str:
    """Decode the file as JSON prescribes. The report saves UTF-8, whatever `--encoding` the engines' files have."""
    content = b"".join(file.blocks(BLOCK_BYTES))
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise file.error(
            content.count(b"\n", 0, error.start) + 1, "this is not UTF-8; save the file as UTF-8"
        ) from error
