"""From the command line's files to a Dataset."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from pathlib import Path

from sysselect.dataset import MAX_CANDIDATES, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import parse_languages, primary_language
from sysselect.formats.files import STANDARD_STREAM, UNSUPPORTED, Format, InputFile, extension, format_of, is_descriptor
from sysselect.formats.names import SystemPath, name_systems
from sysselect.formats.nbest import looks_like_nbest, read_nbest
from sysselect.formats.scores import with_scores
from sysselect.formats.side_by_side import Column, blocks_of_lines, side_by_side
from sysselect.formats.sidetables import read_segment_scores
from sysselect.formats.text import lines_of


@dataclass(frozen=True)
class InputPaths:
    """The input options that the commands share. A path of `-` is standard input."""

    systems: Sequence[str | SystemPath]
    """A string is PATH or NAME=PATH."""
    source: str | None = None
    references: Sequence[str] = ()
    documents: str | None = None
    language: str | None = None
    """`en-de`, or `de` for the target alone."""
    encoding: str = "utf-8"
    candidates: int | None = None
    """How many lines of the one system file belong to each segment."""
    scores: Mapping[str, str] = field(default_factory=dict)
    """A table of line, system and score for each outside feature."""
    other_files: Sequence[str] = ()
    """Files with another role, such as the glossary or the judgements, which a glob must not make systems."""
    protect: bool = True
    """Whether signed-off texts are their segment's only candidates. To measure the engines, turn it off."""


@dataclass(frozen=True)
class _TextFiles:
    """The files that have a line for each segment."""

    systems: Mapping[str, InputFile]
    source: InputFile | None
    references: Sequence[InputFile]
    documents: InputFile | None


class _Opener:
    """Opens each file once, however often and under whatever spelling it is given."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.files: dict[str, InputFile] = {}

    def __call__(self, path: str) -> InputFile:
        key = path if is_descriptor(path) else os.path.normpath(Path(path).absolute())
        if key not in self.files:
            self.files[key] = InputFile(path, self.encoding)
        return self.files[key]

    def text(self, path: str, option: str) -> InputFile:
        if format_of(path) is Format.XLIFF and option == "-r":
            raise InputError(
                f"-r takes plain text; to get it from XLIFF, run: sysselect combine {path} -o reference.txt"
            )
        if format_of(path) in (Format.WMT_XML, Format.XLIFF, Format.JSON_LINES):
            raise InputError(
                f"{option} takes a line for each segment, and {path} is {format_of(path).value}; "
                "give it among the systems, which brings in its sources, references and documents"
            )
        return self(path)


def open_dataset(inputs: InputPaths, known_systems: Sequence[str] = ()) -> Dataset:
    """Open the files, whose systems take the names in `known_systems` where they match.

    Faults that only reading can show, such as unequal lengths, are raised as the segments are iterated.
    """
    if not inputs.systems:
        raise InputError("name at least one system's file")
    source_language, target_language = parse_languages(inputs.language)
    opener = _Opener(inputs.encoding)
    arguments = [SystemPath.parse(each) if isinstance(each, str) else each for each in inputs.systems]
    systems = list(dict.fromkeys(SystemPath(opener(each.path).name, each.name) for each in arguments))
    formats = {each: _recognise(opener(each.path), inputs.candidates) for each in systems}
    plain = [each for each in systems if formats[each] is Format.TEXT and inputs.candidates is None]
    others = {each: formats[each] for each in systems if each not in plain}

    base = (
        _read(others, opener, inputs.candidates, known_systems, primary_language(source_language)) if others else None
    )
    names = name_systems(plain, known_systems)
    files = _TextFiles(
        {name: opener(each.path) for name, each in zip(names, plain, strict=True)},
        None if inputs.source is None else opener.text(inputs.source, "-s"),
        [opener.text(path, "-r") for path in inputs.references],
        None if inputs.documents is None else opener.text(inputs.documents, "-d"),
    )
    dataset = _join(base, ", ".join(str(opener(each.path)) for each in others), files)
    for feature, path in inputs.scores.items():
        dataset = with_scores(dataset, feature, read_segment_scores(path, inputs.encoding), path)
    paths = [*(file.name for file in opener.files.values()), *inputs.scores.values()]
    return replace(
        dataset,
        source_language=source_language or dataset.source_language,
        target_language=target_language or dataset.target_language,
        paths=tuple(Path(path) for path in paths if path != STANDARD_STREAM),
    )


def _recognise(file: InputFile, candidates: int | None) -> Format:
    if extension(file.name) in UNSUPPORTED:
        raise InputError(f"{file} is in a format that is not read; export it as XLIFF, CSV or plain text")
    named = format_of(file.name)
    return Format.NBEST if named is Format.TEXT and candidates is None and looks_like_nbest(file) else named


def _read(
    formats: Mapping[SystemPath, Format],
    opener: _Opener,
    candidates: int | None,
    known: Sequence[str],
    source_language: str | None,
) -> Dataset:
    """Read the files that are not one system's plain text."""
    systems = list(formats)
    files = [opener(each.path) for each in systems]
    kind, first = formats[systems[0]], files[0]
    if candidates is not None:
        if len(files) > 1 or kind is not Format.TEXT:
            raise InputError("-n takes one plain text file that holds all the candidates")
        if not 1 <= candidates <= MAX_CANDIDATES:
            raise InputError(f"-n must be between 1 and the limit of {MAX_CANDIDATES:,} candidates")
        return Dataset(lambda: blocks_of_lines(first, candidates))
    for each in systems[1:]:
        if formats[each] is not kind or kind not in (Format.WMT_XML, Format.XLIFF):
            raise InputError(
                f"{first} is {kind.value}, which cannot be read together with {each.path} "
                f"({formats[each].value}); put all the systems in one file, or each in a plain text file"
            )
    if kind is Format.XLIFF:
        from sysselect.formats.xliff import read_xliff

        return read_xliff(dict(zip(name_systems(systems, known), files, strict=True)))
    if kind is Format.WMT_XML:
        from sysselect.formats.wmt import read_wmt

        return read_wmt([(each.name, file) for each, file in zip(systems, files, strict=True)], known)
    if systems[0].name:
        raise InputError(f"{first} is {kind.value}, not one system, so it cannot be named {systems[0].name}")
    if kind is Format.JSON_LINES:
        from sysselect.formats.jsonlines import read_json_lines

        return read_json_lines(first, known)
    if kind is Format.TABLE:
        from sysselect.formats.systems_table import read_systems_table

        return read_systems_table(first, known, source_language)
    return read_nbest(first)


def _join(base: Dataset | None, label: str, files: _TextFiles) -> Dataset:
    """Add the text files to the base, if any. -s, -r and -d take the place of what the base has."""
    names = tuple(sorted(files.systems))
    systems = tuple(sorted([*names, *(base.systems if base else ())]))
    if len(systems) > MAX_CANDIDATES:
        raise InputError(f"{len(systems):,} systems are over the limit of {MAX_CANDIDATES:,} candidates")
    if base and names and not base.systems and not base.template:
        raise InputError(f"the candidates in {label} have no systems, so other systems cannot join them")
    if base and base.template and not systems:
        raise InputError(f"{label} holds no system's translations")
    if base and (both := set(names) & set(base.systems)):
        raise InputError(f"{label} already has the system {min(both)}; name the other with NAME=PATH")
    roles = [*(files.systems[name] for name in names), *files.references, files.source, files.documents]
    distinct = list(dict.fromkeys(file for file in roles if file))
    if base and not distinct:
        return base
    # Each row gets a None at its end, which an absent role picks.
    by_role = itemgetter(*(distinct.index(file) if file else -1 for file in roles))
    count = len(names)

    def segments() -> Iterator[Segment]:
        columns = [Column(str(file), lines_of(file)) for file in distinct]
        if base:
            columns.append(Column(label, base.segments(), "segments"))
        for row in side_by_side(columns):
            lines = by_role((*row, None))
            document = lines[-1] and lines[-1].strip().rpartition("\t")[2].strip()
            segment = Segment(lines[:count], names, lines[-2], lines[count:-2], document)
            yield _overlay(row[-1], segment) if base else segment

    return replace(base, segments=segments, systems=systems) if base else Dataset(segments, systems)


def _overlay(base: Segment, lines: Segment) -> Segment:
    texts, systems = base.texts, base.systems
    if lines.systems:
        pairs = zip([*(systems or ()), *lines.systems], [*texts, *lines.texts], strict=True)
        systems, texts = zip(*sorted(pairs), strict=True)
    return Segment(
        texts,
        systems,
        base.source if lines.source is None else lines.source,
        lines.references or base.references,
        base.document if lines.document is None else lines.document,
        base.id,
        base.scores,
    )
