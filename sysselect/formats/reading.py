"""From the command line's files to a Dataset."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sysselect.dataset import MAX_CANDIDATES, Dataset
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import parse_languages
from sysselect.formats.declared_languages import agreed_source, agreed_target
from sysselect.formats.earlier_outputs import TEAM, as_team
from sysselect.formats.files import STANDARD_STREAM, InputFile, identity, is_descriptor
from sysselect.formats.lost_sources import refusing_lost_sources
from sysselect.formats.names import ENGINE_PREFIX, OUTPUT_SYSTEM, SystemPath, name_systems, some_of
from sysselect.formats.receipts import Receipt
from sysselect.formats.registry import (
    JSON_LINES,
    NBEST,
    NUMBERED_LINES,
    TABLE,
    TEXT,
    Format,
    Layout,
    ReadRequest,
    format_of,
    readable_format_of,
    system_format_of,
)
from sysselect.formats.second_rounds import keeping_team_texts, minding_earlier_outputs
from sysselect.formats.side_by_side import TextFiles, blocks_of_lines, join_text_files
from sysselect.formats.team_file import join_team_file
from sysselect.progress import log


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
    other_files: Sequence[str] = ()
    """Files with another role, such as a glossary, scores or judgements, which a glob must not make systems."""
    protect: bool = True
    """Whether signed-off texts are their segment's only candidates. To measure the engines, turn it off."""
    guards: bool = True
    """Whether the team's file is refused if it is out of step with the engines, or in another language."""


class _Opener:
    """Opens each file once, however often and under whatever spelling it is given."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.files: dict[str, InputFile] = {}

    def __call__(self, path: str) -> InputFile:
        key = path if is_descriptor(path) else os.path.realpath(Path(path).parent) + os.sep + Path(path).name
        if key not in self.files:
            self.files[key] = InputFile(path, self.encoding)
        return self.files[key]

    def text(self, path: str, option: str) -> InputFile:
        """Open the file of -s, -r or -d, which must have a line for each segment."""
        # WMT's lists of documents are tab-separated, and have no header.
        if option == "-d" and format_of(self(path)) in (TABLE, NUMBERED_LINES):
            return self(path)
        found = readable_format_of(self(path))
        if found is TEXT:
            return self(path)
        if found.layout is Layout.FILE_PER_SYSTEM and option == "-r":
            remedy = f"to get them, run: sysselect combine {path} -o reference.txt"
        else:
            remedy = "give it among the systems, which brings in its sources, references and documents"
        raise InputError(f"{option} takes plain text, a line for each segment, and {path} is {found.name}; {remedy}")


def open_dataset(inputs: InputPaths, known_systems: Sequence[str] = ()) -> Dataset:
    """Open the files, whose systems take the names in `known_systems` where they match.

    Faults that only reading can show, such as unequal lengths, are raised as the segments are iterated.
    """
    source_language, target_language = parse_languages(inputs.language)
    opener = _Opener(inputs.encoding)
    given = [SystemPath(opener(each.path).name, each.name and as_team(each.name)) for each in _system_paths(inputs)]
    systems = [replace(each, name=each.name and each.name.removeprefix(ENGINE_PREFIX)) for each in given]
    engines = {each.path for each in given if each not in systems}
    formats = {each: system_format_of(opener(each.path)) for each in systems}
    team = _team_apart(formats, opener, inputs)
    if team:
        del formats[team]
    plain = [each for each, found in formats.items() if found is TEXT and inputs.candidates is None]
    structured = {each: found for each, found in formats.items() if found is not TEXT or inputs.candidates is not None}

    source = None if inputs.source is None else opener(inputs.source)
    takes_source = any(found.takes_source for found in structured.values())
    keyed_source = source if source and takes_source and format_of(source) is not TEXT else None
    catalog = next((found for found in structured.values() if found.is_catalog), None)
    keyed_references = [file for file in map(opener, inputs.references) if catalog and format_of(file) is not TEXT]
    if catalog:
        _check_keyed_files(catalog, keyed_source, keyed_references, len(inputs.references))

    base = None
    base_name = some_of([str(opener(each.path)) for each in structured])
    request = ReadRequest(
        files=(),
        known_systems=known_systems,
        source_language=source_language,
        target_language=target_language,
        protect=inputs.protect,
        guards=inputs.guards,
        text_systems=[each.path for each in plain],
        engines=engines,
        source=keyed_source,
        references=keyed_references,
    )
    if inputs.candidates is not None:
        base = _read_blocks(structured, opener, inputs.candidates)
    elif structured:
        base = _read_structured(structured, opener, request)
    text_files = TextFiles(
        {name: opener(path) for name, path in _paths_by_name(plain, known_systems).items()},
        None if inputs.source is None or keyed_source else opener.text(inputs.source, "-s"),
        [opener.text(path, "-r") for path in inputs.references if not keyed_references],
        None if inputs.documents is None else opener.text(inputs.documents, "-d"),
    )
    dataset = refusing_lost_sources(join_text_files(base, base_name, text_files))
    paths = [*(file.name for file in opener.files.values()), *inputs.other_files]
    dataset = replace(dataset, paths=tuple(Path(path) for path in paths if path != STANDARD_STREAM))
    if team:
        dataset = join_team_file(dataset, base_name, opener(team.path), request)
    if inputs.protect and len(dataset.systems) > 1:
        paths_by_name = _paths_by_name(plain, known_systems) | _own_files(base, structured, known_systems)
        if not team and base and TEAM in base.systems and not any(each.matches_by_key for each in structured.values()):
            # The team's texts may be one column of a table.
            paths_by_name.setdefault(TEAM, base_name)
        undeclared = {name: path for name, path in paths_by_name.items() if path not in engines}
        keyed = {each.path for each, found in structured.items() if found.matches_by_key}
        if TEAM in undeclared and undeclared[TEAM] not in keyed:
            dataset = keeping_team_texts(dataset, undeclared[TEAM], request)
        dataset = minding_earlier_outputs(dataset, undeclared, keyed)
    return replace(
        dataset,
        source_language=agreed_source(source_language, dataset.source_language, base_name),
        target_language=agreed_target(target_language, dataset.target_language, base_name),
    )


def _system_paths(inputs: InputPaths) -> list[SystemPath]:
    """Give the systems' files without those that have another role, unless the user named them with NAME=PATH."""
    if not inputs.systems:
        raise InputError("name at least one system's file")
    paths_by_role = {
        "the source": [inputs.source],
        "a reference": inputs.references,
        "the list of documents": [inputs.documents],
        "given to another option": inputs.other_files,
    }
    roles = {identity(path): role for role, paths in paths_by_role.items() for path in paths if path}
    roles.pop(None, None)
    systems = []
    messages = []
    for argument in inputs.systems:
        system = SystemPath.parse(argument) if isinstance(argument, str) else argument
        role = None if system.name else roles.get(identity(system.path))
        if role:
            messages.append(f"{system.path} is {role}, so it is not a system; to make it one, write NAME={system.path}")
        else:
            systems.append(system)
    if not systems:
        raise InputError(f"no system is left: {messages[0]}")
    for message in messages:
        log.warning(message)
    return systems


def _team_apart(formats: Mapping[SystemPath, Format], opener: _Opener, inputs: InputPaths) -> SystemPath | None:
    """Give the team's file if it cannot be read as one more of the systems, whose files have these `formats`."""
    team = next((each for each in formats if each.name == TEAM), None)
    if team is None or not inputs.protect or formats[team].matches_by_key or formats[team] is NBEST:
        return None
    found = formats[team]
    others = [its_format for each, its_format in formats.items() if each != team]
    if any(inputs.candidates is not None or each is NBEST or each.matches_by_key for each in others):
        return team
    if found is TEXT or all(each is TEXT for each in others):
        return None
    if found is JSON_LINES:
        from sysselect.formats.jsonlines import names_its_systems

        if names_its_systems(opener(team.path)):
            return team
    return team if found.layout is Layout.ONE_FILE or found not in others else None


def _paths_by_name(systems: Sequence[SystemPath], known_systems: Sequence[str]) -> dict[str, str]:
    return {name: each.path for name, each in zip(name_systems(systems, known_systems), systems, strict=True)}


def _own_files(base: Dataset | None, formats: Mapping[SystemPath, Format], known: Sequence[str]) -> dict[str, str]:
    """Give the paths of those systems of the `base` that have a file to themselves, by their names."""
    if base is None or not base.systems:
        return {}
    first, found = next(iter(formats.items()))
    if len(formats) == len(base.systems) == 1:
        return {base.systems[0]: first.path}
    if found.layout is Layout.ONE_FILE or (found.layout is Layout.MERGED_FILES and len(formats) == 1):
        return {}
    paths = _paths_by_name(list(formats), known)
    if OUTPUT_SYSTEM in base.systems and OUTPUT_SYSTEM not in paths:
        # In WMT's XML a file names its system itself.
        for each in formats:
            if Receipt.of(each.path):
                paths[OUTPUT_SYSTEM] = each.path
    return paths


def _check_keyed_files(catalog: Format, source: InputFile | None, references: Sequence[InputFile], given: int) -> None:
    """Refuse a `source` or `references` that cannot be matched by key with catalogs. So many references are `given`."""
    for file in filter(None, [source, *references]):
        if (found := format_of(file)) is not catalog:
            raise InputError(f"{file} is {found.name}, and -s and -r need the systems' own format, {catalog.name}")
    if 0 < len(references) < given:
        raise InputError(f"give all the references as {catalog.name}, or all as plain text")


def _read_blocks(formats: Mapping[SystemPath, Format], opener: _Opener, size: int) -> Dataset:
    """Read the one file of `-n`."""
    (system, found), *others = formats.items()
    if others or found is not TEXT:
        hint = "; an n-best list needs no -n" if found is NBEST else ""
        raise InputError(f"-n takes one plain text file that holds all the candidates{hint}")
    if not 1 <= size <= MAX_CANDIDATES:
        raise InputError(f"-n must be between 1 and the limit of {MAX_CANDIDATES:,} candidates")
    return Dataset(lambda: blocks_of_lines(opener(system.path), size))


def _read_structured(formats: Mapping[SystemPath, Format], opener: _Opener, request: ReadRequest) -> Dataset:
    """Read the files that are not plain text, which must be of one format."""
    (first, found), *others = formats.items()
    for other, its_format in others:
        if its_format is not found or found.layout is Layout.ONE_FILE:
            raise InputError(
                f"{first.path} is {found.name}, which cannot be read together with {other.path} "
                f"({its_format.name}); put all the systems in one file, or each in a plain text file. "
                f"Give an output that a person has edited as {TEAM}=PATH"
            )
    if found is NBEST and first.name:
        raise InputError(f"{first.path} is {found.name}, not one system, so it cannot be named {first.name}")
    if found.layout is Layout.FILE_PER_SYSTEM:
        names = name_systems(list(formats), request.known_systems)
    else:
        names = [each.name or "" for each in formats]
    files = [(name, opener(each.path)) for name, each in zip(names, formats, strict=True)]
    return found.read(replace(request, files=files))
