"""From choices to the format that the output's extension names."""

import os
from collections.abc import Iterable
from pathlib import Path

from sysselect.dataset import Choice, Dataset
from sysselect.features.exceptions import InputError
from sysselect.formats.atomic import atomic_output, is_stream
from sysselect.formats.files import STANDARD_STREAM, has_content
from sysselect.formats.output_kinds import CHOICE_KINDS, CHOICES, OutputKind, refuse_other_kind
from sysselect.formats.receipts import ReceiptWriter, may_hold_work
from sysselect.formats.registry import TEXT, Writer, formats_named_by
from sysselect.formats.replacing import refuse_changed_output, refusing_lost_edits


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
    write = _writer(path, dataset)
    receipt = ReceiptWriter()
    with atomic_output(path) as file:
        write(file, receipt.watch(map(_as_signed_off, choices)))
    receipt.store(path)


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


def _writer(path: str, dataset: Dataset) -> Writer:
    """Give the writer of the path's format. A file that is there already must be such output, and lose no work."""
    named = formats_named_by(path) or [TEXT]
    # Android's resources share their extension with WMT's submissions.
    wanted = next((each for each in named if each.has_read(dataset)), named[0])
    # A catalog's writer looks into the old file itself.
    if wanted.writer and has_content(path) and not wanted.is_catalog:
        refuse_other_kind(path, CHOICE_KINDS[wanted.name])
    write = wanted.writer_for(path, dataset)
    if wanted.matches_by_key or not may_hold_work(path, dataset):
        return write
    refuse_changed_output(path, wanted)
    return lambda file, choices: write(file, refusing_lost_edits(path, wanted, dataset, choices))


def _as_signed_off(choice: Choice) -> Choice:
    """Undo any change to a protected text."""
    segment = choice.segment
    if not segment.protected or choice.text in segment.texts:
        return choice
    position = segment.names.index(choice.system) if choice.system in segment.names else 0
    return Choice(segment, segment.texts[position], segment.names[position])
