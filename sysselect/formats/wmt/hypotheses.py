"""Submissions to WMT25 and WMT26: a file for each system, matched by `doc_id`. Each paragraph is a segment."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import BinaryIO

import msgspec

from sysselect.dataset import MAX_CHARACTERS, Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.declared_languages import common_source_language, one_target_language
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.files import InputFile
from sysselect.formats.names import OUTPUT_SYSTEM, SystemPath, name_systems, some_of
from sysselect.formats.registry import ReadRequest
from sysselect.formats.text import too_long
from sysselect.formats.wmt.documents import Documents, Pair, TaskDocument, in_one_pair, read_submission, read_task
from sysselect.formats.wmt.paragraphs import Paragraphs, align
from sysselect.progress import log


class _Metadata(msgspec.Struct, omit_defaults=True):
    system: str
    engines: list[str | None]
    doubts: list[str] = []


class _Line(msgspec.Struct, omit_defaults=True, kw_only=True):
    doc_id: str | int
    dataset_id: str | None = None
    tgt_lang: str | None = None
    hypothesis: str
    metadata: _Metadata


@dataclass(frozen=True)
class SubmissionTemplate:
    """What a submission repeats of each document, by the document's id."""

    lines: Mapping[str, TaskDocument]
    """The task's line or, without it, a system's."""
    gaps: Mapping[str, Sequence[str]]
    """The white space between its paragraphs."""

    def plain(self, segment: Segment, text: str) -> str:
        """Give the text as it is, since any markup is part of it."""
        return text

    def write(self, file: BinaryIO, choices: Iterable[Choice]) -> None:
        """Write a line for each document, with its chosen paragraphs put together."""
        encode = msgspec.json.Encoder().encode
        for key, group in groupby(choices, key=lambda choice: (choice.segment.id or "").rpartition("_#_")[0]):
            chosen = list(group)
            texts = [choice.text for choice in chosen]
            doubts = [f"Paragraph {at}: {doubt}" for at, choice in enumerate(chosen, 1) for doubt in choice.doubts]
            line = _Line(
                doc_id=self.lines[key].doc_id,
                dataset_id=self.lines[key].dataset_id,
                tgt_lang=self.lines[key].tgt_lang,
                hypothesis="".join(text + gap for text, gap in zip_longest(texts, self.gaps[key], fillvalue="")),
                metadata=_Metadata(OUTPUT_SYSTEM, [choice.system for choice in chosen], doubts),
            )
            file.write(encode(line) + b"\n")


def read_submissions(request: ReadRequest) -> Dataset:
    """Read the documents of one language pair. A document that a system lacks is a blank candidate."""
    names = name_systems([SystemPath(file.name, name or None) for name, file in request.files], request.known_systems)
    files = {name: file for name, (_, file) in zip(names, request.files, strict=True)}
    submissions = {name: read_submission(files[name]) for name in sorted(files)}
    lines, pairs = _documents(submissions, files, request)
    for name in [name for name, documents in submissions.items() if lines.keys().isdisjoint(documents)]:
        log.warning(f"{files[name]} has no document in this language pair, so it is left out")
        del submissions[name]
    _check_overlap(submissions, files)
    systems = tuple(submissions)

    segments: list[Segment] = []
    gaps = {}
    left_out: Counter[str] = Counter()
    for key, line in lines.items():
        given = {name: documents[key].hypothesis for name, documents in submissions.items() if key in documents}
        texts = {name: text for name, text in given.items() if text and text.strip()}
        source = line.source if request.source else None
        if texts and source is not None and not source.strip():
            raise InputError(f"document {key} is blank in {request.source}; fill in its source, or leave out -s")
        alignment = _alignment(texts, source, line.references, request.protect)
        left_out.update(texts.keys() - alignment.systems.keys())
        present = tuple(name for name in systems if name in alignment.systems or name not in texts)
        segments += _segments(key, alignment, present, line.references)
        gaps[key] = alignment.frame.gaps
    if left_out:
        counts = some_of([f"{name} from {count:,}" for name, count in sorted(left_out.items())])
        log.info(f"Of {len(lines):,} documents, a system is left out of those where it does not line up: {counts}.")
    source_language = common_source_language(pair.source for pair in pairs)
    target_language = one_target_language((pair.target, "the submissions") for pair in pairs)
    template = SubmissionTemplate(lines, gaps)
    return Dataset(segments.__iter__, systems, source_language, target_language, template=template)


def _documents(
    submissions: Mapping[str, Documents], files: Mapping[str, InputFile], request: ReadRequest
) -> tuple[Documents, list[Pair]]:
    """Give the documents to translate and their languages, in the order of the task's file or else the fullest."""
    fullest_first = sorted(submissions.values(), key=len, reverse=True)
    submitted = dict.fromkeys(key for documents in fullest_first for key in documents)
    task = read_task(request.source, submitted) if request.source else {}
    lines = {key: [each[key] for each in (task, *fullest_first) if key in each] for key in (*task, *submitted)}
    pairs = {key: Pair.of(each) for key, each in lines.items()}
    wanted = Pair(request.source_language, request.target_language)
    kept = in_one_pair({key: pair for key, pair in pairs.items() if key in submitted}, wanted)
    kept_pairs = {pairs[key] for key in kept}
    for name, documents in submissions.items():
        if task and (unknown := [key for key in kept if key in documents and key not in task]):
            raise InputError(f"{files[name]} has the document {unknown[0]}, which {request.source} lacks")
    if missing := [key for key in task if key not in submitted and pairs[key] in kept_pairs]:
        log.warning(f"no system has {len(missing):,} of this pair's documents, such as {missing[0]}; they are left out")
    if len(kept) < len(submitted):
        log.info(f"{len(submitted) - len(kept):,} documents are not in {wanted}, and are left out.")
    return {key: lines[key][0] for key in kept}, sorted(kept_pairs, key=str)


def _check_overlap(submissions: Mapping[str, Documents], files: Mapping[str, InputFile]) -> None:
    fullest = max(submissions, key=lambda name: len(submissions[name]))
    for name, documents in submissions.items():
        others = (each for other, each in submissions.items() if other != name)
        if name != fullest and all(documents.keys().isdisjoint(each) for each in others):
            raise InputError(f"{files[name]} and {files[fullest]} have no doc_id in common")


def _alignment(texts: Mapping[str, str], source: str | None, references: Sequence[str], ships: bool) -> Paragraphs:
    """Align a document. Unless the choices ship, the systems are being measured, so no text may be left out."""
    alignment = align(texts, source)
    if TEAM in texts and TEAM not in alignment.systems:
        # A person may well join or split paragraphs.
        return Paragraphs.whole(texts, source)
    is_complete = len(alignment.systems) == len(texts) and len(alignment.references(references)) == len(references)
    return alignment if ships or is_complete else Paragraphs.whole(texts, source)


def _segments(key: str, alignment: Paragraphs, systems: Sequence[str], references: Sequence[str]) -> Iterator[Segment]:
    cuts = [alignment.systems.get(name) for name in systems]
    human = alignment.references(references)
    for at in range(len(alignment.frame.paragraphs)):
        texts = [cut.paragraphs[at] if cut else "" for cut in cuts]
        source = alignment.source.paragraphs[at] if alignment.source else None
        if max(map(len, [*texts, source or ""])) > MAX_CHARACTERS:
            raise InputError(f"document {key}, paragraph {at + 1}: {too_long()}")
        yield Segment(texts, systems, source, tuple(cut.paragraphs[at] for cut in human), key, f"{key}_#_{at}")
