"""From choices to the format that the output's extension names."""

import io
import os
from collections.abc import Iterable
from pathlib import Path

from sysselect.dataset import Choice, Dataset
from sysselect.features.exceptions import InputError
from sysselect.formats.atomic import atomic_output, is_stream
from sysselect.formats.changed_words import refuse_losing_changes
from sysselect.formats.files import STANDARD_STREAM, has_content
from sysselect.formats.history import may_hold_work
from sysselect.formats.output_kinds import CHOICE_KINDS, CHOICES, OutputKind, refuse_other_kind
from sysselect.formats.receipts import ReceiptWriter
from sysselect.formats.registry import TEXT, Format, Writer, formats_named_by
from sysselect.formats.replacing import OldFile
from sysselect.formats.stamps import filled_in


def check_output(
    path: str | None, inputs: Iterable[Path], dataset: Dataset | None = None, kind: OutputKind = CHOICES
) -> None:
    """Refuse an output that cannot be written, is one of the `inputs`, or would replace a file of another `kind`.

    The kind of choices is only checked with their `dataset`, which must also be able to give the path's format.
    """
    if path is None or path == STANDARD_STREAM:
        return
    try:
        _check_place(path, [*inputs, *(dataset.paths if dataset else ())])
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    if dataset:
        _writer(path, dataset)
    elif kind is not CHOICES and has_content(path):
        refuse_other_kind(path, kind)


def write_choices(path: str | None, dataset: Dataset, choices: Iterable[Choice]) -> None:
    """Write a choice for each of the dataset's segments, in their order, as UTF-8. None and `-` are standard output."""
    path = path or STANDARD_STREAM
    write, old = _writer(path, dataset)
    notes = ReceiptWriter()
    choices = notes.watch(map(_as_signed_off, choices))
    with atomic_output(path, old.keep_copy if old else None) as file:
        if _format_of(path, dataset).matches_by_key:
            draft = io.BytesIO()
            write(draft, choices)
            refuse_losing_changes(path, draft.getvalue(), dataset)
            file.write(filled_in(draft.getvalue(), notes.receipt.human_texts))
        else:
            write(file, old.watch(choices) if old else choices)
    notes.store(path, dataset.paths)


def _check_place(path: str, inputs: Iterable[Path]) -> None:
    target = Path(path)
    if target.is_dir() or path.endswith(("/", os.sep)):
        raise InputError(f"cannot write {path}: it is a folder; name a file")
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


def _format_of(path: str, dataset: Dataset) -> Format:
    named = formats_named_by(path) or [TEXT]
    # Android's resources share their extension with WMT's submissions.
    return next((each for each in named if each.has_read(dataset)), named[0])


def _writer(path: str, dataset: Dataset) -> tuple[Writer, OldFile | None]:
    """Give the writer of the path's format, and the file that is there if its lines must be watched over.

    Such a file must be output of that format. The writers of formats with keys watch over it themselves.
    """
    wanted = _format_of(path, dataset)
    # A catalog's writer looks into the old file itself.
    if wanted.writer and has_content(path) and not wanted.is_catalog:
        refuse_other_kind(path, CHOICE_KINDS[wanted.name])
    write = wanted.writer_for(path, dataset)
    is_watched = not wanted.matches_by_key and may_hold_work(path, dataset)
    return write, OldFile(path, wanted, dataset) if is_watched else None


def _as_signed_off(choice: Choice) -> Choice:
    """Undo any change to a protected text."""
    segment = choice.segment
    if not segment.protected or choice.text in segment.texts:
        return choice
    position = segment.names.index(choice.system) if choice.system in segment.names else 0
    return Choice(segment, segment.texts[position], segment.names[position])
