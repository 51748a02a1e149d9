"""JSON Lines as in WMT25: `doc_id`, `src_text`, and `tgt_text` by system."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import msgspec

from sysselect.dataset import MAX_CHARACTERS, Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import standard_tag
from sysselect.formats.files import InputFile
from sysselect.formats.names import OUTPUT_SYSTEM, is_reference, respell
from sysselect.formats.text import MAX_RECORD_CHARACTERS, lines_of, too_long

# An id such as en-de_DE_#_news_#_name_#_3 holds the languages, the document and the paragraph's number.
_ID_LANGUAGES = re.compile(r"([a-z]{2,3})(?:_\w+)?-([a-z]{2,3})\w*_#_")
_PARAGRAPH_ID = re.compile(r"((?:[^#]+_#_){2}.+)_#_\d+")


class _Record(msgspec.Struct, omit_defaults=True, kw_only=True):
    doc_id: str | int | None = None
    src_lang: str | None = None
    tgt_lang: str | None = None
    src_text: str | None = None
    tgt_text: dict[str, str | None]


class _Output(_Record, kw_only=True):
    system: str | None


def read_json_lines(file: InputFile, known: Sequence[str]) -> Dataset:
    """A system that a line lacks, or gives as null, is absent from that segment; a reference is blank."""
    keys: set[str] = set()
    languages = set()
    for record in _records(file):
        keys.update(record.tgt_text)
        languages.add(_languages(record))
    references = sorted(filter(is_reference, keys))
    spelled = sorted(keys.difference(references))
    if not spelled:
        raise InputError(f"{file} has no system in any line's tgt_text")
    key_of = dict(sorted(zip(respell(spelled, known), spelled, strict=True)))
    systems = tuple(key_of)

    def segments() -> Iterator[Segment]:
        for record in _records(file):
            texts = record.tgt_text
            present = {name: text for name, key in key_of.items() if (text := texts.get(key)) is not None}
            present = present or dict.fromkeys(systems, "")
            document = None if record.doc_id is None else str(record.doc_id)
            paragraph = _PARAGRAPH_ID.fullmatch(document or "")
            yield Segment(
                tuple(present.values()),
                systems if len(present) == len(systems) else tuple(present),
                record.src_text,
                [texts.get(key) or "" for key in references],
                paragraph[1] if paragraph else document,
                document if paragraph else None,
            )

    return Dataset(segments, systems, *(languages.pop() if len(languages) == 1 else (None, None)))


def write_json_lines(file: BinaryIO, dataset: Dataset, choices: Iterable[Choice]) -> None:
    """Write lines that can be read back as one system, with the chosen engine under `system`."""
    encode = msgspec.json.Encoder().encode
    for choice in choices:
        segment = choice.segment
        paragraph = _PARAGRAPH_ID.fullmatch(segment.id or "")
        record = _Output(
            doc_id=segment.id if paragraph and paragraph[1] == segment.document else segment.document,
            src_lang=dataset.source_language,
            tgt_lang=dataset.target_language,
            src_text=segment.source,
            tgt_text={OUTPUT_SYSTEM: choice.text},
            system=choice.system,
        )
        file.write(encode(record) + b"\n")


def _records(file: InputFile) -> Iterator[_Record]:
    decode = msgspec.json.Decoder(_Record).decode
    first = None
    for number, line in enumerate(lines_of(file, MAX_RECORD_CHARACTERS), 1):
        if not line.strip():
            continue
        try:
            record = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            cause = f"{error}; each line is one JSON object whose tgt_text maps system names to text"
            raise file.error(number, cause) from error
        first = first or record
        for name in ("src_text", "doc_id"):
            if (getattr(record, name) is None) != (getattr(first, name) is None):
                raise file.error(number, f"{name} must be on every line or on none")
        texts = filter(None, [record.src_text, *record.tgt_text.values()])
        if len(line) > MAX_CHARACTERS and max(map(len, texts), default=0) > MAX_CHARACTERS:
            raise file.error(number, too_long())
        yield record


def _languages(record: _Record) -> tuple[str | None, str | None]:
    match = _ID_LANGUAGES.match(str(record.doc_id))
    source, target = match.groups() if match else (None, None)
    return standard_tag(record.src_lang) or source, standard_tag(record.tgt_lang) or target
