"""From choices to the format that the output's extension names."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sysselect.dataset import Choice, Dataset, Template
from sysselect.features.exceptions import InputError
from sysselect.formats.atomic import atomic_output, is_stream
from sysselect.formats.files import STANDARD_STREAM, Format, extension, format_of
from sysselect.formats.text import one_line

_UNSUPPORTED = (".xlsx", ".xls", ".ods", ".docx", ".tmx", ".zip")
"""Extensions under which plain text would be a broken file."""


def check_output(path: str | None, inputs: Iterable[Path], dataset: Dataset | None = None) -> None:
    """Refuse an output that cannot or must not be written.

    Give the dataset if the output is for `write_choices`; its format is then checked too.
    """
    if path is None or path == STANDARD_STREAM:
        return
    try:
        _check_place(path, [*inputs, *(dataset.paths if dataset else ())])
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    if dataset:
        _template(path, dataset)


def write_choices(path: str | None, dataset: Dataset, choices: Iterable[Choice]) -> None:
    """Write a choice for each segment, in their order, as UTF-8. None and `-` are standard output."""
    kind = format_of(path)
    template = _template(path, dataset)
    if dataset.template and template is not dataset.template:
        choices = _without_markup(dataset.template, choices)
    with atomic_output(path) as file:
        if template:
            template.write(file, choices)
        elif kind is Format.TABLE:
            from sysselect.formats.systems_table import write_choices_table

            write_choices_table(file, choices, "," if extension(path or "") == ".csv" else "\t")
        elif kind is Format.JSON_LINES:
            from sysselect.formats.jsonlines import write_json_lines

            write_json_lines(file, dataset, choices)
        else:
            file.writelines(f"{one_line(choice.text)}\n".encode() for choice in choices)


def _check_place(path: str, inputs: Iterable[Path]) -> None:
    if Path(path).is_dir() or path.endswith(("/", os.sep)):
        raise InputError(f"cannot write {path}: it is a folder; name a file")
    target = Path(path)
    if target.is_file():
        for each in inputs:
            if each.exists() and target.samefile(each):
                raise InputError(f"cannot write {path}: it is the input {each}; name another file")
    needed = [target] if target.exists() else []
    if not is_stream(path):
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {folder}")
        needed.append(folder)
    for place in needed:
        if not os.access(place, os.W_OK):
            raise InputError(f"cannot write {path}: {place} is read-only")


def _template(path: str | None, dataset: Dataset) -> Template | None:
    """The document that an XML output fills in. Refuses a format that this dataset cannot give."""
    kind = format_of(path)
    if kind is Format.NBEST or extension(path or "") in _UNSUPPORTED:
        raise InputError(f"cannot write {path}: choices go to .txt, .csv, .tsv, .jsonl, .xml or .xlf files")
    if kind is Format.XLIFF:
        from sysselect.formats.xliff import XliffTemplate

        if not isinstance(dataset.template, XliffTemplate):
            raise InputError(f"cannot write {path}: XLIFF output needs XLIFF input, whose targets it replaces")
        return dataset.template
    if kind is Format.WMT_XML:
        from sysselect.formats.wmt import submission_template

        return submission_template(dataset, str(path))
    return None


def _without_markup(template: Template, choices: Iterable[Choice]) -> Iterator[Choice]:
    for choice in choices:
        segment = choice.segment
        source = segment.source and template.plain(segment, segment.source)
        yield Choice(replace(segment, source=source), template.plain(segment, choice.text), choice.system)
