"""JSON Lines as in WMT25's evaluation data: `doc_id`, `src_text`, and `tgt_text` by system."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import msgspec

from sysselect.dataset import MAX_CHARACTERS, Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.columns.names import references_in
from sysselect.formats.declared_languages import common_source_language, one_target_language
from sysselect.formats.earlier_outputs import TEAM, as_team_row, standing
from sysselect.formats.files import InputFile
from sysselect.formats.names import OUTPUT_SYSTEM, is_reference, respell
from sysselect.formats.registry import ReadRequest, Writer
from sysselect.formats.text import MAX_RECORD_CHARACTERS, lines_of, too_long
from sysselect.formats.wmt.documents import languages_in_id
from sysselect.formats.wmt.hypotheses import SubmissionTemplate, read_submissions

# An id such as en-de_DE_#_news_#_name_#_3 holds the languages, the document and the paragraph's number.
_PARAGRAPH_ID = re.compile(r"((?:[^#]+_#_){2}.+)_#_\d+")
_DOCUMENT_KEY = re.compile(r'"(?:hypothesis|source_doc|src_text)"\s*:')


class _Record(msgspec.Struct, omit_defaults=True, kw_only=True):
    doc_id: str | int | None = None
    src_lang: str | None = None
    tgt_lang: str | None = None
    src_text: str | None = None
    tgt_text: dict[str, str | None]


class _InputRecord(_Record, kw_only=True):
    system: object = None
    doubts: object = None


class _ChoiceRecord(_Record, kw_only=True):
    system: str | None
    doubts: list[str] = []


def read_json_lines(request: ReadRequest) -> Dataset:
    """Read submissions to WMT, or one file of several systems.

    In that, a system or a reference that a line lacks, or gives as null, is absent from that segment.
    """
    files = [file for _, file in request.files]
    of_systems = list(filter(names_its_systems, files))
    if not of_systems and any(_DOCUMENT_KEY.search(_first_line(file)) for file in files):
        return read_submissions(request)
    file = next(iter(of_systems), request.file)
    _refuse_company(file, request)
    keys: set[str] = set()
    source_tags = set()
    first_line_by_target_tag: dict[str | None, int] = {}
    for number, record in _records(file):
        keys.update(record.tgt_text)
        source_tag, target_tag = _language_tags(record)
        source_tags.add(source_tag)
        first_line_by_target_tag.setdefault(target_tag, number)
    target_language = one_target_language((tag, f"{file}, line {at}") for tag, at in first_line_by_target_tag.items())
    try:
        references = references_in(sorted(filter(is_reference, keys)), request.target_language or target_language)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from error
    spelled = sorted(key for key in keys if not is_reference(key))
    if not spelled:
        raise InputError(f"{file} has no system in any line's tgt_text")
    key_of = dict(sorted(zip(respell(spelled, request.known_systems), spelled, strict=True)))
    is_ours = spelled == [OUTPUT_SYSTEM]
    if is_ours:
        key_of = {request.files[0][0] or OUTPUT_SYSTEM: OUTPUT_SYSTEM}
    else:
        request.refuse_name("JSON Lines")
    is_team = is_ours and request.protect and request.files[0][0] == TEAM
    is_contested = is_ours and request.protect and bool(request.text_systems)
    systems = tuple(key_of)

    def segments() -> Iterator[Segment]:
        for _, record in _records(file):
            texts = record.tgt_text
            present = {name: text for name, key in key_of.items() if (text := texts.get(key)) is not None}
            present = present or dict.fromkeys(systems, "")
            document = None if record.doc_id is None else str(record.doc_id)
            paragraph = _PARAGRAPH_ID.fullmatch(document or "")
            segment = Segment(
                tuple(present.values()),
                systems if len(present) == len(systems) else tuple(present),
                record.src_text,
                tuple(text for key in references if (text := texts.get(key)) and text.strip()),
                paragraph[1] if paragraph else document,
                document if paragraph else None,
            )
            if is_team:
                doubts = record.doubts if isinstance(record.doubts, list) else [record.doubts or ""]
                yield as_team_row(segment, " ".join(map(str, doubts)), str(record.system))
            else:
                yield standing(segment, bool(record.doubts)) if is_contested else segment

    languages = (common_source_language(source_tags), target_language)
    return Dataset(segments, systems, *languages, is_earlier_output=is_ours and request.protect and not is_team)


def lines_writer(path: str, dataset: Dataset) -> Writer:
    """Give the writer of lines that can be read back as one system, with the chosen engine under `system`.

    Submissions to WMT give a submission.
    """
    if isinstance(dataset.template, SubmissionTemplate):
        return dataset.template.write
    encode = msgspec.json.Encoder().encode

    def write(file: BinaryIO, choices: Iterable[Choice]) -> None:
        for choice in map(dataset.without_markup, choices):
            segment = choice.segment
            paragraph = _PARAGRAPH_ID.fullmatch(segment.id or "")
            record = _ChoiceRecord(
                doc_id=segment.id if paragraph and paragraph[1] == segment.document else segment.document,
                src_lang=dataset.source_language,
                tgt_lang=dataset.target_language,
                src_text=segment.source,
                tgt_text={OUTPUT_SYSTEM: choice.text},
                system=choice.system,
                doubts=list(choice.doubts),
            )
            file.write(encode(record) + b"\n")

    return write


def names_its_systems(file: InputFile) -> bool:
    """Tell a `file` that has its texts by system from a submission to WMT."""
    return '"tgt_text"' in _first_line(file)


def _first_line(file: InputFile) -> str:
    return next(filter(str.strip, lines_of(file, MAX_RECORD_CHARACTERS)), "")


def _refuse_company(file: InputFile, request: ReadRequest) -> None:
    """Refuse what goes only with a file for each system."""
    if others := [each for _, each in request.files if each is not file]:
        raise InputError(
            f"{file} is no submission with doc_id and hypothesis, so it cannot be read together with {others[0]}; "
            "put all the systems in one file, or each in a plain text file"
        )
    if request.source:
        raise InputError(f"with {file}, -s takes plain text, a line for each segment, and {request.source} is not")


def _records(file: InputFile) -> Iterator[tuple[int, _InputRecord]]:
    decode = msgspec.json.Decoder(_InputRecord).decode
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
        yield number, record


def _language_tags(record: _Record) -> tuple[str | None, str | None]:
    source, target = languages_in_id(str(record.doc_id))
    return record.src_lang or source, record.tgt_lang or target
